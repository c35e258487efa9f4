//! Which bodies share a subtree, where softenings are mixed.
//!
//! One mean softening cannot stand for a node's sources from nearer than they differ. If a halo's
//! bodies shared leaves with a bulge's, the whole bulge would be summed pair by pair.

use super::BodyTable;
use crate::gpu::SpatialSort;

/// Values of ε² within this factor are near enough to share nodes.
const ALIKE: f32 = 2.0;
/// A tier has at least this share of the bodies. Fewer would be too far apart to walk the tree together.
const LEAST_SHARE: f64 = 1.0 / 16.0;

/// Each population's tier, unless one will do for all.
pub(super) fn of_table(table: &BodyTable) -> Option<Vec<u32>> {
    if !table.features.mixed_softening {
        return None;
    }
    let (softenings, counts) = table.softenings();
    Some(of_populations(softenings, counts)).filter(|tiers| tiers.contains(&1))
}

fn of_populations(softenings: &[f32], counts: &[usize]) -> Vec<u32> {
    let mut order: Vec<usize> = (0..counts.len()).filter(|&population| counts[population] > 0).collect();
    order.sort_by(|&a, &b| softenings[a].total_cmp(&softenings[b]));
    let mut left: usize = counts.iter().sum();
    let fewest = (LEAST_SHARE * left as f64).ceil() as usize;
    let mut tiers = vec![0; counts.len()];
    // The present tier, its bodies so far, and its softening when they became enough.
    let (mut tier, mut held, mut softening) = (0, 0, 0.0);
    for population in order {
        let is_unlike = softenings[population] > ALIKE * softening;
        if is_unlike && held.min(left) >= fewest && tier + 1 < SpatialSort::TIERS {
            (tier, held) = (tier + 1, 0);
        }
        if held < fewest {
            softening = softenings[population];
        }
        tiers[population] = tier;
        (held, left) = (held + counts[population], left - counts[population]);
    }
    tiers
}

#[test]
fn only_large_and_unlike_populations_get_a_tier() {
    assert_eq!(of_populations(&[1.0, 16.0, 1.0, 1.5], &[300, 500, 100, 100]), [0, 1, 0, 0]);
    assert_eq!(of_populations(&[0.01, 1.0, 1.0, 100.0], &[2, 500, 500, 2]), [0; 4]);
    assert_eq!(of_populations(&[1e5, 1e4, 1e3, 1e2, 10.0, 1.0], &[10; 6]), [3, 3, 3, 2, 1, 0]);
}
