//! Undo and redo. Each step is a copy of all that the editor can change.

use crate::scene::Scene;
use crate::settings::{CameraSettings, FilmSettings, LookSettings};

const MOST_STEPS: usize = 500;

#[derive(Clone, PartialEq)]
pub struct Draft {
    pub film: FilmSettings,
    pub look: LookSettings,
    pub camera: CameraSettings,
}

impl Draft {
    pub fn of(scene: &Scene) -> Self {
        Self { film: scene.film.clone(), look: scene.look.clone(), camera: scene.camera.clone() }
    }
}

#[derive(Clone, Default)]
pub struct History {
    past: Vec<Draft>,
    future: Vec<Draft>,
    /// Whether the last edit belongs to a drag, or to typing, that is still going on.
    pub is_mid_gesture: bool,
}

impl History {
    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    /// Notes what there was before an edit. All the edits of one gesture are one step.
    pub fn record(&mut self, before: Draft, goes_on: bool) {
        if !std::mem::replace(&mut self.is_mid_gesture, goes_on) {
            self.past.drain(..self.past.len().saturating_sub(MOST_STEPS));
            self.past.push(before);
        }
        self.future.clear();
    }

    pub fn undo(&mut self, now: Draft) -> Option<Draft> {
        self.is_mid_gesture = false;
        self.past.pop().inspect(|_| self.future.push(now))
    }

    pub fn redo(&mut self, now: Draft) -> Option<Draft> {
        self.future.pop().inspect(|_| self.past.push(now))
    }
}
