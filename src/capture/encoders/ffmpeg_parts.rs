//! Counting the frames of an unfinished video and joining its parts, through ffmpeg.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use tempfile::NamedTempFile;

use super::Part;
use super::ffmpeg::{as_file, codec_and_container, ffmpeg};
use crate::capture::{CaptureError, OutputKind};
use crate::files;

/// A frame that the file's end cuts short is left out.
fn reading(path: &Path) -> Command {
    let mut command = ffmpeg("-fflags +discardcorrupt -i");
    command.arg(as_file(path));
    command
}

/// A video's size, and the whole frames that it starts with.
pub(super) fn measure(path: &Path) -> Option<([u32; 2], u64)> {
    let listing =
        reading(path).args("-map 0:v:0 -c copy -f framecrc -".split(' ')).stdout(Stdio::piped()).output().ok()?;
    let listing = String::from_utf8_lossy(&listing.stdout);
    let (width, height) = listing.lines().find_map(|line| line.strip_prefix("#dimensions 0: "))?.split_once('x')?;
    let time_and_length = |line: &str| {
        let mut numbers = line.split(',').skip(2).map(|number| number.trim().parse::<f64>().ok());
        Some([numbers.next()??, numbers.next()??])
    };
    let packets: Vec<[f64; 2]> =
        listing.lines().filter(|line| !line.starts_with('#')).map_while(time_and_length).collect();
    Some(([width.parse().ok()?, height.parse().ok()?], gapless(&packets)))
}

/// The most packets that make a film without a gap. A frame is stored ahead of those that are shown just before it.
fn gapless(packets: &[[f64; 2]]) -> u64 {
    let Some(&[start, length]) = packets.first() else { return 0 };
    let mut latest = start;
    let is_whole = |&(count, &[time, _]): &(u64, &[f64; 2])| {
        latest = latest.max(time);
        (latest - start) / length < count as f64 - 0.5
    };
    (1..).zip(packets).filter(is_whole).last().map_or(0, |(count, _)| count)
}

/// Copies what `command` reads into a temporary file beside `path`.
fn copy(mut command: Command, frames: u64, kind: OutputKind, path: &Path) -> Result<NamedTempFile, CaptureError> {
    let copy = files::temporary_beside(path).map_err(CaptureError::writing(path))?;
    command.args(
        format!("-frames:v {frames} -an -c copy -movflags +faststart -y -f {}", codec_and_container(kind).1).split(' '),
    );
    let ended =
        command.arg(as_file(copy.path())).stderr(Stdio::piped()).output().map_err(CaptureError::writing(path))?;
    // Some versions report a full disk and still exit with success.
    if ended.status.success() && measure(copy.path()).is_some_and(|(_, found)| found == frames) {
        return Ok(copy);
    }
    let words = String::from_utf8_lossy(&ended.stderr);
    Err(CaptureError::Encoder(format!("ffmpeg could not put the film together\n{words}").trim_end().to_owned()))
}

pub(super) fn join(parts: &[Part], kind: OutputKind, path: &Path) -> Result<(), CaptureError> {
    let trim = |part: &Part| (!part.is_clean).then(|| copy(reading(part.path), part.frames, kind, path)).transpose();
    let trimmed = parts.iter().map(trim).collect::<Result<Vec<_>, _>>()?;
    let mut list = files::temporary_beside(path).map_err(CaptureError::writing(path))?;
    for (part, trimmed) in parts.iter().zip(&trimmed) {
        // The list is in the same folder, and its names are quoted as a shell's are.
        let name = trimmed.as_ref().map_or(part.path, NamedTempFile::path).file_name().unwrap_or_default();
        let name = name.to_string_lossy().replace('\'', r"'\''");
        writeln!(list, "file './{name}'").map_err(CaptureError::writing(path))?;
    }
    let mut command = ffmpeg("-f concat -safe 0 -i");
    command.arg(as_file(list.path()));
    let joined = copy(command, parts.iter().map(|part| part.frames).sum(), kind, path)?;
    files::finish(joined, path).map_err(CaptureError::writing(path))
}

#[test]
fn a_frame_whose_predecessors_are_missing_is_not_counted() {
    let packets = [0.0, 4.0, 2.0, 1.0, 3.0, 8.0, 6.0].map(|frame| [1024.0 + 512.0 * frame, 512.0]);
    assert_eq!([0, 1, 4, 5, 7].map(|count| gapless(&packets[..count])), [0, 1, 1, 5, 5]);
}
