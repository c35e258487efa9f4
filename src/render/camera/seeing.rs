//! What a camera sees, and where in the picture.

use glam::{DMat3, DVec2, DVec3, UVec2};

use super::{Camera, facing};
use crate::render::Survey;
use crate::render::lens::{self, Optics, Seen, Sphere};
use crate::settings::{Follow, Projection, Stereo, Style};

/// Half the distance between the eyes, over that to the target.
const PARALLAX: f64 = 1.0 / 60.0;

impl Camera {
    /// The directions to the right, up and towards the viewer, as columns.
    pub fn axes(&self) -> DMat3 {
        DMat3::from_rotation_z(self.azimuth.to_radians())
            * DMat3::from_rotation_x((90.0 - self.elevation).to_radians())
            * DMat3::from_rotation_z(-self.roll.to_radians())
    }

    /// The field of view.
    pub fn angle(&self) -> f64 {
        let usual = match self.projection {
            Projection::Equirectangular => return 360.0,
            Projection::Fisheye => 180.0,
            _ if self.stand_at.is_some() => 90.0,
            _ => 40.0,
        };
        self.field_of_view.unwrap_or(usual).min(*self.projection.angles().end())
    }

    /// How far above the front of a dome's horizon the line of sight appears. By default it is well within a narrow fisheye.
    pub fn elevation_on_dome(&self) -> f64 {
        self.dome_elevation.unwrap_or(90.0 - self.angle().min(180.0) / 3.0)
    }

    /// Whether lengths at the target have one scale all across the picture.
    pub fn has_scale(&self) -> bool {
        !self.projection.is_spherical() && self.standpoint.is_none()
    }

    pub(in crate::render) fn optics(&self, size: DVec2) -> Optics {
        let tilt = if self.projection == Projection::Fisheye { 90.0 - self.elevation_on_dome() } else { 0.0 };
        Optics {
            field_of_view: self.angle().to_radians(),
            tilt: tilt.to_radians(),
            aspect: size.x / size.y,
            parallax: self.eye * PARALLAX,
            is_even: self.is_placed,
        }
    }

    /// The sky of a picture of this size, if it is for a dome or a 360° player.
    pub(crate) fn sphere(&self, size: UVec2) -> Option<Sphere> {
        Sphere::new(self.projection, self.optics(size.as_dvec2()), size.as_dvec2())
    }

    /// The camera that takes a picture in this style. A map has one scale at every depth, and is seen from outside.
    pub fn for_style(&self, style: Style) -> Self {
        let (projection, stereo) = (Projection::Orthographic, Stereo::None);
        match style {
            Style::Map => Self { projection, stereo, stand_at: None, standpoint: None, ..self.clone() },
            _ => self.clone(),
        }
    }

    /// A camera that takes the same picture, and if this one rides on a body circles a point just in front of that.
    pub(in crate::render) fn placed(&self) -> Self {
        let Some((eye, width)) = self.standpoint else { return self.clone() };
        // One that follows what it rides on looks along its own angles.
        let back = (eye - self.target()).try_normalize();
        let (azimuth, elevation) = back.map_or((self.azimuth, self.elevation), facing);
        let projection = if self.projection.is_spherical() { self.projection } else { Projection::Perspective };
        let (field_of_view, offset, follow) = (Some(self.angle()), DVec3::ZERO, Follow::None);
        let (stand_at, standpoint) = (None, None);
        let mut camera = Self {
            azimuth,
            elevation,
            width,
            offset,
            follow,
            projection,
            field_of_view,
            stand_at,
            standpoint,
            is_placed: true,
            ..*self
        };
        let distance = width / lens::of(projection).convergence(camera.optics(DVec2::ONE));
        camera.anchor = eye - camera.axes().z_axis * distance;
        camera
    }

    fn size_for_an_eye(&self, size: [u32; 2]) -> UVec2 {
        let [across, down] = self.stereo.grid();
        // The two halves of an odd size overlap, and so leave no gap.
        UVec2::new(size[0].div_ceil(across), size[1].div_ceil(down))
    }

