//! The `verify` command.

use super::Failure;

#[derive(clap::Args)]
pub struct VerifyArgs {}

pub fn run(_: VerifyArgs) -> Result<(), Failure> {
    Err(Failure::run("`verify` is not built yet"))
}
