//! Every kernel against the exact sum. `holmberg verify` adds every tile size.

use std::sync::Arc;

use glam::DVec3;
use pollster::FutureExt;
use proptest::prelude::*;

use crate::bodies::{Bodies, Population, PopulationKind};
use crate::checks::comparison::{self, Agreement};
use crate::checks::samples::{HARD_INPUTS, clumps_in_a_sphere, medley, sphere, unequal_sphere};
use crate::gpu::Gpu;
use crate::settings::{Kernel, SimulationSettings, Solver};
use crate::simulation::{Simulation, SimulationError};
use crate::testing::gpu;
use crate::units::Units;

fn forces(gpu: &Gpu, bodies: &Arc<Bodies>, settings: &SimulationSettings) -> Result<Agreement, SimulationError> {
    comparison::forces(gpu, bodies, settings).block_on()
}

fn direct(kernel: Kernel) -> SimulationSettings {
    SimulationSettings { solver: Solver::Direct, kernel, ..Default::default() }
}

fn tree(theta: f64) -> SimulationSettings {
    SimulationSettings { solver: Solver::Tree, theta, ..Default::default() }
}

fn every_method() -> [SimulationSettings; 3] {
    [direct(Kernel::Portable), direct(Kernel::PairOnce), tree(0.05)]
}

/// Also fails if a kernel other than the one asked for ran.
fn compare(gpu: &Gpu, bodies: Bodies, settings: &SimulationSettings) -> Agreement {
    let found = forces(gpu, &Arc::new(bodies), settings).unwrap();
    assert!(found.solver.note.is_none(), "{found:?}");
    found
}

#[track_caller]
fn assert_exact(gpu: &Gpu, bodies: Bodies, settings: &SimulationSettings) {
    let count = bodies.len();
    let found = compare(gpu, bodies, settings);
    assert!(found.worst < 1e-5 && found.worst_potential < 1e-5, "{count} bodies: {found:?}");
}

#[test]
fn the_exact_sum_follows_plummers_law() {
    let mut bodies = Bodies::new(Units::GADGET);
    let hard = bodies.add_population(Population::new("hard", PopulationKind::Stars));
    let soft = bodies
        .add_population(Population { softening: Some(32f64.sqrt()), ..Population::new("soft", PopulationKind::Halo) });
    bodies.push(2.0, DVec3::ZERO, DVec3::ZERO, hard);
    bodies.push(5.0, DVec3::X * 3.0, DVec3::ZERO, soft);
    let settings = SimulationSettings { softening: 0.0, ..Default::default() };
    // The mean ε² is 16, so the softened distance is 5.
    let pulls = super::ExactGravity::new(&bodies, &settings).pulls_on(&[0, 1], &bodies.positions);
    assert!((pulls[0].acceleration.x / (43007.1 * 5.0 * 3.0 / 125.0) - 1.0).abs() < 1e-14);
    assert!((pulls[1].potential / (-43007.1 * 2.0 / 5.0) - 1.0).abs() < 1e-14);
}

#[test]
fn every_method_is_right_at_awkward_sizes() {
    for count in [1, 2, 3, 33, 255, 257, 1025, 2049, 3073] {
        for settings in every_method() {
            for bodies in [unequal_sphere(count), sphere(count), medley(count)] {
                assert_exact(&gpu(), bodies, &settings);
            }
        }
    }
}

#[test]
fn work_split_over_several_submissions_adds_up() {
    for kernel in [Kernel::Portable, Kernel::PairOnce] {
        let found = compare(&gpu(), unequal_sphere(10_001), &direct(kernel));
        assert!(found.p99 < 1e-5 && found.worst < 1e-5 && found.worst_potential < 1e-5, "{found:?}");
    }
}

#[test]
fn trusted_shaders_give_the_same_answers_with_runtime_checks() {
    for settings in every_method() {
        assert_exact(&gpu().with_runtime_checks(), medley(1025), &settings);
    }
}

#[test]
fn zero_softening_works_even_when_bodies_coincide() {
    for settings in every_method() {
        let mut bodies = unequal_sphere(700);
        bodies.positions[5] = bodies.positions[600];
        assert_exact(&gpu(), bodies, &SimulationSettings { softening: 0.0, ..settings });
    }
}

#[test]
fn si_values_far_from_the_origin_work() {
    for settings in every_method() {
        let mut bodies = Bodies { units: Units::SI, ..unequal_sphere(300) };
        bodies.masses.iter_mut().for_each(|mass| *mass *= 2e41);
        bodies.positions.iter_mut().for_each(|position| *position = *position * 3e20 + 1e27);
        assert_exact(&gpu(), bodies, &SimulationSettings { softening: 1e18, ..settings });
    }
}

