//! Finding a table's header and first row among titles and comments, and their delimiter.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::cells::Delimiter;
use super::header::{Header, labels};
use super::header_units;
use super::layout::Layout;
use super::number::is_number;
use super::roles::{Role, TableColumn};
use super::sample::SampleLine;
use crate::formats::Problem;

/// Lines of titles, not counting comments, that may stand above a header.
const MOST_TITLES: usize = 100;

pub fn commonest(values: impl Iterator<Item = usize>) -> usize {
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
    let headers = Delimiter::ALL.into_iter().filter_map(|d| Some((Header::of(&labels(line, d))?, d)));
    headers.min_by_key(|(header, delimiter)| {
        // Spaces also cut up `x [kpc], y [kpc]` and `mass in kg`, and find as many names in them.
        (
            *delimiter == Delimiter::Spaces && header.columns.iter().any(|c| c.role == Role::Skip),
            Reverse(header.recognized()),
        )
    })
}

/// Whether the rows have a column more than `names`, which holds a different whole number in each: AMUSE's keys, or row numbers.
pub fn starts_with_keys(rows: &[Vec<&str>], names: usize) -> bool {
    let key = |row: &Vec<&str>| row[0].parse::<u64>().ok().filter(|_| row.len() == names + 1);
    let keys: HashSet<u64> = rows.iter().filter(|row| !row.is_empty()).filter_map(key).collect();
    !rows.is_empty() && keys.len() == rows.len()
}

/// The layout under the first header that has rows of numbers beneath it.
pub fn headed(lines: &[&SampleLine]) -> Result<Option<(Layout, Header)>, Problem> {
    for (at, line) in lines.iter().enumerate().take(MOST_TITLES) {
        let Some((mut header, own)) = best_header(&line.text) else { continue };
        // A header may be lined up over its columns with runs of tabs.
        let named = header.columns.iter().filter(|column| !column.label.is_empty()).count();
        let is_padded = lines[at + 1..].iter().take(2).next_back().is_some_and(|row| {
            own == Delimiter::TAB && own.split(&row.text).len() == named && !row.text.contains("\t\t")
        });
        header.columns.retain(|column| !(is_padded && column.label.is_empty()));
        let mut below = lines[at + 1..].iter().peekable();
        below.next_if(|line| {
            let cells = own.split(&line.text).into_iter().filter(|cell| !(is_padded && cell.is_empty()));
            header_units::take_row(&mut header.columns, &cells.collect::<Vec<_>>())
        });
        let Some(first) = below.next() else {
            return Err(Problem::at_line(line.number, "no rows follow this header"));
        };
        let fits = |delimiter: &Delimiter| {
            let cells = delimiter.split(&first.text);
            let mut measured = header.columns.iter().enumerate().filter(|(_, column)| column.role.is_measured());
            cells.len() <= header.columns.len()
                && measured.all(|(at, _)| cells.get(at).is_some_and(|cell| is_number(cell)))
        };
        let delimiter = [own].into_iter().chain(Delimiter::ALL).find(fits);
        // A title can mention x and y too, but a real header with a bad first row must get its error.
        if delimiter.is_none() && (!header.is_mostly_known() || best_header(&first.text).is_some()) {
            continue;
        }
        // pandas and R print row numbers that have no heading. Between commas, a decimal comma is the likelier cause.
        let rows: Vec<_> = std::iter::once(first).chain(below.take(20)).map(|line| own.split(&line.text)).collect();
        let counts_rows =
            own == Delimiter::Spaces && rows[0].len() == header.columns.len() + 1 && matches!(rows[0][0], "0" | "1");
        let has_keys = own != Delimiter::COMMA && starts_with_keys(&rows, header.columns.len());
        if delimiter.is_none() && (counts_rows || has_keys) {
            header.columns.insert(0, TableColumn { label: "row numbers".into(), ..Role::Skip.into() });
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
pub fn first_bare_row(lines: &[&SampleLine]) -> Result<(usize, Delimiter), Problem> {
    let cuts: Vec<_> = lines.iter().take(2 * MOST_TITLES).map(|line| best_cut(&line.text)).collect();
    let usual = commonest(cuts.iter().map(|&(_, numbers)| numbers).filter(|&numbers| numbers >= 3));
    let delimiter = cuts.iter().rfind(|&&(_, numbers)| numbers == usual && usual > 0).map(|&(delimiter, _)| delimiter);
    let first = delimiter.and_then(|delimiter| {
        // A damaged first row is still a row, and not a title to pass over, unless it starts with a count of the rest.
        let is_row = |&at: &usize| {
            let cells = delimiter.split(&lines[at].text);
            let numbers = cells.iter().filter(|cell| is_number(cell)).count();
            let below = || lines[at + 1..].iter().filter(|line| best_cut(&line.text).1 == usual).count();
            let is_count = || cells[0].parse::<usize>().is_ok_and(|count| count >= below());
            numbers >= usual || (numbers >= 4 && numbers + 2 >= cells.len() && !is_count())
        };
        Some(((0..lines.len()).find(is_row)?, delimiter))
    });
    first.ok_or_else(|| {
        Problem::Unsupported(
            "this text is not a table of bodies: it has no header with x and y, and no rows of numbers".into(),
        )
    })
}
