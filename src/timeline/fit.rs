//! Finding how many of a scene's bodies this adapter can run in real time.

use std::time::Duration;

use web_time::Instant;

use super::{Started, Timeline};
use crate::gpu::{AdapterClass, Gpu};
use crate::run::RunError;
use crate::scene::Scene;
use crate::settings::Solver;
use crate::simulation::{SimulationError, System, sensible_bodies};
use crate::units::grouped;

/// With fewer bodies a galaxy shows nothing, so a slower adapter runs it in slow motion instead.
const FEWEST_BODIES: usize = 3000;
/// A lesson's answer must stand out from the noise.
const FEWEST_IN_A_LESSON: usize = 5000;
/// Fewer live bodies than this show tails and rings worse than rigid galaxies with many stars do.
const FEWEST_WORTH_LIVE: usize = 20_000;
/// A shared scene keeps its bodies unless it would run this many times too slowly.
const SHARED_PATIENCE: f64 = 5.0;
/// Rigid galaxies cost so little a star that fewer would hardly be faster.
const FEWEST_WHEN_RIGID: usize = 12_000;
/// A browser takes long to pass a result on, which must not be counted against the steps.
const TIMED_FOR: Duration = Duration::from_millis(if cfg!(target_family = "wasm") { 200 } else { 30 });
/// The share of the wall clock that steps should take, leaving the rest for drawing.
const COMFORTABLE_LOAD: f64 = 0.6;

/// The wall time of a step, once the shaders are warm. The system moves on by a few steps.
pub async fn step_seconds(system: &mut System, long_enough: Duration) -> Result<f64, SimulationError> {
    system.step(1).await?;
    let mut steps = 1;
    loop {
        let started = Instant::now();
        system.step(steps).await?;
        if 2 * started.elapsed() >= long_enough || steps >= 1024 {
            return Ok(started.elapsed().as_secs_f64() / steps as f64);
        }
        steps *= 2;
    }
}

/// What may be changed in a scene to suit the machine.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fit {
    /// The body count, and the restricted mode if the scene allows it.
    CountAndMode,
    Count,
    /// As `CountAndMode`, but only if the scene is far too slow as it is.
    Shared,
    /// Only a count that would leave the window unusable.
    Limit,
}

/// Starts the scene with as many of its bodies as this adapter can run in real time.
pub async fn start_fitted(gpu: &Gpu, mut scene: Scene, fit: Fit, budget: usize) -> Result<Started, RunError> {
    let wanted = scene.body_count();
    let floor = if scene.lesson.is_some() { FEWEST_IN_A_LESSON } else { FEWEST_BODIES };
    let Some(mut fewest) = scene.body_range().map(|range| floor.max(*range.start())).filter(|&it| it < wanted) else {
        return Timeline::start(gpu, &scene, budget).await;
    };
    // The first try is quick to build. The limit is for drawing, which even tracers need.
    let (first_try, drawable) = match gpu.class() {
        AdapterClass::Software => (FEWEST_BODIES, 60_000),
        AdapterClass::Integrated => (60_000, 1_000_000),
        AdapterClass::Discrete => (250_000, usize::MAX),
    };
    // A thrown galaxy may have half as many bodies as the scene.
    let throws = scene.events.iter().filter(|event| event.throw.as_ref().is_some_and(|it| it.preset.is_some())).count();
    let limit = 2 * sensible_bodies(gpu) / (2 + throws);
    let most = wanted.min(if fit == Fit::Limit { limit } else { limit.min(drawable) }).max(fewest);
    let (mut count, mut tries_left) = if fit == Fit::Limit { (most, 0) } else { (first_try.clamp(fewest, most), 2) };
    let patience = if fit == Fit::Shared { SHARED_PATIENCE } else { 1.0 };
    loop {
        scene.fit_to(count);
        let mut started = Timeline::start(gpu, &scene, budget).await?;
        let mut fitting = count;
        if tries_left > 0 {
            let affordable = affordable_counts(&mut started.timeline, count).await?;
            fitting = if affordable(patience) >= most { most } else { affordable(1.0).clamp(fewest, most) };
        }
        let may_restrict = scene.may_restrict && !scene.restricted && matches!(fit, Fit::CountAndMode | Fit::Shared);
        if may_restrict && fitting < wanted.min(FEWEST_WORTH_LIVE) {
            scene.restrict_to_fit();
            fewest = FEWEST_WHEN_RIGID.clamp(fewest, most);
            (count, tries_left) = ((4 * first_try).clamp(fewest, most), 2);
            continue;
        }
        let is_near_enough =
            (0.7..1.6).contains(&(fitting as f64 / count as f64)) && (fitting < wanted || count == wanted);
        if is_near_enough || fitting == count {
            started.notices.extend(fitting_notice(&scene, scene.body_count(), wanted));
            return Ok(started);
        }
        (count, tries_left) = (fitting, tries_left - 1);
    }
}

fn fitting_notice(scene: &Scene, count: usize, wanted: usize) -> Option<String> {
    let [shown, all] = [count, wanted].map(|number| grouped(number as u64));
    match scene.is_restricted_to_fit() {
        true => Some(format!(
            "Showing {shown} stars in rigid galaxies, because this adapter could run only a few thousand live bodies \
             in real time. Rigid galaxies raise tides, but {}never merge.",
            if scene.gas.is_on() { "have no gas and " } else { "" }
        )),
        false => (count < wanted).then(|| {
            format!("Showing {shown} of this scene's {all} bodies: this adapter cannot run more in real time.")
        }),
    }
}

/// From a few timed steps, the round body count that would run at this timeline's pace over a given factor.
async fn affordable_counts(
    timeline: &mut Timeline,
    count: usize,
) -> Result<impl Fn(f64) -> usize + use<>, SimulationError> {
    let (mut load, mut power) = (0.0, 1.0);
    for logged in &mut timeline.runs {
        let is_restricted = logged.scene().restricted;
        let Some(system) = logged.run.system_mut() else { continue };
        let start = system.checkpoint().await?;
        load += step_seconds(system, TIMED_FOR).await? * timeline.pace / system.settings().dt;
        system.restore(&start).await?;
        // All pairs cost N², unless the sources are a few rigid bodies.
        if system.solver().solver == Solver::Direct && !is_restricted && system.physics().atoms.is_none() {
            power = 0.5;
        }
    }
    Ok(move |slowness: f64| {
        let fitting = (count as f64 * (slowness * COMFORTABLE_LOAD / load).powf(power)).clamp(10.0, 1e9);
        let unit = 10f64.powf(fitting.log10().floor() - 1.0);
        ((fitting / unit).floor() * unit) as usize
    })
}