#[test]
fn tracers_alone_feel_nothing() {
    for settings in every_method() {
        assert_exact(&gpu(), Bodies { masses: vec![0.0; 40], ..sphere(40) }, &settings);
    }
}

#[test]
fn tracers_add_only_their_own_share_of_the_work() {
    let mut bodies = sphere(20_000);
    bodies.masses[10..].fill(0.0);
    let buffers = crate::gpu::BodyBuffers::upload(&gpu(), &bodies).unwrap();
    let gravity = super::Gravity::new(&gpu(), &bodies, &buffers, &SimulationSettings::default(), None).unwrap();
    assert_eq!(gravity.accelerations.cost(), 10.0 * 20_000.0);
}

#[test]
fn a_galaxys_rigid_bodies_share_one_acceleration() {
    let mut bodies = medley(100);
    for (softening, mass) in [(0.3, 1.0), (2.0, 3.0)] {
        let galaxy = Some("one".to_owned());
        let rigid =
            Population { name: softening.to_string(), kind: PopulationKind::Rigid, galaxy, softening: Some(softening) };
        let rigid = bodies.add_population(rigid);
        bodies.push(mass, DVec3::X, DVec3::ZERO, rigid);
    }
    for settings in every_method() {
        let found = Simulation::new(&gpu(), Arc::new(bodies.clone()), &settings).unwrap().forces().unwrap();
        assert_eq!(found.accelerations[100], found.accelerations[101]);
        assert_exact(&gpu(), bodies.clone(), &settings);
    }
}

#[test]
fn the_trees_error_falls_with_theta_and_is_small_by_default() {
    for gpu in [gpu(), gpu().without_subgroups()] {
        let errors =
            [1.2, SimulationSettings::default().theta, 0.3].map(|theta| compare(&gpu, sphere(6001), &tree(theta)));
        assert!(errors.windows(2).all(|pair| pair[1].median < 0.4 * pair[0].median), "{errors:?}");
        assert!(errors[1].median < 1e-3 && errors[1].p99 < 1e-2 && errors[1].worst_potential < 2e-3, "{errors:?}");
    }
}

#[test]
fn the_tree_is_right_on_hard_inputs() {
    for input in &HARD_INPUTS {
        for gpu in [gpu(), gpu().without_subgroups()] {
            let settings =
                SimulationSettings { solver: Solver::Tree, softening: input.softening, ..Default::default() };
            let found = compare(&gpu, input.bodies(5003), &settings);
            assert!(
                found.median < 2e-3 && found.worst < 2e-2 && found.worst_potential < 1e-2,
                "{}: {found:?}",
                input.name
            );
        }
    }
}

#[test]
fn the_tree_keeps_populations_of_different_softening_apart() {
    let bodies = Arc::new(medley(6001));
    let cells =
        Simulation::new(&gpu(), bodies.clone(), &tree(0.75)).unwrap().system.tree_cells(10_000).block_on().unwrap();
    let soft = bodies.masses[..3600].iter().filter(|&&mass| mass > 0.0).count() as u32;
    assert!(cells.iter().any(|cell| cell.depth == 1 && cell.bodies == soft));
    let found = compare(&gpu(), medley(6001), &tree(0.75));
    assert!(found.median < 1e-3 && found.p99 < 1e-2, "{found:?}");
}

/// How far the tree's pull on each odd-numbered body is from that found with no series, as a median.
fn effect_of_the_series(gpu: &Gpu, bodies: &Bodies) -> f64 {
    let pulls = |gpu: &Gpu| {
        let simulation = Simulation::new(gpu, Arc::new(bodies.clone()), &tree(0.75)).unwrap();
        simulation.forces().unwrap().accelerations.into_iter().skip(1).step_by(2).collect::<Vec<_>>()
    };
    let (with, without) = (pulls(gpu), pulls(&gpu.sabotaged("if !has_room ||", "if true ||")));
    let mut differences: Vec<f64> = with.iter().zip(&without).map(|(a, b)| a.distance(*b) / b.length()).collect();
    crate::bodies::quantile(&mut differences, 0.5)
}

#[test]
fn the_series_for_distant_nodes_is_right_to_second_order() {
    // A cloud of tracers sees the flat sphere as a single node with a strong quadrupole.
    let mut bodies = sphere(2048);
    for (body, position) in bodies.positions.iter_mut().enumerate() {
        let near_middle = position.clamp_length_max(1.0);
        *position = if body % 2 == 0 {
            near_middle * DVec3::new(1.0, 0.7, 0.1)
        } else {
            DVec3::new(6.0, 7.0, 4.0) + 0.3 * near_middle
        };
        bodies.masses[body] *= f64::from(body % 2 == 0);
    }
    let [second_order, first_order] =
        [gpu(), gpu().sabotaged("tide + curvature", "tide")].map(|gpu| effect_of_the_series(&gpu, &bodies));
    assert!(second_order > 0.0 && second_order < 3e-5 && first_order > 3e-4, "{second_order:e} {first_order:e}");
}

