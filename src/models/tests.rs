//! What can be seen in a model's bodies at the start. That they then hold still is tested in `scene`.

use std::f64::consts::{PI, TAU};

use glam::DVec3;

use super::shapes::profile::King;
use super::*;
use crate::bodies::{Bodies, PopulationKind, quantile};
use crate::gas::GasLaw;
use crate::settings::{SettingError, SimulationSettings};
use crate::units::{Units, quantity};

fn parse<T: serde::de::DeserializeOwned>(text: &str) -> T {
    quantity::with_units(Units::GALACTIC, || toml::from_str(text)).unwrap()
}

fn galaxy(text: &str) -> Result<Model, SettingError> {
    parse::<Galaxy>(text).resolve(1, Units::GALACTIC, Mode { restricted: false, allows_gas: false }, 1.0)
}

fn settings(softening: f64) -> SimulationSettings {
    SimulationSettings { softening, ..SimulationSettings::default() }
}

fn draw(model: &Model, count: usize, softening: f64) -> Result<Bodies, SettingError> {
    let mut bodies = Bodies::new(Units::GALACTIC);
    let options = DrawOptions {
        seed: 7,
        index: 0,
        settings: &settings(softening),
        uniform_softening: false,
        gas: GasLaw::new(&Default::default(), Units::GALACTIC),
    };
    model.draw(count, options, &mut bodies).map(|()| bodies)
}

/// An unsoftened Plummer sphere in Hénon units, where G = M = 1 and E = −1/4.
pub(crate) fn plummer(count: usize, seed: u64) -> Bodies {
    let sphere = Sphere { mass: Some(1.0), scale_radius: Some(3.0 * PI / 16.0), ..Sphere::default() };
    let options = DrawOptions {
        seed,
        index: 0,
        settings: &settings(0.0),
        uniform_softening: true,
        gas: GasLaw::new(&Default::default(), Units::NBODY),
    };
    let mut bodies = Bodies::new(Units::NBODY);
    sphere.resolve(1, false).unwrap().draw(count, options, &mut bodies).unwrap();
    bodies
}

fn rows_of(bodies: &Bodies, kind: PopulationKind) -> Vec<usize> {
    (0..bodies.len()).filter(|&row| bodies.population(row).kind == kind).collect()
}

fn acceleration(bodies: &Bodies, softening: f64, row: usize) -> DVec3 {
    let length = |row: usize| settings(softening).softening_of(bodies.population(row));
    let pull = |other: usize| {
        let offset = bodies.positions[other] - bodies.positions[row];
        let squared = offset.length_squared() + radial::pair_softening_squared(length(row), length(other));
        bodies.masses[other] * offset / (squared * squared.sqrt())
    };
    bodies.units.gravity()
        * (0..bodies.len()).filter(|&other| other != row && bodies.masses[other] > 0.0).map(pull).sum::<DVec3>()
}

/// Σ v² over −Σ x·a along each axis, which is one for any steady population, tracers included.
fn virial_ratios(bodies: &Bodies, softening: f64, rows: &[usize]) -> DVec3 {
    // 3,000 bodies leave 5% of noise, so all are taken where few sources make that cheap.
    let sources = bodies.masses.iter().filter(|&&mass| mass > 0.0).count();
    let rows: Vec<usize> = rows.iter().copied().take(if sources < 100 { rows.len() } else { 3000 }).collect();
    let kinetic: DVec3 = rows.iter().map(|&row| bodies.velocities[row].powf(2.0)).sum();
    kinetic / rows.iter().map(|&row| -bodies.positions[row] * acceleration(bodies, softening, row)).sum::<DVec3>()
}

#[track_caller]
fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found / expected - 1.0).abs() < tolerance, "{found} is not within {tolerance} of {expected}");
}

#[test]
fn plummer_has_its_exact_radii_and_energy() {
    let bodies = plummer(100_001, 3);
    let mut radii: Vec<f64> = bodies.positions.iter().map(|position| position.length()).collect();
    for (fraction, exact) in [(0.1, 0.3087), (0.5, 0.7686), (0.9, 2.1837)] {
        assert_near(quantile(&mut radii, fraction), exact, 2e-3);
    }
    assert_near(bodies.kinetic_energy(), 0.25, 0.01);
    assert_near(bodies.total_mass(), 1.0, 1e-9);
    assert!(bodies.center_of_mass().length() + bodies.momentum().length() < 1e-12);

    // Speeds follow q²(1 − q²)^3.5, in which the mean of q⁴ is 5/56.
    let escape_squared = |position: &DVec3| 2.0 / position.length().hypot(3.0 * PI / 16.0);
    let fourth =
        |(position, velocity): (&DVec3, &DVec3)| (velocity.length_squared() / escape_squared(position)).powi(2);
    assert_near(
        bodies.positions.iter().zip(&bodies.velocities).map(fourth).sum::<f64>() / 100_001.0,
        5.0 / 56.0,
        0.015,
    );
    assert_eq!([1, 2, 3].map(|count| plummer(count, 3).len()), [1, 2, 3]);
}

