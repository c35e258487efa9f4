//! Rigid galaxies, whose few softened masses share one acceleration.

use std::collections::BTreeMap;

use super::Field;
use crate::bodies::{Bodies, PopulationKind};
use crate::gpu::{BodyBuffers, Gpu, GpuError, Groups, Shader, shader};

pub(super) fn rigid_shader() -> Shader {
    shader!("gravity/rigid")
}

/// The indices of each galaxy's rigid bodies, where it has several.
pub(super) fn groups(bodies: &Bodies) -> Vec<Vec<u32>> {
    let mut by_galaxy: BTreeMap<&str, Vec<u32>> = BTreeMap::new();
    if bodies.populations.iter().any(|population| population.kind == PopulationKind::Rigid) {
        for body in 0..bodies.len() {
            let population = bodies.population(body);
            if let (PopulationKind::Rigid, Some(galaxy)) = (population.kind, &population.galaxy) {
                by_galaxy.entry(galaxy).or_default().push(body as u32);
            }
        }
    }
    by_galaxy.into_values().filter(|members| members.len() > 1).collect()
}

/// Adds the pass that ties each galaxy's rigid bodies together, if there are any.
pub(super) fn tie(gpu: &Gpu, bodies: &Bodies, buffers: &BodyBuffers, accelerations: Field) -> Result<Field, GpuError> {
    let groups = groups(bodies);
    if groups.is_empty() {
        return Ok(accelerations);
    }
    let mut starts = vec![0];
    for members in &groups {
        starts.push(starts[starts.len() - 1] + members.len() as u32);
    }
    let count = groups.len() as u32;
    let mut field = accelerations.gathered(gpu)?;
    let bound = [
        &gpu.uniform("rigid galaxies", &count)?,
        &gpu.upload("rigid starts", &starts)?,
        &gpu.upload("rigid members", &groups.concat())?,
        &buffers.positions,
        &field.partial_sums,
    ];
    let dispatch = gpu.kernel(&rigid_shader())?.dispatch(gpu, &bound, Groups::covering(count, 64))?;
    field.work.push(dispatch.in_stage("gather"));
    Ok(field)
}
