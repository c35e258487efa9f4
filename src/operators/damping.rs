//! Velocities that decay as exp(-damping × time).

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use super::{GpuClock, Operator, StepTime};
use crate::bodies::Bodies;
use crate::gpu::{BodyBuffers, Dispatch, Gpu, GpuError, Groups, Shader, shader};
use crate::settings::Physics;
use crate::state::State;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Decay {
    count: u32,
    factor: f32,
}

struct Damping {
    rate: f64,
}

pub(super) fn select(_: &Arc<Bodies>, physics: &Physics) -> Option<Box<dyn Operator>> {
    let rate = physics.settings.damping;
    (rate > 0.0).then(|| Box::new(Damping { rate }) as _)
}

fn damp_shader() -> Shader {
    shader!("operators/damp")
}

impl Damping {
    /// What is left of a velocity after `dt`.
    fn factor(&self, dt: f64) -> f64 {
        libm::exp(-self.rate * dt)
    }
}

impl Operator for Damping {
    fn plan(&self, gpu: &Gpu, buffers: &BodyBuffers, _: &GpuClock, dt: f64) -> Result<Vec<Dispatch>, GpuError> {
        let decay = gpu.uniform("decay", &Decay { count: buffers.count, factor: self.factor(dt) as f32 })?;
        let groups = Groups::covering(buffers.count, 64);
        Ok(vec![
            gpu.kernel(&damp_shader())?.dispatch(gpu, &[&decay, &buffers.velocities], groups)?.in_stage("integrate"),
        ])
    }

    fn apply(&self, state: &mut State, _: StepTime, dt: f64) {
        let factor = self.factor(dt);
        state.velocities.iter_mut().for_each(|velocity| *velocity *= factor);
    }
}

#[cfg(test)]
pub(super) fn shader_variants() -> Vec<Shader> {
    vec![damp_shader()]
}

#[test]
fn decay_matches_its_wgsl_layout() {
    crate::gpu::layout::assert_layout!(damp_shader(), Decay { count, factor });
}
