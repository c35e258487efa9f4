//! The incomplete gamma functions, for the small orders of a power law with a cut-off.
//!
//! `shaders/forces/gamma.wgsl` is the same in single precision.

/// γ(s, y) and Γ(s, y): the integrals of tˢ⁻¹e⁻ᵗ below and above y, for s between 0 and 1.
pub(super) fn incomplete_gamma(s: f64, y: f64) -> (f64, f64) {
    let (whole, factor) = (libm::tgamma(s), y.powf(s) * (-y).exp());
    if y < 1.0 {
        let series = (1..=20).rev().fold(1.0, |rest, n| 1.0 + rest * y / (s + f64::from(n)));
        let lower = factor * series / s;
        return (lower, whole - lower);
    }
    // Legendre's continued fraction, whose error falls as exp(−4√(ny)) with its depth n.
    let depth = 8 + (100.0 / y) as u32;
    let tail = (1..=depth).rev().map(f64::from).fold(0.0, |rest, n| n * (n - s) / (y + 2.0 * n + 1.0 - s - rest));
    let upper = factor / (y + 1.0 - s - tail);
    (whole - upper, upper)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn order_one_half_gives_the_error_function() {
        let root_pi = std::f64::consts::PI.sqrt();
        for x in [1e-9, 0.1, 0.999, 1.0, 1.5, 4.0, 12.0] {
            let (lower, upper) = incomplete_gamma(0.5, x * x);
            assert!((lower / (root_pi * libm::erf(x)) - 1.0).abs() < 1e-14, "{x}");
            assert!((upper / (root_pi * libm::erfc(x)) - 1.0).abs() < 1e-14, "{x}");
        }
    }
}
