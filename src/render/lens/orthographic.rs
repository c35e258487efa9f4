//! One scale at every depth: perspective from infinitely far away.

use glam::{DVec2, DVec3};

use super::perspective::Perspective;
use super::{Lens, Optics, Seen};
use crate::gpu::Shader;

pub struct Orthographic;

impl Lens for Orthographic {
    /// Perspective's shader is exact at a convergence of 0. One with the constants folded in would let a
    /// driver fuse other multiplications, and so round stored pictures differently.
    fn shaders(&self) -> Vec<Shader> {
        Perspective.shaders()
    }

    fn convergence(&self, _: Optics) -> f64 {
        0.0
    }

    /// Parallel rays would all meet one point of the sky, so the sky is drawn in perspective.
    fn angular_scale(&self, optics: Optics) -> f64 {
        Perspective.angular_scale(optics)
    }

    fn project(&self, point: DVec3, optics: Optics, pixels: f64) -> Option<Seen> {
        point.is_finite().then_some(Seen {
            place: DVec2::new(point.x - optics.parallax * point.z, -point.y) * pixels,
            footprint: 1.0,
        })
    }

    fn unproject(&self, place: DVec2, optics: Optics) -> DVec3 {
        Perspective.unproject(place, optics)
    }
}
