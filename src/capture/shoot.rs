//! Making a still or a film of a scene.

use std::ops::Range;
use std::sync::Arc;

use pollster::FutureExt;

use super::direction::{Direction, last_moment, out_of_frame};
use super::encoders::Codec;
use super::finish::Finish;
use super::frame::{Composer, Cue};
use super::pane::{Frozen, Pane};
use super::pipeline::{self, Intake};
use super::progress::Progress;
use super::reel::Reel;
use super::{CaptureError, Captured, Output, Watch};
use crate::analysis::{Audit, Warning};
use crate::gpu::Gpu;
use crate::run::Run;
use crate::scene::Scene;
use crate::settings::{SimulationSettings, Trace};
use crate::simulation::System;

/// What a still is of.
#[derive(Clone, Copy, Debug)]
pub enum Instant {
    /// A simulated time, with the scene's own camera and look.
    Time(f64),
    /// A second of the film, as it is directed.
    Second(f64),
}

/// A scene's runs, ready to be pictured: one, or those of a comparison.
pub struct Shoot {
    gpu: Gpu,
    scene: Scene,
    panes: Vec<Pane>,
    notices: Vec<String>,
    /// Stars that are yet to be found.
    trace: Option<Trace>,
}

impl Shoot {
    /// Builds a scene's bodies, to simulate them or, from a series of snapshots, to play them back.
    pub fn open(gpu: &Gpu, scene: &Scene) -> Result<Self, CaptureError> {
        let mut notices = Vec::new();
        let (first, scene) = Pane::open(gpu, scene, &mut notices).block_on()?;
        let mut panes = vec![first];
        for other in scene.compared()? {
            panes.push(Pane::open(gpu, &other, &mut notices).block_on()?.0);
        }
        let labels = scene.comparison().into_iter().flat_map(|comparison| comparison.labels);
        panes.iter_mut().zip(labels).for_each(|(pane, label)| pane.label = Some(label));
        let mut seen = std::collections::HashSet::new();
        notices.retain(|notice| seen.insert(notice.clone()));
        let is_in_run = |trace: &Trace| panes.iter().all(|pane| pane.run.check_time(trace.time).is_ok());
        let trace = scene.film.trace.clone().filter(is_in_run);
        if trace != scene.film.trace {
            notices.push("`film.trace` was drawn at a time that this run does not have, so no stars are marked".into());
        }
        Ok(Self { gpu: gpu.clone(), scene, panes, notices, trace })
    }

    /// For a still of moments that have been reached already.
    pub fn frozen(gpu: &Gpu, scene: &Scene, moments: Vec<Frozen>) -> Result<Self, CaptureError> {
        let panes = Pane::frozen(gpu, moments).block_on()?;
        Ok(Self { gpu: gpu.clone(), scene: scene.clone(), panes, notices: Vec::new(), trace: None })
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
        last_moment(&self.scene, self.panes[0].run.span())
    }

    /// Refuses a time that the runs cannot show.
    pub fn check_time(&self, time: f64) -> Result<(), CaptureError> {
        Ok(self.panes.iter().try_for_each(|pane| pane.run.check_time(time))?)
    }

    /// Moves every run to `time`, reporting progress as a share of the way through `done`.
    fn advance(&mut self, time: f64, watch: &Watch, done: Range<f64>) -> Result<(), CaptureError> {
        let (from, count) = (self.time(), self.panes.len() as f64);
        for (pane, index) in self.panes.iter_mut().zip(0..) {
            let share = |now: f64| (f64::from(index) + ((now - from) / (time - from)).max(0.0)) / count;
            pane.advance(time, &self.scene, &|now| watch.check(done.start + (done.end - done.start) * share(now)))
                .block_on()?;
        }
        Ok(())
    }

    /// Runs to the moment of the trace, if there is one, and picks its stars.
    fn find_traced(&mut self, watch: &Watch) -> Result<(), CaptureError> {
        let Some(trace) = self.trace.take() else { return Ok(()) };
        self.advance(trace.time, watch, 0.0..0.0)?;
        let pane = &self.panes[trace.run.unwrap_or(1).clamp(1, self.panes.len()) - 1];
        let bodies = pane.run.bodies().block_on()?;
        let rows = Arc::new(pane.renderer.subject().traced_rows(&trace, &self.scene.look, &bodies, &pane.survey));
        self.panes.iter_mut().for_each(|pane| pane.traced = rows.clone());
        Ok(())
    }

    /// Gets the runs ready to go to `first`, and from there, if `will_go_back`, to earlier times.
    fn prepare(&mut self, first: f64, will_go_back: bool, watch: &Watch) -> Result<(), CaptureError> {
        if will_go_back || self.trace.as_ref().is_some_and(|trace| trace.time > first) {
            self.panes.iter_mut().try_for_each(|pane| pane.allow_rewinds().block_on())?;
        }
        self.find_traced(watch)
    }

