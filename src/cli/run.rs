//! The `run` command.

use super::Failure;

#[derive(clap::Args)]
pub struct RunArgs {}

pub fn run(_: RunArgs) -> Result<(), Failure> {
    Err(Failure::run("`run` is not built yet"))
}
