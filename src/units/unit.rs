//! Single units, such as `kpc`, `1e10 Msun` or `km/s`.

use std::fmt;
use std::str::FromStr;

use super::UnitError;

/// Newton's constant in SI (CODATA 2018).
pub const GRAVITY_SI: f64 = 6.6743e-11;
/// The Sun's GM is known far better than G, so its mass is derived from the two.
const SUN_KG: f64 = 1.327_124_400_18e20 / GRAVITY_SI;
const PARSEC_M: f64 = 3.085_677_581_491_367e16;
const JULIAN_YEAR_S: f64 = 365.25 * 86_400.0;

/// What a unit measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dimension {
    /// A mass.
    Mass,
    /// A length.
    Length,
    /// A length per time.
    Speed,
    /// A time.
    Time,
}

impl Dimension {
    pub(super) fn example(self) -> &'static str {
        match self {
            Self::Mass => "1e11 Msun",
            Self::Length => "25 kpc",
            Self::Speed => "200 km/s",
            Self::Time => "0.5 Myr",
        }
    }
}

impl fmt::Display for Dimension {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Mass => "mass",
            Self::Length => "length",
            Self::Speed => "speed",
            Self::Time => "time",
        })
    }
}

#[derive(Debug, PartialEq)]
pub(super) struct NamedUnit {
    symbol: &'static str,
    /// Other spellings, in lower case and without spaces or underscores.
    aliases: &'static [&'static str],
    dimension: Dimension,
    si: f64,
}

const fn named(symbol: &'static str, aliases: &'static [&'static str], dimension: Dimension, si: f64) -> NamedUnit {
    NamedUnit { symbol, aliases, dimension, si }
}

use Dimension::{Length, Mass, Time};

pub(super) const KG: NamedUnit = named("kg", &["kilogram"], Mass, 1.0);
pub(super) const SUN: NamedUnit =
    named("Msun", &["msol", "m☉", "m⊙", "solarmass", "solarmasses", "solmass"], Mass, SUN_KG);
pub(super) const METER: NamedUnit = named("m", &["meter", "metre"], Length, 1.0);
pub(super) const KM: NamedUnit = named("km", &["kilometer", "kilometre"], Length, 1e3);
pub(super) const AU: NamedUnit = named("au", &[], Length, 149_597_870_700.0);
pub(super) const PC: NamedUnit = named("pc", &["parsec"], Length, PARSEC_M);
pub(super) const KPC: NamedUnit = named("kpc", &["kiloparsec"], Length, 1e3 * PARSEC_M);
pub(super) const MPC: NamedUnit = named("Mpc", &["megaparsec"], Length, 1e6 * PARSEC_M);
pub(super) const SECOND: NamedUnit = named("s", &["sec", "second"], Time, 1.0);
pub(super) const HOUR: NamedUnit = named("hr", &["hour"], Time, 3600.0);
pub(super) const DAY: NamedUnit = named("day", &["d"], Time, 86_400.0);
pub(super) const YEAR: NamedUnit = named("yr", &["year", "y"], Time, JULIAN_YEAR_S);
pub(super) const MYR: NamedUnit = named("Myr", &[], Time, 1e6 * JULIAN_YEAR_S);
pub(super) const GYR: NamedUnit = named("Gyr", &[], Time, 1e9 * JULIAN_YEAR_S);
pub(super) const DALTON: NamedUnit = named("amu", &["da", "dalton"], Mass, 1.660_539_066_6e-27);
pub(super) const ANGSTROM: NamedUnit = named("Å", &["å", "angstrom", "ångström"], Length, 1e-10);
pub(super) const NANOMETER: NamedUnit = named("nm", &["nanometer", "nanometre"], Length, 1e-9);
pub(super) const FEMTOSECOND: NamedUnit = named("fs", &["femtosecond"], Time, 1e-15);
pub(super) const PICOSECOND: NamedUnit = named("ps", &["picosecond"], Time, 1e-12);
pub(super) const NANOSECOND: NamedUnit = named("ns", &["nanosecond"], Time, 1e-9);

const ALL: &[&NamedUnit] = &[
    &KG,
    &named("g", &["gram"], Mass, 1e-3),
    &SUN,
    &named("Mearth", &["earthmass", "earthmasses"], Mass, 3.986_004e14 / GRAVITY_SI),
    &named("Mjup", &["mjupiter", "jupitermass", "jupitermasses"], Mass, 1.266_865_3e17 / GRAVITY_SI),
    &METER,
    &named("cm", &["centimeter", "centimetre"], Length, 1e-2),
    &KM,
    &named("Rsun", &["rsol"], Length, 6.957e8),
    &AU,
    &named("ly", &["lightyear"], Length, 299_792_458.0 * JULIAN_YEAR_S),
    &PC,
    &KPC,
    &MPC,
    &SECOND,
    &named("min", &["minute"], Time, 60.0),
    &HOUR,
    &DAY,
    &YEAR,
    &named("kyr", &[], Time, 1e3 * JULIAN_YEAR_S),
    &MYR,
    &GYR,
    &DALTON,
    &ANGSTROM,
    &NANOMETER,
    &FEMTOSECOND,
    &PICOSECOND,
    &NANOSECOND,
];

/// A multiple of a named unit, or of a length over a time. Parses from text such as `1e10 Msun`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unit {
    factor: f64,
    named: &'static NamedUnit,
    per: Option<&'static NamedUnit>,
}

