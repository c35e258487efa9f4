//! H.264 in an MP4 file with nothing installed, through OpenH264.
//!
//! One OpenH264 encoder is slower than the GPU, so several work at once on short runs of frames.
//! The runs have a fixed length, and the file does not depend on the number of cores.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::sync::mpsc::{Sender, channel};
use std::thread::{self, JoinHandle};

use mp4::{AvcConfig, Mp4Sample, Mp4Writer};
use openh264::OpenH264API;
use openh264::encoder::{self, BitRate, EncoderConfig, FrameRate, QpRange, RateControlMode, VuiConfig};
use openh264::formats::YUVBuffer;
use tempfile::NamedTempFile;

use super::{Encoder, FrameNotes, mp4_file, quantizer, yuv};
use crate::capture::image::Image;
use crate::capture::{CaptureError, Output};
use crate::files;

/// The types of H.264's units that matter here.
const KEY_FRAME: u8 = 5;
const SEQUENCE_PARAMETERS: u8 = 7;
const PICTURE_PARAMETERS: u8 = 8;
/// A frame's length in the file's own clock, which is set to suit.
const TICKS_PER_FRAME: u32 = 1000;
/// Each run of this many frames starts with a key frame, and is encoded on a thread of its own.
const RUN_LENGTH: u64 = 16;
/// Frames that wait for the threads take at most about this many bytes.
const MOST_WAITING: usize = 1 << 30;

/// The H.264 stream of each frame of a run.
type Encoded = Result<Vec<Vec<u8>>, openh264::Error>;

pub(super) struct BuiltIn {
    config: EncoderConfig,
    /// Takes the frames of the latest run.
    feed: Option<Sender<YUVBuffer>>,
    runs: VecDeque<JoinHandle<Encoded>>,
    most_runs: usize,
    frames_taken: u64,
    writer: Mp4Writer<BufWriter<File>>,
    temporary: NamedTempFile,
    output: Output,
    ticks_per_second: u32,
    frames_written: u64,
}

fn failed(error: impl std::fmt::Display) -> CaptureError {
    CaptureError::Encoder(error.to_string())
}

/// Ten times the lowest level of H.264, from 3.1 up, that allows this size and rate (the standard's table A-1).
fn level(size: [u32; 2], fps: f64) -> u8 {
    // The level, and its most macroblocks in a second and in a frame.
    const LEVELS: [(u8, u32, u32); 9] = [
        (31, 108_000, 3600),
        (32, 216_000, 5120),
        (41, 245_760, 8192),
        (42, 522_240, 8704),
        (50, 589_824, 22_080),
        (51, 983_040, 36_864),
        (52, 2_073_600, 36_864),
        (60, 4_177_920, 139_264),
        (61, 8_355_840, 139_264),
    ];
    let [across, down] = size.map(|side| side.div_ceil(16));
    let allows = |&&(_, a_second, a_frame): &&(u8, u32, u32)| {
        (across * down).max(across.max(down).pow(2).div_ceil(8)) <= a_frame
            && f64::from(across * down) * fps <= a_second.into()
    };
    LEVELS.iter().find(allows).map_or(62, |found| found.0)
}

impl BuiltIn {
    pub fn new(output: &Output, fps: f64) -> Result<Self, CaptureError> {
        let [width, height] = output.size;
        if width.max(height) > 3840 || !(16..=2160).contains(&width.min(height)) {
            return Err(CaptureError::Refused(format!(
                "the size is {width}x{height}, but the built-in encoder takes 16x16 to 3840x2160; install ffmpeg for others"
            )));
        }
        // It has no mode for constant quality, but rate control within a range of one quantizer is that.
        // The other modes that honour the range print a warning unless they may drop frames.
        let step = quantizer(output.quality).round() as u8;
        let config = EncoderConfig::new()
            .rate_control_mode(RateControlMode::Bufferbased)
            .qp(QpRange::new(step, step))
            .bitrate(BitRate::from_bps(200_000_000))
            .skip_frames(false)
            .adaptive_quantization(false)
            .background_detection(false)
            .profile(encoder::Profile::High)
            .max_frame_rate(FrameRate::from_hz(fps as f32))
            .vui(VuiConfig::bt709());
        let run_bytes = RUN_LENGTH as usize * width as usize * height as usize * 3 / 2;
        let most_runs = thread::available_parallelism().map_or(1, usize::from).min(MOST_WAITING / run_bytes).max(2);

        let temporary = files::temporary_for(&output.path).map_err(CaptureError::writing(&output.path))?;
        let file = temporary.as_file().try_clone().map_err(CaptureError::writing(&output.path))?;
        let ticks_per_second = (fps * f64::from(TICKS_PER_FRAME)).round() as u32;
        let writer = mp4_file::start(BufWriter::new(file), ticks_per_second).map_err(failed)?;
        let (runs, output) = (VecDeque::new(), output.clone());
        Ok(Self {
            config,
            feed: None,
            runs,
            most_runs,
            frames_taken: 0,
            writer,
            temporary,
            output,
            ticks_per_second,
            frames_written: 0,
        })
    }

