//! Where the picture is seen from.

use std::ops::RangeInclusive;

use glam::DVec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{SettingError, within};
use crate::choice::choice;
use crate::units::quantity::{self, Quantity};

/// A fisheye wider than 180° sees below the horizon.
pub const DOME_ELEVATION_RANGE: RangeInclusive<f64> = -45.0..=90.0;

choice! {
    /// How depth affects the picture.
    pub enum Projection {
        /// Nearer things are larger, and the camera can fly among the bodies.
        Perspective = "perspective",
        /// One scale at every depth, as through a telescope. Maps always use it.
        Orthographic = "orthographic",
        /// A dome master: the sky in a circle, with the zenith in the middle and the audience's front at the bottom.
        Fisheye = "fisheye",
        /// The whole sky, twice as wide as it is high, for 360° players.
        Equirectangular = "equirectangular",
    }
}

impl Projection {
    /// Whether it lays a sphere flat.
    pub fn is_spherical(self) -> bool {
        matches!(self, Self::Fisheye | Self::Equirectangular)
    }

    /// The size of a picture in which each eye's sphere is `across` pixels wide; `None` for a flat one.
    pub fn picture_size(self, across: u32, stereo: Stereo) -> Option<[u32; 2]> {
        let down = if self == Self::Fisheye { across } else { across / 2 };
        self.is_spherical().then(|| stereo.picture_size([across, down]))
    }

    /// The fields of view that it can have, in degrees.
    pub fn angles(self) -> RangeInclusive<f64> {
        1.0..=if self.is_spherical() { 270.0 } else { 140.0 }
    }
}

choice! {
    /// How the pictures for two eyes are put together.
    pub enum Stereo {
        /// One picture for both.
        None = "none",
        /// The left eye's picture in the left half.
        SideBySide = "side-by-side",
        /// The left eye's picture in the top half.
        TopBottom = "top-bottom",
        /// For glasses that are red on the left and cyan on the right.
        Anaglyph = "anaglyph",
    }
}

impl Stereo {
    /// The pictures across and down.
    pub fn grid(self) -> [u32; 2] {
        match self {
            Self::None | Self::Anaglyph => [1, 1],
            Self::SideBySide => [2, 1],
            Self::TopBottom => [1, 2],
        }
    }

    /// The size of the whole, given that of one eye's picture.
    pub fn picture_size(self, for_an_eye: [u32; 2]) -> [u32; 2] {
        [0, 1].map(|axis| for_an_eye[axis] * self.grid()[axis])
    }

    fn is_none(&self) -> bool {
        *self == Self::None
    }
}

choice! {
    /// A named line of sight.
    pub enum View {
        /// Down the z axis, with x to the right and y up.
        Z = "z",
        /// Along the y axis, with x to the right and z up.
        Y = "y",
        /// Down the x axis, with y to the right and z up.
        X = "x",
        /// Down the angular momentum of what the camera follows.
        FaceOn = "face-on",
        /// Across the angular momentum of what the camera follows.
        EdgeOn = "edge-on",
    }
}

/// Where the picture is seen from. Angles are in degrees.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct CameraSettings {
    /// A named line of sight, in place of `azimuth` and `elevation`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub view: Option<View>,
    /// The camera's turn about the z axis. At 0 it stands on the -y side, with x to the right.
    pub azimuth: f64,
    /// The camera's height above the x-y plane. At 90 it looks straight down.
    pub elevation: f64,
    /// The picture's anticlockwise turn about the line of sight.
    pub roll: f64,
    /// The length across the picture at its centre; left out, the bodies are framed.
    #[serde(deserialize_with = "quantity::length", skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Quantity>")]
    pub width: Option<f64>,
    /// The point in the middle of the picture, measured from what the camera follows.
    #[serde(deserialize_with = "quantity::length", skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<[Quantity; 3]>")]
    pub center: Option<DVec3>,
    /// `center`, `none` for the origin, or a galaxy, a population, a body's name or its row from 0.
    /// Left out, it is `none` when `center` is given, and otherwise `center`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub follow: Option<Follow>,
    /// How depth affects the picture.
    pub projection: Projection,
    /// The angle across a perspective picture or a fisheye's circle. Left out, it is 40, or 90 with `stand_at`, or 180 for a fisheye.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub field_of_view: Option<f64>,
    /// How far above the front of a dome's horizon the line of sight appears. Left out, it is 30, and 90 is the zenith.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dome_elevation: Option<f64>,
    /// A body, or anything else that can be followed, for the camera to ride on. From there it looks at what it follows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stand_at: Option<Follow>,
    /// Whether there is a picture for each eye.
    #[serde(skip_serializing_if = "Stereo::is_none")]
    pub stereo: Stereo,
}

