//! How a film is directed.

use glam::DVec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::camera::{ANGLE_RANGE, WIDTH_RANGE, check_center};
use super::{EXPOSURE_RANGE, Follow, SettingError, within};
use crate::units::quantity::{self, Quantity};

/// The longest film, in seconds: a day.
const LONGEST: f64 = 86_400.0;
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
    /// Degrees that the camera circles over the whole film, on top of its keyframes.
    pub turntable: f64,
    /// Shown over the first seconds. Further lines are set smaller.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// Whether the simulated time is shown.
    pub clock: bool,
    /// Whether a scale bar is shown.
    pub scale_bar: bool,
    /// The simulated time, camera and exposure at moments of the film, in order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub keyframes: Vec<Keyframe>,
    /// Lines of text at the foot of the picture.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub captions: Vec<Caption>,
}

/// Values at one moment of a film. Each is eased between the keyframes that set it, starting from
/// the scene's own value, and is held after the last.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Keyframe {
    /// Seconds into the film.
    pub second: f64,
    /// The simulated time. The same one twice freezes the bodies in between.
    #[serde(default, deserialize_with = "quantity::time", skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Quantity>")]
    pub time: Option<f64>,
    /// As `camera.azimuth`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub azimuth: Option<f64>,
    /// As `camera.elevation`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub elevation: Option<f64>,
    /// As `camera.roll`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub roll: Option<f64>,
    /// As `camera.width`.
    #[serde(default, deserialize_with = "quantity::length", skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Quantity>")]
    pub width: Option<f64>,
    /// As `camera.center`.
    #[serde(default, deserialize_with = "quantity::length", skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<[Quantity; 3]>")]
    pub center: Option<DVec3>,
    /// As `camera.follow`. The camera glides from one followed thing to the next.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub follow: Option<Follow>,
    /// As `look.exposure`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exposure: Option<f64>,
}

/// Text that fades in and out at the foot of the picture.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Caption {
    /// The second of the film at which it appears.
    pub from: f64,
    /// The second at which it is gone.
    pub to: f64,
    /// What it says. Long lines are wrapped.
    pub text: String,
}

impl Default for FilmSettings {
    fn default() -> Self {
        Self {
            still_at: None,
            until: None,
            seconds: None,
            fps: 30.0,
            turntable: 0.0,
            title: None,
            clock: true,
            scale_bar: true,
            keyframes: Vec::new(),
            captions: Vec::new(),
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
        within_if_given("film.seconds", self.seconds, 0.001..=LONGEST)?;
        within("film.fps", self.fps, 1.0..=240.0)?;
        within("film.turntable", self.turntable, ANGLE_RANGE)?;
        let (mut second, mut time) = (f64::NEG_INFINITY, f64::NEG_INFINITY);
        for (index, keyframe) in (1..).zip(&self.keyframes) {
            let key = |name: &str| format!("film.keyframes.{index}.{name}");
            keyframe.validate(key)?;
            if keyframe.second <= second {
                return Err(SettingError::new(key("second"), format!("must come after the last one's {second}")));
            }
            if keyframe.time.is_some_and(|next| next < time) {
                return Err(SettingError::new(key("time"), "is before an earlier keyframe's; films only run forward"));
            }
            (second, time) = (keyframe.second, keyframe.time.unwrap_or(time));
        }
        for (index, caption) in (1..).zip(&self.captions) {
            within(&format!("film.captions.{index}.from"), caption.from, 0.0..=LONGEST)?;
            within(&format!("film.captions.{index}.to"), caption.to, caption.from..=LONGEST)?;
        }
        Ok(())
    }

    /// The film's length in seconds.
    pub fn length(&self) -> f64 {
        let last = self.keyframes.last().map(|keyframe| keyframe.second).filter(|&second| second > 0.0);
        self.seconds.or(last).unwrap_or(20.0)
    }

    /// Makes the film last `seconds`, with its keyframes and captions moved in proportion.
    pub fn stretch_to(&mut self, seconds: f64) -> Result<(), SettingError> {
        within("film.seconds", seconds, 0.001..=LONGEST)?;
        let factor = seconds / self.length();
        self.keyframes.iter_mut().for_each(|keyframe| keyframe.second *= factor);
        for caption in &mut self.captions {
            (caption.from, caption.to) = (caption.from * factor, caption.to * factor);
        }
        self.seconds = Some(seconds);
        Ok(())
    }
}

impl Keyframe {
    fn validate(&self, key: impl Fn(&str) -> String) -> Result<(), SettingError> {
        within(&key("second"), self.second, 0.0..=LONGEST)?;
        within_if_given(&key("time"), self.time, TIME_RANGE)?;
        within_if_given(&key("azimuth"), self.azimuth, ANGLE_RANGE)?;
        within_if_given(&key("elevation"), self.elevation, ANGLE_RANGE)?;
        within_if_given(&key("roll"), self.roll, ANGLE_RANGE)?;
        within_if_given(&key("width"), self.width, WIDTH_RANGE)?;
        within_if_given(&key("exposure"), self.exposure, EXPOSURE_RANGE)?;
        check_center(&key("center"), self.center)
    }
}
