//! Pictures that are made to be measured: for `holmberg verify` and `holmberg bench`.

use std::sync::Arc;
use std::time::Instant;

use glam::{DVec2, DVec3};
use half::f16;
use pollster::FutureExt;

use super::{Camera, Encoding, Format, MapScale, Renderer, Shot, Subject, Survey, Trails};
use crate::bodies::{Bodies, Population, PopulationKind, quantile};
use crate::gpu::{BodyBuffers, Dispatch, Gpu, GpuError, StageTime};
use crate::settings::{CameraSettings, FilmSettings, LookSettings, MapQuantity, Projection, Style};
use crate::units::Units;

/// Bodies that hold still, with all that is needed to draw them.
pub(super) struct StillLife {
    gpu: Gpu,
    pub renderer: Renderer,
    buffers: BodyBuffers,
    pub survey: Survey,
    pub camera: Camera,
    pub look: LookSettings,
}

impl StillLife {
    pub fn new(gpu: &Gpu, bodies: &Bodies, style: Style) -> Result<Self, GpuError> {
        let subject = Arc::new(Subject::new(bodies, &CameraSettings::default(), &FilmSettings::default()));
        let survey = subject.start();
        Ok(Self {
            gpu: gpu.clone(),
            camera: Camera::new(&CameraSettings::default(), &survey, 16.0 / 9.0),
            renderer: Renderer::new(gpu, subject)?,
            buffers: BodyBuffers::upload(gpu, bodies)?,
            survey,
            look: LookSettings { style, ..LookSettings::default() },
        })
    }

    pub fn with_shot<T>(&mut self, draw: impl FnOnce(&mut Renderer, &Shot) -> T) -> T {
        let Self { buffers, survey, camera, look, .. } = self;
        draw(&mut self.renderer, &Shot { bodies: buffers, survey, camera, look, trails: &Trails::default() })
    }

    /// The linear light of each pixel, in rows from the top.
    pub fn light(&mut self, size: [u32; 2]) -> Result<Vec<DVec3>, GpuError> {
        let format = Format { size, supersample: 1, encoding: Encoding::Linear };
        let pixels: Vec<[f16; 4]> = self.with_shot(|renderer, shot| renderer.read(shot, format).block_on())?;
        Ok(pixels.iter().map(|pixel| DVec3::new(pixel[0].into(), pixel[1].into(), pixel[2].into())).collect())
    }

    /// A map's surface density and velocity in each pixel, in the bodies' units.
    pub fn grid(&mut self, size: [u32; 2]) -> Result<Vec<[f64; 2]>, GpuError> {
        let scale = MapScale::new(self.renderer.subject(), &self.survey, &self.camera, &self.look);
        let format = Format { size, supersample: 1, encoding: Encoding::Grid };
        let pixels: Vec<[f32; 2]> = self.with_shot(|renderer, shot| renderer.read(shot, format).block_on())?;
        let physical = |[density, velocity]: [f32; 2]| {
            [f64::from(density) * scale.density_unit, f64::from(velocity) * scale.speed_unit]
        };
        Ok(pixels.into_iter().map(physical).collect())
    }

    /// Takes a new survey, as after a step, so that the next picture is made from nothing.
    fn survey_again(&mut self) -> Result<(), GpuError> {
        self.survey = self.renderer.subject().survey(&self.gpu, &self.buffers, 0.0).block_on()?;
        Ok(())
    }
}

/// How long a whole `photo` frame takes.
#[derive(Clone, Debug)]
pub struct FrameTime {
    /// The median by the clock, from the survey and the sort to the finished pixels.
    pub milliseconds: f64,
    /// The GPU's time in each stage of one frame.
    pub stages: Vec<StageTime>,
}

/// Times `frames` whole `photo` frames of these bodies, each drawn as if they had just moved.
pub fn time_frame(gpu: &Gpu, bodies: &Bodies, size: [u32; 2], frames: u32) -> Result<FrameTime, GpuError> {
    let mut life = StillLife::new(gpu, bodies, Style::Photo)?;
    let format = Format { size, supersample: 1, encoding: Encoding::EightBits };
    let mut times = Vec::new();
    // The first one also compiles the shaders and makes the buffers.
    for _ in 0..=frames.max(1) {
        let start = Instant::now();
        life.survey_again()?;
        life.with_shot(|renderer, shot| renderer.draw_tiles(shot, format, |_, _| Ok::<_, GpuError>(())))?;
        gpu.idle().block_on()?;
        times.push(start.elapsed().as_secs_f64() * 1e3);
    }
    life.survey_again()?;
    let mut stages = Vec::new();
    let profile = |work: &[Dispatch]| gpu.profile(work).block_on().map(|times| stages.extend(times));
    life.with_shot(|renderer, shot| renderer.draw_through(shot, format, profile, |_, _| Ok::<_, GpuError>(())))?;
    Ok(FrameTime { milliseconds: quantile(&mut times[1..], 0.5), stages })
}

