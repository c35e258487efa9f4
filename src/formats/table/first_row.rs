//! Finding a table's header and first row among titles and comments, and their delimiter.

use std::cmp::Reverse;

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

/// A comment such as numpy writes, which names as many columns as the rows have.
pub fn commented_header(text: &str, width: usize) -> Option<Header> {
    let after_label = text.split_once([':', '=']).map(|(_, rest)| rest);
    let mut headers = [Some(text), after_label].into_iter().flatten().filter_map(best_header);
    headers
        .find(|(header, _)| header.columns.len() == width && 2 * header.recognized() > width.min(12))
        .map(|(header, _)| header)
}

/// The layout under the first header that has rows of numbers beneath it.
pub fn headed(lines: &[&SampleLine]) -> Result<Option<(Layout, Header)>, Problem> {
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
            cells.len() <= header.columns.len()
                && measured.all(|(at, _)| cells.get(at).is_some_and(|cell| is_number(cell)))
        };
        let delimiter = [own].into_iter().chain(Delimiter::ALL).find(fits);
        // A title can mention x and y too, but a real header with a bad first row must get its error.
        let is_mostly_known = 2 * header.recognized() > header.columns.len().min(12);
        if delimiter.is_none() && (!is_mostly_known || best_header(&first.text).is_some()) {
            continue;
        }
        // pandas and R print row numbers that have no heading.
        let cells = own.split(&first.text);
        if delimiter.is_none()
            && own == Delimiter::Spaces
            && cells.len() == header.columns.len() + 1
            && matches!(cells[0], "0" | "1")
        {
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
        // A damaged first row is still a row, and not a title to pass over.
        let is_row = |line: &&SampleLine| {
            let cells = delimiter.split(&line.text);
            let numbers = cells.iter().filter(|cell| is_number(cell)).count();
            numbers >= usual || (numbers >= 4 && numbers + 2 >= cells.len())
        };
        Some((lines.iter().position(is_row)?, delimiter))
    });
    first.ok_or_else(|| {
        Problem::Unsupported(
            "this text is not a table of bodies: it has no header with x and y, and no rows of numbers".into(),
        )
    })
}
