//! The last passes, which turn linear light into finished pixels: bloom, then the stretch.

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2, Vec4};
use wgpu::Buffer;

use super::color::map_color;
use super::stereo::Channels;
use super::tiles::{Tile, over_pixels};
use super::{MapScale, PictureFormat, Shot, Subject, lens};
use crate::gpu::{Dispatch, Gpu, GpuError, Shader, shader};
use crate::settings::{MapQuantity, Projection, Style};

/// The bloom is found at one size for every picture, so that it looks the same in all.
const GLOW_SIDE: u32 = 512;
const GLOW_LEVELS: u32 = 6;

/// The stretch for one kind of picture, in the typical surface brightness.
struct ToneCurve {
    /// Faint light is linear up to this, over the square of `look.stretch`.
    toe: f64,
    /// What comes out white.
    white: f64,
}

const FEW_BODIES: ToneCurve = ToneCurve { toe: 1.0, white: 6.0 };
const DISCS: ToneCurve = ToneCurve { toe: 2.4, white: 3.6 };
/// Without discs there are no faint tails to bring out, and a halo of stars would look like fog.
const SPHEROIDS: ToneCurve = ToneCurve { toe: 3.0, white: 18.0 };
/// Cores are far brighter than discs, and tails far fainter.
const TELESCOPE: ToneCurve = ToneCurve { toe: 3.5, white: 9.0 };
/// A sprite packs its light into a few pixels.
const SPRITES: ToneCurve = ToneCurve { toe: 4.0, white: 24.0 };

/// A wide field is stretched hard to show the tails, and a close-up gently, or the light around the discs would be fog.
fn closeness(subject: &Subject, shot: &Shot) -> f64 {
    (14.0 * subject.sample.largest_radius() / shot.camera.width).powf(1.4).clamp(0.3, 5.0)
}

/// How finished pixels are packed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    /// sRGB red, green, blue and alpha, a byte each.
    EightBits,
    /// The same in 16 bits each.
    SixteenBits,
    /// Linear light in four half floats, before the stretch.
    Linear,
    /// A map's density, and its velocity or dispersion, in two floats, in the units of its [`MapScale`].
    Grid,
}

impl Encoding {
    /// The size of one pixel.
    pub fn bytes(self) -> usize {
        if self == Self::EightBits { 4 } else { 8 }
    }
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Development {
    pub encoding: u32,
    pub map_quantity: u32,
    pub bloom: f32,
    pub lift: f32,
    pub white: f32,
    pub saturation: f32,
    pub low: f32,
    pub high: f32,
    pub faintest: f32,
    pub glow_level: u32,
    pub paling: f32,
    pub paling_from: f32,
    pub field: Vec2,
    pub is_round: u32,
    pub eye: u32,
}

/// The bloom's gather, down and up passes, and the development.
pub(super) fn shaders(wraps: bool) -> [Shader; 4] {
    let develop = (shader!("render/develop").with(shader!("gpu/random")))
        .constant("SIXTEEN_BITS", Encoding::SixteenBits as u32)
        .constant("LINEAR", Encoding::Linear as u32)
        .constant("LEFT_EYE", Channels::Red as u32)
        .constant("RIGHT_EYE", Channels::Cyan as u32)
        .constant("GRID", Encoding::Grid as u32)
        .constant("MAP_VELOCITY", 1 + MapQuantity::Velocity as u32)
        .constant("MAP_DISPERSION", 1 + MapQuantity::Dispersion as u32)
        .with(shader!("render/moments"));
    [shader!("render/bloom_gather"), shader!("render/bloom_down"), shader!("render/bloom_up"), develop].map(|shader| {
        shader
            .with(shader!("render/tile"))
            .with(shader!("render/glow"))
            .constant("GLOW_SIDE", GLOW_SIDE)
            .constant("WRAPS", wraps)
    })
}

/// A tile's light, and the passes that finish it.
pub(super) struct PostProcessor {
    /// The tile that the passes work on.
    pub tile: Buffer,
    /// `vec4f` for each sample of the tile.
    pub light: Buffer,
    /// The tile's finished pixels.
    pub pixels: Buffer,
    /// Finds the bloom, when the tile is a whole picture.
    pub bloom: Vec<Dispatch>,
    pub develop: Dispatch,
    development: Buffer,
    color_map: Buffer,
    glow_level: u32,
}

impl PostProcessor {
    /// Room for tiles like this one.
    pub fn new(gpu: &Gpu, largest: &Tile, wraps: bool) -> Result<Self, GpuError> {
        let tile = gpu.uniform("tile", largest)?;
        let light = gpu.buffer::<Vec4>("picture", largest.samples().element_product() as usize)?;
        let pixels = gpu.buffer::<UVec2>("finished picture", (largest.stride * largest.size.y) as usize)?;
        let glow = gpu.buffer::<Vec4>("bloom", (GLOW_SIDE * GLOW_SIDE * 4 / 3) as usize)?;
        let development = gpu.uniform("development", &Development::zeroed())?;
        let color_map = gpu.buffer::<u32>("colour map", 256)?;

        let [gather, down, up, develop] = shaders(wraps).map(|shader| gpu.kernel(&shader));
        let over_level = |level: u32| over_pixels(UVec2::splat(GLOW_SIDE >> level));
        let glow_level =
            (2 * GLOW_SIDE).div_ceil(largest.picture.max_element()).next_power_of_two().ilog2().min(GLOW_LEVELS - 2);
        let finest = gpu.uniform("level", &glow_level)?;
        let mut bloom = vec![gather?.dispatch(gpu, &[&tile, &light, &glow, &finest], over_level(glow_level))?];
        let (down, up) = (down?, up?);
        let downwards = (glow_level + 1..GLOW_LEVELS).map(|level| (&down, level));
        for (kernel, level) in downwards.chain((glow_level..GLOW_LEVELS - 1).rev().map(|level| (&up, level))) {
            bloom.push(kernel.dispatch(gpu, &[&gpu.uniform("level", &level)?, &glow], over_level(level))?);
        }
        let bloom = bloom.into_iter().map(|pass| pass.in_stage("bloom")).collect();
        let buffers = [&tile, &development, &light, &glow, &color_map, &pixels];
        let develop = develop?.dispatch(gpu, &buffers, over_pixels(largest.size))?.in_stage("develop");
        Ok(Self { tile, light, pixels, bloom, develop, development, color_map, glow_level })
    }

