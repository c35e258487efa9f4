//! Scenes with fixed potentials, and scenes that start before today.

use glam::DVec3;
use serde::Deserialize;

use super::physics::{run_to, start};
use super::{open, try_open};
use crate::bodies::{Bodies, median_point};
use crate::formats::{self, WriteOptions};
use crate::scene::{Assignment, Overrides, Scene, from_toml};
use crate::units::Units;

fn scene(text: &str) -> Scene {
    from_toml(text).unwrap_or_else(|error| panic!("{error}"))
}

#[derive(Deserialize)]
struct GalpyOrbit {
    potential: String,
    duration: f64,
    start: [[f64; 3]; 2],
    start_potential: f64,
    end: [DVec3; 2],
}

#[test]
fn orbits_in_every_model_agree_with_galpy() {
    let mut file: toml::Table = toml::from_str(include_str!("galpy-orbits.toml")).unwrap();
    let orbits: Vec<GalpyOrbit> = file.remove("orbit").unwrap().try_into().unwrap();
    assert_eq!(orbits.len(), 2 * crate::settings::PotentialModel::ALL.len());
    for GalpyOrbit { potential, duration, start: [position, velocity], start_potential, end } in orbits {
        let mut simulation = start(&scene(&format!(
            "units = 'Msun,kpc,km/s,G=1'
             simulation = {{ softening = 0, dt = 2e-5, integrator = 'yoshida4' }}
             potential = [{potential}]
             body = [{{ mass = 1, position = {position:?}, velocity = {velocity:?} }}]"
        )));
        let depth = simulation.diagnostics().unwrap().potential_energy;
        assert!((depth / start_potential - 1.0).abs() < 1e-10, "{potential}: {depth}");
        let found = run_to(&mut simulation, duration);
        for (found, expected) in [found.positions[0], found.velocities[0]].into_iter().zip(end) {
            assert!(found.distance(expected) < 1e-6 * expected.length(), "{potential}: {found} and not {expected}");
        }
    }
}

