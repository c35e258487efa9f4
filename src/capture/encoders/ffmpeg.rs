//! H.264 and ProRes through the user's own ffmpeg.
//!
//! It writes a fragmented file, which plays up to its last fragment whatever happens. At the end
//! that is repacked, without encoding again, into the ordinary kind that every program opens.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use tempfile::NamedTempFile;

use super::{Encoder, FrameNotes, quantizer, yuv};
use crate::capture::image::Image;
use crate::capture::{CaptureError, Output, OutputKind};
use crate::files;

const BT_709: &str = "-color_primaries bt709 -color_trc bt709 -colorspace bt709 -color_range tv";

pub(super) struct Ffmpeg {
    child: Child,
    /// What it prints. A pipe could fill up and stall it.
    log: File,
    fragments: NamedTempFile,
    path: PathBuf,
    kind: OutputKind,
    has_frames: bool,
}

/// The program on the PATH, or else in one of the `usual` folders.
fn program(path: Option<OsString>, usual: &[&Path]) -> PathBuf {
    let is_on_path = path.iter().flat_map(std::env::split_paths).any(|folder| folder.join("ffmpeg").is_file());
    let found = usual.iter().map(|folder| folder.join("ffmpeg")).find(|program| !is_on_path && program.is_file());
    found.unwrap_or("ffmpeg".into())
}

pub(super) fn ffmpeg(arguments: &str) -> Command {
    // An app that the Finder starts has neither Homebrew nor MacPorts on its PATH.
    let usual = ["/opt/homebrew/bin", "/usr/local/bin", "/opt/local/bin"].map(Path::new);
    let mut command =
        Command::new(program(std::env::var_os("PATH"), if cfg!(target_os = "macos") { &usual } else { &[] }));
    command.args(["-hide_banner", "-loglevel", "error"]).args(arguments.split_whitespace());
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    // Ctrl-C is for Holmberg, which then lets ffmpeg finish.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(&mut command, 0x0800_0200); // No window, and a new group.
    command
}

/// A path that ffmpeg cannot take for an option or a protocol.
pub(super) fn as_file(path: &Path) -> OsString {
    OsString::from_iter(["file:".as_ref(), path.as_os_str()])
}

pub(super) fn codec_and_container(kind: OutputKind) -> (&'static str, &'static str) {
    if kind == OutputKind::ProRes { ("prores_ks", "mov") } else { ("libx264", "mp4") }
}

