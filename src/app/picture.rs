//! Each run's picture, drawn into a texture for egui to show, and only when something in it has changed.
//!
//! On a slow GPU a moving picture is drawn with fewer pixels, and again in full once it stands still.

use std::sync::Arc;
use std::time::Duration;

#[cfg(target_family = "wasm")]
use eframe::egui_wgpu;
use egui::TextureId;
use web_time::Instant;

use super::picture_watch::PictureWatch;
use super::session::{Shown, Waker};
use crate::gpu::{AdapterClass, Gpu, GpuError};
use crate::render::{Camera, Renderer, Subject};
use crate::settings::{LookSettings, MOST_RUNS};

pub type PictureIds = [TextureId; MOST_RUNS];

/// Few, because each change of scale makes the renderer's targets again.
const SCALES: [f64; 5] = [1.0, 0.7, 0.5, 0.35, 0.25];
/// What a picture may take of a frame.
const BUDGET: Duration = Duration::from_millis(16);
/// Below half the width a picture is blurred, which is worth it only to get out of a slide show.
const BLURRED_BUDGET: Duration = Duration::from_millis(120);
/// Timing a picture makes the window wait for it.
const TIME_EVERY: Duration = Duration::from_secs(1);
/// A picture that has not changed for this long is still.
pub const SETTLING: Duration = Duration::from_millis(350);
/// No screen shows more, whatever size its window claims.
const LARGEST_SIDE: u32 = 5120;

pub fn blank_texture(gpu: &Gpu, [width, height]: [u32; 2]) -> wgpu::Texture {
    use wgpu::TextureUsages as Usage;
    gpu.device().create_texture(&wgpu::TextureDescriptor {
        label: Some("picture"),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8Unorm,
        usage: Usage::TEXTURE_BINDING | Usage::COPY_DST | Usage::RENDER_ATTACHMENT,
        view_formats: &[],
    })
}

/// The names by which egui's shapes refer to the pictures of the runs. They start blank.
pub fn register(painter: &mut egui_wgpu::Renderer, gpu: &Gpu) -> PictureIds {
    let blank = blank_texture(gpu, [1, 1]).create_view(&Default::default());
    [(); MOST_RUNS].map(|()| painter.register_native_texture(gpu.device(), &blank, wgpu::FilterMode::Linear))
}

/// Points each name at its run's texture, which is another after a change of size.
pub fn bind<'a>(
    painter: &mut egui_wgpu::Renderer,
    device: &wgpu::Device,
    ids: PictureIds,
    pictures: impl Iterator<Item = &'a wgpu::Texture>,
) {
    for (id, picture) in ids.into_iter().zip(pictures) {
        let view = picture.create_view(&Default::default());
        painter.update_egui_texture_from_wgpu_texture(device, &view, wgpu::FilterMode::Linear, id);
    }
}

/// The nearest size to `size`, in its proportions, that a texture can have.
pub fn fitted(size: [u32; 2], largest_side: u32) -> [u32; 2] {
    let shrink = (f64::from(largest_side) / f64::from(size[0].max(size[1]).max(1))).min(1.0);
    size.map(|side| ((f64::from(side) * shrink) as u32).max(1))
}

/// The index into [`SCALES`] for the next pictures, after one at `level` took `cost`.
fn level_after(level: usize, cost: Duration) -> usize {
    let budget_to_leave = |level: usize| if SCALES[level] > 0.5 { BUDGET } else { BLURRED_BUDGET };
    // A level up has twice the pixels; the margin keeps the scale from flickering.
    match level {
        _ if cost > budget_to_leave(level) => (level + 1).min(SCALES.len() - 1),
        1.. if cost * 5 < budget_to_leave(level - 1) * 2 => level - 1,
        _ => level,
    }
}

struct Screen {
    subject: Arc<Subject>,
    traced: Arc<Vec<usize>>,
    renderer: Renderer,
    texture: wgpu::Texture,
}

/// All that a picture depends on.
#[derive(PartialEq)]
struct Content {
    status: u64,
    camera: Camera,
    look: LookSettings,
    traced: Arc<Vec<usize>>,
    size: [u32; 2],
    is_playing: bool,
}

pub struct Pictures {
    pub largest_side: u32,
    screens: Vec<Screen>,
    size: [u32; 2],
    /// What was last drawn, when, and at which level.
    drawn: Option<(Content, Instant, usize)>,
    /// The index into [`SCALES`] for a moving picture.
    level: usize,
    timed: Option<Instant>,
    watch: PictureWatch,
}

impl Pictures {
    pub fn new(gpu: &Gpu, wake: Waker) -> Self {
        Self {
            largest_side: gpu.limits().max_texture_dimension_2d.min(LARGEST_SIDE),
            screens: Vec::new(),
            size: [1, 1],
            drawn: None,
            // A driver on the CPU would take seconds to find this out.
            level: if gpu.class() == AdapterClass::Software { 3 } else { 0 },
            timed: None,
            watch: PictureWatch::new(wake),
        }
    }

    pub fn textures(&self) -> impl Iterator<Item = &wgpu::Texture> {
        self.screens.iter().map(|screen| &screen.texture)
    }

    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    pub fn resize(&mut self, size: [u32; 2]) {
        self.size = size.map(|side| side.max(1));
    }

