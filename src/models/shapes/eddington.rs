//! Isotropic velocities that hold a spherical density still in a given potential.
//!
//! Eddington's formula gives the distribution function from the density alone:
//! f(E) ∝ ∫ (d²ρ/dΦ²) dΦ/√(Φ − E), from E outward. With dρ/dΦ taken as piecewise linear, each
//! piece integrates exactly, singular end included. A density can be held still only if f ≥ 0.

use std::f64::consts::{PI, SQRT_2};

use rayon::prelude::*;

use crate::models::radial::{RadialForce, invert, running_sum};
use crate::models::random::Random;

/// The fraction of the mass that may have a negative f, which is then taken as zero.
const TOLERANCE: f64 = 5e-4;

/// The distribution of speeds at each radius of a grid.
pub struct SpeedDistribution {
    /// The potential at each node, as a fraction of `depth`.
    potentials: Vec<f64>,
    depth: f64,
    /// For each node, the density of the bodies there that can climb no higher than each later node.
    cumulative: Vec<Vec<f64>>,
}

impl SpeedDistribution {
    /// `None` if no isotropic velocities hold this density still.
    pub fn new(pull: &RadialForce, density: impl Fn(f64) -> f64, enclosed: &[f64]) -> Option<Self> {
        let mut potentials = pull.potentials();
        let depth = *potentials.last()?;
        potentials.iter_mut().for_each(|potential| *potential /= depth);
        let densities: Vec<f64> = pull.grid.radii.iter().map(|&radius| density(radius)).collect();
        let f = distribution_function(&potentials, &densities);

        // The density at a node of the bodies in each bin of energy from there upward.
        let shells = |node: usize| {
            let (f, potentials) = (&f, &potentials);
            let volume =
                move |upper: usize| (2.0 * (potentials[upper] - potentials[node])).sqrt().powi(3) * 4.0 * PI / 3.0;
            (node..f.len()).map(move |bin| f[bin] * (volume(bin + 1) - volume(bin)))
        };
        let row = |node: usize| {
            let cumulative = std::iter::once(0.0).chain(running_sum(shells(node).map(|density| density.max(0.0))));
            let negative: f64 = shells(node).map(|density| (-density).max(0.0)).sum();
            let mass = enclosed[node + 1] - enclosed[node];
            (
                cumulative.collect::<Vec<f64>>(),
                if densities[node] > 0.0 { mass * negative / densities[node] } else { 0.0 },
            )
        };
        let (cumulative, negative): (Vec<_>, Vec<f64>) = (0..f.len()).into_par_iter().map(row).unzip();
        let is_held = f.iter().all(|f| f.is_finite()) && negative.iter().sum::<f64>() < TOLERANCE;
        is_held.then_some(Self { potentials, depth, cumulative })
    }

    /// A speed for a body at a fractional index of the grid, with a `fraction` of those there slower than it.
    pub fn draw(&self, place: f64, fraction: f64, random: &mut Random) -> f64 {
        let node = ((place + random.uniform()) as usize).min(self.cumulative.len() - 1);
        let row = &self.cumulative[node];
        let reach = invert(row, fraction * row[row.len() - 1]);
        let bin = (reach as usize).min(row.len() - 2);
        // f is constant within a bin, so the bodies fill its shell of velocities evenly.
        let cubed = |upper: usize| (2.0 * (self.potentials[node + upper] - self.potentials[node])).sqrt().powi(3);
        (cubed(bin) + (cubed(bin + 1) - cubed(bin)) * (reach - bin as f64)).cbrt() * self.depth.sqrt()
    }
}

/// f at the energy midway between each two nodes.
fn distribution_function(potentials: &[f64], densities: &[f64]) -> Vec<f64> {
    let bins = potentials.len() - 1;
    let energies: Vec<f64> = potentials.windows(2).map(|pair| 0.5 * (pair[0] + pair[1])).collect();
    let falls: Vec<f64> =
        (0..bins).map(|k| (densities[k] - densities[k + 1]) / (potentials[k + 1] - potentials[k])).collect();
    let at = |bin: usize| {
        let root = |k: usize| (energies[k] - energies[bin]).sqrt();
        let inside: f64 = (bin..bins - 1).map(|k| 2.0 * (falls[k] - falls[k + 1]) / (root(k) + root(k + 1))).sum();
        let edge = falls[bins - 1] / (potentials[bins] - energies[bin]).sqrt();
        (inside + edge) / (2.0 * SQRT_2 * PI * PI)
    };
    (0..bins).into_par_iter().map(at).collect()
}
