//! The `render` command.

use super::Failure;

#[derive(clap::Args)]
pub struct RenderArgs {}

pub fn run(_: RenderArgs) -> Result<(), Failure> {
    Err(Failure::run("`render` is not built yet"))
}
