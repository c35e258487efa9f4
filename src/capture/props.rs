//! The font and the logo that a film names, read once.

use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;

use glam::{UVec2, Vec2, Vec3, Vec4, Vec4Swizzles};

use super::CaptureError;
use super::fonts::Fonts;
use crate::files::Files;
use crate::settings::FilmSettings;

const LARGEST_FILE: usize = 128 << 20;
const LARGEST_LOGO: u32 = 8192;

#[derive(Clone, Default)]
pub struct Props {
    pub fonts: Fonts,
    pub(super) logo: Option<Arc<Emblem>>,
}

fn refusal(key: &str, path: &Path, problem: impl std::fmt::Display) -> CaptureError {
    CaptureError::Refused(format!("`{key}` names {}, {problem}", path.display()))
}

fn read(key: &str, path: &Path) -> Result<Vec<u8>, CaptureError> {
    let files = Files::default();
    if !files.is_file(path) {
        return Err(refusal(key, path, "which is not a file here; put it there, or name another"));
    }
    let bytes = files
        .head(path, LARGEST_FILE + 1)
        .map_err(|error| refusal(key, path, format!("which cannot be read: {error}")))?;
    Some(bytes)
        .filter(|bytes| bytes.len() <= LARGEST_FILE)
        .ok_or_else(|| refusal(key, path, "which is over the limit of 128 MB"))
}

impl Props {
    pub fn read(film: &FilmSettings) -> Result<Self, CaptureError> {
        let mut props = Self::default();
        if let Some(path) = &film.font {
            let problem = "which is no font that can be read; give a .ttf, .otf or .ttc file, and not a web font";
            props.fonts = Fonts::with(read("film.font", path)?).ok_or_else(|| refusal("film.font", path, problem))?;
        }
        if let Some(path) = film.logo.as_ref().map(|logo| &logo.path) {
            let problem = |error| {
                format!("which cannot be used ({error}); save it as a PNG of at most {LARGEST_LOGO} pixels a side")
            };
            let emblem = Emblem::decode(&read("film.logo.path", path)?);
            props.logo = Some(Arc::new(emblem.map_err(|error| refusal("film.logo.path", path, problem(error)))?));
        }
        Ok(props)
    }

    /// If the film's words have a letter that the fonts do not.
    pub fn notice(&self, film: &FilmSettings) -> Option<String> {
        let mut words = film.captions.iter().map(|caption| &caption.text).chain(&film.title);
        let letter = words.find_map(|words| self.fonts.line(words, 1.0).missing)?;
        Some(format!("the font has no `{letter}`; it is drawn as a box, until `film.font` names a font that has it"))
    }
}

/// A logo's pixels.
#[derive(Debug)]
pub(super) struct Emblem {
    size: UVec2,
    /// Grey or colour, then opacity, in rows from the top.
    bytes: Vec<u8>,
    channels: usize,
}

impl Emblem {
    fn decode(file: &[u8]) -> Result<Self, png::DecodingError> {
        let mut decoder = png::Decoder::new(Cursor::new(file));
        decoder.set_transformations(png::Transformations::normalize_to_color8() | png::Transformations::ALPHA);
        let mut reader = decoder.read_info()?;
        let size = UVec2::from(reader.info().size());
        let length = reader.output_buffer_size().filter(|_| size.max_element() <= LARGEST_LOGO);
        let mut bytes = vec![0; length.ok_or(png::DecodingError::LimitsExceeded)?];
        let channels = reader.next_frame(&mut bytes)?.color_type.samples();
        Ok(Self { size, bytes, channels })
    }

    pub fn aspect(&self) -> f32 {
        self.size.x as f32 / self.size.y as f32
    }

    /// The colour times the opacity, and the opacity, at these fractions across and down.
    fn at(&self, place: Vec2) -> Vec4 {
        let pixel = (place * self.size.as_vec2()).as_uvec2().min(self.size - 1);
        let levels = &self.bytes[(pixel.y * self.size.x + pixel.x) as usize * self.channels..][..self.channels];
        let level = |channel: usize| f32::from(levels[channel]) / 255.0;
        let color = if self.channels == 4 { Vec3::new(level(0), level(1), level(2)) } else { Vec3::splat(level(0)) };
        color.extend(1.0) * level(self.channels - 1)
    }

    /// As `Mark::draw`, between two corners. Each pixel is the mean of sixteen points.
    pub fn draw(&self, from: Vec2, to: Vec2, blend: &mut dyn FnMut(i32, i32, Vec3, f32)) {
        let (from, size) = (from.round().as_ivec2(), (to - from).round().max(Vec2::ONE));
        for (x, y) in (0..size.y as i32).flat_map(|y| (0..size.x as i32).map(move |x| (x, y))) {
            let point = |index: i32| Vec2::new((4 * x + index % 4) as f32, (4 * y + index / 4) as f32) + 0.5;
            let sum: Vec4 = (0..16).map(|index| self.at(point(index) / (4.0 * size))).sum();
            if sum.w > 0.0 {
                blend(from.x + x, from.y + y, sum.xyz() / sum.w, sum.w / 16.0);
            }
        }
    }
}
