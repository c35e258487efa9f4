//! One run, whichever front end drives it: a live simulation, a recording that is played back, or a frozen moment.
//!
//! A front end calls [`Run::advance`] until the run is at the time that it wants, doing its own chores in between.
//! Then [`Run::moment`] gives what a picture needs, and [`Run::at`] what a measurement or a snapshot needs.

mod ends;
mod error;
mod pacer;
mod recording;
mod rewinder;
mod snapshot;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use web_time::Instant;

pub use ends::{MOST_STEPS, planned_end, stated_end};
pub use error::RunError;
pub use rewinder::Rewinder;
pub use snapshot::Snapshot;

use crate::bodies::Bodies;
use crate::domain::Domain;
use crate::gpu::{BodyBuffers, Gpu};
use crate::helper::without_freezing;
use crate::scene::{Purpose, Setup};
use crate::simulation::{Direction, DraftCheckpoint, System};
use pacer::Pacer;
use recording::Recording;

/// The bodies at one time, on the GPU, to be drawn.
#[derive(Clone)]
pub struct Moment {
    pub time: f64,
    /// The run's next moment may reuse them.
    pub buffers: BodyBuffers,
}

enum Source {
    Live(Box<System>),
    Recorded(Box<Recording>),
    Frozen(Box<Moment>),
}

pub struct Run {
    source: Source,
    first_bodies: Arc<Bodies>,
    span: RangeInclusive<f64>,
    pacer: Pacer,
}

impl Run {
    /// Plays the scene back if its input is a series of snapshots, and otherwise simulates it.
    pub async fn open(gpu: &Gpu, setup: &Setup) -> Result<Self, RunError> {
        let Some(playback) = setup.scene.playback() else {
            return Ok(Self::live(setup.system(Some(gpu), Direction::Forwards).await?));
        };
        let recording = Recording::new(gpu, playback)?;
        let (first_bodies, span) = (Arc::new(recording.playback.roster().clone()), recording.playback.span());
        Ok(Self { source: Source::Recorded(Box::new(recording)), first_bodies, span, pacer: Pacer::default() })
    }

    pub fn live(system: System) -> Self {
        let span = match system.direction() {
            Direction::Forwards => system.time()..=f64::MAX,
            Direction::Backwards => f64::MIN..=system.time(),
        };
        let first_bodies = system.first_bodies().clone();
        Self { source: Source::Live(Box::new(system)), first_bodies, span, pacer: Pacer::default() }
    }

    /// A moment that another run has reached. Nothing may move its buffers.
    pub fn frozen(first_bodies: Arc<Bodies>, moment: Moment) -> Self {
        Self {
            span: moment.time..=moment.time,
            source: Source::Frozen(Box::new(moment)),
            first_bodies,
            pacer: Pacer::default(),
        }
    }

    /// The bodies that it has now, each as it entered the run. A throw or a rewind past one gives another `Arc`.
    pub fn first_bodies(&self) -> &Arc<Bodies> {
        self.system().map_or(&self.first_bodies, System::entered_bodies)
    }

    /// The times that it could show when it started.
    pub fn span(&self) -> &RangeInclusive<f64> {
        &self.span
    }

    /// `None` unless it is live.
    pub fn system(&self) -> Option<&System> {
        if let Source::Live(system) = &self.source { Some(system) } else { None }
    }

    /// For changing or rewinding a live run, after which the cost of its steps is learnt anew.
    pub fn system_mut(&mut self) -> Option<&mut System> {
        self.pacer = Pacer::default();
        if let Source::Live(system) = &mut self.source { Some(system) } else { None }
    }

    /// See [`System::draft_checkpoint`]. It changes nothing, so the cost of the steps stays known.
    pub async fn draft_checkpoint(&mut self) -> Result<Option<DraftCheckpoint>, RunError> {
        let Source::Live(system) = &mut self.source else { return Ok(None) };
        Ok(system.draft_checkpoint().await?)
    }

    /// The times of a recording's snapshots.
    pub fn recorded_times(&self) -> Option<&[f64]> {
        if let Source::Recorded(recording) = &self.source { Some(recording.playback.times()) } else { None }
    }

    /// What the user should be told about how it runs.
    pub fn notices(&self) -> Vec<String> {
        match &self.source {
            Source::Live(system) => system.notices(),
            Source::Recorded(recording) => recording.playback.notices().to_vec(),
            Source::Frozen(_) => Vec::new(),
        }
    }

