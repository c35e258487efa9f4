//! Working out, from a table's first lines, where its rows start and how to read them.

use std::cmp::Reverse;

use super::cells::Delimiter;
use super::columns::{self, Column, Header, Role, has};
use super::lines::{Lines, comment, is_blank};
use super::number::{Decimal, is_number};
use super::{guess_columns, header_units, princeton};
use crate::formats::{Problem, Source};
use crate::units::Units;

const SAMPLE_LINES: usize = 2000;
const SAMPLE_BYTES: usize = 1 << 20;
/// Lines of titles, not counting comments, that may stand above a header.
const MOST_TITLES: usize = 100;

pub struct SampleLine {
    pub number: usize,
    pub text: String,
}

pub struct Layout {
    pub format: &'static str,
    /// The line of the first row.
    pub first_line: usize,
    pub delimiter: Delimiter,
    pub decimal: Decimal,
    pub columns: Vec<Column>,
    /// Units that the format or a `# units:` comment gives.
    pub units: Option<Units>,
    /// A count of rows that stands above them.
    pub stated_rows: Option<usize>,
    pub is_princeton: bool,
    /// Whether the columns are a guess, which an error should then own up to.
    pub is_guessed: bool,
    pub notices: Vec<String>,
}

impl Layout {
    pub fn new(first_line: usize, delimiter: Delimiter, columns: Vec<Column>) -> Self {
        Self {
            format: if delimiter == Delimiter::Spaces { "table" } else { "csv" },
            first_line,
            delimiter,
            decimal: Decimal::Point,
            columns,
            units: None,
            stated_rows: None,
            is_princeton: false,
            is_guessed: false,
            notices: Vec::new(),
        }
    }

    pub fn of(source: &Source, given: Option<&str>) -> Result<Self, Problem> {
        let given = given.map(columns::parse_option).transpose()?;
        let sample = sample(source)?;
        if sample.iter().any(|line| line.text.trim() == "$$SOE") {
            return Err(Problem::Unsupported(
                "this is a JPL Horizons ephemeris: one body at many epochs, with no mass, and not a set of bodies. \
                 Put one epoch of each body, and its mass, into a CSV file"
                    .into(),
            ));
        }
        let lines: Vec<&SampleLine> = sample.iter().filter(|line| comment(&line.text).is_none()).collect();
        let mut layout = match princeton::layout(&lines) {
            Some(layout) => layout,
            None => Self::of_table(&sample, &lines, given.is_some())?,
        };
        let above = sample.iter().take_while(|line| line.number < layout.first_line);
        layout.units = layout.units.or(above.filter_map(|line| stated_units(&line.text)).last());
        let rows = layout.sample_rows(&lines);
        match given {
            Some(columns) => layout.impose(columns, &rows)?,
            None if !has(&layout.columns, Role::Mass) => {
                let labels: Vec<&str> = layout.columns.iter().map(|column| column.label.as_str()).collect();
                let cause = format!(
                    "no mass is among its columns ({}). Name them in order, with `mass` for the right one, or with none for equal masses",
                    labels.join(", ")
                );
                return Err(Problem::ambiguous(cause, "columns", [columns::spelled(&layout.columns)]));
            }
            None => {}
        }
        layout.demote_odd_ids(&rows);
        layout.note_missing_columns();
        Ok(layout)
    }

    fn of_table(sample: &[SampleLine], lines: &[&SampleLine], is_given: bool) -> Result<Self, Problem> {
        if let Some((mut layout, header)) = headed(lines)? {
            layout.choose_decimal(lines);
            return layout.with_header(header, is_given);
        }
        let (at, delimiter) = first_bare_row(lines)?;
        let mut layout = Self::new(lines[at].number, delimiter, Vec::new());
        layout.choose_decimal(lines);
        // NEMO's and other codes' dumps put the count on the first line.
        layout.stated_rows = lines[..at].first().and_then(|line| line.text.trim().parse().ok());
        let mut rows = layout.sample_rows(lines);
        rows.iter_mut().for_each(|row| row.dedup_by(|a, b| delimiter == Delimiter::Spaces && !is_number(a) && !is_number(b)));
        let width = commonest(rows.iter().map(Vec::len));
        rows.retain(|row| row.len() == width);

        let comments = sample.iter().take_while(|line| line.number < layout.first_line).filter_map(|line| comment(&line.text));
        if let Some(header) = comments.filter_map(|text| commented_header(text, width)).last() {
            return layout.with_header(header, is_given);
        }
        if is_given {
            layout.columns = vec![Role::Skip.into(); width];
            return Ok(layout);
        }
        layout.columns = guess_columns::guess(&rows, layout.decimal)?;
        let guess = columns::spelled(&layout.columns);
        if let Some(above) = lines[..at].last().filter(|line| delimiter.split(&line.text).len() == width && delimiter != Delimiter::Spaces) {
            let cause = format!("line {} looks like a header, but names no x and y. Say what each column holds", above.number);
            return Err(Problem::ambiguous(cause, "columns", [guess]));
        }
        layout.is_guessed = true;
        layout.notices.push(format!("there is no header, so the columns are taken to be {guess}; change that with --columns"));
        if at > 0 && layout.stated_rows.is_none() {
            layout.notices.push(format!("the rows start at line {}, and what is above is taken for a title", layout.first_line));
        }
        Ok(layout)
    }

