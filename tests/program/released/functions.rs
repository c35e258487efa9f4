//! Every released function and constant, with its exact signature. This file only has to compile.

#![allow(clippy::type_complexity, reason = "the types are the point")]

use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use holmberg::*;

macro_rules! items {
    ($($item:path: $type:ty;)*) => {
        $(const _: $type = $item;)*
    };
}

items! {
    holmberg::main: fn() -> ExitCode;
    open_scene: fn(&str, &Overrides) -> Result<Scene, SceneError>;
    scene_from_toml: fn(&str) -> Result<Scene, SceneError>;
    read_particles: fn(&Path, &ReadOptions) -> Result<ParticleFile, FileError>;
    write_particles: fn(&Path, &Bodies, &WriteOptions) -> Result<Vec<String>, FileError>;
    FileError::is_failed_write: fn(&FileError) -> bool;

    Bodies::new: fn(Units) -> Bodies;
    Bodies::len: fn(&Bodies) -> usize;
    Bodies::is_empty: fn(&Bodies) -> bool;
    Bodies::add_population: fn(&mut Bodies, Population) -> u16;
    Bodies::push: fn(&mut Bodies, f64, DVec3, DVec3, u16);
    Bodies::append: fn(&mut Bodies, Bodies);
    Bodies::select: fn(&Bodies, &[usize]) -> Bodies;
    Bodies::population: fn(&Bodies, usize) -> &Population;
    Bodies::galaxies: fn(&Bodies) -> Vec<&str>;
    Bodies::converted_to: fn(Bodies, Units) -> Option<Bodies>;
    Bodies::total_mass: fn(&Bodies) -> f64;
    Bodies::center_of_mass: fn(&Bodies) -> DVec3;
    Bodies::kinetic_energy: fn(&Bodies) -> f64;
    Bodies::momentum: fn(&Bodies) -> DVec3;
    Bodies::angular_momentum: fn(&Bodies) -> DVec3;
    Structure::of: fn(&Bodies) -> Structure;

    Gpu::new: fn(&GpuOptions) -> Result<Gpu, GpuError>;
    Gpu::name: fn(&Gpu) -> String;
    Gpu::driver: fn(&Gpu) -> String;

    Integrator::ALL: &[Integrator];
    Integrator::name: fn(Integrator) -> &'static str;
    Integrator::description: fn(Integrator) -> &'static str;
    Integrator::order: fn(Integrator) -> u32;
    Integrator::force_evaluations: fn(Integrator) -> usize;
    Solver::ALL: &[Solver];
    Solver::name: fn(Solver) -> &'static str;
    Solver::description: fn(Solver) -> &'static str;
    Kernel::ALL: &[Kernel];
    Kernel::name: fn(Kernel) -> &'static str;
    Kernel::description: fn(Kernel) -> &'static str;
    Precision::ALL: &[Precision];
    Precision::name: fn(Precision) -> &'static str;
    Precision::description: fn(Precision) -> &'static str;
    SimulationSettings::validate: fn(&SimulationSettings) -> Result<(), SettingError>;

    Scene::body_count: fn(&Scene) -> usize;
    Scene::build: fn(&Scene) -> Result<Setup, SceneError>;
    Scene::build_for: fn(&Scene, &Gpu) -> Result<Setup, SceneError>;
    Scene::with: fn(&Scene, &[Assignment]) -> Result<Scene, SceneError>;
    Scene::to_toml: fn(&Scene) -> Result<String, SceneError>;
    Setup::start: fn(&Setup, &Gpu) -> Result<Simulation, SimulationError>;
    Setup::start_without_gpu: fn(&Setup) -> Result<Simulation, SimulationError>;

    Simulation::new: fn(&Gpu, Arc<Bodies>, &SimulationSettings) -> Result<Simulation, SimulationError>;
    Simulation::without_gpu: fn(Arc<Bodies>, &SimulationSettings) -> Result<Simulation, SimulationError>;
    Simulation::settings: fn(&Simulation) -> &SimulationSettings;
    Simulation::solver: fn(&Simulation) -> &SolverChoice;
    Simulation::notices: fn(&Simulation) -> Vec<String>;
    Simulation::steps: fn(&Simulation) -> u64;
    Simulation::time: fn(&Simulation) -> f64;
    Simulation::steps_until: fn(&Simulation, f64) -> u64;
    Simulation::configure: fn(&mut Simulation, &SimulationSettings) -> Result<(), SimulationError>;
    Simulation::step: fn(&mut Simulation, u64) -> Result<(), SimulationError>;
    Simulation::checkpoint: fn(&Simulation) -> Result<Checkpoint, SimulationError>;
    Simulation::restore: fn(&mut Simulation, &Checkpoint) -> Result<(), SimulationError>;
    Simulation::bodies: fn(&Simulation) -> Result<Bodies, SimulationError>;
    Simulation::forces: fn(&Simulation) -> Result<Forces, SimulationError>;
    Simulation::diagnostics: fn(&Simulation) -> Result<Diagnostics, SimulationError>;
    Simulation::force_error: fn(&Simulation, usize) -> Result<ForceError, SimulationError>;

    Checkpoint::time: fn(&Checkpoint) -> f64;
    Checkpoint::steps: fn(&Checkpoint) -> u64;
    Checkpoint::settings: fn(&Checkpoint) -> &SimulationSettings;
    Checkpoint::size: fn(&Checkpoint) -> usize;
    Checkpoint::to_bytes: fn(&Checkpoint) -> Vec<u8>;
    Checkpoint::from_bytes: fn(&[u8]) -> Result<Checkpoint, SimulationError>;

    Units::NBODY: Units;
    Units::GADGET: Units;
    Units::GALACTIC: Units;
    Units::SOLAR: Units;
    Units::SI: Units;
    Units::NAMED: [(&str, Units); 5];
    Units::with_gravity: fn(Units, f64) -> Units;
    Units::gravity: fn(Units) -> f64;
    Units::factor_to: fn(Units, Units, Dimension) -> Option<f64>;
    Units::parse: fn(Units, &str, Dimension) -> Result<f64, UnitError>;
    Units::format: fn(Units, f64, Dimension) -> String;
}

/// It can be called in a constant.
const _: Units = Units::SI.with_gravity(1.0);

/// Each passes its arguments on with the released bounds and no others, so a stricter bound fails to compile.
#[expect(dead_code, reason = "they only have to compile")]
mod generic {
    use holmberg::{Assignment, Population, PopulationKind, Simulation, SimulationError};

    fn population(name: impl Into<String>, kind: PopulationKind) -> Population {
        Population::new(name, kind)
    }

    fn assignment(key: &str, value: impl Into<toml::Value>) -> Assignment {
        Assignment::new(key, value)
    }

    fn at<T, E: From<SimulationError>>(
        simulation: &mut Simulation,
        time: f64,
        look: impl FnOnce(&Simulation) -> Result<T, E>,
    ) -> Result<T, E> {
        Simulation::at::<T, E>(simulation, time, look)
    }
}
