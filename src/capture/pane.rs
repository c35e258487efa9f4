//! One run in a picture, and what draws it.

use std::sync::Arc;
use std::time::Duration;

use pollster::FutureExt;

use super::CaptureError;
use crate::bodies::Bodies;
use crate::gpu::Gpu;
use crate::render::{Camera, Renderer, Shot, Subject, Survey, Trails};
use crate::run::{Moment, Run};
use crate::scene::Scene;
use crate::settings::LookSettings;

/// How long a run goes between reporting its progress and seeing whether it should stop.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(150);

/// A moment that something else has reached, such as the one on the window's screen.
pub struct Frozen {
    /// The bodies as they started.
    pub bodies: Arc<Bodies>,
    pub subject: Arc<Subject>,
    /// Where they are. Nothing may move them until the capture is done.
    pub moment: Moment,
    /// Where they have been.
    pub trails: Trails,
    /// The rows to highlight.
    pub traced: Vec<usize>,
    /// How they are drawn.
    pub look: LookSettings,
    /// The name above them in a comparison.
    pub label: Option<String>,
}

pub(super) struct Pane {
    gpu: Gpu,
    pub run: Run,
    pub renderer: Renderer,
    pub look: LookSettings,
    pub label: Option<String>,
    moment: Moment,
    /// Of that moment.
    pub survey: Survey,
    trails: Trails,
}

impl Pane {
    fn new(gpu: &Gpu, mut run: Run, subject: Arc<Subject>, look: LookSettings) -> Result<Self, CaptureError> {
        let moment = run.moment(run.time()).block_on()?;
        let survey = subject.survey(gpu, &moment.buffers, moment.time).block_on()?;
        let (renderer, trails) = (Renderer::new(gpu, subject)?, Trails::default());
        Ok(Self { gpu: gpu.clone(), run, renderer, look, label: None, moment, survey, trails })
    }

    /// Builds a scene's bodies, ready to be simulated or played back. Returns the scene with its guesses filled in.
    pub fn open(gpu: &Gpu, scene: &Scene, notices: &mut Vec<String>) -> Result<(Self, Scene), CaptureError> {
        let setup = scene.build_for(gpu)?;
        let run = Run::open(gpu, &setup).block_on()?;
        notices.extend(run.opening_notices(&setup));
        let mut scene = setup.scene;
        // A snapshot that carries a scene is asked for its own moment, and not for the scene's best.
        if scene.is_snapshot() && run.time() != 0.0 {
            scene.film.still_at = None;
        }
        let subject = Arc::new(scene.subject(run.first_bodies()));
        subject.check(&scene.look, &scene.camera)?;
        for (number, keyframe) in (1..).zip(&scene.film.keyframes) {
            let key = format!("film.keyframes.{number}.follow");
            keyframe.follow.iter().try_for_each(|follow| subject.check_follow(&key, follow))?;
        }
        Ok((Self::new(gpu, run, subject, scene.look.clone())?, scene))
    }

    pub fn frozen(gpu: &Gpu, frozen: Frozen) -> Result<Self, CaptureError> {
        let Frozen { bodies, subject, moment, trails, traced, look, label } = frozen;
        let mut pane = Self { trails, label, ..Self::new(gpu, Run::frozen(bodies, moment), subject, look)? };
        pane.renderer.highlight(&traced);
        Ok(pane)
    }

    /// Moves the bodies on to `time`. `passing` hears of times on the way, and may stop it.
    pub fn advance(
        &mut self,
        time: f64,
        passing: &dyn Fn(f64) -> Result<(), CaptureError>,
    ) -> Result<(), CaptureError> {
        // Trails are sampled on a fixed grid of times, so they are the same whichever frame comes first.
        if self.look.trails > 0.0 && self.renderer.subject().has_trails() {
            let (start, interval) = (*self.run.span().start(), Trails::interval(self.look.trails));
            let from = (time - self.look.trails).max(self.moment.time);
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
        passing(self.moment.time)?;
        if time > self.moment.time {
            while !self.run.advance(time, PROGRESS_INTERVAL).block_on()? {
                passing(self.run.time())?;
            }
            self.moment = self.run.moment(time).block_on()?;
            self.survey = self.renderer.subject().survey(&self.gpu, &self.moment.buffers, time).block_on()?;
        }
        Ok(())
    }

    /// The shot of the present moment, and the renderer to draw it with.
    pub fn shot<'a>(&'a mut self, camera: &'a Camera, look: &'a LookSettings) -> (Shot<'a>, &'a mut Renderer) {
        let Self { moment, survey, trails, renderer, .. } = self;
        (Shot { bodies: &moment.buffers, survey, camera, look, trails }, renderer)
    }
}
