//! The files that need a run's own state: snapshots and bookmarks.

use std::path::Path;

use super::CommandError;
use crate::app::notices::Notice;
use crate::app::store::{Bookmark, BookmarkedRun, Seen, unused_path, write_bytes};
use crate::photograph::Photograph;
use crate::scene::Scene;
use crate::timeline::Timeline;

/// The scene on screen, with the log of its first run as it stands here.
fn with_log(mut seen: Scene, timeline: &Timeline) -> Scene {
    (seen.simulation, seen.events) = (timeline.runs[0].scene().simulation.clone(), timeline.runs[0].events().to_vec());
    seen
}

/// Writes the first run's bodies at its last step. `seen` is the scene on screen.
pub async fn snapshot(
    timeline: &Timeline,
    folder: &Path,
    extension: &str,
    seen: Scene,
) -> Result<Vec<Notice>, CommandError> {
    let (run, mut seen) = (timeline.first(), with_log(seen, timeline));
    let path = unused_path(folder, &seen.title, extension, &[])?;
    (seen.compare, seen.lesson, seen.bodies) = (None, None, None);
    let notes = run.snapshot(&seen, extension, false).await?.write(&path)?;
    Ok(notes.into_iter().map(Notice::note).chain([Notice::saved(&path)]).collect())
}

/// Completes a bookmark whose path is still that of its folder, and stores it. `seen` is the scene on screen.
pub async fn bookmark(
    timeline: &Timeline,
    mut bookmark: Bookmark,
    seen: Scene,
    mut found: Seen,
    photograph: Option<&Photograph>,
) -> Result<(), CommandError> {
    bookmark.path = unused_path(&bookmark.path, &bookmark.name, "toml", &[])?;
    let seen = with_log(seen, timeline);
    (bookmark.time, bookmark.scene) = (timeline.clock, seen.to_toml()?);
    for (index, logged) in timeline.runs.iter().enumerate() {
        if let Some(system) = logged.run.system() {
            write_bytes(&bookmark.state_path(index), &system.checkpoint().await?.to_bytes())?;
            bookmark.runs.push(BookmarkedRun::default());
        }
    }
    bookmark.unfitted_bodies = Some(seen.unfitted().body_count()).filter(|&count| count != seen.body_count());
    bookmark.is_restricted_to_fit = seen.is_restricted_to_fit();
    let live = timeline.runs.iter().take(bookmark.runs.len());
    let past = live.map(|run| run.samples().iter().copied().filter(|sample| sample.time <= timeline.clock).collect());
    found.samples = past.collect();
    bookmark.write_seen(&found)?;
    photograph.map_or(Ok(()), |photograph| write_bytes(&bookmark.photograph_path(), &photograph.to_png()))?;
    Ok(bookmark.write()?)
}
