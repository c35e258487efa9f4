//! An interactive, real-time N-body visualizer for any GPU.
//!
//! The library is the part of the `holmberg` program that is useful in other programs:
//!
//! - [`Bodies`] come from a [`Scene`], from [`read_particles`], or from your own code.
//! - A [`Simulation`] steps them, on a [`Gpu`] or in double precision on the CPU.
//! - [`write_particles`] hands the result to other tools.
//!
//! ```
//! use holmberg::{Gpu, GpuOptions, Overrides, Simulation, open_scene};
//!
//! let gpu = Gpu::new(&GpuOptions::default())?;
//! let mut simulation = open_scene("figure-eight", &Overrides::default())?.build()?.start(&gpu)?;
//! let end = simulation.at(1.0, Simulation::diagnostics)?;
//! assert!(end.energy_error.abs() < 1e-4);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![warn(missing_docs, unnameable_types)]
// A page has no command line and makes no films, and much is there only for those.
#![cfg_attr(target_family = "wasm", allow(dead_code, unused_imports))]

mod analysis;
mod app;
mod atoms;
mod bodies;
mod capture;
mod checks;
mod choice;
#[cfg(not(target_family = "wasm"))]
mod cli;
mod columns;
mod domain;
mod files;
mod forces;
mod formats;
mod gas;
mod gpu;
mod gravity;
mod helper;
mod integrators;
mod interatomic;
mod models;
mod operators;
#[cfg(target_family = "wasm")]
mod page;
mod photograph;
mod playback;
mod prose;
mod render;
mod run;
mod scene;
mod settings;
mod simulation;
mod state;
#[cfg(test)]
mod testing;
mod text;
mod timeline;
mod units;

pub use analysis::Structure;
pub use bodies::{Bodies, Population, PopulationKind};
pub use choice::UnknownChoice;
#[cfg(not(target_family = "wasm"))]
#[doc(hidden)]
pub use cli::main;
pub use formats::{
    FileError, ParticleFile, ReadOptions, WriteOptions, read as read_particles, write as write_particles,
};
pub use glam::DVec3;
pub use gpu::{Gpu, GpuError, GpuOptions};
pub use gravity::SolverChoice;
pub use integrators::Integrator;
pub use scene::{Assignment, Overrides, Scene, SceneError, Setup, from_toml as scene_from_toml, open as open_scene};
pub use settings::{Kernel, Precision, SettingError, SimulationSettings, Solver};
#[cfg(not(target_family = "wasm"))]
pub use simulation::Simulation;
pub use simulation::{Checkpoint, Diagnostics, ForceError, Forces, SimulationError};
pub use units::{Dimension, UnitError, Units};
