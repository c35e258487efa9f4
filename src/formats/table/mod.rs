//! Tables of text: CSV as people really save it, and the bare columns of NEMO, NBODY6 and NBabel.
//!
//! The first lines decide the layout: the delimiter, the decimal mark, and what each column holds.
//! The rows are then streamed through it, and any row that does not fit is an error at its line.

mod bodies;
mod cells;
mod choose_columns;
mod column_names;
mod comments;
mod epoch;
mod first_row;
mod guess_columns;
mod guess_layout;
mod header;
mod header_units;
mod layout;
mod lines;
mod named_columns;
mod number;
mod populations;
mod preamble;
mod princeton;
mod roles;
mod row;
mod sample;
#[cfg(test)]
mod tests;
mod write;

use super::{Contents, Format, InputFile, Problem, ReadOptions, Stamp, Writer};
use crate::columns::Column;
pub(super) use header_units::{is_unitless, parse_unit};
pub(super) use layout::BinaryTable;
use layout::Layout;
pub(super) use lines::Lines;
use named_columns::NamedColumns;
pub(super) use number::plain_number;
pub(crate) use write::text_cell;

pub(super) const FORMAT: Format = Format {
    recognizes: lines::is_text,
    read,
    stamp: |input| Layout::of(input, None, &[]).map(|_| Stamp::default()).or_else(allow_ambiguity),
    writer: Some(Writer { extensions: &["csv"], write: write::write }),
};

fn allow_ambiguity(problem: Problem) -> Result<Stamp, Problem> {
    if matches!(problem, Problem::Ambiguous { .. }) { Ok(Stamp::default()) } else { Err(problem) }
}

fn read(input: &InputFile, options: &ReadOptions, wanted: &[&'static Column]) -> Result<Contents, Problem> {
    read_rows(input, Layout::of(input, options.columns.as_deref(), wanted)?, options, wanted)
}

/// Reads a table of another format by the same names, units and checks.
pub(super) fn read_binary(
    input: &InputFile,
    format: &'static str,
    table: Box<dyn BinaryTable>,
    options: &ReadOptions,
    wanted: &[&'static Column],
) -> Result<Contents, Problem> {
    let layout = Layout::of_binary(table, options.columns.as_deref(), wanted)?;
    read_rows(input, Layout { format, ..layout }, options, wanted)
}

fn read_rows(
    input: &InputFile,
    layout: Layout,
    options: &ReadOptions,
    wanted: &[&'static Column],
) -> Result<Contents, Problem> {
    let mut named = NamedColumns::new(&layout, wanted);
    let mut file = bodies::read(input, &layout, options.epoch.as_deref(), &mut named)?;
    let units = header_units::apply(&layout, &mut file.bodies);
    let columns = named.finish(&layout, &units, &mut file.notices);
    file.format = layout.format.into();
    file.columns = Some(roles::spelled(&layout.columns));
    file.notices.splice(0..0, layout.notices);
    Ok(Contents { columns, ..Contents::new(file, units) })
}
