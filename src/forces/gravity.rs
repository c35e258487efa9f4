//! The bodies' gravity on each other. The solvers are in `crate::gravity`.

use std::cell::OnceCell;
use std::sync::Arc;

use super::{Force, Plan, Pull, Target};
use crate::bodies::Bodies;
use crate::gpu::{Field, Gpu, GpuError};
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

/// The zeros that the other forces are added to.
struct NoGravity;

pub(super) fn select(bodies: &Arc<Bodies>, physics: &Physics) -> Option<Box<dyn Force>> {
    if physics.atoms.is_some() || (physics.gas.is_on() && !physics.gas.gravity) {
        return Some(Box::new(NoGravity));
    }
    Some(Box::new(SelfGravity { bodies: bodies.clone(), settings: physics.settings.clone(), exact: OnceCell::new() }))
}

impl Force for SelfGravity {
    fn plan(&self, gpu: &Gpu, Target { buffers, active, .. }: Target) -> Result<Plan, GpuError> {
        let solver = Gravity::new(gpu, &self.bodies, buffers, &self.settings, active)?;
        let (accelerations, potentials) = (solver.accelerations.clone(), Some(solver.potentials.clone()));
        Ok(Plan { of_active: solver.of_active.clone(), potentials, solver: Some(solver), ..Plan::new(accelerations) })
    }

    fn reference(&self, state: &State, rows: &[usize]) -> Vec<Pull> {
        self.exact.get_or_init(|| ExactGravity::new(&self.bodies, &self.settings)).pulls_on(rows, &state.positions)
    }
}

impl Force for NoGravity {
    fn plan(&self, gpu: &Gpu, Target { buffers, .. }: Target) -> Result<Plan, GpuError> {
        let zeros = Field::empty(gpu, buffers.count, 1)?;
        Ok(Plan { potentials: Some(zeros.clone()), ..Plan::new(zeros) })
    }

    fn reference(&self, _: &State, rows: &[usize]) -> Vec<Pull> {
        vec![Pull::default(); rows.len()]
    }
}
