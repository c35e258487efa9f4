//! Systems of units, and numbers that carry a unit.

mod atomic;
mod count;
mod labels;
pub mod quantity;
mod readable;
mod unit;

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

pub use count::{parse_count, whole_count};
pub use labels::{Cosmology, UnitLabels};
pub use readable::{counted, grouped, rounded_down, significant};
use unit::{AU, DAY, KG, KM, KPC, METER, MYR, SECOND, SUN};
pub use unit::{Dimension, GRAVITY_SI, Unit};

/// Why a unit, a system of units or a quantity could not be read.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it all")]
pub enum UnitError {
    #[error("`{name}` is not a known unit; use one of {known}, or a speed such as km/s")]
    Unknown { name: String, known: String },
    #[error("`{0}` is not a length per time; write a speed such as km/s")]
    NotASpeed(String),
    #[error("`{0}` is not a finite number")]
    NotFinite(String),
    #[error("`{text}` is a {found}, but a {expected} is needed here, such as \"{}\"", expected.example())]
    WrongDimension { text: String, found: Dimension, expected: Dimension },
    #[error(
        "`{0}` has a physical unit, but `nbody` units have no physical scale; write a bare number, or choose units such as `galactic`"
    )]
    NoScale(String),
    #[error(
        "`{0}` is not a system of units; use nbody, gadget, galactic, solar or si, for atoms metal or lj, or a positive mass, length and speed such as kg,au,au/day"
    )]
    NotASystem(String),
    #[error("`{0}` is not a scale factor or a redshift within the snapshots")]
    NoSuchEpoch(String),
}

/// A system of units: a mass, a length, a speed, and the value of G in them.
///
/// Parses from `nbody`, `gadget`, `galactic`, `solar` or `si`, or from a list such as
/// `kg,au,au/day`, which may end with `,G=6.67e-11`. Atoms have `metal` and `lj`. `Display` writes what `FromStr` reads.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Units {
    /// Mass, length and speed; `None` where there is no physical scale.
    scale: Option<[Unit; 3]>,
    gravity: f64,
}

impl Units {
    /// G = 1, with no physical scale.
    pub const NBODY: Self = Self { scale: None, gravity: 1.0 };
    /// 1e10 M☉, kpc and km/s, with GADGET's own G of 43007.1.
    pub const GADGET: Self =
        Self::derived(Unit::of(&SUN).times(1e10), Unit::of(&KPC), Unit::of(&KM).per(&SECOND)).with_gravity(43007.1);
    /// M☉, kpc and Myr.
    pub const GALACTIC: Self = Self::derived(Unit::of(&SUN), Unit::of(&KPC), Unit::of(&KPC).per(&MYR));
    /// M☉, AU and days, with Gauss's constant.
    pub const SOLAR: Self = Self::derived(Unit::of(&SUN), Unit::of(&AU), Unit::of(&AU).per(&DAY))
        .with_gravity(0.017_202_098_95 * 0.017_202_098_95);
    /// Kilograms, metres and seconds.
    pub const SI: Self = Self::derived(Unit::of(&KG), Unit::of(&METER), Unit::of(&METER).per(&SECOND));

    /// The systems that have a name.
    pub const NAMED: [(&'static str, Self); 5] = [
        ("nbody", Self::NBODY),
        ("gadget", Self::GADGET),
        ("galactic", Self::GALACTIC),
        ("solar", Self::SOLAR),
        ("si", Self::SI),
    ];

    fn named() -> impl Iterator<Item = (&'static str, Self)> {
        Self::NAMED.into_iter().chain(Self::OF_ATOMS)
    }

    const fn derived(mass: Unit, length: Unit, speed: Unit) -> Self {
        let gravity = GRAVITY_SI * mass.si() / (length.si() * speed.si() * speed.si());
        Self { scale: Some([mass, length, speed]), gravity }
    }

    /// The system made of three units, with G derived from them.
    pub(crate) fn new(mass: Unit, length: Unit, speed: Unit) -> Result<Self, UnitError> {
        for (unit, expected) in [(mass, Dimension::Mass), (length, Dimension::Length), (speed, Dimension::Speed)] {
            expect_dimension(&unit.to_string(), unit, expected)?;
        }
        let units = Self::derived(mass, length, speed);
        if [mass.si(), length.si(), speed.si(), units.gravity].into_iter().all(is_usable) {
            Ok(units)
        } else {
            Err(UnitError::NotASystem(format!("{mass},{length},{speed}")))
        }
    }

    /// The same units with the G that another code assumes.
    pub const fn with_gravity(self, gravity: f64) -> Self {
        Self { gravity, ..self }
    }

    /// Newton's constant in these units.
    pub fn gravity(self) -> f64 {
        self.gravity
    }

    /// The unit that bare numbers of a dimension are in; `None` without a physical scale.
    pub(crate) fn unit(self, dimension: Dimension) -> Option<Unit> {
        let [mass, length, speed] = self.scale?;
        Some(match dimension {
            Dimension::Mass => mass,
            Dimension::Length => length,
            Dimension::Speed => speed,
            Dimension::Time => length.time_at(speed),
        })
    }

    /// What turns a number in these units into one in `other`; `None` if only one has a scale.
    pub fn factor_to(self, other: Units, dimension: Dimension) -> Option<f64> {
        match (self.unit(dimension), other.unit(dimension)) {
            (Some(from), Some(to)) => Some(from.si() / to.si()),
            (None, None) => Some(1.0),
            _ => None,
        }
    }

    /// Reads `25 kpc` or a bare `25` as a number in these units.
    pub fn parse(self, text: &str, dimension: Dimension) -> Result<f64, UnitError> {
        let value = match text.trim().parse::<f64>() {
            Ok(bare) => bare,
            Err(_) => {
                let given: Unit = text.parse()?;
                expect_dimension(text, given, dimension)?;
                let own = self.unit(dimension).ok_or_else(|| UnitError::NoScale(text.to_owned()))?;
                given.count_of(own.si())
            }
        };
        if value.is_finite() { Ok(value) } else { Err(UnitError::NotFinite(text.to_owned())) }
    }
}

fn is_usable(size: f64) -> bool {
    size.is_normal() && size > 0.0
}

fn expect_dimension(text: &str, unit: Unit, expected: Dimension) -> Result<(), UnitError> {
    match unit.dimension() {
        found if found == expected => Ok(()),
        found => Err(UnitError::WrongDimension { text: text.to_owned(), found, expected }),
    }
}

impl Default for Units {
    fn default() -> Self {
        Self::NBODY
    }
}

impl FromStr for Units {
    type Err = UnitError;

