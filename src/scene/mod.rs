//! Scenes: what is simulated and how it is shown, as versioned TOML.
//!
//! [`open`] turns whatever the user names into a [`Scene`], and [`Scene::build`] makes its bodies.
//! The text is parsed into a `tree` of values, and flags are applied to that before it is read. So a value is
//! checked in one place, whether it came from a file, a flag or a lesson.

mod advice;
mod assignment;
mod atoms;
mod attempt;
mod build;
pub mod built_in;
mod changes;
mod deserialize;
mod design;
mod document;
mod error;
mod estimate;
mod events;
mod exports;
mod fitted;
mod gas;
mod idle;
mod lesson_pictures;
mod link;
mod listed;
mod lookback;
mod merge;
mod open;
mod origin;
mod particles;
mod populations;
mod save;
mod start;
mod subsample;
#[cfg(test)]
mod tests;
mod tree;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

pub use assignment::Assignment;
pub(crate) use assignment::split_values;
pub(crate) use attempt::Attempt;
pub use build::Setup;
pub(crate) use changes::Comparison;
pub use error::SceneError;
pub(crate) use events::{Event, Projectile};
pub(crate) use idle::Purpose;
pub(crate) use link::{Link, PanelView};
use listed::ListedBody;
pub use open::{Overrides, from_toml, open};
use origin::Origin;
use particles::FileSource;
use populations::FilePopulation;
pub(crate) use populations::clear_softening;

use crate::models::{Cloud, Encounter, Galaxy, Lattice, Sphere};
use crate::settings::{
    AtomSettings, CameraSettings, CompareSettings, FilmSettings, GasSettings, Lesson, LookSettings, Potential,
    SettingError, SimulationSettings, within,
};
use crate::units::quantity::{self, Quantity};
use crate::units::{Units, grouped, parse_count, whole_count};

/// The built-in scene that opens when none is named.
pub const DEFAULT: &str = "antennae";
/// The version of the scene format that this program writes, and the newest that it reads.
const VERSION: u32 = 1;
/// The most bodies that a scene may ask for, whatever the machine.
const MOST_BODIES: usize = 1_000_000_000;
/// The most galaxies, spheres and clouds in one scene.
const MOST_MODELS: usize = 1000;

/// What is simulated, and how it is shown.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Scene {
    /// The version of the scene format.
    pub(crate) version: u32,
    /// Its name in the window and the gallery.
    pub title: String,
    /// What it shows. The first sentence stands in the list of scenes.
    pub description: String,
    /// Where its numbers come from.
    pub source: String,
    /// The units of every bare number, and of all output.
    pub units: Units,
    /// The same seed gives the same bodies.
    pub seed: u64,
    /// How many bodies there are in all. A particle file with more is thinned, keeping its mass.
    #[serde(deserialize_with = "count")]
    pub bodies: Option<usize>,
    /// Makes each galaxy a rigid moving potential, and its stars tracers.
    pub(crate) restricted: bool,
    /// Lets the window use the restricted mode on a machine that could run only a few thousand live bodies.
    pub(crate) may_restrict: bool,
    /// Gives every population the simulation's softening, in place of its own.
    pub(crate) uniform_softening: bool,
    /// The simulated time that passes in a second in the window.
    #[serde(deserialize_with = "quantity::time")]
    #[schemars(with = "Option<Quantity>")]
    pub(crate) time_per_second: Option<f64>,
    /// Makes the scene's positions and velocities those of today, time 0, and starts the run this much earlier.
    #[serde(deserialize_with = "quantity::time")]
    #[schemars(with = "Option<Quantity>")]
    pub(crate) lookback_time: Option<f64>,
    /// How gravity is summed and time is stepped. A softening or step that is left out is estimated.
    pub simulation: SimulationSettings,
    /// What gas does beyond feeling gravity.
    pub(crate) gas: GasSettings,
    /// Makes the bodies atoms in a box, which feel this potential in place of gravity.
    pub(crate) atoms: Option<AtomSettings>,
    /// A crystal of those atoms.
    pub(crate) lattice: Option<Lattice>,
    /// Fixed potentials, which are summed.
    #[serde(rename = "potential")]
    pub(crate) potentials: Vec<Potential>,
    /// The orbit of the first two galaxies or spheres.
    pub(crate) encounter: Option<Encounter>,
    /// Galaxies.
    #[serde(rename = "galaxy")]
    pub(crate) galaxies: Vec<Galaxy>,
    /// Star clusters and other spheres.
    #[serde(rename = "sphere")]
    pub(crate) spheres: Vec<Sphere>,
    /// Clouds out of equilibrium.
    #[serde(rename = "cloud")]
    pub(crate) clouds: Vec<Cloud>,
    /// Bodies given one by one.
    #[serde(rename = "body")]
    pub(crate) listed: Vec<ListedBody>,
    /// A particle file, or a series of snapshots.
    pub(crate) file: Option<FileSource>,
    /// Changes of setting and throws, at set times.
    #[serde(rename = "event")]
    pub(crate) events: Vec<Event>,
    /// How bodies are drawn.
    pub(crate) look: LookSettings,
    /// Where the picture is seen from.
    pub(crate) camera: CameraSettings,
    /// How a film is directed.
    pub(crate) film: FilmSettings,
    /// Further runs beside the first.
    pub(crate) compare: Option<CompareSettings>,
    /// Pages of text and a question, which make the scene a lesson.
    pub(crate) lesson: Option<Lesson>,
    /// Where the scene came from, which is no part of its value.
    #[serde(skip)]
    pub(crate) origin: Origin,
}

