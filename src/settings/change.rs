//! New values for some of a run's settings.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Barostat, Kernel, Precision, SimulationSettings, Solver, Thermostat};
use crate::integrators::Integrator;
use crate::units::quantity::{self, Quantity};

/// The keys of `[simulation]` that change. The others keep their values.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SettingsChange {
    /// The Plummer softening length of every population that has none of its own.
    #[serde(deserialize_with = "quantity::length")]
    #[schemars(with = "Option<Quantity>")]
    pub softening: Option<f64>,
    /// A factor on every softening length.
    pub softening_scale: Option<f64>,
    /// The time step.
    #[serde(deserialize_with = "quantity::time")]
    #[schemars(with = "Option<Quantity>")]
    pub dt: Option<f64>,
    /// How many lengths of step the bodies choose among.
    pub step_levels: Option<u32>,
    /// The η by which they choose.
    pub step_accuracy: Option<f64>,
    /// The rule for a step.
    pub integrator: Option<Integrator>,
    /// Velocities decay as exp(-damping × time).
    pub damping: Option<f64>,
    /// The method that sums the forces.
    pub solver: Option<Solver>,
    /// The shader that sums all pairs.
    pub kernel: Option<Kernel>,
    /// Bodies in one tile of workgroup memory; 0 has it chosen by rule.
    pub tile_size: Option<u32>,
    /// The tree's opening angle.
    pub theta: Option<f64>,
    /// The size of the numbers that hold the state.
    pub precision: Option<Precision>,
    /// What holds the temperature of atoms.
    pub thermostat: Option<Thermostat>,
    /// The temperature that it holds.
    pub temperature: Option<f64>,
    /// The time in which its friction would slow an atom by a factor of e.
    #[serde(deserialize_with = "quantity::time")]
    #[schemars(with = "Option<Quantity>")]
    pub thermostat_time: Option<f64>,
    /// What holds the pressure of atoms.
    pub barostat: Option<Barostat>,
    /// The pressure that it holds.
    pub pressure: Option<f64>,
    /// The time in which it relaxes a solid.
    #[serde(deserialize_with = "quantity::time")]
    #[schemars(with = "Option<Quantity>")]
    pub barostat_time: Option<f64>,
    /// The true strain that the atoms' box gains in a unit of time, along x, y and z.
    pub strain_rate: Option<[f64; 3]>,
}

/// Makes a change with `$value` for each key, in which `$ours` and `$theirs` are that key's in two other changes.
macro_rules! for_each_key {
    (($name:ident, $ours:ident, $theirs:ident) in ($first:expr, $second:expr) => $value:expr) => {
        for_each_key!(@ $name, $ours, $theirs, $first, $second, $value;
            softening softening_scale dt step_levels step_accuracy integrator damping solver kernel tile_size theta precision
            thermostat temperature thermostat_time barostat pressure barostat_time strain_rate)
    };
    (@ $name:ident, $ours:ident, $theirs:ident, $first:expr, $second:expr, $value:expr; $($key:ident)+) => {
        SettingsChange {
            $($key: { let ($name, $ours, $theirs) = (stringify!($key), $first.$key, $second.$key); $value }),+
        }
    };
}

impl SettingsChange {
    /// The change that gives every key its value in `settings`.
    pub fn to(settings: &SimulationSettings) -> Self {
        Self {
            softening: Some(settings.softening),
            softening_scale: Some(settings.softening_scale),
            dt: Some(settings.dt),
            step_levels: Some(settings.step_levels),
            step_accuracy: Some(settings.step_accuracy),
            integrator: Some(settings.integrator),
            damping: Some(settings.damping),
            solver: Some(settings.solver),
            kernel: Some(settings.kernel),
            tile_size: Some(settings.tile_size.unwrap_or(0)),
            theta: Some(settings.theta),
            precision: Some(settings.precision),
            thermostat: Some(settings.thermostat),
            temperature: settings.temperature,
            thermostat_time: Some(settings.thermostat_time),
            barostat: Some(settings.barostat),
            pressure: Some(settings.pressure),
            barostat_time: Some(settings.barostat_time),
            strain_rate: Some(settings.strain_rate),
        }
    }

    /// The least change that leads from `old` to `new`.
    pub fn between(old: &SimulationSettings, new: &SimulationSettings) -> Self {
        let (from, to) = (Self::to(old), Self::to(new));
        for_each_key!((_name, before, after) in (from, to) => after.filter(|_| after != before))
    }

    /// This change and then `later`, as one.
    pub fn then(&self, later: &Self) -> Self {
        for_each_key!((_name, first, second) in (self, later) => second.or(first))
    }

    /// This change, less the keys that `other` has.
    pub fn without(&self, other: &Self) -> Self {
        for_each_key!((_name, ours, theirs) in (self, other) => ours.filter(|_| theirs.is_none()))
    }

    /// This change, less the keys for whose names `is_dropped` holds.
    pub fn without_keys(&self, is_dropped: impl Fn(&str) -> bool) -> Self {
        for_each_key!((name, ours, _same) in (self, self) => ours.filter(|_| !is_dropped(name)))
    }

    /// The names of the keys that it changes.
    pub fn keys(&self) -> Vec<&'static str> {
        let mut keys = Vec::new();
        for_each_key!((name, ours, _same) in (self, self) => ours.inspect(|_| keys.push(name)));
        keys
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn applied_to(&self, old: &SimulationSettings) -> SimulationSettings {
        SimulationSettings {
            softening: self.softening.unwrap_or(old.softening),
            softening_scale: self.softening_scale.unwrap_or(old.softening_scale),
            dt: self.dt.unwrap_or(old.dt),
            step_levels: self.step_levels.unwrap_or(old.step_levels),
            step_accuracy: self.step_accuracy.unwrap_or(old.step_accuracy),
            integrator: self.integrator.unwrap_or(old.integrator),
            damping: self.damping.unwrap_or(old.damping),
            solver: self.solver.unwrap_or(old.solver),
            kernel: self.kernel.unwrap_or(old.kernel),
            tile_size: self.tile_size.or(old.tile_size).filter(|&size| size != 0),
            theta: self.theta.unwrap_or(old.theta),
            precision: self.precision.unwrap_or(old.precision),
            thermostat: self.thermostat.unwrap_or(old.thermostat),
            temperature: self.temperature.or(old.temperature),
            thermostat_time: self.thermostat_time.unwrap_or(old.thermostat_time),
            barostat: self.barostat.unwrap_or(old.barostat),
            pressure: self.pressure.unwrap_or(old.pressure),
            barostat_time: self.barostat_time.unwrap_or(old.barostat_time),
            strain_rate: self.strain_rate.unwrap_or(old.strain_rate),
        }
    }
}

#[test]
fn a_change_holds_only_what_differs_and_leads_there() {
    let old = SimulationSettings { tile_size: Some(64), ..SimulationSettings::default() };
    let new = SimulationSettings { dt: 2.0, ..SimulationSettings::default() };
    let change = SettingsChange::between(&old, &new);
    assert_eq!(toml::to_string(&change).unwrap(), "dt = 2.0\ntile_size = 0\n");
    assert_eq!(change.applied_to(&old), new);
    assert_eq!(change.then(&SettingsChange::between(&new, &old)).applied_to(&new), old);
    assert!(change.without(&change).is_empty());
}
