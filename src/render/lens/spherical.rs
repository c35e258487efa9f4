//! Lenses that see all round: a fisheye for a dome, and longitude against latitude for a 360° player.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use glam::{DMat3, DVec2, DVec3, Vec3Swizzles};

use super::perspective::NEAREST;
use super::{Lens, Optics, Seen};
use crate::gpu::{Shader, shader};
use crate::settings::Projection;

/// As in `equirectangular.wgsl`.
const LEAST_COSINE: f64 = 1e-3;
/// The middle of the words on a dome, from its zenith. They then stay between 10° and 60° above its horizon.
const WORDS_FROM_ZENITH: f64 = 55.0 * PI / 180.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spherical {
    Fisheye,
    Equirectangular,
}

impl Optics {
    /// The largest angle from a fisheye's middle that is drawn. Blobs from beyond its rim spill in.
    pub fn reach(self) -> f64 {
        0.5 * self.field_of_view + 0.5
    }

    /// From view space to right, up and ahead of the picture's middle.
    fn tilted(self) -> DMat3 {
        let (sin, cos) = self.tilt.sin_cos();
        DMat3::from_cols(DVec3::X, DVec3::new(0.0, cos, sin), DVec3::new(0.0, sin, -cos))
    }
}

impl Spherical {
    /// Radians right and down from the middle, and the factor on areas.
    fn flatten(self, direction: DVec3, optics: Optics) -> Option<(DVec2, f64)> {
        if self == Self::Equirectangular {
            let level = direction.xz().length();
            let angles = DVec2::new(direction.x.atan2(direction.z), -direction.y.atan2(level));
            return Some((angles, 1.0 / level.max(LEAST_COSINE)));
        }
        let aside = direction.xy().length().max(1e-12);
        let angle = aside.atan2(direction.z);
        (angle < optics.reach()).then(|| (DVec2::new(direction.x, -direction.y) * angle / aside, angle / aside))
    }

    fn unflatten(self, angles: DVec2) -> DVec3 {
        if self == Self::Equirectangular {
            let ((sin, cos), (down, level)) = (angles.x.sin_cos(), angles.y.sin_cos());
            return DVec3::new(level * sin, -down, level * cos);
        }
        let (aside, ahead) = angles.length().sin_cos();
        (aside * DVec2::new(angles.x, -angles.y).normalize_or_zero()).extend(ahead)
    }

    /// The angles across and down the part of the picture that is filled.
    fn span(self, optics: Optics) -> DVec2 {
        if self == Self::Fisheye { DVec2::splat(optics.field_of_view) } else { DVec2::new(TAU, PI) }
    }
}

impl Lens for Spherical {
    fn shaders(&self) -> Vec<Shader> {
        let spherical = shader!("render/lenses/spherical");
        match self {
            Self::Fisheye => vec![spherical, shader!("render/lenses/fisheye"), shader!("render/lenses/edged")],
            Self::Equirectangular => vec![spherical, shader!("render/lenses/equirectangular")],
        }
    }

    /// At the target's distance, the camera's width spans all that is filled.
    fn convergence(&self, optics: Optics) -> f64 {
        self.span(optics).x
    }

    fn angular_scale(&self, optics: Optics) -> f64 {
        (self.span(optics) * DVec2::new(1.0, optics.aspect)).max_element()
    }

    fn project(&self, point: DVec3, optics: Optics, pixels: f64) -> Option<Seen> {
        let (convergence, scale) = (self.convergence(optics), self.angular_scale(optics));
        let ray = point * convergence - DVec3::Z;
        let distance = Some(ray.length()).filter(|distance| (NEAREST..f64::INFINITY).contains(distance))?;
        let from_eye = ray - optics.parallax / distance * DVec3::new(-ray.z, 0.0, ray.x);
        let (angles, stretch) = self.flatten(optics.tilted() * from_eye.normalize(), optics)?;
        Some(Seen { place: angles / scale * pixels, footprint: distance * scale / convergence / stretch.sqrt() })
    }

    fn unproject(&self, place: DVec2, optics: Optics) -> DVec3 {
        let direction = optics.tilted().transpose() * self.unflatten(place * self.angular_scale(optics));
        (direction + DVec3::Z) / self.convergence(optics)
    }

    fn field(&self, optics: Optics) -> DVec2 {
        0.5 * self.span(optics) / self.angular_scale(optics)
    }
}

/// The sky of a spherical picture, as its audience has it. Directions run right, up and ahead of the picture's middle.
#[derive(Clone, Copy, Debug)]
pub struct Sphere {
    lens: Spherical,
    optics: Optics,
    size: DVec2,
}

impl Sphere {
    pub(in crate::render) fn new(projection: Projection, optics: Optics, size: DVec2) -> Option<Self> {
        let lens = if projection == Projection::Fisheye { Spherical::Fisheye } else { Spherical::Equirectangular };
        projection.is_spherical().then_some(Self { lens, optics, size })
    }

    pub fn pixels_per_radian(&self) -> f64 {
        self.size.x / self.lens.angular_scale(self.optics)
    }

    /// Of a place in pixels from the top left; `None` where the lens leaves the picture black.
    pub fn direction(&self, pixel: DVec2) -> Option<DVec3> {
        let angles = (pixel - 0.5 * self.size) / self.pixels_per_radian();
        let out = if self.lens == Spherical::Fisheye { DVec2::splat(angles.length()) } else { angles.abs() };
        out.cmple(0.5 * self.lens.span(self.optics)).all().then(|| self.lens.unflatten(angles))
    }

    pub fn pixel(&self, direction: DVec3) -> Option<DVec2> {
        let (angles, _) = self.lens.flatten(direction.normalize(), self.optics)?;
        Some(0.5 * self.size + angles * self.pixels_per_radian())
    }

    /// What is over the audience's heads.
    pub fn zenith(&self) -> DVec3 {
        if self.lens == Spherical::Fisheye { DVec3::Z } else { DVec3::Y }
    }

    /// Where words are put, and a factor on their size that keeps them within a narrow fisheye.
    pub fn front(&self) -> (DVec3, f64) {
        let share = (0.5 * self.lens.span(self.optics).x / FRAC_PI_2).min(1.0);
        let down = if self.lens == Spherical::Fisheye { share * WORDS_FROM_ZENITH } else { 0.0 };
        (self.lens.unflatten(down * DVec2::Y), share)
    }
}
