//! Writing finished frames, to files of their own or into a video.

#[cfg(feature = "builtin-h264")]
mod builtin;
mod ffmpeg;
mod gif;
mod stills;
mod yuv;

use super::image::Image;
use super::{CaptureError, Output, OutputKind};
use crate::render::Provenance;

/// What is known of a frame beside its pixels.
pub(super) struct FrameNotes {
    /// Its number in the whole film; `None` for a still.
    pub number: Option<u64>,
    /// For a PNG.
    pub provenance: Option<Provenance>,
    /// For a grid: its channel, and the factor that takes that into the bodies' units.
    pub grid: (usize, f64),
}

/// Somewhere for frames to go.
pub(super) trait Encoder: Send {
    fn write(&mut self, image: &Image, notes: &FrameNotes) -> Result<(), CaptureError>;

    /// Puts what has been written in its place, also after a failed write. With no frames, it leaves nothing.
    fn finish(self: Box<Self>) -> Result<(), CaptureError>;
}

/// The encoder for an output, and what the user should know of the choice.
#[cfg_attr(not(feature = "builtin-h264"), allow(unused_variables, reason = "there is no choice to tell of"))]
pub(super) fn open(output: &Output, fps: f64, notices: &mut Vec<String>) -> Result<Box<dyn Encoder>, CaptureError> {
    let kind = output.kind()?;
    match kind {
        OutputKind::Png | OutputKind::Exr | OutputKind::Npy => Ok(Box::new(stills::Files(output.clone()))),
        OutputKind::Gif => Ok(Box::new(gif::Gif::new(output, fps)?)),
        OutputKind::Mp4 | OutputKind::ProRes => match ffmpeg::find(kind) {
            Ok(()) => Ok(Box::new(ffmpeg::Ffmpeg::start(output, kind, fps)?)),
            #[cfg(feature = "builtin-h264")]
            Err(why) if kind == OutputKind::Mp4 => {
                notices.push(format!("{why}, so the built-in encoder was used; ffmpeg makes smaller files, sooner"));
                Ok(Box::new(builtin::BuiltIn::new(output, fps)?))
            }
            Err(why) => Err(CaptureError::Refused(format!(
                "{} needs ffmpeg, but {why}; install it, or write numbered frames such as frame_####.png",
                output.path.display()
            ))),
        },
    }
}

/// H.264's quantizer for a quality from 1 to 100. At the default 80 it is 16, where faint tails show no bands.
fn quantizer(quality: u32) -> f64 {
    40.0 - 0.3 * f64::from(quality)
}
