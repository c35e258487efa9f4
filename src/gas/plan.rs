//! The hydrodynamics as dispatches.

use bytemuck::{Pod, Zeroable};
use glam::{DVec4, Vec3, Vec4};
use wgpu::Buffer;

use super::law::GasLaw;
use crate::columns::{BIRTH_TIME, DENSITY, PREDICTED};
use crate::gpu::{
    Active, AdapterClass, BodyBuffers, Dispatch, Frame, Gpu, GpuError, Groups, Shader, SpatialOrder, shader,
};

/// Particles in a leaf, and boxes in a box.
const BRANCHES: u32 = 8;
/// The threads of a team, which searches for one particle.
const LANES: u32 = 8;
/// A particle's share of a search, in pair interactions.
const SEARCH_COST: f64 = 1500.0;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Slot {
    acceleration: Vec3,
    heating: f32,
    row: u32,
    begins: u32,
    ends: u32,
    level: u32,
    density: f32,
    omega: f32,
    balsara: f32,
    divergence: f32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Level {
    start: u32,
    filled: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Halves {
    closes: u32,
    opens: u32,
}

/// The threads that share a particle. A software driver's few are busy enough without teams.
fn lanes_for(class: AdapterClass) -> u32 {
    if class == AdapterClass::Software { 1 } else { LANES }
}

fn shaders(law: &GasLaw, lanes: u32) -> [Shader; 9] {
    let team = if lanes > 1 { shader!("gas/team") } else { shader!("gas/alone") };
    let searching = |shader: Shader| shader.with(shader!("gas/search")).with(team.clone()).constant("LANES", lanes);
    [
        shader!("gas/gather"),
        shader!("gas/predict"),
        shader!("gas/remember"),
        shader!("gas/bound"),
        searching(shader!("gas/density")),
        shader!("gas/pressure"),
        searching(shader!("gas/forces")),
        shader!("gas/kick"),
        shader!("gas/totals"),
    ]
    .map(|shader| law.declared_in(shader))
}

/// The levels of boxes over so many leaves, from those up to the one below the root. Teams need two at least.
fn levels(leaves: u32) -> Vec<Level> {
    let above = |&below: &u32| (below > BRANCHES || below == leaves).then(|| below.div_ceil(BRANCHES));
    let filled = Vec::from_iter(std::iter::successors(Some(leaves), above));
    let starts = std::iter::successors(Some(1), |above| Some(BRANCHES * above + 1));
    let mut levels =
        Vec::from_iter(filled.into_iter().rev().zip(starts).map(|(filled, start)| Level { start, filled }));
    levels.reverse();
    levels
}

/// The gas's work on the GPU, for one set of bodies and settings.
#[derive(Clone)]
pub struct Hydrodynamics {
    /// Adds the particles' accelerations to the totals, at the end of a whole step or between two.
    pub of_all: Vec<Dispatch>,
    /// The same for the active ones in a substep.
    pub of_active: Vec<Dispatch>,
    pub totals: GasTotals,
    kick_shader: Shader,
    /// What a kick binds before its own uniform, and after it.
    kick_buffers: ([Buffer; 2], [Buffer; 6]),
    count: u32,
}

/// The pass that sums over the gas, and where it leaves its sums.
#[derive(Clone)]
pub struct GasTotals {
    pub sum: Dispatch,
    parts: Buffer,
    count: usize,
}

impl Hydrodynamics {
    /// Plans for the gas in `rows`, of which there is one at least. `totals` has a `vec4f` for each body.
    pub fn new(
        gpu: &Gpu,
        law: &GasLaw,
        rows: &[usize],
        (bodies, active, totals): (&BodyBuffers, &Active, &Buffer),
    ) -> Result<Self, GpuError> {
        let (count, padded) = (rows.len() as u32, (rows.len() as u32).next_multiple_of(BRANCHES * LANES));
        let levels = levels(padded / BRANCHES);
        let Level { start: first_leaf, filled: leaves } = levels[0];
        let mut on_gpu = law.on_gpu(bodies.frame);
        (on_gpu.count, on_gpu.padded, on_gpu.first_leaf) = (count, padded, first_leaf);
        let uniform = gpu.uniform("gas law", &on_gpu)?;
        let column = |column| bodies.required_column(column);
        let (densities, energies) = (column(&DENSITY)?, column(law.energy_column())?);
        let BodyBuffers { positions, velocities, .. } = bodies;
        let births = if law.forms_stars { column(&BIRTH_TIME)? } else { positions };

        let slot = |&row: &usize| Slot { row: row as u32, ..Slot::zeroed() };
        let slots = gpu.upload("gas", &Vec::from_iter(rows.iter().map(slot)))?;
        let particles = gpu.scratch::<Vec4>("sorted gas", 3 * padded as usize)?;
        let boxes =
            gpu.scratch::<[Vec4; 2]>("gas's boxes", (first_leaf + leaves.next_multiple_of(BRANCHES)) as usize)?;
        let alarms = gpu.buffer::<u32>("gas's alarms", rows.len())?;
        // Gravity's tree has buffers of the same names.
        let sorting = SpatialOrder::new(&gpu.without_scratch(), &particles, None, count, 0.0)?;

        let lanes = lanes_for(gpu.class());
        let [gather, predict, remember, bound, density, pressure, forces, kick_shader, sum] = shaders(law, lanes);
        let pass = |shader: &Shader, buffers: &[&[&Buffer]], items: u32, threads: u32| {
            let buffers = [&[&uniform], &buffers.concat()[..]].concat();
            gpu.kernel(shader)?.dispatch(gpu, &buffers, Groups::covering(items, threads))
        };
        let bound_level = |level: &Level| {
            pass(&bound, &[&[&gpu.uniform("level", level)?, &particles, &boxes]], level.filled + BRANCHES, 64)
                .map(|pass| pass.in_stage("gas boxes"))
        };
        let bounds = levels.iter().map(bound_level).collect::<Result<Vec<_>, _>>()?;
        let sorted = &[&active.tick, &sorting.order, &slots][..];
        let search = |shader: &Shader, more: &[&Buffer]| {
            let pass = pass(shader, &[sorted, &[&particles, &boxes, totals], more], count, 64 / lanes)?;
            Ok::<_, GpuError>(pass.costing(SEARCH_COST * f64::from(count)))
        };
        let gather = pass(&gather, &[&[&slots, positions, births, &particles]], count, 256)?;
        let sort = Vec::from_iter([gather].into_iter().chain(sorting.work).map(|pass| pass.in_stage("gas sort")));
        let for_prediction = &[positions, velocities, energies, births, &particles];
        let predict = pass(&predict, &[sorted, for_prediction], padded, 256)?.in_stage("gas boxes");
        let unused = gpu.buffer::<f32>("no predicted energies", 1)?;
        let predicted = PREDICTED.each_ref().map(|column| bodies.column(column).unwrap_or(&unused));
        let remember = pass(&remember, &[sorted, &[&particles], &predicted], count, 256)?.in_stage("gas boxes");
        let sums = [
            &bounds[..],
            &[
                search(&density, &[])?.in_stage("gas density"),
                pass(&pressure, &[sorted, &[&particles, densities, energies]], count, 256)?.in_stage("gas density"),
            ],
            &bounds,
            &[search(&forces, &[&alarms])?.in_stage("gas forces")],
        ]
        .concat();
        // The forces are right in any order, but slow once the particles have mixed.
        let now_and_then = sort.iter().map(|pass| pass.clone().only_if(Active::REBUILD));
        let of_active = now_and_then.chain([predict.clone()]).chain(sums.clone()).collect();
        let part_count = bodies.count.div_ceil(256) as usize;
        let parts = gpu.buffer::<Vec4>("gas's totals", part_count)?;
        let sum = pass(&sum, &[&[positions, densities, energies, &parts]], bodies.count, 256)?;
        Ok(Self {
            of_all: [sort, vec![predict, remember], sums].concat(),
            of_active,
            totals: GasTotals { sum, parts, count: part_count },
            kick_buffers: (
                [&uniform, &active.tick].map(Buffer::clone),
                [&slots, &alarms, totals, velocities, energies, &active.levels].map(Buffer::clone),
            ),
            kick_shader,
            count,
        })
    }

    /// The pass that must follow each kick of the bodies. `counts` holds the bodies on each level.
    pub fn kick(&self, gpu: &Gpu, closes: bool, opens: bool, counts: &Buffer) -> Result<Dispatch, GpuError> {
        let halves = gpu.uniform("halves", &Halves { closes: closes.into(), opens: opens.into() })?;
        let (before, after) = &self.kick_buffers;
        let buffers = Vec::from_iter(before.iter().chain([&halves]).chain(after).chain([counts]));
        let groups = Groups::covering(self.count, 256);
        Ok(gpu.kernel(&self.kick_shader)?.dispatch(gpu, &buffers, groups)?.in_stage("integrate"))
    }
}

impl GasTotals {
    /// The gas's mass, its thermal energy, all the energy that it has taken in, and the rate at which it forms stars.
    pub async fn read(&self, gpu: &Gpu, frame: Frame) -> Result<[f64; 4], GpuError> {
        let sums: DVec4 = gpu.read::<Vec4>(&self.parts, self.count).await?.iter().map(|part| part.as_dvec4()).sum();
        let energy = frame.speed * frame.speed;
        Ok((sums * frame.mass * DVec4::new(1.0, energy, energy, 1.0 / frame.time())).to_array())
    }
}

/// Every variant of this module's shaders.
#[cfg(test)]
pub fn shader_variants() -> Vec<Shader> {
    use crate::settings::{GasModel, GasSettings, Physics};
    let physics = |model| Physics { gas: GasSettings { model, ..Default::default() }, ..Default::default() };
    let law = |model| GasLaw::new(&physics(model), crate::units::Units::GALACTIC);
    [shaders(&law(GasModel::Adiabatic), 1), shaders(&law(GasModel::Interstellar), LANES)].concat()
}

#[test]
fn host_structs_match_their_wgsl_layout() {
    use crate::gpu::layout::assert_layout;
    let shaders = shader_variants();
    assert_layout!(
        shaders[0],
        Slot { acceleration, heating, row, begins, ends, level, density, omega, balsara, divergence }
    );
    assert_layout!(shaders[3], Level { start, filled });
    assert_layout!(shaders[7], Halves { closes, opens });
}
