//! The dispatches of a run of atoms, planned once for a size of lists.

use std::ops::Range;

use glam::{Vec3, Vec4};
use wgpu::{Buffer, BufferUsages as Usage};

use super::drive::{self, Drive};
use super::forces::{self, Forces};
use super::lists::Lists;
use super::sums::{self, BATCH, BatchSums};
use super::{AtomBuffers, Driving, Flags, Geometry, Model, Room, STEPS_BETWEEN_MOVES, Sums, Tally};
use crate::gpu::{Dispatch, Gpu, GpuError, Groups, StageTime, shader};

pub struct Plan {
    pub(super) state: AtomBuffers,
    pub(super) lists: Lists,
    pub(super) forces: Forces,
    model: Model,
    /// Those of a batch's first step, which settles another step's kick, and of the rest.
    drives: [Buffer; 2],
    moves: [Dispatch; 2],
    steps: Buffer,
    tick: Dispatch,
    batches: Buffer,
    /// Adds up the atoms, with the kick that the second drive owes them.
    sum: Dispatch,
    rescale: [Dispatch; 2],
}

impl Plan {
    pub fn new(
        gpu: &Gpu,
        state: &AtomBuffers,
        geometry: &Geometry,
        model: &Model,
        room: Room,
    ) -> Result<Self, GpuError> {
        Self::with_lanes(gpu, state, geometry, model, room, forces::lanes(gpu, state.count))
    }

    pub(super) fn with_lanes(
        gpu: &Gpu,
        state: &AtomBuffers,
        geometry: &Geometry,
        model: &Model,
        room: Room,
        lanes: u32,
    ) -> Result<Self, GpuError> {
        let lists = Lists::new(gpu, state, geometry, model.ranges(), room)?;
        let forces = Forces::new(gpu, &lists, &model.interatomic.law, lanes)?;
        let drives = [gpu.uniform("drive", &Drive::default())?, gpu.uniform("drive", &Drive::default())?];
        let steps = gpu.allocate("steps", 4, Usage::STORAGE | Usage::UNIFORM | Usage::COPY_DST)?;
        let batches = gpu.buffer::<BatchSums>("sums", state.count.div_ceil(BATCH) as usize)?;
        let (one, energy_before) = (Groups([1; 3]), gpu.buffer::<f32>("energy", 1)?);
        let moving = |drive: &Buffer| {
            let buffers = [
                &[&lists.layout, &lists.grid, drive, &steps, &state.places, &state.velocities, &state.anchors][..],
                &[&state.images, &lists.slots, &forces.forces, &lists.sorted, &lists.flags],
            ];
            let groups = Groups::covering(state.count, 256);
            Ok::<_, GpuError>(
                gpu.kernel(&drive::move_shader())?.dispatch(gpu, &buffers.concat(), groups)?.in_stage("move"),
            )
        };
        let rescaling = |is_after| {
            let buffers = [&lists.grid, &drives[1], &steps, &batches, &state.strain, &energy_before];
            gpu.kernel(&drive::rescale_shader(is_after))?.dispatch(gpu, &buffers, one)
        };
        let summed = [
            &[&lists.layout, &drives[1], &state.velocities, &state.anchors][..],
            &[&lists.slots, &forces.forces, &lists.spare_tallies, &batches],
        ];
        Ok(Self {
            moves: [moving(&drives[0])?, moving(&drives[1])?],
            tick: gpu.kernel(&shader!("atoms/tick"))?.dispatch(gpu, &[&steps], one)?,
            sum: gpu.kernel(&sums::shader())?.dispatch(gpu, &summed.concat(), Groups::covering(state.count, BATCH))?,
            rescale: [rescaling(false)?, rescaling(true)?],
            state: state.clone(),
            model: model.clone(),
            lists,
            forces,
            drives,
            steps,
            batches,
        })
    }

    pub fn room(&self) -> Room {
        self.lists.room
    }

    /// The work of a step that rebuilds its lists.
    pub fn cost(&self) -> f64 {
        self.lists.build.iter().chain(&self.forces.work).map(Dispatch::cost).sum()
    }

