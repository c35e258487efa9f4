//! The `bench` command.

use super::Failure;

#[derive(clap::Args)]
pub struct BenchArgs {}

pub fn run(_: BenchArgs) -> Result<(), Failure> {
    Err(Failure::run("`bench` is not built yet"))
}
