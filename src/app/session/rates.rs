//! Frames, steps and interactions a second, averaged so that they can be read.

use std::time::Duration;

use web_time::Instant;

use crate::app::worker::Status;

const AVERAGE_OVER: Duration = Duration::from_millis(700);

struct Tally {
    since: Instant,
    frames: u32,
    steps: u64,
    clock: f64,
}

#[derive(Default)]
pub struct Rates {
    pub frames: f64,
    pub steps: f64,
    /// Simulated time a second.
    pub pace: f64,
    tally: Option<Tally>,
}

impl Rates {
    pub(super) fn count(&mut self, drawn: bool, status: &Status, is_moving: bool) {
        let steps =
            status.runs.first().and_then(|run| run.stepping.as_ref()).map_or(0, |stepping| stepping.steps_taken);
        let afresh = Tally { since: Instant::now(), frames: 0, steps, clock: status.clock };
        let Some(tally) = self.tally.as_mut().filter(|tally| is_moving && tally.steps <= steps) else {
            *self = Self { tally: is_moving.then_some(afresh), ..Self::default() };
            return;
        };
        tally.frames += u32::from(drawn);
        // A step may take longer than the average does.
        if tally.since.elapsed() >= AVERAGE_OVER && tally.clock != status.clock {
            let seconds = tally.since.elapsed().as_secs_f64();
            self.frames = f64::from(tally.frames) / seconds;
            self.steps = (steps - tally.steps) as f64 / seconds;
            self.pace = (status.clock - tally.clock).max(0.0) / seconds;
            *tally = afresh;
        }
    }
}
