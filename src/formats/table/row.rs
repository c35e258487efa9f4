//! A table's rows, one at a time, each checked against the layout.

use std::ops::Range;

use super::cells::{Delimiter, unquoted};
use super::layout::Layout;
use super::lines::{Lines, comment, is_blank};
use super::number::is_number;
use super::roles::{Role, TableColumn, spelled};
use crate::formats::{InputFile, Problem};
use crate::units::grouped;

/// The most lines that one quoted cell may span.
const LONGEST_CELL: usize = 20;

/// One row, cut into cells.
pub struct Row<'a> {
    pub layout: &'a Layout,
    pub line: usize,
    text: String,
    cells: Vec<Range<usize>>,
    is_ended: bool,
}

impl Row<'_> {
    pub fn raw(&self, at: usize) -> &str {
        self.cells.get(at).map_or("", |range| &self.text[range.clone()])
    }

    pub fn cell(&self, at: usize) -> &str {
        unquoted(self.raw(at))
    }

    pub fn fault(&self, what: String) -> Problem {
        let guess =
            format!(" (the columns were guessed to be {}; change that with --columns)", spelled(&self.layout.columns));
        let place = format!("{} {}", if self.layout.binary.is_some() { "row" } else { "line" }, self.line);
        Problem::at(place, if self.layout.is_guessed { what + &guess } else { what })
    }

    /// Moves on to a row of a binary table.
    fn next_of(&mut self, cells: &[&str]) -> &Self {
        self.line += 1;
        self.text.clear();
        self.cells.clear();
        for cell in cells {
            self.cells.push(self.text.len()..self.text.len() + cell.len());
            self.text.push_str(cell);
        }
        self
    }

    /// Whether this is a remark, a total or the header again, and not a damaged row.
    fn is_remark(&self) -> bool {
        let is_total = |at| {
            ["total", "totals", "sum"].iter().any(|word| self.cell(at).trim_end_matches(':').eq_ignore_ascii_case(word))
        };
        let mut measured = self.layout.columns.iter().enumerate().filter(|(_, column)| column.role.is_measured());
        let starts_like_number = |at| self.cell(at).trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit());
        let first = (0..self.cells.len()).find(|&at| !self.cell(at).is_empty());
        if first.is_some_and(is_total) {
            return true;
        }
        // A row that is cut off inside its name looks like a remark, but has no line end.
        let is_cut_name = !self.is_ended && !self.layout.columns[0].role.is_measured() && !self.text.contains(' ');
        let has_number = measured.any(|(at, _)| starts_like_number(at) || is_number(self.cell(at)));
        let is_full = self.layout.delimiter != Delimiter::Spaces
            && (0..self.layout.columns.len()).all(|at| !self.cell(at).is_empty());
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
        let may_lack = |column: &TableColumn| {
            !column.role.is_measured() && (*delimiter != Delimiter::Spaces || column.role == Role::Name)
        };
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

    pub fn number(&self, at: usize, column: &TableColumn) -> Result<f64, Problem> {
        let cell = self.cell(at);
        let what = match self.layout.decimal.parse(cell) {
            Some(value) if !value.is_finite() => "which is not a finite number",
            Some(value) if value < 0.0 && column.role == Role::Mass => "but a mass cannot be negative",
            Some(value) => return Ok(value),
            None if cell.is_empty() => return Err(self.fault(format!("its {} is empty", column.label))),
            None if is_number(cell) => {
                "which could be read two ways here; use one decimal mark throughout, and none for thousands"
            }
            None => "which is not a number",
        };
        let shown: String = cell.chars().take(40).collect();
        Err(self.fault(format!("its {} is `{}`, {what}", column.label, shown.escape_debug())))
    }
}

/// Calls `visit` on each row, and returns notices of what was passed over.
pub fn each_row(
    input: &InputFile,
    layout: &Layout,
    mut visit: impl FnMut(&Row) -> Result<(), Problem>,
) -> Result<Vec<String>, Problem> {
    let mut row = Row { layout, line: 0, text: String::new(), cells: Vec::new(), is_ended: true };
    if let Some(table) = &layout.binary {
        return table.each_row(&mut |cells| visit(row.next_of(cells))).map(|()| Vec::new());
    }
    let mut lines = Lines::of(input);
    let (mut count, mut remarks, mut first_remark) = (0, 0, 0);
    let mut notices = Vec::new();
    while let Some(line) = lines.next()? {
        if layout.is_princeton && layout.stated_rows.contains(&count) {
            break;
        }
        if line.number < layout.first_line || is_blank(line.text) {
            continue;
        }
        // IDL's mark of a comment.
        let after_semicolon = line.text.strip_prefix(';').filter(|_| layout.delimiter != Delimiter::SEMICOLON);
        if let Some(text) = comment(line.text).or(after_semicolon) {
            if notices.is_empty()
                && layout.delimiter.split(text).into_iter().filter(|cell| is_number(cell)).count() >= 4
            {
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
            return Err(Problem::at_line(
                first_remark,
                "it is not a row of numbers, yet rows follow; start it with # if it is a comment",
            ));
        }
        row.fit()?;
        visit(&row)?;
        count += 1;
    }
    if let Some(&stated) = layout.stated_rows.first().filter(|_| !layout.stated_rows.contains(&count)) {
        let (is_short, [stated, count]) = (stated > count, [stated, count].map(|rows| grouped(rows as u64)));
        if is_short {
            let what = format!(
                "the rows end after {count}, but a line above them counts {stated}, so the file is truncated; \
                 start that line with # if it is no count"
            );
            return Err(Problem::at_line(row.line, what));
        }
        notices.push(format!("a line above the rows has the number {stated}, but all {count} rows are read"));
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
