//! Running a few bodies back in time.

use std::sync::Arc;

use futures_util::FutureExt;

use super::{Direction, Outcome, SimulationError, System};
use crate::bodies::Bodies;
use crate::settings::{Physics, Precision, SimulationSettings};

/// Where a few bodies were `duration` before their own time, by steps in double precision.
pub fn trace_back(bodies: &Bodies, physics: &Physics, duration: f64) -> Outcome<Bodies> {
    let physics = physics.with(&SimulationSettings { precision: Precision::Double, ..physics.settings.clone() });
    let trace = async {
        let mut system = System::new(None, Arc::new(bodies.clone()), Arc::default(), &physics).await?;
        system.set_direction(Direction::Backwards);
        system.visit(bodies.time - duration).await?;
        system.bodies().await
    };
    // Only a GPU is ever waited for.
    trace.now_or_never().unwrap_or(Err(SimulationError::NoGpu))
}
