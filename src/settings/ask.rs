//! A question on a lesson's page, and whether a reply to it is right.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{SettingError, within};
use crate::units::Unit;

/// A question for the student. With `choices` they pick one, with a `number` they type one, and otherwise they write.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Ask {
    /// What is asked.
    pub question: String,
    /// Whether it must be handed in before the page's run can start.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub prediction: bool,
    /// What there is to choose from.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub choices: Vec<String>,
    /// The right choice, counted from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub correct: Option<usize>,
    /// The right number.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub number: Option<f64>,
    /// How far from that a right reply may be.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tolerance: Option<f64>,
    /// The unit of both, such as `kpc` or `%`.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub unit: String,
    /// Shown once the reply is handed in, or for a prediction once the run has reached its end.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub answer: String,
}

impl Ask {
    pub(super) fn validate(&self, key: &str) -> Result<(), SettingError> {
        let refusal = |name: &str, problem: &str| Err(SettingError::new(format!("{key}.{name}"), problem));
        match (self.choices.len(), self.correct, self.number, self.tolerance) {
            (1, ..) => refusal("choices", "has only one; give two or more"),
            (1.., _, Some(_), _) => refusal("number", "is given beside `choices`; ask for one or the other"),
            (0, Some(_), ..) => refusal("correct", "picks among `choices`, and there are none"),
            (.., None, Some(_)) => refusal("tolerance", "is that of a `number`, and there is none"),
            (.., Some(_), None) => refusal("number", "needs a `tolerance`: how far from it a right reply may be"),
            (count, Some(correct), ..) => within(&format!("{key}.correct"), correct as f64, 1.0..=count as f64),
            (.., Some(number), Some(tolerance)) => within(&format!("{key}.number"), number, -1e60..=1e60).and(within(
                &format!("{key}.tolerance"),
                tolerance,
                0.0..=1e60,
            )),
            _ => Ok(()),
        }
    }

    /// A typed number in the question's unit. It may have that unit after it, or another of the same kind.
    pub fn read_number(&self, reply: &str) -> Option<f64> {
        let reply = reply.trim().replace('−', "-").replace('☉', "sun");
        // `3 kpc` ends in `pc` too, and is then converted like any other unit.
        let is_apart = |number: &&str| !number.ends_with(char::is_alphabetic);
        let bare = reply.strip_suffix(self.unit.as_str()).filter(is_apart).unwrap_or(&reply).trim();
        // In `1,200` the comma groups thousands, and in `1,2` or `0,125` it is a point.
        let is_grouped = bare
            .split(',')
            .skip(1)
            .all(|group| group.find(|it: char| !it.is_ascii_digit()).unwrap_or(group.len()) == 3);
        let bare =
            bare.replace(',', if is_grouped && !bare.trim_start_matches('-').starts_with('0') { "" } else { "." });
        let converted = || {
            let [given, own] = [&bare, &self.unit].map(|text| text.parse::<Unit>().ok());
            given
                .zip(own)
                .filter(|(given, own)| given.dimension() == own.dimension())
                .map(|(given, own)| given.si() / own.si())
        };
        bare.parse().ok().or_else(converted).filter(|number: &f64| number.is_finite())
    }

    /// Whether a reply can be handed in.
    pub fn accepts(&self, reply: &str) -> bool {
        match self.number {
            Some(_) => self.read_number(reply).is_some(),
            None if self.choices.is_empty() => !reply.trim().is_empty(),
            None => self.choices.iter().any(|choice| choice == reply),
        }
    }

    /// `None` where only a teacher can tell.
    pub fn is_right(&self, reply: &str) -> Option<bool> {
        let is_near = |(number, tolerance): (f64, f64)| {
            self.read_number(reply).is_some_and(|typed| (typed - number).abs() <= tolerance + 1e-12 * number.abs())
        };
        let is_chosen = self.correct.map(|correct| self.choices[correct - 1] == reply);
        is_chosen.or(self.number.zip(self.tolerance).map(is_near))
    }
}

#[test]
fn a_number_is_right_however_it_is_typed() {
    let ask = Ask { number: Some(1200.0), tolerance: Some(100.0), unit: "Myr".into(), ..Ask::default() };
    for reply in ["1200", " 1,200 Myr", "1.1e3", "1.3 Gyr", "1,2 Gyr", "1250,5"] {
        assert_eq!(ask.is_right(reply), Some(true), "{reply}");
    }
    assert!(ask.accepts("1301") && ask.is_right("1301") == Some(false));
    assert!(["", "soon", "1200 kpc", "NaN"].iter().all(|reply| !ask.accepts(reply)));

    let ask = Ask { unit: "pc".into(), ..ask };
    assert_eq!(["1200pc", "1.2 kpc", "3 kpc"].map(|reply| ask.is_right(reply)), [true, true, false].map(Some));
}
