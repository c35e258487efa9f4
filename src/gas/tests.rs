use std::sync::Arc;

use glam::DVec3;
use pollster::FutureExt;
use proptest::prelude::*;

use crate::bodies::{Bodies, PopulationKind};
use crate::checks::verify::gas::{cloud, force_errors};
use crate::columns::{BIRTH_TIME, Columns};
use crate::gpu::{AdapterClass, Gpu};
use crate::integrators::Integrator;
use crate::scene::{self, Assignment};
use crate::settings::{GasModel, GasSettings, Physics, SimulationSettings, Solver};
use crate::simulation::{Checkpoint, Direction, System};
use crate::testing::gpu;

/// Gas that forms stars fast, on several levels.
fn busy(model: GasModel) -> Physics {
    let gas = GasSettings {
        model,
        star_formation: Some(true),
        star_efficiency: 0.3,
        least_smoothing: Some(0.05),
        ..Default::default()
    };
    let settings = SimulationSettings { softening: 0.2, dt: 4.0, step_levels: 4, ..Default::default() };
    Physics { gas, settings, seed: Some(5), ..Physics::default() }
}

/// With the kernels of a real GPU, where several threads may share a particle.
fn with_teams() -> Gpu {
    gpu().as_if(AdapterClass::Integrated)
}

fn start(gpu: &Gpu, (bodies, columns): (Bodies, Columns), physics: &Physics) -> System {
    System::new(Some(gpu), Arc::new(bodies), Arc::new(columns), physics).block_on().unwrap()
}

fn bits(system: &System) -> Vec<u8> {
    system.checkpoint().block_on().unwrap().to_bytes()
}

fn new_stars(bodies: &Bodies) -> usize {
    (0..bodies.len()).filter(|&row| bodies.population(row).kind == PopulationKind::Stars).count()
}

proptest! {
    #![proptest_config(crate::testing::seeded(10))]

    #[test]
    fn forces_match_the_reference_at_any_count(count in 8..700usize, seed: u64, model in 1..4usize, has_teams: bool) {
        let gpu = if has_teams { with_teams() } else { gpu().as_if(AdapterClass::Software) };
        let errors = force_errors(&gpu, GasModel::ALL[model], count, seed).block_on().unwrap();
        prop_assert!(errors[0] < 1e-3 && errors[1] < 3e-3, "{errors:?}");
    }
}

#[test]
fn the_search_stays_in_its_buffers_where_levels_of_boxes_fill_up() {
    // One body in seven is not gas, so these have 8, 9, 64, 65, 512 and 513 particles.
    for count in [9, 10, 75, 76, 597, 598] {
        for model in [GasModel::Adiabatic, GasModel::Isothermal] {
            let errors = force_errors(&with_teams().with_runtime_checks(), model, count, 4).block_on().unwrap();
            assert!(errors[0] < 1e-3 && errors[1] < 3e-3, "{count}: {errors:?}");
        }
    }
}

#[test]
fn a_search_that_misses_wider_neighbours_is_caught() {
    let blind = gpu().sabotaged("gap, bounds.reach)", "gap, 0.0)");
    assert!(force_errors(&blind, GasModel::Adiabatic, 900, 1).block_on().unwrap()[1] > 3e-3);
}

#[test]
fn lone_and_coincident_particles_run() {
    for (count, spread) in [(1, 1.0), (3, 1.0), (40, 0.0)] {
        for model in [GasModel::Adiabatic, GasModel::Interstellar] {
            let (mut bodies, columns) = cloud(count, 1);
            bodies.positions.iter_mut().for_each(|position| *position *= spread);
            let mut system = start(&gpu(), (bodies, columns), &busy(model));
            system.step(2).block_on().unwrap();
            assert!(system.diagnostics().block_on().unwrap().thermal_energy.is_finite());
        }
    }
}

#[test]
fn looking_batching_and_restarting_change_no_bit() {
    let cases = [(GasModel::Adiabatic, Solver::Direct, gpu()), (GasModel::Interstellar, Solver::Tree, with_teams())];
    for (model, solver, gpu) in cases {
        let physics = busy(model).with(&SimulationSettings { solver, ..busy(model).settings });
        let [mut left_alone, mut watched] = [(); 2].map(|()| start(&gpu, cloud(500, 1), &physics));
        left_alone.step(5).block_on().unwrap();
        watched.visit(1.0).block_on().unwrap();
        watched.leave().block_on().unwrap();
        watched.buffers_at(9.0).block_on().unwrap();
        assert!(watched.level_counts().block_on().unwrap().iter().filter(|&&count| count > 0).count() > 1);
        assert!(watched.force_error(32).block_on().unwrap().median < 2e-3);
        let (saved, then) = (Checkpoint::from_bytes(&bits(&watched)).unwrap(), watched.bodies().block_on().unwrap());
        let columns = watched.columns().block_on().unwrap();
        assert!(new_stars(&then) > 5);
        (0..3).for_each(|_| watched.step(1).block_on().unwrap());
        assert!(bits(&watched) == bits(&left_alone), "{model}");

        // A snapshot's new stars were never gas to the run that starts from it.
        for mut restarted in [watched, start(&gpu, (then, columns), &physics)] {
            restarted.restore(&saved).block_on().unwrap();
            restarted.step(3).block_on().unwrap();
            let [found, expected] = [&restarted, &left_alone].map(|system| system.state().block_on().unwrap());
            assert!(found.positions == expected.positions && found.velocities == expected.velocities, "{model}");
            assert!(
                expected.columns.iter().all(|(column, values)| found.columns.get(column) == Some(values)),
                "{model}"
            );
        }
    }
}

