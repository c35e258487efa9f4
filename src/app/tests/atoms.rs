//! Atoms in the window.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::app::action::NoteAction;
use crate::settings::{Barostat, ColorBy, Plot, Thermostat};
use crate::timeline::Watched;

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

#[test]
fn a_radial_distribution_goes_into_the_report_with_its_own_moment() {
    let home = Home::new();
    let mut session = home.session_on(&crate::testing::gpu(), start("nanowire", &["bodies=300"]));
    session.act(Action::Watch(Watched { profile: true, ..Watched::default() }));
    session.act(Action::Seek(0.2));
    session.act(Action::Seek(0.1));
    session.act(Action::Note(NoteAction::PinPlot(Plot::RadialDistribution)));
    let (time, status) = (session.lab.notebook.entries[0].time, &session.seen().status);
    assert!(time == status.clock && time < status.reached, "{time}");
}

fn random_action(random: &mut ChaCha8Rng, shown: &Shown) -> Action {
    let (mut settings, mut look, status) = (shown.scene.simulation.clone(), shown.scene.look.clone(), &shown.status);
    match random.random_range(0..14) {
        0 => return Action::SetBodies(random.random_range(200..500)),
        1 | 2 => return Action::Seek(random.random_range(status.start..=status.reached)),
        3..=5 => return Action::Seek(status.reached + random.random_range(0.0..30.0) * settings.dt),
        6 => return Action::Step { forward: random.random() },
        7 => return Action::Watch(Watched { profile: random.random(), ..Watched::default() }),
        8 | 9 => {
            let colors = [ColorBy::Element, ColorBy::Energy, ColorBy::Stress, ColorBy::Structure];
            look.color_by = *colors.choose(random).unwrap();
            (look.atoms.slice, look.atoms.hide_crystal) = (random.random(), random.random());
            return Action::Look(Box::new(look));
        }
        10 => settings.thermostat = *Thermostat::ALL.choose(random).unwrap(),
        11 => settings.temperature = Some(random.random_range(0.0..3000.0)),
        12 => {
            (settings.barostat, settings.pressure) =
                (*Barostat::ALL.choose(random).unwrap(), 1e5 * random.random::<f64>())
        }
        _ => settings.strain_rate[random.random_range(0..3)] = random.random_range(-0.05..0.05),
    }
    Action::Configure(settings)
}

#[test]
fn random_actions_on_atoms_end_with_no_error() {
    let (home, mut random) = (Home::new(), ChaCha8Rng::seed_from_u64(1964));
    let changes = ["bodies=256", "lattice.vacuum=[0, 0, 0]", "atoms.periodic=[true, true, true]"];
    let mut session = home.session_on(&crate::testing::gpu(), start("melting-copper", &changes));
    session.act(Action::Resize([64, 36]));
    for _ in 0..150 {
        let action = random_action(&mut random, session.seen());
        let told = format!("{action:?}");
        session.act(action);
        session.finish_frame();
        session.settle();
        assert_eq!(session.errors(), [""; 0], "after {told}");
    }
}
