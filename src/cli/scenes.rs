//! The `scenes` command.

use super::Failure;

#[derive(clap::Args)]
pub struct ScenesArgs {}

pub fn run(_: ScenesArgs) -> Result<(), Failure> {
    Err(Failure::run("`scenes` is not built yet"))
}
