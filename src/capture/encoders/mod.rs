//! Writing finished frames, to files of their own or into a video.

pub(super) mod boxes;
#[cfg(feature = "builtin-h264")]
mod builtin;
mod ffmpeg;
mod ffmpeg_parts;
mod gif;
#[cfg(feature = "builtin-h264")]
mod mp4_file;
pub mod sound;
mod yuv;

use std::path::Path;

use super::image::Image;
use super::still_files::{self, FrameNotes};
use super::{CaptureError, Output, OutputKind};

/// The most bytes of frames that are compressed at once.
const MOST_IN_HAND: u64 = 2 << 30;

/// Somewhere for frames to go.
pub(super) trait Encoder: Send {
    fn write(&mut self, image: &Image, notes: &FrameNotes) -> Result<(), CaptureError>;

    /// Puts what has been written in its place, also after a failed write. With no frames, it leaves nothing.
    fn finish(self: Box<Self>) -> Result<(), CaptureError>;
}

struct FilePerFrame(Output);

impl Encoder for FilePerFrame {
    fn write(&mut self, image: &Image, notes: &FrameNotes) -> Result<(), CaptureError> {
        still_files::write(&self.0, image, notes)
    }

    fn finish(self: Box<Self>) -> Result<(), CaptureError> {
        Ok(())
    }
}

/// A video, and how many whole frames it starts with.
pub(super) struct Part<'a> {
    pub path: &'a Path,
    pub frames: u64,
    /// Whether it is known to end with the last of them.
    pub is_clean: bool,
}

/// What writes an output.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Codec {
    Files,
    Gif,
    Ffmpeg(OutputKind),
    #[cfg(feature = "builtin-h264")]
    BuiltIn,
}

impl Codec {
    /// Adds what the user should know of the choice to `notices`.
    #[cfg_attr(not(feature = "builtin-h264"), allow(unused_variables, reason = "there is no choice to tell of"))]
    pub fn choose(output: &Output, notices: &mut Vec<String>) -> Result<Self, CaptureError> {
        match output.kind()? {
            OutputKind::Png | OutputKind::Exr | OutputKind::Npy | OutputKind::Fits => Ok(Self::Files),
            OutputKind::Gif => Ok(Self::Gif),
            kind @ (OutputKind::Mp4 | OutputKind::ProRes) => match ffmpeg::find(kind) {
                Ok(()) => Ok(Self::Ffmpeg(kind)),
                #[cfg(feature = "builtin-h264")]
                Err(why) if kind == OutputKind::Mp4 => {
                    notices
                        .push(format!("{why}, so the built-in encoder was used; ffmpeg makes smaller files, sooner"));
                    Ok(Self::BuiltIn)
                }
                Err(why) => Err(CaptureError::Refused(format!(
                    "{} needs ffmpeg, but {why}; install it, or write numbered frames such as frame_####.png",
                    output.path.display()
                ))),
            },
        }
    }

    /// A video has one encoder. Frames with files of their own have one for each core.
    pub fn open(self, output: &Output, fps: f64) -> Result<Vec<Box<dyn Encoder>>, CaptureError> {
        let bytes = u64::from(output.size[0]) * u64::from(output.size[1]) * output.encoding()?.bytes() as u64;
        let count = rayon::current_num_threads().min((MOST_IN_HAND / bytes) as usize).max(1);
        Ok(match self {
            Self::Files => (0..count).map(|_| Box::new(FilePerFrame(output.clone())) as _).collect(),
            Self::Gif => vec![Box::new(gif::Gif::new(output, fps)?)],
            Self::Ffmpeg(kind) => vec![Box::new(ffmpeg::Ffmpeg::start(output, kind, fps)?)],
            #[cfg(feature = "builtin-h264")]
            Self::BuiltIn => vec![Box::new(builtin::BuiltIn::new(output, fps)?)],
        })
    }

    /// The whole frames that a video starts with; none if it cannot be read or is not of this size.
    pub fn count_frames(self, path: &Path, size: [u32; 2]) -> u64 {
        let found = match self {
            Self::Files => None,
            Self::Gif => gif::measure(path),
            Self::Ffmpeg(_) => ffmpeg_parts::measure(path),
            #[cfg(feature = "builtin-h264")]
            Self::BuiltIn => mp4_file::measure(path),
        };
        found.filter(|(found, _)| *found == size).map_or(0, |(_, frames)| frames)
    }

    /// Puts the parts end to end in `path`, whole or not at all, without encoding them again.
    pub fn join(self, parts: &[Part], path: &Path) -> Result<(), CaptureError> {
        match self {
            Self::Files => Ok(()),
            Self::Gif => gif::join(parts, path).map_err(CaptureError::writing(path)),
            Self::Ffmpeg(kind) => ffmpeg_parts::join(parts, kind, path),
            #[cfg(feature = "builtin-h264")]
            Self::BuiltIn => mp4_file::join(parts, path).map_err(CaptureError::writing(path)),
        }
    }
}

/// H.264's quantizer for a quality from 1 to 100. At the default 80 it is 16, where faint tails show no bands.
fn quantizer(quality: u32) -> f64 {
    40.0 - 0.3 * f64::from(quality)
}
