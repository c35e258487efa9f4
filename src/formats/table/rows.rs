//! Streaming a table's rows into bodies.

use std::ops::Range;

use glam::DVec3;

use super::cells::{Delimiter, text_of, unquoted};
use super::columns::{Column, Role, has, spelled};
use super::layout::Layout;
use super::lines::{Lines, comment, is_blank};
use super::number::{Decimal, is_number};
use super::populations::{MOST_POPULATIONS, Populations};
use super::princeton;
use crate::bodies::Bodies;
use crate::formats::{ParticleFile, Problem, Source};
use crate::units::grouped;

/// The most lines that one quoted cell may span.
const LONGEST_CELL: usize = 20;

pub fn parse_id(cell: &str, decimal: Decimal) -> Option<u64> {
    let whole = || decimal.parse(cell).filter(|id| id.fract() == 0.0 && (0.0..9e15).contains(id));
    cell.parse().ok().or_else(|| whole().map(|id| id as u64))
}

/// One row, cut into cells.
struct Row<'a> {
    layout: &'a Layout,
    line: usize,
    text: String,
    cells: Vec<Range<usize>>,
    is_ended: bool,
}

impl Row<'_> {
    fn raw(&self, at: usize) -> &str {
        self.cells.get(at).map_or("", |range| &self.text[range.clone()])
    }

    fn cell(&self, at: usize) -> &str {
        unquoted(self.raw(at))
    }

    fn fault(&self, what: String) -> Problem {
        let guess = format!(" (the columns were guessed to be {}; change that with --columns)", spelled(&self.layout.columns));
        Problem::at_line(self.line, if self.layout.is_guessed { what + &guess } else { what })
    }

    /// Whether this is a remark, a total or the header again, and not a damaged row.
    fn is_remark(&self) -> bool {
        let is_total = |at| ["total", "totals", "sum"].iter().any(|word| self.cell(at).trim_end_matches(':').eq_ignore_ascii_case(word));
        let mut measured = self.layout.columns.iter().enumerate().filter(|(_, column)| column.role.is_measured());
let starts_like_number = |at| self.cell(at).trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit());
        let first = (0..self.cells.len()).find(|&at| !self.cell(at).is_empty());
        if first.is_some_and(is_total) {
            return true;
        }
        // A row that is cut off inside its name looks like a remark, but has no line end.
        let is_cut_name = !self.is_ended && !self.layout.columns[0].role.is_measured() && !self.text.contains(' ');
        let has_number = measured.any(|(at, _)| starts_like_number(at) || is_number(self.cell(at)));
let is_full = self.layout.delimiter != Delimiter::Spaces && (0..self.layout.columns.len()).all(|at| !self.cell(at).is_empty());
!has_number && !is_cut_name && !is_full && self.text.contains(char::is_alphabetic)
    }

    /// Joins the words of a name that spaces have cut up, and refuses any other count of cells.
    fn fit(&mut self) -> Result<(), Problem> {
        let Layout { columns, delimiter, is_princeton, .. } = self.layout;
        let spare = self.cells.len().saturating_sub(columns.len());
        if let Some(at) = columns.iter().position(|column| column.role == Role::Name)
            && (*delimiter == Delimiter::Spaces && !is_princeton)
            && (at + 1..=at + spare).any(|word| !is_number(self.cell(word)))
        {
            self.cells[at].end = self.cells[at + spare].end;
            self.cells.drain(at + 1..=at + spare);
        }
        let count = self.cells.len();
        let is_long = !is_princeton && (columns.len()..count).any(|at| !self.cell(at).is_empty());
        let may_lack = |column: &Column| !column.role.is_measured() && (*delimiter != Delimiter::Spaces || column.role == Role::Name);
        let is_short = count < columns.len() && !(self.is_ended && columns[count..].iter().all(may_lack));
        if !(is_long || is_short) {
            return Ok(());
        }
        let cause = match (is_long, self.is_ended) {
            (true, _) if *delimiter == Delimiter::COMMA => "; a decimal comma, or a comma in a name, needs quotes",
            (false, false) => ", so the file is truncated",
            _ => "",
        };
        Err(self.fault(format!("it has {count} cells, but the table has {} columns{cause}", columns.len())))
    }

    fn number(&self, at: usize, column: &Column) -> Result<f64, Problem> {
        let cell = self.cell(at);
        let what = match self.layout.decimal.parse(cell) {
            Some(value) if !value.is_finite() => "which is not a finite number",
            Some(value) if value < 0.0 && column.role == Role::Mass => "but a mass cannot be negative",
            Some(value) => return Ok(value),
            None if cell.is_empty() => return Err(self.fault(format!("its {} is empty", column.label))),
            None if is_number(cell) => "which could be read two ways here; use one decimal mark throughout, and none for thousands",
            None => "which is not a number",
        };
        let shown: String = cell.chars().take(40).collect();
        Err(self.fault(format!("its {} is `{}`, {what}", column.label, shown.escape_debug())))
    }
}

