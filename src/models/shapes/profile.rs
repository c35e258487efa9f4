//! The density profiles of spheres.

use std::f64::consts::PI;

use crate::choice::choice;
use crate::models::radial::interpolate;

choice! {
    /// How a sphere's density falls with radius.
    pub enum SphereModel {
        /// Plummer's sphere: a smooth core, and a density that falls as r⁻⁵.
        Plummer = "plummer",
        /// Hernquist's model of bulges and ellipticals: a cusp, and a density that falls as r⁻⁴.
        Hernquist = "hernquist",
        /// King's model of a globular cluster, which ends at a tidal radius.
        King = "king",
        /// The dark halo of Navarro, Frenk and White, tapered beyond its virial radius.
        Nfw = "nfw",
        /// A ball of even density, cold unless it is given a virial ratio. It is not in equilibrium.
        Uniform = "uniform",
    }
}

/// A density as a function of radius, up to a constant factor.
#[derive(Clone, Debug, PartialEq)]
pub struct Profile {
    pub law: DensityLaw,
    pub scale_radius: f64,
    /// The density is multiplied by exp(−(x/taper)²), with x in scale radii.
    pub taper: Option<f64>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum DensityLaw {
    Plummer,
    Hernquist,
    King(King),
    Nfw { concentration: f64 },
}

/// An NFW halo's taper falls by e in this fraction of its virial radius (Kazantzidis et al. 2004).
const NFW_DECAY: f64 = 0.1;

impl Profile {
    pub fn density(&self, radius: f64) -> f64 {
        let x = radius / self.scale_radius;
        let nfw = |x: f64| 1.0 / (x * (1.0 + x).powi(2));
        let density = match &self.law {
            DensityLaw::Plummer => (1.0 + x * x).powf(-2.5),
            DensityLaw::Hernquist => 1.0 / (x * (1.0 + x).powi(3)),
            DensityLaw::King(king) => King::density(king.depth(x)),
            DensityLaw::Nfw { concentration } if x <= *concentration => nfw(x),
            DensityLaw::Nfw { concentration: c } => {
                // This power keeps the slope continuous at the virial radius.
                let power = 1.0 / NFW_DECAY - (1.0 + 3.0 * c) / (1.0 + c);
                nfw(*c) * (power * (x / c).ln() - (x / c - 1.0) / NFW_DECAY).exp()
            }
        };
        density * self.taper.map_or(1.0, |taper| (-(x / taper).powi(2)).exp())
    }

    /// A radius outside which lies at most 0.02% of the mass.
    pub fn outer_radius(&self) -> f64 {
        let x = match &self.law {
            DensityLaw::Plummer => 300.0,
            DensityLaw::Hernquist => 1e4,
            DensityLaw::King(king) => 1.05 * king.tidal_radius(),
            DensityLaw::Nfw { concentration } => 3.5 * concentration,
        };
        self.scale_radius * self.taper.map_or(x, |taper| x.min(4.0 * taper))
    }
}

/// King's potential W against radius, in King radii, from W″ + 2W′/r = −9ρ/ρ₀.
#[derive(Clone, Debug, PartialEq)]
pub struct King {
    /// W at even steps of ln r. The last is the first below zero.
    depths: Vec<f64>,
}

impl King {
    const FIRST_RADIUS: f64 = 1e-5;
    const STEP: f64 = 0.002;

    pub fn new(w0: f64) -> Self {
        let central = Self::density(w0);
        // The state is W and dW/d(ln r), stepped by the midpoint rule.
        let slope = |log_radius: f64, [w, dw]: [f64; 2]| {
            [dw, -dw - 9.0 * (2.0 * log_radius).exp() * Self::density(w) / central]
        };
        let mut log_radius = Self::FIRST_RADIUS.ln();
        let mut state = [w0 - 1.5 * Self::FIRST_RADIUS.powi(2), -3.0 * Self::FIRST_RADIUS.powi(2)];
        let mut depths = vec![state[0]];
        while state[0] > 0.0 {
            let first = slope(log_radius, state);
            let middle = slope(log_radius + 0.5 * Self::STEP, [0, 1].map(|i| state[i] + 0.5 * Self::STEP * first[i]));
            state = [0, 1].map(|i| state[i] + Self::STEP * middle[i]);
            log_radius += Self::STEP;
            depths.push(state[0]);
        }
        Self { depths }
    }

    fn density(w: f64) -> f64 {
        let w = w.max(0.0);
        (w.exp() * libm::erf(w.sqrt()) - (4.0 * w / PI).sqrt() * (1.0 + 2.0 * w / 3.0)).max(0.0)
    }

    fn depth(&self, x: f64) -> f64 {
        interpolate(&self.depths, (x / Self::FIRST_RADIUS).ln() / Self::STEP)
    }

    pub fn tidal_radius(&self) -> f64 {
        Self::FIRST_RADIUS * ((self.depths.len() as f64 - 1.5) * Self::STEP).exp()
    }
}
