//! Measurements of a whole run.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use crate::bodies::{Bodies, PopulationKind, quantile};
use crate::forces::{ForceSum, TotalPull};
use crate::settings::{Physics, Precision};
use crate::state::State;

/// Sums over all the bodies, in the user's units.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Totals {
    pub kinetic_energy: f64,
    pub potential_energy: f64,
    pub momentum: DVec3,
    pub angular_momentum: DVec3,
    /// Σ xᵢFᵢ as xx, yy, zz.
    pub virial_squares: DVec3,
    /// Σ xᵢFⱼ as xy, xz, yz.
    pub virial_products: DVec3,
    pub thermal_energy: f64,
    pub radiated_energy: f64,
    /// `None` where gas has no pressure.
    pub gas_mass: Option<f64>,
    pub star_formation_rate: f64,
    /// Of atoms.
    pub supplied_energy: Option<f64>,
    pub cutoff_energy: f64,
    pub temperature: Option<f64>,
    pub pressure: Option<[f64; 6]>,
}

impl Totals {
    pub fn energy(&self) -> f64 {
        let own = self.kinetic_energy + self.potential_energy + self.thermal_energy + self.radiated_energy;
        own - self.supplied_energy.unwrap_or(0.0) - self.cutoff_energy
    }
}

/// What the energy error is measured from and against.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Baseline {
    energy: f64,
    scale: f64,
}

impl Baseline {
    pub fn of(start: &Totals) -> Self {
        // On a parabolic orbit the energy is nearly zero, and an error relative to it would mean nothing.
        let (energy, gross) =
            (start.energy(), start.kinetic_energy + start.potential_energy.abs() + start.thermal_energy);
        Self { energy, scale: if energy.abs() < 0.01 * gross { gross } else { energy.abs() } }
    }

    pub fn is_finite(&self) -> bool {
        self.energy.is_finite() && self.scale.is_finite()
    }

    pub fn shifted(self, change: f64) -> Self {
        Self { energy: self.energy + change, ..self }
    }
}

fn ratio_or_zero(numerator: f64, denominator: f64) -> f64 {
    if denominator == 0.0 { 0.0 } else { numerator / denominator }
}

/// The state of a run in a few numbers, in the bodies' units. `holmberg run --json` prints it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Diagnostics {
    /// The number of bodies, tracers included.
    pub bodies: usize,
    /// The whole steps taken.
    pub steps: u64,
    /// The simulated time.
    pub time: f64,
    /// K.
    pub kinetic_energy: f64,
    /// W, under the softened law, with the bodies' energy in any fixed potential.
    pub potential_energy: f64,
    /// (E − E₀)/|E₀|; relative to K₀ + |W₀| instead when |E₀| is under 1% of that.
    pub energy_error: f64,
    /// As `energy_error`, but relative to the energy about the centre of mass, so that a bulk motion hides nothing.
    /// In a fixed potential the two are the same.
    pub internal_energy_error: f64,
    /// Σ m v.
    pub momentum: DVec3,
    /// Σ m x × v, about the origin. A box does not keep it, so for atoms it is left at zero.
    pub angular_momentum: DVec3,
    /// Σ xᵢFⱼ about the origin, as xx, yy, zz, xy, xz, yz. For atoms it is the sum over pairs.
    pub virial_tensor: [f64; 6],
    /// 2K/|Σ x·F|, which is one in equilibrium whatever the softening; zero if there are no forces.
    pub virial_ratio: f64,
    /// Σ m u, of gas that has pressure. It counts in E.
    pub thermal_energy: f64,
    /// The heat that such gas has lost by cooling or by becoming stars. It counts in E too, which therefore holds.
    pub radiated_energy: f64,
    /// The mass that is gas.
    pub gas_mass: f64,
    /// The mass that is expected to turn into stars in a unit of time.
    pub star_formation_rate: f64,
    /// The heat and the work that atoms have been given by their thermostat and their box. It is taken out of E.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub supplied_energy: Option<f64>,
    /// The part of W that pairs of atoms take on as they cross the cutoff. It is taken out of E too.
    #[serde(skip)]
    cutoff_energy: f64,
    /// Of atoms, for 3N − 3 freedoms.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub temperature: Option<f64>,
    /// Of atoms, with its kinetic part, in the order of `virial_tensor`. It is positive in compression.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pressure: Option<[f64; 6]>,
}

