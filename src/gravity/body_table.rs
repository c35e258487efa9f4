//! What stays the same about the bodies during a run: who pulls, and how softly.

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
            .constant("LEAST_SOFTENING2", LEAST_SOFTENING2)
            .trusted()
    }
}

/// The bodies' masses and softenings, in GPU units.
pub(super) struct BodyTable<'a> {
    bodies: &'a Bodies,
    buffers: &'a BodyBuffers,
    half_softening_by_population: Vec<f32>,
    /// The body at each rank; empty while that is the rank itself.
    ranked: Vec<u32>,
    pub count: u32,
    /// The bodies that have mass.
    pub sources: u32,
    pub features: Features,
    /// Every pair's ε², unless softenings are mixed.
    pub softening2: f32,
    /// `f32`: half of each body's ε², if softenings are mixed.
    pub half_softenings: Buffer,
    /// `u32`: `ranked`, on the GPU.
    pub order: Buffer,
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
        let each = bodies.population_of.iter().map(|&population| by_population[usize::from(population)]);
        let first = each.clone().next().unwrap_or_default();
        let mixed_softening = each.clone().any(|half| half != first);
        let half_softenings = gpu.upload("softenings", &if mixed_softening { each.collect() } else { Vec::new() })?;
        let sources = bodies.masses.iter().filter(|&&mass| frame.mass_to_gpu(mass) > 0.0).count() as u32;
        Ok(Self {
            bodies,
            buffers,
            half_softening_by_population: by_population,
            ranked: Vec::new(),
            count: buffers.count,
            sources,
            features: Features { tracers: sources < buffers.count, mixed_softening },
            softening2: 2.0 * first,
            half_softenings,
            order: gpu.buffer::<u32>("ranks", 0)?,
        })
    }

    pub fn positions(&self) -> &Buffer {
        &self.buffers.positions
    }

    /// Half of each population's ε², and each body's population.
    pub fn softenings(&self) -> (&[f32], &[u16]) {
        (&self.half_softening_by_population, &self.bodies.population_of)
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
