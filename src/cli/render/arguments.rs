//! The flags of `render`.

use std::ops::Range;
use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser};

use crate::capture::{Output, OutputKind, Resuming};
use crate::cli::Failure;
use crate::cli::options::{InputOptions, one_of};
use crate::files::Files;
use crate::scene::{Assignment, Scene};
use crate::settings::{CameraSettings, ColorBy, MapQuantity, Style, View};

#[derive(clap::Args)]
pub struct RenderArgs {
    /// A built-in scene, a scene file, a particle file, a folder or pattern of snapshots, or a PNG that Holmberg made
    pub input: String,
    /// A still (.png, .exr), a film (.mp4, .gif, .mov), numbered frames (name_####.png) or a map's grid (.fits, .npy)
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The simulated time of a still, or at the start of a film, such as 1.5 or 600Myr [default: the scene's]
    #[arg(long, value_name = "T", allow_hyphen_values = true)]
    pub at: Option<String>,
    /// Make a still of this second of the film, with its camera, look and words
    #[arg(long, value_name = "S", allow_hyphen_values = true, conflicts_with_all = ["frames", "resume"])]
    pub second: Option<f64>,
    /// Pixels, up to 16384x16384 [default: the scene's, or 1920x1080; a GIF 640x360; a dome 4096x4096; 360° 4096x2048; a map 1440x1200; a grid 512x512]
    #[arg(long, value_name = "WxH", value_parser = parse_size, allow_hyphen_values = true)]
    size: Option<[u32; 2]>,
    /// Samples along each side of a pixel, from 1 to 4
    #[arg(long, value_name = "N", default_value_t = 1, allow_hyphen_values = true)]
    supersample: u32,
    /// Bits in each channel of a PNG: 8 or 16
    #[arg(long, default_value_t = 8, allow_hyphen_values = true)]
    bits: u32,
    /// The dots an inch that a PNG is to be printed at
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    dpi: Option<String>,
    /// A quick preview of the same run, at most 640 pixels a side
    #[arg(long)]
    draft: bool,

    /// The film's length; its keyframes and captions move in proportion
    #[arg(long, value_name = "S", allow_hyphen_values = true, help_heading = "Film")]
    pub seconds: Option<f64>,
    /// Frames a second
    #[arg(long, value_name = "F", allow_hyphen_values = true, help_heading = "Film")]
    fps: Option<String>,
    /// The simulated time at the end of the film
    #[arg(long, value_name = "T", allow_hyphen_values = true, help_heading = "Film")]
    pub until: Option<String>,
    /// Only frames A to B - 1 of the film, counted from 0; either end may be left out
    #[arg(long, value_name = "A..B", value_parser = parse_frames, allow_hyphen_values = true, help_heading = "Film")]
    pub frames: Option<Range<u64>>,
    /// Finish an interrupted film in place; give the other flags as before
    #[arg(long, help_heading = "Film")]
    resume: bool,
    /// Circle the scene by this many degrees over the film, in place of the keyframes' azimuths
    #[arg(long, value_name = "DEGREES", num_args = 0..=1, default_missing_value = "360")]
    #[arg(allow_negative_numbers = true, help_heading = "Film")]
    turntable: Option<String>,
    /// An MP4's quality, from 1 to 100
    #[arg(long, value_name = "Q", default_value_t = 80, allow_hyphen_values = true, help_heading = "Film")]
    quality: u32,
    /// A title for the film or still
    #[arg(long, value_name = "TEXT", help_heading = "Film")]
    title: Option<String>,
    /// Also write the captions as subtitles: .srt or .vtt
    #[arg(long, value_name = "FILE", help_heading = "Film")]
    pub subtitles: Option<PathBuf>,
    /// Lay this sound file under an MP4 or ProRes film; needs ffmpeg
    #[arg(long, value_name = "FILE", help_heading = "Film")]
    sound: Option<PathBuf>,
    /// A TrueType or OpenType font for the words
    #[arg(long, value_name = "FILE", help_heading = "Film")]
    font: Option<PathBuf>,
    /// Put the film's title, clock and scale bar on a still too
    #[arg(long, help_heading = "Film")]
    annotate: bool,
    /// Leave out the title, captions, logo, clock, scale bar and names
    #[arg(long, conflicts_with_all = ["annotate", "title"], help_heading = "Film")]
    no_text: bool,

    /// The kind of picture
    #[arg(long, value_parser = one_of!(Style), ignore_case = true, help_heading = "Picture")]
    look: Option<String>,
    /// Make a map of this quantity
    #[arg(long, value_name = "QUANTITY", value_parser = one_of!(MapQuantity), ignore_case = true)]
    #[arg(help_heading = "Picture")]
    map: Option<String>,
    /// The ends of a map's colour bar, such as 1e6,1e10 or "1 Msun/pc^2,1e4 Msun/pc^2"
    #[arg(long, value_name = "LOW,HIGH", allow_hyphen_values = true, help_heading = "Picture")]
    range: Option<String>,
    /// How far away the system is, such as 90Mpc, which puts a map's axes in arcseconds
    #[arg(long, value_name = "LENGTH", allow_hyphen_values = true, help_heading = "Picture")]
    distance: Option<String>,
    /// What a body's colour tells
    #[arg(long, value_name = "WHAT", value_parser = one_of!(ColorBy), ignore_case = true, help_heading = "Picture")]
    color_by: Option<String>,
    /// Stops above the automatic exposure
    #[arg(long, value_name = "STOPS", allow_hyphen_values = true, help_heading = "Picture")]
    exposure: Option<String>,
    /// Populations to show, by name or kind, such as halo or all
    #[arg(long, value_name = "NAMES", value_delimiter = ',', help_heading = "Picture")]
    show: Vec<String>,
    /// Populations to hide, by name, kind or galaxy
    #[arg(long, value_name = "NAMES", value_delimiter = ',', help_heading = "Picture")]
    hide: Vec<String>,
    /// The line of sight
    #[arg(long, value_parser = one_of!(View), ignore_case = true, help_heading = "Picture")]
    view: Option<String>,
    /// The length across the picture, such as 100 or 100kpc
    #[arg(long, value_name = "LENGTH", allow_hyphen_values = true, help_heading = "Picture")]
    width: Option<String>,
    /// The point in the middle of the picture; with --follow, its offset from what is followed
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, help_heading = "Picture")]
    center: Option<String>,
    /// What the camera moves with: center, none, a galaxy, a body's name or a body's row from 0
    #[arg(long, value_name = "WHAT", help_heading = "Picture")]
    follow: Option<String>,

    #[command(flatten)]
    pub options: InputOptions,
}

