//! All of a run's forces added up, on the CPU and on the GPU.

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec4};
use wgpu::Buffer;

use super::rigid::RigidGalaxies;
use super::{Force, Plan, Target};
use crate::bodies::Bodies;
use crate::columns::{ACCELERATION, Column};
use crate::gas::Hydrodynamics;
use crate::gpu::{Active, BodyBuffers, Field, Gpu, GpuError, Groups, Scales, Shader};
use crate::gravity::Gravity;
use crate::state::State;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Addend {
    count: u32,
    slots: u32,
    is_first: u32,
}

pub(super) fn shader() -> Shader {
    crate::gpu::shader!("forces/add").with(crate::gpu::shader!("gpu/field")).trusted()
}

/// What all the forces do to one body.
#[derive(Clone, Copy, Debug, Default)]
pub struct TotalPull {
    pub acceleration: DVec3,
    pub potential: f64,
    /// The body's share of the potential energy, per unit mass.
    pub energy: f64,
    /// The sum of the pulls' sizes.
    pub gross_pull: f64,
}

pub struct ForceSum {
    forces: Vec<Box<dyn Force>>,
    rigid: RigidGalaxies,
}

/// A [`ForceSum`]'s work on the GPU.
pub struct PlannedSum {
    /// The total. Its work runs every force's.
    pub accelerations: Field,
    /// The same for the active bodies, in a run with block steps.
    pub of_active: Option<Field>,
    /// Each force's own plan, with the share of Σ m φ that is its energy.
    pub parts: Vec<(Plan, f64)>,
}

fn energy_share(force: &dyn Force) -> f64 {
    if force.is_external() { 1.0 } else { 0.5 }
}

impl ForceSum {
    pub fn new(bodies: &Bodies, forces: Vec<Box<dyn Force>>) -> Self {
        Self { forces, rigid: RigidGalaxies::of(bodies) }
    }

    /// Only the first force, which is the bodies' own gravity.
    pub fn first_alone(mut self) -> Self {
        self.forces.truncate(1);
        self
    }

    /// Whether the forces need not sum to zero.
    pub fn has_external(&self) -> bool {
        self.forces.iter().any(|force| force.is_external())
    }

    /// Whether the accelerations can be found again from the state.
    pub fn is_positional(&self) -> bool {
        self.forces.iter().all(|force| force.is_positional())
    }

    pub fn columns(&self) -> impl Iterator<Item = &'static Column> {
        let declared = self.forces.iter().flat_map(|force| force.columns()).copied();
        declared.chain((!self.is_positional()).then_some(&ACCELERATION))
    }

    pub fn scales(&self) -> Scales {
        let larger = |a: Scales, b: Scales| Scales { length: a.length.max(b.length), speed: a.speed.max(b.speed) };
        self.forces.iter().map(|force| force.scales()).fold(Scales::default(), larger)
    }

    /// The total pull on the bodies at `rows`. Rigid bodies feel their own.
    pub fn pulls_on(&self, state: &State, rows: &[usize]) -> Vec<TotalPull> {
        let mut totals = vec![TotalPull::default(); rows.len()];
        for force in &self.forces {
            for (total, pull) in totals.iter_mut().zip(force.reference(state, rows)) {
                total.acceleration += pull.acceleration;
                total.potential += pull.potential;
                total.energy += energy_share(&**force) * pull.potential;
                total.gross_pull += pull.gross_pull;
            }
        }
        totals
    }

    /// The total pull on every body, with each galaxy's rigid bodies sharing their mean acceleration.
    pub fn pulls(&self, state: &State) -> Vec<TotalPull> {
        let mut pulls = vec![TotalPull::default(); state.positions.len()];
        self.renew(state, &Vec::from_iter(0..pulls.len()), &mut pulls);
        pulls
    }

    /// Finds those of `pulls` that are at `rows` again. All rigid bodies must be among them.
    pub fn renew(&self, state: &State, rows: &[usize], pulls: &mut [TotalPull]) {
        rows.iter().zip(self.pulls_on(state, rows)).for_each(|(&row, pull)| pulls[row] = pull);
        for (body, acceleration) in self.rigid.shared(|body| pulls[body].acceleration) {
            pulls[body].acceleration = acceleration;
        }
    }

    pub fn plan(&self, gpu: &Gpu, buffers: &BodyBuffers, active: Option<&Active>) -> Result<PlannedSum, GpuError> {
        // The integrator adds up a lone force's partial sums itself, which spares a pass.
        let total = match buffers.column(&ACCELERATION).filter(|_| !self.is_positional()) {
            None if self.forces.len() == 1 => None,
            None => Some(gpu.scratch::<Vec4>("total force", buffers.count as usize)?),
            Some(kept) => Some(kept.clone()),
        };
        let target = Target { buffers, active, total: total.as_ref() };
        let plan = |force: &dyn Force| Ok((force.plan(gpu, target)?, energy_share(force)));
        let parts = self.forces.iter().map(|force| plan(&**force)).collect::<Result<Vec<_>, GpuError>>()?;
        let sum = |field_of: fn(&Plan) -> Field| {
            let fields = Vec::from_iter(parts.iter().map(|(plan, _)| field_of(plan)));
            let sum = total.as_ref().map_or_else(|| Ok(fields[0].clone()), |total| add_up(gpu, &fields, total))?;
            self.rigid.plan(gpu, buffers, sum)
        };
        let of_active = active.map(|_| sum(|plan| plan.of_active.as_ref().unwrap_or(&plan.accelerations).clone()));
        Ok(PlannedSum {
            accelerations: sum(|plan| plan.accelerations.clone())?,
            of_active: of_active.transpose()?,
            parts,
        })
    }
}

/// The work of every part, of which there is one at least, and the passes that add them into `total`.
fn add_up(gpu: &Gpu, parts: &[Field], total: &Buffer) -> Result<Field, GpuError> {
    let mut work = Vec::new();
    for (index, part) in parts.iter().enumerate() {
        work.extend_from_slice(&part.work);
        if part.partial_sums != *total {
            let addend = Addend { count: part.count, slots: part.slots, is_first: (index == 0).into() };
            let buffers = [&gpu.uniform("addend", &addend)?, &part.partial_sums, total];
            let add = gpu.kernel(&shader())?.dispatch(gpu, &buffers, Groups::covering(part.count, 64))?;
            work.push(add.in_stage("gather"));
        }
    }
    Ok(Field { work, partial_sums: total.clone(), count: parts[0].count, slots: 1 })
}

impl PlannedSum {
    pub fn gas(&self) -> Option<&Hydrodynamics> {
        self.parts.iter().find_map(|(plan, _)| plan.gas.as_ref())
    }

    /// The solver of the bodies' own gravity.
    pub fn solver(&self) -> Option<&Gravity> {
        self.parts.iter().find_map(|(plan, _)| plan.solver.as_ref())
    }
}

#[test]
fn addend_matches_its_wgsl_layout() {
    crate::gpu::layout::assert_layout!(shader(), Addend { count, slots, is_first });
}
