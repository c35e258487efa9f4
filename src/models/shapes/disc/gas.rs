//! An exponential disc of gas, held up by its pressure and spun for what that leaves of the pull.

use std::f64::consts::TAU;

use glam::DVec3;

use super::field::DiscField;
use super::layer::ArmWave;
use super::shape::{DiscShape, from_cylindrical, within};
use crate::gas::GasLaw;
use crate::models::radial::{interpolate, invert, split};
use crate::models::rows::Rows;

/// The gas ends at this many of its scale radii, within which an endless disc has 98% of its mass.
const EDGE: f64 = 6.0;
const RADII: usize = 64;
const HEIGHTS: usize = 256;
/// Steps that never repeat, by which particles go round the disc and through its thickness. The first is a sunflower's.
const TURN: f64 = 0.618_033_988_749_895;
const RISE: f64 = 0.414_213_562_373_095;

#[derive(Clone, Debug, PartialEq)]
pub struct GasDiscShape {
    /// The disc as a source of gravity, for which softening makes one thickness good enough.
    pub source: DiscShape,
    pub wave: ArmWave,
}

/// The gas above one place in the plane.
struct Column {
    midplane_density: f64,
    /// The mass on a unit of area below each height.
    below: Vec<f64>,
}

fn height(field: &DiscField, place: f64) -> f64 {
    field.top() * (place / (HEIGHTS - 1) as f64).powi(2)
}

impl Column {
    /// Integrates dP/dz = −ρ ∂Φ/∂z upward.
    fn over(midplane_density: f64, radius: f64, field: &DiscField, law: &GasLaw) -> Self {
        let (mut density, mut below) = (midplane_density, vec![0.0]);
        for node in 1..HEIGHTS {
            let [low, high] = [node - 1, node].map(|node| height(field, node as f64));
            let pull = field.vertical_pull(radius, 0.5 * (low + high)).max(0.0);
            let above = density * (-pull * (high - low) / law.pressure(density, 0.0).1.powi(2)).exp();
            below.push(below[node - 1] + 0.5 * (density + above) * (high - low));
            density = above;
        }
        Self { midplane_density, below }
    }

    /// The one that holds half of `surface_density`, by bisection.
    fn holding(surface_density: f64, radius: f64, field: &DiscField, law: &GasLaw) -> Self {
        let thinnest = 0.5 * surface_density / field.top();
        let (mut low, mut high) = (thinnest, 1e6 * thinnest);
        for _ in 0..30 {
            let middle = low.sqrt() * high.sqrt();
            let is_enough = 2.0 * Self::over(middle, radius, field, law).below[HEIGHTS - 1] > surface_density;
            *(if is_enough { &mut high } else { &mut low }) = middle;
        }
        Self::over(high, radius, field, law)
    }

    /// The height below which `share` of it lies.
    fn height_of(&self, share: f64, field: &DiscField) -> f64 {
        height(field, invert(&self.below, share * self.below[HEIGHTS - 1]))
    }
}

impl GasDiscShape {
    /// Particles are placed evenly, since random clumps would form stars that no real gas would.
    pub fn draw(&self, field: &DiscField, law: &GasLaw, rows: &mut Rows) {
        let DiscShape { mass, scale_radius, .. } = self.source;
        let (law, spacing) = (law.at_rest(), EDGE * scale_radius / (RADII - 1) as f64);
        let column = |node: usize| {
            let radius = (node as f64).max(0.01) * spacing;
            let surface_density = mass * (-radius / scale_radius).exp() / (TAU * scale_radius.powi(2) * within(EDGE));
            Column::holding(surface_density, radius, field, &law)
        };
        let columns = Vec::from_iter((0..RADII).map(column));
        // Where pressure follows density, the speed is the same at every height.
        let support = |node: usize| {
            let [inner, outer] = [node.saturating_sub(1), (node + 1).min(RADII - 1)];
            let slope =
                (columns[outer].midplane_density / columns[inner].midplane_density).ln() / (outer - inner) as f64;
            -law.pressure(columns[node].midplane_density, 0.0).1.powi(2) * slope / spacing
        };
        let supports = Vec::from_iter((0..RADII).map(support));
        let roots = Vec::from_iter((0..4096).map(|node| within(EDGE * f64::from(node) / 4095.0).sqrt()));
        let (count, phase) = (rows.len() as f64, rows.seed.shared().uniform());
        rows.fill(|index, _, _| {
            let index = index as f64;
            let guide = EDGE * scale_radius * invert(&roots, ((index + 0.5) / count * within(EDGE)).sqrt()) / 4095.0;
            let (azimuth, side) = (TAU * (index * TURN + phase).fract(), 2.0 * (index * RISE + 0.5).fract() - 1.0);
            let (node, along) = split(guide / spacing, RADII);
            let [inner, outer] = [node, node + 1].map(|node| columns[node].height_of(side.abs(), field));
            let speed =
                (guide * (field.radial_pull(guide, 0.0) - interpolate(&supports, guide / spacing))).max(0.0).sqrt();

            let (omega, kappa) = field.frequencies(guide);
            let (offset, outward) = self.wave.at(guide, azimuth, kappa);
            let (radius, lead) = (guide + offset, 2.0 * omega * outward / (kappa * kappa * guide));
            let z = (inner + (outer - inner) * along).copysign(side);
            from_cylindrical(radius, azimuth + lead, z, DVec3::new(outward, speed * guide / radius, 0.0))
        });
        rows.recenter();
    }
}
