//! The gas's settings as numbers in the bodies' units, and in the GPU's.

use std::f64::consts::PI;

use bytemuck::{Pod, Zeroable};

use crate::columns::{Column, DENSITY, HEAT, INTERNAL_ENERGY, PREDICTED};
use crate::gpu::{Active, Frame, Shader, shader};
use crate::settings::{GasModel, Physics};
use crate::units::{Dimension, Units};

/// The smoothing length in mean spacings, which takes in 58 neighbours.
pub const KERNEL_SPACINGS: f64 = 2.4;
/// Ω falls towards zero in a tight clump of a few particles, and the force is divided by it.
pub(super) const LEAST_OMEGA: f64 = 0.2;
/// Neighbours' levels differ by at most this, so their steps by a factor of four.
const WAKING_LEVELS: f32 = 2.0;
/// In atoms a cubic centimetre. Thinner gas would reach into a whole disc for its neighbours.
const THINNEST_INTERSTELLAR: f64 = 1e-3;

/// How a gas behaves.
#[derive(Clone, Copy, Debug)]
pub struct GasLaw {
    /// The adiabatic index, if the gas keeps its heat.
    pub gamma: Option<f64>,
    /// Otherwise: pressure over density in thin gas, and the inverse of the density from which that rises.
    thin_pressure: f64,
    stiffness: f64,
    pub least_smoothing: f64,
    /// Below this density the smoothing length grows no more.
    pub thinnest: f64,
    pub viscosity: f64,
    pub courant: f64,
    /// Stars form above the threshold, at this times the root of the density, and faster still above `burst`.
    formation: f64,
    threshold: f64,
    burst: f64,
    pub forms_stars: bool,
    /// That of the gas's gravity, where it has any.
    softening: f64,
}

/// See `shaders/gas/types.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Law {
    pub(super) count: u32,
    pub(super) padded: u32,
    pub(super) first_leaf: u32,
    gamma: f32,
    thin_pressure: f32,
    stiffness: f32,
    least_smoothing: f32,
    thinnest: f32,
    viscosity: f32,
    courant: f32,
    formation: f32,
    threshold: f32,
    burst: f32,
    softening: f32,
}

/// The density of gas with one hydrogen atom in a cubic centimetre, and its helium.
fn density_of_one_atom(units: Units) -> Option<f64> {
    Some(units.parse("0.035 Msun", Dimension::Mass).ok()? / units.parse("1 pc", Dimension::Length).ok()?.powi(3))
}

impl GasLaw {
    /// Whether or not the other settings let it run.
    pub fn new(physics: &Physics, units: Units) -> Self {
        let (gas, settings) = (&physics.gas, &physics.settings);
        let atom = density_of_one_atom(units).unwrap_or(1.0);
        let sound_speed = gas.sound_speed.or(units.parse("10 km/s", Dimension::Speed).ok()).unwrap_or(0.0);
        let (is_adiabatic, is_interstellar) = (gas.model == GasModel::Adiabatic, gas.model == GasModel::Interstellar);
        let softening = settings.softening * settings.softening_scale;
        let per_free_fall = (32.0 * units.gravity() / (3.0 * PI)).sqrt();
        Self {
            gamma: is_adiabatic.then_some(gas.gamma),
            thin_pressure: sound_speed * sound_speed,
            stiffness: if is_interstellar { 1.0 / (gas.stiff_density * atom) } else { 0.0 },
            least_smoothing: gas.least_smoothing.unwrap_or(if is_adiabatic { 0.0 } else { softening }),
            thinnest: if is_interstellar { THINNEST_INTERSTELLAR * atom } else { 0.0 },
            viscosity: gas.viscosity,
            courant: gas.courant,
            formation: if gas.forms_stars() { gas.star_efficiency * per_free_fall } else { 0.0 },
            threshold: gas.star_density * atom,
            burst: gas.burst_density * atom,
            forms_stars: gas.forms_stars(),
            softening: f64::INFINITY,
        }
    }

    /// The same gas under gravity with this softening.
    pub fn softened(self, softening: f64) -> Self {
        Self { softening, ..self }
    }

