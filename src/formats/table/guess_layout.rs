//! Working out, from a table's first lines, where its rows start and how to read them.

use super::cells::Delimiter;
use super::first_row::{commented_header, commonest, first_bare_row, headed};
use super::header::{Header, parse_option};
use super::layout::Layout;
use super::lines::comment;
use super::number::{Decimal, is_number, parse_id};
use super::roles::{Role, TableColumn, has, spelled};
use super::sample::{SampleLine, sample};
use super::{guess_columns, header_units, princeton};
use crate::columns::Column;
use crate::formats::columns::FORCES;
use crate::formats::{InputFile, Problem};
use crate::units::Units;

impl Layout {
    pub fn of(input: &InputFile, given: Option<&str>, wanted: &[&'static Column]) -> Result<Self, Problem> {
        let given = given.map(|text| parse_option(text, wanted)).transpose()?;
        let sample = sample(input)?;
        if sample.iter().any(|line| line.text.trim() == "$$SOE") {
            return Err(Problem::Unsupported(
                "this is a JPL Horizons ephemeris: one body at many epochs, with no mass, and not a set of bodies. \
                 Put one epoch of each body, and its mass, into a CSV file"
                    .into(),
            ));
        }
        if sample.first().is_some_and(|line| line.text.trim_start().starts_with(['{', '<'])) {
            return Err(Problem::Unsupported("this is JSON or XML, and not a table of bodies; save it as CSV".into()));
        }
        let lines: Vec<&SampleLine> = sample.iter().filter(|line| comment(&line.text).is_none()).collect();
        let mut layout = match princeton::layout(&lines) {
            Some(layout) => layout,
            None => Self::of_table(&sample, &lines, given.is_some(), wanted)?,
        };
        let above = sample.iter().take_while(|line| line.number < layout.first_line);
        layout.units = layout.units.or(above.filter_map(|line| stated_units(&line.text)).last());
        let rows = layout.sample_rows(&lines);
        match given {
            Some(columns) => layout.impose(columns, &rows)?,
            None if !has(&layout.columns, Role::Mass) => {
                let labels: Vec<&str> = layout.columns.iter().map(|column| column.label.as_str()).collect();
                let cause = format!(
                    "no mass is among its columns ({}). Name them in order, with `mass` for the right one, \
                     or with none for equal masses",
                    labels.join(", ")
                );
                return Err(Problem::ambiguous(cause, "columns", [spelled(&layout.columns)]));
            }
            None => {}
        }
        layout.demote_odd_ids(&rows);
        layout.note_missing_columns();
        Ok(layout)
    }

    fn of_table(
        sample: &[SampleLine],
        lines: &[&SampleLine],
        is_given: bool,
        wanted: &[&'static Column],
    ) -> Result<Self, Problem> {
        if let Some((mut layout, header)) = headed(lines)? {
            layout.choose_decimal(lines);
            return layout.with_header(header, is_given, wanted);
        }
        let (at, delimiter) = first_bare_row(lines)?;
        let mut layout = Self::new(lines[at].number, delimiter, Vec::new());
        layout.choose_decimal(lines);
        // NEMO's and other codes' dumps put the count on the first line.
        layout.stated_rows = lines[..at].first().and_then(|line| line.text.trim().parse().ok());
        let mut rows = layout.sample_rows(lines);
        rows.iter_mut()
            .for_each(|row| row.dedup_by(|a, b| delimiter == Delimiter::Spaces && !is_number(a) && !is_number(b)));
        let width = commonest(rows.iter().map(Vec::len));
        rows.retain(|row| row.len() == width);

        let comments =
            sample.iter().take_while(|line| line.number < layout.first_line).filter_map(|line| comment(&line.text));
        if let Some(mut header) = comments.clone().filter_map(|text| commented_header(text, width)).last() {
            let last = comments.last().map(|text| delimiter.split(text)).filter(|cells| cells.len() == width);
            header_units::take_row(&mut header.columns, &last.unwrap_or_default());
            return layout.with_header(header, is_given, wanted);
        }
        if is_given {
            layout.columns = vec![Role::Skip.into(); width];
            return Ok(layout);
        }
        layout.columns = guess_columns::guess(&rows, layout.decimal)?;
        let guess = spelled(&layout.columns);
        if let Some(above) = lines[..at]
            .last()
            .filter(|line| delimiter.split(&line.text).len() == width && delimiter != Delimiter::Spaces)
        {
            let cause =
                format!("line {} looks like a header, but names no x and y. Say what each column holds", above.number);
            return Err(Problem::ambiguous(cause, "columns", [guess]));
        }
        layout.is_guessed = true;
        layout
            .notices
            .push(format!("there is no header, so the columns are taken to be {guess}; change that with --columns"));
        if at > 0 && layout.stated_rows.is_none() {
            layout
                .notices
                .push(format!("the rows start at line {}, and what is above is taken for a title", layout.first_line));
        }
        Ok(layout)
    }

    fn with_header(mut self, mut header: Header, is_given: bool, wanted: &[&'static Column]) -> Result<Self, Problem> {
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

    fn sample_rows<'a>(&self, lines: &[&'a SampleLine]) -> Vec<Vec<&'a str>> {
        let rows = lines.iter().filter(|line| line.number >= self.first_line);
        rows.map(|line| self.delimiter.split(&line.text)).collect()
    }

    fn choose_decimal(&mut self, lines: &[&SampleLine]) {
        self.decimal =
            Decimal::of(self.sample_rows(lines).into_iter().flatten(), self.delimiter == Delimiter::SEMICOLON);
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
                _ => found.role.dimension() == column.role.dimension(),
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

fn stated_units(line: &str) -> Option<Units> {
    let (key, value) = comment(line)?.split_once([':', '='])?;
    key.trim().eq_ignore_ascii_case("units").then(|| value.trim().parse().ok()).flatten()
}
