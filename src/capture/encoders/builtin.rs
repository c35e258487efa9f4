//! H.264 in an MP4 file with nothing installed, through OpenH264.

use std::fs::File;
use std::io::{BufWriter, Write};

use mp4::{AvcConfig, MediaConfig, Mp4Config, Mp4Sample, Mp4Writer, TrackConfig, TrackType};
use openh264::OpenH264API;
use openh264::encoder::{
    self, BitRate, EncoderConfig, FrameRate, IntraFramePeriod, QpRange, RateControlMode, VuiConfig,
};
use openh264::formats::YUVBuffer;
use tempfile::NamedTempFile;

use super::{Encoder, FrameNotes, quantizer, yuv};
use crate::capture::image::Image;
use crate::capture::{CaptureError, Output};
use crate::files;

/// The types of H.264's units that matter here.
const KEY_FRAME: u8 = 5;
const SEQUENCE_PARAMETERS: u8 = 7;
const PICTURE_PARAMETERS: u8 = 8;
/// A frame's length in the file's own clock, which is set to suit.
const TICKS_PER_FRAME: u32 = 1000;

pub(super) struct BuiltIn {
    encoder: encoder::Encoder,
    writer: Mp4Writer<BufWriter<File>>,
    temporary: NamedTempFile,
    output: Output,
    ticks_per_second: u32,
    frames: u64,
}

fn failed(error: impl std::fmt::Display) -> CaptureError {
    CaptureError::Encoder(error.to_string())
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
        let step = quantizer(output.quality).round() as u8;
        let config = EncoderConfig::new()
            .rate_control_mode(RateControlMode::Quality)
            .qp(QpRange::new(step, step))
            .bitrate(BitRate::from_bps(200_000_000))
            .skip_frames(false)
            .adaptive_quantization(false)
            .background_detection(false)
            .profile(encoder::Profile::High)
            .max_frame_rate(FrameRate::from_hz(fps as f32))
            .intra_frame_period(IntraFramePeriod::from_num_frames((2.0 * fps) as u32))
            .vui(VuiConfig::bt709());
        let encoder = encoder::Encoder::with_api_config(OpenH264API::from_source(), config).map_err(failed)?;

        let temporary = files::temporary_beside(&output.path).map_err(CaptureError::writing(&output.path))?;
        let file = temporary.as_file().try_clone().map_err(CaptureError::writing(&output.path))?;
        let ticks_per_second = (fps * f64::from(TICKS_PER_FRAME)).round() as u32;
        let container = Mp4Config {
            major_brand: (*b"isom").into(),
            minor_version: 512,
            compatible_brands: [*b"isom", *b"avc1", *b"mp41"].map(Into::into).into(),
            timescale: ticks_per_second,
        };
        let writer = Mp4Writer::write_start(BufWriter::new(file), &container).map_err(failed)?;
        Ok(Self { encoder, writer, temporary, output: output.clone(), ticks_per_second, frames: 0 })
    }
}

impl Encoder for BuiltIn {
    fn write(&mut self, image: &Image, _: &FrameNotes) -> Result<(), CaptureError> {
        let planes = YUVBuffer::from_vec(yuv::planes(image), image.size.x as usize, image.size.y as usize);
        let stream = self.encoder.encode(&planes).map_err(failed)?.to_vec();
        let mut parameters =
            AvcConfig { width: image.size.x as u16, height: image.size.y as u16, ..AvcConfig::default() };
        let (mut sample, mut is_sync) = (Vec::new(), false);
        for unit in openh264::nal_units(&stream) {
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
        if self.frames == 0 {
            let (timescale, media_conf) = (self.ticks_per_second, MediaConfig::AvcConfig(parameters));
            let track = TrackConfig { track_type: TrackType::Video, timescale, language: "und".into(), media_conf };
            self.writer.add_track(&track).map_err(failed)?;
        }
        let start_time = self.frames * u64::from(TICKS_PER_FRAME);
        let sample =
            Mp4Sample { start_time, duration: TICKS_PER_FRAME, rendering_offset: 0, is_sync, bytes: sample.into() };
        self.frames += 1;
        self.writer.write_sample(1, &sample).map_err(failed)
    }

    fn finish(self: Box<Self>) -> Result<(), CaptureError> {
        if self.frames == 0 {
            return Ok(());
        }
        let Self { mut writer, temporary, output: Output { path, .. }, .. } = *self;
        writer.write_end().map_err(failed)?;
        let flushed = writer.into_writer().flush();
        flushed.and_then(|()| files::finish(temporary, &path)).map_err(CaptureError::writing(&path))
    }
}
