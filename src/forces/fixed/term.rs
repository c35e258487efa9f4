//! The closed forms that fixed potentials are made of, in double precision and the user's units.
//!
//! `shaders/forces/fixed_terms.wgsl` is the same in single precision.

use glam::DVec3;

use super::gamma::incomplete_gamma;
use crate::settings::{Potential, PotentialModel};
use crate::units::{Dimension, Units};

/// One term of a potential. `gm` is G times a mass.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Term {
    /// Φ = −GM/√(R² + (a + √(z² + b²))²), which with a = 0 is Plummer's sphere.
    MiyamotoNagai { gm: f64, a: f64, b: f64 },
    /// Φ = −GM/(r + a).
    Hernquist { gm: f64, a: f64 },
    /// Φ = −GM ln(1 + r/a)/r.
    Nfw { gm: f64, a: f64 },
    /// Φ = ½v² ln(a² + R² + z²/q²).
    Logarithmic { speed_squared: f64, a: f64, q: f64 },
    /// ρ ∝ r²ˢ⁻³ exp(−r²/a²), with a whole mass of M.
    CutOffPowerLaw { gm: f64, a: f64, s: f64 },
}

impl Term {
    /// The terms of a potential that has been validated for `units`.
    pub fn of(potential: &Potential, units: Units) -> Vec<Term> {
        let gm = units.gravity() * potential.mass.unwrap_or(0.0);
        let a = potential.scale_radius.unwrap_or(0.0);
        vec![match potential.model {
            PotentialModel::Plummer => Self::MiyamotoNagai { gm, a: 0.0, b: a },
            PotentialModel::Hernquist => Self::Hernquist { gm, a },
            PotentialModel::MiyamotoNagai => Self::MiyamotoNagai { gm, a, b: potential.scale_height.unwrap_or(0.0) },
            PotentialModel::Nfw => {
                let concentration = potential.concentration.unwrap_or(10.0);
                Self::Nfw { gm: gm / (concentration.powi(2) * nfw_pull(concentration)), a }
            }
            PotentialModel::Logarithmic => {
                let speed_squared = potential.speed.unwrap_or(0.0).powi(2);
                Self::Logarithmic { speed_squared, a, q: potential.flattening.unwrap_or(1.0) }
            }
            PotentialModel::MilkyWay => return Self::milky_way(units).map_or(Vec::new(), Vec::from),
        }]
    }

    /// MWPotential2014 (Bovy 2015), which gives each part a share of the pull at 8 kpc, where the speed is 220 km/s.
    fn milky_way(units: Units) -> Option<[Term; 3]> {
        let kpc = units.parse("1 kpc", Dimension::Length).ok()?;
        let (sun, speed) = (8.0 * kpc, units.parse("220 km/s", Dimension::Speed).ok()?);
        let with_share = |share: f64, term: &dyn Fn(f64) -> Term| {
            let (pull_of_unit_gm, _) = term(1.0).at(-sun * DVec3::X);
            term(share * speed * speed / sun / pull_of_unit_gm.x)
        };
        Some([
            with_share(0.05, &|gm| Self::CutOffPowerLaw { gm, a: 1.9 * kpc, s: 0.6 }),
            with_share(0.6, &|gm| Self::MiyamotoNagai { gm, a: 3.0 * kpc, b: 0.28 * kpc }),
            with_share(0.35, &|gm| Self::Nfw { gm, a: 16.0 * kpc }),
        ])
    }

    /// The length over which it turns over, which is zero for a logarithmic potential with no core.
    pub fn scale(self) -> f64 {
        match self {
            Self::MiyamotoNagai { a, b, .. } => a + b,
            Self::Hernquist { a, .. } | Self::Nfw { a, .. } => a,
            Self::Logarithmic { a, .. } | Self::CutOffPowerLaw { a, .. } => a,
        }
    }

    /// The acceleration and the potential. At the very centre of a cusp there is no direction to pull in.
    pub fn at(self, position: DVec3) -> (DVec3, f64) {
        let (r, inward) = (position.length(), -position.normalize_or_zero());
        match self {
            Self::MiyamotoNagai { gm, a, b } => {
                let height = position.z.hypot(b);
                let distance = position.with_z(a + height).length();
                let offset = position.with_z(position.z * (a + height) / height);
                (-gm / distance.powi(3) * offset, -gm / distance)
            }
            Self::Hernquist { gm, a } => (gm / (r + a).powi(2) * inward, -gm / (r + a)),
            Self::Nfw { gm, a } => {
                (gm / (a * a) * nfw_pull(r / a) * inward, if r > 0.0 { -gm * (r / a).ln_1p() / r } else { -gm / a })
            }
            Self::Logarithmic { speed_squared, a, q } => {
                let square = a * a + position.with_z(position.z / q).length_squared();
                let square = square.max(f64::MIN_POSITIVE);
                (-speed_squared * (position.with_z(position.z / (q * q)) / square), 0.5 * speed_squared * square.ln())
            }
            Self::CutOffPowerLaw { gm, a, s } => {
                let (y, strength) = ((r / a).powi(2), gm / libm::tgamma(s));
                let (inside, _) = incomplete_gamma(s, y);
                let (_, outside) = incomplete_gamma(s - 0.5, y);
                let inverse = if r > 0.0 { 1.0 / r } else { 0.0 };
                (strength * inside * inverse * inverse * inward, -strength * (inside * inverse + outside / a))
            }
        }
    }
}

/// (ln(1 + x) − x/(1 + x))/x²: an NFW halo's pull at x scale radii, in units of GM/a².
fn nfw_pull(x: f64) -> f64 {
    if x > 0.5 {
        return (x.ln_1p() - x / (1.0 + x)) / (x * x);
    }
    // The two terms nearly cancel. With t = x/(2 + x), their difference is 2t²/(1 + t) + 2(atanh t − t).
    let t = x / (2.0 + x);
    let series = (0..12).rev().fold(0.0, |rest, k| 1.0 / f64::from(2 * k + 3) + t * t * rest);
    2.0 * (1.0 / (1.0 + t) + t * series) / (2.0 + x).powi(2)
}
