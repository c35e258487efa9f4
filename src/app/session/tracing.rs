//! Marking stars. The outline is kept in the scene, so that a film, a link or another body count finds them again.

use std::sync::Arc;

use glam::UVec2;

use super::refusal::Refusal;
use super::{Session, Shown};
use crate::app::action::Lasso;
use crate::app::notices::Notice;
use crate::app::worker::{Command, Selection};
use crate::settings::Trace;

impl Shown {
    /// Whether the marked rows are not those of the scene's trace.
    pub(super) fn lacks_traced(&self) -> bool {
        self.scene.film.trace.as_ref().is_some_and(|trace| self.traced_by != Some(trace.untimed()))
    }

    pub(super) fn selection(&self, lasso: &Lasso) -> Selection {
        let size = UVec2::from(lasso.size).max(UVec2::ONE).as_dvec2();
        let outline = Vec::from_iter(lasso.outline.iter().map(|&pixel| (pixel / size).to_array()));
        let camera = self.camera_for(lasso.run, lasso.size).settings();
        let run = (lasso.run > 0).then_some(lasso.run + 1);
        let trace = Trace { run, ..Trace::new(self.status.clock, camera, size.x / size.y, &outline) };
        Selection { trace, look: self.scene.look.clone() }
    }

    pub(super) fn clear_trace(&mut self) {
        (self.traced, self.traced_by, self.scene.film.trace) = Default::default();
    }
}

impl Session {
    pub(super) fn select(&mut self, lasso: Lasso) -> Result<(), Refusal> {
        self.worker.send(Command::Select(Box::new(self.shown()?.selection(&lasso))));
        Ok(())
    }

    /// Finds the stars of the scene's trace, and then goes to the moment on show, or that a seek was going to.
    pub(super) fn retrace(&mut self) {
        let Some(shown) = &mut self.shown else { return };
        let Some(trace) = shown.scene.film.trace.as_ref().map(Trace::untimed) else { return };
        (shown.traced, shown.traced_by) = (Arc::default(), Some(trace.clone()));
        let then = shown.status.goal.unwrap_or(shown.status.clock);
        self.worker.send(Command::Retrace(Box::new(Selection { trace, look: shown.scene.look.clone() }), then));
    }

    pub(super) fn take_selection(&mut self, rows: Vec<usize>, new: Option<Box<Trace>>) {
        let Some(shown) = self.shown.as_mut().filter(|_| !rows.is_empty()) else {
            return self.post(Notice::note("No bodies lie inside that outline."));
        };
        shown.traced = rows.into();
        if let Some(trace) = new {
            (shown.scene.film.trace, shown.traced_by) = (Some(*trace.clone()), Some(*trace));
        }
    }
}
