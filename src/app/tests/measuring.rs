//! The instruments, sweeps, pinned curves, and undoing a change.

use egui::{Key, Modifiers};

use super::*;
use crate::app::action::Export;
use crate::settings::Plot;

impl Window {
    /// Where a point of the plane z = 0 is, in a picture of one run.
    fn place_of(&mut self, x: f64, y: f64) -> [f32; 2] {
        let pane = self.get_by_label("Picture").rect();
        let size = [pane.width() as u32, pane.height() as u32];
        let pixel = self.session().seen().camera_for(0, size).project(glam::DVec3::new(x, y, 0.0), size).unwrap();
        [pane.left() + pixel.x as f32, pane.top() + pixel.y as f32]
    }

    fn click_at(&mut self, x: f64, y: f64) {
        let place = self.place_of(x, y);
        self.drag(&[place]);
    }

    fn measured(&mut self, name: &str) -> String {
        let rows = &self.session().lab.measurement.as_ref().unwrap().rows;
        rows.iter().find(|row| row[0] == name).unwrap_or_else(|| panic!("{rows:?}"))[1].clone()
    }
}

#[test]
fn the_instruments_read_lengths_angles_bodies_and_regions() {
    let mut window = Window::on_clusters();
    window.click("Measure");
    let ends = [window.place_of(-2.0, 0.0), window.place_of(0.0, 0.3), window.place_of(1.0, -2.0)];
    window.drag(&ends);
    assert_eq!([window.measured("Length"), window.measured("Position angle")], ["3.61", "236.3°"]);
    window.click("Protractor");
    [(2.0, 0.0), (0.0, 0.0), (-1.0, 1.0)].into_iter().for_each(|(x, y)| window.click_at(x, y));
    assert_eq!(window.measured("Angle"), "135.0°");

    window.click("Region");
    [(0.0, 3.0), (5.9, -3.0)].into_iter().for_each(|(x, y)| window.click_at(x, y));
    let mass: f64 = window.measured("Mass").parse().unwrap();
    assert!((0.47..=0.51).contains(&mass) && window.measured("Count").starts_with(&format!("{:.0},", 300.0 * mass)));

    window.click("Body");
    window.click_at(-2.0, 0.0);
    let (body, speed) = (window.session().lab.measurement.as_ref().unwrap().body, window.measured("Speed"));
    assert!(
        window.measured("Origin").starts_with("West") && window.measured("Energy per mass").ends_with("bound to West")
    );
    window.enter("Time", "0.2");
    window.settle();
    assert!(window.measured("Speed") != speed && window.session().lab.measurement.as_ref().unwrap().body == body);
    window.click_at(0.0, 3.3);
    assert!(window.shows("There is no body there."));
}

#[test]
fn a_ruler_and_a_throw_need_no_mouse() {
    let mut window = Window::on_clusters();
    let point_twice = |window: &mut Window| {
        [Key::X, Key::Enter, Key::ArrowRight, Key::ArrowRight, Key::Enter].map(|key| window.press(key))
    };
    // Tab goes round the whole window, and so comes to the button.
    for _ in 0..60 {
        if !window.get_by_label("Measure").is_focused() {
            window.key_press(Key::Tab);
            window.run_steps(2);
        }
    }
    window.press(Key::Enter);
    point_twice(&mut window);
    let expected = 24.0 / (window.place_of(1.0, 0.0)[0] - window.place_of(0.0, 0.0)[0]);
    assert!((window.measured("Length").parse::<f32>().unwrap() / expected - 1.0).abs() < 0.01);
    window.click("Throw");
    point_twice(&mut window);
    assert!(window.session().seen().status.events.iter().any(|event| event.throw.is_some()));
}

#[test]
fn a_sweep_has_six_panes_a_table_and_plots_that_need_no_colour() {
    let mut window = Window::on_clusters();
    ["Compare", "Sweep", "Change"].into_iter().for_each(|label| window.click(label));
    window.click("Softening factor");
    window.enter("Values", "1, 2, 3, 4, 5, 0.5");
    window.click("Run them all");
    window.enter("Time", "0.1");
    assert!(
        window.shows("West lost")
            && window.shows("Softening factor 0.5")
            && window.session().pictures.textures().count() == 6
    );
    let shown = window.session().seen();
    let scales = shown.status.runs.iter().map(|run| run.stepping.as_ref().unwrap().settings.softening_scale);
    assert_eq!(Vec::from_iter(scales), [1.0, 2.0, 3.0, 4.0, 5.0, 0.5]);
    let outcome = shown.graph(Plot::MassLost, &[], None);
    assert_eq!(Vec::from_iter(outcome.lines[0].points.iter().map(|point| point[0])), [0.5, 1.0, 2.0, 3.0, 4.0, 5.0]);
    for &plot in Plot::ALL {
        let lines = shown.graph(plot, &[], None).lines;
        assert_eq!(
            std::collections::BTreeSet::from_iter(lines.iter().map(|line| line.symbol)).len(),
            lines.len(),
            "{plot}"
        );
    }
    window.assert_nothing_is_clipped("a sweep");
    window.session().act(Action::Save(Export::PlotPicture(Plot::Separation)));
    let picture = crate::photograph::Photograph::decode(&std::fs::read(&window.home.captures()[0]).unwrap()).unwrap();
    let is_in = |color: [u8; 4]| picture.bytes().as_chunks().0.contains(&color);
    assert!(picture.size() == [1600, 900] && is_in([0, 114, 178, 255]) && is_in([60, 60, 70, 255]));
}

#[test]
fn a_change_that_is_brought_back_is_still_the_user_s_to_forget() {
    let mut window = Window::on_clusters();
    for (field, text) in [("Time", "0.3"), ("Softening", "0.2"), ("Time", "0.5"), ("Time", "0.1"), ("Softening", "0.1")]
    {
        window.enter(field, text);
    }
    window.session().act(Action::Undo);
    window.settle();
    let shown = window.session().seen();
    assert!(shown.scene.events.is_empty() && shown.status.events.len() == 1 && shown.status.events[0].time > 0.29);
    window.enter("Softening", "0.15");
    assert!(window.session().seen().status.events.iter().all(|event| event.time < 0.2));
}

#[test]
fn a_pinned_curve_outlives_a_change_and_undo_brings_the_future_back() {
    let mut window = Window::on_clusters();
    window.click("Plots");
    window.enter("Time", "0.5");
    let (end, samples) = (window.session().bits(0), window.session().seen().first().measured.samples.clone());
    window.click("Pin");
    window.enter("Time", "0.2");
    assert!(!window.shows("Undo"));
    window.enter("Softening", "0.2");
    window.enter("Softening", "0.3");
    assert!(window.session().seen().status.reached < 0.21 && window.shows("Pinned 1: as opened"));
    window.enter("Time", "0.3");
    window.click("Pin");
    assert!(window.shows("Pinned 2: Softening 0.3"));

    window.key_press_modifiers(Modifiers::COMMAND, Key::Z);
    window.settle();
    let shown = window.session().seen();
    assert_eq!((shown.status.clock, shown.status.reached, shown.scene.simulation.softening), (0.2, 0.5, 0.05));
    assert_eq!(shown.first().measured.samples.last(), samples.last());
    window.enter("Time", "0.5");
    assert!(window.session().bits(0) == end);

    window.enter("Bodies", "200");
    window.get_by_label_contains("Undo, to the run that reached 0.5").click_accesskit();
    window.settle();
    assert!(window.session().bits(0) == end);
}
