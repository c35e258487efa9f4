//! `bench` and `verify`: how fast this machine is, and whether its answers are right.

pub mod bench;
pub mod comparison;
pub mod samples;
pub mod verify;
pub mod yardsticks;
