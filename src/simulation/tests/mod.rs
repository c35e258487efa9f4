//! Whole runs: known orbits, repeatability, restarts and failures.

mod backwards;
mod block_steps;
mod laws;

use std::f64::consts::TAU;
use std::sync::Arc;

use glam::DVec3;
use pollster::FutureExt;
use proptest::prelude::*;

use super::*;
use crate::bodies::{Bodies, Population, PopulationKind};
use crate::checks::samples::medley;
use crate::gpu::GpuError;
use crate::integrators::Integrator;
use crate::settings::{Kernel, Physics, Precision, SimulationSettings, Solver};
use crate::testing::gpu;
use crate::units::Units;

fn listed(rows: &[(f64, DVec3, DVec3)]) -> Arc<Bodies> {
    let mut bodies = Bodies::new(Units::NBODY);
    let stars = bodies.add_population(Population::new("stars", PopulationKind::Stars));
    rows.iter().for_each(|&(mass, position, velocity)| bodies.push(mass, position, velocity, stars));
    Arc::new(bodies)
}

/// Two halves of a unit mass at pericentre. A speed of √3 gives a = 1 and e = 0.5.
fn binary(speed: f64) -> Arc<Bodies> {
    listed(&[1.0, -1.0].map(|side| (0.5, side * 0.25 * DVec3::X, side * 0.5 * speed * DVec3::Y)))
}

fn unsoftened(dt: f64) -> SimulationSettings {
    SimulationSettings { softening: 0.0, dt, ..Default::default() }
}

fn every_engine() -> [SimulationSettings; 4] {
    let base = SimulationSettings { damping: 0.1, ..Default::default() };
    [
        SimulationSettings { kernel: Kernel::Portable, ..base.clone() },
        SimulationSettings { kernel: Kernel::PairOnce, ..base.clone() },
        SimulationSettings { solver: Solver::Tree, ..base.clone() },
        SimulationSettings { precision: Precision::Double, ..base },
    ]
}

fn every_engine_and_integrator() -> impl Iterator<Item = SimulationSettings> {
    let with_each = |engine: SimulationSettings| {
        let in_blocks = SimulationSettings { step_levels: 4, step_accuracy: 1e-4, ..engine.clone() };
        Integrator::ALL
            .iter()
            .map(move |&integrator| SimulationSettings { integrator, ..engine.clone() })
            .chain([in_blocks])
    };
    every_engine().into_iter().flat_map(with_each)
}

fn start(settings: &SimulationSettings) -> Simulation {
    Simulation::new(&gpu(), Arc::new(medley(301)), settings).unwrap()
}

fn bits(simulation: &Simulation) -> Vec<u8> {
    simulation.checkpoint().unwrap().to_bytes()
}

fn worst_kepler_error(integrator: Integrator, steps_an_orbit: u32) -> f64 {
    let settings = SimulationSettings { integrator, ..unsoftened(TAU / f64::from(steps_an_orbit)) };
    let mut simulation = Simulation::without_gpu(binary(3f64.sqrt()), &settings).unwrap();
    let error_after_a_step = |_| {
        simulation.step(1).unwrap();
        simulation.diagnostics().unwrap().energy_error.abs()
    };
    (0..10 * steps_an_orbit).map(error_after_a_step).fold(0.0, f64::max)
}

#[test]
fn kepler_errors_match_known_values() {
    for (name, expected) in [
        ("euler", [0.58, 0.41]),
        ("symplectic-euler", [9.1e-3, 4.5e-3]),
        ("leapfrog", [1.07e-4, 2.68e-5]),
        ("yoshida4", [3.26e-8, 2.04e-9]),
    ] {
        for (steps, expected) in [1000, 2000].into_iter().zip(expected) {
            let found = worst_kepler_error(name.parse().unwrap(), steps);
            assert!((found / expected - 1.0).abs() < 0.015, "{name}, {steps} steps: {found:e}");
        }
    }
}

#[test]
fn each_integrator_converges_at_its_order() {
    for &integrator in Integrator::ALL {
        let position_after = |steps: u32| {
            let settings = SimulationSettings { integrator, ..unsoftened(1.0 / f64::from(steps)) };
            let mut simulation = Simulation::without_gpu(binary(3f64.sqrt()), &settings).unwrap();
            simulation.at(1.0, Simulation::bodies).unwrap().positions[0]
        };
        let [coarse, middle, fine] = [200, 400, 800].map(position_after);
        let order = (coarse.distance(middle) / middle.distance(fine)).log2();
        assert!((order - f64::from(integrator.order())).abs() < 0.1, "{integrator}: {order}");
    }
}

