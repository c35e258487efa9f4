//! What a lab asks for: measuring, matching a photograph, writing a report and keeping a class.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::Lasso;
use crate::photograph::Placement;
use crate::settings::{Mystery, Plot};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Instrument {
    Ruler,
    Protractor,
    Body,
    Region,
}

#[derive(Clone, Debug, PartialEq)]
pub enum LabAction {
    /// With the two ends, the three points of an angle, the one near a body, or the outline.
    Measure(Instrument, Lasso),
    /// Keeps each run's curve of this plot, to compare with later runs.
    PinCurves(Plot),
    UnpinCurves(Plot),
    OpenPhotograph(PathBuf),
    Place(Placement),
    RemovePhotograph,
    /// Goes back from the designer's restricted model to its sketch.
    EndAttempts,
    /// Puts up a mystery's picture over a first attempt at it, or takes it down.
    ShowMystery(Option<Mystery>),
    ScoreMystery,
    RevealMystery,
}

/// What goes into a report.
#[derive(Clone, Debug, PartialEq)]
pub enum NoteAction {
    SetName(String),
    /// The question, and what has been typed or picked for it so far.
    Reply(String, String),
    HandIn(String),
    PinPicture,
    PinPlot(Plot),
    PinMeasurement,
    PinOutcomes,
    /// The student's words under an entry.
    Annotate(usize, String),
    Remove(usize),
    /// Forgets every answer and entry, for the next student.
    Clear,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ClassAction {
    /// Shows the bookmarks of the class of this name, which need have none yet.
    Choose(String),
    Rename(String),
    RenameBookmark(usize, String),
    MoveBookmarkUp(usize),
    RemoveBookmark(usize),
}
