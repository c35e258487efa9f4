//! Mass distributions, and how to draw positions and velocities from each.

pub mod cloud;
pub mod disc;
pub mod eddington;
pub mod gas_cloud;
pub mod profile;
pub mod rings;
pub mod sphere;
