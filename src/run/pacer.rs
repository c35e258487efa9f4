//! Learns how many steps fit in a budget of wall time.

use std::time::Duration;

const LARGEST_BATCH: u64 = 1 << 22;

/// It halves and doubles, so that one batch which waited behind a picture does not throw it.
pub(super) struct Pacer {
    /// Steps between two looks at the wall clock.
    pub batch: u64,
}

impl Default for Pacer {
    /// Starts with single steps, of which nothing is known.
    fn default() -> Self {
        Self { batch: 1 }
    }
}

impl Pacer {
    /// Notes the wall time of some steps. Fewer than a batch say nothing of how many more would fit.
    pub fn count(&mut self, steps: u64, took: Duration, budget: Duration) {
        if took > 2 * budget {
            self.batch = (self.batch / 2).max(1);
        } else if took < budget / 2 && steps == self.batch {
            self.batch = (self.batch * 2).min(LARGEST_BATCH);
        }
    }
}

#[test]
fn batches_settle_near_the_budget_and_follow_a_change_of_cost() {
    let mut pacer = Pacer::default();
    for (microseconds, expected) in [(50, 64), (1000, 8), (9000, 1)] {
        for _ in 0..20 {
            pacer.count(pacer.batch, Duration::from_micros(microseconds * pacer.batch), Duration::from_millis(4));
        }
        assert_eq!(pacer.batch, expected);
    }
}