    fn from_str(text: &str) -> Result<Self, UnitError> {
        let refusal = || UnitError::NotASystem(text.to_owned());
        let mut parts: Vec<&str> = text.split(',').map(str::trim).collect();
        let gravity = parts.last().and_then(|last| last.strip_prefix("G="));
        let gravity = gravity.map(|g| g.parse().ok().filter(|&g| is_usable(g)).ok_or_else(refusal)).transpose()?;
        parts.truncate(parts.len() - usize::from(gravity.is_some()));
        let units = match parts[..] {
            [name] => Self::named().find(|(known, _)| known.eq_ignore_ascii_case(name)).ok_or_else(refusal)?.1,
            [mass, length, speed] => Self::new(mass.parse()?, length.parse()?, speed.parse()?)?,
            _ => return Err(refusal()),
        };
        Ok(gravity.map_or(units, |g| units.with_gravity(g)))
    }
}

impl fmt::Display for Units {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((name, _)) = Self::named().find(|(_, units)| units == self) {
            return f.write_str(name);
        }
        let Some([mass, length, speed]) = self.scale else {
            return write!(f, "nbody,G={:e}", self.gravity);
        };
        write!(f, "{mass},{length},{speed}")?;
        if Self::derived(mass, length, speed).gravity != self.gravity {
            write!(f, ",G={:e}", self.gravity)?;
        }
        Ok(())
    }
}

impl TryFrom<String> for Units {
    type Error = UnitError;

    fn try_from(text: String) -> Result<Self, UnitError> {
        text.parse()
    }
}

impl From<Units> for String {
    fn from(units: Units) -> String {
        units.to_string()
    }
}

impl schemars::JsonSchema for Units {
    fn schema_name() -> Cow<'static, str> {
        "Units".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({
            "type": "string",
            "examples": ["nbody", "gadget", "galactic", "solar", "si", "metal", "lj", "kg,au,au/day"],
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn gravity_matches_published_values() {
        let kpc_kms: Units = "Msun,kpc,km/s".parse().unwrap();
        assert!((kpc_kms.gravity() / 4.300_917_27e-6 - 1.0).abs() < 1e-8);
        let au_year: Units = "Msun,AU,au/yr".parse().unwrap();
        assert!((au_year.gravity() / 39.476_926 - 1.0).abs() < 1e-7);
    }

    #[test]
    fn quantities_convert_into_the_system() {
        assert_eq!(Units::GALACTIC.parse("25 kpc", Dimension::Length), Ok(25.0));
        assert_eq!(Units::GALACTIC.parse("0.1 Myr", Dimension::Time), Ok(0.1));
        assert_eq!(Units::SOLAR.parse("2 years", Dimension::Time), Ok(730.5));
        assert!((Units::GADGET.parse("977.792Myr", Dimension::Time).unwrap() - 1.0).abs() < 1e-6);
        assert!(matches!(Units::GADGET.parse("2 kpc", Dimension::Time), Err(UnitError::WrongDimension { .. })));
        assert!(matches!(Units::NBODY.parse("2 kpc", Dimension::Length), Err(UnitError::NoScale(_))));
        assert!(matches!(Units::SI.parse("NaN", Dimension::Length), Err(UnitError::NotFinite(_))));
    }

    #[test]
    fn systems_read_back_from_their_own_text() {
        for text in ["nbody", "gadget", "si", "kg,au,au/day", "1.989e43 g,3.5 kpc,km/s", "kg,m,m/s,G=6.67e-11"] {
            assert_eq!(text.parse::<Units>().unwrap().to_string(), text);
        }
        for text in ["", "kg,au", "0 kg,m,m/s", "au,kg,km/s", "si,G=-1", "G=1"] {
            assert!(text.parse::<Units>().is_err(), "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn any_text_gives_a_finite_number_or_an_error(text in "[-+0-9e. ]{0,8}(kpc|km/s|\\PC{0,4})") {
            prop_assert!(Units::GADGET.parse(&text, Dimension::Length).map_or(true, f64::is_finite));
        }
    }
}
