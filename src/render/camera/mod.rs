//! A camera that circles a point, which may move with a galaxy or a body, or that rides on a body and looks at it.

mod seeing;

use glam::{DVec2, DVec3};

use super::Survey;
use crate::settings::{CameraSettings, Follow, Projection, Stereo, View, WIDTH_RANGE};

/// The width of a camera that rides on a body, over its galaxy's radius. What is nearer than that fades away.
const RIDING_WIDTH: f64 = 0.004;
/// The degrees of a dome or a sphere that an audience takes in without turning.
const FRONT_OF_SPHERE: f64 = 90.0;

/// Where a picture is seen from. Angles are in degrees and lengths in the bodies' units.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// The turn about the z axis.
    pub azimuth: f64,
    /// The height above the x-y plane.
    pub elevation: f64,
    /// The picture's anticlockwise turn about the line of sight.
    pub roll: f64,
    /// The length across the picture at the target.
    pub width: f64,
    /// The target, measured from what is followed.
    pub offset: DVec3,
    /// What the camera moves with.
    pub follow: Follow,
    /// How depth affects the picture.
    pub projection: Projection,
    /// As in the settings; [`Camera::angle`] fills in the default.
    pub field_of_view: Option<f64>,
    /// As in the settings; [`Camera::elevation_on_dome`] fills in the default.
    pub dome_elevation: Option<f64>,
    /// What the camera rides on. It then looks at its target, whatever its azimuth, elevation and width.
    pub stand_at: Option<Follow>,
    pub stereo: Stereo,
    /// -1 for the left eye's picture, 1 for the right's, and otherwise 0.
    pub(super) eye: f64,
    /// Where the followed thing was at the last survey.
    pub(crate) anchor: DVec3,
    /// The same for what it rides on, and the camera's width there.
    pub(super) standpoint: Option<(DVec3, f64)>,
    /// Whether it stands in for one that rides.
    pub(super) is_placed: bool,
}

/// The azimuth and elevation of a camera that is this way from its target.
fn facing(back: DVec3) -> (f64, f64) {
    (back.x.atan2(-back.y).to_degrees(), back.z.clamp(-1.0, 1.0).asin().to_degrees())
}

impl Camera {
    /// The camera that the settings describe, for a picture `aspect` times as wide as it is high.
    pub fn new(settings: &CameraSettings, survey: &Survey, aspect: f64) -> Self {
        let follow = settings.followed();
        let mut camera = Self {
            azimuth: settings.azimuth,
            elevation: settings.elevation,
            roll: settings.roll,
            width: settings.width.unwrap_or(1.0),
            offset: settings.center.unwrap_or_default(),
            anchor: DVec3::ZERO,
            follow,
            projection: settings.projection,
            field_of_view: settings.field_of_view,
            dome_elevation: settings.dome_elevation,
            stand_at: settings.stand_at.clone(),
            stereo: settings.stereo,
            eye: 0.0,
            standpoint: None,
            is_placed: false,
        };
        camera.track(survey);
        if let Some(view) = settings.view {
            camera.turn_to(view, survey);
        }
        if settings.width.is_none() {
            camera.fit(survey, aspect);
        }
        camera
    }

    /// The settings that give this camera again.
    pub fn settings(&self) -> CameraSettings {
        CameraSettings {
            view: None,
            azimuth: self.azimuth,
            elevation: self.elevation,
            roll: self.roll,
            width: Some(self.width),
            center: Some(self.offset).filter(|offset| *offset != DVec3::ZERO),
            follow: Some(self.follow.clone()),
            projection: self.projection,
            field_of_view: self.field_of_view.map(|angle| angle.min(*self.projection.angles().end())),
            dome_elevation: self.dome_elevation,
            stand_at: self.stand_at.clone(),
            stereo: self.stereo,
        }
    }

    /// The point in the middle of the picture.
    pub fn target(&self) -> DVec3 {
        self.anchor + self.offset
    }

    /// Moves with what is followed.
    pub fn track(&mut self, survey: &Survey) {
        self.anchor = survey.locate(&self.follow);
        let width = || RIDING_WIDTH * survey.sample().largest_radius();
        self.standpoint = self.stand_at.as_ref().map(|body| (survey.locate(body), width()));
    }

