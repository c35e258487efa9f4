use std::sync::Arc;

use glam::DVec3;

use super::*;
use crate::bodies::{Bodies, Population, PopulationKind};
use crate::models::plummer;
use crate::settings::{Plot, SimulationSettings};
use crate::simulation::Simulation;

fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found / expected - 1.0).abs() < tolerance, "{found} is not {expected}");
}

#[test]
fn a_plummer_sphere_has_its_exact_radii_and_rotation_curve() {
    let mut bodies = plummer(40_000, 1);
    bodies.positions.iter_mut().for_each(|position| *position += DVec3::splat(50.0));
    for (found, exact) in Structure::of(&bodies).lagrangian_radii.into_iter().zip([0.3087, 0.7686, 2.1837]) {
        assert_near(found, exact, 0.03);
    }
    let chart = Chart::rotation_curve(&bodies, &Default::default());
    let scale = 3.0 * std::f64::consts::PI / 16.0;
    for &[radius, speed] in &chart.curves[0].points[3..] {
        assert_near(speed, radius / radius.hypot(scale).powf(1.5), 0.03);
    }
}

#[test]
fn components_add_in_quadrature_and_a_disc_shows_its_own_speed() {
    let mut bodies = Bodies::default();
    for (name, kind, mass) in [
        ("A bulge", PopulationKind::Bulge, 9.0),
        ("A halo", PopulationKind::Halo, 16.0),
        ("A disc", PopulationKind::Disc, 0.0),
    ] {
        let index = bodies.add_population(Population { galaxy: Some("A".into()), ..Population::new(name, kind) });
        bodies.push(mass, DVec3::ZERO, DVec3::ZERO, index);
    }
    for step in 0..400 {
        let (sine, cosine) = (f64::from(step) * std::f64::consts::TAU / 400.0).sin_cos();
        bodies.push(0.0, DVec3::new(0.0, cosine, sine), 5.0 * DVec3::new(0.0, sine, -cosine), 2);
    }
    let chart = Chart::rotation_curve(&bodies, &(&SimulationSettings { softening: 0.0, ..Default::default() }).into());
    let names: Vec<&str> = chart.curves.iter().map(|curve| curve.name.as_str()).collect();
    assert_eq!(names, ["total", "bulge", "halo", "measured"]);
    for (curve, speed) in chart.curves.iter().zip([5.0, 3.0, 4.0, 5.0]) {
        assert_near(curve.points.iter().find(|point| (point[0] - 1.0).abs() < 1e-6).unwrap()[1], speed, 1e-6);
    }
}

#[test]
fn a_tail_does_not_drag_the_separation() {
    let mut bodies = Bodies::default();
    for (name, shift) in [("A", 0.0), ("B", 30.0)] {
        let mut galaxy = plummer(2000, 2);
        galaxy.populations[0].galaxy = Some(name.into());
        galaxy.positions.iter_mut().for_each(|position| position.x += shift);
        galaxy.positions[..50].iter_mut().for_each(|position| position.x += 100.0 * shift);
        bodies.append(galaxy);
    }
    assert_near(Structure::of(&bodies).separation.unwrap(), 30.0, 0.002);
}

#[test]
fn a_chart_exports_its_own_columns() {
    let structure = Some(Structure { separation: Some(2.5), ..Structure::default() });
    let samples = [
        Sample::default(),
        Sample { time: 0.5, kinetic_energy: 1.0, potential_energy: -3.0, structure, ..Sample::default() },
    ];
    let exported = |plot| {
        let file = tempfile::NamedTempFile::new().unwrap().into_temp_path();
        Chart::history(plot, &samples, &[]).write_csv(&file).unwrap();
        std::fs::read_to_string(&file).unwrap()
    };
    assert_eq!(
        exported(Plot::Energies),
        "time,kinetic_energy,potential_energy,total_energy\n0.0,0.0,0.0,0.0\n0.5,1.0,-3.0,-2.0\n"
    );
    assert_eq!(exported(Plot::Separation), "time,separation\n0.5,2.5\n");
}

fn binary(eccentricity: f64) -> Bodies {
    let mut bodies = Bodies::default();
    let stars = bodies.add_population(Population::default());
    let speed = ((1.0 - eccentricity) / (1.0 + eccentricity)).sqrt();
    for side in [-0.5, 0.5] {
        bodies.push(0.5, side * (1.0 + eccentricity) * DVec3::X, side * speed * DVec3::Y, stars);
    }
    bodies
}

