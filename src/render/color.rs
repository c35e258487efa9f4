//! Colours: those of black bodies, and ramps for quantities.

use glam::{DVec3, Vec3};

use crate::settings::{ColorBy, ColorMap, MapQuantity, MapSettings};

/// The temperature that comes out white, as in a photograph balanced on a spiral galaxy.
const WHITE_POINT: f64 = 5900.0;

/// Hues that are easy to tell apart on black, as sRGB.
pub(super) const DISTINCT: [[u8; 3]; 8] = [
    [90, 160, 255],
    [255, 150, 70],
    [110, 230, 140],
    [255, 110, 170],
    [190, 140, 255],
    [255, 225, 100],
    [90, 225, 230],
    [255, 105, 90],
];

/// A black body's colour through a telescope's red, green and blue filters, with a mean of 1.
pub(super) fn black_body(kelvin: f64) -> Vec3 {
    const FILTER_NANOMETERS: DVec3 = DVec3::new(640.0, 545.0, 440.0);
    /// hc/k, in nanometre kelvins.
    const SECOND_RADIATION_CONSTANT: f64 = 1.438_777e7;
    // Planck's law, less the factors that cancel in the ratio.
    let inverse_radiance = |kelvin: f64| (SECOND_RADIATION_CONSTANT / (FILTER_NANOMETERS * kelvin)).exp() - 1.0;
    balanced((inverse_radiance(WHITE_POINT) / inverse_radiance(kelvin)).as_vec3())
}

fn balanced(color: Vec3) -> Vec3 {
    color * 3.0 / color.element_sum()
}

/// The sRGB colour at a fraction of the way from the slowest to the fastest.
pub(super) fn speed_color(fraction: f64) -> [u8; 3] {
    colorous::TURBO.eval_continuous(0.1 + 0.8 * fraction).as_array()
}

/// The sRGB colour of the bodies on a level of the block steps. Past red it goes on through purple to white.
pub fn level_color(level: usize) -> [u8; 3] {
    const BEYOND_RED: [[u8; 3]; 3] = [[240, 70, 200], [170, 120, 255], [255, 255, 255]];
    match level {
        0..5 => speed_color([0.05, 0.27, 0.5, 0.7, 0.93][level]),
        _ => BEYOND_RED[(level - 5).min(2)],
    }
}

/// The sixteen colours that `bodies.wgsl` picks from, linear and with a mean of 1.
pub(super) fn ramp(color_by: ColorBy) -> [[f32; 4]; 16] {
    std::array::from_fn(|index| {
        let color = match color_by {
            ColorBy::Speed | ColorBy::StartingRadius => speed_color(index as f64 / 15.0),
            ColorBy::StepLevel => level_color(index),
            _ => DISTINCT[index % DISTINCT.len()],
        };
        // This undoes the power that the stretch raises the channels' ratios to.
        balanced(Vec3::from(color.map(f32::from)).powf(1.25)).extend(0.0).to_array()
    })
}

/// The sRGB colour at a fraction of the way along a map's colour bar.
pub(super) fn map_color(map: &MapSettings, fraction: f64) -> [u8; 3] {
    let (gradient, place) = match (map.color_map, map.quantity) {
        (ColorMap::Magma, _)
        | (ColorMap::Auto, MapQuantity::Density | MapQuantity::Gas | MapQuantity::PositionVelocity) => {
            (colorous::MAGMA, fraction)
        }
        (ColorMap::RedBlue, _) | (ColorMap::Auto, MapQuantity::Velocity) => (colorous::RED_BLUE, 1.0 - fraction),
        (ColorMap::Inferno, _) => (colorous::INFERNO, fraction),
        (ColorMap::Viridis, _) | (ColorMap::Auto, MapQuantity::Dispersion) => (colorous::VIRIDIS, fraction),
        (ColorMap::Cividis, _) => (colorous::CIVIDIS, fraction),
        (ColorMap::Gray, _) => (colorous::GREYS, fraction),
    };
    gradient.eval_continuous(place).as_array()
}
