//! A series of snapshots, with the moment on show.

use super::RunError;
use crate::bodies::Bodies;
use crate::columns::{BIRTH_TIME, Columns, Values};
use crate::domain::Domain;
use crate::gpu::{BodyBuffers, Frame, Gpu};
use crate::playback::Playback;

pub(super) struct Recording {
    gpu: Gpu,
    pub playback: Playback,
    pub bodies: Bodies,
    pub columns: Columns,
    pub buffers: BodyBuffers,
}

impl Recording {
    pub fn new(gpu: &Gpu, mut playback: Playback) -> Result<Self, RunError> {
        let (bodies, columns) = playback.bodies_at(*playback.span().start())?;
        let (frame, mut room) = (Frame::fitting(playback.roster(), Default::default()), columns.clone());
        if playback.has_births() && room.get(&BIRTH_TIME).is_none() {
            room.set(&BIRTH_TIME, Values::zeros(BIRTH_TIME.element, bodies.len()));
        }
        // Gravity sets a frame's speed, and atoms have none.
        let frame =
            if bodies.units.is_atomic() { Frame { speed: 1.0, mass: bodies.total_mass(), ..frame } } else { frame };
        let buffers = BodyBuffers::upload_in(gpu, frame, &bodies, &room)?;
        let mut recording = Self { gpu: gpu.clone(), playback, bodies, columns, buffers };
        recording.wrap_atoms().map(|()| recording)
    }

    /// Atoms are drawn inside the periodic faces of their box.
    fn wrap_atoms(&mut self) -> Result<(), RunError> {
        self.buffers.domain = Domain::of(&self.columns);
        let (Some(wrap), bodies) = (self.buffers.domain.map(|domain| domain.wrapper()), &self.bodies) else {
            return Ok(());
        };
        let positions = Vec::from_iter(bodies.positions.iter().map(|&position| wrap(position).0));
        Ok(self.buffers.write(&self.gpu, &bodies.masses, &positions, &bodies.velocities, &[])?)
    }

    /// Shows the moment that is nearest to `time`.
    pub fn go_to(&mut self, time: f64) -> Result<(), RunError> {
        let (first, last) = self.playback.span().into_inner();
        if time.clamp(first, last) != self.bodies.time {
            (self.bodies, self.columns) = self.playback.bodies_at(time)?;
            let Bodies { masses, positions, velocities, .. } = &self.bodies;
            self.buffers.write(&self.gpu, masses, positions, velocities, &[])?;
            self.buffers.write_columns(&self.gpu, &self.columns)?;
            if let (None, Some(births)) = (self.columns.get(&BIRTH_TIME), self.buffers.column(&BIRTH_TIME)) {
                self.gpu.write(births, &vec![0f32; masses.len()])?;
            }
            self.wrap_atoms()?;
        }
        Ok(())
    }
}