    /// Each eye's camera, with the corner and the size of its part of a picture. Without stereo there is one.
    pub(crate) fn eyes(&self, size: [u32; 2]) -> Vec<(Self, UVec2, UVec2)> {
        let own = self.size_for_an_eye(size);
        let last = UVec2::from(size) - own;
        let eye = |eye, corner| (Self { eye, stereo: Stereo::None, ..self.clone() }, corner, own);
        match self.stereo {
            Stereo::None => vec![eye(self.eye, UVec2::ZERO)],
            _ => vec![eye(-1.0, UVec2::ZERO), eye(1.0, last)],
        }
    }

    /// What the lens makes of a point, in a picture of this size.
    pub(in crate::render) fn see(&self, point: DVec3, size: DVec2) -> Option<Seen> {
        if self.standpoint.is_some() {
            return self.placed().see(point, size);
        }
        let in_view = self.axes().transpose() * (point - self.target()) / self.width;
        lens::of(self.projection).project(in_view, self.optics(size), size.x)
    }

    /// Where a point falls, in pixels from the top left; `None` if it cannot be seen. In stereo it is in the first picture.
    pub fn project(&self, point: DVec3, size: [u32; 2]) -> Option<DVec2> {
        let size = self.size_for_an_eye(size).as_dvec2();
        self.see(point, size).map(|seen| 0.5 * size + seen.place)
    }

    /// Whether a place is in the part of the picture that the lens fills.
    pub(in crate::render) fn fills(&self, pixel: DVec2, size: [u32; 2]) -> bool {
        let size = self.size_for_an_eye(size);
        let is_in_frame = pixel.cmpge(DVec2::ZERO).all() && pixel.cmple(size.as_dvec2()).all();
        self.sphere(size).map_or(is_in_frame, |sphere| sphere.direction(pixel).is_some())
    }

    /// Whether any of the sampled light falls in the picture.
    pub fn sees_light(&self, survey: &Survey, size: [u32; 2]) -> bool {
        survey.lights().filter_map(|at| self.project(at, size)).any(|pixel| self.fills(pixel, size))
    }

    /// Whether it has neither a fair share of the light in the picture, nor a galaxy or a body that it follows.
    pub fn has_lost_its_subject(&self, survey: &Survey, size: [u32; 2]) -> bool {
        let sees = |at: &DVec3| self.project(*at, size).is_some_and(|pixel| self.fills(pixel, size));
        let is_particular = matches!(self.follow, Follow::Named(_) | Follow::Body(_));
        if self.stand_at.is_some() || (is_particular && sees(&self.anchor)) {
            return false;
        }
        let lights = Vec::from_iter(survey.lights());
        let tried = lights.iter().step_by(lights.len() / 400 + 1);
        let fair_share = tried.len() / 100;
        tried.filter(|at| sees(at)).nth(fair_share).is_none()
    }

    /// Where it is. One with parallel rays is put where it would be in perspective.
    pub fn position(&self) -> DVec3 {
        let camera = self.placed();
        let projection = if camera.projection.is_spherical() { camera.projection } else { Projection::Perspective };
        camera.target()
            + camera.axes().z_axis * camera.width / lens::of(projection).convergence(camera.optics(DVec2::ONE))
    }

    /// The point under a pixel, as far away as the target.
    pub fn unproject(&self, pixel: DVec2, size: [u32; 2]) -> DVec3 {
        let (camera, size) = (self.placed(), self.size_for_an_eye(size).as_dvec2());
        let in_view = lens::of(camera.projection).unproject((pixel - 0.5 * size) / size.x, camera.optics(size));
        let point = camera.target() + camera.axes() * in_view * camera.width;
        let further = |(eye, _): (DVec3, f64)| {
            eye + (point - eye) * (eye.distance(self.target()) / eye.distance(camera.target())).max(1.0)
        };
        self.standpoint.map_or(point, further)
    }
}