#[test]
fn the_offered_fix_keeps_the_energy() {
    let rough = |dt, integrator: &str| SimulationSettings {
        softening: 0.0,
        dt,
        integrator: integrator.parse().unwrap(),
        ..SimulationSettings::default()
    };
    let mut cold = plummer(100, 3);
    cold.velocities.fill(DVec3::ZERO);
    for (bodies, settings, cause) in [
        (binary(0.9), rough(0.05, "leapfrog"), "too long"),
        (binary(0.9), rough(0.1, "rk4"), "too long"),
        (binary(0.5), rough(0.01, "euler"), "first order"),
        (binary(0.0), SimulationSettings { damping: 0.01, ..rough(0.01, "leapfrog") }, "damping"),
        (cold, rough(0.02, "leapfrog"), "little softening"),
    ] {
        let warning_after_run = |settings: &SimulationSettings| {
            let mut simulation = Simulation::without_gpu(Arc::new(bodies.clone()), settings).unwrap();
            Warning::of_energy(&simulation.at(5.0, Simulation::diagnostics).unwrap(), &bodies, settings)
        };
        let warning = warning_after_run(&settings).unwrap();
        assert!(warning.explanation.contains(cause), "{}", warning.explanation);
        assert_eq!(warning_after_run(&warning.fix.unwrap().settings), None, "{cause}");
    }
}

#[test]
fn a_halo_of_few_bodies_has_a_smooth_curve_near_the_true_one() {
    let halo = |count: usize| {
        let text = format!(
            "units = 'galactic'\nbodies = {count}\nsimulation = {{ softening = 0.2, dt = 1 }}\ngalaxy = [{{ preset = 'spiral' }}]"
        );
        let scene = crate::scene::from_toml(&text).unwrap();
        let chart = Chart::rotation_curve(&scene.build().unwrap().bodies, &scene.physics());
        chart.curves.into_iter().find(|curve| curve.name == "halo").unwrap().points
    };
    let (few, many) = (halo(2500), halo(100_000));
    let top = many.iter().map(|point| point[1]).fold(0.0, f64::max);
    assert!(
        few[4..].windows(3).all(|three| (three[0][1] - 2.0 * three[1][1] + three[2][1]).abs() < 0.01 * top),
        "{few:?}"
    );
    assert!(few.iter().zip(&many).skip(8).all(|(a, b)| (a[1] - b[1]).abs() < 0.12 * top), "{few:?} {many:?}");
}

#[test]
fn a_cluster_holds_its_stars_until_they_are_kicked_and_then_loses_more() {
    let (mut bodies, settings) = (
        crate::models::plummer(8000, 3),
        crate::settings::SimulationSettings { softening: 0.01, ..Default::default() },
    );
    let bound = |bodies: &Bodies, most| super::Binding::of(bodies, &settings, most).fractions[0].unwrap();
    // Neither its own motion nor a long tail moves its centre.
    bodies.velocities.iter_mut().for_each(|velocity| velocity.x += 50.0);
    assert!(bound(&bodies, 8000) > 0.995);
    for row in (0..8000).step_by(4) {
        (bodies.positions[row].y, bodies.velocities[row].y) = (20.0 + row as f64, 9.0);
    }
    // The quarter that left no longer holds the fastest of the rest.
    let (all, sampled) = (bound(&bodies, 8000), bound(&bodies, 1500));
    assert!((0.68..0.748).contains(&all) && (sampled - all).abs() < 0.02, "{all} {sampled}");
}

#[test]
fn a_planet_has_kepler_s_orbit() {
    let scene = crate::scene::open("lesson-integrators", &Default::default()).unwrap();
    let bodies = scene.build().unwrap().bodies;
    let facts = super::BodyFacts::of(&bodies, &bodies, 1, &scene.physics());
    let [least, most] = facts.orbit.range.unwrap();
    let errors = [
        least - 0.5,
        most - 1.5,
        facts.orbit.period.unwrap() / std::f64::consts::TAU - 1.0,
        facts.energy + 0.5,
        facts.speed - 3_f64.sqrt(),
    ];
    assert!(facts.host.as_deref() == Some("Star") && errors.iter().all(|error| error.abs() < 1e-3), "{errors:?}");
}

#[test]
fn a_region_s_means_are_by_mass() {
    let mut bodies = Bodies::new(crate::units::Units::NBODY);
    let stars = bodies.add_population(crate::bodies::Population::default());
    for (mass, speed) in [(3.0, -1.0), (1.0, 3.0), (9.0, 9.0)] {
        bodies.push(mass, DVec3::X * mass, DVec3::Z * speed, stars);
    }
    let facts = super::RegionFacts::of(&bodies, &[0, 1], glam::DMat3::IDENTITY);
    assert_eq!([facts.mass, facts.mean_speed, facts.mean_velocity, facts.dispersion], [4.0, 1.5, 0.0, 3_f64.sqrt()]);
}
