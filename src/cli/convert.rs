//! The `convert` command.

use super::Failure;

#[derive(clap::Args)]
pub struct ConvertArgs {}

pub fn run(_: ConvertArgs) -> Result<(), Failure> {
    Err(Failure::run("`convert` is not built yet"))
}
