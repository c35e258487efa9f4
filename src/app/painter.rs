//! Painting egui's output, with the runs' pictures in it, on a texture.

use egui::epaint::ImageDelta;
use egui::{TextureId, TexturesDelta};

use super::WindowError;
use super::picture::{self, PictureIds};
use crate::gpu::{Gpu, GpuError};

pub struct Painter {
    gpu: Gpu,
    renderer: egui_wgpu::Renderer,
    /// The names by which egui's shapes refer to the pictures of the runs.
    pub picture_ids: PictureIds,
}

impl Painter {
    /// A window without a painter would stay black, and could not show why.
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Result<Self, WindowError> {
        let made = gpu.checked(|device| egui_wgpu::Renderer::new(device, format, Default::default()));
        let mut renderer = made.map_err(|error| match error {
            GpuError::Rejected(why) => {
                WindowError::NoSurface(format!("{} refused the panel: {}", gpu.name(), why.trim()))
            }
            other => other.into(),
        })?;
        Ok(Self { gpu: gpu.clone(), picture_ids: picture::register(&mut renderer, gpu), renderer })
    }

    pub fn update_texture(&mut self, id: TextureId, deltas: &[ImageDelta]) {
        deltas.iter().for_each(|delta| self.renderer.update_texture(self.gpu.device(), self.gpu.queue(), id, delta));
    }

    /// Takes on a frame's new textures.
    pub fn prepare<'a>(&mut self, changes: &mut TexturesDelta, pictures: impl Iterator<Item = &'a wgpu::Texture>) {
        std::mem::take(&mut changes.set).iter().for_each(|(id, deltas)| self.update_texture(*id, deltas));
        picture::bind(&mut self.renderer, self.gpu.device(), self.picture_ids, pictures);
    }

    pub fn draw(&mut self, target: &wgpu::Texture, shapes: &[egui::ClippedPrimitive], pixels_per_point: f32) {
        let (device, queue) = (self.gpu.device(), self.gpu.queue());
        let screen =
            egui_wgpu::ScreenDescriptor { size_in_pixels: [target.width(), target.height()], pixels_per_point };
        let mut encoder = device.create_command_encoder(&Default::default());
        let uploads = self.renderer.update_buffers(device, queue, &mut encoder, shapes, &screen);
        let view = target.create_view(&Default::default());
        let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store: wgpu::StoreOp::Store };
        let attachment = wgpu::RenderPassColorAttachment { view: &view, depth_slice: None, resolve_target: None, ops };
        let pass = wgpu::RenderPassDescriptor { color_attachments: &[Some(attachment)], ..Default::default() };
        self.renderer.render(&mut encoder.begin_render_pass(&pass).forget_lifetime(), shapes, &screen);
        queue.submit(uploads.into_iter().chain([encoder.finish()]));
    }

    /// Frees the textures that the frame was the last to use.
    pub fn finish(&mut self, changes: &mut TexturesDelta) {
        std::mem::take(&mut changes.free).iter().for_each(|id| self.renderer.free_texture(id));
    }
}

#[test]
fn a_driver_that_cannot_draw_the_panel_is_named() {
    let gpu = crate::testing::gpu();
    assert!(Painter::new(&gpu, wgpu::TextureFormat::Rgba8Unorm).is_ok());
    let message = Painter::new(&gpu, wgpu::TextureFormat::Rgb9e5Ufloat).err().unwrap().to_string();
    assert!(message.contains(&gpu.name()) && message.contains("--adapter"), "{message}");
}
