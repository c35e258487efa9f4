//! Decides when a slice of stepping has taken long enough for the window to have its next picture.
//!
//! Steps share one queue with the window's drawing. On a slow GPU a batch may wait behind a whole
//! picture; if that wait used up the slice, each frame would bring a single batch.

use std::time::Duration;

use web_time::Instant;

/// A batch that takes this much more than a few usual ones has waited for something else.
const STALL: Duration = Duration::from_millis(20);
/// The most that stalls may add to a slice.
const LONGEST_GRACE: Duration = Duration::from_millis(800);

#[derive(Default)]
pub struct Slice {
    /// The wall time of the last two batches.
    recent: [Duration; 2],
    deadline: Option<Instant>,
    grace: Duration,
}

impl Slice {
    pub fn begin(&mut self, length: Duration) {
        (self.deadline, self.grace) = (Some(Instant::now() + length), Duration::ZERO);
    }

    /// Notes a batch's wall time.
    pub fn count(&mut self, took: Duration) {
        if took > 3 * self.recent[0].min(self.recent[1]) + STALL {
            // The steps get as long again as the picture had.
            self.grace = (self.grace + 2 * took).min(LONGEST_GRACE);
        }
        self.recent = [self.recent[1], took];
    }

    pub fn is_over(&self) -> bool {
        self.deadline.is_none_or(|deadline| Instant::now() >= deadline + self.grace)
    }
}

#[test]
fn only_a_batch_that_was_held_up_earns_more_time() {
    let mut slice = Slice::default();
    for (milliseconds, earns) in [(100, true), (100, true), (100, false), (2, false), (200, true)] {
        slice.begin(Duration::ZERO);
        slice.count(Duration::from_millis(milliseconds));
        assert_eq!(!slice.grace.is_zero(), earns, "{milliseconds}");
    }
}
