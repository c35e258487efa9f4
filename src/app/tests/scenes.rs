//! Opening, reloading and saving.

use super::*;
use crate::app::action::{CaptureOptions, Export, FilmFormat, FilmOrder, Reading};
use crate::settings::Plot;
use crate::units::Units;

#[test]
fn an_edited_scene_reloads_and_a_mistake_leaves_the_run_going() {
    let home = Home::new();
    let mut session = home.session(CLUSTERS);
    session.act(Action::Seek(0.2));
    home.write("scene.toml", &CLUSTERS.replace("softening", "softenning"));
    session.run_until(|session| !session.errors().is_empty());
    assert!(
        session.errors()[0].contains("line 9") && session.errors()[0].contains("`softening`"),
        "{:?}",
        session.errors()
    );
    session.act(Action::Step { forward: true });
    assert!((session.seen().status.clock - 0.21).abs() < 1e-12);

    home.write("scene.toml", &CLUSTERS.replace("width = 12", "width = 7"));
    session.run_until(|session| session.seen().camera.width == 7.0);
    assert!(session.errors().is_empty() && session.seen().status.clock > 0.2, "a new camera needs no new run");

    home.write("scene.toml", &CLUSTERS.replace("300", "1_00"));
    session.run_until(|session| session.seen().first().bodies.len() == 100);
    assert_eq!(session.seen().status.clock, 0.0);
}

#[test]
fn another_body_count_keeps_the_mass_and_the_view() {
    let home = Home::new();
    let mut session = home.session(CLUSTERS);
    session.act(Action::Camera(crate::app::action::CameraMove::Zoom(0.5)));
    let mass = session.seen().total_mass;
    session.act(Action::SetBodies(77));
    assert_eq!((session.seen().first().bodies.len(), session.seen().camera.width), (77, 6.0));
    assert!((session.seen().total_mass / mass - 1.0).abs() < 1e-12);
}

#[test]
fn a_built_in_scene_that_no_adapter_could_keep_up_with_is_lowered_and_says_so() {
    let (home, gpu) = (Home::new(), crate::testing::gpu());
    let session = home.session_on(&gpu, start("plummer", &["time_per_second=1e9"]));
    assert_eq!(session.seen().first().bodies.len(), 3000);
    assert!(session.told().iter().any(|text| text.contains("3,000 of") && text.contains("real time")));
    let insisted = home.session_on(&gpu, start("plummer", &["time_per_second=1e9", "bodies=3001"]));
    assert_eq!(insisted.seen().first().bodies.len(), 3001);
}

#[test]
fn a_guess_is_shown_and_can_be_changed() {
    let home = Home::new();
    let path = home.write("stars.txt", "1 0 0 0 0 0 0\n2 1 0 0 0 1 0\n3 0 2 0 1 0 0\n");
    let mut session = home.session_on(&crate::testing::gpu(), start(&path, &[]));
    assert!(session.seen().guesses.iter().any(|guess| guess.contains("softening")), "{:?}", session.told());
    session.act(Action::Reread(Reading::Units(Units::SOLAR)));
    session.act(Action::Reread(Reading::Columns("x,mass,y,z,vx,vy,vz".into())));
    let bodies = &session.seen().first().bodies;
    assert_eq!((bodies.units, &bodies.masses[..]), (Units::SOLAR, &[0.0, 1.0, 0.0][..]));
}

#[test]
fn everything_is_saved_in_the_folder_that_a_notice_names() {
    let home = Home::new();
    let mut session = home.session(&format!("{CLUSTERS}\n[film]\nseconds = 0.1\nuntil = 0.05\nsize = [64, 36]"));
    session.act(Action::Seek(0.1));
    let exports = [
        Export::Screenshot,
        Export::Screenshot,
        Export::Still(CaptureOptions::new([48, 32], "exr")),
        Export::Film(FilmOrder::new(FilmFormat::Gif)),
        Export::Snapshot("hdf5"),
        Export::Plot(Plot::Energies),
    ];
    let count = exports.len() + 1;
    session.apply(Action::SaveSceneCopy);
    exports.into_iter().for_each(|export| session.apply(Action::Save(export)));
    session.run_until(|session| session.told().iter().filter(|text| text.starts_with("Saved")).count() == count);
    let (beside, saved): (Vec<_>, Vec<_>) =
        home.captures().into_iter().partition(|it| it.ends_with("clusters-001.gif.toml"));
    assert_eq!(beside.len(), 1, "a film has its scene beside it");
    assert_eq!(saved.len(), count);
    assert!(saved.iter().all(|path| session.told().contains(&format!("Saved {}", path.display()).as_str())));

    let at_save = session.bits(0);
    session.act(Action::Seek(0.2));
    let later = session.bits(0);
    let mut reopen = |extension: &str, time| {
        session.act(Action::open_path(saved.iter().find(|path| path.extension().unwrap() == extension).unwrap()));
        let opened_at = session.seen().status.clock;
        session.act(Action::Seek(time));
        (opened_at, session.bits(0))
    };
    assert!(reopen("png", 0.1) == (0.1, at_save), "a picture runs back to its moment");
    assert!(reopen("hdf5", 0.2) == (0.1, later.clone()), "a snapshot carries on");
    assert!(reopen("toml", 0.2) == (0.0, later), "a scene starts again");
}

#[test]
fn a_folder_of_snapshots_plays_as_a_timeline() {
    let home = Home::new();
    let mut session = home.session(CLUSTERS);
    for time in [0.0, 0.1, 0.2] {
        session.act(Action::Seek(time));
        session.act(Action::Save(Export::Snapshot("gadget")));
    }
    session.act(Action::open_path(&home.folders().captures));
    session.act(Action::Seek(0.15));
    let status = &session.seen().status;
    assert_eq!((status.clock, status.playback_end, status.checkpoints.len()), (0.15, Some(0.2), 3));
    session.act(Action::Step { forward: false });
    assert_eq!(session.seen().status.clock, 0.1);
    assert!(!session.seen().charts(Plot::LagrangianRadii)[0].curves[0].points.is_empty());
    session.act(Action::SetSpeed(100.0));
    session.act(Action::Play(true));
    session.run_until(|session| !session.playing);
    assert_eq!(session.seen().status.clock, 0.2);
    session.change(|settings| settings.dt = 1.0);
    assert!(session.errors()[0].contains("playback"));
}

#[test]
fn preferences_are_remembered() {
    let home = Home::new();
    let mut session = home.session(CLUSTERS);
    let chosen = crate::app::store::Preferences { text_size: 1.5, window_size: [900, 600], ..Default::default() };
    session.act(Action::Prefer(chosen.clone()));
    drop(session);
    assert_eq!(home.session(CLUSTERS).preferences, chosen);
}