/// Calls `visit` on each row, and returns notices of what was passed over.
fn each_row(source: &Source, layout: &Layout, mut visit: impl FnMut(&Row) -> Result<(), Problem>) -> Result<Vec<String>, Problem> {
    let mut lines = Lines::of(source);
    let mut row = Row { layout, line: 0, text: String::new(), cells: Vec::new(), is_ended: true };
    let (mut count, mut remarks, mut first_remark) = (0, 0, 0);
    let mut notices = Vec::new();
    while let Some(line) = lines.next()? {
        if layout.is_princeton && Some(count) == layout.stated_rows {
            break;
        }
        if line.number < layout.first_line || is_blank(line.text) {
            continue;
        }
        // IDL's mark of a comment.
let after_semicolon = line.text.strip_prefix(';').filter(|_| layout.delimiter != Delimiter::SEMICOLON);
if let Some(text) = comment(line.text).or(after_semicolon) {
            if notices.is_empty() && layout.delimiter.split(text).into_iter().filter(|cell| is_number(cell)).count() >= 4 {
                notices.push(format!("line {} looks like a row, but is a comment and is not read", line.number));
            }
            continue;
        }
        (row.line, row.is_ended) = (line.number, line.is_ended);
        row.text.clear();
        row.text.push_str(without_remark(line.text, layout.delimiter));
        while !layout.delimiter.cut(&row.text, &mut row.cells) {
            let more = lines.next()?.filter(|more| more.number < row.line + LONGEST_CELL);
            let more = more.ok_or_else(|| Problem::at_line(row.line, "it opens a quote that is never closed"))?;
            row.text.extend(["\n", more.text]);
        }
        if row.is_remark() {
            first_remark = if remarks == 0 { row.line } else { first_remark };
            remarks += 1;
            continue;
        }
        if remarks > 0 {
            return Err(Problem::at_line(first_remark, "it is not a row of numbers, yet rows follow; start it with # if it is a comment"));
        }
        row.fit()?;
        visit(&row)?;
        count += 1;
    }
    if let Some(stated) = layout.stated_rows.filter(|&stated| stated > count) {
        let [stated, count] = [stated, count].map(|rows| grouped(rows as u64));
        return Err(Problem::at_line(row.line, format!("the rows end after {count}, but the first line counts {stated}, so the file is truncated")));
    }
    if remarks > 0 {
        notices.push(format!("the rows end before line {first_remark}, and what follows is taken for remarks"));
    }
    Ok(notices)
}

/// A row without a `# remark` at its end. Elsewhere than between spaces, `#` could be part of a name.
fn without_remark(text: &str, delimiter: Delimiter) -> &str {
    let Some((row, remark)) = text.rsplit_once('#') else { return text };
    let is_apart = row.ends_with([' ', '\t']) && !remark.contains('"');
    let follows_number = || delimiter.split(row).last().is_some_and(|cell| is_number(cell));
    if is_apart && (remark.starts_with(' ') || delimiter == Delimiter::Spaces) && follows_number() { row } else { text }
}

/// Which rows to take from a table with a time column.
struct Epoch {
    column: usize,
    /// Until the first row, unknown if the user did not name it.
    value: Option<String>,
    is_chosen: bool,
}

