//! Watching the separation during a run, for its pericentres and its merger. It looks only at whole steps.

use super::RunArgs;
use super::schedule::{Cadence, Span};
use crate::analysis::{Binding, Passages, separation};
use crate::cli::Failure;
use crate::cli::measure::MOST_WEIGHED;
use crate::run::Run;
use crate::simulation::{Direction, System};

/// Looks in a crossing time, or else in the whole of a run of point masses.
const LOOKS_A_CROSSING: f64 = 4.0;
const LOOKS_A_RUN: f64 = 4000.0;
/// The centres of live galaxies are found from this many bodies.
const MOST_READ: usize = 32_768;

pub struct Lookout {
    pub passages: Passages,
    /// `None` where nothing asks for the passages, or there are none.
    cadence: Option<Cadence>,
    stops_at_merger: bool,
    /// Whether a sample might miss the few bodies that stand for whole galaxies.
    needs_all: bool,
}

impl Lookout {
    pub fn new(args: &RunArgs, system: &System, span: &Span) -> Result<Self, Failure> {
        let (bodies, stops_at_merger) = (system.first_bodies(), args.stop_at.is_some());
        let is_wanted = (stops_at_merger || args.json || !args.vary.is_empty()) && separation(bodies).is_some();
        let scale = is_wanted.then(|| Binding::of(bodies, system.settings(), MOST_WEIGHED).merger_scale).flatten();
        if stops_at_merger && scale.is_none() {
            return Err(Failure::input(
                "--stop-at merger needs two galaxies, of which one has stars; a scene can name those of a particle file",
            ));
        }
        let interval =
            scale.map_or((span.end - span.start).abs() / LOOKS_A_RUN, |it| it.crossing_time / LOOKS_A_CROSSING);
        let cadence =
            is_wanted.then(|| Cadence::new(span.start, (interval / span.dt).floor().max(1.0) * span.dt, span));
        let is_single = |row: usize| bodies.masses[row] > 0.0 && bodies.names.contains_key(&row);
        let needs_all = bodies.has_rigid_galaxies() || bodies.names.keys().copied().any(is_single);
        Ok(Self { passages: Passages::new(scale), cadence, stops_at_merger, needs_all })
    }

    /// Takes the next moment to look at, unless that is after `limit`.
    pub fn next_time(&mut self, limit: f64, direction: Direction) -> Option<f64> {
        let cadence = self.cadence.as_mut().filter(|_| self.passages.merger_time.is_none())?;
        let time = cadence.next_time().filter(|&time| !direction.precedes(limit, time))?;
        cadence.numbers.next().map(|_| time)
    }

    /// Returns whether the run is to stop here.
    pub async fn look(&mut self, run: &Run) -> Result<bool, Failure> {
        let bodies = if self.needs_all { run.bodies().await? } else { run.bodies_sampled(MOST_READ).await? };
        self.passages.add(run.time(), separation(&bodies));
        Ok(self.stops_at_merger && self.passages.merger_time.is_some())
    }
}
