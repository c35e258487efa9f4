//! Settling what each column holds, from the header and from `--columns`.

use super::first_row::commonest;
use super::header::Header;
use super::layout::Layout;
use super::number::{is_number, parse_id};
use super::roles::{Role, TableColumn, has, spelled};
use crate::columns::Column;
use crate::formats::Problem;
use crate::formats::columns::FORCES;

impl Layout {
    pub(super) fn with_header(
        mut self,
        mut header: Header,
        is_given: bool,
        wanted: &[&'static Column],
    ) -> Result<Self, Problem> {
        header.claim(wanted);
        self.columns = header.columns;
        if is_given {
            return Ok(self);
        }
        if let Some([first, second]) = header.clash {
            let cause = format!("the columns `{first}` and `{second}` name the same thing");
            return Err(Problem::ambiguous(cause, "columns", [spelled(&self.columns)]));
        }
        if !header.guesses.is_empty() {
            self.notices.push(format!("reading {}; change that with --columns", header.guesses.join(", ")));
        }
        let is_ours = |label: &str| label.is_empty() || FORCES.iter().any(|column| column.headings.contains(&label));
        let unused = self.columns.iter().filter(|column| column.role == Role::Skip && !is_ours(&column.label));
        let unused: Vec<&str> = unused.map(|column| column.label.as_str()).collect();
        if !unused.is_empty() {
            self.notices.push(format!("these columns are not used: {}; change that with --columns", unused.join(", ")));
        }
        Ok(self)
    }

    /// Applies `--columns`, given some of the rows, and refuses a table that has no masses without it.
    pub(super) fn settled(mut self, given: Option<Vec<TableColumn>>, rows: &[Vec<&str>]) -> Result<Self, Problem> {
        match given {
            Some(columns) => self.impose(columns, rows)?,
            None if !has(&self.columns, Role::Mass) => {
                let labels: Vec<&str> = self.columns.iter().map(|column| column.label.as_str()).collect();
                let cause = format!(
                    "no mass is among its columns ({}). Name them in order, with `mass` for the right one, \
                     or with none for equal masses",
                    labels.join(", ")
                );
                return Err(Problem::ambiguous(cause, "columns", [spelled(&self.columns)]));
            }
            None => {}
        }
        self.demote_odd_ids(rows);
        self.note_missing_columns();
        Ok(self)
    }

    /// Takes the user's word for the columns, and keeps the header's units.
    fn impose(&mut self, mut given: Vec<TableColumn>, rows: &[Vec<&str>]) -> Result<(), Problem> {
        let width = self.columns.len().max(commonest(rows.iter().map(Vec::len)));
        if given.len() > width {
            return Err(Problem::at(
                "--columns",
                format!("it names {} columns, but the table has {width}", given.len()),
            ));
        }
        if given.len() < self.columns.len() {
            self.notices
                .push(format!("--columns names {} of the {width} columns, and the rest are not used", given.len()));
            given.resize(self.columns.len(), Role::Skip.into());
        }
        for (column, found) in given.iter_mut().zip(&self.columns) {
            let is_alike = match column.role {
                Role::Named(_) => found.role == column.role,
                _ => found.role == Role::Skip || found.role.dimension() == column.role.dimension(),
            };
            column.unit = column.unit.take().or(found.unit.clone().filter(|_| is_alike));
        }
        self.columns = given;
        Ok(())
    }

    /// Ids that are not counting numbers are names, or like NBabel's -1 nothing at all.
    fn demote_odd_ids(&mut self, rows: &[Vec<&str>]) {
        let Some(at) = self.columns.iter().position(|column| column.role == Role::Id) else { return };
        let cells = || {
            rows.iter()
                .filter(|row| row.iter().filter(|cell| is_number(cell)).count() >= 2)
                .filter_map(|row| row.get(at))
        };
        if cells().any(|cell| parse_id(cell, self.decimal).is_none()) {
            let are_names = !has(&self.columns, Role::Name) && cells().any(|cell| !is_number(cell));
            self.columns[at].role = if are_names { Role::Name } else { Role::Skip };
        }
    }

    fn note_missing_columns(&mut self) {
        let optional = [Role::Position(2), Role::Velocity(0), Role::Velocity(1), Role::Velocity(2)];
        let missing: Vec<&str> =
            optional.into_iter().filter(|&role| !has(&self.columns, role)).map(Role::name).collect();
        if !missing.is_empty() {
            self.notices.push(format!("these columns are missing, and are taken to be zero: {}", missing.join(", ")));
        }
        if !has(&self.columns, Role::Mass) {
            self.notices.push("there is no mass column, so the bodies share a total mass of 1".into());
        }
    }
}
