//! The wanted columns in a table's rows.

use glam::DVec3;

use super::header_units::{is_unitless, parse_unit};
use super::layout::Layout;
use super::roles::{Role, TableColumn, has};
use super::row::Row;
use crate::columns::{Column, Columns, Powers, Values};
use crate::formats::Problem;
use crate::formats::columns::whole_number;
use crate::formats::guess_units::UnitClue;
use crate::units::Dimension;

/// Gathers each wanted column of which the table has a heading.
pub struct NamedColumns(Vec<(&'static Column, Values)>);

/// Where each of a column's headings stands in the table.
fn places<'a>(layout: &'a Layout, column: &'static Column) -> impl Iterator<Item = (usize, usize, &'a TableColumn)> {
    column.headings.iter().enumerate().filter_map(|(axis, &heading)| {
        let (at, found) = layout.columns.iter().enumerate().find(|(_, found)| found.role == Role::Named(heading))?;
        Some((axis, at, found))
    })
}

impl NamedColumns {
    pub fn new(layout: &Layout, wanted: &[&'static Column]) -> Self {
        let is_present = |column: &Column| column.headings.iter().any(|&name| has(&layout.columns, Role::Named(name)));
        let present = wanted.iter().filter(|column| is_present(column));
        Self(present.map(|&column| (column, Values::zeros(column.element, 0))).collect())
    }

    /// An empty cell is zero, as for the stars in a column about gas.
    pub fn push(&mut self, row: &Row) -> Result<(), Problem> {
        for (column, values) in &mut self.0 {
            let mut numbers = DVec3::ZERO;
            for (axis, at, found) in places(row.layout, column).filter(|&(_, at, _)| !row.cell(at).is_empty()) {
                numbers[axis] = row.number(at, found)?;
            }
            match values {
                Values::Vectors(values) => values.push(numbers),
                Values::Scalars(values) => values.push(numbers.x),
                Values::Integers(values) => values.push(whole_number(numbers.x).ok_or_else(|| {
                    let (heading, most) = (column.headings[0], u32::MAX);
                    row.fault(format!(
                        "its {heading} is not a whole number from 0 to {most}; pass over that column with --columns"
                    ))
                })?),
            }
        }
        Ok(())
    }

    /// The columns in the table's units. One that the header gives another unit is converted, or gets a notice.
    pub fn finish(mut self, layout: &Layout, units: &UnitClue, notices: &mut Vec<String>) -> Columns {
        for (column, values) in &mut self.0 {
            for (axis, _, found) in places(layout, column) {
                let Some(unit) = found.unit.as_deref().filter(|unit| !is_unitless(unit)) else { continue };
                match (factor(unit, column.powers, units), &mut *values) {
                    (Some(factor), Values::Vectors(values)) => values.iter_mut().for_each(|v| v[axis] *= factor),
                    (Some(factor), Values::Scalars(values)) => values.iter_mut().for_each(|value| *value *= factor),
                    _ => notices.push(format!(
                        "the unit of `{}` is not converted, so its numbers are taken to be in the bodies' units",
                        found.label
                    )),
                }
            }
        }
        self.0.into_iter().collect()
    }
}

/// What turns a mass, length, speed or time in `unit` into the units that the table states.
fn factor(unit: &str, powers: Powers, units: &UnitClue) -> Option<f64> {
    let UnitClue::Stated(units) = units else { return None };
    let dimension = match (powers.mass, powers.length, powers.speed) {
        (1, 0, 0) => Dimension::Mass,
        (0, 1, 0) => Dimension::Length,
        (0, 0, 1) => Dimension::Speed,
        (0, 1, -1) => Dimension::Time,
        _ => return None,
    };
    Some(parse_unit(unit, dimension)?.si() / units.unit(dimension)?.si())
}
