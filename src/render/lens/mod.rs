//! Lenses: the one place where a point in front of the camera becomes a place in the picture.
//!
//! To add one, write its [`Lens`] here and its twin in `shaders/render/lenses/`, and name it in [`of`].
//! The tests then hold the two to each other.

mod orthographic;
mod perspective;
mod spherical;
#[cfg(test)]
mod tests;

use glam::{DVec2, DVec3};

use crate::gpu::{Shader, shader};
use crate::settings::Projection;
pub use spherical::Sphere;
use spherical::Spherical;

/// The lens that makes a projection.
pub(super) fn of(projection: Projection) -> &'static dyn Lens {
    match projection {
        Projection::Perspective => &perspective::Perspective,
        Projection::Orthographic => &orthographic::Orthographic,
        Projection::Fisheye => &Spherical::Fisheye,
        Projection::Equirectangular => &Spherical::Equirectangular,
    }
}

/// How a lens is set for one picture. Angles are in radians.
#[derive(Clone, Copy, Debug)]
pub(super) struct Optics {
    pub field_of_view: f64,
    /// From the line of sight up to the middle of the picture.
    pub tilt: f64,
    /// The picture's width over its height.
    pub aspect: f64,
    /// How far to the right the eye is, over the target's distance.
    pub parallax: f64,
    /// Whether a pinhole keeps surfaces as bright towards its edges. Stored pictures from outside are dimmed there.
    pub is_even: bool,
}

/// One projection.
///
/// It takes points in view space: right, up and towards the viewer from the camera's target, in units of the
/// camera's width.
pub(super) trait Lens {
    /// The WGSL files with the functions that `lens.wgsl` asks for.
    fn shaders(&self) -> Vec<Shader>;

    /// The camera's width over its distance from the target; 0 if it is infinitely far away.
    fn convergence(&self, optics: Optics) -> f64;

    /// Radians of sky per picture width, in the middle of the picture.
    fn angular_scale(&self, optics: Optics) -> f64;

    /// How a point is seen in a picture that is `pixels` wide; `None` if it cannot be.
    fn project(&self, point: DVec3, optics: Optics, pixels: f64) -> Option<Seen>;

    /// The point as far away as the target that is seen at `place`, in picture widths from the middle.
    fn unproject(&self, place: DVec2, optics: Optics) -> DVec3;

    /// Half of the part of the picture that it fills, in picture widths.
    fn field(&self, _: Optics) -> DVec2 {
        DVec2::splat(1e6)
    }
}

/// What a lens makes of a point.
#[derive(Clone, Copy, Debug)]
pub(super) struct Seen {
    /// In pixels, right and down from the middle of the picture.
    pub place: DVec2,
    /// The local scale: how many of the camera's widths a picture width spans there.
    #[cfg_attr(not(test), expect(dead_code, reason = "the tests hold the shaders to it"))]
    pub footprint: f64,
}

/// Gives a shader `see` and the rest of `lens.wgsl`.
pub(super) fn with_lens(shader: Shader, projection: Projection) -> Shader {
    of(projection).shaders().into_iter().fold(shader.with(shader!("render/lens")), Shader::with)
}
