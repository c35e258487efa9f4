//! Scenes: what is simulated and how it is shown, as versioned TOML.
//!
//! [`open`] turns whatever the user names into a [`Scene`], and [`Scene::build`] makes its bodies.
//! The text is parsed into a `tree` of values, and flags are applied to that before it is read. So a value is
//! checked in one place, whether it came from a file, a flag or a lesson.

mod advice;
mod assignment;
mod build;
pub mod built_in;
mod changes;
mod deserialize;
mod design;
mod document;
mod error;
mod estimate;
mod idle;
mod listed;
mod lookback;
mod merge;
mod open;
mod particles;
mod populations;
mod save;
mod start;
mod subsample;
#[cfg(test)]
mod tests;
mod tree;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

pub use assignment::Assignment;
pub use build::Setup;
pub use error::SceneError;
pub(crate) use idle::Purpose;
use listed::ListedBody;
pub use open::{Overrides, from_toml, open};
use particles::FileSource;
use populations::FilePopulation;
pub(crate) use populations::clear_softening;

use crate::files::Files;
use crate::models::{Cloud, Encounter, Galaxy, Sphere};
use crate::settings::{
    CameraSettings, CompareSettings, FilmSettings, Lesson, LookSettings, Potential, SettingError, SimulationSettings,
    within,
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
    /// How bodies are drawn.
    pub(crate) look: LookSettings,
    /// Where the picture is seen from.
    pub(crate) camera: CameraSettings,
    /// How a film is directed.
    pub(crate) film: FilmSettings,
    /// A second run beside the first.
    pub(crate) compare: Option<CompareSettings>,
    /// Pages of text and a question, which make the scene a lesson.
    pub(crate) lesson: Option<Lesson>,
    /// Where the scene came from, which is no part of its value.
    #[serde(skip)]
    pub(crate) origin: Origin,
}

/// Where a scene came from, and what was read and guessed on the way.
#[derive(Clone, Default)]
pub(crate) struct Origin {
    files: Files,
    /// For showing a later error at its line.
    document: Option<Arc<document::Document>>,
    path: Option<PathBuf>,
    particles: Option<Arc<particles::Particles>>,
    /// The file of `--scene`.
    lender: Option<PathBuf>,
    moment: Option<f64>,
    /// The keys that the user set, each with the words that they set it by.
    given: Vec<(String, String)>,
    /// The body count that it was given to suit the machine, and the one that it had.
    fitted: Option<(usize, Option<usize>)>,
    /// Which of the notices tells of the time step.
    step_notice: Option<String>,
    notices: Vec<String>,
}

impl PartialEq for Origin {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl std::fmt::Debug for Origin {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Origin").field("path", &self.path).finish_non_exhaustive()
    }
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
            uniform_softening: false,
            time_per_second: None,
            lookback_time: None,
            simulation: SimulationSettings::default(),
            potentials: Vec::new(),
            encounter: None,
            galaxies: Vec::new(),
            spheres: Vec::new(),
            clouds: Vec::new(),
            listed: Vec::new(),
            file: None,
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
            Potential::check_units(&self.potentials, self.units)?;
            self.check_lookback()?;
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

    /// The file that was opened, unless the scene is built in.
    pub(crate) fn path(&self) -> Option<&Path> {
        self.origin.path.as_deref()
    }

    /// Every file that the scene was read from, which an output must not overwrite.
    pub(crate) fn input_files(&self) -> Vec<&Path> {
        let parts = self.origin.particles.iter().flat_map(|particles| &particles.parts).map(PathBuf::as_path);
        let params = self.file.iter().filter_map(|file| file.params.as_deref());
        self.path().into_iter().chain(parts).chain(params).chain(self.origin.lender.as_deref()).collect()
    }

    /// The time of the picture that the scene was opened from, to run to.
    pub(crate) fn moment(&self) -> Option<f64> {
        self.origin.moment
    }

    /// The time of the particle file or checkpoint, or the start of the lookback, and otherwise zero.
    pub(crate) fn start_time(&self) -> f64 {
        let of_particles = self.origin.particles.as_ref().map(|particles| particles.bodies.time);
        of_particles.or(self.lookback().map(|time| -time)).unwrap_or(0.0)
    }

    /// The end time that the particle file or its parameter file gives, or today for a run that has yet to reach it.
    pub(crate) fn end_time(&self) -> Option<f64> {
        let particles = self.origin.particles.as_deref();
        let is_live = particles.is_none_or(|particles| particles.playback.is_none());
        let today = (is_live && self.lookback_time.is_some() && self.start_time() < 0.0).then_some(0.0);
        particles.and_then(|particles| particles.end_time).or(today)
    }

    /// What was guessed while the scene was opened.
    pub(crate) fn notices(&self) -> &[String] {
        &self.origin.notices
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
