//! The render passes: instanced sprites and trails, added up in a floating-point texture.

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2};
use wgpu::Buffer;

use super::palette::drawing_bodies;
use super::tiles::{Tile, over_pixels};
use super::trails::Stroke;
use super::{Shot, Subject};
use crate::gpu::{Dispatch, Gpu, GpuError, Shader, shader};
use crate::settings::{Projection, Style};

/// The surface brightness of the heaviest of a few bodies, and of a fresh trail.
const MARKER_LIGHT: f64 = 150.0;
const TRAIL_LIGHT: f64 = 0.8;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Raster {
    pub picture: Vec2,
    pub origin: Vec2,
    pub texture: Vec2,
    pub radius: f32,
    pub marker_light: f32,
    pub trail_light: f32,
    pub strokes: u32,
}

fn adding_shader() -> Shader {
    shader!("render/add_raster").with(shader!("render/tile"))
}

/// Sprites, trails, and the pass that adds them to the light.
pub(super) fn shaders(projection: Projection) -> [Shader; 3] {
    let of_quads = |shader: Shader| drawing_bodies(shader.with(shader!("render/raster")), projection);
    [of_quads(shader!("render/sprites")), of_quads(shader!("render/trails")), adding_shader()]
}

/// A sprite's radius in 1080p pixels: the more bodies, the smaller.
fn radius(subject: &Subject, style: Style, count: u32) -> f64 {
    match (style, subject.sample.is_few) {
        (Style::Points, true) => 12.0,
        (Style::Points, false) => 1.8,
        (_, true) => 60.0 / f64::from(count.max(3)).powf(0.2),
        (_, false) => (110.0 / f64::from(count).powf(0.28)).max(2.2),
    }
}

/// The two pipelines, which take a while to build.
pub(super) struct Quads {
    pub projection: Projection,
    format: wgpu::TextureFormat,
    sprites: wgpu::RenderPipeline,
    trails: wgpu::RenderPipeline,
    uniform: Buffer,
}

/// What is drawn as quads in one shot.
pub(super) struct QuadList<'a> {
    /// The buffers that `lens.wgsl` and `bodies.wgsl` bind.
    pub buffers: [&'a Buffer; 7],
    pub sprites: u32,
    pub strokes: &'a [Stroke],
}

impl Quads {
    pub fn new(gpu: &Gpu, projection: Projection) -> Result<Self, GpuError> {
        // Half floats blend everywhere, but drop faint additions to a bright pixel.
        let format = match gpu.device().features().contains(wgpu::Features::FLOAT32_BLENDABLE) {
            true => wgpu::TextureFormat::Rgba32Float,
            false => wgpu::TextureFormat::Rgba16Float,
        };
        let [sprites, trails, _] = shaders(projection);
        Ok(Self {
            projection,
            format,
            sprites: additive_pipeline(gpu, &sprites, format)?,
            trails: additive_pipeline(gpu, &trails, format)?,
            uniform: gpu.uniform("raster", &Raster::zeroed())?,
        })
    }

    /// A texture to draw tiles of up to `size` samples in.
    pub fn texture(&self, gpu: &Gpu, size: UVec2) -> Result<wgpu::TextureView, GpuError> {
        let descriptor = wgpu::TextureDescriptor {
            label: Some("sprites"),
            size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: self.format,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        };
        gpu.checked(|device| device.create_texture(&descriptor).create_view(&Default::default()))
    }

    /// Draws one tile into `target`.
    pub fn draw(
        &self,
        gpu: &Gpu,
        (subject, shot): (&Subject, &Shot),
        list: &QuadList,
        tile: &Tile,
        target: &wgpu::TextureView,
    ) -> Result<(), GpuError> {
        let gain = shot.look.exposure.exp2();
        let raster = Raster {
            picture: (tile.picture * tile.supersample).as_vec2(),
            origin: (tile.origin * tile.supersample).as_vec2(),
            texture: UVec2::new(target.texture().width(), target.texture().height()).as_vec2(),
            radius: (radius(subject, subject.style(shot.look), list.sprites) * shot.look.size) as f32,
            marker_light: if subject.sample.is_few { (MARKER_LIGHT * gain) as f32 } else { 0.0 },
            trail_light: (TRAIL_LIGHT * gain) as f32,
            strokes: list.strokes.len() as u32,
        };
        gpu.write(&self.uniform, &[raster])?;
        let strokes = gpu.upload("trails", list.strokes)?;
        let draws = [(&self.sprites, None, list.sprites), (&self.trails, Some(&strokes), list.strokes.len() as u32)];

        // As in `raster.wgsl`.
        let copies = if self.projection == Projection::Equirectangular { 2 } else { 1 };

        let mut encoder = gpu.encoder();
        let attachment = wgpu::RenderPassColorAttachment {
            view: target,
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT), store: wgpu::StoreOp::Store },
        };
        let descriptor = wgpu::RenderPassDescriptor { color_attachments: &[Some(attachment)], ..Default::default() };
        let mut pass = encoder.begin_render_pass(&descriptor);
        for (pipeline, own, instances) in draws.into_iter().filter(|(.., instances)| *instances > 0) {
            let buffers = list.buffers.into_iter().chain([&self.uniform]).chain(own);
            let entries: Vec<_> = ((0..).zip(buffers))
                .map(|(binding, buffer)| wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() })
                .collect();
            let layout = &pipeline.get_bind_group_layout(0);
            let descriptor = wgpu::BindGroupDescriptor { label: Some("quads"), layout, entries: &entries };
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &gpu.checked(|device| device.create_bind_group(&descriptor))?, &[]);
            pass.draw(0..4, 0..copies * instances);
        }
        drop(pass);
        gpu.submit(encoder);
        Ok(())
    }
}

/// The pass that adds what was drawn to a tile's light.
pub(super) fn add_to_light(
    gpu: &Gpu,
    tile: &Buffer,
    drawn: &wgpu::TextureView,
    light: &Buffer,
) -> Result<Dispatch, GpuError> {
    let resources = [tile.as_entire_binding(), wgpu::BindingResource::TextureView(drawn), light.as_entire_binding()];
    let groups = over_pixels(UVec2::new(drawn.texture().width(), drawn.texture().height()));
    Ok(gpu.kernel(&adding_shader())?.dispatch_with(gpu, resources, groups)?.in_stage("compose"))
}

fn additive_pipeline(
    gpu: &Gpu,
    shader: &Shader,
    format: wgpu::TextureFormat,
) -> Result<wgpu::RenderPipeline, GpuError> {
    let module = &gpu.module(shader)?;
    let add = wgpu::BlendComponent {
        src_factor: wgpu::BlendFactor::One,
        dst_factor: wgpu::BlendFactor::One,
        operation: wgpu::BlendOperation::Add,
    };
    let blend = Some(wgpu::BlendState { color: add, alpha: add });
    let descriptor = wgpu::RenderPipelineDescriptor {
        label: Some(shader.name()),
        layout: None,
        vertex: wgpu::VertexState { module, entry_point: None, compilation_options: Default::default(), buffers: &[] },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(wgpu::ColorTargetState { format, blend, write_mask: wgpu::ColorWrites::ALL })],
        }),
        primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..Default::default() },
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    };
    gpu.checked(|device| device.create_render_pipeline(&descriptor))
}