    /// The same gas at its starting temperature, which is what a disc is put in equilibrium for.
    pub fn at_rest(self) -> Self {
        Self { gamma: None, ..self }
    }

    /// The internal energy that a disc's gas starts with, if it has one of its own.
    pub fn first_energy(&self) -> Option<f64> {
        self.gamma.map(|gamma| self.thin_pressure / (gamma - 1.0))
    }

    /// The column that compression and shocks add to.
    pub fn energy_column(&self) -> &'static Column {
        self.columns()[1]
    }

    /// All the columns that it keeps.
    pub fn columns(&self) -> &'static [&'static Column] {
        match self.gamma {
            Some(_) => {
                &[&DENSITY, &INTERNAL_ENERGY, &PREDICTED[0], &PREDICTED[1], &PREDICTED[2], &PREDICTED[3], &PREDICTED[4]]
            }
            None => &[&DENSITY, &HEAT, &PREDICTED[0], &PREDICTED[1], &PREDICTED[2], &PREDICTED[3]],
        }
    }

    /// Pressure over density, and the speed of sound. Only adiabatic gas needs its internal `energy`.
    pub fn pressure(&self, density: f64, energy: f64) -> (f64, f64) {
        let excess = density * self.stiffness;
        let (pressure, index) = match self.gamma {
            Some(gamma) => ((gamma - 1.0) * energy.max(0.0), gamma),
            None if excess > 1.0 => (self.thin_pressure * excess.cbrt(), 4.0 / 3.0),
            None => (self.thin_pressure, 1.0),
        };
        (pressure, (index * pressure).sqrt())
    }

    /// The internal energy of gas that cools, which is taken to be of single atoms.
    pub fn cooled_energy(&self, density: f64) -> f64 {
        1.5 * self.pressure(density, 0.0).0
    }

    /// The chance of becoming a star in a unit of time.
    pub fn formation_rate(&self, density: f64) -> f64 {
        if density > self.threshold { self.formation * (density * (density / self.burst).max(1.0)).sqrt() } else { 0.0 }
    }

    /// In the frame's units, with the counts left at zero.
    pub fn on_gpu(&self, frame: Frame) -> Law {
        let density = frame.unit(DENSITY.powers);
        let single = |value: f64, least: f64| value.clamp(least, 1e18) as f32;
        Law {
            gamma: self.gamma.unwrap_or(1.0) as f32,
            thin_pressure: single(self.thin_pressure / frame.speed.powi(2), 0.0),
            stiffness: single(self.stiffness * density, 0.0),
            // Positions have no finer digits.
            least_smoothing: single(self.least_smoothing / frame.length, 1e-6).min(1e4),
            thinnest: single(self.thinnest / density, 1e-20),
            viscosity: self.viscosity as f32,
            courant: self.courant as f32,
            formation: single(self.formation * density.sqrt() * frame.time(), 0.0),
            threshold: single(self.threshold / density, 0.0),
            burst: single(self.burst / density, 1e-20),
            softening: single(self.softening / frame.length, 0.0),
            ..Law::zeroed()
        }
    }

    /// Adds `shaders/gas/types.wgsl`, for this kind of gas.
    pub fn declared_in(&self, shader: Shader) -> Shader {
        Active::declared_in(shader.with(shader!("gas/types")))
            .constant("ADIABATIC", self.gamma.is_some())
            .constant("FORMS_STARS", self.forms_stars)
            .constant("KERNEL_SPACINGS", KERNEL_SPACINGS as f32)
            .constant("LEAST_OMEGA", LEAST_OMEGA as f32)
            .constant("WAKING_LEVELS", WAKING_LEVELS)
            .trusted()
    }
}

#[test]
fn a_law_matches_its_wgsl_layout() {
    crate::gpu::layout::assert_layout!(
        super::shader_variants()[0],
        Law {
            count,
            padded,
            first_leaf,
            gamma,
            thin_pressure,
            stiffness,
            least_smoothing,
            thinnest,
            viscosity,
            courant,
            formation,
            threshold,
            burst,
            softening
        }
    );
}
