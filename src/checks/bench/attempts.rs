//! Times the designer's preview: from a slider's new value to a picture of the restricted model at its moment.

use std::time::{Duration, Instant};

use serde::Serialize;

use crate::bodies::quantile;
use crate::gpu::Gpu;
use crate::run::RunError;
use crate::scene::{Attempt, Scene};
use crate::settings::Unknown;
use crate::timeline::{Started, Timeline};

const CHANGES: usize = 7;
/// In Myr.
const AFTER: f64 = 300.0;

/// The median time of a change, in milliseconds.
#[derive(Clone, Debug, Serialize)]
pub struct AttemptTiming {
    pub bodies: usize,
    /// To the orbit or a disc's angles, which leaves the galaxies as they are.
    pub orbit_ms: f64,
    /// To the mass ratio, which draws them again.
    pub mass_ratio_ms: f64,
}

pub async fn time_attempts(gpu: &Gpu, bodies: usize) -> Result<AttemptTiming, RunError> {
    let median = async |unknown: Unknown| -> Result<f64, RunError> {
        let (mut attempt, mut times) = (Attempt { scene: Scene::designer(), after: AFTER }, [0.0; CHANGES]);
        for time in &mut times {
            attempt.set(unknown, 1.1 * attempt.get(unknown));
            let (began, scene) = (Instant::now(), attempt.restricted(bodies));
            let Started { mut timeline, .. } = Timeline::start(gpu, &scene, 0).await?;
            timeline.hurry_to(timeline.time_after_pericenter(AFTER), Duration::MAX).await?;
            timeline.picture(gpu, &scene, [1280, 720]).await?;
            *time = 1e3 * began.elapsed().as_secs_f64();
        }
        Ok(quantile(&mut times, 0.5))
    };
    Ok(AttemptTiming {
        bodies,
        orbit_ms: median(Unknown::Pericenter).await?,
        mass_ratio_ms: median(Unknown::MassRatio).await?,
    })
}
