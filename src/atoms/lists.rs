//! Sorting atoms by cell, and listing each one's neighbours.

use bytemuck::{Pod, Zeroable};
use glam::{UVec3, UVec4, Vec4};
use wgpu::{Buffer, BufferUsages as Usage};

use super::{AtomBuffers, Geometry, Model, Tally, measuring, typed};
use crate::domain::Domain;
use crate::gpu::{Dispatch, Gpu, GpuError, Groups, Shader, gated, shader};

pub const MOST_NEIGHBORS: u32 = 2000;
/// A thread tries no more entries than this, since Mesa's software driver stops a longer loop.
const MOST_CANDIDATES: u32 = 30_000;
/// So many cells are allowed, however few the atoms.
const FEWEST_CELLS: u32 = 4095;
/// The cells whose starts one workgroup finds. `workgroup_scan.wgsl` takes just so many threads.
const CELL_BATCH: u32 = 256;
/// The words between two batches' counts, so that adding to one does not wait for the next.
const COUNT_STRIDE: u32 = 8;
const GRID_BYTES: u64 = 176;
/// The gate's condition, which is the first word of the [`Flags`].
const REBUILD: u32 = 1;
const LAP_WEIGHTS: [u32; 3] = [0x9e37_79b1, 0x85eb_ca77, 0xc2b2_ae3d];

/// What the buffers are sized for. It grows when the GPU asks, and has no effect on any result.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Room {
    /// The atoms, and their copies in a narrow box.
    pub entries: u32,
    pub neighbors: u32,
}

/// What the GPU has to report; see `types.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct Flags {
    pub rebuild: u32,
    pub most_neighbors: u32,
    pub most_entries: u32,
    pub runaway: u32,
    pub overlapping: u32,
    pub is_box_lost: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Layout {
    edges: [Vec4; 3],
    lap_weights: UVec3,
    atoms: u32,
    slots: u32,
    quads: u32,
    cutoff: f32,
    reach: f32,
    overlap: f32,
    volume: f32,
    padding: [u32; 2],
}

/// The distances within which atoms act on each other, are listed, and are reported as overlapping.
#[derive(Clone, Copy)]
pub struct Ranges {
    pub cutoff: f64,
    pub reach: f64,
    pub overlap: f64,
}

impl Layout {
    fn new(atoms: u32, geometry: &Geometry, ranges: Ranges, room: Room) -> Self {
        Self {
            edges: [0, 1, 2].map(|axis| geometry.edges().col(axis).as_vec3().extend(0.0)),
            lap_weights: UVec3::select(geometry.domain.periodic.into(), UVec3::ZERO, LAP_WEIGHTS.into()),
            atoms,
            slots: room.entries,
            quads: room.neighbors.div_ceil(4),
            cutoff: ranges.cutoff as f32,
            reach: ranges.reach as f32,
            overlap: ranges.overlap as f32,
            volume: geometry.domain.volume() as f32,
            padding: [0; 2],
        }
    }
}

impl Room {
    pub fn guess(atoms: usize, domain: &Domain, model: &Model) -> Self {
        let within_reach = 4.19 * model.reach().powi(3) * atoms as f64 / domain.volume();
        Self { entries: atoms as u32, neighbors: (1.15 * within_reach).clamp(8.0, 256.0) as u32 }
    }

    /// How many entries can have lists this long, which all lie in one buffer.
    pub fn most_entries(self, gpu: &Gpu) -> u64 {
        gpu.largest_buffer() / u64::from(self.neighbors.div_ceil(4)) / size_of::<UVec4>() as u64
    }

    /// Enough for what `flags` ask, with some to spare; `None` if this is enough.
    pub fn grown(self, flags: &Flags) -> Option<Self> {
        if flags.most_entries > self.entries {
            // The lists were made without the copies, so their lengths mean nothing.
            return Some(Self { entries: flags.most_entries, ..self });
        }
        (1..=MOST_NEIGHBORS)
            .contains(&flags.most_neighbors)
            .then(|| Self { neighbors: flags.most_neighbors * 17 / 16 + 2, ..self })
    }
}

pub struct Lists {
    pub room: Room,
    pub is_tilted: bool,
    pub layout: Buffer,
    pub grid: Buffer,
    pub flags: Buffer,
    /// Each entry's slot, and the places and elements in that order.
    pub slots: Buffer,
    pub sorted: Buffer,
    pub neighbors: Buffer,
    pub quad_counts: Buffer,
    /// These have a word, a vector and a tally for each slot. Only a rebuild uses them, so forces may in between.
    pub spare_words: Buffer,
    pub spare_vectors: Buffer,
    pub spare_tallies: Buffer,
    /// Fits the cells to the box.
    pub fit: Dispatch,
    /// Lists the neighbours of the anchors.
    pub restore: Vec<Dispatch>,
    /// Anchors the atoms where they are, and lists their neighbours.
    pub build: Vec<Dispatch>,
    /// Builds, if an atom has gone half the skin.
    pub when_needed: Vec<Dispatch>,
}

fn fit_shader() -> Shader {
    typed(shader!("atoms/fit")).constant("FEWEST_CELLS", FEWEST_CELLS)
}

fn sorting(shader: Shader) -> Shader {
    let shader = typed(shader).constant("CELL_BATCH", CELL_BATCH).constant("COUNT_STRIDE", COUNT_STRIDE);
    shader.constant("MOST_CANDIDATES", MOST_CANDIDATES)
}

fn bin_shader(is_anchoring: bool) -> Shader {
    sorting(shader!("atoms/bin")).constant("IS_ANCHORING", is_anchoring)
}

