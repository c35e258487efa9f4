//! Atoms in the window.

use super::*;
use crate::settings::{ColorBy, Plot, Thermostat};

#[test]
fn atoms_have_their_own_controls_and_a_new_temperature_can_be_rewound() {
    let mut window =
        Window::open([1280.0, 720.0], |_| start("nanowire", &["bodies=300", "simulation.thermostat=none"]));
    for (words, is_shown) in
        [("Temperature", true), ("Strain rate", true), ("Atoms", true), ("Softening", false), ("Throw", false)]
    {
        assert_eq!(window.shows(words), is_shown, "{words}");
    }
    for section in ["Physics", "Look"] {
        window.click(section);
        window.assert_nothing_is_clipped(section);
    }
    window.click("Hide the perfect crystal");
    assert!(window.session().seen().look().atoms.hide_crystal);
    assert_eq!(window.session().seen().look().color_by, ColorBy::Centrosymmetry);

    window.session().act(Action::Seek(0.2));
    let mut settings = window.session().seen().scene.simulation.clone();
    (settings.thermostat, settings.temperature, settings.thermostat_time) = (Thermostat::Langevin, Some(2000.0), 0.05);
    window.session().act(Action::Configure(settings));
    let mut temperature_at = |time| {
        window.session().act(Action::Seek(time));
        window.settle();
        let points = window.session().seen().readable_charts(Plot::Temperature).remove(0).curves.remove(0).points;
        let samples = window.session().seen().first().measured.samples.clone();
        assert_eq!(points.len(), samples.len());
        samples.iter().rfind(|sample| sample.time <= time).unwrap().atoms.unwrap().temperature
    };
    let [hot, cool, again] = [0.6, 0.16, 0.6].map(&mut temperature_at);
    assert!(hot > 1500.0 && cool < 700.0 && again == hot, "{hot} {cool} {again}");
    assert!(window.session().errors().is_empty());
}