#[test]
fn the_figure_eight_closes_on_the_gpu() {
    let (position, velocity) =
        (DVec3::new(0.970_004_36, -0.243_087_53, 0.0), DVec3::new(-0.932_407_37, -0.864_731_46, 0.0));
    let bodies =
        listed(&[(1.0, position, -velocity / 2.0), (1.0, -position, -velocity / 2.0), (1.0, DVec3::ZERO, velocity)]);
    let mut simulation = Simulation::new(&gpu(), bodies, &unsoftened(0.002)).unwrap();
    let (end, totals) =
        simulation.at(6.325_913_98, |at| Ok::<_, SimulationError>((at.bodies()?, at.diagnostics()?))).unwrap();
    assert!(end.positions[0].distance(position) < 2e-4, "{}", end.positions[0]);
    assert!((totals.kinetic_energy + totals.potential_energy + 1.287_141_99).abs() < 2e-5);
    assert_eq!((end.time, simulation.steps()), (6.325_913_98, 3162));
}

#[test]
fn a_circular_binary_has_the_textbook_diagnostics_wherever_it_is() {
    for precision in [Precision::Single, Precision::Double] {
        let mut bodies = Bodies::clone(&binary(2f64.sqrt()));
        bodies.positions.iter_mut().for_each(|position| *position += DVec3::new(0.0, 100.0, 0.0));
        let settings = SimulationSettings { precision, ..unsoftened(0.01) };
        let found = Simulation::new(&gpu(), Arc::new(bodies), &settings).unwrap().diagnostics().unwrap();
        let pairs = [
            (found.kinetic_energy, 0.25),
            (found.potential_energy, -0.5),
            (found.virial_tensor[0], -0.5),
            (found.virial_ratio, 1.0),
            (found.angular_momentum.z, 0.125 * 2f64.sqrt()),
        ];
        assert!(pairs.iter().all(|(found, expected)| (found - expected).abs() < 1e-6), "{found:?}");
    }
}

#[test]
fn a_parabolic_orbit_has_a_meaningful_energy_error() {
    let mut simulation = Simulation::without_gpu(binary(2.0), &unsoftened(0.001)).unwrap();
    let error = simulation.at(1.0, Simulation::diagnostics).unwrap().energy_error;
    assert!(error != 0.0 && error.abs() < 1e-5, "{error}");
}

#[test]
fn damping_is_exponential_whatever_the_integrator() {
    for settings in every_engine_and_integrator() {
        let mut simulation = Simulation::new(&gpu(), listed(&[(1.0, DVec3::ZERO, DVec3::X)]), &settings).unwrap();
        let speed = simulation.at(0.105, Simulation::bodies).unwrap().velocities[0].x;
        assert!((speed - (-0.0105f64).exp()).abs() < 1e-6, "{settings:?}: {speed}");
    }
}

#[test]
fn looking_never_changes_a_bit_of_the_run() {
    for settings in every_engine_and_integrator() {
        let (mut left_alone, mut watched) = (start(&settings), start(&settings));
        left_alone.step(4).unwrap();
        watched.diagnostics().unwrap();
        watched.at(0.013, |between| between.forces().and(between.diagnostics())).unwrap();
        watched.system.buffers_at(0.027).block_on().unwrap();
        watched.system.level_counts().block_on().unwrap();
        watched.force_error(8).unwrap();
        watched.system.every_nth_body(31).block_on().unwrap();
        watched.system.profile_step().block_on().unwrap();
        watched.at(0.04, Simulation::bodies).unwrap();
        assert!(bits(&left_alone) == bits(&watched), "{settings:?}");
    }
}

#[test]
fn a_restart_carries_on_bit_for_bit() {
    for settings in every_engine_and_integrator() {
        let mut original = start(&settings);
        let (saved, bodies) =
            original.at(0.025, |between| Ok::<_, SimulationError>((bits(between), between.bodies()?))).unwrap();
        let mut restarted = Simulation::new(&gpu(), Arc::new(bodies), &SimulationSettings::default()).unwrap();
        restarted.restore(&Checkpoint::from_bytes(&saved).unwrap()).unwrap();
        original.step(2).unwrap();
        restarted.step(2).unwrap();
        assert!(bits(&original) == bits(&restarted), "{settings:?}");
        assert_eq!(original.diagnostics(), restarted.diagnostics());
    }
}

#[test]
fn a_checkpoint_that_is_read_in_pieces_is_of_the_moment_that_it_was_begun() {
    let mut tracers = crate::checks::samples::sphere(140_000);
    tracers.masses[10..].fill(0.0);
    let mut simulation = Simulation::new(&gpu(), Arc::new(tracers), &SimulationSettings::default()).unwrap();
    simulation.step(1).unwrap();
    let (whole, mut draft) = (bits(&simulation), simulation.system.draft_checkpoint().block_on().unwrap().unwrap());
    let step_and_read = |_| simulation.step(1).and(draft.read_piece().block_on()).unwrap();
    assert!((0..10).find_map(step_and_read).unwrap().to_bytes() == whole);
    assert_eq!(simulation.steps(), 6);
}

