//! How well each integrator keeps the energy of an eccentric orbit.
//!
//! Two bodies are made by hand and stepped in double precision, so this needs no GPU.
//!
//!     cargo run --release --example kepler

use std::error::Error;
use std::f64::consts::TAU;
use std::sync::Arc;

use holmberg::{Bodies, DVec3, Integrator, Population, PopulationKind, Simulation, SimulationSettings, Units};

const ECCENTRICITY: f64 = 0.5;
const STEPS_AN_ORBIT: u32 = 1000;

fn main() -> Result<(), Box<dyn Error>> {
    // With G = 1, a total mass of 1 and a semi-major axis of 1, an orbit takes 2π.
    let pericenter = 1.0 - ECCENTRICITY;
    let speed = ((1.0 + ECCENTRICITY) / pericenter).sqrt();
    let mut bodies = Bodies::new(Units::NBODY);
    let stars = bodies.add_population(Population::new("stars", PopulationKind::Stars));
    for side in [-0.5, 0.5] {
        bodies.push(0.5, side * pericenter * DVec3::X, side * speed * DVec3::Y, stars);
    }
    let bodies = Arc::new(bodies);

    println!("largest |ΔE/E| in ten orbits");
    for &integrator in Integrator::ALL {
        let mut settings = SimulationSettings::default();
        (settings.softening, settings.dt, settings.integrator) = (0.0, TAU / f64::from(STEPS_AN_ORBIT), integrator);
        let mut simulation = Simulation::without_gpu(Arc::clone(&bodies), &settings)?;
        let mut largest = 0.0_f64;
        for _ in 0..10 * STEPS_AN_ORBIT {
            simulation.step(1)?;
            largest = largest.max(simulation.diagnostics()?.energy_error.abs());
        }
        println!("{integrator:<18}{largest:.2e}");
    }
    Ok(())
}
