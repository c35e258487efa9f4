//! How a film is directed.

mod keyframe;
mod text;
mod trace;

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use keyframe::{Easing, Keyframe, Track};
pub use text::{CAPTION_SIZE, Caption, Logo, TEXT_SIZE_RANGE, TITLE_SIZE};
pub use trace::Trace;

use super::camera::ANGLE_RANGE;
use super::{SettingError, within};
use crate::units::quantity::{self, Quantity};

/// The longest film, in seconds: a day.
pub const LONGEST_FILM: f64 = 86_400.0;
/// The longest side of a picture, in finished pixels.
pub const LARGEST_SIDE: u32 = 16_384;
const TIME_RANGE: std::ops::RangeInclusive<f64> = -1e60..=1e60;

/// How a film is directed, and which moment a still shows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct FilmSettings {
    /// The simulated time of a still for which none is asked: the scene's best moment.
    #[serde(deserialize_with = "quantity::time", skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Quantity>")]
    pub still_at: Option<f64>,
    /// The simulated time at the end of a film whose keyframes set none.
    #[serde(deserialize_with = "quantity::time", skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Quantity>")]
    pub until: Option<f64>,
    /// The film's length; left out, it ends at its last keyframe, or lasts 20 seconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seconds: Option<f64>,
    /// Frames a second.
    pub fps: f64,
    /// The width and height in pixels of what is rendered, unless `--size` gives others.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<[u32; 2]>,
    /// The dots an inch that a PNG is to be printed at.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dpi: Option<f64>,
    /// Degrees that the camera circles over the whole film, on top of its keyframes.
    pub turntable: f64,
    /// Shown over the first seconds. Further lines are set smaller.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// The second at which the title is gone; left out, 5, or halfway through a short film.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title_until: Option<f64>,
    /// The title's middle, as fractions across and down the picture; left out, it is at the top left.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title_place: Option<[f64; 2]>,
    /// The size of the title's letters, in hundredths of the picture's height; left out, 6.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title_size: Option<f64>,
    /// A TrueType or OpenType file for all the words, from the scene's own folder.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub font: Option<PathBuf>,
    /// A sound file to lay under an MP4 or ProRes film, from the scene's own folder. It needs ffmpeg.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sound: Option<PathBuf>,
    /// Whether the simulated time is shown.
    pub clock: bool,
    /// Whether a scale bar is shown.
    pub scale_bar: bool,
    /// The simulated time, camera and look at moments of the film, in order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub keyframes: Vec<Keyframe>,
    /// Lines of text at the foot of the picture.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub captions: Vec<Caption>,
    /// A picture that stays on the film.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub logo: Option<Logo>,
    /// Stars that are marked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trace: Option<Trace>,
}

impl Default for FilmSettings {
    fn default() -> Self {
        Self {
            still_at: None,
            until: None,
            seconds: None,
            fps: 30.0,
            size: None,
            dpi: None,
            turntable: 0.0,
            title: None,
            title_until: None,
            title_place: None,
            title_size: None,
            font: None,
            sound: None,
            clock: true,
            scale_bar: true,
            keyframes: Vec::new(),
            captions: Vec::new(),
            logo: None,
            trace: None,
        }
    }
}

fn within_if_given(key: &str, value: Option<f64>, range: std::ops::RangeInclusive<f64>) -> Result<(), SettingError> {
    value.map_or(Ok(()), |value| within(key, value, range))
}

impl FilmSettings {
    /// Refuses values that no film could use.
    pub fn validate(&self) -> Result<(), SettingError> {
        within_if_given("film.still_at", self.still_at, TIME_RANGE)?;
        within_if_given("film.until", self.until, TIME_RANGE)?;
        within_if_given("film.seconds", self.seconds, 0.001..=LONGEST_FILM)?;
        within("film.fps", self.fps, 1.0..=240.0)?;
        within("film.turntable", self.turntable, ANGLE_RANGE)?;
        self.size.iter().flatten().try_for_each(|&side| within("film.size", side.into(), 1.0..=LARGEST_SIDE.into()))?;
        within_if_given("film.dpi", self.dpi, 1.0..=10_000.0)?;
        self.check_keyframes()?;
        self.check_text()?;
        self.trace.iter().try_for_each(Trace::validate)
    }

    /// The film's length in seconds.
    pub fn length(&self) -> f64 {
        let last = self.keyframes.last().map(|keyframe| keyframe.second).filter(|&second| second > 0.0);
        self.seconds.or(last).unwrap_or(20.0)
    }

    /// Makes the film last `seconds`, with its keyframes and captions moved in proportion.
    pub fn stretch_to(&mut self, seconds: f64) -> Result<(), SettingError> {
        within("film.seconds", seconds, 0.001..=LONGEST_FILM)?;
        let factor = seconds / self.length();
        self.keyframes.iter_mut().for_each(|keyframe| keyframe.second *= factor);
        for caption in &mut self.captions {
            (caption.from, caption.to) = (caption.from * factor, caption.to * factor);
        }
        let of_trace = self.trace.iter_mut().flat_map(|trace| [&mut trace.from, &mut trace.to]);
        of_trace.chain([&mut self.title_until]).flatten().for_each(|second| *second *= factor);
        self.seconds = Some(seconds);
        Ok(())
    }

    /// The number of its frames.
    pub fn frame_count(&self) -> u64 {
        ((self.length() * self.fps).round() as u64).max(1)
    }

    /// The font, the logo and the sound.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.font.iter().chain(self.logo.iter().map(|logo| &logo.path)).chain(&self.sound)
    }

    /// The same, to be changed.
    pub fn files_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        self.font.iter_mut().chain(self.logo.iter_mut().map(|logo| &mut logo.path)).chain(&mut self.sound)
    }
}
