//! Keeps a chore to a share of the wall clock, whatever it costs on this machine.

use std::time::Duration;

use web_time::Instant;

/// After a chore, the simulation has this many times as long to itself.
const REST: u32 = 12;
/// A chore as quick as this is done whenever it is due, so that a small system is followed in full detail.
const NEGLIGIBLE: Duration = Duration::from_millis(2);

#[derive(Default)]
pub struct Throttle {
    ready_at: Option<Instant>,
    last_cost: Duration,
}

impl Throttle {
    pub fn is_ready(&self) -> bool {
        self.ready_at.is_none_or(|moment| moment <= Instant::now())
    }

    /// Notes that the chore has run from `started` until now.
    pub fn ran_since(&mut self, started: Instant) {
        // One slow turn may have compiled a shader, or waited behind a picture.
        let cost = std::mem::replace(&mut self.last_cost, started.elapsed()).min(self.last_cost);
        self.ready_at = (cost > NEGLIGIBLE).then(|| Instant::now() + cost * REST);
    }
}
