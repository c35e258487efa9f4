//! Pictures that users bring: a photograph of the sky to set a run against, or one for a lesson's page.

mod fits;
#[cfg(test)]
mod tests;

use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;

use glam::{DMat2, DVec2, Vec3};
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbaImage};
use serde::{Deserialize, Serialize};

use crate::files::Files;

/// A larger picture is shrunk to this, which every adapter can show.
const LARGEST_SIDE: u32 = 2048;
const MOST_PIXELS: u64 = 150_000_000;
const LARGEST_FILE: usize = 1_000_000_000;

/// Why a file cannot be shown.
#[derive(Debug, thiserror::Error)]
pub enum PhotographError {
    #[error("it cannot be read: {0}")]
    Io(#[from] std::io::Error),
    #[error("it is not a PNG, JPEG or FITS picture; save it as one of those")]
    Unknown,
    #[error("it is damaged or cut short ({0}); fetch or save it again")]
    Damaged(String),
    #[error("it is past the limit of 150 million pixels and 1 GB; crop or shrink it")]
    TooLarge,
    #[error("this FITS file has no image with any values in it")]
    Empty,
}

impl From<image::ImageError> for PhotographError {
    fn from(error: image::ImageError) -> Self {
        match error {
            image::ImageError::Limits(_) => Self::TooLarge,
            other => Self::Damaged(other.to_string()),
        }
    }
}

/// A picture in sRGB.
#[derive(Clone, Debug, PartialEq)]
pub struct Photograph {
    pixels: RgbaImage,
    /// The arcseconds across it, if its file says.
    pub angle: Option<f64>,
}

impl Photograph {
    /// Whether a file starts as a PNG or a JPEG does, or is FITS with an image in it.
    pub fn is_at(files: &Files, path: &Path) -> bool {
        let is_common = |head: Vec<u8>| matches!(image::guess_format(&head), Ok(ImageFormat::Png | ImageFormat::Jpeg));
        files.is_file(path) && (files.head(path, 16).is_ok_and(is_common) || fits::has_image(files, path))
    }

    pub fn read(files: &Files, path: &Path) -> Result<Self, PhotographError> {
        let bytes = files.head(path, LARGEST_FILE + 1)?;
        if bytes.len() > LARGEST_FILE { Err(PhotographError::TooLarge) } else { Self::decode(&bytes) }
    }

    pub fn decode(bytes: &[u8]) -> Result<Self, PhotographError> {
        let (image, angle) = match image::guess_format(bytes) {
            Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg)) => {
                let mut decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder()?;
                let ((width, height), orientation) = (decoder.dimensions(), decoder.orientation()?);
                if u64::from(width) * u64::from(height) > MOST_PIXELS {
                    return Err(PhotographError::TooLarge);
                }
                let mut image = DynamicImage::from(DynamicImage::from_decoder(decoder)?.into_rgba8());
                image.apply_orientation(orientation);
                (image.into_rgba8(), None)
            }
            _ => fits::decode(bytes)?,
        };
        if image.is_empty() {
            Err(PhotographError::Empty)
        } else {
            Ok(Self { pixels: image, angle }.within(LARGEST_SIDE))
        }
    }

    /// Shrunk if need be, so that neither side is longer than this.
    pub fn within(self, largest: u32) -> Self {
        let longer = self.size()[0].max(self.size()[1]);
        let [width, height] =
            self.size().map(|side| (u64::from(side) * u64::from(largest)).div_ceil(longer.into()) as u32);
        if longer > largest {
            Self { pixels: image::imageops::thumbnail(&self.pixels, width, height), ..self }
        } else {
            self
        }
    }

    /// From four bytes for each pixel, in rows from the top.
    pub fn of_pixels([width, height]: [u32; 2], bytes: Vec<u8>) -> Self {
        Self { pixels: RgbaImage::from_raw(width, height, bytes).unwrap_or_else(|| RgbaImage::new(1, 1)), angle: None }
    }

    pub fn size(&self) -> [u32; 2] {
        self.pixels.dimensions().into()
    }

    /// Red, green, blue and opacity, in rows from the top.
    pub fn bytes(&self) -> &[u8] {
        &self.pixels
    }

    pub fn to_png(&self) -> Vec<u8> {
        let mut file = Vec::new();
        // Writing to memory cannot fail.
        let _ = self.pixels.write_with_encoder(image::codecs::png::PngEncoder::new(&mut file));
        file
    }

    /// The colour at these fractions across and down, over black; `None` outside it.
    pub fn color_at(&self, place: DVec2) -> Option<Vec3> {
        let [red, green, blue, opacity] =
            image::imageops::sample_bilinear(&self.pixels, place.x as f32, place.y as f32)?.0.map(f32::from);
        Some(Vec3::new(red, green, blue) * opacity / (255.0 * 255.0))
    }

    /// In amber alone, to be told from a run that lies over it.
    pub fn tinted(mut self) -> Self {
        for pixel in self.pixels.pixels_mut() {
            let level = f32::from(pixel[1]);
            pixel.0 = [(1.25 * level) as u8, (0.7 * level) as u8, (0.1 * level) as u8, 255];
        }
        self
    }

    /// From 0 to 1: the light that two pictures of one size have in common, over the light that either has.
    pub fn overlap(&self, other: &Self) -> f64 {
        let pairs = || self.pixels.pixels().zip(other.pixels.pixels()).map(|(a, b)| (f64::from(a[1]), f64::from(b[1])));
        pairs().map(|(a, b)| a.min(b)).sum::<f64>() / pairs().map(|(a, b)| a.max(b)).sum::<f64>().max(1.0)
    }
}

/// How a photograph lies on a run's picture. Its middle is the picture's.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Placement {
    /// The length across it, in the scene's units.
    pub width: f64,
    /// Anticlockwise, in degrees.
    pub turn: f64,
    pub is_mirrored: bool,
    /// From the run alone at 0 to the photograph alone at 1.
    pub fade: f64,
}

impl Placement {
    pub fn across(width: f64) -> Self {
        Self { width, turn: 0.0, is_mirrored: false, fade: 0.5 }
    }

    /// The factors on the run's light and on the photograph's, which are added. Halfway, neither is much dimmed.
    pub fn strengths(&self) -> [f32; 2] {
        [1.0 - self.fade, self.fade].map(|share| share.sqrt() as f32)
    }

    pub fn is_usable(&self) -> bool {
        (1e-60..1e60).contains(&self.width) && self.turn.is_finite() && (0.0..=1.0).contains(&self.fade)
    }
}

/// A photograph, in its place. Clones share its pixels.
#[derive(Clone, Debug, PartialEq)]
pub struct Backdrop {
    pub name: String,
    pub photograph: Arc<Photograph>,
    pub placement: Placement,
}

impl Backdrop {
    /// Takes fractions of the photograph, right and down from its middle, to lengths likewise.
    pub fn to_scene(&self) -> DMat2 {
        let (Placement { width, turn, is_mirrored, .. }, [across, down]) =
            (self.placement, self.photograph.size().map(f64::from));
        DMat2::from_scale_angle(
            width * DVec2::new(if is_mirrored { -1.0 } else { 1.0 }, down / across),
            -turn.to_radians(),
        )
    }
}
