//! Gravity in and around a disc, tabulated in radius and height.
//!
//! Plummer softening moves a sheet of mass from height u to √(u² + ε²), so the thick, softened
//! disc has the potential Φ = −GM ∫ dk J₀(kR) (1 + k²R_d²)^(−3/2) ∫ du h(z − u) exp(−k√(u² + ε²)),
//! with h the vertical profile. A disc spun for the thin, unsoftened potential sheds rings.

use rayon::prelude::*;

use super::shape::DiscShape;
use crate::models::radial::{RadialForce, interpolate, split};

const RADII: usize = 96;
const HEIGHTS: usize = 32;
/// The table's reach, in the disc's scale radii and scale heights.
const WIDTH: f64 = 16.0;
const TOP: f64 = 8.0;
/// Steps of the integrals over k and u.
const WAVES: usize = 2048;
const WAVE_STEP: f64 = 0.03;
const OFFSETS: usize = 64;

/// A function of radius and height, with nodes that crowd toward the axis and the plane.
pub struct MeridionalTable {
    width: f64,
    top: f64,
    rows: Vec<[f64; HEIGHTS]>,
}

fn node_radius(width: f64, row: usize) -> f64 {
    width * ((row + 1) as f64 / RADII as f64).powi(2)
}

fn node_height(top: f64, column: f64) -> f64 {
    top * (column / (HEIGHTS - 1) as f64).powi(2)
}

impl MeridionalTable {
    fn row_at(&self, radius: f64) -> f64 {
        (radius / self.width).sqrt() * RADII as f64 - 1.0
    }

    pub fn at(&self, radius: f64, z: f64) -> f64 {
        let (row, fraction) = split(self.row_at(radius), RADII);
        let column = (z.abs() / self.top).sqrt() * (HEIGHTS - 1) as f64;
        let [inner, outer] = [row, row + 1].map(|row| interpolate(&self.rows[row], column));
        inner + (outer - inner) * fraction
    }
}

/// The pull of a whole galaxy on the bodies of its disc.
pub struct DiscField {
    pub gravity: f64,
    /// Toward the axis.
    radial: MeridionalTable,
    /// Toward the plane.
    vertical: MeridionalTable,
    /// κ/Ω in the plane, at each row.
    epicycle_ratios: Vec<f64>,
}

impl DiscField {
    /// `sources` are the discs that pull, each with its softening: none if `disc` is of tracers.
    pub fn new(disc: &DiscShape, gravity: f64, spheres: &RadialForce, sources: &[(&DiscShape, f64)]) -> Self {
        let (width, top) = (WIDTH * disc.scale_radius, TOP * disc.scale_height);
        let waves = Vec::from_iter(sources.iter().flat_map(|&(source, softening)| waves(source, softening, top)));
        let row = |row: usize| {
            let radius = node_radius(width, row);
            let (mut radial, mut vertical) = ([0.0; HEIGHTS], [0.0; HEIGHTS]);
            for wave in &waves {
                let (j0, j1) = (libm::j0(wave.number * radius), libm::j1(wave.number * radius));
                for column in 0..HEIGHTS {
                    radial[column] += gravity * j1 * wave.radial[column];
                    vertical[column] += gravity * j0 * wave.vertical[column];
                }
            }
            for column in 0..HEIGHTS {
                let z = node_height(top, column as f64);
                let distance = radius.hypot(z);
                radial[column] += spheres.at(distance) * radius / distance;
                vertical[column] += spheres.at(distance) * z / distance;
            }
            (radial, vertical)
        };
        let (radial, vertical): (Vec<_>, Vec<_>) = (0..RADII).into_par_iter().map(row).unzip();

        // κ²/Ω² = 3 + d ln F/d ln R, which runs from Kepler's 1 to a solid body's 4.
        let ratio = |row: usize| {
            let (inner, outer) = (row.saturating_sub(1), (row + 1).min(RADII - 1));
            let rise = (radial[outer][0] / radial[inner][0]).max(f64::MIN_POSITIVE).ln();
            (3.0 + rise / (node_radius(width, outer) / node_radius(width, inner)).ln()).clamp(1.0, 4.0).sqrt()
        };
        let epicycle_ratios = (0..RADII).map(ratio).collect();
        let [radial, vertical] = [radial, vertical].map(|rows| MeridionalTable { width, top, rows });
        Self { gravity, radial, vertical, epicycle_ratios }
    }

