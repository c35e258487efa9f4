//! Choosing one moment from a table that follows its bodies through time.

use super::layout::Layout;
use super::roles::Role;
use super::row::{Row, each_row};
use crate::formats::{InputFile, Problem};

/// Which rows to take from a table with a time column.
pub struct Epoch {
    pub column: usize,
    /// Until the first row, unknown if the user did not name it.
    pub value: Option<String>,
    is_chosen: bool,
}

impl Epoch {
    pub fn of(input: &InputFile, layout: &Layout, choice: Option<&str>) -> Result<Option<Self>, Problem> {
        let column =
            [Role::Time, Role::Date].into_iter().find_map(|role| layout.columns.iter().position(|c| c.role == role));
        let (column, value) = match (column, choice) {
            (None, None) | (_, Some("all")) => return Ok(None),
            (None, Some(_)) => {
                return Err(Problem::at("--epoch", "the table has no time or date column; name one with --columns"));
            }
            (Some(column), None | Some("first")) => (column, None),
            (Some(column), Some("last")) => {
                let mut last = String::new();
                each_row(input, layout, |row| {
                    row.cell(column).clone_into(&mut last);
                    Ok(())
                })?;
                (column, Some(last))
            }
            (Some(column), Some(value)) => (column, Some(value.to_owned())),
        };
        Ok(Some(Self { column, value, is_chosen: choice.is_some() }))
    }

    pub fn takes(&mut self, row: &Row) -> Result<bool, Problem> {
        let (cell, decimal) = (row.cell(self.column), row.layout.decimal);
        let value = self.value.get_or_insert_with(|| cell.to_owned());
        let same_number =
            || decimal.parse(cell).is_some_and(|time| decimal.parse(value).or(value.parse().ok()) == Some(time));
        let is_same = cell == value || same_number();
        if is_same || self.is_chosen {
            return Ok(is_same);
        }
        let cause = format!(
            "it holds many epochs and not one set of bodies: `{}` starts as {value} and is {cell} at line {}. \
             Choose one (or give `--epoch all` if every row is a body of its own)",
            row.layout.columns[self.column].label, row.line
        );
        Err(Problem::ambiguous(cause, "epoch", [value.as_str(), "last"]))
    }
}
