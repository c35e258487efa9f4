//! Colours: those of black bodies, and ramps for quantities.

use glam::{DMat3, DVec3, Vec3};

use crate::settings::{ColorBy, ColorMap, MapQuantity, MapSettings};

/// The temperature that comes out white, as in a photograph balanced on a spiral galaxy.
const WHITE_POINT: f64 = 5900.0;

/// Hues that are easy to tell apart on black, as sRGB.
const DISTINCT: [[u8; 3]; 8] = [
    [90, 160, 255],
    [255, 150, 70],
    [110, 230, 140],
    [255, 110, 170],
    [190, 140, 255],
    [255, 225, 100],
    [90, 225, 230],
    [255, 105, 90],
];

/// A black body's colour in linear sRGB, with a mean of 1.
pub(super) fn black_body(kelvin: f64) -> Vec3 {
    balanced((planck_rgb(kelvin) / planck_rgb(WHITE_POINT)).max(DVec3::ZERO).as_vec3())
}

/// Planck's law through the eye's response, as fitted by Wyman, Sloan and Shirley (2013).
fn planck_rgb(kelvin: f64) -> DVec3 {
    const XYZ_TO_SRGB: [f64; 9] = [3.2406, -0.9689, 0.0557, -1.5372, 1.8758, -0.2040, -0.4986, 0.0415, 1.0570];
    /// hc/k, in nanometre kelvins.
    const SECOND_RADIATION_CONSTANT: f64 = 1.438_777e7;
    let seen = |nanometers: f64| {
        let lobe = |peak: f64, below: f64, above: f64| {
            (-0.5 * ((nanometers - peak) / if nanometers < peak { below } else { above }).powi(2)).exp()
        };
        let response = DVec3::new(
            1.056 * lobe(599.8, 37.9, 31.0) + 0.362 * lobe(442.0, 16.0, 26.7) - 0.065 * lobe(501.1, 20.4, 26.2),
            0.821 * lobe(568.8, 46.9, 40.5) + 0.286 * lobe(530.9, 16.3, 31.1),
            1.217 * lobe(437.0, 11.8, 36.0) + 0.681 * lobe(459.0, 26.0, 13.8),
        );
        response / (nanometers.powi(5) * (SECOND_RADIATION_CONSTANT / (nanometers * kelvin)).exp_m1())
    };
    DMat3::from_cols_array(&XYZ_TO_SRGB) * (38..=78).map(|tens| seen(f64::from(10 * tens))).sum::<DVec3>()
}

fn balanced(color: Vec3) -> Vec3 {
    color * 3.0 / color.element_sum()
}

/// The sRGB colour at a fraction of the way from the slowest to the fastest.
pub(super) fn speed_color(fraction: f64) -> [u8; 3] {
    colorous::TURBO.eval_continuous(0.1 + 0.8 * fraction).as_array()
}

/// The sixteen colours that `bodies.wgsl` picks from, linear and with a mean of 1.
pub(super) fn ramp(color_by: ColorBy) -> [[f32; 4]; 16] {
    std::array::from_fn(|index| {
        let color = match color_by {
            ColorBy::Speed | ColorBy::StartingRadius => speed_color(index as f64 / 15.0),
            ColorBy::Population | ColorBy::Galaxy => DISTINCT[index % DISTINCT.len()],
        };
        // This undoes the power that the stretch raises the channels' ratios to.
        balanced(Vec3::from(color.map(f32::from)).powf(1.6)).extend(0.0).to_array()
    })
}

/// The sRGB colour at a fraction of the way along a map's colour bar.
pub(super) fn map_color(map: &MapSettings, fraction: f64) -> [u8; 3] {
    let (gradient, place) = match (map.color_map, map.quantity) {
        (ColorMap::Magma, _) | (ColorMap::Auto, MapQuantity::Density) => (colorous::MAGMA, fraction),
        (ColorMap::RedBlue, _) | (ColorMap::Auto, MapQuantity::Velocity) => (colorous::RED_BLUE, 1.0 - fraction),
        (ColorMap::Inferno, _) => (colorous::INFERNO, fraction),
        (ColorMap::Viridis, _) => (colorous::VIRIDIS, fraction),
        (ColorMap::Cividis, _) => (colorous::CIVIDIS, fraction),
        (ColorMap::Gray, _) => (colorous::GREYS, fraction),
    };
    gradient.eval_continuous(place).as_array()
}