    /// Finds all that follows from the state: the cells, the lists and the forces.
    pub async fn refresh(&self, gpu: &Gpu) -> Result<Flags, GpuError> {
        gpu.run([&self.lists.fit].into_iter().chain(&self.lists.restore).chain(&self.forces.work)).await?;
        self.lists.take_flags(gpu).await
    }

    fn set_drives(&self, gpu: &Gpu, driving: &Driving, dt: f64, owed: f64) -> Result<(), GpuError> {
        let later = driving.drive(&self.model.interatomic.law, dt);
        let mut first = later;
        first.owed = owed as f32;
        gpu.write(&self.drives[0], &[first])?;
        gpu.write(&self.drives[1], &[later])
    }

    /// Takes the steps with these numbers. The box moves only if they are `whole`, and not cut short to be looked at.
    pub async fn advance(
        &self,
        gpu: &Gpu,
        driving: &Driving,
        numbers: Range<u64>,
        [owed, dt]: [f64; 2],
        are_whole: bool,
    ) -> Result<Flags, GpuError> {
        self.set_drives(gpu, driving, dt, owed)?;
        gpu.write(&self.steps, &[numbers.start as u32])?;
        let (lists, forces, is_random) = (&self.lists, &self.forces, driving.settings.held_temperature().is_some());
        let rest =
            Vec::from_iter(is_random.then_some(&self.tick).into_iter().chain(&lists.when_needed).chain(&forces.work));
        let mut of_box = vec![&forces.tally, &self.sum, &self.rescale[0], &lists.fit];
        of_box.extend(lists.build.iter().chain(&forces.work).chain([&forces.tally, &self.sum, &self.rescale[1]]));
        let (first, drives_box) = (numbers.start, are_whole && driving.settings.drives_box());
        let step = |number: u64| {
            let of_box = if drives_box && (number + 1).is_multiple_of(STEPS_BETWEEN_MOVES) { &of_box[..] } else { &[] };
            [&self.moves[usize::from(number > first)]].into_iter().chain(rest.iter().chain(of_box).copied())
        };
        gpu.run(numbers.flat_map(step)).await?;
        lists.take_flags(gpu).await
    }

    pub async fn sums(&self, gpu: &Gpu, owed: f64) -> Result<Sums, GpuError> {
        let mut drive = Drive::default();
        drive.owed = owed as f32;
        gpu.write(&self.drives[1], &[drive])?;
        gpu.run([&self.forces.tally, &self.sum]).await?;
        Ok(Sums::of(&gpu.read(&self.batches, self.state.count.div_ceil(BATCH) as usize).await?))
    }

    /// Each entry's slot. The atoms themselves come first.
    pub async fn slots(&self, gpu: &Gpu) -> Result<Vec<u32>, GpuError> {
        gpu.read(&self.lists.slots, self.room().entries as usize).await
    }

    async fn by_row<T: bytemuck::Pod>(&self, gpu: &Gpu, by_slot: &Buffer) -> Result<Vec<T>, GpuError> {
        let (slots, values) = (self.slots(gpu).await?, gpu.read::<T>(by_slot, self.room().entries as usize).await?);
        Ok(slots[..self.state.count as usize].iter().map(|&slot| values[slot as usize]).collect())
    }

    pub async fn forces(&self, gpu: &Gpu) -> Result<Vec<Vec3>, GpuError> {
        Ok(self.by_row::<Vec4>(gpu, &self.forces.forces).await?.into_iter().map(Vec4::truncate).collect())
    }

    pub async fn tallies(&self, gpu: &Gpu) -> Result<Vec<Tally>, GpuError> {
        gpu.run([&self.forces.tally]).await?;
        self.by_row(gpu, &self.lists.spare_tallies).await
    }

    /// The time of each stage of a step that rebuilds its lists. The state is left changed.
    pub async fn profile(&self, gpu: &Gpu, driving: &Driving) -> Result<Vec<StageTime>, GpuError> {
        self.set_drives(gpu, driving, 0.0, 0.0)?;
        gpu.profile([&self.moves[0]].into_iter().chain(&self.lists.build).chain(&self.forces.work)).await
    }
}
