//! Stepping bodies through time, with diagnostics and checkpoints.
//!
//! A [`System`] owns the clock and the laws; its engine owns the numbers. Looking never changes a bit of the
//! run: whatever needs a moment between two steps works on a copy. `Simulation` is its public, blocking form.

mod atom_engine;
#[cfg(not(target_family = "wasm"))]
mod blocking;
mod capacity;
mod checkpoint;
mod clock;
mod cpu_engine;
mod diagnostics;
mod draft;
mod engine;
mod error;
mod gpu_engine;
mod interventions;
mod laws;
mod ledger;
mod levels;
mod observe;
mod saved;
mod stages;
mod system;
#[cfg(test)]
mod tests;
mod trace_back;

#[cfg(not(target_family = "wasm"))]
pub use blocking::Simulation;
pub use capacity::{
    HOST_BYTES_A_BODY, MOST_IN_DOUBLE_PRECISION, check_capacity, check_memory, most_bodies, sensible_bodies,
};
pub use checkpoint::Checkpoint;
pub use clock::Direction;
pub use diagnostics::{Diagnostics, ForceError, Forces};
pub use draft::DraftCheckpoint;
pub use error::SimulationError;
#[cfg(test)]
pub use gpu_engine::shader_variants;
pub use interventions::Intervention;
pub use system::System;
pub use trace_back::trace_back;

type Outcome<T> = Result<T, SimulationError>;
