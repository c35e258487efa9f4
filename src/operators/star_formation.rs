//! Dense gas turns into stars, a whole particle at a time, so that no mass is made or lost.
//!
//! The chance is a fixed share for each free-fall time (Katz 1992, ApJ 391, 502). It is drawn from a hash of the seed,
//! the step and the row, so a run repeats.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use super::{GpuClock, Operator, StepTime};
use crate::bodies::Bodies;
use crate::columns::{BIRTH_TIME, Column, DENSITY, POPULATION, Values};
use crate::gas::{GasLaw, has_gas, offspring_of};
use crate::gpu::random::{hash, random};
use crate::gpu::{BodyBuffers, Dispatch, Gpu, GpuError, Groups, Shader, shader};
use crate::settings::Physics;
use crate::state::State;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Formation {
    count: u32,
    seed: u32,
    dt: f32,
}

struct StarFormation {
    law: GasLaw,
    seed: u32,
    offspring: Vec<u32>,
}

/// It is selected even while the gas has no pressure and so no density, to keep the stars that have formed.
pub(super) fn select(bodies: &Arc<Bodies>, physics: &Physics) -> Option<Box<dyn Operator>> {
    let seed = physics.seed.unwrap_or(0);
    (physics.gas.forms_stars() && has_gas(bodies)).then(|| {
        let offspring = offspring_of(&bodies.populations).into_iter().map(u32::from).collect();
        Box::new(StarFormation { law: GasLaw::new(physics, bodies.units), seed: (seed ^ seed >> 32) as u32, offspring })
            as _
    })
}

fn form_shader(law: &GasLaw) -> Shader {
    GpuClock::declared_in(law.declared_in(shader!("operators/form_stars").with(shader!("gpu/random"))))
}

impl Operator for StarFormation {
    fn plan(&self, gpu: &Gpu, buffers: &BodyBuffers, clock: &GpuClock, dt: f64) -> Result<Vec<Dispatch>, GpuError> {
        let Some(densities) = buffers.column(&DENSITY) else { return Ok(Vec::new()) };
        let formation = Formation { count: buffers.count, seed: self.seed, dt: (dt / buffers.frame.time()) as f32 };
        let bound = [
            &gpu.uniform("gas law", &self.law.on_gpu(buffers.frame))?,
            &gpu.uniform("formation", &formation)?,
            &clock.buffer,
            &gpu.upload("offspring", &self.offspring)?,
            densities,
            buffers.required_column(&BIRTH_TIME)?,
            buffers.required_column(&POPULATION)?,
        ];
        let form = gpu.kernel(&form_shader(&self.law))?.dispatch(gpu, &bound, Groups::covering(buffers.count, 256))?;
        Ok(vec![form.in_stage("star formation")])
    }

    fn apply(&self, state: &mut State, now: StepTime, dt: f64) {
        let of_step = hash(hash(self.seed).wrapping_add(now.steps as u32));
        for (row, density) in state.columns.scalars(&DENSITY).unwrap_or_default().to_vec().into_iter().enumerate() {
            let key = of_step.wrapping_add(row as u32);
            if random(key, 0) >= -(-self.law.formation_rate(density) * dt).exp_m1() {
                continue;
            }
            for (column, value) in [(&DENSITY, 0.0), (&BIRTH_TIME, now.time() + random(key, 1) * dt)] {
                if let Some(Values::Scalars(values)) = state.columns.get_mut(column) {
                    values[row] = value;
                }
            }
            if let Some(Values::Integers(populations)) = state.columns.get_mut(&POPULATION) {
                populations[row] = self.offspring[populations[row] as usize];
            }
        }
    }

    fn columns(&self) -> &'static [&'static Column] {
        &[&BIRTH_TIME, &POPULATION]
    }

    fn reads_clock(&self) -> bool {
        true
    }
}

#[cfg(test)]
pub(super) fn shader_variants() -> Vec<Shader> {
    vec![form_shader(&GasLaw::new(&Physics::default(), crate::units::Units::GALACTIC))]
}

#[test]
fn a_formation_matches_its_wgsl_layout() {
    crate::gpu::layout::assert_layout!(shader_variants()[0], Formation { count, seed, dt });
}
