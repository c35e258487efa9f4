//! Divides stepping into batches, and decides when a slice of them has taken long enough.
//!
//! Steps share one queue with the window's drawing. On a slow GPU a batch may wait behind a whole
//! picture; if that wait used up the slice, each frame would bring a single batch.

use std::time::{Duration, Instant};

/// A batch this long hides the wait for its result, and is short enough to look at the clock after.
const IDEAL_BATCH: Duration = Duration::from_millis(4);
const LARGEST_BATCH: u64 = 1 << 12;
/// A batch that takes this much more than a few usual ones has waited for something else.
const STALL: Duration = Duration::from_millis(20);
/// The most that stalls may add to a slice.
const LONGEST_GRACE: Duration = Duration::from_millis(800);

pub struct Pacer {
    /// Steps between two looks at the wall clock.
    pub batch: u64,
    /// The wall time of the last two batches.
    recent: [Duration; 2],
    deadline: Instant,
    grace: Duration,
}

impl Pacer {
    /// Starts with single steps, of which nothing is known.
    pub fn new() -> Self {
        Self { batch: 1, recent: [Duration::ZERO; 2], deadline: Instant::now(), grace: Duration::ZERO }
    }

    pub fn begin(&mut self, slice: Duration) {
        (self.deadline, self.grace) = (Instant::now() + slice, Duration::ZERO);
    }

    /// Notes a batch's wall time. `was_full` says that it stopped for no other reason than its size.
    pub fn count(&mut self, took: Duration, was_full: bool) {
        if took > 3 * self.recent[0].min(self.recent[1]) + STALL {
            // The steps get as long again as the picture had.
            self.grace = (self.grace + 2 * took).min(LONGEST_GRACE);
        }
        self.recent = [self.recent[1], took];
        if took > 2 * IDEAL_BATCH {
            self.batch = (self.batch / 2).max(1);
        } else if took < IDEAL_BATCH / 2 && was_full {
            self.batch = (self.batch * 2).min(LARGEST_BATCH);
        }
    }

    pub fn is_over(&self) -> bool {
        Instant::now() >= self.deadline + self.grace
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_batch_that_was_held_up_earns_more_time() {
        let mut pacer = Pacer::new();
        for (milliseconds, earns) in [(100, true), (100, true), (100, false), (2, false), (200, true)] {
            pacer.begin(Duration::ZERO);
            pacer.count(Duration::from_millis(milliseconds), true);
            assert_eq!(!pacer.grace.is_zero(), earns, "{milliseconds}");
        }
    }

    #[test]
    fn batches_settle_near_the_ideal_length() {
        let (mut pacer, step) = (Pacer::new(), Duration::from_micros(50));
        (0..20).for_each(|_| pacer.count(step * pacer.batch as u32, true));
        assert_eq!(pacer.batch, 64);
    }
}
