//! Sorting atoms by cell, and listing each one's neighbours.

use bytemuck::{Pod, Zeroable};
use glam::{UVec3, UVec4, Vec4};
use wgpu::{Buffer, BufferUsages as Usage};

use super::{AtomBuffers, Geometry, Model, Tally, typed};
use crate::gpu::{Dispatch, Gpu, GpuError, Groups, Shader, gated, scan, shader};

pub const MOST_NEIGHBORS: u32 = 2000;
/// A thread tries no more entries than this, since Mesa's software driver stops a longer loop.
const MOST_CANDIDATES: u32 = 30_000;
/// So many cells are allowed, however few the atoms.
const FEWEST_CELLS: u32 = 4095;
const GRID_BYTES: u64 = 176;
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
    pub fn guess(atoms: usize, geometry: &Geometry, model: &Model) -> Self {
        let within_reach = 4.19 * model.reach().powi(3) * atoms as f64 / geometry.domain.volume();
        Self { entries: atoms as u32, neighbors: (1.15 * within_reach).clamp(8.0, 256.0) as u32 }
    }

    /// Enough for what `flags` ask, with some to spare; `None` if this is enough.
    pub fn grown(self, flags: &Flags) -> Option<Self> {
        if flags.most_entries > self.entries {
            // The lists were made without the copies, so their lengths mean nothing.
            return Some(Self { entries: flags.most_entries, ..self });
        }
        (1..=MOST_NEIGHBORS)
            .contains(&flags.most_neighbors)
            .then(|| Self { neighbors: flags.most_neighbors * 9 / 8, ..self })
    }
}

pub struct Lists {
    pub room: Room,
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
    pub anchor: Dispatch,
    /// Lists the neighbours of the anchors.
    pub build: Vec<Dispatch>,
    /// Anchors and builds, if an atom has gone half the skin.
    pub when_needed: Vec<Dispatch>,
}

fn fit_shader() -> Shader {
    typed(shader!("atoms/fit")).constant("FEWEST_CELLS", FEWEST_CELLS)
}

fn entry_shader(shader: Shader) -> Shader {
    typed(shader).with(shader!("atoms/entry")).constant("MOST_CANDIDATES", MOST_CANDIDATES)
}

fn list_shader(has_open_edges: bool) -> Shader {
    let shader = typed(shader!("atoms/list")).constant("MOST_CANDIDATES", MOST_CANDIDATES);
    shader.constant("HAS_OPEN_EDGES", has_open_edges).trusted()
}

#[cfg(test)]
pub(super) fn shaders() -> Vec<Shader> {
    let [count, order] = [shader!("atoms/count"), shader!("atoms/order")].map(entry_shader);
    let [anchor, scatter] = [shader!("atoms/anchor"), shader!("atoms/scatter")].map(typed);
    vec![fit_shader(), shader!("atoms/clear"), anchor, count, scatter, order, list_shader(false), list_shader(true)]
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
        let cells = room.entries.max(FEWEST_CELLS) + 1;
        let (starts, total) = (gpu.buffer::<u32>("cells", cells as usize)?, gpu.buffer::<u32>("entries", 1)?);
        let (words, vectors) = (|label| gpu.buffer::<u32>(label, entries), |label| gpu.buffer::<UVec4>(label, entries));
        let (slots, members, quad_counts) = (words("slots")?, words("members")?, words("neighbour counts")?);
        let (sorted, sorted_anchors) = (vectors("sorted places")?, vectors("sorted anchors")?);
        let ranks = gpu.buffer::<Tally>("tallies", entries)?;

        let plan = |shader: Shader, buffers: &[&Buffer], items: u32| {
            Ok::<_, GpuError>(
                gpu.kernel(&shader)?.dispatch(gpu, buffers, Groups::covering(items, 256))?.in_stage("sort"),
            )
        };
        let of_entries = |shader: Shader, more: &[&Buffer]| {
            let shared = [&layout, &grid, &state.places, &state.anchors, &state.images];
            plan(entry_shader(shader), &[&shared[..], more].concat(), room.entries)
        };
        let fit = plan(fit_shader(), &[&layout, &state.strain, &grid, &flags], 1)?;
        let anchor = plan(typed(shader!("atoms/anchor")), &[&layout, &state.places, &state.anchors], state.count)?;
        let mut build = vec![
            plan(shader!("atoms/clear"), &[&starts], cells)?,
            of_entries(shader!("atoms/count"), &[&starts, &ranks])?,
        ];
        build.extend(scan(gpu, &starts, &total, cells)?.into_iter().map(|dispatch| dispatch.in_stage("sort")));
        build.push(plan(typed(shader!("atoms/scatter")), &[&grid, &ranks, &starts, &members], room.entries)?);
        build.push(of_entries(shader!("atoms/order"), &[&starts, &members, &slots, &sorted_anchors, &sorted])?);
        let listed = [&layout, &grid, &starts, &sorted_anchors, &neighbors, &quad_counts, &flags];
        let list = gpu.kernel(&list_shader(periodic.contains(&false)))?;
        let list = list.dispatch(gpu, &listed, Groups::covering(room.entries, 64))?.in_stage("list");
        build.push(list.costing(4.0 * f64::from(room.entries) * f64::from(room.neighbors)));

        let when_needed = [&anchor].into_iter().chain(&build).map(|dispatch| dispatch.clone().only_if(1)).collect();
        Ok(Self {
            when_needed: gated(gpu, when_needed, &flags)?,
            room,
            layout,
            grid,
            flags,
            slots,
            sorted,
            neighbors,
            quad_counts,
            spare_words: members,
            spare_vectors: sorted_anchors,
            spare_tallies: ranks,
            fit,
            anchor,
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
}