impl Epoch {
    fn of(source: &Source, layout: &Layout, choice: Option<&str>) -> Result<Option<Self>, Problem> {
        let column = [Role::Time, Role::Date].into_iter().find_map(|role| layout.columns.iter().position(|c| c.role == role));
        let (column, value) = match (column, choice) {
            (None, None) | (_, Some("all")) => return Ok(None),
            (None, Some(_)) => return Err(Problem::at("--epoch", "the table has no time or date column; name one with --columns")),
            (Some(column), None | Some("first")) => (column, None),
            (Some(column), Some("last")) => {
                let mut last = String::new();
                each_row(source, layout, |row| {
                    row.cell(column).clone_into(&mut last);
                    Ok(())
                })?;
                (column, Some(last))
            }
            (Some(column), Some(value)) => (column, Some(value.to_owned())),
        };
        Ok(Some(Self { column, value, is_chosen: choice.is_some() }))
    }

    fn takes(&mut self, row: &Row) -> Result<bool, Problem> {
        let (cell, decimal) = (row.cell(self.column), row.layout.decimal);
        let value = self.value.get_or_insert_with(|| cell.to_owned());
        let same_number = || decimal.parse(cell).is_some_and(|time| decimal.parse(value).or(value.parse().ok()) == Some(time));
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

pub fn read(source: &Source, layout: &Layout, epoch: Option<&str>) -> Result<ParticleFile, Problem> {
    let mut epoch = Epoch::of(source, layout, epoch)?;
    let (mut bodies, mut ids, mut populations) = (Bodies::default(), Vec::new(), Populations::default());
    let mut notices = each_row(source, layout, |row| {
        if epoch.as_mut().map_or(Ok(true), |epoch| epoch.takes(row))? {
            add_body(row, &mut bodies, &mut ids, &mut populations)?;
        }
        Ok(())
    })?;
    if let Some(Epoch { column, value: Some(value), .. }) = epoch {
        if bodies.is_empty() {
            return Err(Problem::ambiguous(format!("no row has the epoch {value}"), "epoch", ["first", "last"]));
        }
        if layout.columns[column].role == Role::Time {
            bodies.time = layout.decimal.parse(&value).or(value.parse().ok()).unwrap_or(0.0);
        }
    }
    if !has(&layout.columns, Role::Mass) {
        let mass = 1.0 / bodies.len() as f64;
        bodies.masses.fill(mass);
    }
    let repeated = first_repeat(ids.clone()).map(|id| format!("id {id}"));
    if let Some(what) = repeated.or_else(|| first_repeat(bodies.names.values().collect()).map(|name| format!("name `{name}`"))) {
        notices.push(format!("the {what} comes more than once, as in a table of many epochs; each row is read as a body of its own"));
    }
    bodies.ids = has(&layout.columns, Role::Id).then_some(ids);
    bodies.populations = populations.finish();
    Ok(ParticleFile { bodies, notices, ..ParticleFile::default() })
}

fn first_repeat<T: Ord + Copy>(mut values: Vec<T>) -> Option<T> {
    values.sort_unstable();
    values.windows(2).find(|pair| pair[0] == pair[1]).map(|pair| pair[0])
}

fn add_body(row: &Row, bodies: &mut Bodies, ids: &mut Vec<u64>, populations: &mut Populations) -> Result<(), Problem> {
    let (mut mass, mut position, mut velocity) = (0.0, DVec3::ZERO, DVec3::ZERO);
    let (mut population, mut galaxy) = (String::new(), String::new());
    for (at, column) in row.layout.columns.iter().enumerate() {
        match column.role {
            Role::Mass => mass = row.number(at, column)?,
            Role::Position(axis) => position[axis] = row.number(at, column)?,
            Role::Velocity(axis) => velocity[axis] = row.number(at, column)?,
            Role::Id => ids.push(parse_id(row.cell(at), row.layout.decimal).ok_or_else(|| {
                row.fault(format!("its {} is not a whole number; pass over that column with --columns", column.label))
            })?),
            Role::Name if !row.cell(at).is_empty() => {
                let name = if row.layout.is_princeton { princeton::name_of(row.cell(at)).into() } else { text_of(row.raw(at)) };
                bodies.names.insert(bodies.len(), name);
            }
            Role::Population => population = text_of(row.raw(at)),
            Role::Galaxy => galaxy = text_of(row.raw(at)),
            Role::Name | Role::Time | Role::Date | Role::Skip => {}
        }
    }
    let population = populations.index(&galaxy, &population).ok_or_else(|| {
        row.fault(format!("it passes the limit of {MOST_POPULATIONS} populations; pass over that column with --columns"))
    })?;
    bodies.push(mass, position, velocity, population);
    Ok(())
}
