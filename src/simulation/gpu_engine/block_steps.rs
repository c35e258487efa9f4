//! Block steps as dispatches. The host plans every tick, and the GPU skips what no body needs.

use bytemuck::{Pod, Zeroable};
use wgpu::Buffer;

use crate::bodies::Bodies;
use crate::forces::PlannedSum;
use crate::gpu::{Active, AdapterClass, BodyBuffers, Dispatch, Field, Gpu, GpuError, Groups, Shader, gated, shader};
use crate::settings::MOST_STEP_LEVELS;
use crate::simulation::levels::{Levels, SHARP_FALL};

/// Bodies for each thread of a kick, so that few workgroups add to the counts.
const PER_THREAD: u32 = 4;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Schedule {
    levels: u32,
    bodies: u32,
    is_start: u32,
    few: u32,
    tick_length: f32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Drift {
    count: u32,
    tick_length: f32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Kick {
    count: u32,
    slots: u32,
    levels: u32,
    dt: f32,
    closing: f32,
    opening: f32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Tally {
    counts: [u32; MOST_STEP_LEVELS as usize],
    unfinished_walks: u32,
}

pub(super) fn shaders(has_gas: bool) -> [Shader; 3] {
    let kick = shader!("simulation/kick").with(shader!("gpu/field")).with(shader!("gpu/population"));
    let kick = kick.constant("MOST_LEVELS", MOST_STEP_LEVELS).constant("PER_THREAD", PER_THREAD);
    let kick = kick.constant("SHARP_FALL", SHARP_FALL as f32).constant("GAS", has_gas);
    [shader!("simulation/tick"), shader!("simulation/drift"), kick].map(|shader| Active::declared_in(shader).trusted())
}

/// What block steps need on the GPU beside the forces. None of it outlasts a whole step.
pub(super) struct BlockSteps {
    pub levels: Levels,
    pub active: Active,
    live: BodyBuffers,
    populations: Buffer,
    allowances: Buffer,
    tally: Buffer,
}

impl BlockSteps {
    pub fn new(gpu: &Gpu, bodies: &Bodies, live: &BodyBuffers, levels: Levels) -> Result<Self, GpuError> {
        let allowances = Vec::from_iter(levels.allowances.iter().map(|length| (length / live.frame.length) as f32));
        Ok(Self {
            active: Active::new(gpu, live.count)?,
            live: live.clone(),
            populations: gpu.populations(&bodies.population_of)?,
            allowances: gpu.upload("allowances", &allowances)?,
            tally: gpu.buffer::<Tally>("tally", 1)?,
            levels,
        })
    }

    fn tick_length(&self, dt: f64) -> f32 {
        (dt / self.live.frame.time()) as f32 / self.levels.ticks() as f32
    }

    /// A start with a `dt` of zero says that no step is under way.
    fn tick(&self, gpu: &Gpu, is_start: bool, dt: f64) -> Result<Dispatch, GpuError> {
        let few = match gpu.class() {
            AdapterClass::Software => 256,
            AdapterClass::Integrated => 8192,
            AdapterClass::Discrete => 150_000,
        };
        let schedule = Schedule {
            levels: self.levels.count,
            bodies: self.live.count,
            is_start: is_start.into(),
            few,
            tick_length: self.tick_length(dt),
        };
        let buffers = [&gpu.uniform("schedule", &schedule)?, &self.active.tick, &self.tally];
        Ok(gpu.kernel(&shaders(false)[0])?.dispatch(gpu, &buffers, Groups([1; 3]))?.in_stage("schedule"))
    }

    fn drift(&self, gpu: &Gpu, dt: f64) -> Result<Dispatch, GpuError> {
        let BodyBuffers { positions, velocities, count, .. } = &self.live;
        let drift = Drift { count: *count, tick_length: self.tick_length(dt) };
        let buffers = [&gpu.uniform("drift", &drift)?, &self.active.tick, positions, velocities];
        let dispatch = gpu.kernel(&shaders(false)[1])?.dispatch(gpu, &buffers, Groups::covering(*count, 256))?;
        Ok(dispatch.in_stage("integrate").costing(10.0 * f64::from(*count)))
    }

    /// `field` is one of those of `forces`.
    fn kick(
        &self,
        gpu: &Gpu,
        (forces, field): (&PlannedSum, &Field),
        dt: f64,
        [closes, opens]: [bool; 2],
    ) -> Result<Vec<Dispatch>, GpuError> {
        let (count, dt, gas) = (self.live.count, (dt / self.live.frame.time()) as f32, forces.gas());
        let [closing, opening] = [closes, opens].map(|is_made| if is_made { 0.5 * dt } else { 0.0 });
        let kick = Kick { count, slots: field.slots, levels: self.levels.count, dt, closing, opening };
        let buffers = [
            &gpu.uniform("kick", &kick)?,
            &field.partial_sums,
            &self.active.tick,
            &self.populations,
            &self.allowances,
            &self.live.velocities,
            &self.active.levels,
            &self.tally,
        ];
        let groups = Groups::covering(count, 256 * PER_THREAD);
        let of_all = gpu.kernel(&shaders(gas.is_some())[2])?.dispatch(gpu, &buffers, groups)?;
        let of_gas =
            gas.filter(|_| closes || opens).map(|gas| gas.kick(gpu, closes, opens, &self.tally)).transpose()?;
        Ok([of_all.in_stage("integrate").costing(10.0 * f64::from(count))].into_iter().chain(of_gas).collect())
    }

    /// A whole step, from the first kicks to the last drift. `forces` hold the accelerations at its start.
    pub fn substeps(&self, gpu: &Gpu, forces: &PlannedSum, dt: f64) -> Result<Vec<Dispatch>, GpuError> {
        let (tick, drift) = (self.tick(gpu, false, dt)?, self.drift(gpu, dt)?);
        let of_active = forces.of_active.as_ref().unwrap_or(&forces.accelerations);
        let kick = self.kick(gpu, (forces, of_active), dt, [true, true])?;
        let substep = [drift.clone()].into_iter().chain(of_active.work.clone()).chain(kick);
        let substep = gated(gpu, substep.map(|pass| pass.only_if(Active::ANY)).collect(), &self.active.tick)?;
        let mut work = vec![self.tick(gpu, true, dt)?];
        work.extend(self.kick(gpu, (forces, &forces.accelerations), dt, [false, true])?);
        for _ in 1..self.levels.ticks() {
            work.push(tick.clone());
            work.extend_from_slice(&substep);
        }
        work.extend([tick, drift]);
        Ok(work)
    }

    /// The kicks that end a whole step. Gas is then told that none is under way.
    pub fn close(&self, gpu: &Gpu, forces: &PlannedSum, dt: f64) -> Result<Vec<Dispatch>, GpuError> {
        let mut work = self.kick(gpu, (forces, &forces.accelerations), dt, [true, false])?;
        work.extend(forces.gas().map(|_| self.tick(gpu, true, 0.0)).transpose()?);
        Ok(work)
    }

    /// Puts each body on the level that it would start a step of `dt` on, and moves none.
    pub fn choose(&self, gpu: &Gpu, forces: &PlannedSum, dt: f64) -> Result<(), GpuError> {
        let kick = self.kick(gpu, (forces, &forces.accelerations), dt, [false, false])?;
        gpu.enqueue([&self.tick(gpu, true, 0.0)?].into_iter().chain(&kick))
    }

    /// The bodies on each level, as they were last chosen.
    pub async fn counts(&self, gpu: &Gpu) -> Result<Vec<usize>, GpuError> {
        let Tally { counts, .. } = gpu.read::<Tally>(&self.tally, 1).await?[0];
        Ok(counts[..self.levels.count as usize].iter().map(|&count| count as usize).collect())
    }

    /// Whether a substep's walk was cut short since this was last asked.
    pub async fn take_unfinished_walk(&self, gpu: &Gpu) -> Result<bool, GpuError> {
        let has_one = gpu.read::<Tally>(&self.tally, 1).await?[0].unfinished_walks != 0;
        if has_one {
            gpu.write(&self.tally, &[Tally::zeroed()])?;
        }
        Ok(has_one)
    }
}

#[test]
fn host_structs_match_their_wgsl_layout() {
    use crate::gpu::layout::assert_layout;
    let [tick, drift, kick] = shaders(true);
    assert_layout!(tick, Schedule { levels, bodies, is_start, few, tick_length });
    assert_layout!(drift, Drift { count, tick_length });
    assert_layout!(kick, Kick { count, slots, levels, dt, closing, opening });
    assert_layout!(kick, Tally { counts, unfinished_walks });
}
