//! Block steps. Restarts, looking and going back are tested with the integrators.

use super::*;
use crate::checks::comparison;
use crate::settings::{Potential, PotentialModel};

fn in_blocks(engine: SimulationSettings) -> SimulationSettings {
    SimulationSettings { step_levels: 4, dt: 0.2, theta: 0.1, ..engine }
}

fn counts(simulation: &Simulation) -> Vec<usize> {
    simulation.system.level_counts().block_on().unwrap()
}

fn after(steps: u64, settings: &SimulationSettings) -> Bodies {
    let mut simulation = start(settings);
    simulation.step(steps).unwrap();
    simulation.bodies().unwrap()
}

fn largest_gap(first: &[DVec3], second: &[DVec3]) -> f64 {
    first.iter().zip(second).map(|(first, second)| first.distance(*second)).fold(0.0, f64::max)
}

/// Massless bodies in a fixed Hernquist sphere of unit mass and radius.
fn in_a_cusp(rows: &[(f64, DVec3, DVec3)], settings: &SimulationSettings) -> Simulation {
    let cusp =
        Potential { model: PotentialModel::Hernquist, mass: Some(1.0), scale_radius: Some(1.0), ..Default::default() };
    let physics = Physics { potentials: vec![cusp], ..Physics::from(settings) };
    Simulation::with_physics(Some(&gpu()), listed(rows), &physics).unwrap()
}

#[test]
fn each_body_is_on_the_level_that_its_acceleration_demands() {
    for settings in every_engine().map(in_blocks) {
        let simulation = start(&settings);
        let (bodies, mut expected) = (simulation.bodies().unwrap(), vec![0; 4]);
        for (body, pull) in simulation.forces().unwrap().accelerations.iter().enumerate() {
            let step = (0.05 * settings.softening_of(bodies.population(body)) / pull.length()).sqrt();
            expected[((0.2 / step).log2().ceil() as usize).min(3)] += 1;
        }
        assert!(counts(&simulation) == expected && !expected.contains(&0), "{expected:?}");
    }
    assert!(counts(&start(&SimulationSettings::default())).is_empty());
}

#[test]
fn bodies_that_are_all_on_one_level_take_the_shared_step() {
    for engine in every_engine() {
        let shared = SimulationSettings { damping: 0.0, ..engine };
        let expected = after(8, &shared);
        let longest = after(8, &SimulationSettings { step_levels: 4, step_accuracy: 1.0, ..shared.clone() });
        assert!(longest.positions == expected.positions && longest.velocities == expected.velocities, "{shared:?}");

        // Substeps have kernels of their own, which sum in another order.
        let shortest =
            after(2, &SimulationSettings { step_levels: 3, step_accuracy: 1e-6, dt: 0.04, ..shared.clone() });
        let limit = if shared.solver == Solver::Tree { 2e-4 } else { 1e-6 };
        assert!(largest_gap(&shortest.velocities, &expected.velocities) < limit, "{shared:?}");
    }
}

#[test]
fn block_steps_are_far_closer_to_the_truth_than_their_longest_step() {
    let settings = in_blocks(SimulationSettings { softening: 0.1, step_accuracy: 0.002, ..Default::default() });
    let exact = after(320, &SimulationSettings { step_levels: 1, dt: 0.2 / 64.0, ..settings.clone() });
    let error = |step_levels| {
        largest_gap(&after(5, &SimulationSettings { step_levels, ..settings.clone() }).positions, &exact.positions)
    };
    assert!(error(4) < error(1) / 20.0, "{} {}", error(4), error(1));
}

#[test]
fn a_fixed_potential_sets_levels_and_kicks_as_gravity_does() {
    let rows = Vec::from_iter((0..40).map(|body| (0.0, 0.02 * 1.2f64.powi(body) * DVec3::X, 0.3 * DVec3::Y)));
    let [single, double] = [Precision::Single, Precision::Double].map(|precision| {
        let mut simulation = in_a_cusp(&rows, &in_blocks(SimulationSettings { precision, ..Default::default() }));
        simulation.step(5).unwrap();
        (counts(&simulation), simulation.bodies().unwrap().velocities)
    });
    assert!(single.0 == double.0 && !single.0.contains(&0), "{:?}", single.0);
    assert!(largest_gap(&single.1, &double.1) < 1e-5);
}

#[test]
fn a_body_keeps_its_short_step_through_a_centre_where_the_pull_vanishes() {
    for precision in [Precision::Single, Precision::Double] {
        // The light body crosses the heavy one just as a step could lengthen.
        let bodies = listed(&[(1.0, DVec3::ZERO, DVec3::ZERO), (0.0, 0.4 * DVec3::X, -20.0 * DVec3::X)]);
        let speed = |step_levels: u32| {
            let shortest = SimulationSettings { precision, softening: 0.1, step_accuracy: 1e-4, ..Default::default() };
            let dt = 0.005 * f64::from(1 << (step_levels - 1));
            let mut simulation =
                Simulation::new(&gpu(), bodies.clone(), &SimulationSettings { step_levels, dt, ..shortest });
            simulation.as_mut().unwrap().at(0.04, Simulation::bodies).unwrap().velocities[1].x
        };
        assert!((speed(4) - speed(1)).abs() < 1e-4, "{} {}", speed(4), speed(1));
    }
}