    fn start_run(&mut self) -> Result<(), CaptureError> {
        let (feed, frames) = channel::<YUVBuffer>();
        let config = self.config;
        self.feed = Some(feed);
        self.write_runs(self.most_runs - 1)?;
        let encode = move || {
            let mut encoder = encoder::Encoder::with_api_config(OpenH264API::from_source(), config)?;
            frames.into_iter().map(|frame| Ok(encoder.encode(&frame)?.to_vec())).collect()
        };
        self.runs.push_back(thread::Builder::new().spawn(encode).map_err(failed)?);
        Ok(())
    }

    /// Writes the oldest runs until at most `left` remain. After a failure, the later ones are dropped.
    fn write_runs(&mut self, left: usize) -> Result<(), CaptureError> {
        let mut runs = std::mem::take(&mut self.runs);
        for run in runs.drain(..runs.len().saturating_sub(left)) {
            let streams = run.join().map_err(|_| failed("it crashed"))?.map_err(failed)?;
            streams.iter().try_for_each(|stream| self.write_frame(stream))?;
        }
        self.runs = runs;
        Ok(())
    }

    fn write_frame(&mut self, stream: &[u8]) -> Result<(), CaptureError> {
        let [width, height] = self.output.size.map(|side| side as u16);
        let mut parameters = AvcConfig { width, height, ..AvcConfig::default() };
        let (mut sample, mut is_sync) = (Vec::new(), false);
        for unit in openh264::nal_units(stream) {
            // In an MP4, each unit has its length in front in place of a start code.
            let unit = unit.iter().position(|&byte| byte == 1).map_or(unit, |code_end| &unit[code_end + 1..]);
            let unit = &unit[..unit.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
            match unit.first().map(|header| header & 0x1f) {
                Some(SEQUENCE_PARAMETERS) => parameters.seq_param_set = unit.to_vec(),
                Some(PICTURE_PARAMETERS) => parameters.pic_param_set = unit.to_vec(),
                kind => {
                    is_sync |= kind == Some(KEY_FRAME);
                    sample.extend((unit.len() as u32).to_be_bytes().iter().chain(unit));
                }
            }
        }
        if self.frames_written == 0 {
            let fps = f64::from(self.ticks_per_second) / f64::from(TICKS_PER_FRAME);
            // OpenH264 takes the level from the bit rate that it is allowed, and so always claims 5.1.
            parameters.seq_param_set.get_mut(3).into_iter().for_each(|claimed| *claimed = level(self.output.size, fps));
            self.writer.add_track(&mp4_file::track(self.ticks_per_second, parameters)).map_err(failed)?;
        }
        let start_time = self.frames_written * u64::from(TICKS_PER_FRAME);
        let sample =
            Mp4Sample { start_time, duration: TICKS_PER_FRAME, rendering_offset: 0, is_sync, bytes: sample.into() };
        self.frames_written += 1;
        self.writer.write_sample(mp4_file::TRACK, &sample).map_err(failed)
    }
}

impl Encoder for BuiltIn {
    fn write(&mut self, image: &Image, _: &FrameNotes) -> Result<(), CaptureError> {
        if self.frames_taken.is_multiple_of(RUN_LENGTH) {
            self.start_run()?;
        }
        self.frames_taken += 1;
        let planes = YUVBuffer::from_vec(yuv::planes(image), image.size.x as usize, image.size.y as usize);
        match self.feed.as_ref().map(|feed| feed.send(planes)) {
            Some(Ok(())) => Ok(()),
            // The thread has ended early, and its result says why.
            _ => self.write_runs(0),
        }
    }

    fn finish(mut self: Box<Self>) -> Result<(), CaptureError> {
        self.feed = None;
        let ended = self.write_runs(0);
        if self.frames_written == 0 {
            return ended;
        }
        let Self { mut writer, temporary, output: Output { path, .. }, .. } = *self;
        writer.write_end().map_err(failed)?;
        let flushed = writer.into_writer().flush();
        flushed.and_then(|()| files::finish(temporary, &path)).map_err(CaptureError::writing(&path))?;
        ended.map_err(|cause| CaptureError::CutShort { cause: Box::new(cause), path })
    }
}

#[test]
fn the_level_suits_the_size_and_the_rate() {
    let cases =
        [([640, 360], 30.0), ([1280, 720], 60.0), ([1920, 1080], 30.0), ([1920, 1080], 60.0), ([3840, 2160], 60.0)];
    assert_eq!(cases.map(|(size, fps)| level(size, fps)), [31, 32, 41, 42, 52]);
}
