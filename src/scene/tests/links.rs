//! Links are read as they were made, and trusted with nothing.

use std::io::Write;

use base64::Engine;
use proptest::prelude::*;

use crate::scene::{Link, Overrides, PanelView, Scene, SceneError, built_in, from_toml, open};
use crate::settings::Plot;

const PAGE: &str = "https://school.example/physics/";

fn opened(link: &str) -> Result<Scene, SceneError> {
    open(link, &Overrides::default())
}

fn packed(json: &[u8]) -> String {
    let mut packer = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::best());
    packer.write_all(json).unwrap();
    format!("{PAGE}#v1.{}", base64::engine::general_purpose::URL_SAFE_NO_PAD.encode(packer.finish().unwrap()))
}

fn holding(scene: &str) -> String {
    packed(serde_json::json!({ "scene": scene }).to_string().as_bytes())
}

#[test]
fn every_built_in_scene_comes_back_from_its_link() {
    let view = PanelView { plot: Some(Plot::Separation), page: Some(2) };
    for scene in built_in::all().map(|built_in| built_in.scene().unwrap()) {
        let link = Link::to(PAGE, &scene, Some(0.1 + 0.2), view).unwrap();
        let back = opened(&link).unwrap();
        assert!(back == scene && back.moment() == Some(0.1 + 0.2) && link.len() < 4000, "{}", scene.title);
        assert_eq!(Link::parse(&link).unwrap().view(), Some(view));
    }
}

#[test]
fn a_link_of_the_first_format_still_opens_however_it_was_mailed() {
    let link = include_str!("link-version-1.txt").trim();
    let (start, end) = link.split_at(100);
    for text in [link.to_owned(), format!(" {start}\r\n {end}."), link.replace("/#", "/?utm_source=mail&embed#")] {
        let scene = opened(&text).unwrap();
        assert_eq!((scene.title.as_str(), scene.moment(), scene.events.len()), ("Binary", Some(0.3), 2));
        assert_eq!((scene.camera.azimuth, scene.events[0].simulation.dt), (30.0, Some(0.005)));
    }
}

#[test]
fn a_query_names_a_scene_and_changes_it() {
    let scene = opened(&format!("{PAGE}?scene=Lesson-Tails&set=seed=7&set=simulation.dt%3D2+Myr&embed#top")).unwrap();
    assert!(scene.lesson.is_some() && (scene.seed, scene.simulation.dt) == (7, 2.0));
    assert_eq!(opened(PAGE).unwrap().title, "The Antennae");
}

#[test]
fn a_link_reaches_no_file_and_says_what_is_wrong_with_it() {
    let folder = tempfile::tempdir().unwrap();
    let (table, mine) = (folder.path().join("stars.csv"), folder.path().join("mine.toml"));
    std::fs::write(&table, "mass,x,y,z,vx,vy,vz\n1,0,0,0,0,0,0\n1,1,0,0,0,1,0\n").unwrap();
    std::fs::write(&mine, "[[body]]\nmass = 1").unwrap();
    let with_file = format!("[file]\npath = {table:?}");
    let whole = holding("[[body]]\nmass = 1");
    let lesson = "body = [{ mass = 1 }]\n[lesson]\nquestion = 'Why?'\n[[lesson.pages]]\ntext = 'Look.'";
    for (link, words) in [
        (holding(&with_file), "names a particle file"),
        (format!("{PAGE}?set=file.path={}", table.display()), "names a particle file"),
        (holding(&format!("[[body]]\nmass = 1\n[compare]\nset.file.path = {table:?}")), "cannot read"),
        (format!("{PAGE}?scene={}", table.display()), "neither a built-in scene"),
        (format!("{PAGE}?scene={}", mine.display()), "only a browser fetches"),
        (holding(&format!("{lesson}\nexperiments = [{{ label = 'Go', set.film.font = {table:?} }}]")), "names a font"),
        (format!("{PAGE}?scene=antenae"), "did you mean `antennae`"),
        (format!("{PAGE}?set=seed"), "set=KEY=VALUE"),
        (format!("{PAGE}?set=sead=1"), "set=sead=1"),
        (whole[..whole.len() - 3].to_owned(), "cut short"),
        (whole.replace("#v1.", "#v2."), "newer Holmberg"),
        (packed(&vec![b' '; 20_000_000]), "limit of 1 MB"),
        (format!("{whole}{}", "A".repeat(64_000)), "the limit is 64,000"),
    ] {
        let message = opened(&link).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
    let refusal = Link::to(PAGE, &from_toml(&with_file).unwrap(), None, PanelView::default()).unwrap_err();
    assert!(refusal.to_string().contains("cannot hold a particle file"));
}

proptest! {
    #![proptest_config(crate::testing::seeded(200))]

    #[test]
    fn a_damaged_link_is_refused_or_gives_the_same_scene(place in 35..300usize, letter: char) {
        let link = include_str!("link-version-1.txt").trim();
        let damaged = format!("{}{letter}{}", &link[..place], &link[place + 1..]);
        prop_assert!(opened(&damaged).ok().is_none_or(|scene| scene == opened(link).unwrap()));
    }
}
