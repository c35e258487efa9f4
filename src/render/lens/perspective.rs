//! A pinhole camera: nearer things are larger, and straight lines stay straight.

use glam::{DVec2, DVec3};

use super::{Lens, Seen};
use crate::gpu::{Shader, shader};

/// As in `lens.wgsl`.
const NEAREST: f64 = 1e-3;

pub struct Perspective;

impl Lens for Perspective {
    fn shader(&self) -> Shader {
        shader!("render/lenses/perspective")
    }

    fn convergence(&self, field_of_view: f64) -> f64 {
        self.angular_scale(field_of_view)
    }

    fn angular_scale(&self, field_of_view: f64) -> f64 {
        2.0 * (0.5 * field_of_view).tan()
    }

    fn project(&self, point: DVec3, field_of_view: f64, pixels: f64) -> Option<Seen> {
        let distance = 1.0 - point.z * self.convergence(field_of_view);
        let place = DVec2::new(point.x, -point.y) * pixels / distance;
        (distance > NEAREST).then_some(Seen { place, footprint: distance })
    }

    fn unproject(&self, place: DVec2, _: f64) -> DVec3 {
        DVec3::new(place.x, -place.y, 0.0)
    }
}
