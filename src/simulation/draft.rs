//! A checkpoint that is read back a piece at a time, so that a large one holds up no frame.

use super::clock::Clock;
use super::diagnostics::Baseline;
use super::engine::Engine;
use super::gpu_engine::Download;
use super::{Checkpoint, Outcome, System};
use crate::settings::Physics;

pub struct DraftCheckpoint {
    physics: Physics,
    clock: Clock,
    baseline: Option<Baseline>,
    download: Download,
}

impl System {
    /// Begins a checkpoint of now, after which the run may go on. `None` where it must be taken all at once.
    pub async fn draft_checkpoint(&mut self) -> Outcome<Option<DraftCheckpoint>> {
        let (physics, clock, baseline) = (self.physics().clone(), self.clock, self.baseline_to_save().await?);
        let (Engine::Gpu(engine), None) = (&mut self.engine, self.between_steps) else { return Ok(None) };
        Ok(engine.set_aside().map(|download| DraftCheckpoint { physics, clock, baseline, download }))
    }
}

impl DraftCheckpoint {
    pub fn time(&self) -> f64 {
        self.clock.time()
    }

    /// Reads one more piece, and gives the checkpoint after the last.
    pub async fn read_piece(&mut self) -> Outcome<Option<Checkpoint>> {
        let saved = self.download.read_piece().await?;
        Ok(saved.map(|saved| Checkpoint::new(self.physics.clone(), self.clock, self.baseline, saved)))
    }
}
