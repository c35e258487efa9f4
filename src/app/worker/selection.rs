//! Picking bodies by an outline drawn on the picture.

use crate::run::RunError;
use crate::settings::{LookSettings, Trace};
use crate::timeline::{Timeline, Watched};

/// An outline, and the look that says which bodies it can hold.
pub struct Selection {
    pub trace: Trace,
    pub look: LookSettings,
}

impl Selection {
    /// The index of the run that it was drawn on.
    pub(super) fn run(&self, timeline: &Timeline) -> usize {
        self.trace.run.unwrap_or(1).clamp(1, timeline.runs.len()) - 1
    }

    /// The rows of the bodies that can be seen inside it now.
    pub(super) async fn rows(&self, timeline: &mut Timeline) -> Result<Vec<usize>, RunError> {
        let status = timeline.status(Watched::default(), false).await?;
        let index = self.run(timeline);
        let (seen, bodies) = (&status.runs[index], timeline.runs[index].run.bodies_as_drawn().await?);
        Ok(seen.subject.traced_rows(&self.trace, &self.look, &bodies, &seen.survey))
    }
}
