//! A galaxy's whole potential as a few concentric Plummer spheres, for the restricted mode.
//!
//! A softened body is a Plummer sphere, so the gravity kernels need nothing new: the galaxy
//! becomes a handful of sources, and its stars become tracers that cost nothing as sources.

use super::radial::{Grid, invert};

/// How many Plummer spheres stand for one galaxy.
pub(super) const SPHERES: usize = 10;

/// The scale radii and masses of Plummer spheres whose sum follows `enclosed`, a mass at each node.
pub(super) fn fit(grid: &Grid, enclosed: &[f64], smallest_scale: f64) -> [(f64, f64); SPHERES] {
    let total = enclosed[enclosed.len() - 1];
    let widest = grid.radius_at(invert(enclosed, 0.6 * total));
    let narrowest = 0.4 * smallest_scale.min(widest);
    let scales: [f64; SPHERES] =
        std::array::from_fn(|k| narrowest * (widest / narrowest).powf(k as f64 / (SPHERES - 1) as f64));

    // Each row holds the spheres' enclosed masses at one radius, over the mass wanted there.
    let row = |(&radius, &wanted): (&f64, &f64)| {
        scales.map(|scale| (radius / radius.hypot(scale)).powi(3) * total / wanted.max(f64::MIN_POSITIVE))
    };
    let is_fitted = |(radius, _): &(&f64, &f64)| (narrowest..10.0 * widest).contains(*radius);
    let rows: Vec<[f64; SPHERES]> = grid.radii.iter().zip(enclosed).step_by(4).filter(is_fitted).map(row).collect();

    // Least squares on the relative errors, one mass at a time, with none allowed below zero.
    let mut fractions = [0.0; SPHERES];
    let mut errors = vec![-1.0; rows.len()];
    let curvatures: [f64; SPHERES] = std::array::from_fn(|k| rows.iter().map(|row| row[k] * row[k]).sum());
    for k in (0..SPHERES).cycle().take(2000 * SPHERES) {
        let slope: f64 = rows.iter().zip(&errors).map(|(row, error)| row[k] * error).sum();
        let change = (-slope / curvatures[k]).max(-fractions[k]);
        fractions[k] += change;
        errors.iter_mut().zip(&rows).for_each(|(error, row)| *error += change * row[k]);
    }

    // The orbit depends on the total, so the outermost spheres give or take what the fit missed.
    let mut excess = fractions.iter().sum::<f64>() - 1.0;
    for fraction in fractions.iter_mut().rev() {
        let given = excess.min(*fraction);
        (*fraction, excess) = (*fraction - given, excess - given);
    }
    std::array::from_fn(|k| (scales[k], fractions[k] * total))
}
