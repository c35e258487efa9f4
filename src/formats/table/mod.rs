//! Tables of text: CSV as people really save it, and the bare columns of NEMO, NBODY6 and NBabel.
//!
//! The first lines decide the layout: the delimiter, the decimal mark, and what each column holds.
//! The rows are then streamed through it, and any row that does not fit is an error at its line.

mod bodies;
mod cells;
mod column_names;
mod columns;
mod epoch;
mod first_row;
mod guess_columns;
mod header_units;
mod layout;
mod lines;
mod number;
mod populations;
mod princeton;
mod row;
#[cfg(test)]
mod tests;
mod write;

use super::{Contents, Format, Problem, ReadOptions, Source, Stamp};
use layout::Layout;
pub(super) use lines::Lines;
pub(super) use number::plain_number;
pub(crate) use write::text_cell;

pub(super) const FORMAT: Format = Format {
    recognizes: lines::is_text,
    read,
    stamp: |source| Layout::of(source, None).map(|_| Stamp::default()).or_else(allow_ambiguity),
    extensions: &["csv"],
    write: write::write,
};

fn allow_ambiguity(problem: Problem) -> Result<Stamp, Problem> {
    if matches!(problem, Problem::Ambiguous { .. }) { Ok(Stamp::default()) } else { Err(problem) }
}

fn read(source: &Source, options: &ReadOptions) -> Result<Contents, Problem> {
    let layout = Layout::of(source, options.columns.as_deref())?;
    let mut file = bodies::read(source, &layout, options.epoch.as_deref())?;
    let units = header_units::apply(&layout, &mut file.bodies);
    file.format = layout.format.into();
    file.columns = Some(columns::spelled(&layout.columns));
    file.notices.splice(0..0, layout.notices);
    Ok(Contents { file, units })
}