    fn with_header(mut self, header: Header, is_given: bool) -> Result<Self, Problem> {
        self.columns = header.columns;
        if is_given {
            return Ok(self);
        }
        if let Some([first, second]) = header.clash {
            let cause = format!("the columns `{first}` and `{second}` name the same thing");
            return Err(Problem::ambiguous(cause, "columns", [columns::spelled(&self.columns)]));
        }
        let is_ours = |label: &str| ["", "ax", "ay", "az", "potential"].contains(&label);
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
        self.decimal = Decimal::of(self.sample_rows(lines).into_iter().flatten(), self.delimiter == Delimiter::SEMICOLON);
    }

    /// Takes the user's word for the columns, and keeps the header's units.
    fn impose(&mut self, mut given: Vec<Column>, rows: &[Vec<&str>]) -> Result<(), Problem> {
        let width = self.columns.len().max(commonest(rows.iter().map(Vec::len)));
        if given.len() > width {
            return Err(Problem::at("--columns", format!("it names {} columns, but the table has {width}", given.len())));
        }
        if given.len() < self.columns.len() {
            self.notices.push(format!("--columns names {} of the {width} columns, and the rest are not used", given.len()));
            given.resize(self.columns.len(), Role::Skip.into());
        }
        for (column, found) in given.iter_mut().zip(&self.columns) {
            column.unit = column.unit.take().or(found.unit.clone().filter(|_| found.role.dimension() == column.role.dimension()));
        }
        self.columns = given;
        Ok(())
    }

    /// Ids that are not counting numbers are names, or like NBabel's -1 nothing at all.
    fn demote_odd_ids(&mut self, rows: &[Vec<&str>]) {
        let Some(at) = self.columns.iter().position(|column| column.role == Role::Id) else { return };
        let cells = || rows.iter().filter(|row| row.iter().filter(|cell| is_number(cell)).count() >= 2).filter_map(|row| row.get(at));
        if cells().any(|cell| super::rows::parse_id(cell, self.decimal).is_none()) {
            let are_names = !has(&self.columns, Role::Name) && cells().any(|cell| !is_number(cell));
            self.columns[at].role = if are_names { Role::Name } else { Role::Skip };
        }
    }

    fn note_missing_columns(&mut self) {
        let optional = [Role::Position(2), Role::Velocity(0), Role::Velocity(1), Role::Velocity(2)];
        let missing: Vec<&str> = optional.into_iter().filter(|&role| !has(&self.columns, role)).map(Role::name).collect();
        if !missing.is_empty() {
            self.notices.push(format!("these columns are missing, and are taken to be zero: {}", missing.join(", ")));
        }
        if !has(&self.columns, Role::Mass) {
            self.notices.push("there is no mass column, so the bodies share a total mass of 1".into());
        }
    }
}

fn sample(source: &Source) -> Result<Vec<SampleLine>, Problem> {
    let (mut lines, mut sample, mut bytes) = (Lines::of(source), Vec::new(), 0);
    while sample.len() < SAMPLE_LINES
        && bytes < SAMPLE_BYTES
        && let Some(line) = lines.next()?
    {
        if !is_blank(line.text) {
            bytes += line.text.len();
            sample.push(SampleLine { number: line.number, text: line.text.to_owned() });
        }
    }
    Ok(sample)
}

fn commonest(values: impl Iterator<Item = usize>) -> usize {
    let mut values: Vec<usize> = values.collect();
    values.sort_unstable();
    values.chunk_by(|a, b| a == b).max_by_key(|run| run.len()).map_or(0, |run| run[0])
}

/// The delimiter that finds the most numbers in a line, and how many.
fn best_cut(line: &str) -> (Delimiter, usize) {
    let numbers = |delimiter: Delimiter| delimiter.split(line).into_iter().filter(|cell| is_number(cell)).count();
    let cuts = Delimiter::ALL.into_iter().map(|delimiter| (delimiter, numbers(delimiter)));
    cuts.min_by_key(|&(_, numbers)| Reverse(numbers)).unwrap_or((Delimiter::Spaces, 0))
}

