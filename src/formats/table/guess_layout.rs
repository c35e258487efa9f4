//! Working out, from a table's first lines, where its rows start and how to read them.

use super::cells::Delimiter;
use super::comments::{self, Comment, Naming};
use super::first_row::{commonest, first_bare_row, headed};
use super::header::{Header, labels, parse_option};
use super::layout::{BinaryTable, Layout};
use super::lines::comment;
use super::number::{Decimal, is_number};
use super::roles::{Role, TableColumn, spelled};
use super::sample::{SampleLine, sample};
use super::{guess_columns, preamble, princeton};
use crate::columns::Column;
use crate::formats::{InputFile, Problem};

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
        let comments = comments_above(&sample, layout.first_line);
        layout.units = layout.units.or_else(|| comments::stated_units(&comments));
        comments::take_ecsv_units(&comments, &mut layout.columns);
        let rows = layout.sample_rows(&lines);
        layout.settled(given, &rows)
    }

    pub fn of_binary(
        table: Box<dyn BinaryTable>,
        given: Option<&str>,
        wanted: &[&'static Column],
    ) -> Result<Self, Problem> {
        let given = given.map(|text| parse_option(text, wanted)).transpose()?;
        let (labels, units): (Vec<_>, Vec<_>) = table.headings().into_iter().unzip();
        let unnamed = labels.iter().map(|label| TableColumn { label: label.clone(), ..Role::Skip.into() }).collect();
        let mut header = match (Header::of(&labels), &given) {
            (Some(header), _) => header,
            (None, Some(_)) => Header { columns: unnamed, clash: None, guesses: Vec::new() },
            (None, None) => {
                return Err(unusable(format!("its table names no x and y, only {}", labels.join(", ")), None));
            }
        };
        header.columns.iter_mut().zip(units).for_each(|(column, unit)| column.unit = unit.or(column.unit.take()));
        let mut first_rows: Vec<Vec<String>> = Vec::new();
        // The error only ends the visit. A real one comes again when the rows are read.
        let _ = table.each_row(&mut |cells| {
            first_rows.push(cells.iter().map(|&cell| cell.to_owned()).collect());
            if first_rows.len() < 100 { Ok(()) } else { Err(Problem::Unsupported(String::new())) }
        });
        let rows: Vec<Vec<&str>> = first_rows.iter().map(|row| row.iter().map(String::as_str).collect()).collect();
        let layout = Self { binary: Some(table), ..Self::new(0, Delimiter::COMMA, Vec::new()) };
        layout.with_header(header, given.is_some(), wanted)?.settled(given, &rows)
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
        preamble::read(&lines[..at], &mut layout);
        let mut rows = layout.sample_rows(lines);
        rows.iter_mut()
            .for_each(|row| row.dedup_by(|a, b| delimiter == Delimiter::Spaces && !is_number(a) && !is_number(b)));
        let width = commonest(rows.iter().map(Vec::len));
        rows.retain(|row| row.len() == width);
        let is_header = |line: &&&SampleLine| {
            let names = labels(&line.text, delimiter);
            names.len() == width && (delimiter != Delimiter::Spaces || !names.iter().any(|name| is_number(name)))
        };
        let unknown_header = lines[..at].iter().rev().take(2).find(is_header);
        let fault = match comments::naming(&comments_above(sample, layout.first_line), &rows) {
            Naming::Header(header) => return layout.with_header(header, is_given, wanted),
            Naming::Unusable(cause) => Some(cause),
            Naming::None => {
                unknown_header.map(|line| format!("line {} looks like a header, but names no x and y", line.number))
            }
        };
        if is_given {
            layout.columns = vec![Role::Skip.into(); width];
            // An ECSV's units go by these names.
            let names = unknown_header.map(|line| labels(&line.text, delimiter)).unwrap_or_default();
            layout.columns.iter_mut().zip(names).for_each(|(column, name)| column.label = name);
            return Ok(layout);
        }
        let guessed = guess_columns::guess(&rows, layout.decimal);
        if let Some(cause) = fault {
            return Err(unusable(cause, guessed.ok()));
        }
        (layout.columns, layout.is_guessed) = (guessed?, true);
        let guess = spelled(&layout.columns);
        layout.notices.insert(
            0,
            format!("there is no header, so the columns are taken to be {guess}; change that with --columns"),
        );
        Ok(layout)
    }

    fn sample_rows<'a>(&self, lines: &[&'a SampleLine]) -> Vec<Vec<&'a str>> {
        let rows = lines.iter().filter(|line| line.number >= self.first_line);
        rows.map(|line| self.delimiter.split(&line.text)).collect()
    }

    fn choose_decimal(&mut self, lines: &[&SampleLine]) {
        self.decimal =
            Decimal::of(self.sample_rows(lines).into_iter().flatten(), self.delimiter == Delimiter::SEMICOLON);
    }
}

fn comments_above(sample: &[SampleLine], first_line: usize) -> Vec<Comment<'_>> {
    let above = sample.iter().take_while(|line| line.number < first_line);
    above.filter_map(|line| Some((line.number, comment(&line.text)?))).collect()
}

/// A header is never dropped for a guess.
fn unusable(cause: String, guess: Option<Vec<TableColumn>>) -> Problem {
    let guess = guess.map_or("mass,x,y,z,vx,vy,vz".into(), |columns| spelled(&columns));
    Problem::ambiguous(format!("{cause}. Say what each column holds"), "columns", [guess])
}
