//! A moment of a run, exact to the bit.
//!
//! As bytes: a little-endian u32 format version, a u32 length, that much JSON, and then each column in turn,
//! positions and velocities first, as little-endian u32s or floats of the run's precision.
//!
//! Version 1 has just those two columns, gravity alone, one step for all and a clock that goes forwards. It is still written
//! whenever that is enough, so that any release can carry such a run on.

use serde::{Deserialize, Serialize};

use super::clock::Clock;
use super::diagnostics::Baseline;
use super::saved::{Label, Saved};
use super::{Direction, Outcome, SimulationError};
use crate::atoms::BoxState;
use crate::columns::{Column, Element, Extent, POSITION, VELOCITY};
use crate::gpu::Frame;
use crate::settings::{Physics, Precision, SimulationSettings};

const NEWEST_VERSION: u32 = 2;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Header {
    #[serde(flatten)]
    physics: Physics,
    clock: Clock,
    baseline: Option<Baseline>,
    /// Present in single precision.
    frame: Option<Frame>,
    /// Those after the positions and velocities.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    columns: Vec<Label>,
    #[serde(default, rename = "box", skip_serializing_if = "Option::is_none")]
    atoms: Option<BoxState>,
}

/// All that a run needs to carry on, but for the masses and populations that it started with.
#[derive(Clone, Debug, PartialEq)]
pub struct Checkpoint {
    header: Header,
    saved: Saved,
}

fn damaged(problem: impl ToString) -> SimulationError {
    SimulationError::BadCheckpoint(format!("it is damaged ({})", problem.to_string()))
}

impl Header {
    fn version(&self) -> u32 {
        let settings = &self.physics.settings;
        let is_gravity_alone = self.physics == Physics::from(settings) && settings.lacks_block_keys();
        let is_plain = is_gravity_alone && self.columns.is_empty() && self.clock.direction() == Direction::Forwards;
        if is_plain { 1 } else { NEWEST_VERSION }
    }

    /// Cuts what follows the header into its columns.
    fn cut_up(&self, mut bytes: &[u8]) -> Outcome<Saved> {
        let float = match (self.physics.settings.precision, self.frame) {
            (Precision::Single, Some(frame)) if frame.is_sound() => size_of::<f32>(),
            (Precision::Double, None) => size_of::<f64>(),
            _ => return Err(damaged("its scales do not fit its precision")),
        };
        let labels = Vec::from_iter([&POSITION, &VELOCITY].map(Label::from).into_iter().chain(self.columns.clone()));
        let row_bytes = |label: &Label| match label.element {
            Element::Vector => 3 * float,
            Element::Scalar => float,
            Element::Integer => size_of::<u32>(),
        };
        let [each_body, whole_run] = [Extent::EachBody, Extent::WholeRun]
            .map(|extent| labels.iter().filter(|label| label.extent == extent).map(row_bytes).sum::<usize>());
        let of_bodies = bytes.len().checked_sub(whole_run).filter(|length| length.is_multiple_of(each_body));
        let count = of_bodies.ok_or_else(|| damaged("its bodies are cut short"))? / each_body;

        let mut columns = Vec::new();
        for label in labels {
            let own;
            (own, bytes) = bytes.split_at(row_bytes(&label) * label.extent.rows(count));
            let is_finite = match (label.element, self.frame) {
                (Element::Integer, _) => true,
                (_, Some(_)) => own.as_chunks().0.iter().all(|&number| f32::from_le_bytes(number).is_finite()),
                (_, None) => own.as_chunks().0.iter().all(|&number| f64::from_le_bytes(number).is_finite()),
            };
            if !is_finite {
                return Err(damaged("it holds NaN or infinity"));
            }
            columns.push((label, bytemuck::pod_collect_to_vec(own)));
        }
        Ok(Saved { frame: self.frame, count, columns, atoms: self.atoms })
    }
}

impl Checkpoint {
    pub(super) fn new(physics: Physics, clock: Clock, baseline: Option<Baseline>, saved: Saved) -> Self {
        // JSON has no infinity, and a baseline that large measures nothing.
        let baseline = baseline.filter(Baseline::is_finite);
        let columns = saved.columns.iter().skip(2).map(|(label, _)| label.clone()).collect();
        Self { header: Header { physics, clock, baseline, frame: saved.frame, columns, atoms: saved.atoms }, saved }
    }

    /// The simulated time.
    pub fn time(&self) -> f64 {
        self.header.clock.time()
    }

    /// The steps taken.
    pub fn steps(&self) -> u64 {
        self.header.clock.steps()
    }

    /// The settings that were in force.
    pub fn settings(&self) -> &SimulationSettings {
        &self.header.physics.settings
    }

    /// About how many bytes this takes in memory.
    pub fn size(&self) -> usize {
        size_of::<Self>() + self.saved.columns.iter().map(|(_, words)| size_of_val(&words[..])).sum::<usize>()
    }

    pub(crate) fn physics(&self) -> &Physics {
        &self.header.physics
    }

    pub(crate) fn holds(&self, column: &Column) -> bool {
        self.saved.words(column).is_ok()
    }

    pub(crate) fn direction(&self) -> Direction {
        self.header.clock.direction()
    }

    pub(super) fn clock(&self) -> Clock {
        self.header.clock
    }

    pub(super) fn baseline(&self) -> Option<Baseline> {
        self.header.baseline
    }

    pub(super) fn saved(&self) -> &Saved {
        &self.saved
    }

    /// The checkpoint in a form that every later version reads.
    pub fn to_bytes(&self) -> Vec<u8> {
        // Plain numbers and names always serialize.
        let header = serde_json::to_vec(&self.header).unwrap_or_default();
        let start = [self.header.version(), header.len() as u32].map(u32::to_le_bytes);
        let columns = self.saved.columns.iter().map(|(_, words)| bytemuck::cast_slice(words));
        Vec::from_iter([start.as_flattened(), &header].into_iter().chain(columns)).concat()
    }

    /// Reads what [`Checkpoint::to_bytes`] wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, SimulationError> {
        let cut_short = || damaged("it is cut short");
        let (version, bytes) = bytes.split_first_chunk().ok_or_else(cut_short)?;
        let version = u32::from_le_bytes(*version);
        if !(1..=NEWEST_VERSION).contains(&version) {
            return Err(SimulationError::BadCheckpoint(format!(
                "it has format version {version}, and this Holmberg reads 1 to {NEWEST_VERSION}; update Holmberg"
            )));
        }
        let (length, bytes) = bytes.split_first_chunk().ok_or_else(cut_short)?;
        let (header, bytes) = bytes.split_at_checked(u32::from_le_bytes(*length) as usize).ok_or_else(cut_short)?;
        let header: Header = serde_json::from_slice(header).map_err(damaged)?;
        header.physics.validate().map_err(damaged)?;
        if !header.clock.is_sound(header.physics.settings.dt) {
            return Err(damaged("its clock makes no sense"));
        }
        if header.atoms.is_some_and(|atoms| !atoms.geometry.is_sound()) {
            return Err(damaged("its box makes no sense"));
        }
        Ok(Self { saved: header.cut_up(bytes)?, header })
    }
}

// Words are cast to bytes and back, which gives the format's order only on a little-endian machine.
const _: () = assert!(cfg!(target_endian = "little"));