fn parse_size(text: &str) -> Result<[u32; 2], String> {
    let side = |side: &str| side.trim().parse::<u32>().ok();
    let sides = text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or("write a width and a height from 1 to 16,384 pixels, such as 1920x1080".into())
}

fn parse_frames(text: &str) -> Result<Range<u64>, String> {
    let end = |end: &str, open| if end.is_empty() { Some(open) } else { end.trim().parse().ok() };
    let frames = text.split_once("..").and_then(|(first, last)| Some(end(first, 0)?..end(last, u64::MAX)?));
    frames
        .filter(|frames| !frames.is_empty())
        .ok_or("write A..B with A less than B, such as 0..300 for the first 300".into())
}

/// Text such as `1,2kpc` as a list of numbers and words.
fn list(text: &str) -> Vec<toml::Value> {
    text.split(',').map(str::trim).map(|item| item.parse::<f64>().map_or(item.into(), Into::into)).collect()
}

impl RenderArgs {
    /// The output, at the size that suits its kind unless one is given.
    pub fn output(&self, scene: Option<&Scene>) -> Result<Output, Failure> {
        let mut output = Output::new(&self.out);
        let (is_map, camera) = (scene.is_some_and(|it| it.look.style == Style::Map), scene.map(|it| &it.camera));
        let for_lens = |flat: [u32; 2], across| {
            let Some(CameraSettings { projection, stereo, .. }) = camera.filter(|_| !is_map) else { return flat };
            projection.picture_size(across, *stereo).unwrap_or(stereo.picture_size(flat))
        };
        let own = scene.and_then(|scene| scene.film.size);
        output.size = self.size.unwrap_or(match output.kind()? {
            OutputKind::Npy | OutputKind::Fits => [512, 512],
            OutputKind::Gif => own.map_or(for_lens([640, 360], 640), Output::shrunk),
            _ if let Some(size) = own => size,
            _ if is_map => [1440, 1200],
            _ => for_lens(output.size, 4096),
        });
        (output.supersample, output.bits, output.quality) = (self.supersample, self.bits, self.quality);
        (output.is_draft, output.is_annotated) = (self.draft, self.annotate || self.title.is_some());
        output.resuming = if self.resume { Resuming::Now } else { Resuming::Later };
        output.check()?;
        if self.draft {
            (output.size, output.supersample) = (Output::shrunk(output.size), 1);
        }
        Ok(output)
    }

    /// Whether a film is asked for, and not a still.
    pub fn wants_film(&self, output: &Output) -> Result<bool, Failure> {
        let is_timed = self.seconds.is_some() || self.frames.is_some() || self.fps.is_some();
        let is_asked = output.is_numbered() || is_timed || self.until.is_some() || self.turntable.is_some();
        Ok(self.second.is_none() && (is_asked || output.kind()?.is_video()))
    }

