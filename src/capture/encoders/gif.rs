//! A looping GIF, with a palette for each frame.
//!
//! The usual quantizers spend their colours where the pixels are, which here is on black sky. This
//! median cut weighs each colour by the square root of its count, so small bright cores get theirs.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};

use glam::Vec3;
use tempfile::NamedTempFile;

use super::{Encoder, FrameNotes, Part};
use crate::capture::image::Image;
use crate::capture::{CaptureError, Output};
use crate::files;

/// Browsers slow down a GIF that is faster than this.
const FASTEST: f64 = 50.0;

pub(super) struct Gif {
    encoder: gif::Encoder<BufWriter<File>>,
    temporary: NamedTempFile,
    path: PathBuf,
    fps: f64,
    frames: u32,
}

impl Gif {
    pub fn new(output: &Output, fps: f64) -> Result<Self, CaptureError> {
        if fps > FASTEST {
            return Err(CaptureError::Refused(format!("a GIF plays at most {FASTEST} frames a second; give --fps 25")));
        }
        let start = || {
            let temporary = files::temporary_for(&output.path)?;
            let file = BufWriter::new(temporary.as_file().try_clone()?);
            let mut encoder =
                gif::Encoder::new(file, output.size[0] as u16, output.size[1] as u16, &[]).map_err(io::Error::other)?;
            encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
            Ok(Self { encoder, temporary, path: output.path.clone(), fps, frames: 0 })
        };
        start().map_err(CaptureError::writing(&output.path))
    }
}

impl Encoder for Gif {
    fn write(&mut self, image: &Image, notes: &FrameNotes) -> Result<(), CaptureError> {
        let (palette, indices) = quantize(image.bytes.as_chunks::<4>().0);
        let mut frame =
            gif::Frame::from_palette_pixels(image.size.x as u16, image.size.y as u16, indices, palette, None);
        // Delays are whole hundredths of a second, so they vary to keep the film's length.
        let hundredths = |frames: u64| (100.0 * frames as f64 / self.fps).round();
        let number = notes.number.unwrap_or(0);
        frame.delay = (hundredths(number + 1) - hundredths(number)) as u16;
        self.encoder.write_frame(&frame).map_err(io::Error::other).map_err(CaptureError::writing(&self.path))?;
        self.frames += 1;
        Ok(())
    }

    fn finish(self: Box<Self>) -> Result<(), CaptureError> {
        if self.frames == 0 {
            return Ok(());
        }
        let Self { encoder, temporary, path, .. } = *self;
        let flushed = encoder.into_inner().map_err(io::Error::other).and_then(|mut file| file.flush());
        flushed.and_then(|()| files::finish(temporary, &path)).map_err(CaptureError::writing(&path))
    }
}

/// A reader that leaves each frame packed.
fn packed_frames(path: &Path) -> io::Result<gif::Decoder<BufReader<File>>> {
    let mut options = gif::DecodeOptions::new();
    options.skip_frame_decoding(true);
    options.set_memory_limit(gif::MemoryLimit::Unlimited);
    options.read_info(BufReader::new(File::open(path)?)).map_err(io::Error::other)
}

/// A GIF's size, and the whole frames that it starts with.
pub(super) fn measure(path: &Path) -> Option<([u32; 2], u64)> {
    let mut decoder = packed_frames(path).ok()?;
    let size = [decoder.width(), decoder.height()].map(u32::from);
    Some((size, std::iter::from_fn(|| decoder.read_next_frame().ok()?.map(drop)).count() as u64))
}

pub(super) fn join(parts: &[Part], path: &Path) -> io::Result<()> {
    let mut decoders = parts.iter().map(|part| packed_frames(part.path)).collect::<io::Result<Vec<_>>>()?;
    let (width, height) = decoders.first().map_or((0, 0), |first| (first.width(), first.height()));
    files::write_atomically(path, move |out| {
        let mut encoder = gif::Encoder::new(out, width, height, &[]).map_err(io::Error::other)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
        for (decoder, part) in decoders.iter_mut().zip(parts) {
            for _ in 0..part.frames {
                let frame = decoder.read_next_frame().map_err(io::Error::other)?.ok_or(io::ErrorKind::UnexpectedEof)?;
                encoder.write_lzw_pre_encoded_frame(frame).map_err(io::Error::other)?;
            }
        }
        encoder.into_inner().map(drop).map_err(io::Error::other)
    })
}

