//! The `completions` command.

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, Failure, console};

#[derive(clap::Args)]
pub struct CompletionsArgs {
    /// The shell to write a script for
    shell: Shell,
}

pub fn run(args: CompletionsArgs) -> Result<(), Failure> {
    // The generator panics if its writer fails, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "holmberg", &mut script);
    console::print(String::from_utf8_lossy(&script))
}