    /// All that the user should be told as it starts from `setup`.
    pub fn opening_notices(&self, setup: &Setup) -> Vec<String> {
        let purpose = self.system().map_or(Purpose::Untouched, |system| Purpose::Stepped(system.solver()));
        let mut notices = setup.notices_for(purpose, self.recorded_times().is_some());
        notices.extend(self.notices().into_iter().filter(|notice| !setup.notices.contains(notice)));
        notices
    }

    /// The time that it has reached; for a live run, that of its last whole step.
    pub fn time(&self) -> f64 {
        match &self.source {
            Source::Live(system) => system.time(),
            Source::Recorded(recording) => recording.bodies.time,
            Source::Frozen(moment) => moment.time,
        }
    }

    /// The steps that the next [`Run::advance`] takes at most.
    pub fn batch(&self) -> u64 {
        self.pacer.batch
    }

    /// Goes towards `goal` for about `budget`. Returns whether it is there, or within a step of it.
    ///
    /// How the steps are batched changes no bit of the run.
    pub async fn advance(&mut self, goal: f64, budget: Duration) -> Result<bool, RunError> {
        match &mut self.source {
            Source::Live(system) => {
                let (needed, batch, started) = (system.steps_until(goal), self.pacer.batch, Instant::now());
                system.step(needed.min(batch)).await?;
                self.pacer.count(needed.min(batch), started.elapsed(), budget);
                Ok(needed <= batch)
            }
            Source::Recorded(recording) => without_freezing(|| recording.go_to(goal)).await.map(|()| true),
            Source::Frozen(_) => Ok(true),
        }
    }

    /// The bodies at `time`, for drawing. Between two steps each follows its parabola, which costs no force sum.
    pub async fn moment(&mut self, time: f64) -> Result<Moment, RunError> {
        Ok(match &mut self.source {
            Source::Live(system) => Moment { time, buffers: system.buffers_at(time).await? },
            Source::Recorded(recording) => {
                without_freezing(|| recording.go_to(time)).await?;
                Moment { time: recording.bodies.time, buffers: recording.buffers.clone() }
            }
            Source::Frozen(moment) => Moment::clone(moment),
        })
    }

    /// Calls `look` at exactly `time`. Between two steps, a shorter one reaches it and is undone afterwards.
    pub async fn at<T, E>(&mut self, time: f64, look: impl AsyncFnOnce(&Self) -> Result<T, E>) -> Result<T, E>
    where
        E: From<RunError>,
    {
        match &mut self.source {
            Source::Live(system) => system.visit(time).await.map_err(RunError::from)?,
            Source::Recorded(recording) => recording.go_to(time)?,
            Source::Frozen(_) => {}
        }
        let seen = look(self).await;
        if let Source::Live(system) = &mut self.source {
            system.leave().await.map_err(RunError::from)?;
        }
        seen
    }

    /// The bodies now.
    pub async fn bodies(&self) -> Result<Bodies, RunError> {
        Ok(match &self.source {
            Source::Live(system) => system.bodies().await?,
            Source::Recorded(recording) => recording.bodies.clone(),
            Source::Frozen(_) => return Err(RunError::NotLive),
        })
    }

    /// The same where a picture has them, which for atoms is inside the periodic faces.
    pub async fn bodies_as_drawn(&self) -> Result<Bodies, RunError> {
        let mut bodies = self.bodies().await?;
        if let Some(wrap) = self.domain().map(|domain| domain.wrapper()) {
            bodies.positions.iter_mut().for_each(|position| *position = wrap(*position).0);
        }
        Ok(bodies)
    }

    /// The box now, if they are atoms.
    pub fn domain(&self) -> Option<Domain> {
        match &self.source {
            Source::Live(system) => system.buffers().ok()?.domain,
            Source::Recorded(recording) => recording.buffers.domain,
            Source::Frozen(moment) => moment.buffers.domain,
        }
    }

    /// At most `most` evenly spaced bodies, which carry the mass of those left out.
    pub async fn bodies_sampled(&self, most: usize) -> Result<Bodies, RunError> {
        let stride = self.first_bodies().len().div_ceil(most.max(1));
        let mut sample = match &self.source {
            Source::Live(system) => system.every_nth_body(stride).await?,
            Source::Recorded(recording) => {
                recording.bodies.select(&Vec::from_iter((0..recording.bodies.len()).step_by(stride)))
            }
            Source::Frozen(_) => return Err(RunError::NotLive),
        };
        sample.masses.iter_mut().for_each(|mass| *mass *= stride as f64);
        Ok(sample)
    }
}
