//! The bodies' gravity on each other. The solvers are in `crate::gravity`.

use std::cell::OnceCell;
use std::sync::Arc;

use super::{Force, Plan, Pull};
use crate::bodies::Bodies;
use crate::gpu::{Active, BodyBuffers, Gpu, GpuError};
#[cfg(test)]
pub(super) use crate::gravity::shader_variants;
use crate::gravity::{ExactGravity, Gravity};
use crate::settings::{Physics, SimulationSettings};
use crate::state::State;

struct SelfGravity {
    bodies: Arc<Bodies>,
    settings: SimulationSettings,
    /// It takes memory for every body, and a run on the GPU never needs it.
    exact: OnceCell<ExactGravity>,
}

pub(super) fn select(bodies: &Arc<Bodies>, physics: &Physics) -> Option<Box<dyn Force>> {
    Some(Box::new(SelfGravity { bodies: bodies.clone(), settings: physics.settings.clone(), exact: OnceCell::new() }))
}

impl Force for SelfGravity {
    fn plan(&self, gpu: &Gpu, buffers: &BodyBuffers, active: Option<&Active>) -> Result<Plan, GpuError> {
        let solver = Gravity::new(gpu, &self.bodies, buffers, &self.settings, active)?;
        let (accelerations, potentials) = (solver.accelerations.clone(), solver.potentials.clone());
        Ok(Plan { accelerations, of_active: solver.of_active.clone(), potentials, solver: Some(solver) })
    }

    fn reference(&self, state: &State, rows: &[usize]) -> Vec<Pull> {
        self.exact.get_or_init(|| ExactGravity::new(&self.bodies, &self.settings)).pulls_on(rows, &state.positions)
    }
}
