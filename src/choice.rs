//! Settings that are one of a few names, and help for the user who mistypes one.

/// A name that is not among the choices.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{given}` is not one of {}{}", choices.join(", "), suggestion(given, choices))]
pub struct UnknownChoice {
    given: String,
    choices: Vec<&'static str>,
}

fn suggestion(given: &str, choices: &[&str]) -> String {
    closest(given, choices.iter().copied()).map(|name| format!("; did you mean `{name}`?")).unwrap_or_default()
}

/// The choice that `given` is most likely a slip for, if any is near.
pub(crate) fn closest<'a>(given: &str, choices: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let given: String = given.chars().take(64).collect::<String>().to_lowercase();
    choices
        .into_iter()
        .map(|choice| (strsim::jaro_winkler(&given, &choice.to_lowercase()), choice))
        .filter(|(likeness, _)| *likeness > 0.8)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, choice)| choice)
}

/// Where `given` stands among `choices`, whatever its letter case.
pub(crate) fn position(given: &str, choices: &[&'static str]) -> Result<usize, UnknownChoice> {
    let spelled = given.trim().replace('_', "-");
    let found = choices.iter().position(|choice| choice.eq_ignore_ascii_case(&spelled));
    found.ok_or_else(|| UnknownChoice { given: given.to_owned(), choices: choices.to_vec() })
}

/// Declares an enum that scenes, flags and the panel all spell alike. The first name is the default.
///
/// It gains `ALL`, `name`, `description` (its doc comment), `FromStr`, `Display`, serde and a schema.
macro_rules! choice {
    (
        $(#[$meta:meta])*
        pub enum $type:ident { $($(#[doc = $doc:literal])+ $variant:ident = $name:literal),+ $(,)? }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, schemars::JsonSchema)]
        pub enum $type {
            $($(#[doc = $doc])+ #[serde(rename = $name)] $variant),+
        }

        #[allow(dead_code, reason = "not every choice is offered in the panel")]
        impl $type {
            /// Every choice, the default first.
            pub const ALL: &'static [Self] = &[$(Self::$variant),+];

            /// The name used in scenes and on the command line.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name),+ }
            }

            /// A sentence for a tooltip.
            pub fn description(self) -> &'static str {
                match self { $(Self::$variant => concat!($($doc),+).trim_start()),+ }
            }
        }

        impl Default for $type {
            fn default() -> Self {
                Self::ALL[0]
            }
        }

        impl std::str::FromStr for $type {
            type Err = $crate::choice::UnknownChoice;

            fn from_str(name: &str) -> Result<Self, Self::Err> {
                $crate::choice::position(name, &[$($name),+]).map(|index| Self::ALL[index])
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                <String as serde::Deserialize>::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
            }
        }
    };
}

pub(crate) use choice;

#[cfg(test)]
mod tests {
    use crate::settings::Kernel;

    #[test]
    fn a_slip_gets_a_suggestion() {
        assert_eq!("Pair_Once".parse(), Ok(Kernel::PairOnce));
        let message = "portible".parse::<Kernel>().unwrap_err().to_string();
        assert_eq!(message, "`portible` is not one of auto, portable, pair-once; did you mean `portable`?");
    }
}
