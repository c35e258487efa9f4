//! Cutting a picture into tiles that fit the adapter's buffers.

use bytemuck::{Pod, Zeroable};
use glam::UVec2;

use crate::gpu::{Gpu, Groups};

/// The most samples along each side of a finished pixel.
pub const MOST_SUPERSAMPLING: u32 = 4;

/// A tile's longest side, in samples. Every adapter with compute shaders has textures this large.
const LONGEST_TILE: u32 = 4096;
/// A 4K frame is one tile where the buffers allow it, and takes about 700 MB.
const MOST_SAMPLES: u64 = 4096 * 2304;
/// Two planes of four channels, a third more for the pyramid's upper levels, and some for its margins.
const BYTES_PER_SAMPLE: u64 = 48;
/// The longest side of the small whole picture that a tiled one takes its bloom from.
const OVERVIEW_SIDE: f64 = 1024.0;

/// The part of a picture that is being drawn, in finished pixels; see `tile.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Tile {
    pub(super) picture: UVec2,
    pub(crate) origin: UVec2,
    pub(crate) size: UVec2,
    pub(super) supersample: u32,
    /// Pixels from one row of the output to the next.
    pub(crate) stride: u32,
}

impl Tile {
    fn new(picture: UVec2, origin: UVec2, size: UVec2, supersample: u32) -> Self {
        // A copy into a texture needs rows that are multiples of 256 bytes.
        Self { picture, origin, size, supersample, stride: size.x.next_multiple_of(64) }
    }

    pub(super) fn whole(picture: UVec2) -> Self {
        Self::new(picture, UVec2::ZERO, picture, 1)
    }

    /// The length of its output, with the padding of each row.
    pub(crate) fn bytes(&self, pixel_bytes: usize) -> u64 {
        u64::from(self.stride) * u64::from(self.size.y) * pixel_bytes as u64
    }

    /// The whole of this tile's picture, shrunk to fit in this tile's samples.
    pub(super) fn overview(&self) -> Self {
        let picture = self.picture.as_dvec2();
        let scale = (self.samples().as_dvec2().min(OVERVIEW_SIDE * glam::DVec2::ONE) / picture).min_element();
        Self::whole((picture * scale).round().as_uvec2().clamp(UVec2::ONE, self.samples()))
    }

    pub(super) fn samples(&self) -> UVec2 {
        self.size * self.supersample
    }
}

/// The most samples that one tile may have on this adapter.
pub(super) fn tile_budget(gpu: &Gpu) -> u64 {
    MOST_SAMPLES.min(gpu.largest_buffer() / BYTES_PER_SAMPLE)
}

/// Tiles of at most `budget` samples that cover a picture. None is larger than the first.
pub(super) fn cut(picture: UVec2, supersample: u32, budget: u64) -> Vec<Tile> {
    let even_share = |length: u32, most: u32| length.div_ceil(length.div_ceil(most.max(1)));
    let width = even_share(picture.x, LONGEST_TILE / supersample);
    let rows = budget / u64::from(width * supersample * supersample);
    let size = UVec2::new(width, even_share(picture.y, rows.min(u64::from(LONGEST_TILE / supersample)) as u32));
    let steps = |length: u32, step: u32| (0..length).step_by(step as usize);
    let origins = steps(picture.y, size.y).flat_map(|y| steps(picture.x, size.x).map(move |x| UVec2::new(x, y)));
    origins.map(|origin| Tile::new(picture, origin, size.min(picture - origin), supersample)).collect()
}

/// The workgroups of a shader that has a thread for each pixel.
pub(super) fn over_pixels(size: UVec2) -> Groups {
    Groups([size.x.div_ceil(16), size.y.div_ceil(8), 1])
}
