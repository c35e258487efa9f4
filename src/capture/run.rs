//! One run in a picture: where its bodies come from, and what draws them.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::CaptureError;
use crate::gpu::{BodyBuffers, Gpu};
use crate::playback::Playback;
use crate::render::{Camera, Renderer, Shot, Subject, Survey, Trails};
use crate::scene::Scene;
use crate::settings::LookSettings;
use crate::simulation::Simulation;
use crate::units::{grouped, significant};

/// A capture that needs more steps than this is taken for a slip in its time or its step.
const MOST_STEPS: u64 = 1_000_000_000;
/// How often a long run looks up to report and to see whether it should stop.
const BREATH: Duration = Duration::from_millis(100);

/// A moment that something else has reached, such as the one on the window's screen.
pub struct Frozen {
    /// What the bodies are.
    pub subject: Arc<Subject>,
    /// Where they are. Nothing may move them until the capture is done.
    pub bodies: BodyBuffers,
    /// The simulated time.
    pub time: f64,
    /// Where they have been.
    pub trails: Trails,
    /// The rows to highlight.
    pub traced: Vec<usize>,
    /// How they are drawn.
    pub look: LookSettings,
    /// The name above them in a comparison.
    pub label: Option<String>,
}

enum Source {
    Simulation(Box<Simulation>),
    Playback(Box<Playback>),
    Frozen,
}

pub(super) struct Run {
    gpu: Gpu,
    source: Source,
    /// The times that it can still show.
    pub span: RangeInclusive<f64>,
    pub renderer: Renderer,
    pub look: LookSettings,
    pub label: Option<String>,
    bodies: BodyBuffers,
    /// Of the moment that `bodies` hold.
    pub survey: Survey,
    trails: Trails,
}

impl Run {
    /// Builds a scene's bodies, ready to be simulated or played back. Returns the scene with its guesses filled in.
    pub fn start(gpu: &Gpu, scene: &Scene, notices: &mut Vec<String>) -> Result<(Self, Scene), CaptureError> {
        let setup = scene.build_for(gpu)?;
        notices.extend(setup.notices.iter().cloned());
        let (source, span, first, bodies) = match setup.scene.playback() {
            Some(mut playback) => {
                notices.extend(playback.notices().iter().cloned());
                let span = playback.span();
                let first = Arc::new(playback.bodies_at(*span.start())?);
                let bodies = BodyBuffers::upload(gpu, &first)?;
                (Source::Playback(Box::new(playback)), span, first, bodies)
            }
            None => {
                let mut simulation = setup.start(gpu)?;
                notices.extend(simulation.notices());
                let start = simulation.time();
                let bodies = simulation.buffers_at(start)?;
                (Source::Simulation(Box::new(simulation)), start..=f64::MAX, setup.bodies, bodies)
            }
        };
        let mut scene = setup.scene;
        // A snapshot that carries a scene is asked for its own moment, and not for the scene's best.
        scene.film.still_at.take_if(|_| scene.file.is_none() && *span.start() != 0.0);
        let subject = Arc::new(Subject::new(&first, &scene.camera, &scene.film));
        subject.check(&scene.look, &scene.camera)?;
        for (number, keyframe) in (1..).zip(&scene.film.keyframes) {
            let key = format!("film.keyframes.{number}.follow");
            keyframe.follow.iter().try_for_each(|follow| subject.check_follow(&key, follow))?;
        }
        let survey = subject.survey(gpu, &bodies, *span.start())?;
        let (renderer, look, trails) = (Renderer::new(gpu, subject)?, scene.look.clone(), Trails::default());
        Ok((Self { gpu: gpu.clone(), source, span, renderer, look, label: None, bodies, survey, trails }, scene))
    }

    pub fn frozen(gpu: &Gpu, frozen: Frozen) -> Result<Self, CaptureError> {
        let Frozen { subject, bodies, time, trails, traced, look, label } = frozen;
        let survey = subject.survey(gpu, &bodies, time)?;
        let mut renderer = Renderer::new(gpu, subject)?;
        renderer.highlight(&traced);
        let (source, span) = (Source::Frozen, time..=time);
        Ok(Self { gpu: gpu.clone(), source, span, renderer, look, label, bodies, survey, trails })
    }

    /// Refuses a time that cannot be shown.
    pub fn check_time(&self, time: f64) -> Result<(), CaptureError> {
        let [asked, first, last] = [time, *self.span.start(), *self.span.end()].map(|time| significant(time, 8));
        let problem = match &self.source {
            Source::Simulation(_) if time < *self.span.start() => format!("is before the start, at {first}"),
            Source::Simulation(simulation) if simulation.steps_until(time) > MOST_STEPS => {
                format!(
                    "is more than {} steps away, the limit; choose an earlier time or a longer --dt",
                    grouped(MOST_STEPS)
                )
            }
            _ if !self.span.contains(&time) => format!("is outside the recording, which runs from {first} to {last}"),
            _ => return Ok(()),
        };
        Err(CaptureError::Refused(format!("time {asked} {problem}")))
    }

    /// Moves the bodies on to `time`. `passing` hears of times on the way, and may stop it.
    pub fn advance(
        &mut self,
        time: f64,
        passing: &dyn Fn(f64) -> Result<(), CaptureError>,
    ) -> Result<(), CaptureError> {
        // Trails are sampled on a fixed grid of times, so they are the same whichever frame comes first.
        if self.look.trails > 0.0 && self.renderer.subject().has_trails() && !matches!(self.source, Source::Frozen) {
            let (start, interval) = (*self.span.start(), Trails::interval(self.look.trails));
            let from = (time - self.look.trails).max(self.survey.time());
            let first = ((from - start) / interval).floor();
            let stops = (0..=Trails::MOMENTS + 2).map(|stop| start + (first + f64::from(stop)) * interval);
            for stop in stops.filter(|stop| (from..time).contains(stop)) {
                self.go_to(stop, passing)?;
                self.trails.record(&self.survey, self.look.trails);
            }
        }
        self.go_to(time, passing)
    }

    fn go_to(&mut self, time: f64, passing: &dyn Fn(f64) -> Result<(), CaptureError>) -> Result<(), CaptureError> {
        passing(self.survey.time())?;
        match &mut self.source {
            _ if time <= self.survey.time() => return Ok(()),
            Source::Simulation(simulation) => {
                // The size of a batch changes no bit of the run.
                let mut batch = 16;
                while simulation.steps_until(time) > batch {
                    let started = Instant::now();
                    simulation.step(batch)?;
                    batch = if started.elapsed() < BREATH { 2 * batch } else { batch.div_ceil(2) };
                    passing(simulation.time())?;
                }
                self.bodies = simulation.buffers_at(time)?;
            }
            Source::Playback(playback) => {
                let bodies = playback.bodies_at(time)?;
                self.bodies.write(&self.gpu, &bodies.masses, &bodies.positions, &bodies.velocities)?;
            }
            Source::Frozen => {}
        }
        self.survey = self.renderer.subject().survey(&self.gpu, &self.bodies, time)?;
        Ok(())
    }

    /// The shot of the present moment, and the renderer to draw it with.
    pub fn shot<'a>(&'a mut self, camera: &'a Camera, look: &'a LookSettings) -> (Shot<'a>, &'a mut Renderer) {
        (Shot { bodies: &self.bodies, survey: &self.survey, camera, look, trails: &self.trails }, &mut self.renderer)
    }
}