#[test]
fn a_preview_lies_on_the_true_path_and_a_sample_on_the_true_bodies() {
    for settings in every_engine() {
        let mut simulation = start(&SimulationSettings { softening: 0.1, damping: 0.0, ..settings });
        let previewed =
            simulation.system.buffers_at(0.017).block_on().unwrap().read_positions(&gpu()).block_on().unwrap();
        let stepped = simulation.at(0.017, Simulation::bodies).unwrap();
        assert!(previewed.iter().zip(&stepped.positions).all(|(a, b)| a.distance(*b) < 3e-6));
        assert_eq!(
            simulation.system.every_nth_body(3).block_on().unwrap().velocities[100],
            simulation.bodies().unwrap().velocities[300]
        );
    }
}

#[test]
fn changing_settings_is_not_counted_as_energy_error() {
    let mut simulation = start(&SimulationSettings { softening: 0.1, ..Default::default() });
    simulation.step(3).unwrap();
    let before = simulation.diagnostics().unwrap();
    for settings in every_engine() {
        simulation.configure(&SimulationSettings { softening_scale: 5.0, dt: 0.5, ..settings }).unwrap();
        let after = simulation.diagnostics().unwrap();
        assert!((after.potential_energy - before.potential_energy).abs() > 1e-3);
        assert!((after.energy_error - before.energy_error).abs() < 1e-9);
    }
    simulation.step(2).unwrap();
    assert_eq!(simulation.time(), 1.03);
    assert!(simulation.configure(&unsoftened(f64::NAN)).is_err());
    assert_eq!(simulation.settings().dt, 0.5);
}

#[test]
fn a_run_that_blows_up_stops_at_the_last_good_step() {
    for engine in every_engine() {
        // The faster body leaves the range of the numbers after a few steps.
        let (speed, dt) = if engine.precision == Precision::Single { (1e6, 3e8) } else { (1e100, 3e53) };
        let bodies = listed(&[(1e-30, DVec3::ZERO, DVec3::ZERO), (0.0, DVec3::Y, DVec3::X * speed)]);
        let mut simulation =
            Simulation::new(&gpu(), bodies, &SimulationSettings { dt, damping: 0.0, ..engine }).unwrap();
        let Err(SimulationError::NotFinite { step, .. }) = simulation.step(100) else {
            panic!("it should have failed")
        };
        assert!(step > 2 && step == simulation.steps() + 1, "{step}");
        assert!(simulation.bodies().unwrap().positions[1].is_finite());
    }
}

#[test]
fn a_lost_device_is_an_error() {
    let gpu = crate::testing::own_gpu();
    let mut simulation = Simulation::new(&gpu, binary(1.0), &SimulationSettings::default()).unwrap();
    gpu.device().destroy();
    assert!(matches!(simulation.step(5), Err(SimulationError::Gpu(GpuError::Lost(_)))));
    assert!(gpu.is_lost() && simulation.diagnostics().is_err() && simulation.checkpoint().is_err());
}

#[test]
fn bodies_that_cannot_run_are_refused() {
    let good = Bodies::clone(&binary(1.0));
    for bad in [
        Bodies::default(),
        Bodies { masses: vec![1.0, -1.0], ..good.clone() },
        Bodies { positions: vec![DVec3::NAN; 2], ..good.clone() },
        Bodies { velocities: vec![DVec3::ZERO], ..good.clone() },
        Bodies { population_of: vec![0, 7], ..good },
    ] {
        let refusal = Simulation::new(&gpu(), Arc::new(bad), &SimulationSettings::default()).err();
        assert!(matches!(refusal, Some(SimulationError::BadBodies(_))));
    }
    assert!(matches!(check_capacity(&gpu(), 1 << 40), Err(SimulationError::TooManyBodies { .. })));
}

proptest! {
    #![proptest_config(crate::testing::seeded(256))]

    #[test]
    fn a_damaged_checkpoint_is_refused_or_runs(place: prop::sample::Index, byte: u8, cut: bool) {
        let mut simulation = Simulation::without_gpu(binary(1.0), &SimulationSettings::default()).unwrap();
        simulation.step(1).unwrap();
        let mut bytes = bits(&simulation);
        let place = place.index(bytes.len());
        if cut { bytes.truncate(place) } else { bytes[place] = byte }
        let outcome = Checkpoint::from_bytes(&bytes).and_then(|checkpoint| simulation.restore(&checkpoint));
        prop_assert!(outcome.is_err() || (!cut && simulation.time().is_finite()));
        let stepped = simulation.step(1);
        prop_assert!(matches!(stepped, Ok(()) | Err(SimulationError::NotFinite { .. })), "{:?}", stepped);
    }
}
