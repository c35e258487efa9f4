//! Making a still or a film of a scene.

use std::ops::Range;

use pollster::FutureExt;

use super::direction::Direction;
use super::encoders::Codec;
use super::frame::{Composer, Cue};
use super::pane::{Frozen, Pane};
use super::pipeline::{self, Intake};
use super::progress::Progress;
use super::reel::Reel;
use super::{CaptureError, Captured, Output, OutputKind, Watch};
use crate::analysis::{Audit, Warning};
use crate::gpu::Gpu;
use crate::run::Run;
use crate::scene::Scene;
use crate::settings::SimulationSettings;
use crate::simulation::System;

/// The pace of a film whose scene gives it none.
const STEPS_A_SECOND: f64 = 120.0;

/// A scene's runs, ready to be pictured: one, or the two of a comparison. They only go forward in time.
pub struct Shoot {
    gpu: Gpu,
    scene: Scene,
    panes: Vec<Pane>,
    notices: Vec<String>,
}

impl Shoot {
    /// Builds a scene's bodies, to simulate them or, from a series of snapshots, to play them back.
    pub fn open(gpu: &Gpu, scene: &Scene) -> Result<Self, CaptureError> {
        let mut notices = Vec::new();
        let (first, scene) = Pane::open(gpu, scene, &mut notices).block_on()?;
        let mut panes = vec![first];
        if let Some(second) = scene.compared()? {
            panes.push(Pane::open(gpu, &second, &mut notices).block_on()?.0);
            panes
                .iter_mut()
                .zip(scene.compare_labels().into_iter().flatten())
                .for_each(|(pane, label)| pane.label = Some(label));
        }
        let mut seen = std::collections::HashSet::new();
        notices.retain(|notice| seen.insert(notice.clone()));
        Ok(Self { gpu: gpu.clone(), scene, panes, notices })
    }

    /// For a still of moments that have been reached already.
    pub fn frozen(gpu: &Gpu, scene: &Scene, moments: Vec<Frozen>) -> Result<Self, CaptureError> {
        let panes = Pane::frozen(gpu, moments).block_on()?;
        Ok(Self { gpu: gpu.clone(), scene: scene.clone(), panes, notices: Vec::new() })
    }

    /// What was guessed in building the scene.
    pub fn notices(&self) -> &[String] {
        &self.notices
    }

    /// What playing a series has brought to light since.
    pub fn later_notices(&self) -> Vec<String> {
        self.panes.iter().flat_map(|pane| pane.run.notices()).filter(|notice| !self.notices.contains(notice)).collect()
    }

    /// Why the runs cannot be trusted as far as they have gone, each with its run's settings.
    pub fn warnings(&self) -> Vec<(Warning, SimulationSettings)> {
        let stepped = self.panes.iter().filter_map(|pane| pane.run.system()).filter(|system| system.steps() > 0);
        // The picture is made, and a check that fails takes nothing from it.
        let of_run = |system: &System| Audit::of_whole_run(system).block_on().unwrap_or_default();
        stepped
            .flat_map(|system| of_run(system).into_iter().map(|warning| (warning, system.settings().clone())))
            .collect()
    }

    /// The simulated time that the runs have reached.
    pub fn time(&self) -> f64 {
        self.panes[0].survey.time()
    }

    /// The first run, if it is being simulated, and its scene.
    pub fn live_run(&self) -> Option<(&Run, &Scene)> {
        self.panes[0].run.system().map(|_| (&self.panes[0].run, &self.scene))
    }

    /// The number of frames in the scene's whole film.
    pub fn frame_count(scene: &Scene) -> u64 {
        ((scene.film.length() * scene.film.fps).round() as u64).max(1)
    }

    /// The time of a still for which none is asked.
    pub fn best_moment(&self) -> f64 {
        self.scene
            .moment()
            .or(self.scene.film.still_at)
            .filter(|time| self.panes[0].run.span().contains(time))
            .unwrap_or(self.time())
    }

    /// The time at which a film ends if its keyframes set none but its first.
    pub fn last_moment(&self) -> f64 {
        let (scene, run) = (&self.scene, &self.panes[0].run);
        let pace = scene.time_per_second.unwrap_or(STEPS_A_SECOND * scene.simulation.dt);
        let directed_start = scene.film.keyframes.first().and_then(|keyframe| keyframe.time);
        let first = directed_start.map_or(self.time(), |time| time.max(self.time()));
        run.planned_end(scene, first).unwrap_or(first + pace * scene.film.length()).min(*run.span().end())
    }

    /// Refuses a time that the runs cannot show.
    pub fn check_time(&self, time: f64) -> Result<(), CaptureError> {
        Ok(self.panes.iter().try_for_each(|pane| pane.run.check_time(time))?)
    }

    /// Moves every run on to `time`, reporting progress as a share of the way through `done`.
    fn advance(&mut self, time: f64, watch: &Watch, done: Range<f64>) -> Result<(), CaptureError> {
        let (from, count) = (self.time(), self.panes.len() as f64);
        for (pane, index) in self.panes.iter_mut().zip(0..) {
            let share = |now: f64| (f64::from(index) + ((now - from) / (time - from)).max(0.0)) / count;
            pane.advance(time, &self.scene, &|now| watch.check(done.start + (done.end - done.start) * share(now)))
                .block_on()?;
        }
        Ok(())
    }

