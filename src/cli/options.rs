//! The flags that several commands share.
//!
//! Each flag that changes a scene is short for a `--set`, so the scene checks them all alike.

use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser};

use super::Failure;
use crate::formats::ReadOptions;
use crate::gpu::GpuOptions;
use crate::integrators::Integrator;
use crate::scene::{self, Assignment, Overrides, Scene, SceneError};
use crate::settings::{Kernel, Precision, Solver};
use crate::units::Units;

/// The names and descriptions of a choice, for help and for shell completion.
macro_rules! one_of {
    ($choice:ty) => {
        PossibleValuesParser::new(
            <$choice>::ALL.iter().map(|one| PossibleValue::new(one.name()).help(one.description())),
        )
    };
}

pub(super) use one_of;

/// How to read a particle file.
#[derive(clap::Args, Clone, Default)]
pub struct FileOptions {
    /// The input's units: nbody, gadget, galactic, solar, si, metal, lj, or mass,length,speed as in kg,au,au/day
    #[arg(long, help_heading = "Input")]
    pub units: Option<Units>,
    /// A table's columns in order, such as mass,x,y,z,vx,vy,vz
    #[arg(long, value_name = "NAMES", allow_hyphen_values = true, help_heading = "Input")]
    pub columns: Option<String>,
    /// Which rows of a table of many epochs: a value of its time column, first, last or all
    #[arg(long, value_name = "WHEN", allow_hyphen_values = true, help_heading = "Input")]
    pub epoch: Option<String>,
    /// A GADGET parameter file that gives units, softenings and the end time
    #[arg(long, value_name = "FILE", help_heading = "Input")]
    pub params: Option<PathBuf>,
}

impl FileOptions {
    pub fn read_options(&self) -> ReadOptions {
        ReadOptions {
            units: self.units,
            columns: self.columns.clone(),
            epoch: self.epoch.clone(),
            params: self.params.clone(),
        }
    }
}

/// Which GPU to use.
#[derive(clap::Args, Clone, Default)]
pub struct AdapterOption {
    /// The GPU to use, by any part of its name
    #[arg(long, value_name = "NAME")]
    pub adapter: Option<String>,
}

impl AdapterOption {
    pub fn gpu_options(&self) -> GpuOptions {
        GpuOptions { adapter: self.adapter.clone() }
    }
}

/// Everything that changes an input before it runs.
#[derive(clap::Args, Clone, Default)]
pub struct InputOptions {
    #[command(flatten)]
    pub adapter: AdapterOption,
    #[command(flatten)]
    pub file: FileOptions,
    /// A scene that lends its look, camera, film and population names to the input
    #[arg(long, help_heading = "Input")]
    scene: Option<String>,
    /// The body count, such as 200000 or 1e6; a particle file is thinned, keeping its mass
    #[arg(long, value_name = "N", allow_hyphen_values = true, help_heading = "Input")]
    bodies: Option<String>,
    /// The seed of the random numbers
    #[arg(long, value_name = "S", allow_hyphen_values = true, help_heading = "Input")]
    seed: Option<String>,
    /// Change any key of the scene, such as encounter.pericenter=20kpc or galaxy.2.inclination=180
    #[arg(long, value_name = "KEY=VALUE", help_heading = "Input")]
    pub set: Vec<Assignment>,
    /// One softening length for all bodies, such as 0.4 or 400pc
    #[arg(long, value_name = "E", allow_hyphen_values = true, help_heading = "Simulation")]
    softening: Option<String>,
    /// The time step, such as 0.001 or 0.5Myr
    #[arg(long, value_name = "T", allow_hyphen_values = true, help_heading = "Simulation")]
    dt: Option<String>,
    /// Let each body take steps of dt, dt/2, dt/4 and so on, on this many levels, as it needs
    #[arg(long, value_name = "K", allow_hyphen_values = true, help_heading = "Simulation")]
    step_levels: Option<String>,
    /// The rule for a step
    #[arg(long, value_parser = one_of!(Integrator), ignore_case = true, help_heading = "Simulation")]
    integrator: Option<String>,
    /// The method that sums the forces
    #[arg(long, value_parser = one_of!(Solver), ignore_case = true, help_heading = "Simulation")]
    solver: Option<String>,
    /// The shader that sums all pairs
    #[arg(long, value_parser = one_of!(Kernel), ignore_case = true, help_heading = "Simulation")]
    kernel: Option<String>,
    /// Bodies in a tile of the all-pairs kernel: 32, 64, 128, 256, 512 or 1024
    #[arg(long, value_name = "P", allow_hyphen_values = true, help_heading = "Simulation")]
    tile_size: Option<String>,
    /// The tree's opening angle; smaller is slower and more accurate
    #[arg(long, value_name = "X", allow_hyphen_values = true, help_heading = "Simulation")]
    theta: Option<String>,
    /// The size of the numbers that hold the state
    #[arg(long, value_parser = one_of!(Precision), ignore_case = true, help_heading = "Simulation")]
    precision: Option<String>,
}

impl InputOptions {
    pub fn gpu_options(&self) -> GpuOptions {
        self.adapter.gpu_options()
    }

    pub fn overrides(&self) -> Overrides {
        let flags = [
            ("--bodies", "bodies", &self.bodies),
            ("--seed", "seed", &self.seed),
            ("--softening", "simulation.softening", &self.softening),
            ("--dt", "simulation.dt", &self.dt),
            ("--step-levels", "simulation.step_levels", &self.step_levels),
            ("--integrator", "simulation.integrator", &self.integrator),
            ("--solver", "simulation.solver", &self.solver),
            ("--kernel", "simulation.kernel", &self.kernel),
            ("--tile-size", "simulation.tile_size", &self.tile_size),
            ("--theta", "simulation.theta", &self.theta),
            ("--precision", "simulation.precision", &self.precision),
        ];
        let typed = flags.into_iter().filter_map(|(flag, key, value)| {
            value.as_ref().map(|value| Assignment::flag(format!("{flag} {value}"), key, value))
        });
        let uniform = self.softening.as_ref().map(|_| Assignment::new("uniform_softening", true));
        let FileOptions { units, columns, epoch, params } = self.file.clone();
        let assignments = typed.chain(uniform).chain(self.set.iter().cloned()).collect();
        Overrides { units, columns, epoch, params, scene: self.scene.clone(), assignments }
    }

    /// Opens a built-in scene, a scene file or a particle file with these flags applied.
    pub fn open(&self, input: &str) -> Result<Scene, Failure> {
        Ok(scene::open(input, &self.overrides())?)
    }
}

impl From<SceneError> for Failure {
    fn from(error: SceneError) -> Self {
        Self::input(error)
    }
}
