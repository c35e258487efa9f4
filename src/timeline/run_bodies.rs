//! The bodies that a run has at present, and what is worked out from them once.

use std::sync::Arc;

use crate::bodies::Bodies;
use crate::render::Subject;
use crate::scene::Scene;

/// The bodies of a run as they entered it: the scene's, then those of each throw so far.
#[derive(Clone)]
pub(super) struct RunBodies {
    pub bodies: Arc<Bodies>,
    pub subject: Arc<Subject>,
    /// How many have mass.
    pub sources: usize,
}

impl RunBodies {
    pub fn new(bodies: Arc<Bodies>, scene: &Scene) -> Self {
        let subject = Arc::new(scene.subject(&bodies));
        Self { sources: bodies.masses.iter().filter(|&&mass| mass > 0.0).count(), bodies, subject }
    }
}
