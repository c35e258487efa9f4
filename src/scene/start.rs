//! From a scene's bodies to a simulation of them.

use super::{Scene, SceneError, Setup};
use crate::gpu::Gpu;
use crate::simulation::{self, Checkpoint, Simulation, SimulationError};

impl Scene {
    /// As [`Scene::build`], but first refuses more bodies than the adapter can hold.
    pub fn build_for(&self, gpu: &Gpu) -> Result<Setup, SceneError> {
        simulation::check_capacity(gpu, self.body_count()).map_err(|error| SceneError::TooLarge(error.to_string()))?;
        self.build()
    }
}

impl Setup {
    /// Starts the simulation, or carries it on from its checkpoint.
    pub fn start(&self, gpu: &Gpu) -> Result<Simulation, SimulationError> {
        self.resume(Simulation::new(gpu, self.bodies.clone(), &self.scene.simulation)?)
    }

    /// As [`Setup::start`], in double precision on the CPU.
    pub fn start_without_gpu(&self) -> Result<Simulation, SimulationError> {
        self.resume(Simulation::without_gpu(self.bodies.clone(), &self.scene.simulation)?)
    }

    fn resume(&self, mut simulation: Simulation) -> Result<Simulation, SimulationError> {
        if let Some(bytes) = &self.restart {
            simulation.restore(&Checkpoint::from_bytes(bytes)?)?;
            // Flags may have changed the settings since the checkpoint was written.
            if *simulation.settings() != self.scene.simulation {
                simulation.configure(&self.scene.simulation)?;
            }
        }
        Ok(simulation)
    }
}
