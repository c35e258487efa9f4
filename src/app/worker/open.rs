//! Starting a scene. The old one keeps its place until the new one is ready to run.

use std::time::Duration;

use super::{CommandError, Opened, Opening, Status};
use crate::analysis::Sample;
use crate::app::picture::blank_texture;
use crate::app::store::Bookmark;
use crate::files::Files;
use crate::gpu::{Gpu, GpuError};
use crate::helper::without_freezing;
use crate::render::{Camera, Renderer, Shot};
use crate::scene::{self, Attempt, Scene};
use crate::simulation::Checkpoint;
use crate::timeline::{Fit, Started, Timeline, Watched, attempt_bodies, start_fitted};

/// An attempt that takes longer than this is shown on its way.
const PATIENCE: Duration = Duration::from_secs(5);

pub async fn open(
    gpu: &Gpu,
    opening: &Opening,
    budget: usize,
    place: &mut Option<Timeline>,
) -> Result<Opened, CommandError> {
    let mut scene = match opening {
        Opening::Input(input, None) | Opening::Reload(input) => {
            without_freezing(|| scene::open(&input.name, &input.overrides)).await?
        }
        Opening::Input(_, Some(scene))
        | Opening::Variant(scene)
        | Opening::Refit(scene)
        | Opening::Tiled(scene)
        | Opening::Design(scene) => Scene::clone(scene),
        Opening::Bookmark(bookmark) => bookmark.scene()?,
        Opening::Attempt(attempt) => return open_attempt(gpu, attempt, budget, place).await,
        Opening::Undo(erased) => erased.scene.clone(),
    };
    let goal = match opening {
        Opening::Input(..) => scene.moment(),
        Opening::Bookmark(bookmark) => Some(bookmark.time),
        Opening::Undo(erased) => Some(erased.clock),
        _ => None,
    };
    // A lesson that is being edited keeps the count that was found for it.
    let running =
        place.as_ref().map(|timeline| timeline.runs[0].scene()).filter(|_| matches!(opening, Opening::Reload(_)));
    let fitted = running.filter(|running| running.unfitted().bodies == scene.bodies && running.bodies != scene.bodies);
    let known_count = fitted.and_then(|running| running.bodies).inspect(|&count| scene.fit_to(count));
    if fitted.is_some_and(|running| running.is_restricted_to_fit() && scene.may_restrict) {
        scene.restrict_to_fit();
    }
    let seen = if let Opening::Bookmark(bookmark) = opening { bookmark.seen() } else { None };
    let (samples, traced) = seen.map(|seen| (seen.samples, seen.traced)).unzip();
    if let Some(timeline) = place.as_mut().filter(|timeline| can_carry_on(timeline, opening, &scene)) {
        scene.events.clone_from(&timeline.runs[0].scene().events);
        return Ok(Opened { traced, ..present(timeline, scene, Vec::new(), goal, false).await? });
    }
    let fit = match opening {
        Opening::Input(input, _) | Opening::Reload(input) => input.fit(&scene).filter(|_| known_count.is_none()),
        Opening::Design(_) | Opening::Refit(_) | Opening::Tiled(_) => Some(Fit::Count),
        Opening::Variant(_) | Opening::Bookmark(_) | Opening::Attempt(_) | Opening::Undo(_) => None,
    };
    let Started { mut timeline, mut scene, mut notices } = match fit {
        Some(fit) => start_fitted(gpu, scene, fit, budget).await?,
        None => Timeline::start(gpu, &scene, budget).await?,
    };
    if let Opening::Bookmark(bookmark) = opening {
        notices = adopt(&mut timeline, bookmark, samples.unwrap_or_default());
    }
    if let Opening::Undo(erased) = opening {
        timeline.take_back(erased.reached, &erased.samples, &erased.own_events);
        scene.events.clone_from(&timeline.runs[0].scene().events);
        let has_same_start =
            |old: &&mut Timeline| Scene { events: scene.events.clone(), ..presented_as(old, &scene) } == scene;
        place.as_mut().filter(has_same_start).into_iter().for_each(|old| timeline.take_checkpoints(old));
    }
    let opened = Opened { traced, ..present(&mut timeline, scene, notices, goal, true).await? };
    if place.is_none() {
        // A failure here comes again at the first picture, and is told then.
        let _ = compile_renderer(gpu, &opened);
    }
    *place = Some(timeline);
    Ok(opened)
}

