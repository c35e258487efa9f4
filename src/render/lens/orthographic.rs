//! One scale at every depth: perspective from infinitely far away.

use glam::{DVec2, DVec3};

use super::perspective::Perspective;
use super::{Lens, Seen};
use crate::gpu::Shader;

pub struct Orthographic;

impl Lens for Orthographic {
    /// Perspective's shader is exact at a convergence of 0. One with the constants folded in would let a
    /// driver fuse other multiplications, and so round stored pictures differently.
    fn shader(&self) -> Shader {
        Perspective.shader()
    }

    fn convergence(&self, _: f64) -> f64 {
        0.0
    }

    /// Parallel rays would all meet one point of the sky, so the sky is drawn in perspective.
    fn angular_scale(&self, field_of_view: f64) -> f64 {
        Perspective.angular_scale(field_of_view)
    }

    fn project(&self, point: DVec3, _: f64, pixels: f64) -> Option<Seen> {
        point.is_finite().then_some(Seen { place: DVec2::new(point.x, -point.y) * pixels, footprint: 1.0 })
    }

    fn unproject(&self, place: DVec2, field_of_view: f64) -> DVec3 {
        Perspective.unproject(place, field_of_view)
    }
}
