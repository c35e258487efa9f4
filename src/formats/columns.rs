//! Named columns on their way into and out of particle files.

use glam::DVec3;

use super::contents::zeroed;
use super::{Problem, WriteOptions};
use crate::columns::{ACCELERATION, Column, Columns, Element, Extent, POTENTIAL, Values};
use crate::units::{Dimension, Units, grouped};

/// What `--forces` writes. These follow from the positions, so they are no part of a run's state.
pub const FORCES: [&Column; 2] = [&ACCELERATION, &POTENTIAL];

pub fn is_in_files(column: &Column) -> bool {
    column.extent == Extent::EachBody && !column.headings.is_empty()
}

/// A column's values, borrowed, since a copy of a large snapshot's would be dear.
#[derive(Clone, Copy)]
pub enum Rows<'a> {
    Vectors(&'a [DVec3]),
    Scalars(&'a [f64]),
    Integers(&'a [u32]),
}

/// The columns that a writer is given. Each has a row for every body.
pub type OutputColumns<'a> = [(&'static Column, Rows<'a>)];

impl<'a> Rows<'a> {
    pub fn of(values: &'a Values) -> Self {
        match values {
            Values::Vectors(values) => Self::Vectors(values),
            Values::Scalars(values) => Self::Scalars(values),
            Values::Integers(values) => Self::Integers(values),
        }
    }

    pub fn bytes(self) -> &'a [u8] {
        match self {
            Self::Vectors(values) => bytemuck::cast_slice(values),
            Self::Scalars(values) => bytemuck::cast_slice(values),
            Self::Integers(values) => bytemuck::cast_slice(values),
        }
    }

    /// The first row that is NaN or infinite.
    pub fn first_not_finite(self) -> Option<usize> {
        match self {
            Self::Vectors(values) => values.iter().position(|value| !value.is_finite()),
            Self::Scalars(values) => values.iter().position(|value| !value.is_finite()),
            Self::Integers(_) => None,
        }
    }

    fn count(self) -> usize {
        match self {
            Self::Vectors(values) => values.len(),
            Self::Scalars(values) => values.len(),
            Self::Integers(values) => values.len(),
        }
    }
}

/// Those of `columns` that belong in a file of `count` bodies, and then the forces of `options`.
pub fn for_output<'a>(
    columns: &'a Columns,
    options: &WriteOptions<'a>,
    count: usize,
) -> Result<Vec<(&'static Column, Rows<'a>)>, Problem> {
    let mut output: Vec<_> = columns.iter().map(|(column, values)| (column, Rows::of(values))).collect();
    output.retain(|(column, _)| is_in_files(column) && !(options.forces.is_some() && FORCES.contains(column)));
    if let Some((accelerations, potentials)) = options.forces {
        output.extend(FORCES.into_iter().zip([Rows::Vectors(accelerations), Rows::Scalars(potentials)]));
    }
    let Some((column, rows)) = output.iter().find(|(_, rows)| rows.count() < count) else { return Ok(output) };
    let [count, rows] = [count, rows.count()].map(|number| grouped(number as u64));
    Err(Problem::Unsupported(format!("there are {count} bodies, but {rows} values of {}", column.name)))
}

/// The values of one column of scalars, if it is among `columns`.
pub fn scalars<'a>(columns: &OutputColumns<'a>, wanted: &Column) -> Option<&'a [f64]> {
    columns.iter().find_map(|&(column, rows)| match rows {
        Rows::Scalars(values) if column == wanted => Some(values),
        _ => None,
    })
}

/// Room for the values of `count` bodies.
pub fn zeroed_values(element: Element, count: u64) -> Result<Values, Problem> {
    Ok(match element {
        Element::Vector => Values::Vectors(zeroed(count)?),
        Element::Scalar => Values::Scalars(zeroed(count)?),
        Element::Integer => Values::Integers(zeroed(count)?),
    })
}

/// `value` for a column of integers, if it is one that fits.
pub fn whole_number(value: f64) -> Option<u32> {
    Some(value as u32).filter(|&whole| f64::from(whole) == value)
}

/// The same columns in other units, or `None` if only one of the two has a physical scale.
pub fn convert_columns(columns: &Columns, from: Units, to: Units) -> Option<Columns> {
    let [mass, length, speed] = [Dimension::Mass, Dimension::Length, Dimension::Speed].map(|d| from.factor_to(to, d));
    let (mass, length, speed) = (mass?, length?, speed?);
    let convert = |(column, values): (&'static Column, &Values)| {
        let factor = column.powers.unit(mass, length, speed);
        let values = match values {
            Values::Vectors(values) => Values::Vectors(values.iter().map(|&value| value * factor).collect()),
            Values::Scalars(values) => Values::Scalars(values.iter().map(|value| value * factor).collect()),
            Values::Integers(_) => values.clone(),
        };
        (column, values)
    };
    Some(columns.iter().map(convert).collect())
}
