//! The MP4 files of the built-in encoder: starting one, counting its frames, and joining two.

use std::fs::File;
use std::io::{self, BufReader, Seek, Write};
use std::path::Path;

use mp4::{AvcConfig, MediaConfig, Mp4Config, Mp4Reader, Mp4Writer, TrackConfig, TrackType};

use super::Part;
use crate::files::write_atomically;

pub(super) const TRACK: u32 = 1;

pub(super) fn start<W: Write + Seek>(out: W, timescale: u32) -> mp4::Result<Mp4Writer<W>> {
    let compatible_brands = [*b"isom", *b"avc1", *b"mp41"].map(Into::into).into();
    Mp4Writer::write_start(
        out,
        &Mp4Config { major_brand: (*b"isom").into(), minor_version: 512, compatible_brands, timescale },
    )
}

pub(super) fn track(timescale: u32, parameters: AvcConfig) -> TrackConfig {
    let media_conf = MediaConfig::AvcConfig(parameters);
    TrackConfig { track_type: TrackType::Video, timescale, language: "und".into(), media_conf }
}

/// A file's reader, its clock's rate, and what a decoder needs to know of it.
fn open(path: &Path) -> mp4::Result<(Mp4Reader<BufReader<File>>, u32, AvcConfig)> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    let reader = Mp4Reader::read_header(BufReader::new(file), size)?;
    let video = reader.tracks().get(&TRACK).ok_or(mp4::Error::TrakNotFound(TRACK))?;
    let (seq_param_set, pic_param_set) =
        (video.sequence_parameter_set()?.to_vec(), video.picture_parameter_set()?.to_vec());
    let (timescale, parameters) =
        (video.timescale(), AvcConfig { width: video.width(), height: video.height(), seq_param_set, pic_param_set });
    Ok((reader, timescale, parameters))
}

/// A video's size, and its frames.
pub(super) fn measure(path: &Path) -> Option<([u32; 2], u64)> {
    let (reader, _, AvcConfig { width, height, .. }) = open(path).ok()?;
    Some(([width.into(), height.into()], reader.sample_count(TRACK).ok()?.into()))
}

pub(super) fn join(parts: &[Part], path: &Path) -> io::Result<()> {
    let mut opened =
        parts.iter().map(|part| open(part.path)).collect::<Result<Vec<_>, _>>().map_err(io::Error::other)?;
    let Some((timescale, parameters)) =
        opened.first().map(|(_, timescale, parameters)| (*timescale, parameters.clone()))
    else {
        return Ok(());
    };
    if opened.iter().any(|(_, _, other)| other.seq_param_set.get(4..) != parameters.seq_param_set.get(4..)) {
        return Err(io::Error::other("its first part was made by another encoder; install ffmpeg to finish it"));
    }
    let mut copy = move |out: &mut io::BufWriter<&File>| {
        let mut writer = start(out, timescale)?;
        writer.add_track(&track(timescale, parameters.clone()))?;
        for ((reader, ..), part) in opened.iter_mut().zip(parts) {
            for number in 1..=part.frames as u32 {
                reader.read_sample(TRACK, number)?.iter().try_for_each(|sample| writer.write_sample(TRACK, sample))?;
            }
        }
        writer.write_end()
    };
    write_atomically(path, move |out| copy(out).map_err(io::Error::other))
}
