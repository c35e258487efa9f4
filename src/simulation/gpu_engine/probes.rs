//! The passes that look at the state and leave it as it is.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use wgpu::Buffer;

use crate::gpu::{BodyBuffers, Dispatch, Frame, Gpu, GpuError, Groups, Shader, shader};
use crate::gravity::{Field, Gravity};
use crate::simulation::diagnostics;
use crate::simulation::engine::Health;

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
    potential_energy: f32,
    virial_squares: Vec3,
    _gap: f32,
    virial_products: Vec3,
    _end: f32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Preview {
    count: u32,
    slots: u32,
    stride: u32,
    ahead: f32,
}

pub(super) fn shaders() -> [Shader; 3] {
    [
        shader!("simulation/health").constant("NOT_FINITE", NOT_FINITE).constant("UNFINISHED_WALK", UNFINISHED_WALK),
        shader!("simulation/totals").constant("THREADS", THREADS).constant("PER_THREAD", PER_THREAD),
        shader!("simulation/preview"),
    ]
    .map(|shader| shader.with(shader!("gravity/field")).trusted())
}

pub(super) struct Probes {
    check_health: Dispatch,
    faults: Buffer,
    sum_totals: Dispatch,
    totals: Buffer,
    total_count: usize,
}

impl Probes {
    pub fn new(gpu: &Gpu, live: &BodyBuffers, gravity: &Gravity) -> Result<Self, GpuError> {
        let [health, sum_totals, _] = shaders();
        let count = live.count;
        let sizes = gpu.uniform("sizes", &Sizes { count, slots: gravity.accelerations.slots })?;
        let state = [&sizes, &gravity.accelerations.partial_sums, &live.positions, &live.velocities];
        let plan = |shader: &Shader, more: &[&Buffer], per_group| {
            gpu.kernel(shader)?.dispatch(gpu, &[&state, more].concat(), Groups::covering(count, per_group))
        };
        let faults = gpu.buffer::<u32>("faults", 1)?;
        let total_count = count.div_ceil(THREADS * PER_THREAD) as usize;
        let totals = gpu.buffer::<Totals>("totals", total_count)?;
        Ok(Self {
            check_health: plan(&health, &[&faults], 256)?,
            sum_totals: plan(&sum_totals, &[&gravity.potentials.partial_sums, &totals], THREADS * PER_THREAD)?,
            faults,
            totals,
            total_count,
        })
    }

    pub fn health(&self, gpu: &Gpu) -> Result<Health, GpuError> {
        gpu.run([&self.check_health])?;
        let faults = gpu.read::<u32>(&self.faults, 1)?[0];
        if faults == 0 {
            return Ok(Health::Good);
        }
        gpu.write(&self.faults, &[0u32])?;
        Ok(if faults & NOT_FINITE != 0 { Health::NotFinite } else { Health::UnfinishedWalk })
    }

    /// The sums in the user's units. The potentials must be current.
    pub fn totals(&self, gpu: &Gpu, frame: Frame) -> Result<diagnostics::Totals, GpuError> {
        gpu.run([&self.sum_totals])?;
        let momentum = frame.mass * frame.speed;
        let energy = momentum * frame.speed;
        let mut sum = diagnostics::Totals::default();
        for part in gpu.read::<Totals>(&self.totals, self.total_count)? {
            sum.kinetic_energy += energy * f64::from(part.kinetic_energy);
            sum.potential_energy += energy * f64::from(part.potential_energy);
            sum.momentum += momentum * part.momentum.as_dvec3();
            sum.angular_momentum += momentum * frame.length * part.angular_momentum.as_dvec3();
            sum.virial_squares += energy * part.virial_squares.as_dvec3();
            sum.virial_products += energy * part.virial_products.as_dvec3();
        }
        // The virial needs no such shift of origin, because the forces sum to zero.
        sum.angular_momentum += frame.center.cross(sum.momentum);
        Ok(sum)
    }
}

/// Fills `copy` with every `stride`th body, each moved `ahead` along its parabola.
pub(super) fn copy_ahead(
    gpu: &Gpu,
    live: &BodyBuffers,
    forces: &Field,
    copy: &BodyBuffers,
    stride: u32,
    ahead: f64,
) -> Result<(), GpuError> {
    let [.., shader] = shaders();
    let ahead = (ahead / live.frame.time()) as f32;
    let preview = gpu.uniform("preview", &Preview { count: live.count, slots: forces.slots, stride, ahead })?;
    let buffers =
        [&preview, &forces.partial_sums, &live.positions, &live.velocities, &copy.positions, &copy.velocities];
    gpu.run([&gpu.kernel(&shader)?.dispatch(gpu, &buffers, Groups::covering(copy.count, 256))?])
}

#[test]
fn host_structs_match_their_wgsl_layout() {
    use crate::gpu::layout::assert_layout;
    let [health, totals, preview] = shaders();
    assert_layout!(health, Sizes { count, slots });
    assert_layout!(totals, Sizes { count, slots });
    assert_layout!(
        totals,
        Totals { momentum, kinetic_energy, angular_momentum, potential_energy, virial_squares, virial_products }
    );
    assert_layout!(preview, Preview { count, slots, stride, ahead });
}
