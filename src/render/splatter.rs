//! The compute passes of the `photo`, `telescope` and `map` looks, which splat bodies into a pyramid.

use glam::UVec2;
use wgpu::Buffer;

use super::lens::with_lens;
use super::palette::drawing_bodies;
use super::pyramid::{Quantum, Splats, depositing};
use super::telescope::Telescope;
use super::tiles::Tile;
use super::{MapScale, Shot, Subject};
use crate::columns::BIRTH_TIME;
use crate::gpu::{AdapterClass, Dispatch, Gpu, GpuError, Groups, Shader, shader};
use crate::settings::{MapQuantity, Projection};

/// Light fills its sums at 32,768 times the typical surface brightness, far past white.
const LIGHT_QUANTUM: Quantum = Quantum::SurfaceBrightness(1.0 / 131_072.0);
/// The spread of the dust's depth is a small difference of large sums, and needs finer steps.
const DUST_QUANTUM: Quantum = Quantum::SurfaceBrightness(1.0 / 4_194_304.0);
/// A map's fluxes add up to 1, so with room for rounding no sum can fill up.
const MASS_QUANTUM: Quantum = Quantum::Flux(1.0 / 4.2e9);
/// The longer side of the whole picture in which the dust's depth is found.
const DUST_SIDE: u32 = 1024;
/// Foreground stars over the whole sky.
const SKY_STARS: u32 = 256 * 256;
const COLORS: u32 = 3;
/// Bodies for one workgroup, whose streaks must fit in its memory.
pub(super) const THREADS: u32 = 128;

/// Adds what a shader needs to splat streaks into a pyramid of so many planes.
pub(super) fn splatting(shader: Shader, planes: u32, class: AdapterClass) -> Shader {
    let span = if class == AdapterClass::Software { 4 } else { 1 };
    depositing(shader.with(shader!("render/splat")), planes, span).constant("THREADS", THREADS).trusted()
}

pub(super) fn splatting_bodies(shader: Shader, projection: Projection, planes: u32, class: AdapterClass) -> Shader {
    splatting(drawing_bodies(shader.with(shader!("render/spread")), projection), planes, class)
}

/// Dust, light, mass and sky.
pub(super) fn shaders(projection: Projection, class: AdapterClass) -> [Shader; 4] {
    let of_bodies = |shader: Shader, planes| splatting_bodies(shader, projection, planes, class);
    [
        of_bodies(shader!("render/splat_dust"), 1),
        of_bodies(shader!("render/splat_light").with(shader!("render/starlight")), 2),
        of_bodies(shader!("render/splat_mass").with(shader!("render/moments")), 1),
        depositing(with_lens(shader!("render/splat_sky"), projection).with(shader!("gpu/random")), 2, 1),
    ]
}

/// The buffers that `lens.wgsl`, `bodies.wgsl` and `splat.wgsl` bind first, for so many shown bodies.
pub(super) struct Splatted<'a> {
    pub buffers: [&'a Buffer; 7],
    pub spacings: &'a Buffer,
    pub count: u32,
    pub projection: Projection,
}

impl Splatted<'_> {
    fn pass(&self, gpu: &Gpu, shader: &Shader, into: &Splats, more: &[&Buffer]) -> Result<Dispatch, GpuError> {
        let buffers = [&self.buffers[..], &[self.spacings, &into.layout, &into.sums], more].concat();
        let dispatch = gpu.kernel(shader)?.dispatch(gpu, &buffers, Groups::covering(self.count, THREADS))?;
        Ok(dispatch.costing(300.0 * f64::from(self.count)))
    }
}

/// The pyramids of the `photo` and `telescope` looks.
pub(super) struct Photo {
    light: Splats,
    dust: Splats,
    dust_picture: Tile,
    sky_brightness: Buffer,
    telescope: Option<Telescope>,
}

impl Photo {
    /// Room for tiles like this one.
    pub fn new(gpu: &Gpu, tile: &Tile, telescope: Option<Telescope>) -> Result<Self, GpuError> {
        let longer = tile.picture.max_element();
        let dust_size = (tile.picture * DUST_SIDE.min(longer) / longer).max(UVec2::ONE);
        Ok(Self {
            light: Splats::new(gpu, tile.samples(), 2)?,
            dust: Splats::new(gpu, dust_size, 1)?,
            dust_picture: Tile::whole(dust_size),
            sky_brightness: gpu.uniform("sky brightness", &0f32)?,
            telescope,
        })
    }