    /// Sets the passes up for a shot.
    pub fn prepare(
        &self,
        gpu: &Gpu,
        subject: &Subject,
        shot: &Shot,
        style: Style,
        (format, channels): (PictureFormat, Channels),
    ) -> Result<(), GpuError> {
        let (look, camera) = (shot.look, shot.camera);
        let curve = match style {
            _ if subject.sample.is_few => FEW_BODIES,
            Style::Photo if subject.emissions.iter().any(|emission| emission.dust > 0.0) => DISCS,
            Style::Photo => SPHEROIDS,
            Style::Telescope => ToneCurve { toe: TELESCOPE.toe * closeness(subject, shot), ..TELESCOPE },
            _ => SPRITES,
        };
        let mut development = Development {
            encoding: format.encoding as u32,
            field: lens::of(camera.projection).field(camera.optics(UVec2::from(format.size).as_dvec2())).as_vec2(),
            is_round: (camera.projection == Projection::Fisheye).into(),
            eye: channels as u32,
            bloom: look.bloom as f32,
            lift: if style == Style::Spheres { 0.0 } else { (look.stretch.powi(2).max(1e-3) / curve.toe) as f32 },
            white: curve.white as f32,
            saturation: look.saturation as f32,
            glow_level: self.glow_level,
            paling: if style == Style::Telescope { 0.9 } else { 0.7 },
            paling_from: if style == Style::Telescope { 1.2 } else { 3.5 },
            ..Development::zeroed()
        };
        if style == Style::Map {
            let scale = MapScale::new(subject, shot.survey, shot.camera, look);
            [development.low, development.high] = scale.range.map(|value| match look.map.quantity.is_speed() {
                false => (value / scale.density_unit).log2() as f32,
                true => (value / scale.speed_unit) as f32,
            });
            development.faintest = (scale.faintest / scale.density_unit) as f32;
            development.map_quantity = 1 + look.map.quantity as u32;
            let color = |step: u8| map_color(&look.map, f64::from(step) / 255.0);
            let colors: Vec<[u8; 4]> = (0..=255).map(color).map(|[r, g, b]| [r, g, b, 255]).collect();
            gpu.write(&self.color_map, &colors)?;
        }
        gpu.write(&self.development, &[development])
    }
}
