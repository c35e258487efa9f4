//! Keyframes, and editing them track by track.

use std::collections::BTreeMap;

use glam::DVec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{FilmSettings, LONGEST_FILM, TIME_RANGE, within_if_given};
use crate::choice::choice;
use crate::settings::camera::{ANGLE_RANGE, WIDTH_RANGE, check_center};
use crate::settings::{EXPOSURE_RANGE, Follow, KeyedLook, NUMBERS, Projection, SettingError, check_visibility, within};
use crate::units::quantity::{self, Quantity};

/// Seconds that are closer than this are one moment. A saved scene rounds them to six figures.
const SAME_MOMENT: f64 = 1e-3;

choice! {
    /// How a keyframe's values are reached from the ones before.
    pub enum Easing {
        /// Along a curve that flows on through the keyframes.
        Smooth = "smooth",
        /// At one speed.
        Linear = "linear",
        /// Starting from rest, and coming to rest.
        Ease = "ease",
        /// At a jump: the earlier values hold until then.
        Cut = "cut",
    }
}

/// The values that are keyed together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Track {
    Camera,
    Time,
    Look,
}

impl Track {
    pub const ALL: [Self; 3] = [Self::Camera, Self::Time, Self::Look];
}

/// Values at one moment of a film. Each is eased between the keyframes that set it, starting from
/// the scene's own value, and is held after the last.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Keyframe {
    /// Seconds into the film.
    pub second: f64,
    /// How its values are reached; left out, smoothly.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub easing: Option<Easing>,
    /// The simulated time. The same one twice freezes the bodies in between, and an earlier one runs them backwards.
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
    /// As `camera.field_of_view`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub field_of_view: Option<f64>,
    /// As `look.exposure`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exposure: Option<f64>,
    /// Any of the numbers under `[look]`.
    #[serde(default, skip_serializing_if = "KeyedLook::is_empty")]
    pub look: KeyedLook,
    /// As `look.visibility`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub visibility: BTreeMap<String, f64>,
}

impl Keyframe {
    /// One that sets nothing yet.
    pub fn at(second: f64) -> Self {
        Self { second, ..Self::default() }
    }

    pub fn is_at(&self, second: f64) -> bool {
        (self.second - second).abs() < SAME_MOMENT
    }

    /// What it sets of one track.
    fn part(&self, track: Track) -> Self {
        let Self { time, azimuth, elevation, roll, width, center, field_of_view, exposure, look, .. } = *self;
        let bare = self.bare();
        match track {
            Track::Time => Self { time, ..bare },
            Track::Look => Self { exposure, look, visibility: self.visibility.clone(), ..bare },
            Track::Camera => {
                Self { azimuth, elevation, roll, width, center, follow: self.follow.clone(), field_of_view, ..bare }
            }
        }
    }

    fn bare(&self) -> Self {
        Self { easing: self.easing, ..Self::at(self.second) }
    }

    pub fn has(&self, track: Track) -> bool {
        self.part(track) != self.bare()
    }

    /// The look's numbers that it sets, in the order of [`NUMBERS`].
    pub fn numbers(&self) -> [Option<f64>; NUMBERS.len()] {
        KeyedLook { exposure: self.exposure.or(self.look.exposure), ..self.look }.numbers()
    }

    pub fn set_number(&mut self, index: usize, value: f64) {
        *self.look.numbers_mut()[index] = Some(value);
        self.exposure = self.look.exposure.take().or(self.exposure);
    }

    fn validate(&self, key: impl Fn(&str) -> String) -> Result<(), SettingError> {
        within(&key("second"), self.second, 0.0..=LONGEST_FILM)?;
        within_if_given(&key("time"), self.time, TIME_RANGE)?;
        within_if_given(&key("azimuth"), self.azimuth, ANGLE_RANGE)?;
        within_if_given(&key("elevation"), self.elevation, ANGLE_RANGE)?;
        within_if_given(&key("roll"), self.roll, ANGLE_RANGE)?;
        within_if_given(&key("width"), self.width, WIDTH_RANGE)?;
        within_if_given(&key("field_of_view"), self.field_of_view, Projection::Fisheye.angles())?;
        within_if_given(&key("exposure"), self.exposure, EXPOSURE_RANGE)?;
        for ((name, range), value) in NUMBERS.into_iter().zip(self.look.numbers()) {
            within_if_given(&key(&format!("look.{name}")), value, range)?;
        }
        check_visibility(&key("visibility"), &self.visibility)?;
        check_center(&key("center"), self.center)
    }
}

