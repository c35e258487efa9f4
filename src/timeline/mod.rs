//! What the window shows, on one clock: a run, or several to compare, which can go to any moment and branch from there.

mod attempts;
mod fit;
mod history;
mod instruments;
mod log;
mod logged_run;
mod run_bodies;
mod slice;
mod status;
mod throttle;

use std::sync::Arc;
use std::time::Duration;

use web_time::Instant;

pub use attempts::{attempt_bodies, picture_of, score};
pub use fit::{Fit, start_fitted, step_seconds};
pub use logged_run::LoggedRun;
pub use status::{Measured, RunStatus, Stepping, TimelineStatus, Watched};

use crate::analysis::Sample;
use crate::gpu::Gpu;
use crate::helper::without_freezing;
use crate::run::{Run, RunError, planned_end};
use crate::scene::{Event, Projectile, Scene};
use crate::settings::{SettingsChange, SimulationSettings};
use slice::Slice;

/// The pace of a scene that gives none.
const STEPS_A_SECOND: f64 = 60.0;
/// How long a scene that gives no end is worth watching.
const SECONDS_OF_INTEREST: f64 = 30.0;

pub struct Timeline {
    /// One, or several in a comparison.
    pub runs: Vec<LoggedRun>,
    /// The time on show. It may lie between two steps, so that slow motion is smooth.
    pub clock: f64,
    start: f64,
    reached: f64,
    horizon: f64,
    pace: f64,
    slice: Slice,
    /// The first run's events, for each status.
    events: Arc<[Event]>,
    /// The time of the last change, and where it left each run.
    last_change: Option<(f64, Vec<f64>)>,
}

/// A timeline that has just been built.
pub struct Started {
    pub timeline: Timeline,
    /// With its guesses filled in.
    pub scene: Scene,
    pub notices: Vec<String>,
}

impl Timeline {
    /// Builds the bodies and starts them. `budget` is for checkpoints, in bytes.
    pub async fn start(gpu: &Gpu, scene: &Scene, budget: usize) -> Result<Started, RunError> {
        let setup = without_freezing(|| scene.build_for(gpu)).await?;
        let run = Run::open(gpu, &setup).await?;
        let (scene, start) = (setup.scene.clone(), setup.bodies.time);
        let notices = run.opening_notices(&setup);
        let mut runs = vec![(run, setup)];
        let (pace, horizon, reached);
        if runs[0].0.system().is_some() {
            pace = scene.time_per_second.unwrap_or(STEPS_A_SECOND * scene.simulation.dt);
            let planned = planned_end(&scene, runs[0].0.span(), start.next_up());
            (horizon, reached) = (planned.unwrap_or(start + SECONDS_OF_INTEREST * pace), start);
            for other in scene.compared()? {
                let setup = without_freezing(|| other.build_for(gpu)).await?;
                runs.push((Run::open(gpu, &setup).await?, setup));
            }
        } else {
            (horizon, reached) = (*runs[0].0.span().end(), *runs[0].0.span().end());
            pace = scene.time_per_second.unwrap_or((horizon - start) / SECONDS_OF_INTEREST);
        }
        let share = budget / runs.len();
        let runs =
            runs.into_iter().map(|(run, setup)| LoggedRun::new(gpu, run, setup, horizon - start, share)).collect();
        let (slice, events) = (Slice::default(), scene.events[..].into());
        let timeline = Self { runs, clock: start, start, reached, horizon, pace, slice, events, last_change: None };
        Ok(Started { timeline, scene, notices })
    }

    /// The run that the panel edits and snapshots are made of.
    pub fn first(&self) -> &Run {
        &self.runs[0].run
    }

    pub fn has_reached(&self, time: f64) -> bool {
        time <= self.reached
    }

    /// Takes over an erased future of the same runs, which was simulated as far as `reached`.
    pub fn take_back(&mut self, reached: f64, samples: &[Arc<Vec<Sample>>], own_events: &[Event]) {
        self.reached = reached;
        self.runs.iter_mut().for_each(|run| run.keep_as_written(own_events));
        self.runs.iter_mut().zip(samples).for_each(|(run, samples)| _ = run.adopt(None, samples.to_vec()));
    }

    /// Takes the checkpoints that `other`, which has the same start, made before their events part.
    pub fn take_checkpoints(&mut self, other: &mut Timeline) {
        let shared = self.events.iter().zip(other.events.iter()).take_while(|(ours, theirs)| ours == theirs).count();
        let parting = [&self.events, &other.events].into_iter().filter_map(|events| Some(events.get(shared)?.time));
        let parting = parting.fold(f64::INFINITY, f64::min);
        for (ours, theirs) in self.runs.iter_mut().zip(&mut other.runs) {
            std::mem::swap(&mut ours.history, &mut theirs.history);
            ours.history.forget_from(parting);
        }
    }

    pub fn set_trails(&mut self, length: f64) {
        self.runs.iter_mut().for_each(|run| run.trail_length = length);
    }

    pub fn set_budget(&mut self, budget: usize) {
        let share = budget / self.runs.len();
        self.runs.iter_mut().for_each(|run| run.history.set_budget(share, self.clock));
    }

    /// Moves the clock on to `time`, or as far as it gets in about `length`. Returns whether it is there.
    pub async fn advance(&mut self, time: f64, length: Duration) -> Result<bool, RunError> {
        self.move_on(time, length, false).await
    }

    /// As [`advance`](Self::advance), but a large run leaves its samples and checkpoints to [`catch_up`](Self::catch_up).
    pub async fn play(&mut self, time: f64, length: Duration) -> Result<(), RunError> {
        self.move_on(time, length, true).await.map(drop)
    }