impl Unit {
    pub(super) const fn of(named: &'static NamedUnit) -> Self {
        Self { factor: 1.0, named, per: None }
    }

    pub(super) const fn per(self, time: &'static NamedUnit) -> Self {
        Self { per: Some(time), ..self }
    }

    /// This unit multiplied by `factor`.
    pub const fn times(self, factor: f64) -> Self {
        Self { factor: self.factor * factor, ..self }
    }

    /// What the unit measures.
    pub fn dimension(self) -> Dimension {
        if self.per.is_some() { Dimension::Speed } else { self.named.dimension }
    }

    /// The unit's size in kilograms, metres and seconds.
    pub const fn si(self) -> f64 {
        self.factor * self.bare_si()
    }

    /// How many of a unit with the SI size `other` this one makes; exact when only the factor differs.
    pub(super) fn count_of(self, other: f64) -> f64 {
        self.factor * (self.bare_si() / other)
    }

    const fn bare_si(self) -> f64 {
        match self.per {
            Some(time) => self.named.si / time.si,
            None => self.named.si,
        }
    }

    /// The time that goes with a speed, if the speed is this length per a named time.
    pub(super) fn time_at(self, speed: Unit) -> Unit {
        match speed.per {
            Some(time) if speed.named == self.named => Unit::of(time).times(self.factor / speed.factor),
            _ => Unit::of(&SECOND).times(self.si() / speed.si()),
        }
    }
}

fn find(name: &str) -> Result<&'static NamedUnit, UnitError> {
    let key: String = name.chars().filter(|c| !matches!(c, ' ' | '_' | '-')).collect::<String>().to_lowercase();
    let spelled = |key: &str| {
        ALL.iter().copied().find(|unit| unit.symbol.eq_ignore_ascii_case(key) || unit.aliases.contains(&key))
    };
    // "ms" and "kms" are not plurals.
    let singular = key.strip_suffix('s').filter(|stem| stem.len() > 2 || matches!(*stem, "yr" | "hr"));
    spelled(&key).or_else(|| spelled(singular?)).ok_or_else(|| UnitError::Unknown {
        name: name.trim().to_owned(),
        known: ALL.iter().map(|unit| unit.symbol).collect::<Vec<_>>().join(", "),
    })
}

/// Splits `2.5e3 km/s` into its number, if it has one, and the rest.
fn split_number(text: &str) -> (Option<f64>, &str) {
    let numeric = text.find(|c: char| !(c.is_ascii_digit() || "+-.eE_".contains(c))).unwrap_or(text.len());
    // No sensible number is longer, and the bound keeps this search linear.
    (1..=numeric.min(64))
        .rev()
        .find_map(|end| Some((text[..end].replace('_', "").parse().ok()?, &text[end..])))
        .map_or((None, text), |(number, rest)| (Some(number), rest))
}

impl FromStr for Unit {
    type Err = UnitError;

    fn from_str(text: &str) -> Result<Self, UnitError> {
        let (factor, rest) = split_number(text.trim());
        let factor = factor.unwrap_or(1.0);
        if !factor.is_finite() {
            return Err(UnitError::NotFinite(text.to_owned()));
        }
        let rest = rest.trim_start_matches([' ', '*', '\u{a0}']);
        let Some((length, time)) = rest.split_once('/') else {
            return Ok(Unit::of(find(rest)?).times(factor));
        };
        let (length, time) = (find(length)?, find(time)?);
        if (length.dimension, time.dimension) != (Length, Time) {
            return Err(UnitError::NotASpeed(rest.to_owned()));
        }
        Ok(Unit::of(length).per(time).times(factor))
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.factor {
            1.0 => {}
            plain if (1e-3..1e5).contains(&plain.abs()) => write!(f, "{plain} ")?,
            large => write!(f, "{large:e} ")?,
        }
        f.write_str(self.named.symbol)?;
        self.per.map_or(Ok(()), |time| write!(f, "/{}", time.symbol))
    }
}
