//! A series of snapshots, shown on the timeline in place of a run.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::instruments::Instruments;
use super::run::Cast;
use super::{EngineError, RunStatus, Watched};
use crate::bodies::Bodies;
use crate::gpu::{BodyBuffers, Gpu};
use crate::playback::Playback;
use crate::render::Trails;
use crate::scene::Setup;
use crate::settings::SimulationSettings;

pub struct Recording {
    gpu: Gpu,
    playback: Playback,
    settings: SimulationSettings,
    /// The moment on show.
    pub bodies: Bodies,
    cast: Cast,
    buffers: BodyBuffers,
    instruments: Instruments,
    trails: Arc<Trails>,
    pub trail_length: f64,
}

impl Recording {
    /// `setup` holds the first snapshot, with the scene's names for its bodies.
    pub fn new(gpu: &Gpu, playback: Playback, setup: Setup) -> Result<Self, EngineError> {
        Ok(Self {
            gpu: gpu.clone(),
            instruments: Instruments::new(playback.span().end() - playback.span().start()),
            playback,
            trails: Arc::default(),
            trail_length: setup.scene.look.trails,
            bodies: Bodies::clone(&setup.bodies),
            buffers: BodyBuffers::upload(gpu, &setup.bodies)?,
            cast: Cast::new(setup.bodies, &setup.scene),
            settings: setup.scene.simulation,
        })
    }

    pub fn notices(&self) -> Vec<String> {
        self.playback.notices().to_vec()
    }

    pub fn span(&self) -> RangeInclusive<f64> {
        self.playback.span()
    }

    pub fn times(&self) -> &[f64] {
        self.playback.times()
    }

    /// The time of the next or the last snapshot.
    pub fn neighbor(&self, clock: f64, forward: bool) -> Option<f64> {
        let mut times = self.times().iter().copied();
        if forward { times.find(|&time| time > clock) } else { times.rfind(|&time| time < clock) }
    }

    /// Puts the nearest moment to `time` on the GPU, and returns it.
    pub fn show(&mut self, time: f64) -> Result<f64, EngineError> {
        let time = time.clamp(*self.span().start(), *self.span().end());
        self.bodies = self.playback.bodies_at(time)?;
        self.buffers.write(&self.gpu, &self.bodies.masses, &self.bodies.positions, &self.bodies.velocities)?;
        Ok(time)
    }

    pub fn recover(&mut self, gpu: &Gpu) -> Result<(), EngineError> {
        (self.gpu, self.buffers) = (gpu.clone(), BodyBuffers::upload(gpu, &self.bodies)?);
        Ok(())
    }

    pub fn status(&mut self, watched: Watched, at_rest: bool) -> Result<RunStatus, EngineError> {
        let measured = self.instruments.read_bodies(&self.bodies, &self.settings, watched, at_rest);
        let Cast { bodies, subject, .. } = self.cast.clone();
        let survey = subject.survey(&self.gpu, &self.buffers, self.bodies.time)?;
        Arc::make_mut(&mut self.trails).record(&survey, self.trail_length);
        Ok(RunStatus {
            trails: self.trails.clone(),
            bodies,
            subject,
            buffers: self.buffers.clone(),
            survey,
            physics: None,
            measured,
        })
    }
}
