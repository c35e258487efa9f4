//! Starting a scene. The old one keeps its place until the new one is ready to run.

use std::time::Duration;

use super::run::Run;
use super::stage::Stage;
use super::timing::step_seconds;
use super::{EngineError, Opened, Opening, Status, Watched};
use crate::app::store::Bookmark;
use crate::gpu::{AdapterClass, Gpu};
use crate::scene::{self, Scene};
use crate::settings::Solver;
use crate::simulation::Checkpoint;
use crate::units::grouped;

/// With fewer bodies a galaxy shows nothing, so a slower adapter runs it in slow motion instead.
const FEWEST_BODIES: usize = 3000;
/// A lesson's answer must stand out from the noise.
const FEWEST_IN_A_LESSON: usize = 5000;
/// The share of the wall clock that steps should take, leaving the rest for drawing.
const COMFORTABLE_LOAD: f64 = 0.6;

pub fn open(gpu: &Gpu, opening: &Opening, budget: usize, place: &mut Option<Stage>) -> Result<Opened, EngineError> {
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
    if let Some(stage) = place.as_mut().filter(|stage| serves(stage, opening, &scene)) {
        return present(stage, scene, Vec::new(), goal, false);
    }
    let (mut stage, scene, mut notices) = match opening {
        Opening::Input(input, _) if input.leaves_count_open() => affordable(gpu, scene, budget)?,
        Opening::Design(_) => affordable(gpu, scene, budget)?,
        _ => Stage::new(gpu, &scene, budget)?,
    };
    if let Opening::Bookmark(bookmark) = opening {
        notices = adopt(&mut stage, bookmark)?;
    }
    let opened = present(&mut stage, scene, notices, goal, true)?;
    *place = Some(stage);
    Ok(opened)
}

fn present(
    stage: &mut Stage,
    scene: Scene,
    mut notices: Vec<String>,
    goal: Option<f64>,
    is_new_run: bool,
) -> Result<Opened, EngineError> {
    stage.set_trails(scene.look.trails);
    let goal = goal.map(|time| stage.rewind_for(time)).transpose()?;
    let status = Status { goal, ..stage.status(Watched::default(), true)? };
    // A name that is not among the bodies spoils only the view, so the scene runs all the same.
    let misnamed = status.runs.first().and_then(|run| run.subject.check(&scene.look, &scene.camera).err());
    notices.extend(misnamed.map(|problem| problem.to_string()));
    Ok(Opened { scene, notices, status, is_new_run })
}

/// Starts the scene with as many of its bodies as this adapter can run in real time.
fn affordable(gpu: &Gpu, mut scene: Scene, budget: usize) -> Result<(Stage, Scene, Vec<String>), EngineError> {
    let wanted = scene.body_count();
    let floor = if scene.lesson.is_some() { FEWEST_IN_A_LESSON } else { FEWEST_BODIES };
    let Some(fewest) = scene.body_range().map(|range| floor.max(*range.start())).filter(|&it| it < wanted) else {
        return Stage::new(gpu, &scene, budget);
    };
    // The first try is quick to build. The limit is for drawing, which even tracers need.
    let (first_try, drawable) = match gpu.class() {
        AdapterClass::Software => (FEWEST_BODIES, 60_000),
        AdapterClass::Integrated => (60_000, 1_000_000),
        AdapterClass::Discrete => (250_000, usize::MAX),
    };
    let most = wanted.min(drawable).max(fewest);
    let (mut count, mut tries_left) = (first_try.clamp(fewest, most), 2);
    loop {
        scene.bodies = Some(count);
        let (mut stage, built, mut notices) = Stage::new(gpu, &scene, budget)?;
        let fitting = if tries_left > 0 { fitting_count(&mut stage, count)?.clamp(fewest, most) } else { count };
        let is_near_enough =
            (0.7..1.6).contains(&(fitting as f64 / count as f64)) && (fitting < wanted || count == wanted);
        if is_near_enough || fitting == count {
            if count < wanted {
                notices.push(format!(
                    "Showing {} of this scene's {} bodies: this adapter cannot run more in real time.",
                    grouped(count as u64),
                    grouped(wanted as u64),
                ));
            }
            return Ok((stage, built, notices));
        }
        (count, tries_left) = (fitting, tries_left - 1);
    }
}

/// A round body count that would keep this stage's pace, judged from a few timed steps.
fn fitting_count(stage: &mut Stage, count: usize) -> Result<usize, EngineError> {
    let (mut load, mut power) = (0.0, 1.0);
    for run in &mut stage.runs {
        let start = run.simulation.checkpoint()?;
        load += step_seconds(&mut run.simulation, Duration::from_millis(30))? * stage.pace / run.dt();
        run.simulation.restore(&start)?;
        // All pairs cost N², unless the sources are a few rigid bodies.
        if run.simulation.solver().solver == Solver::Direct && !run.scene().restricted {
            power = 0.5;
        }
    }
    let fitting = (count as f64 * (COMFORTABLE_LOAD / load).powf(power)).clamp(10.0, 1e12);
    let unit = 10f64.powf(fitting.log10().floor() - 1.0);
    Ok(((fitting / unit).floor() * unit) as usize)
}

/// Gives a new stage a bookmark's past. Returns any notice.
fn adopt(stage: &mut Stage, bookmark: &Bookmark) -> Result<Vec<String>, EngineError> {
    let mut notices = Vec::new();
    for (index, (run, stored)) in stage.runs.iter_mut().zip(&bookmark.runs).enumerate() {
        let state =
            std::fs::read(bookmark.state_path(index)).ok().and_then(|bytes| Checkpoint::from_bytes(&bytes).ok());
        if state.is_none() {
            notices = vec!["The bookmark's saved state is missing or damaged, so its run is being replayed.".into()];
        }
        run.adopt(stored.changes.clone(), state)?;
    }
    Ok(notices)
}

/// Whether the running stage can go on: for a scene file of which only the look, camera, film or text
/// was edited, and for a bookmark that lies on its timeline.
fn serves(stage: &Stage, opening: &Opening, wanted: &Scene) -> bool {
    let moves_alike = |run: &Run| {
        let mut running = run.scene().clone();
        (running.look, running.camera, running.film) =
            (wanted.look.clone(), wanted.camera.clone(), wanted.film.clone());
        (running.title, running.description) = (wanted.title.clone(), wanted.description.clone());
        running.lesson.clone_from(&wanted.lesson);
        matches!((running.to_toml(), wanted.to_toml()), (Ok(running), Ok(wanted)) if running == wanted)
    };
    let shares_past = |bookmark: &Bookmark| {
        stage.runs.iter().zip(&bookmark.runs).all(|(run, stored)| {
            run.history.changes.iter().filter(|change| change.time <= bookmark.time).eq(&stored.changes)
        })
    };
    match opening {
        Opening::Reload(input) if input.is_scene_file() => stage.runs.first().is_some_and(moves_alike),
        Opening::Bookmark(bookmark) => {
            stage.has_reached(bookmark.time) && shares_past(bookmark) && stage.runs.first().is_some_and(moves_alike)
        }
        _ => false,
    }
}
