//! A file for each frame: PNG, OpenEXR, or a map's grid.

use std::io::{self, Seek, Write};

use exr::prelude::{SpecificChannels, Vec2, WritableImage};
use half::f16;

use super::grid::Grid;
use super::image::Image;
use super::{CaptureError, Output};
use crate::files::write_atomically;
use crate::render::{Encoding, Provenance};

/// Past this many pixels, the better compression would take longer than the picture, or hold up a page.
const LARGE: u32 = if cfg!(target_family = "wasm") { 1_000_000 } else { 40_000_000 };

/// What is known of a frame beside its pixels.
pub(super) struct FrameNotes {
    /// Its number in the whole film; `None` for a still.
    pub number: Option<u64>,
    /// For a PNG.
    pub provenance: Option<Provenance>,
    pub xmp: Option<String>,
    pub dpi: Option<f64>,
    pub grid: Grid,
}

pub(super) fn write(output: &Output, image: &Image, notes: &FrameNotes) -> Result<(), CaptureError> {
    let path = notes.number.map_or(output.path.clone(), |number| output.frame_path(number));
    let written = write_atomically(&path, |file| match image.encoding {
        Encoding::EightBits | Encoding::SixteenBits => write_png(file, image, notes),
        Encoding::Linear => write_exr(file, image),
        Encoding::Grid => notes.grid.write(file, image),
    });
    written.map_err(CaptureError::writing(&path))
}

fn write_png(file: impl Write, image: &Image, notes: &FrameNotes) -> io::Result<()> {
    let is_deep = image.encoding == Encoding::SixteenBits;
    let is_hurried = notes.number.is_some() || image.size.element_product() > LARGE;
    let mut encoder = png::Encoder::new(file, image.size.x, image.size.y);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_depth(if is_deep { png::BitDepth::Sixteen } else { png::BitDepth::Eight });
    encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    encoder.set_compression(if is_hurried { png::Compression::Fast } else { png::Compression::Balanced });
    let per_meter = notes.dpi.map(|dpi| (dpi / 0.0254).round() as u32);
    encoder.set_pixel_dims(per_meter.map(|dots| png::PixelDimensions {
        xppu: dots,
        yppu: dots,
        unit: png::Unit::Meter,
    }));
    if let Some(provenance) = &notes.provenance {
        provenance.attach(&mut encoder)?;
    }
    if let Some(xmp) = &notes.xmp {
        encoder.add_itxt_chunk("XML:com.adobe.xmp".into(), xmp.clone())?;
    }
    let mut writer = encoder.write_header()?;
    let mut stream = writer.stream_writer_with_size(1 << 20)?;
    let mut packed = Vec::new();
    for row in image.bytes.chunks(image.row_bytes()) {
        packed.clear();
        match is_deep {
            true => packed.extend(row.as_chunks::<8>().0.iter().flat_map(|p| [p[1], p[0], p[3], p[2], p[5], p[4]])),
            false => packed.extend(row.as_chunks::<4>().0.iter().flat_map(|p| [p[0], p[1], p[2]])),
        }
        stream.write_all(&packed)?;
    }
    stream.finish()?;
    Ok(writer.finish()?)
}

fn write_exr(file: impl Write + Seek, image: &Image) -> io::Result<()> {
    let (pixels, width) = (image.bytes.as_chunks::<8>().0, image.size.x as usize);
    let channels = SpecificChannels::rgb(|Vec2(x, y): Vec2<usize>| {
        let channel = |index: usize| f16::from_le_bytes(pixels[y * width + x].as_chunks::<2>().0[index]);
        (channel(0), channel(1), channel(2))
    });
    let size = (width, image.size.y as usize);
    let picture = exr::image::Image::from_encoded_channels(size, exr::image::Encoding::SMALL_LOSSLESS, channels);
    picture.write().to_buffered(file).map_err(|error| match error {
        exr::error::Error::Io(error) => error,
        other => io::Error::other(other),
    })
}
