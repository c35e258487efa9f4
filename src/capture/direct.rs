//! A still made by one task: all of its tiles are drawn, then read back, then written.

use glam::UVec2;
use wgpu::Buffer;

use super::frame::{Composer, FrameSink};
use super::image::Image;
use super::lettering::Mark;
use super::pane::{Frozen, Pane};
use super::still_files::{self, FrameNotes};
use super::{CaptureError, Captured, Output, Watch};
use crate::gpu::{Gpu, Submission};
use crate::render::{Encoding, Tile};
use crate::scene::Scene;

/// The picture is in memory twice, and then its file. This is an 8K one.
const MOST_PIXELS: u64 = 7680 * 4320;

struct Gathered<'a> {
    gpu: &'a Gpu,
    encoding: Encoding,
    tiles: Vec<(UVec2, Tile, Submission, Buffer)>,
    end: Option<(Vec<Mark>, FrameNotes)>,
}

impl FrameSink for Gathered<'_> {
    fn send_tile(&mut self, corner: UVec2, tile: &Tile, pixels: &Buffer) -> Result<(), CaptureError> {
        let bytes = tile.bytes(self.encoding.bytes());
        let staging = self.gpu.staging(bytes)?;
        self.tiles.push((corner, *tile, self.gpu.start_read(pixels, &staging, bytes), staging));
        Ok(())
    }

    fn finish_frame(&mut self, marks: Vec<Mark>, notes: FrameNotes) -> Result<(), CaptureError> {
        self.end = Some((marks, notes));
        Ok(())
    }
}

pub async fn still_without_threads(
    gpu: &Gpu,
    scene: &Scene,
    moments: Vec<Frozen>,
    output: &Output,
    watch: &Watch<'_>,
) -> Result<Captured, CaptureError> {
    if output.size.iter().copied().map(u64::from).product::<u64>() > MOST_PIXELS {
        return Err(CaptureError::Refused("a browser makes stills up to 8K; the desktop program makes larger".into()));
    }
    let (mut panes, encoding) = (Pane::frozen(gpu, moments).await?, output.encoding()?);
    let mut composer = Composer::new(scene, &panes, output)?;
    let (cue, mut gathered) =
        (composer.cue_for_still(&panes), Gathered { gpu, encoding, tiles: Vec::new(), end: None });
    composer.compose(&mut panes, cue, &mut gathered, &|| watch.check(0.0)).await?;
    let (mut image, count) = (Image::black(output.size.into(), encoding), gathered.tiles.len() as f64);
    for ((corner, tile, submission, staging), done) in gathered.tiles.into_iter().zip(1..) {
        gpu.read_mapped(&staging, submission, |bytes| image.paste(corner, &tile, bytes)).await?;
        watch.check(0.95 * f64::from(done) / count)?;
    }
    let (marks, notes) = gathered.end.ok_or(CaptureError::Cancelled)?;
    marks.iter().for_each(|mark| mark.paint(&mut image));
    still_files::write(output, &image, &notes)?;
    let notices = composer.opening_notices().into_iter().chain(composer.notices).collect();
    Ok(Captured { frames: 1, notices, ..Captured::default() })
}
