//! Stepping a run from one asked-for moment to the next, and writing what is due at each.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use indicatif::ProgressBar;

use super::lookout::Lookout;
use super::schedule::{Cadence, Span};
use super::snapshots::Snapshots;
use crate::analysis::{AtomSample, Audit, Binding, Sample, Structure};
use crate::cli::checkpoints::Checkpoints;
use crate::cli::measure::{MOST_WEIGHED, Measurements};
use crate::cli::summary::{self, Summary};
use crate::cli::{Failure, console};
use crate::run::{Run, RunError};
use crate::scene::Scene;
use crate::simulation::System;
use crate::units::significant;

/// How long the run goes between looks at the progress bar and at Ctrl-C.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(200);

/// A run, and all that is written of it.
pub struct Job<'a> {
    pub scene: &'a Scene,
    pub run: Run,
    pub audit: Audit,
    pub snapshots: Snapshots,
    pub measurements: Measurements,
    /// The moments of the measurements.
    pub rows: Option<Cadence>,
    pub checkpoints: Checkpoints,
    pub checkpoint_every: Duration,
    pub progress: ProgressBar,
    pub interrupted: &'static AtomicBool,
    pub lookout: Lookout,
}

impl Job<'_> {
    /// However it fails, the steps that were taken are kept in a checkpoint.
    pub async fn run_to_the_end(&mut self, span: &Span) -> Result<Summary, Failure> {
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
            let mut time = due.into_iter().flatten().fold(span.end, |time, other| span.direction.first(time, other));
            let mut is_end = time == span.end;
            while let Some(look) = self.lookout.next_time(time, span.direction) {
                self.advance(look).await?;
                if self.lookout.look(&self.run).await? {
                    (time, is_end) = (self.run.time(), true);
                    break;
                }
            }
            self.advance(time).await?;
            let Self { scene, run, audit, snapshots, measurements, rows, progress, lookout, .. } = self;
            let is_measured = rows.as_mut().is_some_and(|rows| rows.take(time).is_some());
            let look = async |run: &Run| -> Result<_, Failure> {
                let system = run.system().ok_or(RunError::NotLive)?;
                let mut last = None;
                if is_measured || is_end {
                    let (diagnostics, bodies) = (summary::finite_diagnostics(system).await?, run.bodies().await?);
                    let (structure, binding) =
                        (Structure::of(&bodies), Binding::of(&bodies, system.settings(), MOST_WEIGHED));
                    measurements.add(&Sample {
                        structure: Some(structure),
                        binding,
                        atoms: AtomSample::of(system, &diagnostics).await?,
                        ..Sample::new(&diagnostics, None)
                    })?;
                    last = is_end.then(|| {
                        (Summary::new(diagnostics, structure, &bodies, binding, lookout.passages.clone()), bodies)
                    });
                }
                let notices = snapshots.record(run, scene, time, is_end).await?;
                progress.suspend(|| console::notices(notices));
                let Some((summary, bodies)) = last else { return Ok(None) };
                progress.suspend(|| measurements.finish(&bodies, run.domain(), scene))?;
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