impl FilmSettings {
    /// Keyframes may share a second if they are on different tracks.
    pub(super) fn check_keyframes(&self) -> Result<(), SettingError> {
        let (mut second, mut on_tracks) = (0.0, [None; 3]);
        for (index, keyframe) in (1..).zip(&self.keyframes) {
            let key = |name: &str| format!("film.keyframes.{index}.{name}");
            keyframe.validate(key)?;
            let own = Track::ALL.into_iter().zip(&mut on_tracks).filter(|(track, _)| keyframe.has(*track));
            let repeats = own.filter_map(|(_, last)| last.replace(keyframe.second)).any(|last| last == keyframe.second);
            if repeats || keyframe.second < second {
                return Err(SettingError::new(key("second"), format!("must come after the last one's {second}")));
            }
            second = keyframe.second;
        }
        Ok(())
    }

    /// The keyframes of one track, without what they set of the others.
    pub fn keys(&self, track: Track) -> impl Iterator<Item = Keyframe> {
        self.keyframes.iter().filter(move |keyframe| keyframe.has(track)).map(move |keyframe| keyframe.part(track))
    }

    pub fn key_at(&self, track: Track, second: f64) -> Option<Keyframe> {
        self.keys(track).find(|key| key.is_at(second))
    }

    /// The film keeps its length, and the other tracks their keyframes.
    pub fn remove_key(&mut self, track: Track, second: f64) {
        self.seconds = Some(self.length());
        let split = |keyframe: Keyframe| match keyframe.is_at(second) && keyframe.has(track) {
            true => Track::ALL
                .into_iter()
                .filter(|&it| it != track && keyframe.has(it))
                .map(|it| keyframe.part(it))
                .collect(),
            false => vec![keyframe],
        };
        self.keyframes = std::mem::take(&mut self.keyframes).into_iter().flat_map(split).collect();
    }

    /// Puts a key on a track, in the place of any that is at its second. The film grows to hold it.
    pub fn put_key(&mut self, track: Track, key: Keyframe) {
        self.remove_key(track, key.second);
        self.seconds = Some(self.length().max(key.second));
        self.keyframes.insert(self.keyframes.partition_point(|other| other.second <= key.second), key.part(track));
    }

    /// Whether any keyframe sets a time before that of an earlier one.
    pub fn runs_backwards(&self) -> bool {
        !self.keyframes.iter().filter_map(|keyframe| keyframe.time).is_sorted()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn whole(second: f64, value: f64) -> Keyframe {
        Keyframe { time: Some(value), roll: Some(value), exposure: Some(value), ..Keyframe::at(second) }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(128))]

        #[test]
        fn an_edit_changes_one_key_of_one_track_and_leaves_a_valid_film(
            edits in prop::collection::vec((0..3usize, 0..6u8, prop::option::of(0..9u8)), 1..20),
        ) {
            let mut film = FilmSettings { keyframes: vec![whole(1.0, 1.0), whole(3.0, 2.0)], ..Default::default() };
            let mut expected = [(); 3].map(|()| BTreeMap::from([(1, 1.0), (3, 2.0)]));
            for (index, second, value) in edits {
                match value.map(f64::from) {
                    Some(value) => film.put_key(Track::ALL[index], whole(second.into(), value)),
                    None => film.remove_key(Track::ALL[index], second.into()),
                }
                expected[index].remove(&second);
                expected[index].extend(value.map(|value| (second, f64::from(value))));
                prop_assert_eq!(film.validate(), Ok(()));
                prop_assert!(film.length() >= 3.0);
                for (track, expected) in Track::ALL.into_iter().zip(&expected) {
                    let keys = expected.iter().map(|(&second, &value)| whole(second.into(), value).part(track));
                    prop_assert!(film.keys(track).eq(keys));
                }
            }
        }
    }
}