    /// Makes a still at `time`, or at the scene's best moment.
    pub fn still(&mut self, time: Option<f64>, output: &Output, watch: &Watch) -> Result<Captured, CaptureError> {
        if output.kind()?.is_video() {
            return Err(CaptureError::Refused(format!(
                "{} is a film's name; end a still's with .png",
                output.path.display()
            )));
        }
        let time = time.unwrap_or(self.best_moment());
        self.check_time(time)?;
        self.record(output, Codec::Files, Vec::new(), |shoot, composer, intake| {
            shoot.advance(time, watch, 0.0..0.95)?;
            let cue = composer.cue_for_still(&shoot.panes);
            composer.compose(&mut shoot.panes, &cue, intake, &|| watch.check(0.95)).block_on()
        })
    }

    /// Makes the scene's film, or only some `frames` of it.
    pub fn film(
        &mut self,
        output: &Output,
        frames: Option<Range<u64>>,
        watch: &Watch,
    ) -> Result<Captured, CaptureError> {
        let (film, count) = (self.scene.film.clone(), Self::frame_count(&self.scene));
        let frames = frames.map_or(0..count, |frames| frames.start..frames.end.min(count));
        if frames.is_empty() {
            return Err(CaptureError::Refused(format!(
                "none of those frames is in the film, which has frames 0..{count}"
            )));
        }
        let (times, span, exposure) =
            ([self.time(), self.last_moment()], self.panes[0].run.span().clone(), self.scene.look.exposure);
        let direct = |camera| Direction::new(&film, camera, exposure, times, span.clone());
        let composer = Composer::new(&self.scene, &self.panes, output)?;
        let directions: Vec<Direction> = composer.cameras(&self.panes).into_iter().map(direct).collect();
        let time_of = |frame: u64| directions[0].time(frame as f64 / film.fps);
        let last_time = time_of(count);
        self.check_time(last_time)?;
        output.check()?;
        let mut notices = Vec::new();
        let codec = Codec::choose(output, &mut notices)?;
        let fresh = Progress::new(self.checksum(output, codec, last_time)?, self.gpu.name());
        let reel = Reel::open(output, codec, frames, count, fresh, &mut notices)?;
        let is_marked = matches!(output.kind()?, OutputKind::Mp4 | OutputKind::ProRes);
        let close = |reel: Reel, outcome| {
            let mut captured = reel.close(outcome)?;
            if let Some((path, _)) = captured.kept.as_ref().filter(|_| is_marked && !captured.was_cancelled)
                && let Err(error) = composer.viewing.mark_video(path)
            {
                captured.notices.push(format!("players will take {} for a flat film: {error}", path.display()));
            }
            Ok(captured)
        };
        let frames = reel.remaining();
        if frames.is_empty() {
            return close(reel, Ok(Captured { notices, ..Captured::default() }));
        }
        // Running up to the first frame is counted as if its frames were drawn at half the cost.
        let run_up = 0.5 * frames.start as f64;
        let done =
            |frame: u64| (run_up + (frame - frames.start) as f64) / (run_up + (frames.end - frames.start) as f64);
        let outcome = self.record(&reel.part(), codec, notices, |shoot, composer, intake| {
            shoot.advance(time_of(frames.start), watch, 0.0..done(frames.start))?;
            frames.clone().try_for_each(|frame| {
                shoot.advance(time_of(frame), watch, done(frame)..done(frame + 1))?;
                let second = frame as f64 / film.fps;
                let cameras =
                    shoot.panes.iter().zip(&directions).map(|(pane, direction)| direction.camera(second, &pane.survey));
                let cue = Cue {
                    frame: Some(frame),
                    cameras: cameras.collect(),
                    exposure: directions[0].exposure(second),
                    last_time,
                };
                composer.compose(&mut shoot.panes, &cue, intake, &|| watch.check(done(frame + 1))).block_on()
            })
        });
        close(reel, outcome)
    }

    /// Of all that decides a film's frames.
    fn checksum(&self, output: &Output, codec: Codec, last_time: f64) -> Result<u32, CaptureError> {
        let Output { size, supersample, bits, quality, is_draft, .. } = output;
        let start = self.scene.starting_file().map(|file| file.checksum);
        let mut crc = flate2::Crc::new();
        crc.update(self.scene.to_toml()?.as_bytes());
        crc.update(format!("{:?}", (size, supersample, bits, quality, is_draft, codec, last_time, start)).as_bytes());
        Ok(crc.sum())
    }

    /// Opens the output, and runs `draw` with the pipeline behind it.
    fn record(
        &mut self,
        output: &Output,
        codec: Codec,
        mut notices: Vec<String>,
        draw: impl FnOnce(&mut Self, &mut Composer, &mut Intake) -> Result<(), CaptureError>,
    ) -> Result<Captured, CaptureError> {
        output.check()?;
        let mut composer = Composer::new(&self.scene, &self.panes, output)?;
        notices.extend(composer.opening_notices());
        let encoders = codec.open(output, self.scene.film.fps)?;
        let picture = (output.size.into(), output.encoding()?);
        let outcome = pipeline::run(&self.gpu.clone(), picture, encoders, |intake| draw(self, &mut composer, intake));
        notices.extend(composer.notices);
        let report = |was_cancelled| Captured {
            frames: outcome.frames,
            kept: None,
            was_cancelled,
            notices,
            seconds: outcome.seconds,
        };
        match outcome.error {
            None => Ok(report(false)),
            Some(error) if outcome.frames == 0 || matches!(error, CaptureError::CutShort { .. }) => Err(error),
            Some(CaptureError::Cancelled) => Ok(report(true)),
            Some(cause) => Err(CaptureError::CutShort { cause: Box::new(cause), path: output.path.clone() }),
        }
    }
}
