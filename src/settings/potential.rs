//! Fixed potentials: mass that pulls on every body, and never moves or changes.

use std::ops::RangeInclusive;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{SettingError, within};
use crate::choice::choice;
use crate::units::quantity::{self, Quantity};
use crate::units::{Dimension, Units};

/// The most potentials in one scene.
const MOST_POTENTIALS: usize = 64;

choice! {
    /// The form of a fixed potential.
    pub enum PotentialModel {
        /// Plummer's sphere, with a smooth core.
        Plummer = "plummer",
        /// Hernquist's sphere, with a cusp.
        Hernquist = "hernquist",
        /// The disc of Miyamoto and Nagai, in the x-y plane.
        MiyamotoNagai = "miyamoto-nagai",
        /// The dark halo of Navarro, Frenk and White, with no outer edge.
        Nfw = "nfw",
        /// A halo with a flat rotation curve, which may be flattened along z.
        Logarithmic = "logarithmic",
        /// The bulge, disc and halo of galpy's MWPotential2014.
        MilkyWay = "milky-way",
    }
}

/// A fixed potential, centred on the origin. Those of a scene are summed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Potential {
    /// Its form.
    pub model: PotentialModel,
    /// Its whole mass; for `nfw`, the mass within the virial radius.
    #[serde(default, deserialize_with = "quantity::mass")]
    #[schemars(with = "Option<Quantity>")]
    pub mass: Option<f64>,
    /// The radius at which its profile turns over.
    #[serde(default, deserialize_with = "quantity::length")]
    #[schemars(with = "Option<Quantity>")]
    pub scale_radius: Option<f64>,
    /// For `miyamoto-nagai`: the disc's thickness, b.
    #[serde(default, deserialize_with = "quantity::length")]
    #[schemars(with = "Option<Quantity>")]
    pub scale_height: Option<f64>,
    /// For `nfw`: the virial radius, in scale radii. By default 10.
    pub concentration: Option<f64>,
    /// For `logarithmic`: the circular speed far outside the scale radius.
    #[serde(default, deserialize_with = "quantity::speed")]
    #[schemars(with = "Option<Quantity>")]
    pub speed: Option<f64>,
    /// For `logarithmic`: the potential's height over its width, q. By default 1.
    pub flattening: Option<f64>,
}

/// What a model asks of one key.
struct Rule {
    name: &'static str,
    range: RangeInclusive<f64>,
    /// A value to suggest, if the key has no default.
    example: Option<&'static str>,
}

impl PotentialModel {
    fn rules(self) -> Vec<Rule> {
        let required = |name, range, example| Rule { name, range, example: Some(example) };
        let optional = |name, range| Rule { name, range, example: None };
        let mass = required("mass", 0.0..=1e60, "1 or \"1e11 Msun\"");
        let radius = |least: f64| required("scale_radius", least..=1e30, "1 or \"3 kpc\"");
        match self {
            Self::Plummer | Self::Hernquist => vec![mass, radius(1e-30)],
            Self::MiyamotoNagai => {
                vec![mass, radius(0.0), required("scale_height", 1e-30..=1e30, "0.1 or \"0.3 kpc\"")]
            }
            Self::Nfw => vec![mass, radius(1e-30), optional("concentration", 1.0..=1000.0)],
            Self::Logarithmic => {
                vec![
                    required("speed", 0.0..=1e30, "1 or \"220 km/s\""),
                    radius(0.0),
                    optional("flattening", 0.1..=10.0),
                ]
            }
            Self::MilkyWay => Vec::new(),
        }
    }
}

impl Potential {
    /// Refuses a list of potentials that no run could use.
    pub fn validate_all(potentials: &[Potential]) -> Result<(), SettingError> {
        if potentials.len() > MOST_POTENTIALS {
            let key = format!("potential.{}", MOST_POTENTIALS + 1);
            return Err(SettingError::new(key, format!("is past the limit of {MOST_POTENTIALS} potentials")));
        }
        potentials.iter().zip(1..).try_for_each(|(potential, number)| potential.validate(number))
    }

    /// Refuses a real galaxy in units that have no physical scale.
    pub fn check_units(potentials: &[Potential], units: Units) -> Result<(), SettingError> {
        let problem = "is a real galaxy, and needs physical units; put `units = \"galactic\"` at the top of the scene";
        match potentials.iter().position(|potential| potential.model == PotentialModel::MilkyWay) {
            Some(index) if units.unit(Dimension::Length).is_none() => {
                Err(SettingError::new(format!("potential.{}.model", index + 1), problem))
            }
            _ => Ok(()),
        }
    }

    fn validate(&self, number: usize) -> Result<(), SettingError> {
        let (model, rules) = (self.model, self.model.rules());
        let values = [
            ("mass", self.mass),
            ("scale_radius", self.scale_radius),
            ("scale_height", self.scale_height),
            ("concentration", self.concentration),
            ("speed", self.speed),
            ("flattening", self.flattening),
        ];
        let rule_for = |name: &str| rules.iter().find(|rule| rule.name == name);
        let key_of = |name: &str| format!("potential.{number}.{name}");
        if let Some((name, _)) = values.iter().find(|(name, value)| value.is_some() && rule_for(name).is_none()) {
            let names: Vec<&str> = rules.iter().map(|rule| rule.name).collect();
            let takes = if names.is_empty() { "no others".into() } else { names.join(", ") };
            return Err(SettingError::new(
                key_of(name),
                format!("is no key of `{model}`, which takes {takes}; remove it"),
            ));
        }
        values.into_iter().try_for_each(|(name, value)| match (value, rule_for(name)) {
            (Some(value), Some(rule)) => within(&key_of(name), value, rule.range.clone()),
            (None, Some(Rule { example: Some(example), .. })) => {
                Err(SettingError::new(key_of(name), format!("is missing; give a value such as {example}")))
            }
            _ => Ok(()),
        })
    }
}
