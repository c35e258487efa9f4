//! Runs that go back in time.

use super::*;

fn turned(simulation: &mut Simulation) -> &mut System {
    simulation.system.set_direction(Direction::Backwards);
    &mut simulation.system
}

#[test]
fn going_back_is_going_on_with_every_velocity_reversed() {
    for settings in every_engine_and_integrator() {
        let settings = SimulationSettings { damping: 0.0, ..settings };
        let mut mirrored = medley(301);
        mirrored.velocities.iter_mut().for_each(|velocity| *velocity = -*velocity);
        let expected =
            Simulation::new(&gpu(), Arc::new(mirrored), &settings).unwrap().at(0.025, Simulation::bodies).unwrap();

        let mut simulation = start(&settings);
        turned(&mut simulation);
        let found = simulation.at(-0.025, Simulation::bodies).unwrap();
        assert!(found.time == -0.025 && found.positions == expected.positions, "{settings:?}");
        assert!(found.velocities.iter().zip(expected.velocities).all(|(found, expected)| *found == -expected));
        assert!(matches!(simulation.at(0.0, Simulation::bodies), Err(SimulationError::OutOfReach { .. })));
    }
}

#[test]
fn leapfrog_retraces_its_steps() {
    let bodies = binary(3f64.sqrt());
    let earlier = trace_back(&bodies, &Physics::from(&unsoftened(0.01)), 3.0).unwrap();
    assert!(earlier.time == -3.0 && earlier.positions[0].distance(bodies.positions[0]) > 0.5);
    let back =
        Simulation::without_gpu(Arc::new(earlier), &unsoftened(0.01)).unwrap().at(0.0, Simulation::bodies).unwrap();
    assert!(back.positions[0].distance(bodies.positions[0]) < 1e-12);
}

/// A binary after 100 steps back, written by the first release that could.
const VERSION_2: &[u8] = include_bytes!("checkpoint-version-2.bin");

#[test]
fn a_checkpoint_of_version_2_carries_on_backwards() {
    let begin = || Simulation::without_gpu(binary(3f64.sqrt()), &unsoftened(0.01)).unwrap();
    let (mut whole, mut resumed) = (begin(), begin());
    turned(&mut whole).step(150).block_on().unwrap();
    let checkpoint = Checkpoint::from_bytes(VERSION_2).unwrap();
    assert_eq!((VERSION_2[0], checkpoint.time(), checkpoint.steps()), (2, -1.0, 100));
    resumed.system.restore(&checkpoint).block_on().unwrap();
    resumed.step(50).unwrap();
    assert!(bits(&resumed) == bits(&whole));
}

#[test]
fn a_run_that_an_older_release_could_carry_on_is_written_as_version_1() {
    let mut simulation = start(&SimulationSettings::default());
    assert_eq!(bits(&simulation)[0], 1);
    turned(&mut simulation);
    assert_eq!(bits(&simulation)[0], 2);
}
