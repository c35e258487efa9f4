//! The state on the GPU, where the simulation moves it and the renderer draws it.

use glam::{DVec3, Vec4};
use rayon::prelude::*;
use wgpu::Buffer;

use super::{Frame, Gpu, GpuError};
use crate::bodies::Bodies;
use crate::columns::{Column, Columns, Element, POSITION, VELOCITY, Values};
use crate::domain::Domain;

/// A buffer for each column, in input order and in the frame's units. Clones share the same buffers.
#[derive(Clone, Debug)]
pub struct BodyBuffers {
    /// `vec4f`: position and mass.
    pub(crate) positions: Buffer,
    /// `vec4f`: velocity, and in a copy for drawing the level of its step, or an atom's energy and stress.
    pub(crate) velocities: Buffer,
    /// `vec4f`, `f32` or `u32`, by the column's element.
    others: Vec<(&'static Column, Buffer)>,
    pub(crate) count: u32,
    pub(crate) frame: Frame,
    /// The box, if they are atoms.
    pub(crate) domain: Option<Domain>,
}

impl BodyBuffers {
    /// Zeroed room for the positions, velocities and `others` of `count` bodies.
    pub(crate) fn empty(
        gpu: &Gpu,
        count: usize,
        frame: Frame,
        others: impl IntoIterator<Item = &'static Column>,
    ) -> Result<Self, GpuError> {
        let room = |column: &'static Column| match column.element {
            Element::Vector => gpu.buffer::<Vec4>(column.name, column.rows(count)),
            Element::Scalar | Element::Integer => gpu.buffer::<u32>(column.name, column.rows(count)),
        };
        let others = others.into_iter().map(|column| room(column).map(|buffer| (column, buffer)));
        Ok(Self {
            positions: room(&POSITION)?,
            velocities: room(&VELOCITY)?,
            others: others.collect::<Result<_, _>>()?,
            count: count as u32,
            frame,
            domain: None,
        })
    }

    /// Zeroed room for the same columns.
    pub(crate) fn empty_twin(&self, gpu: &Gpu) -> Result<Self, GpuError> {
        Self::empty(gpu, self.count as usize, self.frame, self.others.iter().map(|&(column, _)| column))
    }

    /// Copies bodies to the GPU, in a frame fitted to them.
    pub fn upload(gpu: &Gpu, bodies: &Bodies) -> Result<Self, GpuError> {
        Self::upload_in(gpu, Frame::fitting(bodies, Default::default()), bodies, &Columns::default())
    }

    /// Copies bodies and their other columns to the GPU.
    pub(crate) fn upload_in(gpu: &Gpu, frame: Frame, bodies: &Bodies, columns: &Columns) -> Result<Self, GpuError> {
        let buffers = Self::empty(gpu, bodies.len(), frame, columns.iter().map(|(column, _)| column))?;
        buffers.write(gpu, &bodies.masses, &bodies.positions, &bodies.velocities, &[])?;
        buffers.write_columns(gpu, columns)?;
        Ok(buffers)
    }

    /// Every column, positions and velocities first.
    pub(crate) fn columns(&self) -> impl Iterator<Item = (&'static Column, &Buffer)> {
        let others = self.others.iter().map(|(column, buffer)| (*column, buffer));
        [(&POSITION, &self.positions), (&VELOCITY, &self.velocities)].into_iter().chain(others)
    }

    pub(crate) fn column(&self, wanted: &Column) -> Option<&Buffer> {
        self.columns().find(|(column, _)| column.name == wanted.name).map(|(_, buffer)| buffer)
    }

    /// A column that a force or an operator has declared.
    pub(crate) fn required_column(&self, wanted: &Column) -> Result<&Buffer, GpuError> {
        self.column(wanted).ok_or_else(|| GpuError::Rejected(format!("the state has no column `{}`", wanted.name)))
    }

