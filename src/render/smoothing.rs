//! Which bodies are drawn, and how far each is from its drawn neighbours.
//!
//! The sort works on a copy of their positions, so it needs no solver and cannot disturb a run.

use glam::Vec4;
use rayon::prelude::*;
use wgpu::Buffer;

use super::{Subject, Survey};
use crate::gpu::{BodyBuffers, Dispatch, Gpu, GpuError, Groups, Shader, SpatialSort, shader};

/// Bodies this far along the curve on each side count as neighbours.
pub(super) const REACH: u32 = 64;
/// Of those, every so many are measured.
pub(super) const STRIDE: u32 = 2;
/// While a picture plays, finding the spacings of more bodies than this is spread over so many frames.
const MANY: u32 = 100_000;
const FRAMES: usize = 4;
/// The bit of a member that marks it as traced.
const TRACED: u32 = 1 << 31;

pub(super) fn shaders() -> [Shader; 2] {
    [
        shader!("render/gather"),
        shader!("render/smoothing").constant("REACH", REACH).constant("STRIDE", STRIDE).trusted(),
    ]
}

/// Copies `count` rows of one buffer to another. The buffers are the count, the rows, the source and the copy.
pub(super) fn gather(gpu: &Gpu, buffers: [&Buffer; 4], count: u32) -> Result<Dispatch, GpuError> {
    gpu.kernel(&shaders()[0])?.dispatch(gpu, &buffers, Groups::covering(count, 256))
}

/// The bodies that are drawn.
pub(super) struct Members {
    /// Whether each population is among them.
    pub populations: Vec<bool>,
    /// Their rows in rising order, with [`TRACED`] set on some.
    rows: Vec<u32>,
    pub buffer: Buffer,
    pub traced_count: usize,
    smoothing: Option<Smoothing>,
}

struct Smoothing {
    count: Buffer,
    positions: Buffer,
    spacings: Buffer,
    work: Vec<Dispatch>,
    /// The moment that `spacings` belongs to.
    found_for: Option<Survey>,
    /// What is left of `work` for the next frames. `None` until there are any spacings.
    put_off: Option<Vec<Dispatch>>,
}

fn place_among(rows: &[u32], row: usize) -> Option<usize> {
    rows.binary_search_by_key(&row, |member| (member & !TRACED) as usize).ok()
}

impl Members {
    /// The bodies of the given populations, with those in the `traced` rows marked.
    pub fn new(gpu: &Gpu, subject: &Subject, populations: Vec<bool>, traced: &[usize]) -> Result<Self, GpuError> {
        let is_shown = |row: &u32| populations[(subject.attributes[*row as usize].tags & 0xffff) as usize];
        let mut rows: Vec<u32> = (0..subject.attributes.len() as u32).into_par_iter().filter(is_shown).collect();
        let traced: Vec<usize> = traced.iter().filter_map(|&row| place_among(&rows, row)).collect();
        traced.iter().for_each(|&place| rows[place] |= TRACED);
        let buffer = gpu.upload("shown rows", &rows)?;
        Ok(Self { populations, rows, buffer, traced_count: traced.len(), smoothing: None })
    }

    pub fn count(&self) -> u32 {
        self.rows.len() as u32
    }

    /// Where a row stands among the members, if it is one.
    pub fn place_of(&self, row: usize) -> Option<usize> {
        place_among(&self.rows, row)
    }

    /// Each member's distance from its neighbours, and the work that must run before it is read.
    /// If `is_moving`, they may be those of a few frames ago.
    pub fn spacings(
        &mut self,
        gpu: &Gpu,
        bodies: &BodyBuffers,
        survey: &Survey,
        is_moving: bool,
    ) -> Result<(Buffer, Vec<Dispatch>), GpuError> {
        let count = self.count();
        let smoothing = match &mut self.smoothing {
            Some(smoothing) => smoothing,
            unplanned => unplanned.insert(Smoothing::new(gpu, count)?),
        };
        // Circling a frozen moment needs no new sort.
        if count == 0 || smoothing.found_for.as_ref().is_some_and(|last| last.is(survey)) {
            return Ok((smoothing.spacings.clone(), Vec::new()));
        }
        let is_spread = is_moving && count > MANY && smoothing.put_off.is_some();
        let mut work = smoothing.put_off.take().filter(|_| is_spread).unwrap_or_default();
        if work.is_empty() {
            let copy = gather(gpu, [&smoothing.count, &self.buffer, &bodies.positions, &smoothing.positions], count)?;
            work.push(copy.in_stage("smoothing"));
            work.extend(smoothing.work.iter().cloned());
        }
        let share = if is_spread { (smoothing.work.len() + 1).div_ceil(FRAMES) } else { work.len() };
        smoothing.put_off = Some(work.split_off(share.min(work.len())));
        smoothing.found_for = (!is_spread).then(|| survey.clone());
        Ok((smoothing.spacings.clone(), work))
    }
}

impl Smoothing {
    fn new(gpu: &Gpu, members: u32) -> Result<Self, GpuError> {
        let count = gpu.uniform("shown count", &members)?;
        let positions = gpu.buffer::<Vec4>("shown positions", members as usize)?;
        let spacings = gpu.buffer::<f32>("smoothing lengths", members as usize)?;
        let sort = SpatialSort::new(gpu, &positions, None, members.max(1), 0.0)?;
        let buffers = [&count, &sort.order, &sort.sorted_positions, &spacings];
        let measure = gpu.kernel(&shaders()[1])?.dispatch(gpu, &buffers, Groups::covering(members, 256))?;
        let mut work: Vec<Dispatch> = sort.work.into_iter().map(|pass| pass.in_stage("sort")).collect();
        work.push(measure.in_stage("smoothing"));
        Ok(Self { count, positions, spacings, work, found_for: None, put_off: None })
    }
}
