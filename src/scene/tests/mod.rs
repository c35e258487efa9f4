//! Tests of scenes, grouped by purpose.

mod atoms;
mod files;
mod gas;
mod labs;
mod lessons;
mod links;
mod physics;
mod potentials;
mod reading;
mod saving;

use super::{Assignment, Overrides, Scene, SceneError};

/// Opens an input with changes written as `--set` takes them.
fn try_open(input: &str, changes: &[&str]) -> Result<Scene, SceneError> {
    let assignments: Vec<Assignment> = changes.iter().map(|change| change.parse().unwrap()).collect();
    super::open(input, &Overrides { assignments, ..Overrides::default() })
}

#[track_caller]
fn open(input: &str, changes: &[&str]) -> Scene {
    try_open(input, changes).unwrap_or_else(|error| panic!("{error}"))
}
