//! Where a table's rows start, and how to read them.

use super::cells::Delimiter;
use super::number::Decimal;
use super::roles::TableColumn;
use crate::formats::Problem;
use crate::formats::guess_units::UnitClue;

/// A table whose own format has already cut it into cells.
pub trait BinaryTable {
    /// Each column's name and unit.
    fn headings(&self) -> Vec<(String, Option<String>)>;

    fn each_row(&self, visit: &mut dyn FnMut(&[&str]) -> Result<(), Problem>) -> Result<(), Problem>;
}

pub struct Layout {
    pub format: &'static str,
    /// Where the rows come from, if not from lines of text.
    pub binary: Option<Box<dyn BinaryTable>>,
    /// The line of the first row.
    pub first_line: usize,
    pub delimiter: Delimiter,
    pub decimal: Decimal,
    pub columns: Vec<TableColumn>,
    /// Units that the format or a `# units:` comment gives.
    pub units: Option<UnitClue>,
    /// The numbers above the rows that may count them, the likeliest first.
    pub stated_rows: Vec<usize>,
    /// A time that stands above them.
    pub time: f64,
    pub is_princeton: bool,
    /// Whether the columns are a guess, which an error should then own up to.
    pub is_guessed: bool,
    pub notices: Vec<String>,
}

impl Layout {
    pub fn new(first_line: usize, delimiter: Delimiter, columns: Vec<TableColumn>) -> Self {
        Self {
            format: if delimiter == Delimiter::Spaces { "table" } else { "csv" },
            binary: None,
            first_line,
            delimiter,
            decimal: Decimal::Point,
            columns,
            units: None,
            stated_rows: Vec::new(),
            time: 0.0,
            is_princeton: false,
            is_guessed: false,
            notices: Vec::new(),
        }
    }
}
