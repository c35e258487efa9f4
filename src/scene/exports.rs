//! Knowing a scene's bodies again in the snapshots of another code, which keeps their ids but not their populations.

use std::collections::HashMap;
use std::sync::Arc;

use super::open::open_in;
use super::{Assignment, Overrides, Scene, SceneError, built_in};
use crate::bodies::Bodies;
use crate::files::Files;

/// The scene that a snapshot's bodies were exported from.
pub(super) struct Export {
    /// What opens it, which for a built-in scene may be the name of an earlier version.
    pub name: String,
    bodies: Bodies,
    /// The share of them that have the same mass in the snapshot.
    likeness: f64,
}

impl Export {
    /// `None` unless `snapshot` can be a later state of the scene `name`, with these changes.
    fn of(
        files: &Files,
        name: &str,
        changes: &[Assignment],
        snapshot: &Bodies,
        rows: Option<&HashMap<u64, usize>>,
    ) -> Option<Self> {
        let assignments = [changes, &[Assignment::new("bodies", snapshot.len() as f64)]].concat();
        let scene = open_in(files, name, &Overrides { assignments, ..Overrides::default() }).ok()?;
        let bodies = scene.file.is_none().then(|| scene.build().ok())??.bodies;
        let bodies = Arc::unwrap_or_clone(bodies).converted_to(snapshot.units)?;
        let is_alike = |&index: &usize| {
            let row = rows.map_or(Some(index), |rows| rows.get(&(index as u64 + 1)).copied());
            let mass = row.and_then(|row| snapshot.masses.get(row));
            mass.is_some_and(|mass| (mass - bodies.masses[index]).abs() <= 1e-4 * mass)
        };
        let likeness = (0..bodies.len()).filter(is_alike).count() as f64 / bodies.len() as f64;
        let has_same_mass = (bodies.total_mass() / snapshot.total_mass() - 1.0).abs() < 1e-3;
        has_same_mass.then(|| Self { name: name.to_owned(), bodies, likeness })
    }
}

impl Scene {
    /// The version of `lender` that its particles were exported from, if they are another code's and there is one.
    pub(super) fn find_export(&self, lender: &str) -> Option<Export> {
        let snapshot = &self.origin.particles.as_ref().filter(|particles| !particles.is_snapshot)?.bodies;
        let (rows, without_gas) = (snapshot.row_of_id(), [Assignment::new("gas.model", "none")]);
        let earlier = built_in::earlier(lender).map(|scene| (scene.name, &[][..]));
        let mut best: Option<Export> = None;
        for (name, changes) in [(lender, &[][..])].into_iter().chain(earlier).chain([(lender, &without_gas[..])]) {
            let found = Export::of(&self.origin.files, name, changes, snapshot, rows.as_ref());
            if let Some(found) = found.filter(|found| best.as_ref().is_none_or(|best| found.likeness > best.likeness)) {
                // Each try builds a scene, which takes seconds.
                if best.insert(found).likeness == 1.0 {
                    break;
                }
            }
        }
        best
    }

    /// Gives a snapshot from another code, or the first of a series, the populations of the scene that it came from.
    pub(super) fn relabel_snapshot(&mut self, export: &Export) -> Result<(), SceneError> {
        let Some(mut particles) = self.origin.particles.take() else { return Ok(()) };
        let bodies = Arc::make_mut(&mut Arc::make_mut(&mut particles).bodies);
        bodies.label_like(&export.bodies, bodies.row_of_id().as_ref());
        self.set_particles(particles)
    }
}
