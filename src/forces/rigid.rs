//! Rigid galaxies, whose few softened masses share one acceleration.

use std::collections::BTreeMap;

use glam::DVec3;

use crate::bodies::{Bodies, PopulationKind};
use crate::gpu::{BodyBuffers, Field, Gpu, GpuError, Groups, Shader};

pub(super) fn shader() -> Shader {
    crate::gpu::shader!("forces/rigid")
}

/// The row and G m of each galaxy's rigid bodies, where it has several.
pub(super) struct RigidGalaxies(Vec<Vec<(usize, f64)>>);

impl RigidGalaxies {
    pub fn of(bodies: &Bodies) -> Self {
        let mut by_galaxy: BTreeMap<&str, Vec<(usize, f64)>> = BTreeMap::new();
        if bodies.has_rigid_galaxies() {
            for body in 0..bodies.len() {
                let population = bodies.population(body);
                if let (PopulationKind::Rigid, Some(galaxy)) = (population.kind, &population.galaxy) {
                    by_galaxy.entry(galaxy).or_default().push((body, bodies.units.gravity() * bodies.masses[body]));
                }
            }
        }
        Self(by_galaxy.into_values().filter(|members| members.len() > 1).collect())
    }

    /// Each rigid body with its galaxy's mean acceleration, given each one's `own`.
    pub fn shared(&self, own: impl Fn(usize) -> DVec3) -> Vec<(usize, DVec3)> {
        let mut shared = Vec::new();
        for members in &self.0 {
            let weight: f64 = members.iter().map(|&(_, weight)| weight).sum();
            let force: DVec3 = members.iter().map(|&(body, weight)| weight * own(body)).sum();
            shared.extend(members.iter().filter(|_| weight > 0.0).map(|&(body, _)| (body, force / weight)));
        }
        shared
    }

    /// Adds the pass that shares them on the GPU, if there are any.
    pub fn plan(&self, gpu: &Gpu, buffers: &BodyBuffers, accelerations: Field) -> Result<Field, GpuError> {
        if self.0.is_empty() {
            return Ok(accelerations);
        }
        let mut starts = vec![0];
        for members in &self.0 {
            starts.push(starts[starts.len() - 1] + members.len() as u32);
        }
        let members: Vec<u32> = self.0.iter().flatten().map(|&(body, _)| body as u32).collect();
        let count = self.0.len() as u32;
        let mut field = accelerations.gathered(gpu)?;
        let bound = [
            &gpu.uniform("rigid galaxies", &count)?,
            &gpu.upload("rigid starts", &starts)?,
            &gpu.upload("rigid members", &members)?,
            &buffers.positions,
            &field.partial_sums,
        ];
        let dispatch = gpu.kernel(&shader())?.dispatch(gpu, &bound, Groups::covering(count, 64))?;
        field.work.push(dispatch.in_stage("gather"));
        Ok(field)
    }
}
