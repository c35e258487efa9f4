//! Fixed potentials in whole runs. Their orbits are held to galpy's in `scene`, and the kernel is checked in `verify`.

use std::sync::Arc;

use glam::DVec3;

use super::FixedPotential;
use crate::bodies::{Bodies, Population};
use crate::checks::samples;
use crate::integrators::Integrator;
use crate::settings::{Physics, Potential, PotentialModel, Precision, SimulationSettings, Solver};
use crate::simulation::{Checkpoint, Simulation};
use crate::testing::gpu;
use crate::units::{Dimension, Units};

fn sphere(model: PotentialModel, mass: f64, radius: f64) -> Potential {
    Potential { model, mass: Some(mass), scale_radius: Some(radius), ..Potential::default() }
}

fn milky_way() -> Potential {
    Potential { model: PotentialModel::MilkyWay, ..Potential::default() }
}

fn start(bodies: &Bodies, potentials: &[Potential], settings: SimulationSettings) -> Simulation {
    let physics = Physics { potentials: potentials.to_vec(), ..Physics::from(&settings) };
    Simulation::with_physics(Some(&gpu()), Arc::new(bodies.clone()), &physics).unwrap()
}

fn lone_body(units: Units, mass: f64, position: DVec3, velocity: DVec3) -> Bodies {
    let mut bodies = Bodies::new(units);
    let population = bodies.add_population(Population::default());
    bodies.push(mass, position, velocity, population);
    bodies
}

#[test]
fn the_pull_is_the_slope_of_the_potential_at_every_radius() {
    let halo = Potential { speed: Some(0.2), flattening: Some(0.7), ..sphere(PotentialModel::Logarithmic, 0.0, 0.0) };
    for potential in [milky_way(), halo, sphere(PotentialModel::Nfw, 1e12, 1.0)] {
        let fixed = FixedPotential::new(&[potential], Units::GALACTIC).unwrap();
        for radius in (-30..40).map(|step| 1.26_f64.powi(step)) {
            let (position, nudge) = (radius * DVec3::new(0.6, -0.64, 0.48), 1e-4 * radius);
            let slope = |axis: DVec3| {
                (fixed.at(position + nudge * axis).potential - fixed.at(position - nudge * axis).potential)
                    / (2.0 * nudge)
            };
            let pull = fixed.at(position).acceleration;
            assert!(pull.distance(-DVec3::from(DVec3::AXES.map(slope))) < 1e-6 * pull.length(), "{radius}");
        }
        let center = fixed.at(DVec3::ZERO);
        assert!(center.acceleration == DVec3::ZERO && center.potential.is_finite());
    }
}

#[test]
fn a_circular_orbit_has_its_exact_energy_and_a_virial_ratio_of_one() {
    // At r = a = 1 in a Hernquist sphere with GM = 8, Φ = −4 and v² = 2.
    let bodies = lone_body(Units::NBODY, 3.0, DVec3::X, 2_f64.sqrt() * DVec3::Y);
    let halves = [sphere(PotentialModel::Hernquist, 5.0, 1.0), sphere(PotentialModel::Hernquist, 3.0, 1.0)];
    for &precision in Precision::ALL {
        let mut simulation = start(&bodies, &halves, SimulationSettings { precision, dt: 1e-3, ..Default::default() });
        simulation.step(500).unwrap();
        let end = simulation.diagnostics().unwrap();
        let found = DVec3::new(end.kinetic_energy, end.potential_energy, end.virial_ratio);
        assert!(found.abs_diff_eq(DVec3::new(3.0, -12.0, 1.0), 1e-4), "{end:?}");
    }
}

#[test]
fn every_solver_and_integrator_follows_double_precision() {
    let mut bodies = samples::medley(101);
    bodies.positions.iter_mut().for_each(|position| position.x += 3.0);
    let potentials = [sphere(PotentialModel::Nfw, 40.0, 2.0)];
    for (&integrator, solver) in Integrator::ALL.iter().flat_map(|rule| [(rule, Solver::Direct), (rule, Solver::Tree)])
    {
        let settings =
            SimulationSettings { integrator, solver, theta: 0.1, softening: 0.1, dt: 0.05, ..Default::default() };
        let [(found, totals), (exact, exact_totals)] = [Precision::Single, Precision::Double].map(|precision| {
            let mut simulation = start(&bodies, &potentials, SimulationSettings { precision, ..settings.clone() });
            simulation.step(10).unwrap();
            (simulation.bodies().unwrap(), simulation.diagnostics().unwrap())
        });
        assert!(exact.momentum().x < bodies.momentum().x - 0.1 * bodies.total_mass());
        for (found, exact) in found.velocities.iter().zip(&exact.velocities) {
            assert!(found.distance(*exact) < 5e-5, "{solver}, {integrator}: {found} and not {exact}");
        }
        assert!((totals.potential_energy / exact_totals.potential_energy - 1.0).abs() < 1e-5);
        assert!((totals.virial_ratio / exact_totals.virial_ratio - 1.0).abs() < 1e-5);
        assert!(integrator.order() == 1 || totals.energy_error.abs() < 1e-3, "{integrator}: {totals:?}");
    }
}

#[test]
fn a_lone_body_or_tracer_orbits_in_any_units() {
    for (_, units) in &Units::NAMED[1..] {
        let [kpc, speed, myr, sun] = [
            ("1 kpc", Dimension::Length),
            ("200 km/s", Dimension::Speed),
            ("1 Myr", Dimension::Time),
            ("1 Msun", Dimension::Mass),
        ]
        .map(|(text, dimension)| units.parse(text, dimension).unwrap());
        // Falling from rest, and setting out from the centre, the body alone gives no speed or no length.
        let falling = lone_body(*units, 0.0, kpc * DVec3::new(8.0, 0.0, 3.0), DVec3::ZERO);
        for bodies in [falling, lone_body(*units, sun, DVec3::ZERO, 2.0 * speed * DVec3::X)] {
            let [found, exact] = [Precision::Single, Precision::Double].map(|precision| {
                let settings = SimulationSettings { precision, softening: 0.0, dt: 0.5 * myr, ..Default::default() };
                let mut simulation = start(&bodies, &[milky_way()], settings);
                simulation.step(40).unwrap();
                (simulation.bodies().unwrap().positions[0] / kpc, simulation.diagnostics().unwrap().potential_energy)
            });
            assert!(exact.0.distance(bodies.positions[0] / kpc) > 0.5);
            assert!(found.0.distance(exact.0) < 1e-4, "{units}: {found:?} and not {exact:?}");
            assert!((found.1 - exact.1).abs() <= 1e-5 * exact.1.abs(), "{units}: {found:?} and not {exact:?}");
        }
    }
}

#[test]
fn a_checkpoint_carries_its_potentials_on_bit_for_bit() {
    let (bodies, settings) = (samples::medley(101), SimulationSettings::default());
    let mut whole = start(&bodies, &[sphere(PotentialModel::Plummer, 0.1 + 0.2, 2.0)], settings.clone());
    whole.step(3).unwrap();
    let mut resumed = start(&bodies, &[], settings);
    resumed.restore(&Checkpoint::from_bytes(&whole.checkpoint().unwrap().to_bytes()).unwrap()).unwrap();
    [&mut whole, &mut resumed].into_iter().for_each(|simulation| simulation.step(3).unwrap());
    assert_eq!(resumed.bodies().unwrap(), whole.bodies().unwrap());
}