    /// A little of the recording that play has put off, for when the window has its picture.
    pub async fn catch_up(&mut self) -> Result<(), RunError> {
        for run in &mut self.runs {
            run.catch_up().await?;
        }
        Ok(())
    }

    async fn move_on(&mut self, time: f64, length: Duration, is_playing: bool) -> Result<bool, RunError> {
        let time = self.nearest(time);
        self.slice.begin(length);
        loop {
            let started = Instant::now();
            let halt = self.runs.iter().map(|run| run.next_halt(time, is_playing)).fold(time, f64::min);
            let mut clock = halt;
            for run in &mut self.runs {
                match run.advance(halt, time, is_playing).await {
                    Ok(true) => {}
                    Ok(false) => clock = clock.min(run.run.time()),
                    Err(error) => {
                        self.clock = run.run.time();
                        self.reached = self.reached.max(self.clock);
                        return Err(error);
                    }
                }
            }
            self.clock = self.clock.max(clock);
            self.reached = self.reached.max(self.clock);
            self.slice.count(started.elapsed());
            if clock >= time || self.slice.is_over() {
                return Ok(clock >= time);
            }
        }
    }

    /// The nearest time to `time` that there is.
    fn nearest(&self, time: f64) -> f64 {
        time.max(self.start).min(*self.first().span().end())
    }

    /// Prepares to [`advance`](Self::advance) to `time`, and returns the nearest time that there is.
    pub async fn rewind_for(&mut self, time: f64) -> Result<f64, RunError> {
        let time = self.nearest(time);
        for run in &mut self.runs {
            run.rewind_for(time).await?;
        }
        self.align_clock();
        Ok(time)
    }

    /// Sets the clock to the run that is furthest behind.
    fn align_clock(&mut self) {
        self.clock = self.runs.iter().map(|run| run.run.time()).fold(f64::INFINITY, f64::min);
    }

    /// The time of the next or the last step, or snapshot.
    pub fn neighbor(&self, forward: bool) -> f64 {
        let Some(system) = self.first().system() else {
            let mut times = self.first().recorded_times().unwrap_or_default().iter().copied();
            let found =
                if forward { times.find(|&time| time > self.clock) } else { times.rfind(|&time| time < self.clock) };
            return found.unwrap_or(self.clock);
        };
        let (now, dt) = (system.time(), system.settings().dt);
        match forward {
            true => now + dt,
            false if self.clock > now + 0.01 * dt => now,
            false => now - dt,
        }
    }

    pub async fn restart(&mut self) -> Result<(), RunError> {
        if self.first().system().is_none() {
            return self.rewind_for(self.start).await.map(drop);
        }
        (self.clock, self.reached) = (self.start, self.start);
        for run in &mut self.runs {
            run.restart().await?;
        }
        (self.events, self.last_change) = (self.runs[0].events().into(), None);
        Ok(())
    }

    /// Goes on with a new device, from the last checkpoint.
    pub async fn recover(&mut self, gpu: &Gpu) -> Result<(), RunError> {
        for run in &mut self.runs {
            run.recover(gpu).await?;
        }
        self.align_clock();
        Ok(())
    }

    /// Gives each run its settings from now on. Returns what the simulation newly has to say of them.
    pub async fn configure(&mut self, settings: Vec<SimulationSettings>) -> Result<Vec<String>, RunError> {
        let before = self.first().notices();
        let change = |(run, settings): (&LoggedRun, SimulationSettings)| Event {
            simulation: SettingsChange::between(&run.physics().settings, &settings),
            ..Event::default()
        };
        self.edit(self.runs.iter().zip(settings).map(change).collect()).await?;
        Ok(self.first().notices().into_iter().filter(|notice| !before.contains(notice)).collect())
    }

    pub async fn throw(&mut self, projectile: &Projectile) -> Result<(), RunError> {
        self.edit(vec![Event { throw: Some(projectile.clone()), ..Event::default() }; self.runs.len()]).await
    }

    fn run_times(&self) -> Vec<f64> {
        self.runs.iter().map(|run| run.run.time()).collect()
    }

    /// Makes each run's event happen now. There is one timeline, so any change ends the future of every run.
    async fn edit(&mut self, events: Vec<Event>) -> Result<(), RunError> {
        if events.iter().all(Event::is_empty) {
            return Ok(());
        }
        // All must meet it at one time, as they will in a replay. Runs of different steps stand a little apart.
        let times = self.run_times();
        let unmoved = self.last_change.as_ref().filter(|(_, left)| *left == times).map(|(time, _)| *time);
        let time = unmoved.unwrap_or(times.into_iter().fold(f64::MIN, f64::max));
        for (index, event) in events.into_iter().enumerate() {
            self.runs[index].edit(Event { time, ..event }).await?;
            self.align_clock();
            (self.reached, self.events) = (self.clock, self.runs[0].events().into());
        }
        self.last_change = Some((time, self.run_times()));
        Ok(())
    }

    /// `at_rest` brings the measurements up to date, whatever they cost.
    pub async fn status(&mut self, watched: Watched, at_rest: bool) -> Result<TimelineStatus, RunError> {
        let mut runs = Vec::new();
        for run in &mut self.runs {
            runs.push(run.status(self.clock, watched, at_rest).await?);
        }
        let snapshots = self.first().recorded_times();
        Ok(TimelineStatus {
            clock: self.clock,
            start: self.start,
            reached: self.reached,
            playback_end: snapshots.map(|_| self.horizon),
            pace: self.pace,
            horizon: self.horizon,
            runs,
            checkpoints: snapshots.map_or_else(|| self.runs[0].history.times().collect(), <[f64]>::to_vec),
            checkpoint_bytes: self.runs.iter().map(|run| run.history.bytes()).sum(),
            first_settings: self.runs[0].scene().simulation.clone(),
            events: self.events.clone(),
        })
    }
}
