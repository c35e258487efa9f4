//! The `info` command.

use super::Failure;

#[derive(clap::Args)]
pub struct InfoArgs {}

pub fn run(_: InfoArgs) -> Result<(), Failure> {
    Err(Failure::run("`info` is not built yet"))
}
