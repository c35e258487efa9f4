//! The `schema` command: the JSON Schema of scene files, for an editor.

use super::{Failure, console};
use crate::scene::Scene;

pub fn run() -> Result<(), Failure> {
    console::print(format_args!("{:#}", Scene::schema()))
}