fn best_header(line: &str) -> Option<(Header, Delimiter)> {
    let headers = Delimiter::ALL.into_iter().filter_map(|d| Some((Header::of(&columns::labels(line, d))?, d)));
    headers.min_by_key(|(header, delimiter)| {
        // Spaces also cut up `x [kpc], y [kpc]` and `mass in kg`, and find as many names in them.
        (*delimiter == Delimiter::Spaces && header.columns.iter().any(|c| c.role == Role::Skip), Reverse(header.recognized()))
    })
}

/// A comment such as numpy writes, which names as many columns as the rows have.
fn commented_header(text: &str, width: usize) -> Option<Header> {
    let after_label = text.split_once([':', '=']).map(|(_, rest)| rest);
    let mut headers = [Some(text), after_label].into_iter().flatten().filter_map(best_header);
    headers.find(|(header, _)| header.columns.len() == width && 2 * header.recognized() > width.min(12)).map(|(header, _)| header)
}

fn stated_units(line: &str) -> Option<Units> {
    let (key, value) = comment(line)?.split_once([':', '='])?;
    key.trim().eq_ignore_ascii_case("units").then(|| value.trim().parse().ok()).flatten()
}

/// The layout under the first header that has rows of numbers beneath it.
fn headed(lines: &[&SampleLine]) -> Result<Option<(Layout, Header)>, Problem> {
    for (at, line) in lines.iter().enumerate().take(MOST_TITLES) {
        let Some((mut header, own)) = best_header(&line.text) else { continue };
        let mut below = lines[at + 1..].iter().peekable();
        below.next_if(|line| header_units::take_row(&mut header.columns, &own.split(&line.text)));
        let Some(first) = below.next() else {
            return Err(Problem::at_line(line.number, "no rows follow this header"));
        };
        let fits = |delimiter: &Delimiter| {
            let cells = delimiter.split(&first.text);
            let mut measured = header.columns.iter().enumerate().filter(|(_, column)| column.role.is_measured());
            cells.len() <= header.columns.len() && measured.all(|(at, _)| cells.get(at).is_some_and(|cell| is_number(cell)))
        };
        let delimiter = [own].into_iter().chain(Delimiter::ALL).find(fits);
        // A title can mention x and y too, but a real header with a bad first row must get its error.
        let is_mostly_known = 2 * header.recognized() > header.columns.len().min(12);
        if delimiter.is_none() && (!is_mostly_known || best_header(&first.text).is_some()) {
            continue;
        }
        // pandas and R print row numbers that have no heading.
        let cells = own.split(&first.text);
        if delimiter.is_none() && own == Delimiter::Spaces && cells.len() == header.columns.len() + 1 && matches!(cells[0], "0" | "1") {
            header.columns.insert(0, Column { label: "row numbers".into(), ..Role::Skip.into() });
        }
        let mut layout = Layout::new(first.number, delimiter.unwrap_or(own), Vec::new());
        if lines[..at].iter().any(|title| best_cut(&title.text).1 >= 4) {
            layout.notices.push(format!("the numbers above the header at line {} are not read", line.number));
        }
        return Ok(Some((layout, header)));
    }
    Ok(None)
}

/// Where the rows of a table without a header start, and their delimiter.
fn first_bare_row(lines: &[&SampleLine]) -> Result<(usize, Delimiter), Problem> {
    let cuts: Vec<_> = lines.iter().take(2 * MOST_TITLES).map(|line| best_cut(&line.text)).collect();
    let usual = commonest(cuts.iter().map(|&(_, numbers)| numbers).filter(|&numbers| numbers >= 3));
    let delimiter = cuts.iter().rfind(|&&(_, numbers)| numbers == usual && usual > 0).map(|&(delimiter, _)| delimiter);
    let first = delimiter.and_then(|delimiter| {
        // A damaged first row is still a row, and not a title to pass over.
        let is_row = |line: &&SampleLine| {
            let cells = delimiter.split(&line.text);
            let numbers = cells.iter().filter(|cell| is_number(cell)).count();
            numbers >= usual || (numbers >= 4 && numbers + 2 >= cells.len())
        };
        Some((lines.iter().position(is_row)?, delimiter))
    });
    first.ok_or_else(|| {
        Problem::Unsupported("this text is not a table of bodies: it has no header with x and y, and no rows of numbers".into())
    })
}