/// What the camera moves with.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(from = "WrittenFollow", into = "WrittenFollow")]
pub enum Follow {
    /// The middle of the luminous bodies, or of the galaxies.
    #[default]
    Center,
    /// Nothing: the camera is fixed to the origin.
    None,
    /// A galaxy, a population or a body.
    Named(String),
    /// The body in this row of the input, counting from 0.
    Body(usize),
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "\"center\", \"none\", the name of a galaxy or body, or a body's row from 0")]
enum WrittenFollow {
    Row(usize),
    Name(String),
}

impl From<&str> for Follow {
    fn from(text: &str) -> Self {
        match text.to_lowercase().as_str() {
            "center" | "centre" => Self::Center,
            "none" => Self::None,
            _ => Self::Named(text.to_owned()),
        }
    }
}

impl From<WrittenFollow> for Follow {
    fn from(written: WrittenFollow) -> Self {
        match written {
            WrittenFollow::Row(row) => Self::Body(row),
            WrittenFollow::Name(name) => name.as_str().into(),
        }
    }
}

impl From<Follow> for WrittenFollow {
    fn from(follow: Follow) -> Self {
        match follow {
            Follow::Center => Self::Name("center".into()),
            Follow::None => Self::Name("none".into()),
            Follow::Named(name) => Self::Name(name),
            Follow::Body(row) => Self::Row(row),
        }
    }
}

impl Default for CameraSettings {
    fn default() -> Self {
        Self {
            view: None,
            azimuth: 0.0,
            elevation: 60.0,
            roll: 0.0,
            width: None,
            center: None,
            follow: None,
            projection: Projection::default(),
            field_of_view: None,
            dome_elevation: None,
            stand_at: None,
            stereo: Stereo::None,
        }
    }
}

pub(super) const ANGLE_RANGE: RangeInclusive<f64> = -1e6..=1e6;
pub(crate) const WIDTH_RANGE: RangeInclusive<f64> = 1e-60..=1e60;

pub(super) fn check_center(key: &str, center: Option<DVec3>) -> Result<(), SettingError> {
    center.iter().flat_map(DVec3::to_array).try_for_each(|coordinate| within(key, coordinate, -1e60..=1e60))
}

impl CameraSettings {
    /// Refuses values that no picture could use.
    pub fn validate(&self) -> Result<(), SettingError> {
        within("camera.azimuth", self.azimuth, ANGLE_RANGE)?;
        within("camera.elevation", self.elevation, ANGLE_RANGE)?;
        within("camera.roll", self.roll, ANGLE_RANGE)?;
        self.field_of_view.map_or(Ok(()), |angle| within("camera.field_of_view", angle, self.projection.angles()))?;
        self.dome_elevation.map_or(Ok(()), |angle| within("camera.dome_elevation", angle, DOME_ELEVATION_RANGE))?;
        self.width.map_or(Ok(()), |width| within("camera.width", width, WIDTH_RANGE))?;
        check_center("camera.center", self.center)
    }

    /// What the camera moves with, once the default is applied.
    pub fn followed(&self) -> Follow {
        self.follow.clone().unwrap_or(if self.center.is_some() { Follow::None } else { Follow::Center })
    }
}