/// The colours that agree in the top six bits of each channel.
#[derive(Clone, Copy, Default)]
struct Bin {
    index: usize,
    color: Vec3,
    weight: f32,
}

fn bin_of(pixel: &[u8; 4]) -> usize {
    pixel[..3].iter().fold(0, |index, channel| index << 6 | usize::from(channel >> 2))
}

/// The weighted mean of some bins, and their summed squared distance from it in each channel.
fn mean_and_spread(bins: &[Bin]) -> (Vec3, Vec3) {
    let mean =
        bins.iter().map(|bin| bin.color * bin.weight).sum::<Vec3>() / bins.iter().map(|bin| bin.weight).sum::<f32>();
    (mean, bins.iter().map(|bin| (bin.color - mean) * (bin.color - mean) * bin.weight).sum())
}

/// A palette of up to 256 colours, and each pixel's place in it.
fn quantize(pixels: &[[u8; 4]]) -> (Vec<u8>, Vec<u8>) {
    let mut sums = vec![[0u64; 4]; 1 << 18];
    for pixel in pixels {
        let sum = &mut sums[bin_of(pixel)];
        sum.iter_mut().zip([pixel[0], pixel[1], pixel[2], 1]).for_each(|(sum, value)| *sum += u64::from(value));
    }
    let bin = |(index, &[red, green, blue, count]): (usize, &[u64; 4])| {
        let color = Vec3::new(red as f32, green as f32, blue as f32) / count as f32;
        (count > 0).then(|| Bin { index, color, weight: (count as f32).sqrt() })
    };
    // The darkest bin is kept apart, so that the sky is the same black in every frame.
    let bins: Vec<Bin> = sums.iter().enumerate().skip(1).filter_map(bin).collect();
    let measured = |bins: Vec<Bin>| (mean_and_spread(&bins), bins);
    let mut boxes = Vec::from_iter((!bins.is_empty()).then(|| measured(bins)));
    while boxes.len() < 255 {
        let spread = |index: &usize| boxes[*index].0.1.max_element();
        let divisible = (0..boxes.len()).filter(|index| boxes[*index].1.len() > 1);
        let Some(widest) = divisible.max_by(|a, b| spread(a).total_cmp(&spread(b))) else {
            break;
        };
        let ((mean, spread), mut lower) = boxes.swap_remove(widest);
        let channel = spread.max_position();
        lower.sort_by(|a, b| a.color[channel].total_cmp(&b.color[channel]));
        let upper =
            lower.split_off(lower.partition_point(|bin| bin.color[channel] < mean[channel]).clamp(1, lower.len() - 1));
        boxes.extend([measured(lower), measured(upper)]);
    }
    let mut places = vec![0; sums.len()];
    (1..=255).zip(&boxes).for_each(|(place, (_, bins))| bins.iter().for_each(|bin| places[bin.index] = place));
    let colors = boxes.iter().flat_map(|((mean, _), _)| mean.round().to_array().map(|channel| channel as u8));
    ([0; 3].into_iter().chain(colors).collect(), pixels.iter().map(|pixel| places[bin_of(pixel)]).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_bright_core_keeps_its_colours_on_a_wide_black_sky() {
        let core =
            (0..=255u8).flat_map(|level| [[level, level / 2, level / 3, 255], [level / 2, level / 2, level, 255]]);
        let pixels: Vec<[u8; 4]> = std::iter::repeat_n([0, 0, 0, 255], 500_000).chain(core).collect();
        let (palette, indices) = quantize(&pixels);
        for (pixel, index) in pixels.iter().zip(indices) {
            let color = &palette[3 * usize::from(index)..][..3];
            assert!(color.iter().zip(pixel).all(|(a, b)| a.abs_diff(*b) <= 4), "{pixel:?} became {color:?}");
        }
    }
}