async fn open_attempt(
    gpu: &Gpu,
    attempt: &Attempt,
    budget: usize,
    place: &mut Option<Timeline>,
) -> Result<Opened, CommandError> {
    let scene = attempt.restricted(attempt_bodies(gpu.class()));
    // Where only the time has changed, the same run goes on.
    let is_same = |old: &Timeline| old.runs[0].events().is_empty() && presented_as(old, &scene) == scene;
    let timeline = match place {
        Some(old) if is_same(old) => old,
        _ => place.insert(Timeline::start(gpu, &scene, budget).await?.timeline),
    };
    let time = timeline.time_after_pericenter(attempt.after);
    // The old run has gone, so a failure on the way is left for the seek to meet again and tell of.
    let goal = (!timeline.hurry_to(time, PATIENCE).await.unwrap_or(false)).then_some(time);
    let status = Status {
        timeline: timeline.status(Watched::default(), false).await?,
        goal,
        timings: Vec::new(),
        devices_lost: 0,
    };
    Ok(Opened { scene, notices: Vec::new(), status, is_new_run: true, traced: None })
}

/// Draws a small picture, so that the renderer's shaders are not compiled on the window's thread. With FXC that takes seconds.
fn compile_renderer(gpu: &Gpu, Opened { scene, status, .. }: &Opened) -> Result<(), GpuError> {
    let run = &status.runs[0];
    let camera = &Camera::new(&scene.camera, &run.survey, 1.0);
    let shot = Shot { bodies: &run.buffers, survey: &run.survey, camera, look: &scene.look, trails: &run.trails };
    Renderer::new(gpu, run.subject.clone())?.draw(&shot, &blank_texture(gpu, [64, 64]))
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
    Ok(Opened {
        scene,
        notices,
        status: Status { timeline, goal, timings: Vec::new(), devices_lost: 0 },
        is_new_run,
        traced: None,
    })
}

/// Gives a new timeline a bookmark's past. Returns any notice.
fn adopt(timeline: &mut Timeline, bookmark: &Bookmark, samples: Vec<Vec<Sample>>) -> Vec<String> {
    let (mut notices, mut samples) = (Vec::new(), samples.into_iter());
    for (index, run) in timeline.runs.iter_mut().enumerate().take(bookmark.runs.len()) {
        let bytes = Files::default().read(&bookmark.state_path(index)).ok();
        let state = bytes.and_then(|bytes| Checkpoint::from_bytes(&bytes).ok());
        if !run.adopt(state, samples.next().unwrap_or_default()) {
            notices = vec!["The bookmark's saved state is missing or damaged, so its run is being replayed.".into()];
        }
    }
    notices
}

/// The scene that is running, with the look, camera, film and text of `wanted`.
fn presented_as(timeline: &Timeline, wanted: &Scene) -> Scene {
    let mut running = timeline.runs[0].scene().clone();
    (running.look, running.camera, running.film) = (wanted.look.clone(), wanted.camera.clone(), wanted.film.clone());
    (running.title, running.description) = (wanted.title.clone(), wanted.description.clone());
    running.lesson.clone_from(&wanted.lesson);
    running
}

/// Whether the live runs can go on: for a scene file of which only the look, camera, film or text
/// was edited, and for a bookmark that lies on their timeline.
fn can_carry_on(timeline: &Timeline, opening: &Opening, wanted: &Scene) -> bool {
    let mut running = presented_as(timeline, wanted);
    match opening {
        Opening::Reload(input) if input.is_scene_file() => {}
        Opening::Bookmark(bookmark) if timeline.has_reached(bookmark.time) => {
            let is_past = |event: &&scene::Event| event.time <= bookmark.time;
            if !timeline.runs[0].events().iter().filter(is_past).eq(wanted.events.iter().filter(is_past)) {
                return false;
            }
            running.events.clone_from(&wanted.events);
        }
        _ => return false,
    }
    timeline.first().system().is_some() && running == *wanted
}
