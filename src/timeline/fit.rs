//! Finding how many of a scene's bodies this adapter can run in real time.

use std::time::Duration;

use web_time::Instant;

use super::{Started, Timeline};
use crate::gpu::{AdapterClass, Gpu};
use crate::run::RunError;
use crate::scene::Scene;
use crate::settings::Solver;
use crate::simulation::{SimulationError, System};
use crate::units::grouped;

/// With fewer bodies a galaxy shows nothing, so a slower adapter runs it in slow motion instead.
const FEWEST_BODIES: usize = 3000;
/// A lesson's answer must stand out from the noise.
const FEWEST_IN_A_LESSON: usize = 5000;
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

/// Starts the scene with as many of its bodies as this adapter can run in real time.
pub async fn with_affordable_count(gpu: &Gpu, mut scene: Scene, budget: usize) -> Result<Started, RunError> {
    let wanted = scene.body_count();
    let floor = if scene.lesson.is_some() { FEWEST_IN_A_LESSON } else { FEWEST_BODIES };
    let Some(fewest) = scene.body_range().map(|range| floor.max(*range.start())).filter(|&it| it < wanted) else {
        return Timeline::start(gpu, &scene, budget).await;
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
        scene.fit_to(count);
        let mut started = Timeline::start(gpu, &scene, budget).await?;
        let fitting =
            if tries_left > 0 { fitting_count(&mut started.timeline, count).await?.clamp(fewest, most) } else { count };
        let is_near_enough =
            (0.7..1.6).contains(&(fitting as f64 / count as f64)) && (fitting < wanted || count == wanted);
        if is_near_enough || fitting == count {
            if count < wanted {
                started.notices.push(format!(
                    "Showing {} of this scene's {} bodies: this adapter cannot run more in real time.",
                    grouped(count as u64),
                    grouped(wanted as u64),
                ));
            }
            return Ok(started);
        }
        (count, tries_left) = (fitting, tries_left - 1);
    }
}

/// A round body count that would keep this timeline's pace, judged from a few timed steps.
async fn fitting_count(timeline: &mut Timeline, count: usize) -> Result<usize, SimulationError> {
    let (mut load, mut power) = (0.0, 1.0);
    for logged in &mut timeline.runs {
        let is_restricted = logged.scene().restricted;
        let Some(system) = logged.run.system_mut() else { continue };
        let start = system.checkpoint().await?;
        load += step_seconds(system, Duration::from_millis(30)).await? * timeline.pace / system.settings().dt;
        system.restore(&start).await?;
        // All pairs cost N², unless the sources are a few rigid bodies.
        if system.solver().solver == Solver::Direct && !is_restricted {
            power = 0.5;
        }
    }
    let fitting = (count as f64 * (COMFORTABLE_LOAD / load).powf(power)).clamp(10.0, 1e12);
    let unit = 10f64.powf(fitting.log10().floor() - 1.0);
    Ok(((fitting / unit).floor() * unit) as usize)
}
