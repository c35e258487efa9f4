//! The scene on screen, and how it is being looked at.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::studio::{History, Studio};
use super::tiling::WayBack;
use super::unsaved::Saved;
use crate::app::action::CameraMove;
use crate::app::store::Screen;
use crate::app::worker::{Input, Opened, Status};
use crate::render::{Camera, Shot};
use crate::scene::{Comparison, PanelView, Scene};
use crate::settings::{LookSettings, Precision, Solver, Style, Trace, pane_grid};
use crate::timeline::{RunStatus, Stepping};

/// A scene's camera frames a picture of this shape.
const FRAME_ASPECT: f64 = 16.0 / 9.0;

pub struct Shown {
    /// What the panel edits. Its camera is the one that it came with, or that the film editor gave it.
    pub scene: Scene,
    /// The scene before anything was changed in the window.
    pub original: Scene,
    /// `None` for a design or a bookmark.
    pub input: Option<Input>,
    pub saved: Saved,
    /// What a bookmark or a link asks the panels to show, and a number that rises with each.
    pub bookmarked_view: Option<(u64, PanelView, Option<Screen>)>,
    /// What was guessed or changed in opening it.
    pub guesses: Vec<String>,
    pub status: Status,
    pub camera: Camera,
    /// The rows of the bodies that are being traced.
    pub traced: Arc<Vec<usize>>,
    /// The outline that picked them.
    pub(super) traced_by: Option<Trace>,
    /// There is one while the film editor is open.
    pub studio: Option<Studio>,
    pub edits: History,
    pub comparison: Option<Comparison>,
    /// Whether it is the restricted model of the designer or of a mystery.
    pub is_attempt: bool,
    /// As the scene was built, before any throw.
    pub body_count: usize,
    pub total_mass: f64,
    pub body_range: Option<RangeInclusive<usize>>,
    /// There is one after the tile size has switched the run to all pairs.
    pub way_back: Option<WayBack>,
    /// The width of the first view, as a measure of the scene's size.
    pub extent: f64,
    /// Rises whenever another scene is opened, so that panels can start afresh.
    pub opening_number: u64,
    /// Rises whenever the bodies have moved.
    pub status_number: u64,
}

impl Shown {
    pub fn new(opened: Opened, opening_number: u64) -> Self {
        let Opened { scene, notices, status, traced, .. } = opened;
        let camera = Camera::new(&scene.camera, &status.runs[0].survey, FRAME_ASPECT);
        Self {
            original: scene.clone(),
            saved: Saved::of(&scene, None),
            bookmarked_view: None,
            input: None,
            guesses: notices,
            extent: camera.width,
            camera,
            traced: Arc::new(traced.unwrap_or_default()),
            traced_by: None,
            studio: None,
            edits: History::default(),
            comparison: scene.comparison(),
            is_attempt: false,
            body_count: scene.body_count(),
            total_mass: status.runs[0].bodies.total_mass(),
            body_range: scene.body_range().filter(|_| status.playback_end.is_none()),
            way_back: None,
            opening_number,
            status_number: 0,
            scene,
            status,
        }
    }

    /// Notes where the scene was just read from.
    pub fn take_input(&mut self, input: Input) {
        self.saved = Saved::of(&self.scene, input.is_scene_file().then(|| input.name.as_ref()));
        self.input = Some(input);
    }

    /// Carries on from an earlier `version` of this scene, with the user's camera unless the scene's own has changed.
    pub fn inherit_view(&mut self, before: &Shown, version: &Scene) {
        self.opening_number = before.opening_number;
        if self.scene.camera == version.camera && self.scene.units == version.units {
            (self.camera, self.extent) = (before.camera.clone(), before.extent);
            self.camera.track(&self.status.runs[0].survey);
        }
    }

    /// Makes the scene say what is running, which a rewind or a refusal may have changed.
    pub fn take_settings_of_run(&mut self) {
        if let Some(stepping) = self.stepping().filter(|stepping| stepping.settings != self.scene.simulation) {
            self.scene.set_simulation(stepping.settings.clone());
            self.comparison = self.scene.comparison();
        }
    }

    pub fn moment_name(&self) -> String {
        format!("{}: {}", self.scene.unit_labels().moment(self.status.clock), self.scene.title)
    }

    pub fn has_atoms(&self) -> bool {
        self.scene.units.is_atomic()
    }

    pub fn is_on_tree(&self) -> bool {
        self.stepping().is_some_and(|stepping| stepping.solver.solver == Solver::Tree)
    }

    /// Whether all pairs are being summed on the GPU.
    pub fn is_tiled(&self) -> bool {
        !self.is_on_tree() && self.stepping().is_some_and(|stepping| stepping.settings.precision == Precision::Single)
    }

    pub fn is_map(&self) -> bool {
        self.scene.look.style == Style::Map
    }

    /// The look on screen.
    pub fn look(&self) -> &LookSettings {
        self.studio.as_ref().map_or(&self.scene.look, |studio| &studio.look)
    }

    /// The traced rows, unless the film does not mark them at its playhead.
    pub fn marked(&self) -> &Arc<Vec<usize>> {
        let is_off =
            |studio: &&Studio| self.scene.film.trace.as_ref().is_none_or(|it| !it.is_shown(Some(studio.second)));
        self.studio.as_ref().filter(is_off).map_or(&self.traced, |studio| &studio.no_rows)
    }

    /// The marked rows that a run has: it may have fewer bodies than the one they were selected in.
    pub fn traced_in(&self, run: usize) -> &[usize] {
        &self.marked()[..self.marked().partition_point(|&row| row < self.status.runs[run].bodies.len())]
    }

