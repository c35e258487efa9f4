//! The built-in metals, tabulated from their published formulas.
//!
//! Those are too soft for the collisions in a cascade, so at short range each blends into the screened repulsion of
//! Ziegler, Biersack and Littmark (1985). The radii of the blend are our choice, and are not fitted to anything.

use super::{Eam, EamElement, Spline};

/// Their names in a scene.
pub const METALS: [&str; 4] = ["copper", "iron", "tungsten", "tungsten-fs"];
const SAMPLES: usize = 2000;

pub fn built_in(name: &str) -> Option<Eam> {
    match name {
        "copper" => Some(copper()),
        "iron" => Some(IRON.tabulate()),
        "tungsten" => Some(TUNGSTEN.tabulate()),
        "tungsten-fs" => Some(finnis_sinclair_tungsten()),
        _ => None,
    }
}

pub fn copper() -> Eam {
    COPPER.tabulate()
}

struct Nucleus {
    symbol: &'static str,
    charge: f64,
    mass: f64,
    /// The repulsion stands alone within 1 Å, and has gone by this distance.
    core: f64,
}

impl Nucleus {
    /// r·φ, for a pair energy that has the hard core blended in.
    fn hardened(&self, r: f64, pair: f64) -> f64 {
        let y = r * 2.0 * self.charge.powf(0.23) / 0.46850;
        let terms: [(f64, f64); 4] = [(0.18175, 3.19980), (0.50986, 0.94229), (0.28022, 0.40290), (0.02817, 0.20162)];
        let screening: f64 = terms.iter().map(|(weight, rate)| weight * (-rate * y).exp()).sum();
        let u = ((r - 1.0) / (self.core - 1.0)).clamp(0.0, 1.0);
        let share = u.powi(3) * (10.0 - 15.0 * u + 6.0 * u * u);
        (1.0 - share) * 14.399645 * self.charge.powi(2) * screening + share * r * pair
    }

    fn with(&self, cutoff: f64, embedding: Spline, density: impl Fn(f64) -> f64, pair: impl Fn(f64) -> f64) -> Eam {
        let densities = vec![Spline::sampling(density, cutoff, SAMPLES)];
        let pairs = vec![Spline::sampling(|r| self.hardened(r, pair(r)), cutoff, SAMPLES)];
        let element = EamElement { symbol: self.symbol.into(), mass: self.mass, embedding, densities, pairs };
        Eam { cutoff, elements: vec![element] }
    }
}

/// Zhou, Johnson and Wadley, Phys. Rev. B 69, 144113 (2004).
struct Zhou {
    nucleus: Nucleus,
    /// rₑ and fₑ.
    spacing: f64,
    density: f64,
    /// A, α and κ; B, β and λ.
    repulsion: [f64; 3],
    attraction: [f64; 3],
    /// ρₑ, and the coefficients of F below 0.85 and 1.15 of it.
    rho: f64,
    thin: [f64; 4],
    usual: [f64; 4],
    /// Fₑ, η and ρₛ, for F above that.
    dense: [f64; 3],
}

const COPPER: Zhou = Zhou {
    nucleus: Nucleus { symbol: "Cu", charge: 29.0, mass: 63.546, core: 1.8 },
    spacing: 2.556162,
    density: 1.554485,
    repulsion: [0.39662, 8.12762, 0.308782],
    attraction: [0.548085, 4.334731, 0.756515],
    rho: 21.175871,
    thin: [-2.170269, -0.263788, 1.088878, -0.817603],
    usual: [-2.19, 0.0, 0.56183, -2.100595],
    dense: [-2.186568, 0.31049, 21.175395],
};

const IRON: Zhou = Zhou {
    nucleus: Nucleus { symbol: "Fe", charge: 26.0, mass: 55.847, core: 1.8 },
    spacing: 2.481987,
    density: 1.885957,
    repulsion: [0.392811, 9.81827, 0.170306],
    attraction: [0.646243, 5.236411, 0.340613],
    rho: 20.041463,
    thin: [-2.534992, -0.059605, 0.193065, -2.282322],
    usual: [-2.54, 0.0, 0.200269, -0.14877],
    dense: [-2.539945, 0.39175, 20.041463],
};

const TUNGSTEN: Zhou = Zhou {
    nucleus: Nucleus { symbol: "W", charge: 74.0, mass: 183.84, core: 2.0 },
    spacing: 2.74084,
    density: 3.48734,
    repulsion: [0.882435, 8.900114, 0.139209],
    attraction: [1.394592, 4.746728, 0.278417],
    rho: 37.234847,
    thin: [-4.946281, -0.148818, 0.365057, -4.432406],
    usual: [-4.96, 0.0, 0.661935, 0.348147],
    dense: [-4.961306, 0.582714, 37.234847],
};

impl Zhou {
    fn tabulate(&self) -> Eam {
        let term = |[height, rate, fade]: [f64; 3], r: f64| {
            let x = r / self.spacing;
            height * (-rate * (x - 1.0)).exp() / (1.0 + (x - fade).powi(20))
        };
        let cubic = |[a, b, c, d]: [f64; 4], x: f64| a + x * (b + x * (c + x * d));
        let embedding = |rho: f64| match (rho / self.rho, self.dense) {
            (..0.85, _) => cubic(self.thin, rho / (0.85 * self.rho) - 1.0),
            (ratio @ ..1.15, _) => cubic(self.usual, ratio - 1.0),
            (_, [depth, power, scale]) => depth * (1.0 - power * (rho / scale).ln()) * (rho / scale).powf(power),
        };
        self.nucleus.with(
            5.0_f64.sqrt() * self.spacing,
            Spline::sampling(embedding, 10.0 * self.rho, SAMPLES),
            |r| term([self.density, self.attraction[1], self.attraction[2]], r),
            |r| term(self.repulsion, r) - term(self.attraction, r),
        )
    }
}

/// Finnis and Sinclair, Phil. Mag. A 50, 45 (1984), with the core of Ackland and Thetford, 56, 15 (1987).
fn finnis_sinclair_tungsten() -> Eam {
    const CUTOFF: f64 = 4.400224;
    let pair = |r: f64| {
        (3.25 - r).max(0.0).powi(2) * (47.1346499 - 33.7665655 * r + 6.2541999 * r * r)
            + 90.3 * (2.7411 - r).max(0.0).powi(3) * (-1.2 * r).exp()
    };
    let embedding = Spline::sampling(|rho| -1.896373 * rho.sqrt(), 200.0, SAMPLES);
    TUNGSTEN.nucleus.with(CUTOFF, embedding, |r| (r - CUTOFF).powi(2), pair)
}
