//! Frozen samples of the stored keys that came with release 0.2 and that the older samples lack. Never edit one.
//!
//! Most keys have a default, so a renamed one would be dropped in silence unless its value is checked.

use super::Home;
use crate::app::action::Instrument;
use crate::app::store::{Bookmarks, Notebook, Preferences, Screen, Section};
use crate::photograph::Placement;
use crate::scene::PanelView;
use crate::settings::Plot;

const BOOKMARK: &str = r#"version = 1
name = "The tails"
title = "Two spirals"
class = "Week 4"
order = 1
time = 30.0
scene = """
version = 1
title = "Two spirals"
units = "galactic"
bodies = 3000
restricted = true

[simulation]
softening = 0.25
dt = 0.5

[encounter]
pericenter = 12.0
eccentricity = 1.0

[[galaxy]]
preset = "spiral"

[[galaxy]]
preset = "spiral"

[[event]]
time = 10.0

[event.simulation]
dt = 0.25
"""
unfitted_bodies = 200000
is_restricted_to_fit = true
plot = "energy-error"
page = 2

[screen]
section = "match"
instrument = "body"
shows_cells = true
is_logarithmic = true
is_lesson_aside = true
shows_answer = true
presents_question = true
presents_controls = true
speed = 0.5
photograph = ["sky.png", { width = 80.0, turn = -15.0, is_mirrored = true, fade = 0.25 }]

[[runs]]
"#;

const SEEN: &str = r#"{"version":1,
"samples":[[{"time":30.0,"steps":100,"kinetic_energy":2.0,"atoms":{"temperature":300.0,"pressures":[1.0,2.0,3.0],
"virial_pressure":1.5,"strain":[0.0,0.0,0.25],"mean_square_displacement":0.5,"supplied_energy":4.0}}]],
"traced":[3,5],
"pinned":[{"plot":"separation","name":"Pinned 1: as opened","points":[[0.0,60.0]]}],
"measurement":{"instrument":"body","run":0,"time":30.0,"rows":[["Speed","210 km/s"]],"points":[[1.0,2.0,0.0]],
"path":[[1.0,2.0,0.0],[0.0,3.0,0.0]],"body":5}}"#;

const NOTEBOOK: &str = r#"version = 1
title = "Two spirals"
name = "A student"
replies = []

[[scores]]
seed = 3
tries = 2
last = 88
best = 91
settings = [["Time after", "200 Myr"]]
is_revealed = true

[[entries]]
title = "Outcomes, at 30 Myr"
note = ""
picture = "picture-001.png"
rows = [["Tilt", "Mass lost"], ["0", "12%"]]
has_headings = true
scene = "version = 1"
time = 30.0
link = "https://example.org/?scene=antennae"
"#;

const PREFERENCES: &str = "version = 1\npage_address = \"https://example.org/\"\nclass = \"Week 4\"\n";

#[test]
fn a_bookmark_of_release_0_2_keeps_its_events_its_fit_and_its_screen() {
    let home = Home::new();
    home.write("the-tails-001.toml", BOOKMARK);
    home.write("the-tails-001.seen", SEEN);
    let mut bookmarks = Bookmarks::in_folder(home.0.path().into(), "Week 4".into());
    assert!(bookmarks.refresh().is_empty());
    let bookmark = &bookmarks.list[0];

    let scene = bookmark.scene().unwrap();
    assert_eq!((scene.bodies, scene.restricted, scene.events[0].simulation.dt), (Some(3000), true, Some(0.25)));
    assert_eq!((scene.unfitted().bodies, scene.unfitted().restricted), (Some(200_000), false));
    assert_eq!(bookmark.view, PanelView { plot: Some(Plot::EnergyError), page: Some(2) });
    let screen = Screen {
        section: Some(Section::Match),
        instrument: Some(Instrument::Body),
        shows_cells: true,
        is_logarithmic: Some(true),
        is_lesson_aside: true,
        shows_answer: true,
        presents_question: true,
        presents_controls: true,
        speed: Some(0.5),
        photograph: Some(("sky.png".into(), Placement { width: 80.0, turn: -15.0, is_mirrored: true, fade: 0.25 })),
    };
    assert_eq!(bookmark.screen, Some(screen));

    let seen = bookmark.seen().unwrap();
    let (sample, measurement) = (seen.samples[0][0], seen.measurement.unwrap());
    assert_eq!((sample.steps, sample.kinetic_energy, sample.atoms.unwrap().strain.z), (100, 2.0, 0.25));
    assert_eq!((seen.traced, seen.pinned[0].plot), (vec![3, 5], Plot::Separation));
    assert_eq!((measurement.body, measurement.path.len()), (Some(5), 2));
}

#[test]
fn a_notebook_of_release_0_2_keeps_its_scores_and_what_reproduces_an_entry() {
    let home = Home::new();
    home.write("notebook.toml", NOTEBOOK);
    let (notebook, problem) = Notebook::open(home.0.path().into(), "Two spirals");
    assert!(problem.is_none() && notebook.name == "A student");
    let (score, entry) = (notebook.score(3).unwrap(), &notebook.entries[0]);
    assert_eq!((score.tries, score.last, score.is_revealed, &*score.settings[0][1]), (2, 88, true, "200 Myr"));
    assert_eq!((&*entry.title, &*entry.scene, entry.time), ("Outcomes, at 30 Myr", "version = 1", 30.0));
    assert_eq!((entry.picture.as_deref(), entry.has_headings), (Some("picture-001.png"), true));
    assert_eq!(entry.link.as_deref(), Some("https://example.org/?scene=antennae"));
}

#[test]
fn preferences_of_release_0_2_keep_their_address_and_class() {
    let home = Home::new();
    home.write("preferences.toml", PREFERENCES);
    let preferences = Preferences::read(&home.folders().preferences).unwrap();
    assert_eq!((&*preferences.address(), &*preferences.class), ("https://example.org/", "Week 4"));
}
