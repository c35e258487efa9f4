//! Laying a sound file under a finished video, through ffmpeg.

use std::ops::Range;
use std::path::Path;
use std::process::{Command, Stdio};

use super::ffmpeg::{as_file, codec_and_container, ffmpeg};
use crate::capture::{CaptureError, OutputKind};
use crate::files;

/// Seconds over which the sound fades as the film ends.
const FADE: f64 = 1.0;

/// A playlist could name an address, and a scene may be anyone's.
fn reading(sound: &Path) -> Command {
    let mut command = ffmpeg("-protocol_whitelist file -i");
    command.arg(as_file(sound));
    command
}

/// Gives ffmpeg's own last words if it fails.
fn run(command: &mut Command) -> Result<(), String> {
    let ended = command.stderr(Stdio::piped()).output().map_err(|error| format!("ffmpeg does not run ({error})"))?;
    let words = String::from_utf8_lossy(&ended.stderr);
    // Some versions report a full disk and still exit with success.
    match ended.status.success() && !words.contains("Error writing") {
        true => Ok(()),
        false => Err(words.lines().next().unwrap_or("ffmpeg failed").to_owned()),
    }
}

pub fn check(sound: &Path) -> Result<(), CaptureError> {
    let tried = match sound.is_file() {
        true => run(reading(sound).args("-map 0:a:0 -t 0.1 -f null -".split(' '))),
        false => Err("it is not a file here".into()),
    };
    tried.map_err(|why| {
        CaptureError::Refused(format!(
            "`film.sound` names {}, which cannot be used: {why}. It needs ffmpeg, and a file such as a WAV, FLAC or MP3",
            sound.display()
        ))
    })
}

/// The video holds these `seconds` of a film that lasts `length`. A sound that is too short ends in silence.
pub fn lay_under(
    video: &Path,
    kind: OutputKind,
    sound: &Path,
    seconds: Range<f64>,
    length: f64,
) -> Result<(), CaptureError> {
    let both = files::temporary_beside(video).map_err(CaptureError::writing(video))?;
    let (fade, codec) =
        (FADE.min(0.25 * length), if kind == OutputKind::ProRes { "pcm_s24le" } else { "aac -b:a 256k" });
    let arguments = format!(
        "-map 1:v:0 -map 0:a:0 -map_metadata 1 -map_chapters -1 -c:v copy -c:a {codec} -ar 48000 \
         -af apad,afade=t=out:st={}:d={fade},atrim={}:{},asetpts=PTS-STARTPTS -movflags +faststart -y -f {}",
        length - fade,
        seconds.start,
        seconds.end,
        codec_and_container(kind).1
    );
    run(reading(sound).arg("-i").arg(as_file(video)).args(arguments.split_whitespace()).arg(as_file(both.path())))
        .map_err(|why| CaptureError::Encoder(format!("the sound could not be laid under the film: {why}")))?;
    files::finish(both, video).map_err(CaptureError::writing(video))
}
