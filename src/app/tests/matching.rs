//! Photographs, the designer's restricted model, and mysteries.

use super::*;
use crate::app::action::Export;
use crate::photograph::Photograph;
use crate::settings::Unknown;

#[test]
fn a_map_of_a_run_comes_back_as_a_photograph_at_its_own_scale() {
    let mut window =
        Window::open([1280.0, 720.0], |_| start("isolated-disc", &["bodies=600", "look.style=map", "camera.width=40"]));
    window.click("Look");
    window.enter("Distance", "10");
    window.session().act(Action::Save(Export::Still(crate::app::action::CaptureOptions::new([64, 36], "fits"))));
    window.finish_captures();
    window.enter("Distance", "");
    let path = window.home.captures()[0].clone();
    window.session().act(Action::open_path(&path));
    window.settle();
    assert!(window.shows("13.8 arcmin across"), "{:?}", window.session().told());
    window.enter("Distance", "20 Mpc");
    assert!((window.session().lab.backdrop.as_ref().unwrap().placement.width - 80.0).abs() < 1e-6);
    window.assert_nothing_is_clipped("a photograph's controls");
}

#[test]
fn a_screenshot_has_the_photograph_where_it_was_put() {
    let mut window = Window::on_clusters();
    // Red on the left and green on the right.
    let pixels = (0..64).flat_map(|index| if index % 8 < 4 { [200, 0, 0, 255] } else { [0, 200, 0, 255] });
    let path = window.home.0.path().join("sky.png");
    std::fs::write(&path, Photograph::of_pixels([8, 8], pixels.collect()).to_png()).unwrap();
    window.session().act(Action::open_path(&path));
    window.settle();
    [("Across", "6"), ("Turn", "90"), ("Fade", "100")].into_iter().for_each(|(field, text)| window.enter(field, text));
    window.press(egui::Key::S);
    window.finish_captures();
    let saved = Photograph::decode(&std::fs::read(&window.home.captures()[0]).unwrap()).unwrap();
    let colors = [[0.5, 0.3], [0.5, 0.7], [0.2, 0.5]]
        .map(|place| (255.0 * saved.color_at(place.into()).unwrap()).round().to_array());
    assert_eq!(colors, [[0.0, 200.0, 0.0], [200.0, 0.0, 0.0], [0.0; 3]]);

    std::fs::write(&path, &std::fs::read(&path).unwrap()[..60]).unwrap();
    window.session().act(Action::open_path(&path));
    assert!(window.session().errors()[0].contains("sky.png: it is damaged") && window.session().lab.backdrop.is_some());
}

#[test]
fn the_designer_shows_a_rigid_model_after_its_true_pericentre_and_then_runs_it_live() {
    let mut window = Window::on_clusters();
    window.click("Design");
    window.click("Show the tails as I go");
    window.enter("Pericentre", "15");
    let mut separation = |after: &str| {
        window.enter("Time after", after);
        let shown = window.session().seen();
        assert!(shown.scene.restricted && shown.scene.encounter.as_ref().unwrap().pericenter == 15.0);
        let [a, b] = ["A", "B"].map(|name| shown.first().survey.locate(&crate::settings::Follow::Named(name.into())));
        (shown.status.clock, a.distance(b))
    };
    let [later, closest] = [separation("30"), separation("0")];
    window.enter("Time", &(closest.0 - 30.0).to_string());
    let survey = &window.session().seen().first().survey;
    let [a, b] = ["A", "B"].map(|name| survey.locate(&crate::settings::Follow::Named(name.into())));
    assert!(
        (later.0 - closest.0 - 30.0).abs() < 1e-9
            && later.1 > closest.1 + 1.0
            && (a.distance(b) - later.1).abs() < 0.05
    );

    window.click("Run it live");
    assert!(
        !window.session().seen().scene.restricted && window.session().playing && window.shows("friction will shrink")
    );
}

#[test]
fn a_mystery_scores_the_hidden_settings_highest_and_counts_no_try_after_they_are_shown() {
    let mut window = Window::open([1280.0, 720.0], |_| start("lesson-mystery", &["bodies=600"]));
    window.settle();
    assert!(window.session().lab.backdrop.is_some());
    let after = window.session().hidden().unwrap().1.get(Unknown::Time);
    let score_at = |window: &mut Window, time: f64| {
        window.enter("Time after", &time.to_string());
        window.click("Score my match");
        window.session().lab.notebook.scores[0].clone()
    };
    let [first, near] = [120.0, after + 5.0].map(|time| score_at(&mut window, time).last);
    assert!(first < 60 && (80..100).contains(&near), "{first} {near}");
    window.click("Reveal");
    let score = score_at(&mut window, after);
    assert_eq!((score.last, score.best, score.tries), (100, near, 2));
}
