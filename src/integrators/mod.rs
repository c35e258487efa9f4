//! Integrators, as plain tables of coefficients that the GPU and the CPU both follow.
//!
//! To add one, write a file with its `SCHEME` and name it in `integrators!` below.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

macro_rules! integrators {
    ($($module:ident),* $(,)?) => {
        $(mod $module;)*

        impl Integrator {
            /// Every integrator, the default first.
            pub const ALL: &'static [Integrator] = &[$(Integrator(&$module::SCHEME)),*];
        }
    };
}

integrators!(leapfrog, euler, symplectic_euler, rk4, yoshida4);

/// How a step is made. Forces are known at the start of a step and are left known at its end.
#[derive(Debug, PartialEq)]
pub(crate) enum Method {
    /// Kicks and drifts in turn, as fractions of the step, with forces found after each drift.
    /// It starts and ends with a kick, so there is one more kick than drifts.
    Splitting { kicks: &'static [f64], drifts: &'static [f64] },
    /// An explicit Runge-Kutta method in which each trial point lies along the last slope alone.
    /// `trials` are their fractions of the step; there is one more weight than trials.
    RungeKutta { trials: &'static [f64], weights: &'static [f64] },
}

#[derive(Debug, PartialEq)]
struct Scheme {
    name: &'static str,
    description: &'static str,
    order: u32,
    method: Method,
}

/// A rule for stepping through time. Parses from its name, such as `leapfrog`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Integrator(&'static Scheme);

impl Integrator {
    /// The name used in scenes and on the command line.
    pub fn name(self) -> &'static str {
        self.0.name
    }

    /// One sentence for a tooltip.
    pub fn description(self) -> &'static str {
        self.0.description
    }

    /// The power of the step that the error grows with.
    pub fn order(self) -> u32 {
        self.0.order
    }

    /// How many times a step sums the forces.
    pub fn force_evaluations(self) -> usize {
        match self.0.method {
            Method::Splitting { drifts, .. } => drifts.len(),
            Method::RungeKutta { weights, .. } => weights.len(),
        }
    }

    pub(crate) fn method(self) -> &'static Method {
        &self.0.method
    }

    fn names() -> Vec<&'static str> {
        Self::ALL.iter().map(|integrator| integrator.name()).collect()
    }
}

impl Default for Integrator {
    fn default() -> Self {
        Self::ALL[0]
    }
}

impl FromStr for Integrator {
    type Err = crate::choice::UnknownChoice;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        crate::choice::position(name, &Self::names()).map(|index| Self::ALL[index])
    }
}

impl fmt::Display for Integrator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl TryFrom<String> for Integrator {
    type Error = crate::choice::UnknownChoice;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        name.parse()
    }
}

impl From<Integrator> for String {
    fn from(integrator: Integrator) -> String {
        integrator.name().to_owned()
    }
}

impl schemars::JsonSchema for Integrator {
    fn schema_name() -> Cow<'static, str> {
        "Integrator".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({ "type": "string", "enum": Self::names() })
    }
}