    /// Replaces the positions and velocities with those of as many other bodies, given in the user's units.
    pub(crate) fn write(
        &self,
        gpu: &Gpu,
        masses: &[f64],
        positions: &[DVec3],
        velocities: &[DVec3],
        levels: &[u32],
    ) -> Result<(), GpuError> {
        let frame = self.frame;
        let place = |(&position, &mass)| frame.position_to_gpu(position).extend(frame.mass_to_gpu(mass));
        let mut packed: Vec<Vec4> = positions.par_iter().zip(masses).with_min_len(1 << 16).map(place).collect();
        gpu.write(&self.positions, &packed)?;
        let pace = |&velocity| frame.velocity_to_gpu(velocity).extend(0.0);
        velocities.par_iter().with_min_len(1 << 16).map(pace).collect_into_vec(&mut packed);
        packed.iter_mut().zip(levels).for_each(|(velocity, &level)| velocity.w = level as f32);
        gpu.write(&self.velocities, &packed)
    }

    /// Replaces the other columns, where `columns` has them.
    pub(crate) fn write_columns(&self, gpu: &Gpu, columns: &Columns) -> Result<(), GpuError> {
        self.others.iter().try_for_each(|(column, buffer)| {
            let unit = self.frame.unit(column.powers);
            match columns.get(column) {
                Some(Values::Vectors(values)) => {
                    gpu.write(buffer, &Vec::from_iter(values.iter().map(|value| (value / unit).as_vec3().extend(0.0))))
                }
                Some(Values::Scalars(values)) => {
                    gpu.write(buffer, &Vec::from_iter(values.iter().map(|value| (value / unit) as f32)))
                }
                Some(Values::Integers(values)) => gpu.write(buffer, values),
                None => Ok(()),
            }
        })
    }

    /// Copies every column over a twin's, on the GPU.
    pub(crate) fn copy_to(&self, gpu: &Gpu, twin: &Self) {
        gpu.copy(self.columns().zip(twin.columns()).map(|((_, from), (_, to))| (from, to)));
    }

    /// As [`BodyBuffers::copy_to`], but for the positions and velocities.
    pub(crate) fn copy_others_to(&self, gpu: &Gpu, twin: &Self) {
        if !self.others.is_empty() {
            gpu.copy(self.others.iter().zip(&twin.others).map(|((_, from), (_, to))| (from, to)));
        }
    }

    /// The positions in the user's units.
    pub(crate) async fn read_positions(&self, gpu: &Gpu) -> Result<Vec<DVec3>, GpuError> {
        let raw = gpu.read::<Vec4>(&self.positions, self.count as usize).await?;
        Ok(raw.iter().map(|position| self.frame.position_from_gpu(position.truncate())).collect())
    }

    /// The velocities in the user's units.
    pub(crate) async fn read_velocities(&self, gpu: &Gpu) -> Result<Vec<DVec3>, GpuError> {
        let raw = gpu.read::<Vec4>(&self.velocities, self.count as usize).await?;
        Ok(raw.iter().map(|velocity| self.frame.velocity_from_gpu(velocity.truncate())).collect())
    }

    /// One of the other columns in the user's units, if there is such a one.
    pub(crate) async fn read_column(&self, gpu: &Gpu, column: &Column) -> Result<Option<Values>, GpuError> {
        let Some(buffer) = self.column(column) else { return Ok(None) };
        let (rows, unit) = (column.rows(self.count as usize), self.frame.unit(column.powers));
        Ok(Some(match column.element {
            Element::Vector => {
                let raw = gpu.read::<Vec4>(buffer, rows).await?;
                Values::Vectors(raw.iter().map(|value| value.truncate().as_dvec3() * unit).collect())
            }
            Element::Scalar => {
                let raw = gpu.read::<f32>(buffer, rows).await?;
                Values::Scalars(raw.iter().map(|&value| f64::from(value) * unit).collect())
            }
            Element::Integer => Values::Integers(gpu.read(buffer, rows).await?),
        }))
    }

    /// All of the other columns.
    pub(crate) async fn read_columns(&self, gpu: &Gpu) -> Result<Columns, GpuError> {
        let mut columns = Vec::new();
        for &(column, _) in &self.others {
            columns.extend(self.read_column(gpu, column).await?.map(|values| (column, values)));
        }
        Ok(columns.into_iter().collect())
    }
}
