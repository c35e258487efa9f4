//! A moment of a run, exact to the bit.
//!
//! As bytes: a little-endian u32 format version, a u32 length, that much JSON, and then all the
//! positions and all the velocities as little-endian floats of the run's precision.

use glam::{DVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::{Baseline, Clock, SimulationError, State};
use crate::gpu::Frame;
use crate::settings::{Precision, SimulationSettings};

const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Header {
    settings: SimulationSettings,
    clock: Clock,
    baseline: Option<Baseline>,
    /// Present in single precision.
    frame: Option<Frame>,
}

/// All that a run needs to carry on, but for the masses and populations. Forces are found again.
#[derive(Clone, Debug, PartialEq)]
pub struct Checkpoint {
    header: Header,
    state: State,
}

fn damaged(problem: impl ToString) -> SimulationError {
    SimulationError::BadCheckpoint(format!("it is damaged ({})", problem.to_string()))
}

/// Splits `bytes` into two equally long lists of vectors.
fn vectors<const SIZE: usize, F: Copy, V: From<[F; 3]>>(
    bytes: &[u8],
    float: fn([u8; SIZE]) -> F,
    is_finite: fn(&V) -> bool,
) -> Result<(Vec<V>, Vec<V>), SimulationError> {
    if !bytes.len().is_multiple_of(6 * SIZE) {
        return Err(damaged("its bodies are cut short"));
    }
    let read = |half: &[u8]| -> Vec<V> {
        half.as_chunks::<SIZE>().0.as_chunks::<3>().0.iter().map(|vector| vector.map(float).into()).collect()
    };
    let (positions, velocities) = bytes.split_at(bytes.len() / 2);
    let (positions, velocities) = (read(positions), read(velocities));
    match positions.iter().chain(&velocities).all(is_finite) {
        true => Ok((positions, velocities)),
        false => Err(damaged("it holds NaN or infinity")),
    }
}

impl Checkpoint {
    pub(super) fn new(settings: SimulationSettings, clock: Clock, baseline: Option<Baseline>, state: State) -> Self {
        let frame = if let State::Single { frame, .. } = state { Some(frame) } else { None };
        // JSON has no infinity, and a baseline that large measures nothing.
        let baseline = baseline.filter(Baseline::is_finite);
        Self { header: Header { settings, clock, baseline, frame }, state }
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
        &self.header.settings
    }

    /// About how many bytes this takes in memory.
    pub fn size(&self) -> usize {
        let vector = if self.header.frame.is_some() { size_of::<Vec3>() } else { size_of::<DVec3>() };
        size_of::<Self>() + 2 * vector * self.state.len()
    }

    pub(super) fn clock(&self) -> Clock {
        self.header.clock
    }

    pub(super) fn baseline(&self) -> Option<Baseline> {
        self.header.baseline
    }

    pub(super) fn state(&self) -> &State {
        &self.state
    }

    /// The checkpoint in a form that every later version reads.
    pub fn to_bytes(&self) -> Vec<u8> {
        // Plain numbers and names always serialize.
        let header = serde_json::to_vec(&self.header).unwrap_or_default();
        let mut bytes = [&VERSION.to_le_bytes()[..], &(header.len() as u32).to_le_bytes(), &header].concat();
        bytes.reserve(self.size());
        match &self.state {
            State::Single { positions, velocities, .. } => {
                bytes.extend(positions.iter().chain(velocities).flat_map(Vec3::to_array).flat_map(f32::to_le_bytes));
            }
            State::Double { positions, velocities } => {
                bytes.extend(positions.iter().chain(velocities).flat_map(DVec3::to_array).flat_map(f64::to_le_bytes));
            }
        }
        bytes
    }

    /// Reads what [`Checkpoint::to_bytes`] wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, SimulationError> {
        let cut_short = || damaged("it is cut short");
        let (version, bytes) = bytes.split_first_chunk().ok_or_else(cut_short)?;
        let version = u32::from_le_bytes(*version);
        if version != VERSION {
            let problem =
                format!("it has format version {version}, and this Holmberg reads {VERSION}; update Holmberg");
            return Err(SimulationError::BadCheckpoint(problem));
        }
        let (length, bytes) = bytes.split_first_chunk().ok_or_else(cut_short)?;
        let (header, bytes) = bytes.split_at_checked(u32::from_le_bytes(*length) as usize).ok_or_else(cut_short)?;
        let header: Header = serde_json::from_slice(header).map_err(damaged)?;
        header.settings.validate().map_err(damaged)?;
        if !header.clock.is_sound(header.settings.dt) {
            return Err(damaged("its clock makes no sense"));
        }
        let state = match (header.settings.precision, header.frame) {
            (Precision::Single, Some(frame)) if frame.is_sound() => {
                let (positions, velocities) = vectors(bytes, f32::from_le_bytes, |v: &Vec3| v.is_finite())?;
                State::Single { frame, positions, velocities }
            }
            (Precision::Double, None) => {
                let (positions, velocities) = vectors(bytes, f64::from_le_bytes, |v: &DVec3| v.is_finite())?;
                State::Double { positions, velocities }
            }
            _ => return Err(damaged("its scales do not fit its precision")),
        };
        Ok(Self { header, state })
    }
}