    /// Each run's direction. The runs must be at their start.
    fn direct(&mut self, composer: &Composer) -> Result<Vec<Direction>, CaptureError> {
        let (cameras, mut directions) = (composer.cameras(&self.panes), Vec::new());
        for (camera, pane) in cameras.into_iter().zip(&mut self.panes) {
            let direction = Direction::new(&self.scene, camera, pane.renderer.subject(), pane.run.span().clone());
            pane.run.check_time(direction.latest_time())?;
            pane.trail_length = direction.longest_trails(&pane.look);
            directions.push(direction);
        }
        Ok(directions)
    }

    /// Makes a still of a simulated time, of a second of the film, or else of the scene's best moment.
    pub fn still(&mut self, of: Option<Instant>, output: &Output, watch: &Watch) -> Result<Captured, CaptureError> {
        if output.kind()?.is_video() {
            return Err(CaptureError::Refused(format!(
                "{} is a film's name; end a still's with .png",
                output.path.display()
            )));
        }
        let composer = Composer::new(&self.scene, &self.panes, output)?;
        let (time, directed) = match of.unwrap_or(Instant::Time(self.best_moment())) {
            Instant::Time(time) => (time, None),
            Instant::Second(second) => self.direct(&composer).map(|all| (all[0].time(second), Some((second, all))))?,
        };
        self.check_time(time)?;
        self.record(composer, output, Codec::Files, Vec::new(), |shoot, composer, intake| {
            shoot.prepare(time, false, watch)?;
            shoot.advance(time, watch, 0.0..0.95)?;
            let cue = match &directed {
                Some((second, directions)) => Cue::at(*second, None, directions, &shoot.panes),
                None => composer.cue_for_still(&shoot.panes),
            };
            composer.compose(&mut shoot.panes, cue, intake, &|| watch.check(0.95)).block_on()
        })
    }

    /// Makes the scene's film, or only some `frames` of it.
    pub fn film(
        &mut self,
        output: &Output,
        frames: Option<Range<u64>>,
        watch: &Watch,
    ) -> Result<Captured, CaptureError> {
        let (film, count) = (self.scene.film.clone(), self.scene.film.frame_count());
        let frames = frames.map_or(0..count, |frames| frames.start..frames.end.min(count));
        if frames.is_empty() {
            return Err(CaptureError::Refused(format!(
                "none of those frames is in the film, which has frames 0..{count}"
            )));
        }
        let composer = Composer::new(&self.scene, &self.panes, output)?;
        let directions = self.direct(&composer)?;
        let time_of = |frame: u64| directions[0].time(frame as f64 / film.fps);
        output.check()?;
        let mut notices = Vec::from_iter(directions[0].frozen_end());
        let codec = Codec::choose(output, &mut notices)?;
        let finish = Finish::new(&film, output, composer.layout.viewing, &mut notices)?;
        let fresh = Progress::new(self.checksum(output, codec, time_of(count))?, self.gpu.name());
        let reel = Reel::open(output, codec, frames, count, fresh, &mut notices)?;
        let frames = reel.remaining();
        if frames.is_empty() {
            return finish.apply(reel.close(Ok(Captured { notices, ..Captured::default() }))?);
        }
        // Running up to the first frame is counted as if its frames were drawn at half the cost.
        let run_up = 0.5 * frames.start as f64;
        let done =
            |frame: u64| (run_up + (frame - frames.start) as f64) / (run_up + (frames.end - frames.start) as f64);
        let (size, mut lost_at) = (composer.layout.picture(0).size.into(), None);
        let mut outcome = self.record(composer, &reel.part(), codec, notices, |shoot, composer, intake| {
            shoot.prepare(time_of(0), film.runs_backwards(), watch)?;
            shoot.advance(time_of(frames.start), watch, 0.0..done(frames.start))?;
            frames.clone().try_for_each(|frame| {
                shoot.advance(time_of(frame), watch, done(frame)..done(frame + 1))?;
                let cue = Cue::at(frame as f64 / film.fps, Some(frame), &directions, &shoot.panes);
                lost_at = lost_at.or_else(|| {
                    cue.second.filter(|_| cue.cameras[0].has_lost_its_subject(&shoot.panes[0].survey, size))
                });
                composer.compose(&mut shoot.panes, cue, intake, &|| watch.check(done(frame + 1))).block_on()
            })
        });
        outcome.iter_mut().for_each(|captured| captured.notices.extend(lost_at.map(out_of_frame)));
        finish.apply(reel.close(outcome)?)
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
        mut composer: Composer,
        output: &Output,
        codec: Codec,
        mut notices: Vec<String>,
        draw: impl FnOnce(&mut Self, &mut Composer, &mut Intake) -> Result<(), CaptureError>,
    ) -> Result<Captured, CaptureError> {
        output.check()?;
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
