//! The passes that look at the state and leave it as it is.

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec3, Vec3Swizzles};
use wgpu::Buffer;

use crate::forces::{Plan, PlannedSum};
use crate::gas::GasTotals;
use crate::gpu::{BodyBuffers, Dispatch, Field, Frame, Gpu, GpuError, Groups, Shader, shader};
use crate::simulation::diagnostics;
use crate::simulation::engine::Health;
use crate::simulation::levels::{LEAST_TURN, MOST_TURN};

const NOT_FINITE: u32 = 1;
const UNFINISHED_WALK: u32 = 2;
const THREADS: u32 = 128;
const PER_THREAD: u32 = 8;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Sizes {
    count: u32,
    slots: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Totals {
    momentum: Vec3,
    kinetic_energy: f32,
    angular_momentum: Vec3,
    mass_potential: f32,
    virial_squares: Vec3,
    _gap: f32,
    virial_products: Vec3,
    _second_gap: f32,
    net_force: Vec3,
    _end: f32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Preview {
    count: u32,
    slots: u32,
    stride: u32,
    ahead: f32,
    most_rate: f32,
}

pub(super) fn shaders(has_levels: bool) -> [Shader; 3] {
    [
        shader!("simulation/health").constant("NOT_FINITE", NOT_FINITE).constant("UNFINISHED_WALK", UNFINISHED_WALK),
        shader!("simulation/totals").constant("THREADS", THREADS).constant("PER_THREAD", PER_THREAD),
        shader!("simulation/preview").constant("LEVELS", has_levels).constant("LEAST_TURN", LEAST_TURN as f32),
    ]
    .map(|shader| shader.with(shader!("gpu/field")).trusted())
}

pub(super) struct Probes {
    pub check_health: Dispatch,
    faults: Buffer,
    /// The work that finds each force's potentials and sums the totals.
    pub sum_totals: Vec<Dispatch>,
    pub totals: TotalsOnGpu,
}

/// Where `sum_totals` leaves its sums.
#[derive(Clone)]
pub(in crate::simulation) struct TotalsOnGpu {
    gpu: Gpu,
    frame: Frame,
    /// For each force, the workgroups' `Totals` and its share of Σ m φ.
    parts: Vec<(Buffer, f64)>,
    gas: Option<GasTotals>,
    count: usize,
    has_external_force: bool,
}

impl Probes {
    pub fn new(gpu: &Gpu, live: &BodyBuffers, forces: &PlannedSum, has_external_force: bool) -> Result<Self, GpuError> {
        let [health, sum_totals, _] = shaders(false);
        let count = live.count;
        let sizes = gpu.uniform("sizes", &Sizes { count, slots: forces.accelerations.slots })?;
        let state = [&sizes, &forces.accelerations.partial_sums, &live.positions, &live.velocities];
        let plan = |shader: &Shader, more: &[&Buffer], per_group| {
            gpu.kernel(shader)?.dispatch(gpu, &[&state, more].concat(), Groups::covering(count, per_group))
        };
        let faults = gpu.buffer::<u32>("faults", 1)?;
        let total_count = count.div_ceil(THREADS * PER_THREAD) as usize;
        let (mut work, mut parts) = (Vec::new(), Vec::new());
        for (Plan { potentials, .. }, share) in &forces.parts {
            let Some(potentials) = potentials else { continue };
            let totals = gpu.buffer::<Totals>("totals", total_count)?;
            work.extend_from_slice(&potentials.work);
            work.push(plan(&sum_totals, &[&potentials.partial_sums, &totals], THREADS * PER_THREAD)?);
            parts.push((totals, *share));
        }
        let gas = forces.gas().map(|gas| gas.totals.clone());
        work.extend(gas.iter().map(|gas| gas.sum.clone()));
        let totals =
            TotalsOnGpu { gpu: gpu.clone(), frame: live.frame, parts, gas, count: total_count, has_external_force };
        Ok(Self { check_health: plan(&health, &[&faults], 256)?, sum_totals: work, faults, totals })
    }

    /// What `check_health` has found.
    pub async fn health(&self, gpu: &Gpu) -> Result<Health, GpuError> {
        let faults = gpu.read::<u32>(&self.faults, 1).await?[0];
        if faults == 0 {
            return Ok(Health::Good);
        }
        gpu.write(&self.faults, &[0u32])?;
        Ok(if faults & NOT_FINITE != 0 { Health::NotFinite } else { Health::UnfinishedWalk })
    }
}

impl TotalsOnGpu {
    /// The sums in the user's units, about the user's origin.
    pub async fn read(&self) -> Result<diagnostics::Totals, GpuError> {
        let frame = self.frame;
        let momentum = frame.mass * frame.speed;
        let energy = momentum * frame.speed;
        let (mut sum, mut net_force, mut parts) = (diagnostics::Totals::default(), DVec3::ZERO, Vec::new());
        for (totals, share) in &self.parts {
            parts = self.gpu.read::<Totals>(totals, self.count).await?;
            parts.iter().for_each(|part| sum.potential_energy += share * energy * f64::from(part.mass_potential));
        }
        // All but the potentials are the same in each force's pass.
        for part in parts {
            sum.kinetic_energy += energy * f64::from(part.kinetic_energy);
            sum.momentum += momentum * part.momentum.as_dvec3();
            sum.angular_momentum += momentum * frame.length * part.angular_momentum.as_dvec3();
            sum.virial_squares += energy * part.virial_squares.as_dvec3();
            sum.virial_products += energy * part.virial_products.as_dvec3();
            net_force += energy / frame.length * part.net_force.as_dvec3();
        }
        sum.angular_momentum += frame.center.cross(sum.momentum);
        // Forces between bodies sum to zero, and their rounding error would only add noise.
        if self.has_external_force {
            sum.virial_squares += frame.center * net_force;
            sum.virial_products += frame.center.xxy() * net_force.yzz();
        }
        if let Some(gas) = &self.gas {
            let [mass, thermal, taken_in, rate] = gas.read(&self.gpu, frame).await?;
            (sum.thermal_energy, sum.radiated_energy) = (thermal, taken_in - thermal);
            (sum.gas_mass, sum.star_formation_rate) = (Some(mass), rate);
        }
        Ok(sum)
    }
}

/// Fills `copy` with every `stride`th body, each moved `ahead` along its parabola. `levels` are those for a whole step
/// of the length beside them.
pub(super) fn copy_ahead(
    gpu: &Gpu,
    live: &BodyBuffers,
    forces: &Field,
    copy: &BodyBuffers,
    stride: u32,
    ahead: f64,
    levels: Option<(&Buffer, f64)>,
) -> Result<(), GpuError> {
    let [.., shader] = shaders(levels.is_some());
    let (levels, dt) = levels.unwrap_or((&live.positions, 1.0));
    let most_rate = (MOST_TURN * live.frame.time() / dt.abs()) as f32;
    let ahead = (ahead / live.frame.time()) as f32;
    let preview =
        gpu.uniform("preview", &Preview { count: live.count, slots: forces.slots, stride, ahead, most_rate })?;
    let buffers =
        [&preview, &forces.partial_sums, &live.positions, &live.velocities, &copy.positions, &copy.velocities, levels];
    gpu.enqueue([&gpu.kernel(&shader)?.dispatch(gpu, &buffers, Groups::covering(copy.count, 256))?])
}

#[test]
fn host_structs_match_their_wgsl_layout() {
    use crate::gpu::layout::assert_layout;
    let [health, totals, preview] = shaders(true);
    assert_layout!(health, Sizes { count, slots });
    assert_layout!(totals, Sizes { count, slots });
    assert_layout!(
        totals,
        Totals {
            momentum,
            kinetic_energy,
            angular_momentum,
            mass_potential,
            virial_squares,
            virial_products,
            net_force
        }
    );
    assert_layout!(preview, Preview { count, slots, stride, ahead, most_rate });
}
