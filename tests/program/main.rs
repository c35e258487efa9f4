//! Tests that use Holmberg as its users do. They share one binary, because linking is slow.

mod atoms;
mod events;
mod faults;
mod files;
mod gas;
mod labs;
mod physics;
mod pictures;
mod released;
mod scenes;
mod support;
mod window;
