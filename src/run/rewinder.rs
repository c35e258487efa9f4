//! Playing a live run backwards, with the bits that it had on the way forward.
//!
//! To reach a moment it restores the last checkpoint before it, and leaves another at each half of the way that is
//! left. So n steps are played backwards in about n log n, with log n checkpoints.

use super::{Run, RunError};
use crate::simulation::{Checkpoint, System};

/// Past this many bytes, the oldest checkpoints but the first are dropped.
const BUDGET: usize = 2 << 30;
/// Fewer steps than this take less time than a checkpoint.
const SHORTEST_LEG: u64 = 8;

/// The checkpoints, in order of time.
#[derive(Default)]
pub struct Rewinder(Vec<Checkpoint>);

impl Rewinder {
    /// Keeps the run's present state. It can go back as far as the first that is kept.
    pub async fn keep(&mut self, run: &Run) -> Result<(), RunError> {
        if let Some(system) = run.system() {
            self.0.push(system.checkpoint().await?);
        }
        while self.0.len() > 2 && self.0.iter().map(Checkpoint::size).sum::<usize>() > BUDGET {
            self.0.remove(1);
        }
        Ok(())
    }

    /// Takes a run that is past `time` back to before it. Returns whether it did.
    pub async fn rewind(&mut self, run: &mut Run, time: f64) -> Result<bool, RunError> {
        let latest = |system: &System| time + 1e-6 * system.settings().dt;
        let Some(latest) = run.system().map(latest).filter(|&latest| run.time() > latest) else { return Ok(false) };
        self.0.retain(|kept| kept.time() <= latest);
        let too_early = RunError::BeforeStart { time, start: run.time() };
        let (system, kept) = run.system_mut().zip(self.0.last()).ok_or(too_early)?;
        system.restore(kept).await?;
        Ok(true)
    }

    /// Where to keep a checkpoint next, on the way from a rewind to `time`.
    pub fn next_stop(run: &Run, time: f64) -> Option<f64> {
        let system = run.system()?;
        let half = system.steps_until(time) / 2;
        (half >= SHORTEST_LEG).then(|| system.time_after(half))
    }
}