#[test]
fn the_search_for_distant_nodes_counts_each_source_once() {
    let bodies = clumps_in_a_sphere(6001);
    assert!(effect_of_the_series(&gpu(), &bodies) > 0.0);
    let cramped = |limit| gpu().sabotaged(limit, "<= 3u");
    let gpus = [gpu(), gpu().without_subgroups(), gpu().with_runtime_checks()];
    for gpu in gpus.into_iter().chain(["<= MOST_PENDING", "<= MOST_SUBTREES"].map(cramped)) {
        let found = compare(&gpu, bodies.clone(), &tree(0.25));
        // One source is about 3e-4 of the gross pull.
        assert!(found.worst < 2e-4, "{found:?}");
    }
}

#[test]
fn the_series_keeps_away_from_a_line_of_bodies() {
    let line = HARD_INPUTS.iter().find(|input| input.name == "a line").unwrap();
    let settings = SimulationSettings { softening: line.softening, ..tree(0.75) };
    let error = Simulation::new(&gpu(), Arc::new(line.bodies(200_000)), &settings).unwrap().force_error(512).unwrap();
    assert!(error.median < 5e-4, "{error:?}");
}

#[test]
fn a_crowd_on_one_point_does_not_make_the_tree_sum_all_pairs() {
    // All pairs would run past the software driver's loop limit.
    let bodies = Bodies { positions: vec![DVec3::ONE; 70_000], ..sphere(70_000) };
    let found = Simulation::new(&gpu(), Arc::new(bodies), &tree(0.75)).unwrap().forces().unwrap();
    assert!(found.accelerations.iter().all(|acceleration| *acceleration == DVec3::ZERO));
    assert!(found.potentials.iter().all(|potential| (potential / -100.0 - 1.0).abs() < 1e-4));
}

#[test]
fn a_walk_that_is_cut_short_is_reported() {
    let gpu = gpu().sabotaged("while index != after", "while index == ROOT");
    let refusal = Simulation::new(&gpu, Arc::new(sphere(500)), &tree(0.75)).err();
    assert_eq!(refusal, Some(SimulationError::UnfinishedWalk { step: 0 }));
}

#[test]
fn the_innermost_cells_hold_every_source_once() {
    let bodies = Arc::new(sphere(3000));
    let simulation = Simulation::new(&gpu(), bodies.clone(), &tree(0.75)).unwrap();
    for most in [1, 50, 10_000] {
        let mut cells = simulation.system.tree_cells(most).block_on().unwrap();
        assert!(cells.len() <= most);
        cells.retain(|cell| cell.is_innermost);
        assert_eq!(cells.iter().map(|cell| cell.bodies).sum::<u32>(), 3000);
        let is_inside =
            |&point: &DVec3| cells.iter().any(|cell| point.distance(point.clamp(cell.low, cell.high)) < 1e-5);
        assert!(bodies.positions.iter().all(is_inside));
    }
}

#[test]
fn a_kernel_that_cannot_run_gives_way_and_says_so() {
    let found = forces(&gpu().without_subgroups(), &Arc::new(sphere(100)), &direct(Kernel::PairOnce)).unwrap();
    assert_eq!(found.solver.kernel, Kernel::Portable);
    assert!(found.solver.note.unwrap().contains("no subgroups"));
}

#[test]
fn broken_subgroups_are_caught_at_start_up() {
    let gpu = gpu().sabotaged("subgroupShuffle(reaction, next_lane)", "reaction");
    let found = forces(&gpu, &Arc::new(sphere(2500)), &direct(Kernel::PairOnce)).unwrap();
    assert!(found.worst < 1e-5 && found.solver.kernel == Kernel::Portable, "{found:?}");
    assert!(found.solver.note.unwrap().contains("subgroups gave wrong forces"));
}

proptest! {
    #![proptest_config(crate::testing::seeded(12))]

    #[test]
    fn any_size_and_scale_of_system_is_right(count in 1..1500usize, size in -20.0..20.0, mass in -20.0..40.0, method in 0..3usize) {
        let mut bodies = unequal_sphere(count);
        bodies.masses.iter_mut().for_each(|each| *each *= 10f64.powf(mass));
        bodies.positions.iter_mut().for_each(|position| *position *= 10f64.powf(size));
        assert_exact(&gpu(), bodies, &SimulationSettings { softening: 10f64.powf(size - 2.0), ..every_method()[method].clone() });
    }
}