/// Says why ffmpeg cannot write this kind of file, if it cannot.
pub(super) fn find(kind: OutputKind) -> Result<(), String> {
    let (codec, _) = codec_and_container(kind);
    match ffmpeg("-encoders").stdout(Stdio::piped()).output() {
        Ok(listing) if String::from_utf8_lossy(&listing.stdout).contains(&format!(" {codec} ")) => Ok(()),
        Ok(listing) if listing.status.success() => Err(format!("this ffmpeg has no {codec} encoder")),
        Ok(listing) => Err(format!("ffmpeg does not run ({})", listing.status)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Err("ffmpeg is not on the PATH".into()),
        Err(error) => Err(format!("ffmpeg does not run ({error})")),
    }
}

impl Ffmpeg {
    pub fn start(output: &Output, kind: OutputKind, fps: f64) -> Result<Self, CaptureError> {
        let ([width, height], (codec, container)) = (output.size, codec_and_container(kind));
        let (pixels, settings) = match kind {
            OutputKind::ProRes => (
                "rgba64le".into(),
                "-profile:v 3 -vendor apl0 -vf scale=out_color_matrix=bt709,setparams=color_primaries=bt709:color_trc=bt709:colorspace=bt709 -pix_fmt yuv422p10le".into(),
            ),
            // The third kind of adaptive quantization spends its bits on dark areas, where bands would show.
            _ => (
                format!("yuv420p {BT_709}"),
                format!(
                    "-preset {} -crf {} -aq-mode 3 -g {} -pix_fmt yuv420p",
                    if output.is_draft { "veryfast" } else { "fast" },
                    quantizer(output.quality),
                    (2.0 * fps).round(),
                ),
            ),
        };
        let mut command = ffmpeg(&format!(
            "-f rawvideo -pix_fmt {pixels} -video_size {width}x{height} -framerate {fps} -i pipe:0 -c:v {codec} {settings} \
             {BT_709} -movflags +empty_moov+delay_moov -frag_duration 250000 -flush_packets 1 -f {container} -y"
        ));
        let fragments = files::temporary_for(&output.path).map_err(CaptureError::writing(&output.path))?;
        let started = tempfile::tempfile_in(fragments.path().parent().unwrap_or(Path::new("."))).and_then(|log| {
            Ok((command.arg(as_file(fragments.path())).stdin(Stdio::piped()).stderr(log.try_clone()?).spawn()?, log))
        });
        let (child, log) =
            started.map_err(|error| CaptureError::Encoder(format!("ffmpeg would not start: {error}")))?;
        Ok(Self { child, log, fragments, path: output.path.clone(), kind, has_frames: false })
    }

    /// Waits for ffmpeg to end, and gives its own words if it failed.
    fn wait(&mut self) -> Result<(), CaptureError> {
        drop(self.child.stdin.take());
        let status = self.child.wait().map_err(|error| CaptureError::Encoder(error.to_string()))?;
        let mut words = Vec::new();
        let _ = self.log.rewind().and_then(|()| (&self.log).take(2000).read_to_end(&mut words));
        let words = String::from_utf8_lossy(&words);
        // Some versions report a full disk and still exit with success.
        if status.success() && !words.contains("Error") {
            return Ok(());
        }
        Err(CaptureError::Encoder(format!("ffmpeg ended with {status}\n{words}").trim_end().to_owned()))
    }

    fn has_a_fragment(&self) -> bool {
        let mut start = Vec::new();
        let _ = self.fragments.reopen().and_then(|file| file.take(1 << 16).read_to_end(&mut start));
        start.windows(4).any(|name| name == b"mdat")
    }

    fn repacked(&self) -> Option<NamedTempFile> {
        let repacked = files::temporary_beside(&self.path).ok()?;
        let mut command = ffmpeg("-xerror -i");
        command.arg(as_file(self.fragments.path())).args(["-c", "copy", "-movflags", "+faststart", "-y", "-f"]);
        let status = command.arg(codec_and_container(self.kind).1).arg(as_file(repacked.path())).status().ok()?;
        status.success().then_some(repacked)
    }
}

impl Encoder for Ffmpeg {
    fn write(&mut self, image: &Image, _: &FrameNotes) -> Result<(), CaptureError> {
        let planes = (self.kind == OutputKind::Mp4).then(|| yuv::planes(image));
        self.has_frames = true;
        let pipe = self.child.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe.into());
        let written = pipe.and_then(|pipe| pipe.write_all(planes.as_ref().unwrap_or(&image.bytes)));
        written.map_err(|error| CaptureError::Encoder(format!("ffmpeg stopped taking frames: {error}")))
    }

    fn finish(mut self: Box<Self>) -> Result<(), CaptureError> {
        let ended = self.wait();
        if !self.has_frames {
            return Ok(());
        }
        if !self.has_a_fragment() {
            return ended.and(Err(CaptureError::Encoder("ffmpeg wrote no video".into())));
        }
        let repacked = self.repacked();
        let Self { fragments, path, .. } = *self;
        files::finish(repacked.unwrap_or(fragments), &path).map_err(CaptureError::writing(&path))?;
        ended.map_err(|cause| CaptureError::CutShort { cause: Box::new(cause), path })
    }
}

#[test]
fn ffmpeg_is_found_in_its_usual_folder_unless_the_path_has_it() {
    let [on_path, usual, empty] = [(); 3].map(|()| tempfile::tempdir().unwrap());
    for folder in [&on_path, &usual] {
        std::fs::write(folder.path().join("ffmpeg"), "").unwrap();
    }
    let found = |path: &Path| program(Some(path.into()), &[empty.path(), usual.path()]);
    assert_eq!([found(empty.path()), found(on_path.path())], [usual.path().join("ffmpeg"), "ffmpeg".into()]);
}
