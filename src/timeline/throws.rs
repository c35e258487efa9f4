//! Galaxies and masses that are thrown into a run, and the bodies that it then has.

use std::sync::Arc;

use glam::DVec3;
use serde::{Deserialize, Serialize};

use crate::bodies::Bodies;
use crate::models::Preset;
use crate::render::Subject;
use crate::scene::{Scene, SceneError};

/// A galaxy or a point mass to add to a run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Projectile {
    /// `None` for a point mass.
    pub preset: Option<Preset>,
    pub mass: f64,
    pub bodies: usize,
    pub position: DVec3,
    pub velocity: DVec3,
}

impl Projectile {
    pub(super) fn build(&self, scene: &Scene) -> Result<Bodies, SceneError> {
        scene.projectile(self.preset, self.mass, self.bodies, self.position, self.velocity)
    }
}

/// The bodies of a run as they started: the scene's, then those of each throw so far.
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

    pub fn with(&self, thrown: Bodies, scene: &Scene) -> Self {
        let mut bodies = Bodies::clone(&self.bodies);
        bodies.append(thrown);
        Self::new(Arc::new(bodies), scene)
    }
}
