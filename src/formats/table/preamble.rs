//! The numbers that codes write above a table's rows: a count, and perhaps a time.

use super::cells::Delimiter;
use super::layout::Layout;
use super::number::{is_number, plain_number};
use super::sample::SampleLine;

/// Takes what it can from the lines above the first row, and notes what it passes over.
pub fn read(above: &[&SampleLine], layout: &mut Layout) {
    let numbers = |line: &&SampleLine| {
        let cells = [layout.delimiter, Delimiter::Spaces].map(|delimiter| delimiter.split(&line.text));
        cells.into_iter().find(|cells| cells.iter().all(|cell| is_number(cell)))?.first().map(|&first| first.to_owned())
    };
    let firsts: Vec<String> = above.iter().map_while(numbers).collect();
    layout.stated_rows = firsts.iter().filter_map(|first| first.parse().ok()).collect();
    let is_lone = |line: &&SampleLine| line.text.split_whitespace().count() == 1;
    match (&firsts[..], &layout.stated_rows[..]) {
        ([_, _, time], &[first, second, ..]) if above.len() == 3 && above.iter().all(is_lone) => {
            // NEMO's second number is that of the dimensions. phi-GPU's first is that of the snapshot.
            layout.stated_rows = if second <= 3 { vec![first, second] } else { vec![second, first] };
            layout.time = plain_number(time).unwrap_or(0.0);
            layout.notices.push(format!("the time is taken to be {}, from line {}", layout.time, above[2].number));
        }
        ([_], [_]) if above.len() == 1 && is_lone(&above[0]) => {}
        _ if above.is_empty() => {}
        _ => {
            // Only a count comes first.
            layout.stated_rows.retain(|_| firsts[0].parse::<usize>().is_ok());
            let notice =
                format!("the rows start at line {}, and what is above is taken for a title", layout.first_line);
            layout.notices.push(notice);
        }
    }
}
