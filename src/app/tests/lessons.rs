//! Each lesson, read to its end as a student would.

use super::layout::SIZES;
use super::*;
use crate::app::action::NoteAction;
use crate::scene::built_in::LESSONS;

#[test]
fn every_page_fits_and_every_experiment_starts() {
    for built_in in LESSONS {
        let scene = built_in.scene().unwrap();
        let few = format!("bodies={}", scene.body_count().min(800));
        let style = if scene.atoms.is_some() { "look.style=spheres" } else { "look.style=points" };
        let mut window = Window::open(SIZES[0], |_| start(built_in.name, &[&few, style]));
        let lesson = scene.lesson.unwrap();
        for (number, page) in (1..).zip(&lesson.pages) {
            assert!(window.shows(&lesson.question) && window.shows(&page.title), "{} page {number}", built_in.name);
            for ask in &page.asks {
                let reply = ask.choices.first().map_or("1", String::as_str);
                window.session().act(Action::Note(NoteAction::Reply(ask.question.clone(), reply.into())));
                window.settle();
                window.session().act(Action::Note(NoteAction::HandIn(ask.question.clone())));
                window.settle();
            }
            for experiment in &page.experiments {
                window.click(&format!("▶ {}", experiment.label));
                assert!(window.session().playing && window.session().errors().is_empty(), "{}", experiment.label);
                window.session().act(Action::Play(false));
            }
            window.click(if number < lesson.pages.len() { "Next ›" } else { "Answer" });
            for size in SIZES.into_iter().rev() {
                window.set_size(size.into());
                window.run_steps(4);
                window.assert_nothing_is_clipped(&format!("{} after page {number} at {size:?}", built_in.name));
            }
        }
        assert!(window.shows("ANSWER") && window.shows("For the teacher"), "{}", built_in.name);
    }
}

#[test]
fn a_lesson_waits_for_its_reader_and_pauses_at_its_answer() {
    let lesson = "[lesson]\nquestion = 'Why?'\nuntil = 0.125\n[[lesson.pages]]\ntext = 'Look.'\ncontrols = ['timing']";
    let mut window =
        Window::open(SIZES[0], |home| start(&home.write("mine.toml", &format!("{CLUSTERS}{lesson}")), &[]));
    window.click("▶ Run it");
    window.session().run_until(|session| !session.playing);
    assert_eq!(window.session().seen().status.clock, 0.125);

    window.click("Time each method");
    let timings = window.session().seen().status.timings.clone();
    assert!(timings.len() >= 5 && timings.iter().all(|timing| timing.seconds > Some(0.0)), "{timings:?}");
    assert!(window.shows("Tiles of 32: ") && window.shows("Tree: "));
}
