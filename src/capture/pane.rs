//! One run in a picture, and what draws it.

use std::sync::Arc;
use std::time::Duration;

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
    async fn new(gpu: &Gpu, mut run: Run, subject: Arc<Subject>, look: LookSettings) -> Result<Self, CaptureError> {
        let moment = run.moment(run.time()).await?;
        let survey = subject.survey(gpu, &moment.buffers, moment.time).await?;
        let (renderer, trails) = (Renderer::new(gpu, subject)?, Trails::default());
        Ok(Self { gpu: gpu.clone(), run, renderer, look, label: None, moment, survey, trails })
    }

    /// Builds a scene's bodies, ready to be simulated or played back. Returns the scene with its guesses filled in.
    pub async fn open(gpu: &Gpu, scene: &Scene, notices: &mut Vec<String>) -> Result<(Self, Scene), CaptureError> {
        let setup = scene.build_for(gpu)?;
        let run = Run::open(gpu, &setup).await?;
        notices.extend(run.opening_notices(&setup));
        let (last_subject, mut scene) = (setup.final_subject(), setup.scene);
        // A snapshot that carries a scene is asked for its own moment, and not for the scene's best.
        if scene.is_snapshot() && run.time() != 0.0 {
            scene.film.still_at = None;
        }
        let subject = Arc::new(scene.subject(run.first_bodies()));
        // The look and the camera may name what is thrown in later.
        let named = last_subject.as_ref().unwrap_or(&subject);
        named.check(&scene.look, &scene.camera)?;
        for (number, keyframe) in (1..).zip(&scene.film.keyframes) {
            let key = format!("film.keyframes.{number}.follow");
            keyframe.follow.iter().try_for_each(|follow| named.check_follow(&key, follow))?;
        }
        Ok((Self::new(gpu, run, subject, scene.look.clone()).await?, scene))
    }

    pub async fn frozen(gpu: &Gpu, moments: Vec<Frozen>) -> Result<Vec<Self>, CaptureError> {
        let mut panes = Vec::new();
        for Frozen { bodies, subject, moment, trails, traced, look, label } in moments {
            let mut pane = Self { trails, label, ..Self::new(gpu, Run::frozen(bodies, moment), subject, look).await? };
            pane.renderer.highlight(&traced);
            panes.push(pane);
        }
        let nothing = || CaptureError::Refused("there is nothing to make a picture of".into());
        Some(panes).filter(|panes| !panes.is_empty()).ok_or_else(nothing)
    }

    /// Moves the bodies on to `time`. `passing` hears of times on the way, and may stop it.
    pub async fn advance(
        &mut self,
        time: f64,
        scene: &Scene,
        passing: &dyn Fn(f64) -> Result<(), CaptureError>,
    ) -> Result<(), CaptureError> {
        // Trails are sampled on a fixed grid of times, so they are the same whichever frame comes first.
        if self.look.trails > 0.0 && self.renderer.subject().has_trails() {
            let (start, interval) = (*self.run.span().start(), Trails::interval(self.look.trails));
            let from = (time - self.look.trails).max(self.moment.time);
            let first = ((from - start) / interval).floor();
            let stops = (0..=Trails::MOMENTS + 2).map(|stop| start + (first + f64::from(stop)) * interval);
            for stop in stops.filter(|stop| (from..time).contains(stop)) {
                self.go_to(stop, scene, passing).await?;
                self.trails.record(&self.survey, self.look.trails);
            }
        }
        self.go_to(time, scene, passing).await
    }

    async fn go_to(
        &mut self,
        time: f64,
        scene: &Scene,
        passing: &dyn Fn(f64) -> Result<(), CaptureError>,
    ) -> Result<(), CaptureError> {
        passing(self.moment.time)?;
        if time > self.moment.time {
            let count = self.run.first_bodies().len();
            while !self.run.advance(time, PROGRESS_INTERVAL).await? {
                passing(self.run.time())?;
            }
            self.moment = self.run.moment(time).await?;
            if self.run.first_bodies().len() != count {
                self.renderer = Renderer::new(&self.gpu, Arc::new(scene.subject(self.run.first_bodies())))?;
            }
            self.survey = self.renderer.subject().survey(&self.gpu, &self.moment.buffers, time).await?;
        }
        Ok(())
    }

    /// The shot of the present moment, and the renderer to draw it with.
    pub fn shot<'a>(&'a mut self, camera: &'a Camera, look: &'a LookSettings) -> (Shot<'a>, &'a mut Renderer) {
        let Self { moment, survey, trails, renderer, .. } = self;
        (Shot { bodies: &moment.buffers, survey, camera, look, trails }, renderer)
    }
}
