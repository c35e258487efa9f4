//! `bench` and `verify`: how fast this machine is, and whether its answers are right.

pub mod bench;
pub mod comparison;
pub mod fixed_view;
#[cfg(test)]
mod layers;
#[cfg(test)]
mod portability;
pub mod samples;
pub mod verify;
#[cfg(not(target_family = "wasm"))]
pub mod yardsticks;
