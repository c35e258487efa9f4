//! `holmberg run`: a simulation without a window.
//!
//! The run steps on its own grid from one asked-for moment to the next. Each moment is looked at
//! through `Run::at`, so no output can change a bit of the trajectory.

mod job;
mod logging;
mod lookout;
mod schedule;
mod series;
mod snapshots;
mod sweep;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use pollster::FutureExt;

use super::checkpoints::{self, Checkpoints};
use super::destinations::Destinations;
use super::export::ExportOptions;
use super::measure::MeasureOptions;
use super::options::InputOptions;
use super::summary::{self, Summary};
use super::{Failure, console};
use crate::analysis::Audit;
use crate::gpu::Gpu;
use crate::run::{Run, RunError};
use crate::scene::{Link, Scene, Setup};
use crate::simulation::{Checkpoint, Direction};
use crate::units::significant;
use job::Job;
use lookout::Lookout;
use schedule::Request;
pub use schedule::time_flag;
use snapshots::Snapshots;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Stop {
    /// The first two galaxies have stayed within the smaller's stellar half-mass radius for a crossing time
    Merger,
}

#[derive(clap::Args, Clone)]
pub struct RunArgs {
    /// A built-in scene, a scene file, a particle file, a checkpoint or a link
    input: String,
    /// The time to stop at, such as 3 or 1.5Gyr [default: the input's end time, if it has one]
    #[arg(long, value_name = "T", conflicts_with = "steps", allow_hyphen_values = true)]
    until: Option<String>,
    /// The number of steps to take; 0 writes the initial state
    #[arg(long, value_name = "K", value_parser = schedule::step_count, allow_hyphen_values = true)]
    steps: Option<u64>,
    /// Stop sooner if this happens; with no --until or --steps, wait 20,000 steps for it
    #[arg(long, value_name = "EVENT")]
    stop_at: Option<Stop>,
    /// Run once for each value of a key, and number the outputs; several keys form a grid
    #[arg(long, value_name = "KEY=A,B,C")]
    vary: Vec<sweep::Variation>,
    /// Run back in time, so that --until lies before the start
    #[arg(long)]
    backwards: bool,
    /// Write the end state to a .csv, .hdf5, .gadget or .tipsy file, or atoms to a .data, .dump or .extxyz
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write a snapshot this often, as STEM_0000.EXT and so on
    #[arg(long, value_name = "T", allow_hyphen_values = true)]
    every: Option<String>,
    /// Add each body's acceleration and potential to the snapshots, or each atom's force, energy and virial
    #[arg(long, requires = "out")]
    forces: bool,
    #[command(flatten)]
    export: ExportOptions,
    #[command(flatten)]
    measured: MeasureOptions,
    /// The time between rows of the log and the plots [default: --every, or up to 200 rows]
    #[arg(long, value_name = "T", allow_hyphen_values = true)]
    log_every: Option<String>,
    /// Keep the checkpoint in this .hdf5 file, also at the end [default: STEM.checkpoint.hdf5, until the run ends]
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// The real time between checkpoints
    #[arg(long, value_name = "SECONDS", default_value = "300", allow_hyphen_values = true)]
    #[arg(value_parser = checkpoints::interval)]
    checkpoint_every: Duration,
    /// Print the end state as one JSON object, or with --vary an array of them
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: InputOptions,
}

pub fn run(args: RunArgs) -> Result<(), Failure> {
    if !args.vary.is_empty() {
        return sweep::run(args);
    }
    let scene = args.options.open(&args.input)?;
    run_once(&args, &scene, &mut None)?.print(args.json, &scene)
}

/// `gpu` is opened when a run first needs it.
fn run_once(args: &RunArgs, scene: &Scene, gpu: &mut Option<Gpu>) -> Result<Summary, Failure> {
    let request = Request::new(args, scene)?;
    let mut destinations = Destinations::sparing(scene.input_files());
    let mut snapshots = Snapshots::claim(args, scene, &mut destinations)?;
    args.measured.claim(&mut destinations)?;
    let name = if Link::is_one(&args.input) { "link" } else { &args.input };
    let beside = args.out.as_deref().unwrap_or(Path::new(Path::new(name).file_name().unwrap_or_default()));
    let mut checkpoints = Checkpoints::claim(args.checkpoint.as_deref(), beside, &mut destinations)?;
    if args.backwards {
        checkpoints.command = "holmberg run --backwards";
    }

    let (setup, run) = start(args, scene, request.direction, gpu)?;
    let system = run.system().ok_or(RunError::NotLive)?;
    let span = request.span(&setup, system)?;
    let lookout = Lookout::new(args, system, &span)?;
    let saved = setup.restart.as_deref().filter(|_| request.every.is_some()).map(Checkpoint::from_bytes).transpose()?;
    let repeats = saved.is_some_and(|saved| saved.physics() == system.physics() && saved.direction() == span.direction);
    snapshots.schedule(&request, &span, repeats, &mut destinations)?;
    let mut measurements = args.measured.open(&setup.bodies, scene.starting_file().is_some())?;
    let rows = logging::begin(&mut measurements, &request, &span)?;
    console::notices(scene.stepping_notice(span.end));
    let audit = Audit::new(system, &setup.bodies);
    let told = audit.of_rounding.as_ref().map(|warning| summary::advice(warning, system.settings()));
    told.iter().for_each(console::warning);

    let mut job = Job {
        scene: &setup.scene,
        progress: console::progress(system.steps_until(span.end), "steps"),
        interrupted: console::catch_interrupts(),
        checkpoint_every: args.checkpoint_every,
        run,
        audit,
        snapshots,
        measurements,
        rows,
        checkpoints,
        lookout,
    };
    let began = Instant::now();
    let summary = job.run_to_the_end(&span).block_on()?;
    summary.warnings.iter().filter(|warning| Some(*warning) != told.as_ref()).for_each(console::warning);
    if !args.json {
        console::remark(format!("finished in {} s", significant(began.elapsed().as_secs_f64(), 3)));
    }
    let has_not_merged = args.stop_at.is_some() && summary.passages.merger_time.is_none();
    console::notices(has_not_merged.then_some("the galaxies have not merged; a later --until waits longer"));
    Ok(summary)
}

fn start(args: &RunArgs, scene: &Scene, direction: Direction, gpu: &mut Option<Gpu>) -> Result<(Setup, Run), Failure> {
    let needs_gpu = scene.needs_gpu();
    if needs_gpu && gpu.is_none() {
        *gpu = Some(Gpu::new(&args.options.gpu_options())?);
    }
    let gpu = gpu.as_ref().filter(|_| needs_gpu);
    let setup = match gpu {
        Some(gpu) => scene.build_for(gpu)?,
        None => scene.build()?,
    };
    // A guess may be the cause of a failure, so it is told either way.
    let system = setup.system(gpu, direction).block_on().inspect_err(|_| console::notices(&setup.notices))?;
    let run = Run::live(system);
    console::notices(run.opening_notices(&setup));
    console::notices(
        scene
            .compare
            .as_ref()
            .filter(|_| args.vary.is_empty())
            .map(|_| "this runs the first of the runs that the scene compares; --set gives another"),
    );
    let unused_adapter = args.options.adapter.adapter.as_ref().filter(|_| !needs_gpu);
    console::notices(unused_adapter.map(|_| "--adapter has no effect: double precision runs on the CPU"));
    Ok((setup, run))
}
