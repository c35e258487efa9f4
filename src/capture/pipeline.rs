//! The three stages that a frame passes through: drawing, reading back and encoding.
//!
//! The queues between them are short, so a film runs at the pace of its slowest stage and its
//! memory does not grow.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender, SyncSender, channel, sync_channel};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use glam::UVec2;
use pollster::FutureExt;
use wgpu::Buffer;

use super::CaptureError;
use super::encoders::Encoder;
use super::frame::FrameSink;
use super::image::Image;
use super::lettering::Mark;
use super::outcome::StageSeconds;
use super::still_files::FrameNotes;
use crate::gpu::{Gpu, GpuError, Submission};
use crate::render::{Encoding, Tile};

enum Piece {
    /// A tile on its way from the GPU, of the picture whose top left pixel goes at `corner`.
    Tile { corner: UVec2, tile: Tile, staging: Buffer, submission: Submission },
    /// The end of a frame.
    Finish(Vec<Mark>, FrameNotes),
}

/// The drawing thread's end of the pipeline.
pub(super) struct Intake<'a> {
    gpu: &'a Gpu,
    encoding: Encoding,
    pieces: SyncSender<Piece>,
    spare: Receiver<Buffer>,
    waited: f64,
}

impl FrameSink for Intake<'_> {
    fn send_tile(&mut self, corner: UVec2, tile: &Tile, pixels: &Buffer) -> Result<(), CaptureError> {
        let bytes = tile.bytes(self.encoding.bytes());
        let staging = match self.spare.try_iter().find(|spare| Gpu::can_stage(spare, bytes)) {
            Some(spare) => spare,
            None => self.gpu.staging(bytes)?,
        };
        self.send(Piece::Tile {
            corner,
            tile: *tile,
            submission: self.gpu.start_read(pixels, &staging, bytes),
            staging,
        })
    }

    fn finish_frame(&mut self, marks: Vec<Mark>, notes: FrameNotes) -> Result<(), CaptureError> {
        self.send(Piece::Finish(marks, notes))
    }
}

impl Intake<'_> {
    fn send(&mut self, piece: Piece) -> Result<(), CaptureError> {
        // A later stage that has failed reports why itself.
        timed(&mut self.waited, || self.pieces.send(piece).map_err(|_| CaptureError::Cancelled))
    }
}

fn timed<T>(seconds: &mut f64, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = work();
    *seconds += start.elapsed().as_secs_f64();
    result
}

/// What came of running the pipeline.
pub(super) struct Outcome {
    /// The frames that are in the output.
    pub frames: u64,
    pub seconds: StageSeconds,
    /// The first thing that went wrong.
    pub error: Option<CaptureError>,
}

/// Runs `draw` on this thread, and encodes the frames that it finishes, even if it then fails.
pub(super) fn run(
    gpu: &Gpu,
    (size, encoding): (UVec2, Encoding),
    encoders: Vec<Box<dyn Encoder>>,
    draw: impl FnOnce(&mut Intake) -> Result<(), CaptureError>,
) -> Outcome {
    let (pieces, arriving) = sync_channel(4);
    let (returned, spare) = channel();
    let (finished, to_encode) = sync_channel::<(Image, FrameNotes)>(1);
    let (to_encode, has_failed) = (Arc::new(Mutex::new(to_encode)), &AtomicBool::new(false));
    let (mut simulate_and_draw, mut read_back, mut total, mut read) = (0.0, 0.0, 0.0, Ok(()));
    let mut shares: Vec<_> = encoders.iter().map(|_| Encoded::default()).collect();
    let drawn = timed(&mut total, || {
        std::thread::scope(|scope| {
            scope.spawn(|| read = assemble(gpu, (size, encoding), arriving, returned, finished, &mut read_back));
            // The queue goes with the last encoder, which stops the stages before it.
            let queues = vec![to_encode; encoders.len()];
            for ((encoder, queue), share) in encoders.into_iter().zip(queues).zip(&mut shares) {
                scope.spawn(move || *share = encode(encoder, queue, has_failed));
            }
            let mut intake = Intake { gpu, encoding, pieces, spare, waited: 0.0 };
            let drawn = timed(&mut simulate_and_draw, || draw(&mut intake));
            simulate_and_draw -= intake.waited;
            drawn
        })
    });
    let frames = shares.iter().map(|share| share.frames).sum();
    let encode = shares.iter().map(|share| share.seconds).sum::<f64>() / shares.len() as f64;
    let error = shares.into_iter().find_map(|share| share.error).or(read.map_err(CaptureError::from).and(drawn).err());
    Outcome { frames, seconds: StageSeconds { simulate_and_draw, read_back, encode, total }, error }
}

/// One encoder's share of the work.
#[derive(Default)]
struct Encoded {
    frames: u64,
    seconds: f64,
    error: Option<CaptureError>,
}

/// The last stage: takes frames from the queue until it ends, or any encoder has failed.
fn encode(
    mut encoder: Box<dyn Encoder>,
    queue: Arc<Mutex<Receiver<(Image, FrameNotes)>>>,
    has_failed: &AtomicBool,
) -> Encoded {
    let (mut frames, mut seconds) = (0, 0.0);
    let next = move || queue.lock().ok().filter(|_| !has_failed.load(Ordering::Relaxed))?.recv().ok();
    let written = std::iter::from_fn(next)
        .try_for_each(|(image, notes)| timed(&mut seconds, || encoder.write(&image, &notes)).map(|()| frames += 1));
    has_failed.fetch_or(written.is_err(), Ordering::Relaxed);
    let closed = timed(&mut seconds, || encoder.finish());
    let is_lost = closed.as_ref().is_err_and(|error| !matches!(error, CaptureError::CutShort { .. }));
    Encoded { frames: if is_lost { 0 } else { frames }, seconds, error: closed.and(written).err() }
}

/// The middle stage: puts each frame together from its tiles, and writes on it.
fn assemble(
    gpu: &Gpu,
    (size, encoding): (UVec2, Encoding),
    arriving: Receiver<Piece>,
    returned: Sender<Buffer>,
    finished: SyncSender<(Image, FrameNotes)>,
    busy: &mut f64,
) -> Result<(), GpuError> {
    let mut image = Image::black(size, encoding);
    for piece in arriving {
        match piece {
            Piece::Tile { corner, tile, staging, submission } => {
                gpu.read_mapped(&staging, submission, |bytes| timed(busy, || image.paste(corner, &tile, bytes)))
                    .block_on()?;
                // After the last frame, nobody needs it.
                let _ = returned.send(staging);
            }
            Piece::Finish(marks, notes) => {
                timed(busy, || marks.iter().for_each(|mark| mark.paint(&mut image)));
                if finished.send((std::mem::replace(&mut image, Image::black(size, encoding)), notes)).is_err() {
                    break;
                }
            }
        }
    }
    Ok(())
}
