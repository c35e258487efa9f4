//! `holmberg run`: a simulation without a window.
//!
//! The run steps on its own grid from one asked-for moment to the next. Each moment is looked at
//! through `Simulation::at`, so no output can change a bit of the trajectory.

mod checkpoints;
mod measurements;
mod schedule;
mod snapshots;
mod summary;

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use indicatif::ProgressBar;

use super::destinations::Destinations;
use super::options::InputOptions;
use super::{Failure, console};
use crate::gpu::Gpu;
use crate::scene::{Scene, Setup};
use crate::settings::Precision;
use crate::simulation::{Diagnostics, Simulation, SimulationError};
use crate::units::significant;
use checkpoints::Checkpoints;
use measurements::{Measurements, PlotFile};
use schedule::Request;
pub use schedule::time_flag;
use snapshots::{SnapshotWriter, Snapshots};

/// How long the run goes between looks at the progress bar and at Ctrl-C.
const STRETCH: Duration = Duration::from_millis(200);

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

    let (setup, simulation) = start(&args, &scene)?;
    let span = request.span(&setup, &simulation)?;
    snapshots.schedule(&request, &span, &setup, &mut destinations)?;
    measurements.schedule(&request, &span)?;
    let mut run = Run {
        writer: SnapshotWriter::new(&setup)?,
        progress: console::progress(simulation.steps_until(span.end), "steps"),
        interrupted: console::catch_interrupts(),
        stride: 1,
        simulation,
        snapshots,
        measurements,
        checkpoints,
    };
    let began = Instant::now();
    let outcome = run.until(span.end);
    run.progress.finish_and_clear();
    // The plots of a run that went wrong show how it did.
    let plotted = run.measurements.write_histories();
    let end = outcome?;
    plotted?;
    summary::warn_of_energy_error(&end, &setup.bodies, run.simulation.settings());
    summary::print(&end, args.json, setup.bodies.units, began.elapsed())
}

fn start(args: &RunArgs, scene: &Scene) -> Result<(Setup, Simulation), Failure> {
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
    let simulation = gpu.map_or_else(|| setup.start_without_gpu(), |gpu| setup.start(&gpu))?;
    console::notices(simulation.notices());
    Ok((setup, simulation))
}

struct Run {
    simulation: Simulation,
    writer: SnapshotWriter,
    snapshots: Snapshots,
    measurements: Measurements,
    checkpoints: Checkpoints,
    progress: ProgressBar,
    interrupted: &'static AtomicBool,
    /// The steps that fit in a stretch.
    stride: u64,
}

impl Run {
    fn until(&mut self, end: f64) -> Result<Diagnostics, Failure> {
        loop {
            let time =
                [self.snapshots.next_time(), self.measurements.next_time()].into_iter().flatten().fold(end, f64::min);
            self.step_towards(time)?;
            let Self { simulation, writer, snapshots, measurements, progress, .. } = self;
            let last = simulation.at(time, |simulation| -> Result<_, Failure> {
                let last = (time == end).then(|| summary::finite_diagnostics(simulation)).transpose()?;
                measurements.record(simulation, time, last.is_some())?;
                let notices = snapshots.record(writer, simulation, time, last.is_some())?;
                progress.suspend(|| console::notices(notices));
                Ok(last)
            })?;
            if let Some(diagnostics) = last {
                self.checkpoints.finish(&self.writer, &self.simulation)?;
                return Ok(diagnostics);
            }
        }
    }

    /// Takes the whole steps up to `time`, a stretch at a time.
    fn step_towards(&mut self, time: f64) -> Result<(), Failure> {
        loop {
            if self.interrupted.load(Ordering::Relaxed) {
                let (time, step) = (significant(self.simulation.time(), 8), self.simulation.steps());
                return Err(self.stop(format!("interrupted at time {time}, after step {step}")));
            }
            let count = self.simulation.steps_until(time).min(self.stride);
            if count == 0 {
                return Ok(());
            }
            let began = Instant::now();
            match self.simulation.step(count) {
                Err(error @ SimulationError::NotFinite { .. }) if self.simulation.steps() > 0 => {
                    return Err(self.stop(error.to_string()));
                }
                Err(error) => return Err(Failure::run(format!("{error}{}", self.checkpoints.last_saved()))),
                Ok(()) => self.progress.inc(count),
            }
            let fitting = count as f64 * STRETCH.div_duration_f64(began.elapsed());
            self.stride = (fitting as u64).clamp(1, 4 * self.stride.min(1 << 20));
            if let Err(error) = self.checkpoints.save_if_due(&self.writer, &self.simulation) {
                self.progress
                    .suspend(|| console::notices([format!("no checkpoint was saved, and the run goes on: {error}")]));
            }
        }
    }

    /// Ends the run early, and keeps its last good state.
    fn stop(&mut self, why: String) -> Failure {
        let trouble = self.checkpoints.save(&self.writer, &self.simulation).err().map(|error| format!("\n{error}"));
        Failure::Run(format!("{why}{}{}", trouble.unwrap_or_default(), self.checkpoints.last_saved()))
    }
}
