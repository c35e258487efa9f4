//! The files that need a run's own state: snapshots and bookmarks.

use std::path::Path;

use super::EngineError;
use super::stage::Stage;
use crate::app::notices::Notice;
use crate::app::store::{Bookmark, BookmarkedRun, unused_path, write_bytes};
use crate::formats::{self, WriteOptions};
use crate::scene::Scene;

/// Writes the first run's bodies at its last step. In HDF5 that is a checkpoint too.
pub fn snapshot(stage: &mut Stage, folder: &Path, extension: &str, scene: &Scene) -> Result<Vec<Notice>, EngineError> {
    let path = unused_path(folder, &scene.title, extension, &[])?;
    let (bodies, mut alone) = (stage.bodies(0)?, scene.clone());
    (alone.compare, alone.lesson, alone.bodies) = (None, None, None);
    let simulation = stage.runs.first().map(|run| &run.simulation);
    let checkpoint =
        simulation.filter(|_| extension == "hdf5").map(|simulation| simulation.checkpoint()).transpose()?;
    let (restart, text) = (checkpoint.map(|checkpoint| checkpoint.to_bytes()), alone.to_toml()?);
    let options = WriteOptions {
        settings: Some(simulation.map_or(&scene.simulation, |simulation| simulation.settings())),
        scene: simulation.map(|_| text.as_str()),
        restart: restart.as_deref(),
        ..WriteOptions::default()
    };
    let notes = formats::write(&path, &bodies, &options)?;
    Ok(notes.into_iter().map(Notice::note).chain([Notice::saved(&path)]).collect())
}

/// Completes a bookmark whose path is still that of its folder, and stores it. `seen` is the scene on screen.
pub fn bookmark(stage: &Stage, mut bookmark: Bookmark, mut seen: Scene) -> Result<(), EngineError> {
    bookmark.path = unused_path(&bookmark.path, &bookmark.name, "toml", &[])?;
    if let Some(first) = stage.runs.first() {
        // The log of changes leads from the settings that the run began with to those on screen.
        seen.simulation = first.scene().simulation.clone();
    }
    (bookmark.time, bookmark.scene) = (stage.clock, seen.to_toml()?);
    for (index, run) in stage.runs.iter().enumerate() {
        write_bytes(&bookmark.state_path(index), &run.simulation.checkpoint()?.to_bytes())?;
        bookmark.runs.push(BookmarkedRun { changes: run.changes_made().to_vec() });
    }
    Ok(bookmark.write()?)
}
