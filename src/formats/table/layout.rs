//! Where a table's rows start, and how to read them.

use super::cells::Delimiter;
use super::number::Decimal;
use super::roles::TableColumn;
use crate::units::Units;

pub struct Layout {
    pub format: &'static str,
    /// The line of the first row.
    pub first_line: usize,
    pub delimiter: Delimiter,
    pub decimal: Decimal,
    pub columns: Vec<TableColumn>,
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
    pub fn new(first_line: usize, delimiter: Delimiter, columns: Vec<TableColumn>) -> Self {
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
}