/// One comparison of a picture with what it should hold.
#[derive(Clone, Debug)]
pub struct PictureCheck {
    /// What was drawn.
    pub name: &'static str,
    /// The largest relative error in the picture's total and its centroid.
    pub error: f64,
    /// The most that a working driver gives.
    pub tolerance: f64,
}

/// A uniform ball of unit mass and radius about `center`, from a sequence that needs no seed.
pub(super) fn ball(count: u32, center: DVec3, velocity: DVec3) -> Bodies {
    let mut bodies = Bodies::new(Units::NBODY);
    let stars = bodies.add_population(Population::new("stars", PopulationKind::Stars));
    let steps = DVec3::new(0.819_172_513_396_164, 0.671_043_606_703_789, 0.549_700_477_901_970);
    let points = (1..).map(|index| (steps * f64::from(index)).fract() * 2.0 - 1.0).filter(|point| point.length() < 1.0);
    points.take(count as usize).for_each(|point| bodies.push(1.0 / f64::from(count), center + point, velocity, stars));
    bodies
}

/// The sum of a picture's values, and their centroid in pixels.
pub(super) fn moments(values: impl Iterator<Item = f64>, width: u32) -> (f64, DVec2) {
    let place = |index: u32| DVec2::new((index % width).into(), (index / width).into()) + 0.5;
    let add = |(sum, moment), (value, index): (f64, u32)| (sum + value, moment + value * place(index));
    let (sum, moment) = values.zip(0..).fold((0.0, DVec2::ZERO), add);
    (sum, moment / sum)
}

/// Draws a small ball in each look, and compares its light, mass, place and velocity with the CPU's sums.
pub fn check_pictures(gpu: &Gpu) -> Result<Vec<PictureCheck>, GpuError> {
    const SIZE: [u32; 2] = [100, 72];
    let bodies = ball(3000, DVec3::new(5.0, -3.0, 2.0), DVec3::new(0.3, 0.2, -0.7));
    let mut life = StillLife::new(gpu, &bodies, Style::Photo)?;
    (life.camera.width, life.camera.offset, life.camera.projection) =
        (7.0, DVec3::new(1.0, 0.5, 0.0), Projection::Orthographic);
    (life.look.sharp_stars, life.look.map.quantity) = (0.0, MapQuantity::Velocity);
    let pixel_area = (life.camera.width / f64::from(SIZE[0])).powi(2);
    let center = life.camera.project(bodies.center_of_mass(), SIZE).unwrap_or_default();
    // A NaN must fail, and `max` would drop it.
    let error_of = |(sum, centroid): (f64, DVec2), expected: f64| {
        let errors = [(sum * pixel_area / expected - 1.0).abs(), centroid.distance(center) / f64::from(SIZE[0])];
        errors.into_iter().map(|error| if error.is_nan() { f64::INFINITY } else { error }).fold(0.0, f64::max)
    };

    let mut checks = Vec::new();
    let light = 1.0 / life.renderer.subject().sample.surface_brightness;
    for (name, style, tolerance) in [("photo", Style::Photo, 0.01), ("sprites", Style::Sprites, 0.05)] {
        life.look.style = style;
        let picture = life.light(SIZE)?;
        let error = error_of(moments(picture.iter().map(|pixel| pixel.element_sum() / 3.0), SIZE[0]), light);
        checks.push(PictureCheck { name, error, tolerance });
    }
    life.look.style = Style::Map;
    let grid = life.grid(SIZE)?;
    let receding = -bodies.velocities[0].dot(life.camera.axes().z_axis);
    let mass_error = error_of(moments(grid.iter().map(|[density, _]| *density), SIZE[0]), bodies.total_mass());
    let momentum_error = error_of(moments(grid.iter().map(|[density, speed]| density * speed), SIZE[0]), receding);
    checks.push(PictureCheck { name: "map", error: mass_error.max(momentum_error), tolerance: 0.002 });
    Ok(checks)
}
