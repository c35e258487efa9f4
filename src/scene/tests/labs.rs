//! Sweeps, mysteries, and what a lesson may ask and show.

use std::path::Path;

use super::open;
use crate::files::Files;
use crate::photograph::Photograph;
use crate::scene::open::open_in;
use crate::scene::{Attempt, from_toml, split_values};
use crate::settings::Sweep;

const LESSON: &str = "body = [{ mass = 1 }]\n[lesson]\nquestion = 'Why?'\n[[lesson.pages]]\n";

#[test]
fn a_sweep_is_a_comparison_that_is_saved_and_named_by_its_values() {
    let scene = open("lesson-mass-ratio", &[]);
    let sweep = |count: usize| {
        let values = (1..=count).map(|step| format!("{} kpc", 10 * step).into()).collect();
        scene.swept(&Sweep { key: "encounter.pericenter".into(), values })
    };
    let comparison = from_toml(&sweep(6).unwrap().to_toml().unwrap()).unwrap().comparison().unwrap();
    assert_eq!(
        (comparison.values, &*comparison.labels[5]),
        (vec![10.0, 20.0, 30.0, 40.0, 50.0, 60.0], "Pericentre 60 kpc")
    );
    assert!([1, 7].iter().all(|&count| sweep(count).unwrap_err().to_string().contains("from 2 to 6")));
    assert_eq!(split_values("1, [0,1] ,'a,b',{x=1,y=2}"), ["1", "[0,1]", "'a,b'", "{x=1,y=2}"]);
}

#[test]
fn a_mystery_s_seed_always_hides_the_same_settings() {
    let scene = open("lesson-mystery", &[]);
    let mystery = scene.lesson.as_ref().unwrap().pages[2].mystery.as_ref().unwrap();
    let hidden = Attempt::hidden(&scene, mystery);
    assert_eq!(Vec::from_iter(mystery.unknowns.iter().map(|&unknown| hidden.get(unknown))), [166.0, 18.0, 3.1, 29.0]);
}

#[test]
fn a_rigid_galaxy_is_the_same_whatever_was_drawn_before_it() {
    let built = |changes: &[&str]| open("lesson-mystery", &[&["bodies=700"], changes].concat()).build().unwrap().bodies;
    let changes = [
        "seed=2",
        "simulation.softening=1",
        "galaxy.disc.toomre_q=1.1",
        "galaxy.1.inclination=40",
        "encounter.mass_ratio=2",
    ];
    let first = built(&[]);
    for change in changes {
        assert!(built(&[change]).velocities != first.velocities && built(&[]) == first, "{change}");
    }
}

#[test]
fn a_lesson_takes_in_its_pictures_and_is_then_one_file() {
    let picture = Photograph::of_pixels([2, 1], vec![7; 8]);
    let open = |name: &str| {
        let lesson = format!("{LESSON}text = '![A tail]({name})'").into_bytes();
        let files = [
            ("lab/one.toml", lesson),
            ("lab/my tail.png", picture.to_png()),
            ("lab/notes.txt", vec![1]),
            ("other.png", picture.to_png()),
        ];
        open_in(&Files::in_memory(files), &Path::new("lab/one.toml").to_string_lossy(), &Default::default())
    };
    let handed_out = from_toml(&open("my%20tail.png").unwrap().to_toml().unwrap()).unwrap();
    assert_eq!(handed_out.lesson.unwrap().picture("my%20tail.png").unwrap(), picture);
    for (name, cause) in
        [("../other.png", "no such file"), ("https://example.org/a.png", "no such file"), ("notes.txt", "not a PNG")]
    {
        let message = open(name).unwrap_err().to_string();
        assert!([name, cause, "lesson.pages.1.text"].iter().all(|part| message.contains(part)), "{message}");
    }
}

#[test]
fn a_question_that_cannot_be_marked_is_refused_at_its_key() {
    for (keys, place) in [
        ("ask = [{ question = 'Q', choices = ['a', 'b'], correct = 3 }]", "ask.1.correct"),
        ("ask = [{ question = 'Q', choices = ['a', 'b'], correct = 0 }]", "ask.1.correct"),
        ("ask = [{ question = 'Q', number = 3 }]", "ask.1.number"),
        ("ask = [{ question = 'Q', number = 3, tolerance = -1 }]", "ask.1.tolerance"),
        ("ask = [{ question = 'Q' }, { question = 'Q' }]", "ask.1.question"),
        ("mystery = { seed = 1, unknowns = ['time'], after = 1 }", "pages.1.mystery"),
    ] {
        let message = from_toml(&format!("{LESSON}text = 'T'\n{keys}")).unwrap_err().to_string();
        assert!(message.contains(place), "{message}");
    }
}