    /// Moves the target a share of the way to where something else is. A camera that rides turns evenly.
    pub fn glide(&mut self, anchor: DVec3, share: f64) {
        let mut shift = share * (anchor - self.anchor);
        if let Some((eye, _)) = self.standpoint {
            let [from, to] = [self.target(), anchor + self.offset].map(|target| (target - eye).try_normalize());
            let turned = from.zip(to).map(|(from, to)| from.rotate_towards(to, share * from.angle_between(to)));
            shift = turned.map_or(shift, |turned| eye + turned * eye.distance(self.target()) - self.target());
        }
        self.offset += shift;
    }

    /// Centres on something and follows it; for `Follow::None`, stays where it is.
    pub fn set_follow(&mut self, follow: Follow, survey: &Survey) {
        self.offset = if follow == Follow::None { self.target() } else { DVec3::ZERO };
        self.follow = follow;
        self.track(survey);
    }

    /// Changes the lens. Between a flat one and a sphere, what filled the one fills the front of the other.
    pub fn set_projection(&mut self, projection: Projection) {
        if projection.is_spherical() || self.projection.is_spherical() {
            let before = self.widening();
            (self.projection, self.field_of_view) = (projection, None);
            self.zoom(self.widening() / before);
        }
        self.projection = projection;
    }

    /// Takes the nearest field of view that the lens can have.
    pub fn set_angle(&mut self, angle: f64) {
        let (least, most) = self.projection.angles().into_inner();
        self.field_of_view = Some(angle.max(least).min(most));
    }

    /// Centres on the bodies, or on what is followed, and fits them in the picture.
    pub fn frame(&mut self, survey: &Survey, aspect: f64) {
        self.track(survey);
        self.offset = if self.follow == Follow::None { survey.locate(&Follow::Center) } else { DVec3::ZERO };
        self.fit(survey, aspect);
    }

    fn fit(&mut self, survey: &Survey, aspect: f64) {
        self.width = survey.width_to_frame(&self.follow, self.target(), self.axes(), aspect);
        self.zoom(self.widening());
    }

    /// Its width over that of the part that an audience attends to.
    fn widening(&self) -> f64 {
        if self.projection.is_spherical() { (self.angle() / FRONT_OF_SPHERE).max(1.0) } else { 1.0 }
    }

    /// Looks along a named line of sight.
    pub fn turn_to(&mut self, view: View, survey: &Survey) {
        let spin = || survey.spin(&self.follow);
        (self.azimuth, self.elevation) = match view {
            View::Z => (0.0, 90.0),
            View::Y => (0.0, 0.0),
            View::X => (90.0, 0.0),
            View::FaceOn => facing(spin()),
            // A quarter turn down from face-on leaves the spin pointing up the picture.
            View::EdgeOn => (facing(spin()).0, facing(spin()).1 - 90.0),
        };
    }

    /// Circles the target, or looks around from what it rides on.
    pub fn orbit(&mut self, azimuth: f64, elevation: f64) {
        if let Some((eye, _)) = self.standpoint.filter(|(eye, _)| *eye != self.target()) {
            let mut turned = self.placed();
            (turned.azimuth, turned.elevation) =
                (turned.azimuth - azimuth, (turned.elevation - elevation).clamp(-89.0, 89.0));
            self.offset = eye - turned.axes().z_axis * eye.distance(self.target()) - self.anchor;
            return;
        }
        self.azimuth = (self.azimuth + azimuth) % 360.0;
        self.elevation = (self.elevation + elevation) % 360.0;
    }

    /// Drags the picture right and down by a fraction of its width.
    pub fn pan(&mut self, drag: DVec2) {
        if self.standpoint.is_some() {
            return self.orbit(-drag.x * self.angle(), drag.y * self.angle());
        }
        self.offset -= self.axes() * DVec3::new(drag.x, -drag.y, 0.0) * self.width;
    }

    /// Multiplies the width by `factor`, so that less than 1 moves closer.
    pub fn zoom(&mut self, factor: f64) {
        if factor > 0.0 {
            self.width = (self.width * factor).clamp(*WIDTH_RANGE.start(), *WIDTH_RANGE.end());
        }
    }
}