#[test]
fn a_mistake_in_a_potential_or_a_lookback_is_shown_at_its_line() {
    let cases = [
        ("[[potential]]\nmass = 1", "line 2: `potential.1`: missing key `model`"),
        ("[[potential]]\nmodel = 'milkyway'", "did you mean `milky-way`?"),
        ("[[potential]]\nmodel = 'milky-way'", "line 3: `potential.1.model` is a real galaxy, and needs physical"),
        ("[[potential]]\nmodel = 'plummer'\nmass = 1", "line 2: `potential.1.scale_radius` is missing; give"),
        ("[[potential]]\nmodel = 'nfw'\nspeed = 1", "line 4: `potential.1.speed` is no key of `nfw`, which takes mass"),
        ("[[potential]]\nmodel = 'hernquist'\nmass = -1", "line 4: `potential.1.mass` is -1, but must be from 0"),
        ("[potential]\nmodel = 'plummer'", "as in [[potential]]"),
        ("lookback_time = -1", "line 2: `lookback_time` is -1"),
        ("lookback_time = 1e9\nsimulation.dt = 1", "line 2: `lookback_time` takes 1e9 steps to trace back"),
    ];
    for (mistake, expected) in cases {
        let message = from_toml(&format!("body = [{{ mass = 1 }}]\n{mistake}")).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

const CLUSTER_IN_A_HALO: &str = "
    units = 'galactic'
    bodies = 40
    lookback_time = '20 Myr'
    simulation = { softening = '5 pc', dt = 0.5, precision = 'double' }
    potential = [{ model = 'milky-way' }, { model = 'plummer', mass = '1e9 Msun', scale_radius = '500 pc' }]
    sphere = [{ mass = 1e4, scale_radius = 0.02, position = [9, 0, 2], velocity = [0, '180 km/s', 0] }]";

#[test]
fn potentials_are_changed_and_saved_like_any_other_key() {
    let changed = scene(CLUSTER_IN_A_HALO).with(&["potential.2.mass=2e9 Msun".parse().unwrap()]).unwrap();
    assert_eq!((changed.potentials[1].mass, changed.potentials[1].scale_radius), (Some(2e9), Some(0.5)));
    assert_eq!(scene(&changed.to_toml().unwrap()), changed);
}

#[test]
fn a_checkpoint_keeps_its_potentials_and_is_not_traced_back_again() {
    let setup = scene(CLUSTER_IN_A_HALO).build().unwrap();
    assert_eq!((setup.scene.start_time(), setup.bodies.time, setup.scene.end_time()), (-20.0, -20.0, Some(0.0)));
    let mut whole = setup.start_without_gpu().unwrap();
    whole.step(10).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("half.hdf5");
    let (text, restart) = (setup.scene.to_toml().unwrap(), whole.checkpoint().unwrap().to_bytes());
    let (half, end) = (whole.bodies().unwrap(), run_to(&mut whole, 0.0));
    for restart in [Some(&restart[..]), None] {
        formats::write(&path, &half, &WriteOptions { scene: Some(&text), restart, ..WriteOptions::default() }).unwrap();
        let reopened = open(path.to_str().unwrap(), &[]);
        assert_eq!((reopened.start_time(), reopened.end_time()), (-15.0, Some(0.0)));
        assert_eq!(run_to(&mut start(&reopened), 0.0).positions, end.positions);
    }
    assert!(try_open(path.to_str().unwrap(), &["lookback_time=5"]).unwrap_err().to_string().contains("--backwards"));
}

#[test]
fn a_particle_file_is_lent_no_potential_and_refuses_a_lookback() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("cluster.csv");
    formats::write(&path, &scene(CLUSTER_IN_A_HALO).build().unwrap().bodies, &WriteOptions::default()).unwrap();
    let overrides = Overrides { scene: Some("palomar-5".into()), units: Some(Units::GALACTIC), ..Overrides::default() };
    let lent = crate::scene::open(path.to_str().unwrap(), &overrides).unwrap();
    let film = crate::settings::FilmSettings { still_at: None, ..open("palomar-5", &[]).film };
    assert_eq!((lent.potentials.len(), lent.lookback_time, &lent.film), (0, None, &film));
    let refusal = lent.with(&[Assignment::new("lookback_time", 5)]).unwrap_err().to_string();
    assert!(refusal.contains("--backwards"), "{refusal}");
}

#[test]
fn rigid_galaxies_and_listed_bodies_return_to_where_they_are_today() {
    let today = scene(
        "units = 'galactic'
         bodies = 60
         restricted = true
         simulation = { softening = 0.2, dt = 1 }
         potential = [{ model = 'nfw', mass = 1e12, scale_radius = 20 }]
         galaxy = [{ preset = 'dwarf', position = [60, 0, 10], velocity = [0, 0.15, 0], black_hole.mass = 1e8 }]
         body = [{ mass = 1e10, position = [40, 20, 0], velocity = [0, 0, 0.2] }, { mass = 0, position = [70, 5, 0] }]",
    );
    let earlier = today.with(&[Assignment::new("lookback_time", 400)]).unwrap();
    let [expected, then] = [&today, &earlier].map(|scene| scene.build().unwrap().bodies);
    let found = run_to(&mut start(&earlier), 0.0);
    for row in (0..60).filter(|&row| expected.masses[row] > 0.0 || row == 59) {
        assert!(then.positions[row].distance(expected.positions[row]) > 10.0);
        assert!(found.positions[row].abs_diff_eq(expected.positions[row], 1e-9), "{row}");
        assert!(found.velocities[row].abs_diff_eq(expected.velocities[row], 1e-11), "{row}");
    }
}

#[test]
fn an_estimated_step_follows_a_plunge_through_the_potential() {
    let scene = scene(
        "units = 'galactic'
         potential = [{ model = 'milky-way' }]
         body = [{ mass = 1, position = [30, 0, 10], velocity = [0, '40 km/s', 0] }]",
    );
    assert!((0.02..=0.2).contains(&scene.simulation.dt), "{}", scene.simulation.dt);
    let mut simulation = start(&scene);
    for time in (1..=100).map(|tenth| 10.0 * f64::from(tenth)) {
        let error = simulation.at(time, crate::simulation::Simulation::diagnostics).unwrap().energy_error;
        assert!(error.abs() < 1e-4, "{error} at {time}");
    }
}

#[test]
fn the_rotation_curve_counts_the_potentials() {
    let scene = scene(
        "units = 'Msun,kpc,km/s'
         potential = [{ model = 'logarithmic', speed = 200, scale_radius = 0 }]
         galaxy = [{ black_hole.mass = 1e10, rings = { inner_radius = 1, outer_radius = 8, counts = [40, 40] } }]",
    );
    let chart = crate::analysis::Chart::rotation_curve(&scene.build().unwrap().bodies, &scene.physics());
    let [total, hole, fixed] = [0, 1, 2].map(|index| &chart.curves[index]);
    assert_eq!([&hole.name, &fixed.name], ["black hole", "fixed potential"]);
    for ((total, hole), fixed) in total.points.iter().zip(&hole.points).zip(&fixed.points) {
        assert!(
            (fixed[1] - 200.0).abs() < 1e-3 && (total[1] - hole[1].hypot(200.0)).abs() < 1e-3,
            "{total:?} {fixed:?}"
        );
    }
}

#[test]
fn palomar_5_is_torn_into_a_thin_stream_that_ends_on_the_real_cluster() {
    // With fewer bodies, the recoil from each one that leaves moves the remnant by half a kiloparsec.
    let scene = open("palomar-5", &["bodies=400", "simulation.softening=4pc"]);
    let (place, motion) = (scene.spheres[0].position.unwrap(), scene.spheres[0].velocity.unwrap());
    let mut simulation = start(&scene);
    let by_galpy = DVec3::new(15.5933, -0.6252, -0.7576);
    assert!(median_point(&simulation.bodies().unwrap().positions).distance(by_galpy) < 0.1);
    let Bodies { positions, .. } = run_to(&mut simulation, scene.end_time().unwrap());
    let count = |is_there: &dyn Fn(DVec3) -> bool| positions.iter().filter(|&&at| is_there(at - place)).count();
    let remnant = count(&|offset| offset.length() < 0.3);
    let [ahead, behind] = [1.0, -1.0].map(|side| count(&|offset| side * offset.dot(motion.normalize()) > 2.0));
    let pole = place.cross(motion).normalize();
    let in_plane = count(&|offset| offset.dot(pole).abs() < 0.05 + 0.1 * offset.length());
    assert!(remnant > 40 && ahead > 27 && behind > 27 && in_plane > 360, "{remnant} {ahead} {behind} {in_plane}");
    assert!(simulation.diagnostics().unwrap().energy_error.abs() < 1e-4);
}
