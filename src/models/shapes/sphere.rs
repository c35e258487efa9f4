//! Placing a sphere's bodies with little noise.

use std::f64::consts::SQRT_2;

use crate::models::random::Random;
use crate::models::rows::Rows;

/// Fills a sphere quietly. `shell` gives a radius and a speed for the fractions of bodies inside and slower.
///
/// The fractions step by irrational amounts, so they are spread evenly in any run of bodies. Bodies
/// come in opposite pairs, with speeds of their own, so a far outlier cannot drag the centre.
pub fn draw_shells(rows: &mut Rows, shell: impl Fn([f64; 2], &mut Random) -> (f64, f64) + Sync) {
    const GOLDEN: f64 = 0.618_033_988_749_894_9;
    let mut shared = rows.seed.shared();
    let start = [shared.uniform(), shared.uniform()];
    let count = rows.len();
    rows.fill(|index, previous, random| {
        let is_unpaired = index % 2 == 0 && index + 1 == count;
        let inside = if is_unpaired { 0.5 } else { (start[0] + (index / 2) as f64 * GOLDEN).fract() };
        let (radius, speed) = shell([inside, (start[1] + index as f64 * SQRT_2).fract()], random);
        let position = if index % 2 == 0 { radius * random.direction() } else { -previous };
        (position, speed * random.direction())
    });
    rows.recenter();
}

/// A ball of even density. `top_speed_squared` is its virial ratio times GM/R.
pub fn draw_uniform(radius: f64, top_speed_squared: f64, rows: &mut Rows) {
    // W = −3GM²/5R, and speeds that fill a ball have a mean square of 3/5 of the largest.
    draw_shells(rows, |[inside, slower], _| (radius * inside.cbrt(), top_speed_squared.sqrt() * slower.cbrt()));
}
