//! Stars that were picked by drawing round them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{LONGEST_FILM, TIME_RANGE, within_if_given};
use crate::settings::{CameraSettings, SettingError, within};
use crate::units::quantity::{self, Quantity};

const MOST_POINTS: usize = 2000;

/// The stars inside an outline on one picture. It names no rows, so it holds for any number of bodies.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Trace {
    /// The simulated time of that picture.
    #[serde(deserialize_with = "quantity::time")]
    #[schemars(with = "Quantity")]
    pub time: f64,
    /// Its width over its height.
    pub aspect: f64,
    /// The corners of the outline, as fractions across and down it.
    pub outline: Vec<[f64; 2]>,
    /// Which run of a comparison it shows, from 1; left out, the first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run: Option<usize>,
    /// The second of the film from which the stars are marked; left out, its start.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<f64>,
    /// The second at which that ends; left out, it does not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<f64>,
    /// Where that picture is seen from.
    pub camera: CameraSettings,
}

impl Trace {
    /// An outline with a point for every few pixels of a drag is thinned to what a scene may hold.
    pub fn new(time: f64, camera: CameraSettings, aspect: f64, outline: &[[f64; 2]]) -> Self {
        let points = outline.iter().step_by(outline.len() / MOST_POINTS + 1);
        let outline = points.map(|point| point.map(|fraction| (fraction * 1e4).round() / 1e4)).collect();
        Self { time, aspect: aspect.clamp(1e-3, 1e3), outline, run: None, from: None, to: None, camera }
    }

    /// Whether the stars are marked at this second of a film; on a still they are.
    pub fn is_shown(&self, second: Option<f64>) -> bool {
        second.is_none_or(|second| (self.from.unwrap_or(0.0)..self.to.unwrap_or(f64::INFINITY)).contains(&second))
    }

    /// The same stars, marked throughout.
    pub fn untimed(&self) -> Self {
        Self { from: None, to: None, ..self.clone() }
    }

    pub fn validate(&self) -> Result<(), SettingError> {
        within("film.trace.time", self.time, TIME_RANGE)?;
        within("film.trace.aspect", self.aspect, 1e-3..=1e3)?;
        within_if_given("film.trace.from", self.from, 0.0..=LONGEST_FILM)?;
        within_if_given("film.trace.to", self.to, self.from.unwrap_or(0.0)..=LONGEST_FILM)?;
        if !(3..=MOST_POINTS).contains(&self.outline.len()) {
            let problem = format!("has {} corners, but must have from 3 to {MOST_POINTS}", self.outline.len());
            return Err(SettingError::new("film.trace.outline", problem));
        }
        self.outline.iter().flatten().try_for_each(|&at| within("film.trace.outline", at, -1e6..=1e6))?;
        self.camera.validate().map_err(|error| SettingError::new(format!("film.trace.{}", error.key), error.problem))
    }
}