    pub fn shot<'a>(&'a self, index: usize, camera: &'a Camera) -> Shot<'a> {
        let run = &self.status.runs[index];
        Shot { bodies: &run.buffers, survey: &run.survey, camera, look: self.look(), trails: &run.trails }
    }

    /// The run that the camera follows and the panel edits.
    pub fn first(&self) -> &RunStatus {
        &self.status.runs[0]
    }

    /// `None` in a playback.
    pub fn stepping(&self) -> Option<&Stepping> {
        self.first().stepping.as_ref()
    }

    pub fn update(&mut self, status: Status) {
        let has_moved = status.clock != self.status.clock || !Arc::ptr_eq(&status.events, &self.status.events);
        self.status_number += u64::from(has_moved);
        self.status = status;
        self.camera.track(&self.status.runs[0].survey);
        self.follow_playhead();
    }

    /// The time at which playing pauses: a lesson's answer, or the last snapshot.
    pub fn next_stop(&self) -> Option<f64> {
        let answer = self.scene.lesson.as_ref().and_then(|lesson| lesson.until);
        self.status.playback_end.or(answer.filter(|&answer| answer > self.status.clock))
    }

    /// The scene to run again with something changed: with its own events, and what it can keep of the present settings.
    pub fn afresh(&self) -> Scene {
        let mut scene = self.scene.clone();
        scene.simulation.clone_from(&self.status.first_settings);
        scene.fold_opening_events();
        scene.simulation = scene.kept_on_restart(&self.scene.simulation).applied_to(&scene.simulation);
        scene
    }

    /// The scene for a file, in which settings that were chosen before the first step belong under `[simulation]`.
    pub fn to_save(&self) -> Scene {
        let mut scene = self.as_seen().unfitted();
        if scene.events != self.scene.events {
            scene.fold_opening_events();
        }
        scene
    }

    /// The scene that replays the run on screen, camera and all.
    pub fn as_seen(&self) -> Scene {
        let mut scene = self.scene.clone();
        (scene.simulation, scene.events) = (self.status.first_settings.clone(), self.status.events.to_vec());
        let own = Camera::new(&scene.camera, &self.first().subject.start(), FRAME_ASPECT);
        if self.studio.is_none() && self.camera.settings() != own.settings() {
            scene.camera = self.camera.settings();
        }
        scene
    }

    /// The camera for one run's picture. A wide picture shows more at its sides, and crops nothing.
    pub fn camera_for(&self, run: usize, size: [u32; 2]) -> Camera {
        if let Some((studio, seen)) = self.studio.as_ref().zip(self.status.runs.get(run)) {
            return studio.directions[run].camera(studio.second, &seen.survey).for_style(self.scene.look.style);
        }
        let mut camera = self.camera.for_style(self.scene.look.style);
        if !camera.projection.is_spherical() {
            let [across, down] = camera.stereo.grid();
            camera.zoom((f64::from(size[0] / across) / f64::from((size[1] / down).max(1)) / FRAME_ASPECT).max(1.0));
        }
        self.status.runs.get(run).into_iter().for_each(|run| camera.track(&run.survey));
        camera
    }

    /// Whether every picture is empty. The sample is too sparse to say so of a close-up.
    pub fn is_out_of_view(&self, size: [u32; 2]) -> bool {
        let sees = |(index, run): (usize, &RunStatus)| self.camera_for(index, size).sees_light(&run.survey, size);
        self.camera.stand_at.is_none()
            && self.camera.width > 0.5 * self.extent
            && !self.status.runs.iter().enumerate().any(sees)
    }

    pub(super) fn reset_camera(&mut self) {
        self.camera = Camera::new(&self.scene.camera, &self.first().subject.start(), FRAME_ASPECT);
        self.camera.track(&self.status.runs[0].survey);
    }

    pub fn move_camera(&mut self, movement: CameraMove, size: [u32; 2]) {
        let widening = self.camera_for(0, size).width / self.camera.width;
        let is_riding = self.camera.stand_at.is_some() && !self.is_map();
        let (camera, run) = (&mut self.camera, &self.status.runs[0]);
        match movement {
            CameraMove::Orbit(turn) => camera.orbit(turn.x, turn.y),
            CameraMove::Pan(drag) => camera.pan(drag * widening),
            CameraMove::Zoom(factor) if is_riding => camera.set_angle(camera.angle() * factor),
            // Further than this, single precision has nothing left to show.
            CameraMove::Zoom(factor) => {
                camera.zoom(factor.clamp(1e-7 * self.extent / camera.width, 1e7 * self.extent / camera.width))
            }
            CameraMove::Frame => camera.frame(&run.survey, FRAME_ASPECT),
            CameraMove::Reset => self.reset_camera(),
            CameraMove::Turn(view) => camera.turn_to(view, &run.survey),
            CameraMove::Follow(follow) => camera.set_follow(follow, &run.survey),
            CameraMove::Project(projection) => camera.set_projection(projection),
            CameraMove::Angles(angles) => [camera.azimuth, camera.elevation, camera.roll] = angles,
            CameraMove::FieldOfView(angle) => camera.set_angle(angle),
            CameraMove::DomeElevation(angle) => camera.dome_elevation = Some(angle),
            CameraMove::StandAt(body) => {
                camera.stand_at = body;
                camera.track(&run.survey);
            }
            CameraMove::Stereo(stereo) => camera.stereo = stereo,
        }
    }

    /// The size of all the runs' pictures together.
    pub fn whole_size(&self, [width, height]: [u32; 2]) -> [u32; 2] {
        let [across, down] = pane_grid(self.status.runs.len());
        [width * across, height * down]
    }
}
