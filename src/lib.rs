//! An interactive, real-time N-body visualizer for any GPU.

pub mod analysis;
pub mod app;
pub mod bodies;
pub mod capture;
pub mod checks;
pub mod choice;
pub mod cli;
mod files;
pub mod formats;
pub mod gpu;
pub mod gravity;
pub mod integrators;
pub mod models;
pub mod playback;
pub mod render;
pub mod scene;
pub mod settings;
pub mod simulation;
#[cfg(test)]
mod testing;
mod tuning;
pub mod units;
