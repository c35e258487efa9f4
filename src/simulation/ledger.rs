//! What a run's errors are measured from.
//!
//! Each entry costs a sum of the potentials, so it is made only when it is needed: a picture of the start, or of a
//! slider's new value, does not wait for it.

use super::diagnostics::{Baseline, Totals};
use super::{Outcome, System};

#[derive(Clone, Copy)]
pub(super) enum Ledger {
    /// The baseline is to be the present state.
    Blank,
    Kept(Baseline),
    /// The forces have changed since the last step. The jump from this energy is not to count as error.
    Changed(Baseline, f64),
}

impl From<Option<Baseline>> for Ledger {
    fn from(baseline: Option<Baseline>) -> Self {
        baseline.map_or(Self::Blank, Self::Kept)
    }
}

impl System {
    /// The baseline, given the totals of now.
    pub(super) fn baseline_at(&self, totals: &Totals) -> Baseline {
        let baseline = match self.ledger.get() {
            Ledger::Blank => Baseline::of(totals),
            Ledger::Kept(baseline) => baseline,
            Ledger::Changed(baseline, before) => baseline.shifted(totals.energy() - before),
        };
        self.ledger.set(Ledger::Kept(baseline));
        baseline
    }

    /// The baseline. This must be asked for before the bodies move.
    pub(super) async fn baseline(&self) -> Outcome<Baseline> {
        match self.ledger.get() {
            Ledger::Kept(baseline) => Ok(baseline),
            _ => Ok(self.baseline_at(&self.engine.totals().await?)),
        }
    }

    /// The baseline, unless the present state will do for it.
    pub(super) async fn baseline_to_save(&self) -> Outcome<Option<Baseline>> {
        if matches!(self.ledger.get(), Ledger::Blank) { Ok(None) } else { self.baseline().await.map(Some) }
    }
}
