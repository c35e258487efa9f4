//! What is written on a film.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{FilmSettings, LONGEST_FILM, within_if_given};
use crate::settings::{SettingError, within};

/// Sizes of letters, in hundredths of the picture's height.
pub const TEXT_SIZE_RANGE: RangeInclusive<f64> = 0.5..=25.0;
pub const TITLE_SIZE: f64 = 6.0;
pub const CAPTION_SIZE: f64 = 3.6;
/// The title stays this many seconds, or half of a short film.
const TITLE_SECONDS: f64 = 5.0;

/// Text that fades in and out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Caption {
    /// The second of the film at which it appears.
    pub from: f64,
    /// The second at which it is gone.
    pub to: f64,
    /// What it says. Long lines are wrapped.
    pub text: String,
    /// Its middle, as fractions across and down the picture; left out, it is at the foot.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<[f64; 2]>,
    /// The size of its letters, in hundredths of the picture's height; left out, 3.6.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<f64>,
}

/// A picture that stays on the film.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Logo {
    /// A PNG, from the scene's own folder.
    pub path: PathBuf,
    /// Its middle, as fractions across and down the picture; left out, it is at the top right.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<[f64; 2]>,
    /// Its height, in hundredths of the picture's; left out, 10.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<f64>,
}

impl Logo {
    pub const SIZE_RANGE: RangeInclusive<f64> = 0.5..=100.0;

    pub fn size(&self) -> f64 {
        self.size.unwrap_or(10.0)
    }
}

fn check_place(key: &str, place: Option<[f64; 2]>) -> Result<(), SettingError> {
    place.into_iter().flatten().try_for_each(|fraction| within(key, fraction, 0.0..=1.0))
}

impl FilmSettings {
    /// The second at which the title is gone.
    pub fn title_end(&self) -> f64 {
        self.title_until.unwrap_or(TITLE_SECONDS.min(0.5 * self.length()))
    }

    pub(super) fn check_text(&self) -> Result<(), SettingError> {
        within_if_given("film.title_until", self.title_until, 0.0..=LONGEST_FILM)?;
        within_if_given("film.title_size", self.title_size, TEXT_SIZE_RANGE)?;
        check_place("film.title_place", self.title_place)?;
        for (index, caption) in (1..).zip(&self.captions) {
            let key = |name: &str| format!("film.captions.{index}.{name}");
            within(&key("from"), caption.from, 0.0..=LONGEST_FILM)?;
            within(&key("to"), caption.to, caption.from..=LONGEST_FILM)?;
            within_if_given(&key("size"), caption.size, TEXT_SIZE_RANGE)?;
            check_place(&key("place"), caption.place)?;
        }
        self.logo.iter().try_for_each(|logo| {
            within_if_given("film.logo.size", logo.size, Logo::SIZE_RANGE)
                .and(check_place("film.logo.place", logo.place))
        })
    }
}
