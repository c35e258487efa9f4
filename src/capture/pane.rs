//! One run in a picture, and what draws it.

use std::sync::Arc;
use std::time::Duration;

use super::CaptureError;
use super::layout::Pictured;
use crate::bodies::Bodies;
use crate::gpu::Gpu;
use crate::render::{Camera, Renderer, Shot, Subject, Survey, Trails};
use crate::run::{Moment, Rewinder, Run};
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
    /// The longest that the trails are ever drawn.
    pub trail_length: f64,
    /// The rows of the traced stars.
    pub traced: Arc<Vec<usize>>,
    rewinder: Rewinder,
}

impl Pane {
    async fn new(gpu: &Gpu, mut run: Run, subject: Arc<Subject>, look: LookSettings) -> Result<Self, CaptureError> {
        let moment = run.moment(run.time()).await?;
        let survey = subject.survey(gpu, &moment.buffers, moment.time).await?;
        let (renderer, trails) = (Renderer::new(gpu, subject)?, Trails::default());
        let (trail_length, traced, rewinder) = (look.trails, Arc::default(), Rewinder::default());
        Ok(Self {
            gpu: gpu.clone(),
            run,
            renderer,
            look,
            label: None,
            moment,
            survey,
            trails,
            trail_length,
            traced,
            rewinder,
        })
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
        named.check_film(&scene.film)?;
        Ok((Self::new(gpu, run, subject, scene.look.clone()).await?, scene))
    }

    pub async fn frozen(gpu: &Gpu, moments: Vec<Frozen>) -> Result<Vec<Self>, CaptureError> {
        let mut panes = Vec::new();
        for Frozen { bodies, subject, moment, trails, traced, look, label } in moments {
            let pane = Self::new(gpu, Run::frozen(bodies, moment), subject, look).await?;
            panes.push(Self { trails, label, traced: Arc::new(traced), ..pane });
        }
        let nothing = || CaptureError::Refused("there is nothing to make a picture of".into());
        Some(panes).filter(|panes| !panes.is_empty()).ok_or_else(nothing)
    }

    /// Lets it come back to this moment, and to any later one.
    pub async fn allow_rewinds(&mut self) -> Result<(), CaptureError> {
        Ok(self.rewinder.keep(&self.run).await?)
    }

    /// Moves the bodies to `time`. `passing` hears of times on the way, and may stop it.
    pub async fn advance(
        &mut self,
        time: f64,
        scene: &Scene,
        passing: &dyn Fn(f64) -> Result<(), CaptureError>,
    ) -> Result<(), CaptureError> {
        // Trails are sampled on a fixed grid of times, so they are the same whichever frame comes first.
        if self.trail_length > 0.0 && self.renderer.subject().has_trails() {
            let (start, interval) = (*self.run.span().start(), Trails::interval(self.trail_length));
            if time < self.moment.time {
                self.go_to((time - self.trail_length).max(start), scene, passing).await?;
                self.trails = Trails::default();
            }
            let from = (time - self.trail_length).max(self.moment.time);
            let first = ((from - start) / interval).floor();
            let stops = (0..=Trails::MOMENTS + 2).map(|stop| start + (first + f64::from(stop)) * interval);
            for stop in stops.filter(|stop| (from..time).contains(stop)) {
                self.go_to(stop, scene, passing).await?;
                self.trails.record(&self.survey, self.trail_length);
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
        if time != self.moment.time {
            let count = self.run.first_bodies().len();
            let has_gone_back = self.rewinder.rewind(&mut self.run, time).await?;
            while let Some(stop) = Rewinder::next_stop(&self.run, time).filter(|_| has_gone_back) {
                self.step_to(stop, passing).await?;
                self.rewinder.keep(&self.run).await?;
            }
            self.step_to(time, passing).await?;
            self.moment = self.run.moment(time).await?;
            if self.run.first_bodies().len() != count {
                self.renderer = Renderer::new(&self.gpu, Arc::new(scene.subject(self.run.first_bodies())))?;
            }
            self.survey = self.renderer.subject().survey(&self.gpu, &self.moment.buffers, time).await?;
        }
        Ok(())
    }

    async fn step_to(
        &mut self,
        time: f64,
        passing: &dyn Fn(f64) -> Result<(), CaptureError>,
    ) -> Result<(), CaptureError> {
        while !self.run.advance(time, PROGRESS_INTERVAL).await? {
            passing(self.run.time())?;
        }
        Ok(())
    }

    pub fn mark_traced(&mut self, are_marked: bool) {
        self.renderer.highlight(if are_marked { &self.traced } else { &[] });
    }

    pub fn pictured<'a>(&'a self, camera: &'a Camera, look: &'a LookSettings) -> Pictured<'a> {
        let shot = Shot { bodies: &self.moment.buffers, survey: &self.survey, camera, look, trails: &self.trails };
        Pictured { shot, subject: self.renderer.subject(), label: self.label.as_deref() }
    }

    /// The shot of the present moment, and the renderer to draw it with.
    pub fn shot<'a>(&'a mut self, camera: &'a Camera, look: &'a LookSettings) -> (Shot<'a>, &'a mut Renderer) {
        let Self { moment, survey, trails, renderer, .. } = self;
        (Shot { bodies: &moment.buffers, survey, camera, look, trails }, renderer)
    }
}