#[test]
fn stars_take_their_mass_from_the_gas_and_keep_their_birth_times() {
    let mut physics = busy(GasModel::Interstellar);
    (physics.settings.step_levels, physics.settings.step_accuracy) = (7, 0.005);
    let mut system = start(&gpu(), cloud(600, 2), &physics);
    let before = system.diagnostics().block_on().unwrap();
    system.step(4).block_on().unwrap();
    let (bodies, after) = (system.bodies().block_on().unwrap(), system.diagnostics().block_on().unwrap());
    let columns = system.columns().block_on().unwrap();
    let mut formed = 0.0;
    for (row, &birth) in columns.scalars(&BIRTH_TIME).unwrap().iter().enumerate() {
        assert_eq!(bodies.population(row).name == "new stars", birth > 0.0 && birth < 16.0, "{birth}");
        formed += if birth > 0.0 { bodies.masses[row] } else { 0.0 };
    }
    assert_eq!(bodies.masses, cloud(600, 2).0.masses);
    assert!(formed > 0.05 * before.gas_mass && ((after.gas_mass + formed) / before.gas_mass - 1.0).abs() < 1e-6);
    assert!(after.radiated_energy > 0.01 * before.kinetic_energy && after.energy_error.abs() < 0.01, "{after:?}");

    // Another integrator takes the pressure away, and the stars stay stars.
    let plain = SimulationSettings { integrator: Integrator::ALL[3], step_levels: 1, ..system.settings().clone() };
    system.configure(&system.physics().with(&plain)).block_on().unwrap();
    system.step(1).block_on().unwrap();
    assert_eq!(new_stars(&system.bodies().block_on().unwrap()), new_stars(&bodies));
    assert!(system.notices()[0].contains("gas has no pressure"));
}

#[test]
fn a_shared_step_keeps_the_momentum() {
    let mut physics = busy(GasModel::Adiabatic);
    (physics.gas.gravity, physics.settings.step_levels, physics.settings.dt) = (false, 1, 0.3);
    let mut system = start(&gpu(), cloud(500, 3), &physics);
    let before = system.diagnostics().block_on().unwrap();
    system.step(10).block_on().unwrap();
    let after = system.diagnostics().block_on().unwrap();
    let typical = (2.0 * before.kinetic_energy * before.gas_mass).sqrt();
    assert!(after.momentum.distance(before.momentum) < 1e-6 * typical && after.energy_error.abs() < 1e-3, "{after:?}");
    assert!(after.thermal_energy > 1.1 * before.thermal_energy && system.level_counts().block_on().unwrap().is_empty());
}

/// The energy error of a blast whose whole run is one step, and where it leaves the gas.
fn blast(gpu: &Gpu, dt: f64, levels: u32) -> (f64, Vec<DVec3>) {
    let changes = [("bodies", 1500.0), ("simulation.dt", dt)].map(|(key, value)| Assignment::new(key, value));
    let changes = [&changes[..], &[Assignment::new("simulation.step_levels", levels)]].concat();
    let setup = scene::open("sedov", &Default::default()).unwrap().with(&changes).unwrap().build().unwrap();
    let mut system = setup.system(Some(gpu), Direction::Forwards).block_on().unwrap();
    system.step(system.steps_until(0.0321)).block_on().unwrap();
    (system.diagnostics().block_on().unwrap().energy_error.abs(), system.bodies().block_on().unwrap().positions)
}

#[test]
fn a_blast_wakes_the_gas_that_it_runs_into() {
    let ((_, shared), (error, woken)) = (blast(&gpu(), 0.0005, 1), blast(&with_teams(), 0.032, 8));
    let worst = shared.iter().zip(&woken).map(|(a, b)| a.distance(*b)).fold(0.0, f64::max);
    assert!(error < 0.01 && worst < 0.02, "{error} {worst}");
    let (asleep, _) = blast(&gpu().sabotaged("alarms[index] > slot.level", "alarms[index] > 99u"), 0.032, 8);
    assert!(asleep > 0.05, "{asleep}");
}