#[test]
fn king_models_have_their_known_concentrations() {
    for (w0, concentration) in [(3.0, 0.672), (6.0, 1.255), (9.0, 2.119)] {
        assert_near(King::new(w0).tidal_radius().log10(), concentration, 2e-3);
    }
}

#[test]
fn every_sphere_starts_in_virial_balance_however_it_is_softened() {
    let recipes = [
        "model = 'plummer'",
        "model = 'hernquist'",
        "model = 'king'\nw0 = 3",
        "model = 'king'\nw0 = 12",
        "model = 'nfw'\nconcentration = 2",
        "model = 'nfw'\nconcentration = 40",
    ];
    for recipe in recipes {
        let model = parse::<Sphere>(&format!("{recipe}\nmass = 1e10\nscale_radius = 2")).resolve(1, false).unwrap();
        for softening in [0.05, 2.0] {
            let bodies = draw(&model, 3000, softening).unwrap();
            let ratios = virial_ratios(&bodies, softening, &(0..3000).collect::<Vec<_>>());
            assert_near(ratios.element_sum() / 3.0, 1.0, 0.05);
        }
        for softening in [0.0, 1e3] {
            assert_eq!(draw(&model, 10, softening).map(|bodies| bodies.len()), Ok(10), "{recipe}, {softening}");
        }
    }
}

#[test]
fn each_component_of_each_preset_balances_in_the_whole() {
    for (preset, restricted) in Preset::ALL.iter().flat_map(|preset| [(preset, false), (preset, true)]) {
        let model = galaxy(&format!("preset = '{preset}'\nrestricted = {restricted}\nblack_hole.mass = 1e7")).unwrap();
        let bodies = draw(&model, 20_000, 0.3).unwrap();
        assert_eq!(bodies.len(), 20_000);
        assert_near(bodies.total_mass(), model.mass(), 1e-9);
        for kind in [PopulationKind::Disc, PopulationKind::Bulge, PopulationKind::Halo, PopulationKind::YoungStars] {
            let rows = rows_of(&bodies, kind);
            if !rows.is_empty() {
                let ratios = virial_ratios(&bodies, 0.3, &rows);
                // A disc squeezes a sphere a little, and a thin layer's pull is too grainy to measure.
                let in_plane = (DVec3::new(0.5, 0.5, 0.0), 0.12);
                // The few halo bodies near a live disc scatter its vertical ratio by 7% from seed to seed.
                let vertical = (DVec3::Z, if restricted { 0.12 } else { 0.25 });
                let checks = match kind {
                    PopulationKind::Disc => vec![in_plane, vertical],
                    PopulationKind::YoungStars => vec![in_plane],
                    _ => vec![(DVec3::splat(1.0 / 3.0), 0.12)],
                };
                let is_balanced = checks.iter().all(|(weights, limit)| (weights.dot(ratios) - 1.0).abs() < *limit);
                assert!(is_balanced, "{preset} {restricted} {kind:?} {ratios}");
            }
        }
    }
}

#[test]
fn a_disc_has_the_toomre_q_that_was_asked_for() {
    let bodies =
        draw(&galaxy("preset = 'milky-way'\ndisc.toomre_q = 1.3\ndisc.share = 0.8").unwrap(), 100_000, 0.2).unwrap();
    let ring = |radius: f64| {
        let is_near = |row: &usize| (bodies.positions[*row].truncate().length() - radius).abs() < 0.2;
        rows_of(&bodies, PopulationKind::Disc).into_iter().filter(is_near).collect::<Vec<_>>()
    };
    let omega_squared = |radius: f64| {
        let of = |row: &usize| -acceleration(&bodies, 0.2, *row).truncate().dot(bodies.positions[*row].truncate());
        ring(radius).iter().take(200).map(of).sum::<f64>() / (200.0 * radius * radius)
    };
    let kappa = (7.2 * (omega_squared(8.2) - omega_squared(6.2)) / 2.0 + 4.0 * omega_squared(7.2)).sqrt();
    let rows = ring(7.2);
    let radial =
        |row: &usize| bodies.velocities[*row].truncate().dot(bodies.positions[*row].truncate().normalize()).powi(2);
    let dispersion = (rows.iter().map(radial).sum::<f64>() / rows.len() as f64).sqrt();
    let surface_density = rows.len() as f64 * bodies.masses[rows[0]] / (TAU * 7.2 * 0.4);
    assert_near(dispersion * kappa / (3.36 * bodies.units.gravity() * surface_density), 1.3, 0.08);
}

