//! The command line: a file per command.

mod bench;
mod checkpoints;
mod completions;
mod console;
mod convert;
mod destinations;
mod export;
mod failure;
mod info;
mod measure;
mod options;
mod render;
mod run;
mod scenes;
mod schema;
mod summary;
mod verify;
mod window;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use failure::Failure;

/// An interactive, real-time N-body visualizer for any GPU.
///
/// Without a command, it opens a window on INPUT: a built-in scene, a scene file or a particle file.
#[derive(Parser)]
#[command(name = "holmberg", version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    window: window::WindowArgs,
}

#[derive(Subcommand)]
enum Command {
    /// Simulate without a window, and write snapshots and measurements
    Run(Box<run::RunArgs>),
    /// Make a still or a film
    Render(Box<render::RenderArgs>),
    /// Write the plots and the log of a snapshot or a series, without simulating it
    Measure(Box<measure::MeasureArgs>),
    /// Say what a particle file holds
    Info(info::InfoArgs),
    /// Convert between particle formats
    Convert(Box<convert::ConvertArgs>),
    /// List the built-in scenes, or print one to start from
    Scenes(scenes::ScenesArgs),
    /// Measure this machine's speed, with the force error beside it
    Bench(bench::BenchArgs),
    /// Check this GPU and driver against the CPU reference
    Verify(verify::VerifyArgs),
    /// Print the JSON Schema of scene files, for an editor
    Schema,
    /// Print a shell's completion script
    Completions(completions::CompletionsArgs),
}

/// Runs the program with the process's arguments.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let outcome = match cli.command {
        None => window::run(cli.window),
        Some(Command::Run(args)) => run::run(*args),
        Some(Command::Render(args)) => render::run(*args),
        Some(Command::Measure(args)) => measure::run(*args),
        Some(Command::Info(args)) => info::run(args),
        Some(Command::Convert(args)) => convert::run(*args),
        Some(Command::Scenes(args)) => scenes::run(args),
        Some(Command::Bench(args)) => bench::run(args),
        Some(Command::Verify(args)) => verify::run(args),
        Some(Command::Schema) => schema::run(),
        Some(Command::Completions(args)) => completions::run(args),
    };
    outcome.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}
