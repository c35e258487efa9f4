//! Changes saved into the user's own file, and labels that follow their values.

use super::open;
use crate::scene::{Scene, from_toml};
use crate::settings::{Keyframe, MapLevel};

const MINE: &str = r#"# My class on tides
version = 1
units = "galactic"
bodies = 1_000_000   # for the lecture theatre

[simulation]
softening = "200 pc" # do not go lower
dt = 0.5

[[galaxy]]
preset = "spiral"    # the victim
position = ["0 kpc", "1 kpc", 0]

[film]
keyframes = [
    # the approach
    { second = 2, time = "0.1 Gyr" },
    { second = 9, time = "0.4 Gyr" },
]
"#;

fn saved(text: &str, edit: impl Fn(&mut Scene)) -> String {
    let base = from_toml(text).unwrap();
    let mut scene = base.clone();
    edit(&mut scene);
    let merged = scene.merged_into(&base, "mine.toml", text.as_bytes()).unwrap();
    assert_eq!(from_toml(&merged).unwrap(), scene, "{merged}");
    merged
}

fn add_keyframe(scene: &mut Scene) {
    scene.film.keyframes.insert(1, Keyframe { second: 5.0, width: Some(80.0), ..Keyframe::default() });
}

#[test]
fn only_what_has_changed_is_written_and_in_its_own_unit() {
    assert_eq!(saved(MINE, |_| {}), MINE);
    assert_eq!(saved(MINE, |scene| scene.simulation.softening = 0.25), MINE.replace("200 pc", "250 pc"));
    assert_eq!(saved(MINE, |scene| scene.film.keyframes[1].time = Some(500.0)), MINE.replace("0.4 Gyr", "0.5 Gyr"));
    assert_eq!(saved(MINE, |scene| scene.look.exposure = 1.5), format!("{MINE}\n[look]\nexposure = 1.5\n"));
    let with_third = MINE.replace("    { second = 9", "    { second = 5.0, width = 80.0 },\n    { second = 9");
    assert_eq!(saved(MINE, add_keyframe), with_third);
    assert_eq!(saved(&MINE.replace('\n', "\r\n"), add_keyframe), with_third.replace('\n', "\r\n"));
}

#[test]
fn any_layout_takes_any_change() {
    let headed = MINE.split("[film]").next().unwrap().to_owned()
        + "[[film.keyframes]]\nsecond = 2\n\n# last\n[[film.keyframes]]\nsecond = 9\n\n[look]\ndust = 2\n";
    let dotted = "film.keyframes = [{ second = 2 }, { second = 9 }]\nlook = { dust = 2 }\nsimulation.dt = 1\nsimulation.softening = 0\nbody = [{ mass = 1 }]\n";
    let edits: [fn(&mut Scene); 4] = [
        add_keyframe,
        |scene| scene.film.keyframes.clear(),
        |scene| {
            scene.look.map.range = Some([1.0, 9.0].map(MapLevel::Bare));
            (scene.look.dust, scene.camera.azimuth) = (1.0, 30.0);
        },
        |scene| (scene.bodies, scene.film.title) = (None, Some("Tides\nand tails".into())),
    ];
    for text in [MINE, &headed, dotted] {
        edits.iter().for_each(|edit| drop(saved(text, edit)));
    }
    assert!(saved(&headed, add_keyframe).contains("width = 80.0\n\n# last\n"));
}

#[test]
fn an_edit_made_elsewhere_meanwhile_is_kept() {
    let base = from_toml(MINE).unwrap();
    let mut scene = base.clone();
    add_keyframe(&mut scene);
    let into = |text: String| scene.merged_into(&base, "mine.toml", text.as_bytes());
    assert!(into(MINE.replace("dt = 0.5", "dt = 0.25")).unwrap().contains("dt = 0.25"));
    let refusal = into(MINE.replace("keyframes = [", "keyframes = [{ second = 1 },")).unwrap_err().to_string();
    assert!(refusal.contains("`keyframes` was changed both"), "{refusal}");
}

#[test]
fn a_label_goes_with_the_value_that_it_was_written_for() {
    let labels = |changes: &[&str]| open("lesson-tails", changes).comparison().unwrap().labels;
    assert_eq!(labels(&["seed=2"]), ["Prograde", "Retrograde"]);
    assert_eq!(labels(&["galaxy.1.inclination=120"]), ["Galaxy 1 tilt 120°", "Galaxy 1 tilt 180°"]);
    let mut scene = open("lesson-softening", &[]);
    scene.set_simulation(crate::settings::SimulationSettings { softening: 0.2, ..scene.simulation.clone() });
    assert_eq!(scene.comparison().unwrap().labels, ["Softening 0.2", "Softening 0.002"]);
}