impl Default for Scene {
    fn default() -> Self {
        Self {
            version: VERSION,
            title: String::new(),
            description: String::new(),
            source: String::new(),
            units: Units::NBODY,
            seed: 1,
            bodies: None,
            restricted: false,
            may_restrict: false,
            uniform_softening: false,
            time_per_second: None,
            lookback_time: None,
            simulation: SimulationSettings::default(),
            gas: GasSettings::default(),
            atoms: None,
            lattice: None,
            potentials: Vec::new(),
            encounter: None,
            galaxies: Vec::new(),
            spheres: Vec::new(),
            clouds: Vec::new(),
            listed: Vec::new(),
            file: None,
            events: Vec::new(),
            look: LookSettings::default(),
            camera: CameraSettings::default(),
            film: FilmSettings::default(),
            compare: None,
            lesson: None,
            origin: Origin::default(),
        }
    }
}

/// Reads a body count, which may be written as `1e6` or `"50k"`.
fn count<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<usize>, D::Error> {
    let number = match toml::Value::deserialize(deserializer) {
        Ok(toml::Value::Integer(number)) => Some(number as f64),
        Ok(toml::Value::Float(number)) => Some(number),
        Ok(toml::Value::String(text)) => parse_count(&text),
        _ => None,
    };
    let count = whole_count(number, 1..=MOST_BODIES as u64).map(|count| Some(count as usize));
    count.ok_or_else(|| {
        serde::de::Error::custom(format!("must be a whole number from 1 to {}", grouped(MOST_BODIES as u64)))
    })
}

impl Scene {
    /// Refuses a scene that could not be built or shown. It makes no bodies, so it is quick.
    pub(crate) fn validate(&self) -> Result<(), SceneError> {
        let check = || {
            if i64::try_from(self.seed).is_err() {
                return Err(SettingError::new("seed", format!("must be a whole number from 0 to {}", i64::MAX)));
            }
            self.time_per_second.map_or(Ok(()), |pace| within("time_per_second", pace, 1e-60..=1e60))?;
            self.physics().validate()?;
            self.check_atoms()?;
            Potential::check_units(&self.potentials, self.units)?;
            self.gas.check_units(self.units)?;
            self.check_lookback()?;
            self.check_events()?;
            self.look.validate()?;
            self.camera.validate()?;
            self.film.validate()?;
            self.compare.iter().try_for_each(CompareSettings::validate)?;
            self.lesson.iter().try_for_each(Lesson::validate)?;
            self.listed.iter().zip(1..).try_for_each(|(body, number)| body.validate(number))?;
            self.check_count(&self.models()?.0)
        };
        check().map_err(|error| self.locate(error))
    }

    /// The JSON Schema of scene files.
    pub(crate) fn schema() -> serde_json::Value {
        save::without_nulls(schemars::schema_for!(Scene).to_value())
    }

    /// Shows an error at its line, if the scene has one for that key.
    fn locate(&self, error: SettingError) -> SceneError {
        match &self.origin.document {
            Some(document) => document.locate(error),
            None => error.into(),
        }
    }
}
