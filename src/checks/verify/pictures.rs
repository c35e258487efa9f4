//! A small picture in each look, against sums on the CPU.

use glam::{DVec2, DVec3};

use super::Trial;
use crate::checks::fixed_view::{FixedView, ball, moments};
use crate::gpu::{Gpu, GpuError};
use crate::settings::{MapQuantity, Projection, Style};

/// Each look has its own tolerance, so the error here is the worst look's share of its own.
pub(super) fn trials(gpu: &Gpu) -> Vec<Trial> {
    let gpu = gpu.clone();
    vec![Trial::new("a picture in each look, as a share of its tolerance", 1.0, async move || {
        let checks = check_pictures(&gpu).await?;
        match checks.iter().find(|check| check.error.is_nan() || check.error > check.tolerance) {
            Some(check) => Err(format!("{} is off by {:.1e}", check.name, check.error).into()),
            None => Ok(checks.iter().map(|check| check.error / check.tolerance).fold(0.0, f64::max)),
        }
    })]
}

/// One comparison of a picture with what it should hold.
#[derive(Clone, Debug)]
struct PictureCheck {
    /// What was drawn.
    name: &'static str,
    /// The largest relative error in the picture's total and its centroid.
    error: f64,
    /// The most that a working driver gives.
    tolerance: f64,
}

/// Draws a small ball in each look, and compares its light, mass, place and velocity with the CPU's sums.
async fn check_pictures(gpu: &Gpu) -> Result<Vec<PictureCheck>, GpuError> {
    const SIZE: [u32; 2] = [100, 72];
    let bodies = ball(3000, DVec3::new(5.0, -3.0, 2.0), DVec3::new(0.3, 0.2, -0.7));
    let mut view = FixedView::new(gpu, &bodies, Style::Photo)?;
    (view.camera.width, view.camera.offset, view.camera.projection) =
        (7.0, DVec3::new(1.0, 0.5, 0.0), Projection::Orthographic);
    (view.look.sharp_stars, view.look.map.quantity) = (0.0, MapQuantity::Velocity);
    let pixel_area = (view.camera.width / f64::from(SIZE[0])).powi(2);
    let center = view.camera.project(bodies.center_of_mass(), SIZE).unwrap_or_default();
    // A NaN must fail, and `max` would drop it.
    let error_of = |(sum, centroid): (f64, DVec2), expected: f64| {
        let errors = [(sum * pixel_area / expected - 1.0).abs(), centroid.distance(center) / f64::from(SIZE[0])];
        errors.into_iter().map(|error| if error.is_nan() { f64::INFINITY } else { error }).fold(0.0, f64::max)
    };

    let mut checks = Vec::new();
    let light = 1.0 / view.renderer.subject().surface_brightness();
    for (name, style, tolerance) in
        [("photo", Style::Photo, 0.01), ("telescope", Style::Telescope, 0.01), ("sprites", Style::Sprites, 0.05)]
    {
        view.look.style = style;
        let picture = view.light(SIZE).await?;
        let error = error_of(moments(picture.iter().map(|pixel| pixel.element_sum() / 3.0), SIZE[0]), light);
        checks.push(PictureCheck { name, error, tolerance });
    }
    view.look.style = Style::Map;
    let grid = view.grid(SIZE).await?;
    let receding = -bodies.velocities[0].dot(view.camera.axes().z_axis);
    let mass_error = error_of(moments(grid.iter().map(|[density, _]| *density), SIZE[0]), bodies.total_mass());
    let momentum_error = error_of(moments(grid.iter().map(|[density, speed]| density * speed), SIZE[0]), receding);
    checks.push(PictureCheck { name: "map", error: mass_error.max(momentum_error), tolerance: 0.002 });
    Ok(checks)
}

#[test]
fn every_look_holds_the_light_or_mass_that_the_cpu_sums() {
    for check in pollster::block_on(check_pictures(&crate::testing::gpu())).unwrap() {
        assert!(check.error < check.tolerance, "{check:?}");
    }
}