#[test]
fn a_rigid_galaxy_keeps_its_shape() {
    let changes = ["restricted=true", "bodies=400", "simulation.step_levels=4", "simulation.dt=4 Myr"];
    let scene = crate::scene::open("antennae", &Default::default()).unwrap();
    let setup = scene.with(&changes.map(|change| change.parse().unwrap())).unwrap().build().unwrap();
    let mut system = setup.system(Some(&gpu()), Direction::Forwards).block_on().unwrap();
    system.step(10).block_on().unwrap();
    let (first, last) = (&setup.bodies, system.bodies().block_on().unwrap());
    let is_rigid = |row: &usize| first.population(*row).kind == PopulationKind::Rigid;
    let of_one_galaxy = |row: &usize| first.population(*row).galaxy == first.population(0).galaxy;
    let shifts = Vec::from_iter(
        (0..first.len()).filter(is_rigid).filter(of_one_galaxy).map(|row| last.positions[row] - first.positions[row]),
    );
    assert!(shifts.len() > 1 && shifts[0].length() > 1.0);
    assert!(shifts.iter().all(|shift| shift.distance(shifts[0]) < 1e-3), "{shifts:?}");
}

#[test]
fn between_steps_a_fast_orbit_is_shown_on_its_circle() {
    for precision in [Precision::Single, Precision::Double] {
        // One step is most of an orbit, and the parabola would end ten radii away.
        let settings =
            SimulationSettings { precision, step_levels: 7, dt: 1.0, softening: 0.001, ..Default::default() };
        let mut simulation = in_a_cusp(&[(0.0, 0.04 * DVec3::X, 0.2 / 1.04 * DVec3::Y)], &settings);
        let shown = simulation.system.buffers_at(0.9).block_on().unwrap();
        let position = shown.read_positions(&gpu()).block_on().unwrap()[0];
        assert!(position.distance(simulation.at(0.9, Simulation::bodies).unwrap().positions[0]) < 1e-3, "{position}");
        assert_eq!(gpu().read::<[f32; 4]>(&shown.velocities, 1).block_on().unwrap()[0][3], 6.0);
    }
}

#[test]
fn every_adapters_groups_give_each_active_body_its_force() {
    use crate::gpu::AdapterClass::{Discrete, Integrated};
    for (class, count) in [(Integrated, 20_000), (Discrete, 3000), (Discrete, 200_001)] {
        let mut bodies = medley(count);
        bodies.masses.iter_mut().enumerate().for_each(|(row, mass)| *mass = if row < 200 { 0.005 } else { 0.0 });
        let [tree, direct] = [Solver::Tree, Solver::Direct].map(|solver| {
            let settings = SimulationSettings { solver, softening: 0.1, step_accuracy: 0.002, ..Default::default() };
            let settings = SimulationSettings { step_levels: 3, dt: 0.1, theta: 0.05, ..settings };
            let mut simulation = Simulation::new(&gpu().as_if(class), Arc::new(bodies.clone()), &settings).unwrap();
            simulation.at(0.1, Simulation::bodies).unwrap().velocities
        });
        assert!(largest_gap(&tree, &direct) < 1e-4, "{class:?}, {count}: {}", largest_gap(&tree, &direct));
    }
}

/// A binary after 20 steps on 5 levels, written by the first release that had them.
const WITH_LEVELS: &[u8] = include_bytes!("checkpoint-with-levels.bin");

#[test]
fn a_stored_checkpoint_with_levels_carries_on() {
    let settings = SimulationSettings { step_levels: 5, step_accuracy: 0.02, dt: 0.1, ..Default::default() };
    let mut whole = Simulation::without_gpu(binary(3f64.sqrt()), &settings).unwrap();
    whole.step(20).unwrap();
    let mut resumed = Simulation::without_gpu(binary(1.0), &SimulationSettings::default()).unwrap();
    resumed.restore(&Checkpoint::from_bytes(WITH_LEVELS).unwrap()).unwrap();
    whole.step(30).and(resumed.step(30)).unwrap();
    assert!(WITH_LEVELS[0] == 2 && bits(&resumed) == bits(&whole));
}

proptest! {
    #![proptest_config(crate::testing::seeded(12))]

    #[test]
    fn any_number_of_bodies_and_levels_follows_double_precision(count in 1..700usize, step_levels in 2..6u32, is_tree: bool) {
        let solver = if is_tree { Solver::Tree } else { Solver::Direct };
        let settings = SimulationSettings { step_levels, solver, softening: 0.05, theta: 0.05, dt: 0.2, ..Default::default() };
        let gap = comparison::trajectory(&gpu(), &Arc::new(medley(count)), &settings, 2).block_on().unwrap();
        prop_assert!(gap < 2e-5, "{gap}");
    }
}
