//! Starting a scene. The old one keeps its place until the new one is ready to run.

use super::{CommandError, Opened, Opening, Status};
use crate::app::store::Bookmark;
use crate::gpu::Gpu;
use crate::scene::{self, Scene};
use crate::simulation::Checkpoint;
use crate::timeline::{Started, Timeline, Watched, with_affordable_count};

pub async fn open(
    gpu: &Gpu,
    opening: &Opening,
    budget: usize,
    place: &mut Option<Timeline>,
) -> Result<Opened, CommandError> {
    let scene = match opening {
        Opening::Input(input, None) | Opening::Reload(input) => scene::open(&input.name, &input.overrides)?,
        Opening::Input(_, Some(scene)) | Opening::Variant(scene) | Opening::Design(scene) => Scene::clone(scene),
        Opening::Bookmark(bookmark) => bookmark.scene()?,
    };
    let goal = match opening {
        Opening::Input(..) => scene.moment(),
        Opening::Bookmark(bookmark) => Some(bookmark.time),
        _ => None,
    };
    if let Some(timeline) = place.as_mut().filter(|timeline| can_carry_on(timeline, opening, &scene)) {
        return present(timeline, scene, Vec::new(), goal, false).await;
    }
    let Started { mut timeline, scene, mut notices } = match opening {
        Opening::Input(input, _) if input.has_default_count() => with_affordable_count(gpu, scene, budget).await?,
        Opening::Design(_) => with_affordable_count(gpu, scene, budget).await?,
        _ => Timeline::start(gpu, &scene, budget).await?,
    };
    if let Opening::Bookmark(bookmark) = opening {
        notices = adopt(&mut timeline, bookmark)?;
    }
    let opened = present(&mut timeline, scene, notices, goal, true).await?;
    *place = Some(timeline);
    Ok(opened)
}

async fn present(
    timeline: &mut Timeline,
    scene: Scene,
    mut notices: Vec<String>,
    mut goal: Option<f64>,
    is_new_run: bool,
) -> Result<Opened, CommandError> {
    timeline.set_trails(scene.look.trails);
    if let Some(time) = &mut goal {
        *time = timeline.rewind_for(*time).await?;
    }
    let timeline = timeline.status(Watched::default(), true).await?;
    // A name that is not among the bodies spoils only the view, so the scene runs all the same.
    let misnamed = timeline.runs[0].subject.check(&scene.look, &scene.camera).err();
    notices.extend(misnamed.map(|problem| problem.to_string()));
    Ok(Opened { scene, notices, status: Status { timeline, goal, timings: Vec::new(), devices_lost: 0 }, is_new_run })
}

/// Gives a new timeline a bookmark's past. Returns any notice.
fn adopt(timeline: &mut Timeline, bookmark: &Bookmark) -> Result<Vec<String>, CommandError> {
    let mut notices = Vec::new();
    for (index, (run, stored)) in timeline.runs.iter_mut().zip(&bookmark.runs).enumerate() {
        let state =
            std::fs::read(bookmark.state_path(index)).ok().and_then(|bytes| Checkpoint::from_bytes(&bytes).ok());
        if state.is_none() {
            notices = vec!["The bookmark's saved state is missing or damaged, so its run is being replayed.".into()];
        }
        run.adopt(stored.changes.clone(), state)?;
    }
    Ok(notices)
}

/// Whether the live runs can go on: for a scene file of which only the look, camera, film or text
/// was edited, and for a bookmark that lies on their timeline.
fn can_carry_on(timeline: &Timeline, opening: &Opening, wanted: &Scene) -> bool {
    let mut running = timeline.runs[0].scene().clone();
    (running.look, running.camera, running.film) = (wanted.look.clone(), wanted.camera.clone(), wanted.film.clone());
    (running.title, running.description) = (wanted.title.clone(), wanted.description.clone());
    running.lesson.clone_from(&wanted.lesson);
    let moves_alike = timeline.first().system().is_some() && running == *wanted;
    let shares_past =
        |bookmark: &Bookmark| {
            timeline.runs.iter().zip(&bookmark.runs).all(|(run, stored)| {
                run.changes().iter().filter(|change| change.time <= bookmark.time).eq(&stored.changes)
            })
        };
    match opening {
        Opening::Reload(input) => input.is_scene_file() && moves_alike,
        Opening::Bookmark(bookmark) => timeline.has_reached(bookmark.time) && shares_past(bookmark) && moves_alike,
        Opening::Input(..) | Opening::Variant(_) | Opening::Design(_) => false,
    }
}
