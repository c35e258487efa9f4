//! The check on orbits against what is known exactly.

use glam::DVec3;
use proptest::prelude::*;

use super::orbits::OrbitCheck;
use crate::bodies::{Bodies, Population, PopulationKind};
use crate::integrators::Integrator;
use crate::settings::{Physics, SimulationSettings};
use crate::simulation::Direction;

/// The error of a tracer round a binary, all of which drifts.
fn error(integrator: Integrator, dt: f64, drift: DVec3) -> f64 {
    let mut bodies = Bodies::default();
    let stars = bodies.add_population(Population::new("stars", PopulationKind::Stars));
    for (mass, x, speed) in [(0.5, 0.5, 0.5), (0.5, -0.5, -0.5), (0.0, 2.5, 0.6)] {
        bodies.push(mass, x * DVec3::X, speed * DVec3::Y + drift, stars);
    }
    let physics =
        Physics::from(&SimulationSettings { integrator, dt, softening: 0.0, ..SimulationSettings::default() });
    let mut check = OrbitCheck::new(&bodies, &physics, Direction::Forwards).unwrap();
    check.advance(8.0, u64::MAX);
    check.worst().1
}

#[test]
fn the_work_of_moving_attractors_is_no_error() {
    for &integrator in Integrator::ALL {
        let order = (error(integrator, 0.02, DVec3::ZERO) / error(integrator, 0.01, DVec3::ZERO)).log2();
        assert!((order - f64::from(integrator.order())).abs() < 0.3, "{integrator}: {order}");
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(16))]

    #[test]
    fn a_bulk_motion_changes_no_orbit_error(drift in prop::array::uniform3(-50.0..50.0)) {
        let [moving, still] = [drift.into(), DVec3::ZERO].map(|drift| error(Integrator::default(), 0.1, drift));
        prop_assert!((moving / still - 1.0).abs() < 1e-4, "{moving} {still}");
    }
}
