//! A cut-out from a periodic box, which may lie across the box's edge.

use glam::DVec3;

use super::ParticleFile;

const BINS: usize = 64;

/// A periodic box, placed so that its faces cut through no galaxy.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PeriodicBox {
    pub side: f64,
    low_corner: DVec3,
}

impl PeriodicBox {
    pub fn wrap(&self, position: DVec3) -> DVec3 {
        position - self.side * ((position - self.low_corner) / self.side).floor()
    }

    /// A file's box, if it has one. A cosmological cut-out that lies across an edge is moved into one piece.
    pub fn joining(file: &mut ParticleFile) -> Option<Self> {
        let side = file.periodic_box?;
        let low_corner = DVec3::from([0, 1, 2].map(|axis| low_face(&file.bodies.positions, axis, side)));
        if low_corner == DVec3::ZERO {
            return Some(Self { side, low_corner });
        }
        if !file.cosmological {
            file.notices.push(
                "the bodies lie at opposite sides of the box; if it is periodic, they are across its edge".into(),
            );
            return Some(Self { side, low_corner: DVec3::ZERO });
        }
        let joined = Self { side, low_corner };
        file.bodies.positions.iter_mut().for_each(|position| *position = joined.wrap(*position));
        file.notices.push("the bodies lie across the edge of the periodic box, and are joined at its low side".into());
        Some(joined)
    }
}

/// Zero, unless over half of the box is empty between the bodies: then the middle of that gap, a side lower.
fn low_face(positions: &[DVec3], axis: usize, side: f64) -> f64 {
    let mut is_filled = [false; BINS];
    positions.iter().for_each(|x| is_filled[((x[axis] / side * BINS as f64) as usize).min(BINS - 1)] = true);
    let filled: Vec<usize> = (0..BINS).filter(|&bin| is_filled[bin]).collect();
    let gap = filled.windows(2).find(|pair| pair[1] - pair[0] > BINS / 2);
    gap.map_or(0.0, |pair| side * ((pair[0] + pair[1] + 1) as f64 / (2 * BINS) as f64 - 1.0))
}