impl Diagnostics {
    pub(super) fn new(bodies: usize, steps: u64, time: f64, totals: &Totals) -> Self {
        let (squares, products) = (totals.virial_squares, totals.virial_products);
        Self {
            bodies,
            steps,
            time,
            kinetic_energy: totals.kinetic_energy,
            potential_energy: totals.potential_energy,
            energy_error: 0.0,
            internal_energy_error: 0.0,
            momentum: totals.momentum,
            angular_momentum: totals.angular_momentum,
            virial_tensor: [squares.x, squares.y, squares.z, products.x, products.y, products.z],
            virial_ratio: ratio_or_zero(2.0 * totals.kinetic_energy, squares.element_sum().abs()),
            thermal_energy: totals.thermal_energy,
            radiated_energy: totals.radiated_energy,
            gas_mass: totals.gas_mass.unwrap_or(0.0),
            star_formation_rate: totals.star_formation_rate,
            supplied_energy: totals.supplied_energy,
            cutoff_energy: totals.cutoff_energy,
            temperature: totals.temperature,
            pressure: totals.pressure,
        }
    }

    fn totals(&self) -> Totals {
        let Self {
            kinetic_energy,
            potential_energy,
            thermal_energy,
            radiated_energy,
            supplied_energy,
            cutoff_energy,
            ..
        } = *self;
        Totals {
            kinetic_energy,
            potential_energy,
            thermal_energy,
            radiated_energy,
            supplied_energy,
            cutoff_energy,
            ..Totals::default()
        }
    }

    /// With the errors of bodies of this total `mass` since `baseline`.
    pub(super) fn with_errors(self, baseline: Baseline, mass: f64, physics: &Physics) -> Self {
        let change = self.totals().energy() - baseline.energy;
        let energy_error = ratio_or_zero(change, baseline.scale);
        // Gravity keeps the momentum, so this was also the energy of the bulk motion at the start.
        let bulk = ratio_or_zero(0.5 * self.momentum.length_squared(), mass);
        let (energy, gross) = (
            (baseline.energy - bulk).abs(),
            self.kinetic_energy - bulk + self.potential_energy.abs() + self.thermal_energy,
        );
        let rounding = if physics.settings.precision == Precision::Single { 1e-4 } else { 1e-12 };
        let scale = if energy < 0.01 * gross { gross } else { energy }.max(rounding * bulk);
        let is_moving = physics.potentials.is_empty()
            && physics.atoms.is_none()
            && physics.settings.damping == 0.0
            && bulk > 1e-6 * baseline.scale;
        Self {
            energy_error,
            internal_energy_error: if is_moving { ratio_or_zero(change, scale) } else { energy_error },
            ..self
        }
    }

    /// With the errors since the `first` snapshot of a series.
    pub(crate) fn since(self, first: &Self, mass: f64, physics: &Physics) -> Self {
        self.with_errors(Baseline::of(&first.totals()), mass, physics)
    }
}

/// Each body's acceleration and potential per unit mass, in input order.
#[derive(Clone, Debug, PartialEq)]
pub struct Forces {
    /// Accelerations.
    pub accelerations: Vec<DVec3>,
    /// Potentials, leaving out the body's own.
    pub potentials: Vec<f64>,
}

/// The relative error of a sample of accelerations, against the exact sum.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ForceError {
    /// Half of the bodies are better than this.
    pub median: f64,
    /// 99% of the bodies are better than this.
    pub p99: f64,
}

/// Up to `most` bodies from all through the list. Rigid ones are left out, as they share their forces.
pub(super) fn sample_of(bodies: &Bodies, most: usize) -> Vec<usize> {
    let count = most.clamp(1, bodies.len());
    let spread = (0..count).map(|index| (2 * index + 1) * bodies.len() / (2 * count));
    spread.filter(|&body| bodies.population(body).kind != PopulationKind::Rigid).collect()
}

impl ForceError {
    pub(super) fn measure(
        bodies: &Bodies,
        forces: &ForceSum,
        state: &State,
        accelerations: &[DVec3],
        samples: usize,
    ) -> Self {
        let sample = sample_of(bodies, samples);
        let exact = forces.pulls_on(state, &sample);
        let error = |(&body, exact): (&usize, &TotalPull)| {
            // Where the pulls cancel by symmetry, their sum is no measure.
            let scale = exact.acceleration.length().max(1e-6 * exact.gross_pull);
            ratio_or_zero(accelerations[body].distance(exact.acceleration), scale)
        };
        let mut errors: Vec<f64> = sample.iter().zip(&exact).map(error).collect();
        Self { median: quantile(&mut errors, 0.5), p99: quantile(&mut errors, 0.99) }
    }
}
