//! Bodies that a scene gives one by one.

use glam::DVec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::bodies::{Bodies, Population, PopulationKind};
use crate::settings::{SettingError, within};
use crate::units::quantity::{self, Quantity};

/// One body.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListedBody {
    /// Its label.
    pub name: Option<String>,
    /// Its mass. Zero makes a tracer.
    #[serde(deserialize_with = "quantity::mass")]
    #[schemars(with = "Quantity")]
    pub mass: f64,
    /// Where it starts.
    #[serde(default, deserialize_with = "quantity::length")]
    #[schemars(with = "[Quantity; 3]")]
    pub position: DVec3,
    /// How it moves at the start.
    #[serde(default, deserialize_with = "quantity::speed")]
    #[schemars(with = "[Quantity; 3]")]
    pub velocity: DVec3,
    /// What it is. By default `stars`.
    pub kind: Option<PopulationKind>,
    /// Its own softening length.
    #[serde(default, deserialize_with = "quantity::length")]
    #[schemars(with = "Option<Quantity>")]
    pub softening: Option<f64>,
}

impl ListedBody {
    pub(super) fn validate(&self, number: usize) -> Result<(), SettingError> {
        let check = |name: &str, value: f64| within(&format!("body.{number}.{name}"), value, 0.0..=1e60);
        check("mass", self.mass)?;
        check("position", self.position.abs().max_element())?;
        check("velocity", self.velocity.abs().max_element())?;
        check("softening", self.softening.unwrap_or(0.0))
    }
}

/// Adds the bodies, with one population for each kind and softening among them.
pub(super) fn add(listed: &[ListedBody], uniform_softening: bool, bodies: &mut Bodies) {
    let first = bodies.populations.len();
    for body in listed {
        let (kind, softening) = (body.kind.unwrap_or_default(), body.softening.filter(|_| !uniform_softening));
        let known =
            bodies.populations[first..].iter().position(|other| (other.kind, other.softening) == (kind, softening));
        let population = known.map(|index| (first + index) as u16).unwrap_or_else(|| {
            let number = bodies.populations.len() - first + 1;
            let name = if number == 1 { "bodies".into() } else { format!("bodies {number}") };
            bodies.add_population(Population { softening, ..Population::new(name, kind) })
        });
        bodies.names.extend(body.name.clone().map(|name| (bodies.masses.len(), name)));
        bodies.push(body.mass, body.position, body.velocity, population);
    }
}
