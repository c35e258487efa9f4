//! Finding the separate galaxies or clusters among bodies that do not name them.

use glam::DVec3;

use super::sample::typical_surface_density;
use crate::bodies::{median_point, quantile};

/// A galaxy, or a clump of bodies that stands well apart, as it was at the start.
#[derive(Clone, Debug)]
pub(in crate::render) struct Group {
    /// The galaxy's name, if the bodies gave one.
    pub name: Option<String>,
    pub center: DVec3,
    pub velocity: DVec3,
    /// The radius that holds half of its light.
    pub radius: f64,
}

/// Halvings that are tried, which finds up to eight clumps.
const MOST_SPLITS: u32 = 3;
/// Two halves are separate when their centres are this many summed half-light radii apart.
const WELL_APART: f64 = 2.0;
const FEWEST_IN_A_CLUMP: usize = 32;

/// The centres of the clumps in `points`: one, unless they fall into parts that are well apart.
pub(super) fn clump_centers(points: &[DVec3]) -> Vec<DVec3> {
    fn split(points: &[DVec3], splits_left: u32) -> Vec<DVec3> {
        match halves(points).filter(|_| splits_left > 0) {
            Some(halves) => halves.iter().flat_map(|half| split(half, splits_left - 1)).collect(),
            None => vec![median_point(points)],
        }
    }
    if points.is_empty() { Vec::new() } else { split(points, MOST_SPLITS) }
}

/// Two-medians clustering, if it gives two parts that are well apart.
fn halves(points: &[DVec3]) -> Option<[Vec<DVec3>; 2]> {
    // Not the farthest point, which would be a lone escaper.
    let far_from = |origin: DVec3| {
        let mut by_distance = points.to_vec();
        let place = points.len() * 19 / 20;
        *by_distance.select_nth_unstable_by(place, |a, b| a.distance(origin).total_cmp(&b.distance(origin))).1
    };
    let first = far_from(median_point(points));
    let mut centers = [first, far_from(first)];
    let mut parts = [Vec::new(), Vec::new()];
    for _ in 0..6 {
        parts = <[Vec<DVec3>; 2]>::from(
            points.iter().partition(|point| point.distance_squared(centers[0]) < point.distance_squared(centers[1])),
        );
        centers = [median_point(&parts[0]), median_point(&parts[1])];
    }
    // From the crowding and not the extent, since a half may itself be several clumps.
    let radius = |part: &[DVec3]| {
        let few: Vec<DVec3> = part.iter().copied().step_by(part.len() / 256 + 1).collect();
        typical_surface_density(&few).map_or(0.0, |density| (std::f64::consts::TAU * density).sqrt().recip())
    };
    let radii = radius(&parts[0]) + radius(&parts[1]);
    let is_large = parts.iter().all(|part| part.len() >= FEWEST_IN_A_CLUMP.max(points.len() / 25));
    (is_large && centers[0].distance(centers[1]) > WELL_APART * radii).then_some(parts)
}

pub(super) fn median_distance(points: &[DVec3], center: DVec3) -> f64 {
    quantile(&mut points.iter().map(|point| point.distance(center)).collect::<Vec<_>>(), 0.5)
}

/// The geometric median, by Weiszfeld's iteration.
///
/// Tails and escapers hardly drag it, and unlike the densest point it moves smoothly with the
/// bodies, so a camera that follows it does not shake.
pub(in crate::render) fn robust_center(points: &[DVec3]) -> DVec3 {
    let mut center = points.iter().sum::<DVec3>() / points.len().max(1) as f64;
    let mut softening = f64::INFINITY;
    // A few of the points bring it near, and all of them settle it.
    let sparse = points.len() / 256 + 1;
    for stride in [sparse; 8].into_iter().chain([1; 4]) {
        let (mut shift, mut weights) = (DVec3::ZERO, 0.0);
        let floor = if softening.is_finite() { softening * softening } else { 0.0 };
        for &point in points.iter().step_by(stride) {
            let weight = (point.distance_squared(center) + floor).max(1e-200).sqrt().recip();
            (shift, weights) = (shift + weight * (point - center), weights + weight);
        }
        if weights > 0.0 {
            center += shift / weights;
            // A tenth of the harmonic mean distance, so that no single body captures the centre.
            softening = 0.1 * points.len().div_ceil(stride) as f64 / weights;
        }
    }
    center
}
