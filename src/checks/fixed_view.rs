//! Pictures of bodies that hold still, read back to be measured.

use std::sync::Arc;

use glam::{DVec2, DVec3};
use half::f16;

use crate::bodies::{Bodies, Population, PopulationKind};
use crate::gpu::{BodyBuffers, Gpu, GpuError};
use crate::render::{Camera, Encoding, MapScale, PictureFormat, Renderer, Shot, Subject, Survey, Trails};
use crate::settings::{CameraSettings, FilmSettings, LookSettings, Style};
use crate::units::Units;

/// Bodies that hold still, with all that is needed to draw them.
pub struct FixedView {
    gpu: Gpu,
    pub renderer: Renderer,
    buffers: BodyBuffers,
    pub survey: Survey,
    pub camera: Camera,
    pub look: LookSettings,
}

impl FixedView {
    pub fn new(gpu: &Gpu, bodies: &Bodies, style: Style) -> Result<Self, GpuError> {
        let subject = Subject::new(bodies, &CameraSettings::default(), &FilmSettings::default());
        Self::of(gpu, subject, BodyBuffers::upload(gpu, bodies)?, style)
    }

    pub fn of(gpu: &Gpu, subject: Subject, buffers: BodyBuffers, style: Style) -> Result<Self, GpuError> {
        let survey = subject.start();
        Ok(Self {
            gpu: gpu.clone(),
            camera: Camera::new(&CameraSettings::default(), &survey, 16.0 / 9.0),
            renderer: Renderer::new(gpu, Arc::new(subject))?,
            buffers,
            survey,
            look: LookSettings { style, ..LookSettings::default() },
        })
    }

    /// Shows a later state of the same bodies, with its columns.
    pub async fn show(&mut self, buffers: BodyBuffers, time: f64) -> Result<(), GpuError> {
        self.survey = self.renderer.subject().survey(&self.gpu, &buffers, time).await?;
        self.buffers = buffers;
        Ok(())
    }

    pub fn with_shot<T>(&mut self, draw: impl FnOnce(&mut Renderer, &Shot) -> T) -> T {
        let Self { buffers, survey, camera, look, .. } = self;
        draw(&mut self.renderer, &Shot { bodies: buffers, survey, camera, look, trails: &Trails::default() })
    }

    async fn read<P: bytemuck::Pod>(&mut self, format: PictureFormat) -> Result<Vec<P>, GpuError> {
        let Self { renderer, buffers, survey, camera, look, .. } = self;
        renderer.read(&Shot { bodies: buffers, survey, camera, look, trails: &Trails::default() }, format).await
    }

    /// The linear light of each pixel, in rows from the top.
    pub async fn light(&mut self, size: [u32; 2]) -> Result<Vec<DVec3>, GpuError> {
        let format = PictureFormat { size, supersample: 1, encoding: Encoding::Linear };
        let pixels: Vec<[f16; 4]> = self.read(format).await?;
        Ok(pixels.iter().map(|pixel| DVec3::new(pixel[0].into(), pixel[1].into(), pixel[2].into())).collect())
    }

    /// A map's surface density and velocity in each pixel, in the bodies' units.
    pub async fn grid(&mut self, size: [u32; 2]) -> Result<Vec<[f64; 2]>, GpuError> {
        let scale = MapScale::new(self.renderer.subject(), &self.survey, &self.camera, &self.look);
        let format = PictureFormat { size, supersample: 1, encoding: Encoding::Grid };
        let pixels: Vec<[f32; 2]> = self.read(format).await?;
        let physical = |[density, velocity]: [f32; 2]| {
            [f64::from(density) * scale.density_unit, f64::from(velocity) * scale.speed_unit]
        };
        Ok(pixels.into_iter().map(physical).collect())
    }

    /// Takes a new survey, as after a step, so that the next picture is made from nothing.
    pub async fn survey_again(&mut self) -> Result<(), GpuError> {
        self.survey = self.renderer.subject().survey(&self.gpu, &self.buffers, self.survey.time()).await?;
        Ok(())
    }
}

/// A uniform ball of unit mass and radius about `center`, from a sequence that needs no seed.
pub fn ball(count: u32, center: DVec3, velocity: DVec3) -> Bodies {
    let mut bodies = Bodies::new(Units::NBODY);
    let stars = bodies.add_population(Population::new("stars", PopulationKind::Stars));
    let steps = DVec3::new(0.819_172_513_396_164, 0.671_043_606_703_789, 0.549_700_477_901_970);
    let points = (1..).map(|index| (steps * f64::from(index)).fract() * 2.0 - 1.0).filter(|point| point.length() < 1.0);
    points.take(count as usize).for_each(|point| bodies.push(1.0 / f64::from(count), center + point, velocity, stars));
    bodies
}

/// The sum of a picture's values, and their centroid in pixels.
pub fn moments(values: impl Iterator<Item = f64>, width: u32) -> (f64, DVec2) {
    let place = |index: u32| DVec2::new((index % width).into(), (index / width).into()) + 0.5;
    let add = |(sum, moment), (value, index): (f64, u32)| (sum + value, moment + value * place(index));
    let (sum, moment) = values.zip(0..).fold((0.0, DVec2::ZERO), add);
    (sum, moment / sum)
}
