//! Keeps a chore to a share of the wall clock, whatever it costs on this machine.

use std::time::{Duration, Instant};

/// After a chore, the simulation has this many times as long to itself.
const REST: u32 = 12;
/// A first call may compile shaders, which says nothing about the next.
const LONGEST_REST: Duration = Duration::from_secs(20);

#[derive(Default)]
pub struct Throttle {
    ready_at: Option<Instant>,
}

impl Throttle {
    pub fn is_ready(&self) -> bool {
        self.ready_at.is_none_or(|moment| moment <= Instant::now())
    }

    /// Notes that the chore has run from `started` until now.
    pub fn ran_since(&mut self, started: Instant) {
        self.ready_at = Some(Instant::now() + (started.elapsed() * REST).min(LONGEST_REST));
    }
}
