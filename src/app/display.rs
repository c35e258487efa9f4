//! The window's surface and device.

use std::collections::HashMap;
use std::sync::Arc;

use egui::epaint::ImageDelta;
use egui::{TextureId, TexturesDelta};
use wgpu::CurrentSurfaceTexture;
use winit::event_loop::OwnedDisplayHandle;
use winit::window::Window;

use super::WindowError;
use super::painter::Painter;
use super::picture::{PictureIds, fitted};
use crate::gpu::{Gpu, GpuOptions, with_instance};

/// egui sends each texture once, so copies are kept for a device that replaces a lost one.
#[derive(Default)]
pub struct TextureCopies(HashMap<TextureId, Vec<ImageDelta>>);

impl TextureCopies {
    pub fn follow(&mut self, changes: &TexturesDelta) {
        for (id, deltas) in &changes.set {
            let kept = self.0.entry(*id).or_default();
            for delta in deltas {
                if delta.is_whole() {
                    kept.clear();
                }
                kept.push(delta.clone());
            }
        }
        self.0.retain(|id, _| !changes.free.contains(id));
    }
}

/// What to do with the surface's answer to a request for a frame.
#[derive(Debug, PartialEq)]
enum Upkeep {
    None,
    Reconfigure,
    Recreate,
}

fn upkeep(answer: CurrentSurfaceTexture) -> (Option<wgpu::SurfaceTexture>, Upkeep) {
    match answer {
        CurrentSurfaceTexture::Success(frame) => (Some(frame), Upkeep::None),
        CurrentSurfaceTexture::Suboptimal(frame) => (Some(frame), Upkeep::Reconfigure),
        CurrentSurfaceTexture::Outdated => (None, Upkeep::Reconfigure),
        CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => (None, Upkeep::Recreate),
        CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => (None, Upkeep::None),
    }
}

pub struct Display {
    /// `None` from its loss until it is made again.
    surface: Option<wgpu::Surface<'static>>,
    instance: wgpu::Instance,
    window: Arc<Window>,
    gpu: Gpu,
    configuration: wgpu::SurfaceConfiguration,
    configured: bool,
    painter: Painter,
}

impl Display {
    pub fn new(desktop: OwnedDisplayHandle, window: Arc<Window>, options: &GpuOptions) -> Result<Self, WindowError> {
        let describe = || wgpu::InstanceDescriptor::new_with_display_handle(Box::new(desktop.clone()));
        with_instance(describe, |instance| Self::on(instance, window.clone(), options))
    }

    fn on(instance: wgpu::Instance, window: Arc<Window>, options: &GpuOptions) -> Result<Self, WindowError> {
        let surface =
            instance.create_surface(window.clone()).map_err(|error| WindowError::NoSurface(error.to_string()))?;
        let gpu = pollster::block_on(Gpu::open(instance.clone(), Some(&surface), options))?;
        let mut configuration = surface
            .get_default_config(gpu.adapter(), 1, 1)
            .ok_or_else(|| WindowError::NoSurface("the adapter cannot draw on this display".into()))?;
        // egui and the tone mapper apply the transfer curve themselves.
        let formats = surface.get_capabilities(gpu.adapter()).formats;
        let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
        configuration.format =
            plain.into_iter().find(|format| formats.contains(format)).unwrap_or(configuration.format);
        // `AutoVsync` prefers a mode that tears when a frame is late.
        configuration.present_mode = wgpu::PresentMode::Fifo;
        let painter = Painter::new(&gpu, configuration.format)?;
        Ok(Self { surface: Some(surface), instance, window, gpu, configuration, configured: false, painter })
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    pub fn largest_side(&self) -> u32 {
        self.gpu.device().limits().max_texture_dimension_2d
    }

    /// The names by which egui's shapes refer to the pictures of the runs.
    pub fn picture_ids(&self) -> PictureIds {
        self.painter.picture_ids
    }

    pub fn reload(&mut self, copies: &TextureCopies) {
        copies.0.iter().for_each(|(id, deltas)| self.painter.update_texture(*id, deltas));
    }

    /// Returns false if the frame could not be shown, and should be tried again.
    pub fn paint<'a>(
        &mut self,
        context: &egui::Context,
        mut output: egui::FullOutput,
        pictures: impl Iterator<Item = &'a wgpu::Texture>,
    ) -> bool {
        let gpu = self.gpu.clone();
        let shapes = context.tessellate(std::mem::take(&mut output.shapes), output.pixels_per_point);
        let drawn = gpu.catching_loss(|| self.painter.prepare(&mut output.textures_delta, pictures));
        let drawn = drawn.ok().and_then(|()| self.next_frame()).map(|frame| {
            let shrink = frame.texture.width() as f32 / self.window.inner_size().width.max(1) as f32;
            gpu.catching_loss(|| {
                self.painter.draw(&frame.texture, &shapes, output.pixels_per_point * shrink);
                self.window.pre_present_notify();
                gpu.queue().present(frame);
            })
        });
        self.painter.finish(&mut output.textures_delta);
        matches!(drawn, Some(Ok(())))
    }

    fn next_frame(&mut self) -> Option<wgpu::SurfaceTexture> {
        if self.surface.is_none() {
            (self.surface, self.configured) = (self.instance.create_surface(self.window.clone()).ok(), false);
        }
        let [width, height] = fitted(self.window.inner_size().into(), self.largest_side());
        let surface = self.surface.as_ref()?;
        if !self.configured || [width, height] != [self.configuration.width, self.configuration.height] {
            (self.configuration.width, self.configuration.height) = (width, height);
            let configure = || self.gpu.checked(|device| surface.configure(device, &self.configuration));
            self.configured = self.gpu.in_turn(|| self.gpu.catching_loss(configure)).flatten().is_ok();
        }
        // Errors are caught here, or the worker would take them for its own.
        let ask = || self.gpu.checked(|_| surface.get_current_texture());
        let answer = self.configured.then(|| self.gpu.catching_loss(ask).flatten().ok()).flatten();
        let (frame, upkeep) = upkeep(answer.unwrap_or(CurrentSurfaceTexture::Lost));
        match upkeep {
            Upkeep::None => {}
            Upkeep::Reconfigure => self.configured = false,
            Upkeep::Recreate => self.surface = None,
        }
        frame
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lost_surface_is_made_again_and_a_hidden_one_is_left_alone() {
        assert_eq!(upkeep(CurrentSurfaceTexture::Lost).1, Upkeep::Recreate);
        assert_eq!(upkeep(CurrentSurfaceTexture::Outdated).1, Upkeep::Reconfigure);
        assert_eq!(upkeep(CurrentSurfaceTexture::Occluded).1, Upkeep::None);
    }

    #[test]
    fn the_copies_rebuild_each_live_texture_and_no_other() {
        let image = || egui::ColorImage::filled([2, 2], egui::Color32::RED);
        let (kept, freed) = (TextureId::Managed(0), TextureId::Managed(1));
        let (mut copies, mut changes) = (TextureCopies::default(), TexturesDelta::default());
        changes.push(kept, ImageDelta::full(image(), Default::default()));
        changes.push(kept, ImageDelta::partial([0, 0], image(), Default::default()));
        changes.push(freed, ImageDelta::full(image(), Default::default()));
        changes.free(freed);
        copies.follow(&changes);
        copies.follow(&changes);
        changes.clear();
        assert_eq!((copies.0.len(), copies.0[&kept].len()), (1, 2));
    }
}
