//! The softened gravity of spherical masses, on a logarithmic grid of radii.
//!
//! Models are balanced in the potential that the simulation will really apply. In the unsoftened
//! one, the inner tenth of a bulge swells by a quarter as soon as the run starts.

use std::f64::consts::PI;

use rayon::prelude::*;

/// `values` at a fractional index, which is clamped to their range.
pub(super) fn interpolate(values: &[f64], place: f64) -> f64 {
    let (index, fraction) = split(place, values.len());
    values[index] + (values[index + 1] - values[index]) * fraction
}

/// The interval among `count` nodes that a fractional index falls in, and how far along it.
pub(super) fn split(place: f64, count: usize) -> (usize, f64) {
    let index = (place as usize).min(count - 2);
    (index, (place - index as f64).clamp(0.0, 1.0))
}

/// The fractional index at which a rising sequence reaches `value`.
pub(super) fn invert(rising: &[f64], value: f64) -> f64 {
    let above = rising.partition_point(|&node| node < value).clamp(1, rising.len() - 1);
    let (low, high) = (rising[above - 1], rising[above]);
    (above - 1) as f64 + if high > low { ((value - low) / (high - low)).clamp(0.0, 1.0) } else { 0.0 }
}

/// Radii at even steps of their logarithm.
pub(super) struct Grid {
    pub radii: Vec<f64>,
    step: f64,
}

impl Grid {
    const NODES: usize = 768;

    pub fn spanning(inner: f64, outer: f64) -> Self {
        let step = (outer / inner).ln() / (Self::NODES - 1) as f64;
        Self { radii: (0..Self::NODES).map(|node| inner * (node as f64 * step).exp()).collect(), step }
    }

    pub fn radius_at(&self, place: f64) -> f64 {
        self.radii[0] * (place * self.step).exp()
    }

    /// The fraction of a density's mass that lies within each radius.
    pub fn enclosed(&self, density: impl Fn(f64) -> f64) -> Vec<f64> {
        let mut sum = 0.0;
        let mut add_shell = |node: usize| {
            let radius = self.radius_at(node as f64 - 0.5);
            sum += 4.0 * PI * radius.powi(3) * density(radius) * self.step;
            sum
        };
        let masses: Vec<f64> = (0..Self::NODES).map(&mut add_shell).collect();
        masses.iter().map(|mass| mass / masses[Self::NODES - 1]).collect()
    }
}

/// Concentric shells of bodies that have one softening length.
pub(super) struct Shells {
    /// Each shell's radius, and its mass times G.
    shells: Vec<(f64, f64)>,
    softening: f64,
}

impl Shells {
    pub fn point(gm: f64, softening: f64) -> Self {
        Self { shells: vec![(0.0, gm)], softening }
    }

    /// Shells midway between the nodes, so that an unsoftened pull is exact at each node.
    pub fn extended(grid: &Grid, gm: f64, enclosed: &[f64], softening: f64) -> Self {
        let shell = |node: usize| {
            let inside = node.checked_sub(1).map_or(0.0, |inner| enclosed[inner]);
            (grid.radius_at(node as f64 - 0.5), gm * (enclosed[node] - inside))
        };
        Self { shells: (0..enclosed.len()).map(shell).filter(|(_, gm)| *gm > 0.0).collect(), softening }
    }

    /// The inward acceleration of a body with the given softening length.
    pub fn pull(&self, radius: f64, softening: f64) -> f64 {
        let epsilon_squared = pair_softening_squared(self.softening, softening);
        // A softened shell's potential is −2GM/(far + near), with the distances to its two sides.
        let shell_pull = |&(shell, gm): &(f64, f64)| {
            let far = ((radius + shell).powi(2) + epsilon_squared).sqrt();
            let near = ((radius - shell).powi(2) + epsilon_squared).sqrt().max(f64::MIN_POSITIVE);
            2.0 * gm * ((radius + shell) / far + (radius - shell) / near) / (far + near).powi(2)
        };
        self.shells.iter().map(shell_pull).sum()
    }
}

/// ε² between two populations.
pub(super) fn pair_softening_squared(first: f64, second: f64) -> f64 {
    0.5 * (first * first + second * second)
}

/// The pull of several sources at each of the grid's radii.
pub(super) struct RadialForce<'a> {
    pub grid: &'a Grid,
    /// r times the inward acceleration, which is the circular speed squared.
    speeds_squared: Vec<f64>,
}

impl<'a> RadialForce<'a> {
    pub fn new(grid: &'a Grid, sources: &[&Shells], softening: f64) -> Self {
        let speed_squared = |&radius: &f64| radius * sources.iter().map(|s| s.pull(radius, softening)).sum::<f64>();
        Self { grid, speeds_squared: grid.radii.par_iter().map(speed_squared).collect() }
    }

    /// The inward acceleration at any radius within the grid.
    pub fn at(&self, radius: f64) -> f64 {
        interpolate(&self.speeds_squared, (radius / self.grid.radii[0]).ln() / self.grid.step) / radius
    }

    /// The potential at each node, counted up from the first so that a flat core keeps its digits.
    pub fn potentials(&self) -> Vec<f64> {
        let rises = self.speeds_squared.windows(2).map(|pair| 0.5 * (pair[0] + pair[1]) * self.grid.step);
        std::iter::once(0.0).chain(running_sum(rises)).collect()
    }
}

pub(super) fn running_sum(terms: impl Iterator<Item = f64>) -> impl Iterator<Item = f64> {
    terms.scan(0.0, |sum, term| {
        *sum += term;
        Some(*sum)
    })
}
