//! What stays the same about the bodies during a run: who pulls, and how softly.

use rayon::prelude::*;
use wgpu::Buffer;

use super::Summed;
use crate::bodies::Bodies;
use crate::gpu::{BodyBuffers, Gpu, GpuError, Shader, shader};
use crate::settings::SimulationSettings;

/// Zero softening is raised to this ε², in GPU units, so that a body and itself give 0 and not NaN.
/// The length is about the spacing of floats near 1, and its fifth power still fits in a float.
pub(super) const LEAST_SOFTENING2: f32 = 4e-15;
/// Softer than this is no force at all, and would overflow.
const MOST_SOFTENING2: f32 = 1e18;
/// Bodies that are worth a thread. A slider makes this table anew at every move.
const PIECE: usize = 1 << 17;

/// The features of the bodies that shaders are specialized for.
#[derive(Clone, Copy)]
pub(super) struct Features {
    pub tracers: bool,
    pub mixed_softening: bool,
}

impl Features {
    /// Gives `shader` this form's constants and the force law.
    pub fn specialize(self, shader: Shader, summed: Summed) -> Shader {
        shader
            .with(shader!("gravity/plummer"))
            .constant("TRACERS", self.tracers)
            .constant("MIXED_SOFTENING", self.mixed_softening)
            .constant("POTENTIAL", summed == Summed::Potential)
            .constant("ONLY_ACTIVE", summed == Summed::ActiveAcceleration)
            .constant("LEAST_SOFTENING2", LEAST_SOFTENING2)
            .trusted()
    }
}

/// Adds how the all-pairs kernels see the bodies.
pub(super) fn with_bodies(shader: Shader) -> Shader {
    shader.with(shader!("gravity/bodies")).with(shader!("gpu/population"))
}

/// The bodies' masses and softenings, in GPU units.
pub(super) struct BodyTable<'a> {
    bodies: &'a Bodies,
    buffers: &'a BodyBuffers,
    half_softening_by_population: Vec<f32>,
    count_by_population: Vec<usize>,
    /// The body at each rank; empty while that is the rank itself.
    ranked: Vec<u32>,
    pub count: u32,
    /// The bodies that have mass.
    pub sources: u32,
    pub features: Features,
    /// Every pair's ε², unless softenings are mixed.
    pub softening2: f32,
    /// `f32`: half of each population's ε².
    pub half_softenings: Buffer,
    /// Each body's population, if softenings are mixed.
    pub populations: Buffer,
    /// `u32`: `ranked`, on the GPU.
    pub order: Buffer,
}

fn count_by_population(bodies: &Bodies) -> Vec<usize> {
    let none = || vec![0; bodies.populations.len()];
    let of_piece = |piece: &[u16]| {
        let mut counts = none();
        piece.chunk_by(u16::eq).for_each(|run| counts[usize::from(run[0])] += run.len());
        counts
    };
    let added = |a: Vec<usize>, b: Vec<usize>| a.iter().zip(b).map(|(a, b)| a + b).collect();
    bodies.population_of.par_chunks(PIECE).map(of_piece).reduce(none, added)
}

impl<'a> BodyTable<'a> {
    pub fn new(
        gpu: &Gpu,
        bodies: &'a Bodies,
        buffers: &'a BodyBuffers,
        settings: &SimulationSettings,
    ) -> Result<Self, GpuError> {
        let frame = buffers.frame;
        let half_square =
            |length: f64| 0.5 * ((length / frame.length).powi(2) as f32).clamp(LEAST_SOFTENING2, MOST_SOFTENING2);
        let by_population: Vec<f32> =
            bodies.populations.iter().map(|p| half_square(settings.softening_of(p))).collect();
        let counts = count_by_population(bodies);
        let mut in_use = by_population.iter().zip(&counts).filter(|&(_, &count)| count > 0).map(|(&half, _)| half);
        let first = in_use.next().unwrap_or_default();
        let mixed_softening = in_use.any(|half| half != first);
        let masses = bodies.masses.par_iter().with_min_len(PIECE);
        let sources = masses.filter(|&&mass| frame.mass_to_gpu(mass) > 0.0).count() as u32;
        let half_softenings = gpu.upload("softenings", &by_population)?;
        let populations =
            if mixed_softening { gpu.populations(&bodies.population_of)? } else { half_softenings.clone() };
        Ok(Self {
            bodies,
            buffers,
            half_softening_by_population: by_population,
            count_by_population: counts,
            ranked: Vec::new(),
            count: buffers.count,
            sources,
            features: Features { tracers: sources < buffers.count, mixed_softening },
            softening2: 2.0 * first,
            half_softenings,
            populations,
            order: gpu.buffer::<u32>("ranks", 0)?,
        })
    }

    pub fn positions(&self) -> &Buffer {
        &self.buffers.positions
    }

    /// Half of each population's ε², and how many bodies it has.
    pub fn softenings(&self) -> (&[f32], &[usize]) {
        (&self.half_softening_by_population, &self.count_by_population)
    }

    pub fn least_softening(&self) -> f32 {
        let (halves, counts) = self.softenings();
        let in_use = halves.iter().zip(counts).filter(|&(_, &count)| count > 0);
        in_use.map(|(half, _)| (2.0 * half).sqrt()).fold(f32::INFINITY, f32::min)
    }

    /// What `shaders/gravity/bodies.wgsl` binds.
    pub fn by_rank(&self) -> [&Buffer; 4] {
        [self.positions(), &self.order, &self.half_softenings, &self.populations]
    }

    fn mass_of(&self, body: u32) -> f32 {
        self.buffers.frame.mass_to_gpu(self.bodies.masses[body as usize])
    }

    /// Ranks the sources before the tracers, each in input order, as the all-pairs kernels expect.
    pub fn rank_sources_first(&mut self, gpu: &Gpu) -> Result<(), GpuError> {
        if self.features.tracers {
            let (sources, tracers): (Vec<u32>, Vec<u32>) = (0..self.count).partition(|&body| self.mass_of(body) > 0.0);
            self.ranked = [sources, tracers].concat();
            self.order = gpu.upload("ranks", &self.ranked)?;
        }
        Ok(())
    }

    /// The mass and half softening of the body at `rank`.
    pub fn at_rank(&self, rank: u32) -> (f32, f32) {
        let body = self.ranked.get(rank as usize).copied().unwrap_or(rank);
        let population = usize::from(self.bodies.population_of[body as usize]);
        (self.mass_of(body), self.half_softening_by_population[population])
    }
}
