//! `holmberg run`: a simulation without a window.
//!
//! The run steps on its own grid from one asked-for moment to the next. Each moment is looked at
//! through `Run::at`, so no output can change a bit of the trajectory.

mod checkpoints;
mod measurements;
mod schedule;
mod snapshots;
mod summary;

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use indicatif::ProgressBar;
use pollster::FutureExt;

use super::destinations::Destinations;
use super::options::InputOptions;
use super::{Failure, console};
use crate::gpu::Gpu;
use crate::run::{Run, RunError};
use crate::scene::{Scene, Setup};
use crate::settings::Precision;
use crate::simulation::{Diagnostics, Direction, SimulationError, System};
use crate::units::significant;
use checkpoints::Checkpoints;
use measurements::{Measurements, PlotFile};
pub use schedule::time_flag;
use schedule::{Request, Span};
use snapshots::Snapshots;

/// How long the run goes between looks at the progress bar and at Ctrl-C.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(200);

#[derive(clap::Args)]
pub struct RunArgs {
    /// A built-in scene, a scene file, a particle file or a checkpoint
    input: String,
    /// The time to stop at, such as 3 or 1.5Gyr [default: the input's end time, if it has one]
    #[arg(long, value_name = "T", conflicts_with = "steps", allow_hyphen_values = true)]
    until: Option<String>,
    /// The number of steps to take; 0 writes the initial state
    #[arg(long, value_name = "K", value_parser = schedule::step_count, allow_hyphen_values = true)]
    steps: Option<u64>,
    /// Run back in time, so that --until lies before the start
    #[arg(long)]
    backwards: bool,
    /// Write the end state to a .csv, .hdf5, .gadget or .tipsy file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write a snapshot this often, as STEM_0000.EXT and so on
    #[arg(long, value_name = "T", allow_hyphen_values = true)]
    every: Option<String>,
    /// Add each body's acceleration and potential to the snapshots
    #[arg(long, requires = "out")]
    forces: bool,
    /// Write energies, momenta, separation and Lagrangian radii against time
    #[arg(long, value_name = "FILE.csv")]
    log: Option<PathBuf>,
    /// The time between rows of the log and the plots [default: --every, or up to 200 rows]
    #[arg(long, value_name = "T", allow_hyphen_values = true)]
    log_every: Option<String>,
    /// Write one plot: energy-error, energies, virial-ratio, angular-momentum, separation,
    /// lagrangian-radii, or the end state's rotation-curve
    #[arg(long, value_name = "NAME=FILE.csv")]
    plot: Vec<PlotFile>,
    /// Keep the checkpoint in this .hdf5 file, also at the end [default: STEM.checkpoint.hdf5, until the run ends]
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// The real time between checkpoints
    #[arg(long, value_name = "SECONDS", default_value = "300", allow_hyphen_values = true)]
    #[arg(value_parser = checkpoints::interval)]
    checkpoint_every: Duration,
    /// Print the end state as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: InputOptions,
}

pub fn run(args: RunArgs) -> Result<(), Failure> {
    let scene = args.options.open(&args.input)?;
    let request = Request::new(&args, &scene)?;
    let mut destinations = Destinations::sparing(scene.input_files());
    let mut snapshots = Snapshots::claim(&args, &mut destinations)?;
    let mut measurements = Measurements::claim(&args, &mut destinations)?;
    let checkpoints = Checkpoints::claim(&args, &mut destinations)?;

    let (setup, system) = start(&args, &scene, request.direction)?;
    let span = request.span(&setup, &system)?;
    snapshots.schedule(&request, &span, &setup, &mut destinations)?;
    measurements.schedule(&request, &span)?;
    let mut job = Job {
        scene: &setup.scene,
        progress: console::progress(system.steps_until(span.end), "steps"),
        interrupted: console::catch_interrupts(),
        run: Run::live(system),
        snapshots,
        measurements,
        checkpoints,
    };
    let began = Instant::now();
    let outcome = job.run_through(&span).block_on();
    job.progress.finish_and_clear();
    // The plots of a run that went wrong show how it did.
    let plotted = job.measurements.write_histories();
    let end = outcome?;
    plotted?;
    summary::warn_of_energy_error(&end, &setup.bodies, &setup.scene.simulation);
    summary::print(&end, args.json, setup.bodies.units, began.elapsed())
}

