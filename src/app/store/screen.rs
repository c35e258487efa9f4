//! What is on screen beside the run, which a bookmark brings back.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use crate::app::action::Instrument;
use crate::photograph::Placement;

/// A part of the side panel.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Section {
    Physics,
    Look,
    Camera,
    Capture,
    Design,
    Compare,
    Trace,
    Throw,
    Measure,
    Match,
}

/// All that a link's view does not hold.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Screen {
    pub section: Option<Section>,
    pub instrument: Option<Instrument>,
    pub shows_cells: bool,
    /// Of the energy error; `None` leaves it to the number of runs.
    pub is_logarithmic: Option<bool>,
    pub is_lesson_aside: bool,
    pub shows_answer: bool,
    /// What lies over the picture while presenting.
    pub presents_question: bool,
    pub presents_controls: bool,
    /// A factor on the scene's pace.
    pub speed: Option<f64>,
    /// The name and the place of the photograph, whose pixels are beside the bookmark.
    pub photograph: Option<(String, Placement)>,
}

/// What an instrument found.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Measurement {
    pub instrument: Instrument,
    pub run: usize,
    pub time: f64,
    /// Each finding's name and value. The first is written on the picture.
    pub rows: Vec<[String; 2]>,
    /// In the scene: the points that were placed, or the body.
    pub points: Vec<DVec3>,
    /// A body's orbit.
    pub path: Vec<DVec3>,
    pub body: Option<usize>,
}