fn starts_shader() -> Shader {
    sorting(shader!("atoms/starts")).with(shader!("gpu/workgroup_scan"))
}

fn list_shader(has_open_edges: bool, is_tilted: bool) -> Shader {
    measuring(sorting(shader!("atoms/list")), is_tilted).constant("HAS_OPEN_EDGES", has_open_edges).trusted()
}

#[cfg(test)]
pub(super) fn shaders() -> Vec<Shader> {
    let both = [false, true].into_iter().flat_map(|is_so| [bin_shader(is_so), list_shader(is_so, is_so)]);
    both.chain([fit_shader(), starts_shader(), sorting(shader!("atoms/order"))]).collect()
}

impl Lists {
    pub fn new(
        gpu: &Gpu,
        state: &AtomBuffers,
        geometry: &Geometry,
        ranges: Ranges,
        room: Room,
    ) -> Result<Self, GpuError> {
        let (entries, quads, periodic) = (room.entries as usize, room.neighbors.div_ceil(4), geometry.domain.periodic);
        // The largest comes first, so that too many atoms are refused before anything else is made.
        let neighbors = gpu.buffer::<UVec4>("neighbour lists", entries.saturating_mul(quads as usize))?;
        let layout = gpu.uniform("layout of atoms", &Layout::new(state.count, geometry, ranges, room))?;
        let grid = gpu.allocate("grid", GRID_BYTES, Usage::STORAGE | Usage::UNIFORM)?;
        let flags = gpu.buffer::<Flags>("flags", 1)?;
        let cells = (room.entries.max(FEWEST_CELLS) + 1).next_multiple_of(CELL_BATCH);
        let (bins, starts) =
            (gpu.buffer::<[u32; 2]>("bins", cells as usize)?, gpu.buffer::<u32>("cells", cells as usize)?);
        let batch_counts = gpu.buffer::<u32>("batches of cells", (cells / CELL_BATCH * COUNT_STRIDE) as usize)?;
        let (words, vectors) = (|label| gpu.buffer::<u32>(label, entries), |label| gpu.buffer::<UVec4>(label, entries));
        let (slots, links, quad_counts) = (words("slots")?, words("links")?, words("neighbour counts")?);
        let (sorted, sorted_anchors) = (vectors("sorted places")?, vectors("sorted anchors")?);
        let binned = gpu.buffer::<Tally>("tallies", entries)?;

        let plan = |shader: Shader, buffers: &[&Buffer], items: u32| {
            Ok::<_, GpuError>(
                gpu.kernel(&shader)?.dispatch(gpu, buffers, Groups::covering(items, 256))?.in_stage("sort"),
            )
        };
        let fit = plan(fit_shader(), &[&layout, &state.strain, &grid, &flags], 1)?;
        let binning =
            [&layout, &grid, &state.places, &state.anchors, &state.images, &bins, &links, &batch_counts, &binned];
        let ordering = [&grid, &binned, &bins, &links, &starts, &batch_counts, &slots, &sorted_anchors, &sorted];
        let listing = [&layout, &grid, &starts, &sorted_anchors, &neighbors, &quad_counts, &flags];
        let is_tilted = geometry.domain.is_tilted();
        let list = gpu.kernel(&list_shader(periodic.contains(&false), is_tilted))?;
        let list = list.dispatch(gpu, &listing, Groups::covering(room.entries, 64))?.in_stage("list");
        let rest = [
            plan(starts_shader(), &[&grid, &batch_counts, &bins, &starts], cells)?,
            plan(sorting(shader!("atoms/order")), &ordering, room.entries)?,
            list.costing(4.0 * f64::from(room.entries) * f64::from(room.neighbors)),
        ];
        let from = |is_anchoring| {
            let bin = plan(bin_shader(is_anchoring), &binning, room.entries)?;
            Ok::<_, GpuError>([&[bin][..], &rest].concat())
        };
        let (restore, build) = (from(false)?, from(true)?);

        Ok(Self {
            when_needed: gated(gpu, build.iter().map(|dispatch| dispatch.clone().only_if(REBUILD)).collect(), &flags)?,
            is_tilted,
            room,
            layout,
            grid,
            flags,
            slots,
            sorted,
            neighbors,
            quad_counts,
            spare_words: links,
            spare_vectors: sorted_anchors,
            spare_tallies: binned,
            fit,
            restore,
            build,
        })
    }

    /// Takes on another box with the same periodic edges.
    pub fn reshape(&self, gpu: &Gpu, atoms: u32, geometry: &Geometry, ranges: Ranges) -> Result<(), GpuError> {
        gpu.write(&self.layout, &[Layout::new(atoms, geometry, ranges, self.room)])
    }

    /// What has been reported since the last call.
    pub async fn take_flags(&self, gpu: &Gpu) -> Result<Flags, GpuError> {
        let flags = gpu.read(&self.flags, 1).await?[0];
        gpu.write(&self.flags, &[Flags::default()]).map(|()| flags)
    }
}

#[test]
fn structs_match_their_wgsl_layouts() {
    use super::state::Strain;
    use crate::gpu::layout::{assert_layout, of_struct};
    assert_layout!(fit_shader(), Layout { edges, lap_weights, atoms, slots, quads, cutoff, reach, overlap, volume });
    assert_layout!(fit_shader(), Flags { rebuild, most_neighbors, most_entries, runaway, overlapping, is_box_lost });
    assert_layout!(fit_shader(), Strain { total, work });
    assert_eq!(of_struct(&fit_shader(), "Grid").0 as u64, GRID_BYTES);
    assert_eq!(of_struct(&fit_shader(), "Entry").0, size_of::<Tally>(), "they share a buffer");
}
