//! Times `photo` frames of a collision: alone, with a step, as a film, and for a dome.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use pollster::FutureExt;
use serde::Serialize;

use super::frame::time_frame;
use super::{Stages, WARM_UP_SECONDS, collision, median_milliseconds};
use crate::capture::{CaptureError, Output, Shoot, Watch};
use crate::checks::fixed_view::FixedView;
use crate::gpu::{AdapterClass, Gpu, GpuError};
use crate::render::{Camera, Renderer, Shot, Subject, Trails};
use crate::run::RunError;
use crate::scene::Scene;
use crate::settings::{FilmSettings, Projection, Style};

const SIZE: [u32; 2] = [1920, 1080];

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Work {
    /// Smoothing lengths, splats and tone mapping.
    Frame,
    /// What the window does for each picture.
    StepAndFrame,
    /// Four steps, a frame, its read-back and its encoding as MP4, which overlap.
    FilmFrame,
    /// A frame through a fisheye.
    DomeFrame,
    /// As `FilmFrame`, through a fisheye and into numbered PNGs.
    DomeFilmFrame,
}

#[derive(Clone, Debug, Serialize)]
pub struct PictureTiming {
    pub work: Work,
    pub bodies: usize,
    pub size: [u32; 2],
    pub milliseconds: f64,
    /// What the project aims for on an H100; for a film, 1.3 times its slowest stage.
    pub target_milliseconds: Option<f64>,
    pub stages: Stages,
}

/// What to time, at `counts` or else at the usual ones for the adapter.
pub fn picture_cases(class: AdapterClass, counts: &[usize]) -> Vec<(Work, usize)> {
    let each_work = |&count: &usize| [Work::Frame, Work::StepAndFrame, Work::FilmFrame].map(|work| (work, count));
    match class {
        _ if !counts.is_empty() => counts.iter().flat_map(each_work).collect(),
        AdapterClass::Software => vec![(Work::Frame, 16_384)],
        AdapterClass::Integrated => each_work(&262_144).into(),
        AdapterClass::Discrete => vec![
            (Work::Frame, 1_048_576),
            (Work::Frame, 16_777_216),
            (Work::StepAndFrame, 2_097_152),
            (Work::StepAndFrame, 10_000_000),
            (Work::FilmFrame, 1_048_576),
        ],
    }
}

pub fn time_pictures(gpu: &Gpu, work: Work, bodies: usize) -> Result<PictureTiming, CaptureError> {
    let mut scene = collision(bodies)?;
    let is_dome = matches!(work, Work::DomeFrame | Work::DomeFilmFrame);
    let size = if is_dome { [if gpu.class() == AdapterClass::Software { 512 } else { 4096 }; 2] } else { SIZE };
    if is_dome {
        scene.camera.projection = Projection::Fisheye;
    }
    let (milliseconds, stages) = match work {
        Work::Frame | Work::DomeFrame => {
            let mut view = FixedView::new(gpu, &scene.build_for(gpu)?.bodies, Style::Photo)?;
            view.camera.projection = scene.camera.projection;
            frame_of_size(gpu, &mut view, size)?
        }
        Work::StepAndFrame => (step_and_frame(gpu, &scene)?, Stages::default()),
        Work::FilmFrame => film_frame(gpu, scene, "film.mp4", size)?,
        Work::DomeFilmFrame => film_frame(gpu, scene, "dome_####.png", size)?,
    };
    let target_milliseconds = match (work, bodies) {
        (Work::Frame, 1_048_576) => Some(3.0),
        (Work::Frame, 16_777_216) => Some(15.0),
        (Work::StepAndFrame, 2_097_152 | 10_000_000) => Some(16.7),
        (Work::DomeFrame, 4_000_000) => Some(25.0),
        (Work::FilmFrame | Work::DomeFilmFrame, _) => {
            Some(1.3 * stages.0.iter().map(|&(_, time)| time).fold(0.0, f64::max))
        }
        _ => None,
    };
    Ok(PictureTiming { work, bodies, size, milliseconds, target_milliseconds, stages })
}

pub(super) fn frame(gpu: &Gpu, view: &mut FixedView) -> Result<(f64, Stages), GpuError> {
    frame_of_size(gpu, view, SIZE)
}

fn frame_of_size(gpu: &Gpu, view: &mut FixedView, size: [u32; 2]) -> Result<(f64, Stages), GpuError> {
    let rough = time_frame(gpu, view, size, 2)?;
    // Enough frames that the median one comes after the warm-up.
    let frames = (2.5e3 * WARM_UP_SECONDS / rough.milliseconds).clamp(3.0, 2000.0) as u32;
    let time = time_frame(gpu, view, size, frames)?;
    Ok((time.milliseconds, time.stages.into()))
}

fn step_and_frame(gpu: &Gpu, scene: &Scene) -> Result<f64, CaptureError> {
    let setup = scene.build_for(gpu)?;
    let mut simulation = setup.start(gpu).map_err(RunError::from)?;
    let subject = Arc::new(Subject::new(&setup.bodies, &scene.camera, &scene.film));
    let mut camera = Camera::new(&scene.camera, &subject.start(), f64::from(SIZE[0]) / f64::from(SIZE[1]));
    let mut renderer = Renderer::new(gpu, subject.clone())?;
    renderer.set_moving(true);
    let target = gpu.checked(|device| {
        device.create_texture(&wgpu::TextureDescriptor {
            label: Some("benchmark frame"),
            size: wgpu::Extent3d { width: SIZE[0], height: SIZE[1], depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Rgba8Unorm,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_DST,
            view_formats: &[],
        })
    })?;
    median_milliseconds(async |frames| {
        for _ in 0..frames {
            simulation.step(1).map_err(RunError::from)?;
            let bodies = &simulation.system.buffers().map_err(RunError::from)?;
            let survey = &subject.survey(gpu, bodies, simulation.time()).await?;
            camera.track(survey);
            renderer.draw(
                &Shot { bodies, survey, camera: &camera, look: &scene.look, trails: &Trails::default() },
                &target,
            )?;
        }
        Ok(gpu.idle().await?)
    })
    .block_on()
}

fn film_frame(gpu: &Gpu, mut scene: Scene, name: &str, size: [u32; 2]) -> Result<(f64, Stages), CaptureError> {
    let frames = if gpu.class() == AdapterClass::Software { 4.0 } else { 240.0 };
    let mut film = FilmSettings::default();
    (film.seconds, film.until) = (Some(frames / film.fps), Some(4.0 * frames * scene.simulation.dt));
    scene.film = film;
    let refusal = |error| CaptureError::Refused(format!("cannot make a temporary folder for the film: {error}"));
    let folder = tempfile::tempdir().map_err(refusal)?;
    let watch = Watch { progress: &|_| {}, cancel: &AtomicBool::new(false) };
    let output = Output { size, ..Output::new(folder.path().join(name)) };
    let report = Shoot::open(gpu, &scene)?.film(&output, None, &watch)?;
    let each = |seconds: f64| 1e3 * seconds / report.frames as f64;
    let spent = report.seconds;
    let stages =
        [("simulate and draw", spent.simulate_and_draw), ("read back", spent.read_back), ("encode", spent.encode)];
    Ok((each(spent.total), Stages(stages.map(|(stage, seconds)| (stage, each(seconds))).into())))
}