    /// The passes that find the dust's depth, once for all the tiles of a picture.
    pub fn find_dust(
        &self,
        gpu: &Gpu,
        subject: &Subject,
        shot: &Shot,
        bodies: &Splatted,
    ) -> Result<Vec<Dispatch>, GpuError> {
        let (before, splat) = match &self.telescope {
            Some(telescope) => {
                (telescope.prepare(gpu, subject, shot, bodies)?, telescope.splat_dust(gpu, bodies, &self.dust)?)
            }
            None => (Vec::new(), bodies.pass(gpu, &shaders(bodies.projection, gpu.class())[0], &self.dust, &[])?),
        };
        let mut work = vec![self.dust.clear.clone(), splat];
        work.extend(self.dust.cover(gpu, &self.dust_picture, DUST_QUANTUM)?);
        Ok(before.into_iter().chain(work.into_iter().map(|pass| pass.in_stage("dust"))).collect())
    }

    /// The passes that fill `light` for one tile.
    pub fn expose(
        &self,
        gpu: &Gpu,
        shot: &Shot,
        bodies: &Splatted,
        tile: &Tile,
        light: &Buffer,
    ) -> Result<Vec<Dispatch>, GpuError> {
        let [_, light_shader, _, sky_shader] = shaders(bodies.projection, gpu.class());
        let mut work = vec![self.light.clear.clone()];
        if let Some(telescope) = &self.telescope {
            work.extend(telescope.splat_light(gpu, bodies, &self.light, &self.dust)?);
        } else {
            let dust = [&self.dust.layout, &self.dust.resolved];
            work.push(bodies.pass(gpu, &light_shader, &self.light, &dust)?.in_stage("splat"));
        }
        if shot.look.field_stars > 0.0 {
            gpu.write(&self.sky_brightness, &[shot.look.field_stars as f32])?;
            let buffers = [bodies.buffers[0], &self.sky_brightness, &self.light.layout, &self.light.sums];
            let groups = Groups::covering(SKY_STARS, 256).layered(COLORS);
            work.push(gpu.kernel(&sky_shader)?.dispatch(gpu, &buffers, groups)?.in_stage("sky"));
        }
        work.extend(self.light.cover(gpu, tile, LIGHT_QUANTUM)?);
        work.push(self.light.compose(gpu, light)?);
        Ok(work)
    }
}

/// The passes that fill `grid` with a map's sums for one tile.
pub(super) fn splat_map(
    gpu: &Gpu,
    (subject, shot): (&Subject, &Shot),
    splats: &Splats,
    bodies: &Splatted,
    tile: &Tile,
    grid: &Buffer,
) -> Result<Vec<Dispatch>, GpuError> {
    let births = shot.bodies.column(&BIRTH_TIME).filter(|_| shot.look.map.quantity == MapQuantity::Gas);
    let now = subject.birth_clock(shot.survey.time()) / shot.bodies.frame.time();
    let (scale, height) = (
        MapScale::new(subject, shot.survey, shot.camera, shot.look),
        f64::from(tile.picture.y) / f64::from(tile.picture.x),
    );
    let [half_slit, rise] = scale
        .cut
        .map_or([0.0; 2], |cut| [0.5 * cut.slit / shot.camera.width, 0.5 * height * scale.speed_unit / cut.top_speed]);
    let mapping = [births.is_some().into(), now, half_slit, height, rise.min(1e30), 0.0, 0.0, 0.0];
    let mapping = gpu.uniform("mapping", &mapping.map(|number| number as f32))?;
    let mut work = vec![
        splats.clear.clone(),
        bodies
            .pass(
                gpu,
                &shaders(bodies.projection, gpu.class())[2],
                splats,
                &[&mapping, births.unwrap_or(bodies.spacings)],
            )?
            .in_stage("splat"),
    ];
    work.extend(splats.cover(gpu, tile, MASS_QUANTUM)?);
    work.push(splats.compose(gpu, grid)?);
    Ok(work)
}
