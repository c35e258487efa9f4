//! A finished picture in memory, packed as the GPU packs it.

use glam::{UVec2, Vec3};

use crate::render::{Encoding, Tile};

pub(super) struct Image {
    pub size: UVec2,
    pub encoding: Encoding,
    /// Rows from the top, with no padding.
    pub bytes: Vec<u8>,
}

impl Image {
    pub fn black(size: UVec2, encoding: Encoding) -> Self {
        Self { size, encoding, bytes: vec![0; size.x as usize * size.y as usize * encoding.bytes()] }
    }

    pub fn row_bytes(&self) -> usize {
        self.size.x as usize * self.encoding.bytes()
    }

    fn offset(&self, pixel: UVec2) -> usize {
        pixel.y as usize * self.row_bytes() + pixel.x as usize * self.encoding.bytes()
    }

    /// Copies in a tile of a picture whose top left pixel goes at `corner`.
    pub fn paste(&mut self, corner: UVec2, tile: &Tile, bytes: &[u8]) {
        let [length, stride] = [tile.size.x, tile.stride].map(|pixels| pixels as usize * self.encoding.bytes());
        for (y, row) in (0..tile.size.y).zip(bytes.chunks(stride)) {
            let start = self.offset(corner + tile.origin + UVec2::new(0, y));
            self.bytes[start..start + length].copy_from_slice(&row[..length]);
        }
    }

    /// Paints over a pixel of an 8 or 16-bit picture, if it is inside, with an sRGB colour.
    pub fn blend(&mut self, x: i32, y: i32, color: Vec3, opacity: f32) {
        if opacity > 0.0 {
            self.mix(x, y, color, |under, over| under + (over - under) * opacity.min(1.0));
        }
    }

    /// The same, by any rule for a channel's old level and the colour's.
    pub fn mix(&mut self, x: i32, y: i32, color: Vec3, mix: impl Fn(f32, f32) -> f32) {
        if x < 0 || y < 0 || x as u32 >= self.size.x || y as u32 >= self.size.y {
            return;
        }
        let start = self.offset(UVec2::new(x as u32, y as u32));
        for (channel, over) in color.to_array().into_iter().enumerate() {
            if self.encoding == Encoding::EightBits {
                let byte = &mut self.bytes[start + channel];
                *byte = mix(f32::from(*byte), 255.0 * over).round() as u8;
                continue;
            }
            let pair = &mut self.bytes[start + 2 * channel..][..2];
            let bits = u16::from_le_bytes([pair[0], pair[1]]);
            pair.copy_from_slice(&(mix(f32::from(bits), 65_535.0 * over).round() as u16).to_le_bytes());
        }
    }
}
