//! `holmberg run`: a simulation without a window.
//!
//! The run steps on its own grid from one asked-for moment to the next. Each moment is looked at
//! through `Run::at`, so no output can change a bit of the trajectory.

mod logging;
mod schedule;
mod series;
mod snapshots;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use indicatif::ProgressBar;
use pollster::FutureExt;

use super::checkpoints::{self, Checkpoints};
use super::destinations::Destinations;
use super::export::ExportOptions;
use super::measure::{MeasureOptions, Measurements};
use super::options::InputOptions;
use super::summary::{self, Summary};
use super::{Failure, console};
use crate::analysis::{Audit, Sample, Structure};
use crate::gpu::Gpu;
use crate::run::{Run, RunError};
use crate::scene::{Link, Scene, Setup};
use crate::simulation::{Checkpoint, Direction, System};
use crate::units::significant;
pub use schedule::time_flag;
use schedule::{Cadence, Request, Span};
use snapshots::Snapshots;

/// How long the run goes between looks at the progress bar and at Ctrl-C.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(200);

#[derive(clap::Args)]
pub struct RunArgs {
    /// A built-in scene, a scene file, a particle file, a checkpoint or a link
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
    let mut snapshots = Snapshots::claim(&args, &scene, &mut destinations)?;
    args.measured.claim(&mut destinations)?;
    let name = if Link::is_one(&args.input) { "link" } else { &args.input };
    let beside = args.out.as_deref().unwrap_or(Path::new(Path::new(name).file_name().unwrap_or_default()));
    let mut checkpoints = Checkpoints::claim(args.checkpoint.as_deref(), beside, &mut destinations)?;
    if args.backwards {
        checkpoints.command = "holmberg run --backwards";
    }

    let (setup, run) = start(&args, &scene, request.direction)?;
    let system = run.system().ok_or(RunError::NotLive)?;
    let span = request.span(&setup, system)?;
    let saved = setup.restart.as_deref().filter(|_| request.every.is_some()).map(Checkpoint::from_bytes).transpose()?;
    let repeats = saved.is_some_and(|saved| saved.physics() == system.physics() && saved.direction() == span.direction);
    snapshots.schedule(&request, &span, repeats, &mut destinations)?;
    let mut measurements = args.measured.open(scene.starting_file().is_some())?;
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
    };
    let began = Instant::now();
    let summary = job.run_to_the_end(&span).block_on()?;
    summary.warnings.iter().filter(|warning| Some(*warning) != told.as_ref()).for_each(console::warning);
    if !args.json {
        console::remark(format!("finished in {} s", significant(began.elapsed().as_secs_f64(), 3)));
    }
    summary.print(args.json, &setup.scene)
}

fn start(args: &RunArgs, scene: &Scene, direction: Direction) -> Result<(Setup, Run), Failure> {
    let needs_gpu = scene.needs_gpu();
    let gpu = needs_gpu.then(|| Gpu::new(&args.options.gpu_options())).transpose()?;
    let setup = match &gpu {
        Some(gpu) => scene.build_for(gpu)?,
        None => scene.build()?,
    };
    // A guess may be the cause of a failure, so it is told either way.
    let system = setup.system(gpu.as_ref(), direction).block_on().inspect_err(|_| console::notices(&setup.notices))?;
    let run = Run::live(system);
    console::notices(run.opening_notices(&setup));
    console::notices(
        scene.compare.as_ref().map(|_| "this runs the first of the scene's two runs; --set gives the other"),
    );
    let unused_adapter = args.options.adapter.adapter.as_ref().filter(|_| !needs_gpu);
    console::notices(unused_adapter.map(|_| "--adapter has no effect: double precision runs on the CPU"));
    Ok((setup, run))
}

/// A run, and all that is written of it.
struct Job<'a> {
    scene: &'a Scene,
    run: Run,
    audit: Audit,
    snapshots: Snapshots,
    measurements: Measurements,
    /// The moments of the measurements.
    rows: Option<Cadence>,
    checkpoints: Checkpoints,
    checkpoint_every: Duration,
    progress: ProgressBar,
    interrupted: &'static AtomicBool,
}

impl Job<'_> {
    /// However it fails, the steps that were taken are kept in a checkpoint.
    async fn run_to_the_end(&mut self, span: &Span) -> Result<Summary, Failure> {
        let first_step = self.steps();
        let outcome = self.run_through(span).await;
        self.progress.finish_and_clear();
        match outcome {
            Ok(summary) => self.checkpoints.finish(&self.run, self.scene).await.map(|()| summary),
            Err(failure) if self.steps() == first_step && !self.interrupted.load(Ordering::Relaxed) => Err(failure),
            Err(failure) => {
                // The failure may be this very folder's, and has been told.
                let _ = self.snapshots.write_index();
                Err(self.checkpoints.rescue(failure, &self.run, self.scene).await)
            }
        }
    }

    async fn run_through(&mut self, span: &Span) -> Result<Summary, Failure> {
        loop {
            let due = [self.snapshots.next_time(), self.rows.as_ref().and_then(Cadence::next_time)];
            let time = due.into_iter().flatten().fold(span.end, |time, other| span.direction.first(time, other));
            self.advance(time).await?;
            let Self { scene, run, audit, snapshots, measurements, rows, progress, .. } = self;
            let is_end = time == span.end;
            let is_measured = rows.as_mut().is_some_and(|rows| rows.take(time).is_some());
            let look = async |run: &Run| -> Result<_, Failure> {
                let system = run.system().ok_or(RunError::NotLive)?;
                let mut last = None;
                if is_measured || is_end {
                    let (diagnostics, bodies) = (summary::finite_diagnostics(system).await?, run.bodies().await?);
                    let structure = Structure::of(&bodies);
                    measurements.add(&Sample { structure: Some(structure), ..Sample::new(&diagnostics, None) })?;
                    last = is_end.then(|| (Summary::new(diagnostics, structure), bodies));
                }
                let notices = snapshots.record(run, scene, time, is_end).await?;
                progress.suspend(|| console::notices(notices));
                let Some((summary, bodies)) = last else { return Ok(None) };
                progress.suspend(|| measurements.finish(&bodies, scene))?;
                if audit.physics != *system.physics() {
                    *audit = Audit::new(system, system.first_bodies());
                }
                audit.follow(system, &bodies, Audit::THOROUGH);
                let warnings = audit.warnings(&summary.diagnostics, system.first_bodies());
                let warnings = Vec::from_iter(warnings.iter().map(|it| summary::advice(it, system.settings())));
                // It counts from this command's start, and a sound run must print the same whether or not it was resumed.
                let orbit_error = audit.orbit_error().filter(|_| !warnings.is_empty());
                Ok(Some(Summary { orbit_error, warnings, bodies_on_levels: system.level_counts().await?, ..summary }))
            };
            if let Some(summary) = run.at(time, look).await? {
                return Ok(summary);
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
                return Err(Failure::run(format!("interrupted at time {time}, after step {before}")));
            }
            let is_there = self.run.advance(time, PROGRESS_INTERVAL).await.map_err(Failure::run)?;
            self.progress.inc(self.steps() - before);
            if self.checkpoints.is_due(self.checkpoint_every)
                && let Err(error) = self.checkpoints.save(&self.run, self.scene).await
            {
                let notice = format!(
                    "no checkpoint was saved there, and the run goes on: {error}{}",
                    self.checkpoints.last_saved()
                );
                self.progress.suspend(|| console::notices([notice]));
            }
            if is_there {
                return Ok(());
            }
        }
    }
}