    /// The share of the full width and height at which the picture was last drawn.
    pub fn scale(&self) -> f64 {
        SCALES[self.drawn.as_ref().map_or(0, |(_, _, level)| *level)]
    }

    /// Whether the picture is to be drawn again in full once it is still.
    pub fn is_rough(&self) -> bool {
        self.scale() < 1.0
    }

    pub fn forget_scene(&mut self) {
        self.drawn = None;
    }

    pub fn change_device(&mut self, gpu: &Gpu, wake: Waker) {
        *self = Self { size: self.size, ..Self::new(gpu, wake) };
    }

    /// Returns whether it drew. `has_gpu_alone` says that no steps are running to spoil a timing.
    pub fn draw(&mut self, gpu: &Gpu, shown: &Shown, motion: Motion, has_gpu_alone: bool) -> Result<bool, GpuError> {
        if let Some(cost) = self.watch.take_cost() {
            (self.level, self.timed) = (level_after(self.level, cost), Some(Instant::now()));
        }
        if self.watch.is_drawing() {
            return Ok(false);
        }
        let content = Content {
            status: shown.status_number,
            camera: shown.camera.clone(),
            look: shown.look().clone(),
            traced: shown.marked().clone(),
            size: self.size(),
            is_playing: motion.is_playing,
        };
        let level = match &self.drawn {
            Some((last, at, level)) if *last == content => {
                match *level > 0 && !motion.is_playing && at.elapsed() >= SETTLING {
                    true => 0,
                    false => return Ok(false),
                }
            }
            _ if motion.may_shrink => self.level,
            _ => 0,
        };
        // Even if it fails, the same picture is not tried again.
        self.drawn = Some((content, Instant::now(), level));
        let scaled = self.size().map(|side| (f64::from(side) * SCALES[level]).round() as u32);
        let size = fitted(scaled, self.largest_side);
        let is_warm = self.prepare(gpu, shown, size)?;
        let is_timed = is_warm
            && level == self.level
            && has_gpu_alone
            && self.timed.is_none_or(|timed| timed.elapsed() >= TIME_EVERY);
        let mut screens = self.screens.iter_mut().enumerate();
        self.watch.follow(gpu, is_timed, || {
            screens.try_for_each(|(index, screen)| {
                screen.renderer.set_moving(motion.is_playing);
                screen.renderer.draw(&shown.shot(index, &shown.camera_for(index, size)), &screen.texture)
            })
        })?;
        Ok(true)
    }

    /// Makes a renderer and a texture for each run. Returns whether they were all there already.
    fn prepare(&mut self, gpu: &Gpu, shown: &Shown, size: [u32; 2]) -> Result<bool, GpuError> {
        let is_current =
            |(screen, run): &(&Screen, &crate::timeline::RunStatus)| Arc::ptr_eq(&screen.subject, &run.subject);
        let kept = self.screens.iter().zip(&shown.status.runs).take_while(is_current).count();
        self.screens.truncate(kept);
        let mut is_warm = kept == shown.status.runs.len();
        for run in &shown.status.runs[kept..] {
            let (subject, renderer) = (run.subject.clone(), Renderer::new(gpu, run.subject.clone())?);
            self.screens.push(Screen { subject, traced: Arc::default(), renderer, texture: blank_texture(gpu, size) });
        }
        for (run, screen) in self.screens.iter_mut().enumerate() {
            if [screen.texture.width(), screen.texture.height()] != size {
                (screen.texture, is_warm) = (gpu.checked(|_| blank_texture(gpu, size))?, false);
            }
            if !Arc::ptr_eq(&screen.traced, shown.marked()) {
                screen.traced = shown.marked().clone();
                screen.renderer.highlight(shown.traced_in(run));
            }
        }
        Ok(is_warm)
    }
}

#[derive(Clone, Copy)]
pub struct Motion {
    pub is_playing: bool,
    /// Whether the user lets a moving picture have fewer pixels.
    pub may_shrink: bool,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_window_size_makes_an_impossible_texture() {
        assert_eq!(fitted([0, 0], 8192), [1, 1]);
        assert_eq!(fitted([1280, 720], 8192), [1280, 720]);
        assert_eq!(fitted([32_768, 16_384], 8192), [8192, 4096]);
        assert_eq!(fitted([u32::MAX, 1], 8192)[1], 1);
    }

    #[test]
    fn the_scale_settles_where_the_picture_fits_its_budget() {
        for (full_milliseconds, expected) in
            [(3.0, 1.0), (15.0, 1.0), (25.0, 0.7), (50.0, 0.5), (400.0, 0.5), (900.0, 0.35), (9000.0, 0.25)]
        {
            let next = |level: usize| {
                level_after(level, Duration::from_secs_f64(1e-3 * full_milliseconds * SCALES[level].powi(2)))
            };
            let settled = (0..4).fold(0, |level, _| next(level));
            assert_eq!((SCALES[settled], next(settled)), (expected, settled));
        }
        assert_eq!(level_after(2, Duration::from_millis(1)), 1);
    }
}
