//! Running an attempt at an encounter straight to its moment, and setting its picture against another's.

use std::time::Duration;

use web_time::Instant;

use super::{Started, Timeline, Watched};
use crate::analysis::first_pericenter;
use crate::gpu::{AdapterClass, Gpu};
use crate::photograph::Photograph;
use crate::render::{Camera, Encoding, PictureFormat, Renderer, Shot};
use crate::run::RunError;
use crate::scene::{Attempt, Scene};

/// Pictures are compared at this size, where single stars no longer show.
const SCORED_SIZE: [u32; 2] = [160, 90];

/// As many bodies as follow a slider on this kind of adapter.
pub fn attempt_bodies(class: AdapterClass) -> usize {
    match class {
        AdapterClass::Software => 12_000,
        AdapterClass::Integrated => 40_000,
        AdapterClass::Discrete => 100_000,
    }
}

impl Timeline {
    /// The time that is `after` the first pericentre of its two rigid galaxies.
    pub fn time_after_pericenter(&self, after: f64) -> f64 {
        first_pericenter(self.first().first_bodies(), &self.runs[0].scene().simulation).unwrap_or(self.start) + after
    }

    /// Steps to `time` for at most about `patience`, with no samples or checkpoints. Returns whether it is there.
    pub async fn hurry_to(&mut self, time: f64, patience: Duration) -> Result<bool, RunError> {
        const STEPS_AT_ONCE: u64 = 512;
        let (time, started) = (self.rewind_for(time).await?, Instant::now());
        let Some(system) = self.runs[0].run.system_mut() else { return Ok(true) };
        while system.steps_until(time) > 0 && started.elapsed() < patience {
            system.step(system.steps_until(time).min(STEPS_AT_ONCE)).await?;
        }
        let is_there = system.steps_until(time) == 0;
        self.clock = if is_there { time } else { system.time() };
        self.reached = self.reached.max(self.clock);
        Ok(is_there)
    }

    /// The first run at this moment, in the look and through the camera of `scene`.
    pub async fn picture(&mut self, gpu: &Gpu, scene: &Scene, size: [u32; 2]) -> Result<Photograph, RunError> {
        let status = self.status(Watched::default(), false).await?;
        let run = &status.runs[0];
        let camera = &Camera::new(&scene.camera, &run.survey, f64::from(size[0]) / f64::from(size[1]));
        let shot = Shot { bodies: &run.buffers, survey: &run.survey, camera, look: &scene.look, trails: &run.trails };
        let format = PictureFormat { size, supersample: 1, encoding: Encoding::EightBits };
        let pixels: Vec<[u8; 4]> = Renderer::new(gpu, run.subject.clone())?.read(&shot, format).await?;
        Ok(Photograph::of_pixels(size, pixels.into_flattened()))
    }
}

/// A picture of an attempt, from a run of its own.
pub async fn picture_of(gpu: &Gpu, attempt: &Attempt, size: [u32; 2]) -> Result<Photograph, RunError> {
    let scene = attempt.restricted(attempt_bodies(gpu.class()));
    let Started { mut timeline, .. } = Timeline::start(gpu, &scene, 0).await?;
    let time = timeline.time_after_pericenter(attempt.after);
    timeline.first().check_time(time)?;
    timeline.hurry_to(time, Duration::MAX).await?;
    timeline.picture(gpu, &scene, size).await
}

/// From 0 to 100: the share of their light that the pictures of two attempts have in common.
pub async fn score(gpu: &Gpu, attempt: &Attempt, hidden: &Attempt) -> Result<u32, RunError> {
    let overlap = picture_of(gpu, attempt, SCORED_SIZE).await?.overlap(&picture_of(gpu, hidden, SCORED_SIZE).await?);
    Ok((100.0 * overlap).round() as u32)
}
