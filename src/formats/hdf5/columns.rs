//! Named columns, as datasets beside each type's coordinates.

use std::ops::Range;

use glam::DVec3;

use super::store::{Array, Store};
use crate::columns::{Column, Columns, Element, Values};
use crate::formats::Problem;
use crate::formats::columns::{whole_number, zeroed_values};
use crate::formats::gas::other_datasets;

/// The wanted columns of a snapshot of `total` bodies, filled one group at a time.
pub struct ColumnReader<'a> {
    pub wanted: &'a [&'static Column],
    pub total: u64,
    pub found: Columns,
}

impl ColumnReader<'_> {
    /// Reads the datasets of a group whose bodies go to `rows`.
    pub fn fill(
        &mut self,
        store: &Store,
        group: &str,
        rows: Range<usize>,
        notices: &mut Vec<String>,
    ) -> Result<(), Problem> {
        for &column in self.wanted {
            let mut names = [column.dataset].into_iter().chain(other_datasets(column).iter().copied());
            let Some(array) = names.find_map(|name| store.array(group, name).transpose()).transpose()? else {
                continue;
            };
            // Another code may mean something else by the name, which is no reason to refuse its bodies.
            let widths = if column.element == Element::Vector { 2..=3 } else { 1..=1 };
            if array.rows() != rows.len() as u64 || !widths.contains(&array.width()) {
                let (path, shape, width) = (&array.path, &array.shape, widths.end());
                notices
                    .push(format!("{path} has the shape {shape:?} and not a row of {width} a body, so it is not read"));
                continue;
            }
            if self.found.get(column).is_none() {
                self.found.set(column, zeroed_values(column.element, self.total)?);
            }
            self.found.get_mut(column).map_or(Ok(()), |values| read(&array, values, rows.clone()))?;
        }
        Ok(())
    }

    /// In the order in which they were asked for, whichever type had them first.
    pub fn finish(mut self) -> Columns {
        let take = |&column: &&'static Column| {
            Some((column, std::mem::replace(self.found.get_mut(column)?, Values::zeros(column.element, 0))))
        };
        self.wanted.iter().filter_map(take).collect()
    }
}

/// A row of two or three numbers.
pub fn vector(row: &[f64]) -> DVec3 {
    DVec3::new(row[0], row[1], row.get(2).copied().unwrap_or(0.0))
}

fn read(array: &Array, values: &mut Values, rows: Range<usize>) -> Result<(), Problem> {
    match values {
        Values::Vectors(values) => array.read_reals(&mut values[rows], vector),
        Values::Scalars(values) => array.read_reals(&mut values[rows], |row| row[0]),
        Values::Integers(values) => {
            let mut numbers = vec![0.0; rows.len()];
            array.read_reals(&mut numbers, |row| row[0])?;
            for (value, number) in values[rows].iter_mut().zip(numbers) {
                let what = || format!("it holds {number}, but needs whole numbers from 0 to {}", u32::MAX);
                *value = whole_number(number).ok_or_else(|| Problem::at(&array.path, what()))?;
            }
            Ok(())
        }
    }
}
