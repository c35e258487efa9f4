//! The gas's pressure and viscosity. The solver is in `crate::gas`.

use std::sync::Arc;

use super::{Force, Plan, Pull, Target};
use crate::bodies::{Bodies, PopulationKind};
use crate::columns::Column;
#[cfg(test)]
pub(super) use crate::gas::shader_variants;
use crate::gas::{ExactGas, GasLaw, Hydrodynamics, has_gas, rows_of_gas};
use crate::gpu::{Field, Gpu, GpuError};
use crate::settings::Physics;
use crate::state::State;

struct Pressure {
    bodies: Arc<Bodies>,
    law: GasLaw,
}

pub(super) fn select(bodies: &Arc<Bodies>, physics: &Physics) -> Option<Box<dyn Force>> {
    let pressure = || {
        let of_gas = bodies.populations.iter().filter(|it| physics.gas.gravity && it.kind == PopulationKind::Gas);
        let softening = of_gas.map(|gas| physics.settings.softening_of(gas)).fold(f64::INFINITY, f64::min);
        Box::new(Pressure { bodies: bodies.clone(), law: GasLaw::new(physics, bodies.units).softened(softening) }) as _
    };
    (physics.has_hydrodynamics() && has_gas(bodies)).then(pressure)
}

impl Force for Pressure {
    fn plan(&self, gpu: &Gpu, Target { buffers, active, total }: Target) -> Result<Plan, GpuError> {
        let (active, total) = active.zip(total).ok_or_else(|| GpuError::Rejected("gas needs block steps".into()))?;
        let rows = Vec::from_iter(rows_of_gas(&self.bodies));
        let gas = Hydrodynamics::new(gpu, &self.law, &rows, (buffers, active, total))?;
        let field = |work| Field { work, partial_sums: total.clone(), count: buffers.count, slots: 1 };
        let (accelerations, of_active) = (field(gas.of_all.clone()), Some(field(gas.of_active.clone())));
        Ok(Plan { of_active, gas: Some(gas), ..Plan::new(accelerations) })
    }

    fn reference(&self, state: &State, rows: &[usize]) -> Vec<Pull> {
        let pushes = ExactGas::new(self.law, &self.bodies, state).pushes_on(rows);
        pushes
            .iter()
            .map(|push| Pull { acceleration: push.acceleration, gross_pull: push.gross, potential: 0.0 })
            .collect()
    }

    fn columns(&self) -> &'static [&'static Column] {
        self.law.columns()
    }
}
