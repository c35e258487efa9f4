//! The `window` command.

use super::Failure;

#[derive(clap::Args)]
pub struct WindowArgs {}

pub fn run(_: WindowArgs) -> Result<(), Failure> {
    Err(Failure::run("`window` is not built yet"))
}
