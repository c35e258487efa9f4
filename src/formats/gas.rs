//! The gas's energies and the stars' birth times, which each format keeps in its own way.

use crate::columns::{BIRTH_TIME, Column, Columns, INTERNAL_ENERGY, Values};
use crate::units::{Dimension, Units, grouped};

/// The square of a speed, in m²/s², for each kelvin of an ionised gas whose particles weigh 0.6 protons.
const IONISED_GAS_CONSTANT: f64 = 1.380_649e-23 / (0.6 * 1.672_621_9e-27);

/// The internal energy for each degree of TIPSY's temperature, which without a physical scale is pressure over density.
pub fn energy_per_degree(units: Units) -> f64 {
    1.5 * Units::SI.factor_to(units, Dimension::Speed).map_or(1.0, |factor| IONISED_GAS_CONSTANT * factor * factor)
}

/// What SWIFT and AREPO call a column's dataset.
pub fn other_datasets(column: &Column) -> &'static [&'static str] {
    match column {
        column if *column == INTERNAL_ENERGY => &["InternalEnergies"],
        column if *column == BIRTH_TIME => &["GFM_StellarFormationTime", "BirthTimes", "BirthScaleFactors"],
        _ => &[],
    }
}

/// A file's bodies are of use without these columns. So a bad value is left out, and so is a column that says nothing.
pub fn tidy(columns: &mut Columns, notices: &mut Vec<String>) {
    for column in [&INTERNAL_ENERGY, &BIRTH_TIME] {
        let Some(Values::Scalars(values)) = columns.get_mut(column) else { continue };
        let is_bad = |value: f64| !value.is_finite() || (value < 0.0 && *column == INTERNAL_ENERGY);
        let bad = values.iter_mut().filter(|value| is_bad(**value)).map(|value| *value = 0.0).count() as u64;
        if bad > 0 {
            notices.push(format!(
                "{} of its values of {} cannot be right, and are read as zero",
                grouped(bad),
                column.name
            ));
        }
        if values.iter().all(|&value| value == 0.0) {
            columns.retain(|other| other != column);
        }
    }
}

/// Turns the temperatures that stand in the energies' column into energies.
pub fn convert_temperatures(columns: &mut Columns, units: Units) {
    if let Some(Values::Scalars(values)) = columns.get_mut(&INTERNAL_ENERGY) {
        values.iter_mut().for_each(|value| *value *= energy_per_degree(units));
    }
}