#[test]
fn a_rigid_galaxy_has_the_live_one_s_rotation_curve() {
    let [live, rigid] = [false, true].map(|restricted| {
        draw(&galaxy(&format!("preset = 'elliptical'\nrestricted = {restricted}")).unwrap(), 50_000, 0.0).unwrap()
    });
    assert_eq!(rigid.masses.iter().rposition(|&mass| mass > 0.0).map(|last| last < rigid::SPHERES), Some(true));
    for radius in [2.0_f64, 10.0, 50.0, 150.0] {
        let inside: f64 =
            (0..live.len()).filter(|&row| live.positions[row].length() < radius).map(|row| live.masses[row]).sum();
        let plummer = |row: usize| {
            rigid.masses[row] * (radius / radius.hypot(rigid.population(row).softening.unwrap() / 2f64.sqrt())).powi(3)
        };
        assert_near((0..rigid::SPHERES).map(plummer).sum::<f64>().sqrt(), inside.sqrt(), 0.04);
    }
}

#[test]
fn the_bodies_do_not_depend_on_the_number_of_threads() {
    let model = galaxy("preset = 'spiral'").unwrap();
    let [one, five] = [1, 5].map(|threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| draw(&model, 50_001, 0.2).unwrap())
    });
    assert!(one == five);
}

#[test]
fn presets_scale_by_mass_and_any_value_can_be_overridden() {
    let model = galaxy("preset = 'milky-way'\nmass = 1.5e11\nbulge.mass = 5e9\nyoung_stars.share = 0").unwrap();
    let bodies = draw(&model, 30_000, 0.1).unwrap();
    let mass_of = |kind| rows_of(&bodies, kind).iter().map(|&row| bodies.masses[row]).sum::<f64>();
    assert_near(bodies.total_mass(), 1.5e11, 1e-9);
    assert_near(mass_of(PopulationKind::Disc), 4.1e10 / 8.0, 1e-9);
    assert_near(mass_of(PopulationKind::Bulge), 5e9, 1e-9);
    assert!(rows_of(&bodies, PopulationKind::YoungStars).is_empty());
    let disc = rows_of(&bodies, PopulationKind::Disc);
    assert_near(
        disc.iter().map(|&row| bodies.positions[row].truncate().length()).sum::<f64>() / disc.len() as f64,
        3.0,
        0.02,
    );
}

#[test]
fn a_model_with_no_equilibrium_names_its_key() {
    let key_at_fault = |text: &str| galaxy(text).and_then(|model| draw(&model, 100, 0.01)).unwrap_err().key;
    let cored = "bulge = { model = 'plummer', mass = 1e10, scale_radius = 2 }\nblack_hole.mass = 1e10";
    assert_eq!(key_at_fault(cored), "galaxy.1.bulge");
    assert_eq!(key_at_fault("preset = 'spiral'\ndisc.toomre_q = 12"), "galaxy.1.disc.toomre_q");
    assert_eq!(key_at_fault("preset = 'spiral'\nhalo.model = 'uniform'"), "galaxy.1.halo.model");
    assert_eq!(key_at_fault("preset = 'spiral'\nmass = 1e10\ndisc.mass = 2e10"), "galaxy.1.mass");
}

#[test]
fn an_encounter_has_the_orbit_and_the_spins_that_it_names() {
    for (pericenter, eccentricity, separation) in
        [(25.0, 0.5, 75.0), (10.0, 1.0, 90.0), (10.0, 3.0, 10.0), (30.0, 0.0, 30.0), (0.0, 1.0, 50.0)]
    {
        let recipes: [Galaxy; 2] = ["mass = 3e11\ninclination = 180", "mass = 1e11\ninclination = 60\nargument = -30"]
            .map(|text| parse(&format!("preset = 'spiral'\n{text}")));
        let mut pair = [0, 1].map(|index| {
            recipes[index]
                .resolve(index + 1, Units::GALACTIC, Mode { restricted: false, allows_gas: false }, 1.0)
                .unwrap()
        });
        let encounter = Encounter { mass_ratio: None, pericenter, eccentricity, separation: Some(separation) };
        let plan = encounter.place(&mut pair, &recipes, Units::GALACTIC.gravity()).unwrap();

        let [first, second] = &plan.galaxies;
        let (offset, motion) = (second.position - first.position, second.velocity - first.velocity);
        let gm = Units::GALACTIC.gravity() * 4e11;
        let runge_lenz = motion.cross(offset.cross(motion)) / gm - offset.normalize();
        assert!(runge_lenz.abs_diff_eq(DVec3::X * eccentricity, 1e-7), "{runge_lenz}");
        assert!((offset.cross(motion).z - (gm * pericenter * (1.0 + eccentricity)).sqrt()).abs() < 1e-9);
        assert!(offset.dot(motion) < 1e-6 && (3.0 * first.velocity + second.velocity).length() < 1e-12);
        assert!(first.spin.abs_diff_eq(-DVec3::Z, 1e-12));
        // The second looks along −x, which turns by +30° into the line of nodes.
        assert!(second.spin.abs_diff_eq(DVec3::new(0.75_f64.sqrt() / 2.0, -0.75, 0.5), 1e-12), "{}", second.spin);
        if eccentricity == 0.5 {
            assert_near(plan.time_to_pericenter, PI * (50.0_f64.powi(3) / gm).sqrt(), 1e-4);
        }
    }
}
