//! The numbers of a look, each of which a film can key.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{LookSettings, SettingError, within};
use crate::units::quantity::{self, Quantity};

/// The exposures that a look or a keyframe may have, in stops.
pub const EXPOSURE_RANGE: RangeInclusive<f64> = -20.0..=20.0;
const MOST_VISIBILITIES: usize = 256;

macro_rules! numbers {
    ($($(#[$meta:meta])* $name:ident: $range:expr),+ $(,)?) => {
        /// Each number's key and range.
        pub const NUMBERS: [(&str, RangeInclusive<f64>); [$(stringify!($name)),+].len()] = [$((stringify!($name), $range)),+];

        /// The numbers of a look that a keyframe sets.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
        #[serde(default, deny_unknown_fields)]
        pub struct KeyedLook {
            $(
                #[doc = concat!("As `look.", stringify!($name), "`.")]
                #[serde(skip_serializing_if = "Option::is_none")]
                $(#[$meta])*
                pub $name: Option<f64>,
            )+
        }

        impl KeyedLook {
            pub fn numbers_mut(&mut self) -> [&mut Option<f64>; NUMBERS.len()] {
                [$(&mut self.$name),+]
            }

            pub fn numbers(&self) -> [Option<f64>; NUMBERS.len()] {
                [$(self.$name),+]
            }
        }

        impl LookSettings {
            pub fn numbers_mut(&mut self) -> [&mut f64; NUMBERS.len()] {
                [$(&mut self.$name),+]
            }

            pub fn numbers(&self) -> [f64; NUMBERS.len()] {
                [$(self.$name),+]
            }
        }
    };
}

numbers! {
    exposure: EXPOSURE_RANGE,
    adaptation: 0.0..=1.0,
    stretch: 0.0..=30.0,
    saturation: 0.0..=4.0,
    bloom: 0.0..=1.0,
    smoothing: 0.0..=20.0,
    dust: 0.0..=20.0,
    young_stars: 0.0..=20.0,
    sharp_stars: 0.0..=20.0,
    field_stars: 0.0..=20.0,
    size: 0.05..=20.0,
    #[serde(deserialize_with = "quantity::time")]
    #[schemars(with = "Option<Quantity>")]
    trails: 0.0..=1e60,
}

impl KeyedLook {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

pub(super) fn check_visibility(key: &str, visibility: &BTreeMap<String, f64>) -> Result<(), SettingError> {
    if visibility.len() > MOST_VISIBILITIES {
        return Err(SettingError::new(
            key,
            format!("has over {MOST_VISIBILITIES} names; name kinds or galaxies instead"),
        ));
    }
    visibility.iter().try_for_each(|(name, &share)| within(&format!("{key}.{name}"), share, 0.0..=1.0))
}
