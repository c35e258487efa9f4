//! From RGB to the 4:2:0 planes that H.264 takes, with BT.709's matrix and limited range.

use glam::Vec3;
use rayon::prelude::*;

use crate::capture::image::Image;

const LUMA: Vec3 = Vec3::new(0.2126, 0.7152, 0.0722);

/// The Y plane, then U and V, of an 8-bit picture with even sides.
pub(super) fn planes(image: &Image) -> Vec<u8> {
    let (width, area) = (image.size.x as usize, image.size.x as usize * image.size.y as usize);
    let mut planes = vec![0; area * 3 / 2];
    let (luma, chroma) = planes.split_at_mut(area);
    let (blue, red) = chroma.split_at_mut(area / 4);
    let outputs = luma.par_chunks_mut(2 * width).zip(blue.par_chunks_mut(width / 2)).zip(red.par_chunks_mut(width / 2));
    outputs.zip(image.bytes.par_chunks(8 * width)).enumerate().for_each(|(row, (((luma, blue), red), two_rows))| {
        let pixels = two_rows.as_chunks::<4>().0;
        for block in 0..width / 2 {
            let mut sum = Vec3::ZERO;
            for index in [2 * block, 2 * block + 1, width + 2 * block, width + 2 * block + 1] {
                let color = Vec3::new(pixels[index][0].into(), pixels[index][1].into(), pixels[index][2].into());
                luma[index] = (16.5 + 219.0 / 255.0 * color.dot(LUMA)) as u8;
                sum += color;
            }
            // Averaging has smoothed the picture's own dither away, and faint tails would show rings of colour.
            let rounding = 128.0 + [0.125, 0.625, 0.875, 0.375][2 * (row % 2) + block % 2];
            let difference = (sum - sum.dot(LUMA)) / (1.0 - LUMA) * (112.0 / 255.0 / 4.0) + rounding;
            (blue[block], red[block]) = (difference.z as u8, difference.x as u8);
        }
    });
    planes
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::render::Encoding;

    #[test]
    fn primaries_have_the_standards_values() {
        for (color, expected) in [
            ([0, 0, 0, 255], [16, 128, 128]),
            ([255, 255, 255, 255], [235, 128, 128]),
            ([255, 0, 0, 255], [63, 102, 240]),
            ([0, 0, 255, 255], [32, 240, 117]),
        ] {
            let planes = planes(&Image { size: [2, 2].into(), encoding: Encoding::EightBits, bytes: color.repeat(4) });
            assert_eq!(planes[3..], expected);
        }
    }
}