    /// The height up to which it is known.
    pub fn top(&self) -> f64 {
        self.vertical.top
    }

    pub fn radial_pull(&self, radius: f64, z: f64) -> f64 {
        self.radial.at(radius, z).max(f64::MIN_POSITIVE)
    }

    pub fn vertical_pull(&self, radius: f64, z: f64) -> f64 {
        self.vertical.at(radius, z)
    }

    /// The circular and the epicyclic frequency, Ω and κ, in the plane.
    pub fn frequencies(&self, radius: f64) -> (f64, f64) {
        let omega = (self.radial_pull(radius, 0.0) / radius).sqrt();
        (omega, omega * interpolate(&self.epicycle_ratios, self.radial.row_at(radius)))
    }

    /// σ_z for a sech² layer, from the vertical Jeans equation: ρσ_z² = ∫ ρ ∂Φ/∂z dz, from z upward.
    ///
    /// `radial_support` gives, for a radius and a height, the part of the pull that radial motions bear.
    pub fn vertical_dispersions(
        &self,
        scale_height: f64,
        radial_support: impl Fn(f64, f64) -> f64 + Sync,
    ) -> MeridionalTable {
        const SUBSTEPS: usize = 8;
        let (width, top) = (self.vertical.width, TOP * scale_height);
        let density = |z: f64| (z / scale_height).cosh().powi(-2);
        let row = |row: usize| {
            let radius = node_radius(width, row);
            let weight = |z: f64| {
                let pull = self.vertical.at(radius, z).max(0.0);
                density(z) * (pull - radial_support(radius, z)).max(0.25 * pull)
            };
            // Above the table, the density falls by e in half a scale height.
            let mut pressure = 0.5 * scale_height * weight(top);
            let mut dispersions = [(pressure / density(top)).sqrt(); HEIGHTS];
            for column in (0..HEIGHTS - 1).rev() {
                let (low, high) = (node_height(top, column as f64), node_height(top, column as f64 + 1.0));
                let step = (high - low) / SUBSTEPS as f64;
                pressure += (0..SUBSTEPS).map(|i| weight(low + (i as f64 + 0.5) * step) * step).sum::<f64>();
                dispersions[column] = (pressure / density(low)).sqrt();
            }
            dispersions
        };
        MeridionalTable { width, top, rows: (0..RADII).into_par_iter().map(row).collect() }
    }
}

/// One wavenumber's part in the disc's two pulls at each height, without G or the Bessel function.
struct HankelMode {
    number: f64,
    radial: [f64; HEIGHTS],
    vertical: [f64; HEIGHTS],
}

fn waves(disc: &DiscShape, softening: f64, top: f64) -> Vec<HankelMode> {
    let z0 = disc.scale_height;
    let profile = |z: f64| 0.5 / z0 * (z / z0).cosh().powi(-2);
    // For each offset u: its softened length, and the mass that far below and above each height.
    let sheets = |index: usize| {
        let along = (index as f64 + 0.5) / OFFSETS as f64;
        let (u, du) = (2.0 * top * along * along, 4.0 * top * along / OFFSETS as f64);
        let masses = |column| [-u, u].map(|u| du * profile(node_height(top, column as f64) + u));
        (u, u.hypot(softening), std::array::from_fn::<_, HEIGHTS, _>(masses))
    };
    let sheets: Vec<_> = (0..OFFSETS).map(sheets).collect();
    let wave = |index: usize| {
        let scaled = (index as f64 + 0.5) * WAVE_STEP;
        let number = scaled / disc.scale_radius;
        // Fading the last waves out keeps the cut from ringing through κ.
        let fade = (-(2.0 * index as f64 / WAVES as f64).powi(4)).exp();
        let amplitude = disc.mass * number * (1.0 + scaled * scaled).powf(-1.5) * fade * WAVE_STEP / disc.scale_radius;
        let mut wave = HankelMode { number, radial: [0.0; HEIGHTS], vertical: [0.0; HEIGHTS] };
        for (u, distance, masses) in &sheets {
            let reach = amplitude * (-number * distance).exp();
            for (column, [below, above]) in masses.iter().enumerate() {
                wave.radial[column] += reach * (below + above);
                wave.vertical[column] += reach * (below - above) * u / distance;
            }
        }
        wave
    };
    (0..WAVES).into_par_iter().map(wave).collect()
}
