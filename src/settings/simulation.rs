//! How gravity is summed and time is stepped.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Barostat, Thermostat};
use super::{SettingError, within};
use crate::bodies::{Population, PopulationKind};
use crate::choice::choice;
use crate::integrators::Integrator;
use crate::units::quantity::{self, Quantity};

choice! {
    /// The method that sums the forces.
    pub enum Solver {
        /// All pairs for few bodies and the tree for many, by a rule that depends on the adapter.
        Auto = "auto",
        /// Every pair of bodies: exact, at a cost that grows as N².
        Direct = "direct",
        /// Distant bodies in groups: errors near 0.1%, at a cost that grows as N log N.
        Tree = "tree",
    }
}

choice! {
    /// The shader that sums all pairs.
    pub enum Kernel {
        /// Pair-once where the adapter allows it and it pays, and otherwise portable.
        Auto = "auto",
        /// Tiles in workgroup memory, which run on any adapter.
        Portable = "portable",
        /// Finds each pair's force once and applies it to both bodies. It needs subgroups.
        PairOnce = "pair-once",
    }
}

choice! {
    /// The size of the numbers that hold the state.
    pub enum Precision {
        /// 32-bit numbers on the GPU.
        Single = "single",
        /// 64-bit numbers on the CPU, for up to 20,000 bodies.
        Double = "double",
    }
}

/// The tile sizes that the all-pairs kernels take, where the adapter allows.
pub const TILE_SIZES: [u32; 6] = [32, 64, 128, 256, 512, 1024];

/// The shortest step is then a 2,048th of the longest.
pub const MOST_STEP_LEVELS: u32 = 12;
/// GADGET's η.
const USUAL_STEP_ACCURACY: f64 = 0.025;

// What has no block steps and no atoms is written without their keys, so that every release reads it.
fn is_one_level(levels: &u32) -> bool {
    *levels == 1
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn is_usual_time(time: &f64) -> bool {
    *time == 1.0
}

fn is_usual_accuracy(accuracy: &f64) -> bool {
    *accuracy == USUAL_STEP_ACCURACY
}

/// How gravity is summed and time is stepped. Lengths and times are in the bodies' units.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SimulationSettings {
    /// The Plummer softening length of every population that has none of its own.
    #[serde(deserialize_with = "quantity::length")]
    #[schemars(with = "Quantity")]
    pub softening: f64,
    /// A factor on every softening length, the populations' own included.
    pub softening_scale: f64,
    /// The time step.
    #[serde(deserialize_with = "quantity::time")]
    #[schemars(with = "Quantity")]
    pub dt: f64,
    /// Each body takes steps of `dt`, or of `dt` halved up to one time fewer than this, as its acceleration demands.
    #[serde(skip_serializing_if = "is_one_level")]
    pub step_levels: u32,
    /// With several levels, a body's step is at most √(2 × this × softening / acceleration).
    #[serde(skip_serializing_if = "is_usual_accuracy")]
    pub step_accuracy: f64,
    /// The rule for a step.
    pub integrator: Integrator,
    /// Velocities decay as exp(-damping × time).
    pub damping: f64,
    /// The method that sums the forces.
    pub solver: Solver,
    /// The shader that sums all pairs.
    pub kernel: Kernel,
    /// Bodies in one tile of workgroup memory; left out, it is chosen by rule.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tile_size: Option<u32>,
    /// The tree's opening angle. Smaller is slower and more accurate.
    pub theta: f64,
    /// The size of the numbers that hold the state.
    pub precision: Precision,
    /// What holds the temperature of atoms.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) thermostat: Thermostat,
    /// The temperature that it holds: in K, or in `lj` units ε.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) temperature: Option<f64>,
    /// The time in which its friction would slow an atom by a factor of e.
    #[serde(deserialize_with = "quantity::time", skip_serializing_if = "is_usual_time")]
    #[schemars(with = "Quantity")]
    pub(crate) thermostat_time: f64,
    /// What holds the pressure of atoms.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) barostat: Barostat,
    /// The pressure that it holds: in bar, or in `lj` units ε/σ³.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) pressure: f64,
    /// The time in which it relaxes a solid.
    #[serde(deserialize_with = "quantity::time", skip_serializing_if = "is_usual_time")]
    #[schemars(with = "Quantity")]
    pub(crate) barostat_time: f64,
    /// The true strain that the atoms' box gains in a unit of time, along x, y and z.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) strain_rate: [f64; 3],
}

impl Default for SimulationSettings {
    fn default() -> Self {
        Self {
            softening: 0.01,
            softening_scale: 1.0,
            dt: 0.01,
            step_levels: 1,
            step_accuracy: USUAL_STEP_ACCURACY,
            integrator: Integrator::default(),
            damping: 0.0,
            solver: Solver::default(),
            kernel: Kernel::default(),
            tile_size: None,
            theta: 0.75,
            precision: Precision::default(),
            thermostat: Thermostat::None,
            temperature: None,
            thermostat_time: 1.0,
            barostat: Barostat::None,
            pressure: 0.0,
            barostat_time: 1.0,
            strain_rate: [0.0; 3],
        }
    }
}

impl SimulationSettings {
    /// Refuses values that no run could use.
    pub fn validate(&self) -> Result<(), SettingError> {
        within("simulation.softening", self.softening, 0.0..=1e60)?;
        within("simulation.softening_scale", self.softening_scale, 0.0..=1e6)?;
        within("simulation.dt", self.dt, 1e-60..=1e60)?;
        within("simulation.damping", self.damping, 0.0..=1e60)?;
        within("simulation.theta", self.theta, 0.05..=1.5)?;
        within("simulation.step_levels", self.step_levels.into(), 1.0..=MOST_STEP_LEVELS.into())?;
        within("simulation.step_accuracy", self.step_accuracy, 1e-6..=1.0)?;
        self.validate_driving()?;
        if self.has_block_steps() && self.integrator != Integrator::default() {
            let (levels, integrator) = (self.step_levels, self.integrator);
            let problem =
                format!("is {levels}, but {integrator} has one step for all bodies; use leapfrog, or 1 level");
            return Err(SettingError::new("simulation.step_levels", problem));
        }
        match self.tile_size {
            Some(size) if !TILE_SIZES.contains(&size) => Err(SettingError::new(
                "simulation.tile_size",
                format!("is {size}, but must be 32, 64, 128, 256, 512 or 1024"),
            )),
            _ => Ok(()),
        }
    }

    pub(crate) fn has_block_steps(&self) -> bool {
        self.step_levels > 1
    }

    /// The step on the deepest level.
    pub(crate) fn shortest_step(&self) -> f64 {
        self.dt / 2f64.powi(self.step_levels as i32 - 1)
    }

    /// Whether the first release can read these.
    pub(crate) fn lacks_block_keys(&self) -> bool {
        is_one_level(&self.step_levels) && is_usual_accuracy(&self.step_accuracy)
    }

    /// The softening length that a population has under these settings.
    pub(crate) fn softening_of(&self, population: &Population) -> f64 {
        let length = population.softening.unwrap_or(self.softening);
        // A rigid body's softening is the size of its galaxy, and no numerical choice.
        if population.kind == PopulationKind::Rigid { length } else { length * self.softening_scale }
    }
}
