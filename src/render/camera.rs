//! A camera that circles a point, which may move with a galaxy or a body.

use glam::{DMat3, DVec2, DVec3};

use super::Survey;
use super::lens::{self, Seen};
use crate::settings::{CameraSettings, Follow, Projection, Style, View, WIDTH_RANGE};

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
    /// The angle across the picture's width in perspective.
    pub field_of_view: f64,
    /// Where the followed thing was at the last survey.
    pub(crate) anchor: DVec3,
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
            anchor: survey.locate(&follow),
            follow,
            projection: settings.projection,
            field_of_view: settings.field_of_view,
        };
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
            field_of_view: self.field_of_view,
        }
    }

    /// The point in the middle of the picture.
    pub fn target(&self) -> DVec3 {
        self.anchor + self.offset
    }

    /// Moves with what is followed.
    pub fn track(&mut self, survey: &Survey) {
        self.anchor = survey.locate(&self.follow);
    }

    /// Centres on something and follows it; for `Follow::None`, stays where it is.
    pub fn set_follow(&mut self, follow: Follow, survey: &Survey) {
        self.offset = if follow == Follow::None { self.target() } else { DVec3::ZERO };
        self.follow = follow;
        self.track(survey);
    }

    /// Centres on the bodies, or on what is followed, and fits them in the picture.
    pub fn frame(&mut self, survey: &Survey, aspect: f64) {
        self.track(survey);
        self.offset = if self.follow == Follow::None { survey.locate(&Follow::Center) } else { DVec3::ZERO };
        self.fit(survey, aspect);
    }

    fn fit(&mut self, survey: &Survey, aspect: f64) {
        self.width = survey.width_to_frame(&self.follow, self.target(), self.axes(), aspect);
        self.zoom(1.0);
    }

    /// Looks along a named line of sight.
    pub fn turn_to(&mut self, view: View, survey: &Survey) {
        let spin = || survey.spin(&self.follow);
        let facing = |axis: DVec3| (axis.x.atan2(-axis.y).to_degrees(), axis.z.clamp(-1.0, 1.0).asin().to_degrees());
        (self.azimuth, self.elevation) = match view {
            View::Z => (0.0, 90.0),
            View::Y => (0.0, 0.0),
            View::X => (90.0, 0.0),
            View::FaceOn => facing(spin()),
            // A quarter turn down from face-on leaves the spin pointing up the picture.
            View::EdgeOn => (facing(spin()).0, facing(spin()).1 - 90.0),
        };
    }

    /// Circles the target.
    pub fn orbit(&mut self, azimuth: f64, elevation: f64) {
        self.azimuth = (self.azimuth + azimuth) % 360.0;
        self.elevation = (self.elevation + elevation) % 360.0;
    }

    /// Drags the picture right and down by a fraction of its width.
    pub fn pan(&mut self, drag: DVec2) {
        self.offset -= self.axes() * DVec3::new(drag.x, -drag.y, 0.0) * self.width;
    }

    /// Multiplies the width by `factor`, so that less than 1 moves closer.
    pub fn zoom(&mut self, factor: f64) {
        if factor > 0.0 {
            self.width = (self.width * factor).clamp(*WIDTH_RANGE.start(), *WIDTH_RANGE.end());
        }
    }

    /// The directions to the right, up and towards the viewer, as columns.
    pub fn axes(&self) -> DMat3 {
        DMat3::from_rotation_z(self.azimuth.to_radians())
            * DMat3::from_rotation_x((90.0 - self.elevation).to_radians())
            * DMat3::from_rotation_z(-self.roll.to_radians())
    }

    /// The camera that takes a picture in this style. A map has one scale at every depth.
    pub fn for_style(&self, style: Style) -> Self {
        let projection = if style == Style::Map { Projection::Orthographic } else { self.projection };
        Self { projection, ..self.clone() }
    }

    /// What the lens makes of a point, in a picture that is `pixels` wide.
    pub(super) fn see(&self, point: DVec3, pixels: f64) -> Option<Seen> {
        let in_view = self.axes().transpose() * (point - self.target()) / self.width;
        lens::of(self.projection).project(in_view, self.field_of_view.to_radians(), pixels)
    }

    /// Where a point falls, in pixels from the top left; `None` if it is behind the camera.
    pub fn project(&self, point: DVec3, size: [u32; 2]) -> Option<DVec2> {
        let size = DVec2::new(size[0].into(), size[1].into());
        self.see(point, size.x).map(|seen| 0.5 * size + seen.place)
    }

    /// Whether any of the sampled light falls in the picture.
    pub fn sees_light(&self, survey: &Survey, size: [u32; 2]) -> bool {
        let corner = DVec2::new(size[0].into(), size[1].into());
        survey.lights().filter_map(|at| self.project(at, size)).any(|pixel| pixel == pixel.clamp(DVec2::ZERO, corner))
    }

    /// The point under a pixel, as far away as the target.
    pub fn unproject(&self, pixel: DVec2, size: [u32; 2]) -> DVec3 {
        let size = DVec2::new(size[0].into(), size[1].into());
        let in_view =
            lens::of(self.projection).unproject((pixel - 0.5 * size) / size.x, self.field_of_view.to_radians());
        self.target() + self.axes() * in_view * self.width
    }
}
