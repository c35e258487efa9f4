//! A pinhole camera: nearer things are larger, and straight lines stay straight.

use glam::{DVec2, DVec3};

use super::{Lens, Optics, Seen};
use crate::gpu::{Shader, shader};

/// As in `lens.wgsl`.
pub(super) const NEAREST: f64 = 1e-3;

pub struct Perspective;

impl Lens for Perspective {
    fn shaders(&self) -> Vec<Shader> {
        vec![shader!("render/lenses/perspective"), shader!("render/lenses/edged")]
    }

    fn convergence(&self, optics: Optics) -> f64 {
        self.angular_scale(optics)
    }

    fn angular_scale(&self, optics: Optics) -> f64 {
        2.0 * (0.5 * optics.field_of_view).tan()
    }

    fn project(&self, point: DVec3, optics: Optics, pixels: f64) -> Option<Seen> {
        let distance = 1.0 - point.z * self.convergence(optics);
        let place = DVec2::new(point.x - optics.parallax * point.z, -point.y) * pixels / distance;
        let slope = if optics.is_even { place / pixels * self.convergence(optics) } else { DVec2::ZERO };
        (distance > NEAREST).then_some(Seen { place, footprint: distance / slope.extend(1.0).length().sqrt() })
    }

    fn unproject(&self, place: DVec2, _: Optics) -> DVec3 {
        DVec3::new(place.x, -place.y, 0.0)
    }
}
