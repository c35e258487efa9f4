//! A state with exactly the bits that an engine holds, column by column.

use serde::{Deserialize, Serialize};

use super::{Outcome, SimulationError};
use crate::atoms::BoxState;
use crate::columns::{Column, Element, Extent};
use crate::gpu::Frame;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Saved {
    /// Present in single precision, where the numbers are in its units.
    pub frame: Option<Frame>,
    pub count: usize,
    /// Positions and velocities come first. A vector is three floats of the run's precision, and an integer one word.
    pub columns: Vec<(Label, Vec<u32>)>,
    pub atoms: Option<BoxState>,
}

/// What a checkpoint says of a column.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Label {
    pub name: String,
    pub element: Element,
    pub extent: Extent,
}

impl From<&Column> for Label {
    fn from(column: &Column) -> Self {
        Self { name: column.name.to_owned(), element: column.element, extent: column.extent }
    }
}

impl Saved {
    /// The words of one of the run's columns.
    pub fn words(&self, column: &Column) -> Outcome<&[u32]> {
        let found = self.columns.iter().find(|(label, _)| *label == Label::from(column));
        let missing = || SimulationError::BadCheckpoint(format!("it has no `{}`, which this run needs", column.name));
        found.map(|(_, words)| &words[..]).ok_or_else(missing)
    }
}
