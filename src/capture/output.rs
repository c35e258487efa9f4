//! Where a capture goes, and in what form.

use std::path::{Path, PathBuf};

use super::CaptureError;
use crate::photograph::Backdrop;
use crate::render::{Encoding, LARGEST_SIDE, MOST_SUPERSAMPLING};
use crate::units::grouped;

/// A kind of file that can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutputKind {
    /// A picture that carries its scene.
    Png,
    /// Linear light in OpenEXR.
    Exr,
    /// A map's grid, as a NumPy array.
    Npy,
    /// The same as a FITS image, with its units and coordinates.
    Fits,
    /// H.264 video.
    Mp4,
    /// ProRes video in a QuickTime file.
    ProRes,
    /// A looping animation.
    Gif,
}

impl OutputKind {
    /// Whether it holds a map's own numbers.
    pub fn is_grid(self) -> bool {
        matches!(self, Self::Npy | Self::Fits)
    }

    /// Whether one file holds all the frames.
    pub fn is_video(self) -> bool {
        matches!(self, Self::Mp4 | Self::ProRes | Self::Gif)
    }
}

/// Where a capture goes, and in what form.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Output {
    /// The file, whose extension picks its kind. Frames are numbered at `####` or `%04d`, or else at the end.
    pub path: PathBuf,
    /// Width and height in pixels.
    pub size: [u32; 2],
    /// Samples along each side of a pixel.
    pub supersample: u32,
    /// Bits in each channel of a PNG: 8 or 16.
    pub bits: u32,
    /// An MP4's quality, from 1 to 100.
    pub quality: u32,
    /// Whether encoding should be quick, at the cost of a larger file.
    pub is_draft: bool,
    /// Whether a still has the title, clock and scale bar that the scene's film asks for.
    pub is_annotated: bool,
    pub resuming: Resuming,
    /// A photograph to blend with each run's picture.
    pub backdrop: Option<Backdrop>,
    /// Lines to draw on a still: a run, and the points in its scene that each goes through. A lone point is ringed.
    pub drawn: Vec<(usize, Vec<glam::DVec3>)>,
}

/// Whether an interrupted film can be finished later.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resuming {
    No,
    /// It leaves a record beside itself.
    Later,
    /// As `Later`, and it first keeps the frames that are there.
    Now,
}

impl Output {
    /// A 1080p output with the usual settings.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        Self {
            path,
            size: [1920, 1080],
            supersample: 1,
            bits: 8,
            quality: 80,
            is_draft: false,
            is_annotated: false,
            resuming: Resuming::No,
            backdrop: None,
            drawn: Vec::new(),
        }
    }

    /// A size of the same shape for a draft or a GIF, with even sides of at most 640 pixels.
    pub fn shrunk(size: [u32; 2]) -> [u32; 2] {
        let shrink = f64::from(size[0].max(size[1])) / 640.0;
        if shrink > 1.0 { size.map(|side| 2 * ((f64::from(side) / shrink / 2.0).round() as u32).max(1)) } else { size }
    }

    /// The kind of file that the extension names.
    pub fn kind(&self) -> Result<OutputKind, CaptureError> {
        match self.path.extension().map(|extension| extension.to_string_lossy().to_lowercase()).as_deref() {
            Some("png") => Ok(OutputKind::Png),
            Some("exr") => Ok(OutputKind::Exr),
            Some("npy") => Ok(OutputKind::Npy),
            Some("fits" | "fit") => Ok(OutputKind::Fits),
            Some("mp4") => Ok(OutputKind::Mp4),
            Some("mov") => Ok(OutputKind::ProRes),
            Some("gif") => Ok(OutputKind::Gif),
            _ => Err(CaptureError::Refused(format!(
                "cannot tell what to write to {}; end its name with .png, .exr, .mp4, .gif, .mov (ProRes), or .fits or .npy (a map's grid)",
                self.path.display()
            ))),
        }
    }

    /// Refuses an output that could not be written, without touching it.
    pub fn check(&self) -> Result<(), CaptureError> {
        let (kind, [width, height]) = (self.kind()?, self.size);
        let problem = if self.size.iter().any(|side| !(1..=LARGEST_SIDE).contains(side)) {
            format!("the size is {width}x{height}, but each side must be from 1 to {}", grouped(LARGEST_SIDE.into()))
        } else if matches!(kind, OutputKind::Mp4 | OutputKind::ProRes) && (width % 2, height % 2) != (0, 0) {
            let [even_width, even_height] = self.size.map(|side| side.next_multiple_of(2));
            format!("the size is {width}x{height}, but video needs even sides, such as {even_width}x{even_height}")
        } else if !(1..=MOST_SUPERSAMPLING).contains(&self.supersample) {
            format!("the supersampling is {}, but must be from 1 to {MOST_SUPERSAMPLING}", self.supersample)
        } else if !matches!((self.bits, kind), (8, _) | (16, OutputKind::Png | OutputKind::Exr)) {
            format!(
                "{} bits a channel cannot be written; a PNG takes 8 or 16, and other files have their own",
                self.bits
            )
        } else if !(1..=100).contains(&self.quality) {
            format!("the quality is {}, but must be from 1 to 100", self.quality)
        } else {
            let unwritable = |error| CaptureError::Refused(CaptureError::writing(&self.path)(error).to_string());
            return crate::files::check_writable(&self.path).map_err(unwritable);
        };
        Err(CaptureError::Refused(problem))
    }

    pub(super) fn encoding(&self) -> Result<Encoding, CaptureError> {
        Ok(match (self.kind()?, self.bits) {
            (OutputKind::Exr, _) => Encoding::Linear,
            (OutputKind::Npy | OutputKind::Fits, _) => Encoding::Grid,
            (OutputKind::ProRes, _) | (_, 16) => Encoding::SixteenBits,
            _ => Encoding::EightBits,
        })
    }

    /// Whether the name has a place for a frame's number.
    pub fn is_numbered(&self) -> bool {
        number_place(&stem(&self.path)).is_some()
    }

    /// The file of one numbered frame.
    pub fn frame_path(&self, frame: u64) -> PathBuf {
        let stem = stem(&self.path);
        let name = match number_place(&stem) {
            Some((before, digits, after)) => format!("{before}{frame:0digits$}{after}"),
            None => format!("{stem}_{frame:04}"),
        };
        let extension = self.path.extension().unwrap_or_default().to_string_lossy();
        self.path.with_file_name(format!("{name}.{extension}"))
    }
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// The text before `####` or `%04d`, the number of digits, and the text after.
fn number_place(stem: &str) -> Option<(&str, usize, &str)> {
    if let Some(start) = stem.find("##") {
        let after = stem[start..].trim_start_matches('#');
        return Some((&stem[..start], stem.len() - start - after.len(), after));
    }
    let (before, rest) = stem.split_once('%')?;
    let (digits, after) = rest.split_once('d')?;
    Some((before, if digits.is_empty() { 1 } else { digits.parse::<u8>().ok()?.into() }, after))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_are_numbered_where_the_name_says() {
        for (name, expected) in [
            ("a/f.png", "a/f_0012.png"),
            ("f###x.exr", "f012x.exr"),
            ("v1.2-%05d.png", "v1.2-00012.png"),
            ("%d.png", "12.png"),
            ("100% done #1.png", "100% done #1_0012.png"),
        ] {
            assert_eq!(Output::new(name).frame_path(12), Path::new(expected));
        }
    }
}
