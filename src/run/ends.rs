//! When a run ends, and which times it can reach.

use std::ops::RangeInclusive;

use super::{Run, RunError};
use crate::scene::Scene;

/// More steps than this are a slip of the units or of the keyboard.
pub const MOST_STEPS: u64 = 1_000_000_000;

/// The time that an input is meant to be run to: its picture's moment, or the end that its file gives.
pub fn stated_end(scene: &Scene) -> Option<f64> {
    scene.moment().or(scene.end_time())
}

/// The time by which `scene` has shown what it is about, if it names one that is not before `from`.
///
/// A film ends there, and the window's timeline first reaches that far. `span` is its run's.
pub fn planned_end(scene: &Scene, span: &RangeInclusive<f64>, from: f64) -> Option<f64> {
    let later_keyframes = scene.film.keyframes.iter().filter(|keyframe| keyframe.second > 0.0);
    let ends = [
        later_keyframes.filter_map(|keyframe| keyframe.time).reduce(f64::max),
        scene.film.until,
        scene.lesson.as_ref().and_then(|lesson| lesson.until),
        scene.end_time(),
        // Only a recording has an end.
        Some(*span.end()).filter(|end| *end < f64::MAX),
    ];
    ends.into_iter().flatten().find(|end| *end >= from).map(|end| end.min(*span.end()))
}

impl Run {
    /// Refuses a time that cannot be shown.
    pub fn check_time(&self, time: f64) -> Result<(), RunError> {
        let (first, last) = self.span.clone().into_inner();
        match self.system() {
            Some(_) if time < first => Err(RunError::BeforeStart { time, start: first }),
            Some(system) if system.steps_until(time) > MOST_STEPS => Err(RunError::TooFar { time }),
            _ if !self.span.contains(&time) => Err(RunError::OutsideRecording { time, first, last }),
            _ => Ok(()),
        }
    }
}