fn start(args: &RunArgs, scene: &Scene, direction: Direction) -> Result<(Setup, System), Failure> {
    let needs_gpu = scene.simulation.precision == Precision::Single;
    let gpu = needs_gpu.then(|| Gpu::new(&args.options.gpu_options())).transpose()?;
    let setup = match &gpu {
        Some(gpu) => scene.build_for(gpu)?,
        None => scene.build()?,
    };
    console::notices(&setup.notices);
    console::notices(
        scene.compare.as_ref().map(|_| "this runs the first of the scene's two runs; --set gives the other"),
    );
    let system = setup.system(gpu.as_ref(), direction).block_on()?;
    console::notices(system.notices());
    Ok((setup, system))
}

/// A run, and all that is written of it.
struct Job<'a> {
    scene: &'a Scene,
    run: Run,
    snapshots: Snapshots,
    measurements: Measurements,
    checkpoints: Checkpoints,
    progress: ProgressBar,
    interrupted: &'static AtomicBool,
}

impl Job<'_> {
    async fn run_through(&mut self, span: &Span) -> Result<Diagnostics, Failure> {
        loop {
            let due = [self.snapshots.next_time(), self.measurements.next_time()].into_iter().flatten();
            let time = due.fold(span.end, |time, other| span.direction.first(time, other));
            self.advance(time).await?;
            let Self { scene, run, snapshots, measurements, progress, .. } = self;
            let look = async |run: &Run| -> Result<_, Failure> {
                let last = if time == span.end { Some(summary::finite_diagnostics(run).await?) } else { None };
                measurements.record(run, scene, time, last.is_some()).await?;
                let notices = snapshots.record(run, scene, time, last.is_some()).await?;
                progress.suspend(|| console::notices(notices));
                Ok(last)
            };
            if let Some(diagnostics) = run.at(time, look).await? {
                self.checkpoints.finish(&self.run, self.scene).await?;
                return Ok(diagnostics);
            }
        }
    }

    fn steps(&self) -> u64 {
        self.run.system().map_or(0, System::steps)
    }

    /// Takes the whole steps up to `time`, with an eye on Ctrl-C, the progress bar and the checkpoint.
    async fn advance(&mut self, time: f64) -> Result<(), Failure> {
        loop {
            let before = self.steps();
            if self.interrupted.load(Ordering::Relaxed) {
                let time = significant(self.run.time(), 8);
                return Err(self.stop(format!("interrupted at time {time}, after step {before}")).await);
            }
            let is_there = match self.run.advance(time, PROGRESS_INTERVAL).await {
                Err(error @ RunError::Simulation(SimulationError::NotFinite { .. })) if self.steps() > 0 => {
                    return Err(self.stop(error.to_string()).await);
                }
                outcome => {
                    outcome.map_err(|error| Failure::run(format!("{error}{}", self.checkpoints.last_saved())))?
                }
            };
            self.progress.inc(self.steps() - before);
            if let Err(error) = self.checkpoints.save_if_due(&self.run, self.scene).await {
                self.progress
                    .suspend(|| console::notices([format!("no checkpoint was saved, and the run goes on: {error}")]));
            }
            if is_there {
                return Ok(());
            }
        }
    }

    /// Ends the run early, and keeps its last good state.
    async fn stop(&mut self, why: String) -> Failure {
        let trouble = self.checkpoints.save(&self.run, self.scene).await.err().map(|error| format!("\n{error}"));
        Failure::Run(format!("{why}{}{}", trouble.unwrap_or_default(), self.checkpoints.last_saved()))
    }
}
