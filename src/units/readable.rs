//! Numbers as a person would write them.

use super::unit::{ANGSTROM, DALTON, FEMTOSECOND, NANOMETER, NANOSECOND, PICOSECOND};
use super::unit::{AU, DAY, GYR, HOUR, KG, KM, KPC, METER, MPC, MYR, PC, SECOND, SUN, YEAR};
use super::{Dimension, Unit, UnitLabels, Units};

/// Familiar units in rising order, each with the count from which it takes over.
fn familiar_units(dimension: Dimension, of_atoms: bool) -> Vec<(Unit, f64)> {
    let of = Unit::of;
    match dimension {
        Dimension::Mass if of_atoms => vec![(of(&DALTON), 0.0)],
        Dimension::Length if of_atoms => vec![(of(&ANGSTROM), 0.0), (of(&NANOMETER), 2.0)],
        Dimension::Time if of_atoms => vec![(of(&FEMTOSECOND), 0.0), (of(&PICOSECOND), 0.1), (of(&NANOSECOND), 1.0)],
        Dimension::Mass => vec![(of(&KG), 0.0), (of(&SUN), 1e-4)],
        Dimension::Length => {
            vec![(of(&METER), 0.0), (of(&KM), 1.0), (of(&AU), 0.01), (of(&PC), 0.01), (of(&KPC), 0.1), (of(&MPC), 2.0)]
        }
        Dimension::Speed => vec![(of(&METER).per(&SECOND), 0.0), (of(&KM).per(&SECOND), 0.1)],
        Dimension::Time => vec![
            (of(&SECOND), 0.0),
            (of(&HOUR), 1.0),
            (of(&DAY), 1.0),
            (of(&YEAR), 2.0),
            (of(&MYR), 0.01),
            (of(&GYR), 1.0),
        ],
    }
}

impl Units {
    /// The familiar unit for values of about this size, and the factor that converts into it.
    pub(crate) fn readable_unit(self, size: f64, dimension: Dimension) -> Option<(Unit, f64)> {
        let own = self.unit(dimension)?.si();
        let size = if size == 0.0 { 0.5 * own } else { size.abs() * own };
        let (unit, _) =
            familiar_units(dimension, self.is_atomic()).into_iter().rfind(|(unit, from)| size >= from * unit.si())?;
        Some((unit, own / unit.si()))
    }

    /// A value to three figures in a familiar unit, such as `1.47 Gyr`.
    pub fn format(self, value: f64, dimension: Dimension) -> String {
        UnitLabels::from(self).format(value, dimension)
    }
}

/// `value` rounded to at least `figures` significant figures, without trailing zeros.
pub fn significant(value: f64, figures: usize) -> String {
    if value == 0.0 || !value.is_finite() {
        return format!("{}", value + 0.0);
    }
    let trimmed = |digits: &str| match digits.contains('.') {
        true => digits.trim_end_matches('0').trim_end_matches('.').to_owned(),
        false => digits.to_owned(),
    };
    let exponent = value.abs().log10().floor() as i32;
    if (-3..6).contains(&exponent) {
        let decimals = (figures as i32 - 1 - exponent).max(0) as usize;
        return trimmed(&format!("{value:.decimals$}"));
    }
    let text = format!("{value:.*e}", figures.saturating_sub(1));
    text.split_once('e').map_or(text.clone(), |(digits, power)| format!("{}e{power}", trimmed(digits)))
}

/// The nearest of 1, 2 or 5 times a power of ten that is no larger.
pub fn rounded_down(value: f64) -> f64 {
    let text = format!("{value:e}");
    let (digits, power) = text.split_once('e').unwrap_or(("0", "0"));
    let digit = ["5", "2", "1"].into_iter().find(|digit| digits >= *digit).unwrap_or("0");
    format!("{digit}e{power}").parse().unwrap_or(value)
}

/// A count and its noun, such as `1 checkpoint` or `2,000 bodies`.
pub fn counted(count: u64, one: &str, several: &str) -> String {
    format!("{} {}", grouped(count), if count == 1 { one } else { several })
}

/// A count with its thousands separated, such as `131,072`.
pub fn grouped(count: u64) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_shown_in_familiar_units() {
        assert_eq!(Units::GADGET.format(1.5, Dimension::Time), "1.47 Gyr");
        assert_eq!(Units::GADGET.format(0.0, Dimension::Time), "0 Myr");
        assert_eq!(Units::GALACTIC.format(0.2, Dimension::Speed), "196 km/s");
        assert_eq!(Units::GADGET.format(15.0, Dimension::Mass), "1.5e11 Msun");
        assert_eq!(Units::NBODY.format(0.25, Dimension::Length), "0.25");
        assert_eq!(grouped(16_007_216), "16,007,216");
    }
}