    /// A notice for each flag that does nothing to this output.
    pub fn idle_flags(&self, output: &Output, is_film: bool, is_map: bool) -> Result<Vec<String>, Failure> {
        let kind = output.kind()?;
        let is_data = kind == OutputKind::Exr || kind.is_grid();
        let cases = [
            (self.resume && !is_film, "--resume", "it is for films"),
            (self.quality != Output::new("").quality && kind != OutputKind::Mp4, "--quality", "it is for an MP4"),
            (self.sound.is_some() && !is_film, "--sound", "it is for films"),
            (self.dpi.is_some() && kind != OutputKind::Png, "--dpi", "it is for a PNG"),
            (self.annotate && is_data, "--annotate", "nothing is written on data"),
            (self.title.is_some() && is_data, "--title", "nothing is written on data"),
            (self.supersample > 1 && self.draft, "--supersample", "a draft has one sample a pixel"),
            (
                self.distance.is_some() && (!is_map || kind == OutputKind::Npy),
                "--distance",
                "it is for a map's figure or FITS file",
            ),
            (self.color_by.is_some() && is_map, "--color-by", "a map has the colours of its bar"),
        ];
        Ok(cases
            .into_iter()
            .filter(|case| case.0)
            .map(|(_, flag, why)| format!("{flag} has no effect: {why}"))
            .collect())
    }

    /// The flags that are short for a `--set`.
    pub fn assignments(&self, kind: OutputKind) -> Vec<Assignment> {
        let flags = [
            ("--fps", "film.fps", &self.fps),
            ("--dpi", "film.dpi", &self.dpi),
            ("--turntable", "film.turntable", &self.turntable),
            ("--look", "look.style", &self.look),
            ("--map", "look.map.quantity", &self.map),
            ("--distance", "look.distance", &self.distance),
            ("--color-by", "look.color_by", &self.color_by),
            ("--exposure", "look.exposure", &self.exposure),
            ("--view", "camera.view", &self.view),
            ("--width", "camera.width", &self.width),
            ("--follow", "camera.follow", &self.follow),
        ];
        let is_map = kind.is_grid() || self.map.is_some() || self.range.is_some();
        let implied = [
            is_map.then(|| Assignment::new("look.style", "map")),
            self.range.as_ref().map(|range| Assignment::new("look.map.range", list(range))),
            self.center.as_ref().map(|_| Assignment::new("camera.follow", "none")),
            self.center.as_ref().map(|center| Assignment::new("camera.center", list(center))),
        ];
        let typed = flags.into_iter().filter_map(|(flag, key, value)| {
            value.as_ref().map(|value| Assignment::flag(format!("{flag} {value}"), key, value))
        });
        implied.into_iter().flatten().chain(typed).collect()
    }

    /// Makes the flags prevail over the parts of the scene that would undo them.
    pub fn prevail_over(&self, scene: &mut Scene) {
        let Scene { look, camera, film, .. } = scene;
        look.hide.retain(|name| !self.show.contains(name));
        look.show.extend_from_slice(&self.show);
        look.hide.extend_from_slice(&self.hide);
        if self.follow.is_some() && self.center.is_none() {
            camera.center = None;
        }
        let is_tilted_by_default = (camera.azimuth, camera.elevation) == (0.0, CameraSettings::default().elevation);
        if look.style == Style::Map && is_tilted_by_default {
            camera.view.get_or_insert(View::Z);
        }
        if self.view.is_some() {
            camera.roll = 0.0;
        }
        for keyframe in &mut film.keyframes {
            keyframe.azimuth.take_if(|_| self.view.is_some() || self.turntable.is_some());
            keyframe.elevation.take_if(|_| self.view.is_some());
            keyframe.roll.take_if(|_| self.view.is_some());
            keyframe.width.take_if(|_| self.width.is_some());
            keyframe.exposure.take_if(|_| self.exposure.is_some());
            keyframe.look.exposure.take_if(|_| self.exposure.is_some());
            keyframe.center.take_if(|_| self.center.is_some() || self.follow.is_some());
            keyframe.follow.take_if(|_| self.center.is_some() || self.follow.is_some());
        }
        for (given, own) in [(&self.font, &mut film.font), (&self.sound, &mut film.sound)] {
            *own = given.as_deref().map(|path| Files::default().absolute(path)).or(own.take());
        }
        if self.title.is_some() {
            film.title.clone_from(&self.title);
        }
    }

    /// This comes after the subtitles are made, so that a clean film can have them.
    pub fn leave_out_text(&self, scene: &mut Scene) {
        let Scene { look, film, .. } = scene;
        if self.no_text {
            (film.clock, film.scale_bar, look.names) = (false, false, false);
            (film.title, film.logo, film.captions) = (None, None, Vec::new());
        }
    }
}
