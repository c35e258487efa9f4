//! The passes of the `telescope` look, which are `photo`'s with ages, gas and scenery below the resolution.

mod paints;

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use wgpu::Buffer;

use super::lens::with_lens;
use super::palette::drawing_bodies;
use super::pyramid::Splats;
use super::splatter::{Splatted, THREADS, splatting, splatting_bodies};
use super::{Shot, Subject};
use crate::columns::BIRTH_TIME;
use crate::gpu::{AdapterClass, Dispatch, Gpu, GpuError, Groups, Shader, shader};
use crate::settings::Projection;
use crate::units::Dimension;
pub(super) use paints::paints;
use paints::{MOST_FEATURES, NEARBY_CLOUDS, Nature};

/// The workgroups that share the features out.
const GROUPS: u32 = 4096;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Epoch {
    now: f32,
    unit: f32,
    has_births: u32,
    counts_scale_factors: u32,
    shown: u32,
    clock: f32,
    ageing: f32,
    length: f32,
    youth: f32,
    own_share: f32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Feature {
    position: Vec3,
    size: f32,
    along: Vec3,
    flux: f32,
    outward: Vec3,
    age: f32,
    curvature: f32,
    seed: u32,
    follows_gas: f32,
    opacity: f32,
}

/// Ages, the list of features, dust, light, and the features.
pub(super) fn shaders(projection: Projection, class: AdapterClass) -> [Shader; 5] {
    let of_bodies = |shader: Shader| {
        (shader.with(shader!("render/telescope/bodies")).with(shader!("render/telescope/nearby")))
            .constant("NEARBY_CLOUDS", NEARBY_CLOUDS as f32)
            .constant("CLOUD", Nature::Cloud as u32)
            .constant("YOUNG_TRACER", Nature::YoungTracer as u32)
            .constant("BULGE", Nature::Bulge as u32)
    };
    let lit = |shader: Shader| shader.with(shader!("render/starlight"));
    let features = with_lens(lit(shader!("render/telescope/features")), projection).with(shader!("gpu/random"));
    let features = features.with(shader!("render/telescope/nearby"));
    [
        shader!("render/telescope/ages"),
        drawing_bodies(of_bodies(shader!("render/telescope/list")).with(shader!("render/spread")), projection),
        splatting_bodies(of_bodies(shader!("render/telescope/dust")), projection, 1, class),
        splatting_bodies(of_bodies(lit(shader!("render/telescope/light"))), projection, 2, class),
        splatting(features, 2, class).constant("GROUPS", GROUPS),
    ]
    .map(|shader| shader.with(shader!("render/telescope/types")))
}

impl Subject {
    /// About a kiloparsec and a million years. Bodies with no physical scale are taken for a large spiral.
    fn galactic_scales(&self) -> (f64, f64) {
        let (units, radius) = (self.labels.units, self.sample.largest_radius());
        (
            units.parse("1 kpc", Dimension::Length).unwrap_or(radius / 5.0),
            units.parse("1 Myr", Dimension::Time).unwrap_or(radius / self.sample.high_speed / 20.0),
        )
    }

    /// The time as birth times count it.
    pub(super) fn birth_clock(&self, time: f64) -> f64 {
        self.labels.cosmology.as_ref().map_or(time, |cosmology| cosmology.scale_factor_at(time))
    }
}

/// What the look keeps beside `photo`'s pyramids.
pub(super) struct Telescope {
    epoch: Buffer,
    /// Each shown body's spacing, and then each one's age.
    listed: Buffer,
    /// A count, in room for one feature, and the features.
    features: Buffer,
}

impl Telescope {
    pub fn new(gpu: &Gpu, subject: &Subject) -> Result<Self, GpuError> {
        let count = subject.attributes.len();
        Ok(Self {
            epoch: gpu.uniform("epoch", &Epoch::zeroed())?,
            listed: gpu.buffer::<f32>("ages", 2 * count)?,
            features: gpu.buffer::<Feature>("scenery", 1 + MOST_FEATURES.min(28 * count))?,
        })
    }

    /// The passes that find the ages and list the scenery, once for all the tiles of a picture.
    pub fn prepare(
        &self,
        gpu: &Gpu,
        subject: &Subject,
        shot: &Shot,
        bodies: &Splatted,
    ) -> Result<Vec<Dispatch>, GpuError> {
        let (frame, births, time) = (shot.bodies.frame, shot.bodies.column(&BIRTH_TIME), shot.survey.time());
        let ((length, myr), is_cosmological) = (subject.galactic_scales(), subject.labels.cosmology.is_some());
        let forms_stars = births.is_some() && subject.has_gas();
        let epoch = Epoch {
            now: (subject.birth_clock(time) / frame.time()) as f32,
            unit: (frame.time() / if is_cosmological { 1.0 } else { myr }) as f32,
            has_births: births.is_some().into(),
            counts_scale_factors: is_cosmological.into(),
            shown: bodies.count,
            clock: (time / myr % 1e5) as f32,
            ageing: if forms_stars { ((time - subject.history.began) / myr).max(0.0) as f32 } else { 0.0 },
            length: (length / frame.length) as f32,
            youth: shot.look.young_stars as f32,
            own_share: if subject.has_gas() { 0.3 } else { 1.0 },
        };
        gpu.write(&self.epoch, &[epoch])?;
        gpu.write(&self.features, &[0u32])?;
        let [ages, list, ..] = shaders(bodies.projection, gpu.class());
        let (groups, members) = (Groups::covering(bodies.count, 256), bodies.buffers[3]);
        let for_ages = [&self.epoch, members, bodies.spacings, births.unwrap_or(members), &self.listed];
        let for_list = self.bindings(bodies).chain([(8, &self.features)]);
        Ok(vec![
            gpu.kernel(&ages)?.dispatch(gpu, &for_ages, groups)?.in_stage("scenery"),
            gpu.kernel(&list)?.dispatch_at(gpu, for_list, groups)?.in_stage("scenery"),
        ])
    }

    fn bindings<'a>(&'a self, bodies: &Splatted<'a>) -> impl Iterator<Item = (u32, &'a Buffer)> {
        (0..).zip(bodies.buffers).chain([(7, &self.listed), (12, &self.epoch)])
    }

    fn of_bodies<'a>(
        gpu: &Gpu,
        shader: &Shader,
        bodies: &Splatted,
        buffers: impl Iterator<Item = (u32, &'a Buffer)>,
    ) -> Result<Dispatch, GpuError> {
        let dispatch = gpu.kernel(shader)?.dispatch_at(gpu, buffers, Groups::covering(bodies.count, THREADS))?;
        Ok(dispatch.costing(300.0 * f64::from(bodies.count)))
    }

    pub fn splat_dust(&self, gpu: &Gpu, bodies: &Splatted, dust: &Splats) -> Result<Dispatch, GpuError> {
        // Velocities are there for colouring by speed, and this draws no colours.
        let buffers =
            self.bindings(bodies).filter(|&(binding, _)| binding != 5).chain([(8, &dust.layout), (9, &dust.sums)]);
        Self::of_bodies(gpu, &shaders(bodies.projection, gpu.class())[2], bodies, buffers)
    }

    pub fn splat_light(
        &self,
        gpu: &Gpu,
        bodies: &Splatted,
        light: &Splats,
        dust: &Splats,
    ) -> Result<Vec<Dispatch>, GpuError> {
        let [.., of_bodies, of_features] = shaders(bodies.projection, gpu.class());
        let pyramids = [&light.layout, &light.sums, &dust.layout, &dust.resolved];
        let buffers =
            [(0, bodies.buffers[0]), (1, &self.features), (12, &self.epoch)].into_iter().chain((8..).zip(pyramids));
        let features = gpu.kernel(&of_features)?.dispatch_at(gpu, buffers, Groups([GROUPS, 1, 1]))?;
        Ok(vec![
            Self::of_bodies(gpu, &of_bodies, bodies, self.bindings(bodies).chain((8..).zip(pyramids)))?
                .in_stage("splat"),
            features.costing(3e8).in_stage("scenery"),
        ])
    }
}

#[test]
fn host_structs_match_their_wgsl_layout() {
    use crate::gpu::layout::assert_layout;
    let [_, list, ..] = shaders(Projection::default(), AdapterClass::Discrete);
    assert_layout!(
        list,
        Epoch { now, unit, has_births, counts_scale_factors, shown, clock, ageing, length, youth, own_share }
    );
    assert_layout!(list, Feature { position, size, along, flux, outward, age, curvature, seed, follows_gas, opacity });
}
