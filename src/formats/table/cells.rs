//! Cutting a line into cells.
//!
//! The `csv` crate has no delimiter for "any run of spaces", which most of astronomy's tables use,
//! and the delimiter here is found by trying each on the same line.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Delimiter {
    Byte(u8),
    Spaces,
}

impl Delimiter {
    pub const COMMA: Self = Self::Byte(b',');
    pub const SEMICOLON: Self = Self::Byte(b';');
    pub const TAB: Self = Self::Byte(b'\t');
    /// In order of preference, where several cut a line equally well.
    pub const ALL: [Self; 5] = [Self::SEMICOLON, Self::COMMA, Self::TAB, Self::Byte(b'|'), Self::Spaces];

    fn ends_cell(self, byte: u8) -> bool {
        match self {
            Self::Byte(delimiter) => byte == delimiter,
            Self::Spaces => byte.is_ascii_whitespace(),
        }
    }

    /// Finds the cells, with their quotes. Returns false if the line ends inside quotes.
    pub fn cut(self, line: &str, cells: &mut Vec<Range<usize>>) -> bool {
        let bytes = line.as_bytes();
        let find = |from: usize, wanted: &dyn Fn(u8) -> bool| {
            bytes[from..].iter().position(|&byte| wanted(byte)).map_or(bytes.len(), |offset| from + offset)
        };
        cells.clear();
        let mut start = 0;
        loop {
            start = find(start, &|byte| byte != b' ' && !(self == Self::Spaces && self.ends_cell(byte)));
            if start == bytes.len() && self == Self::Spaces {
                return true;
            }
            let mut end = start;
            // A doubled quote closes the text and opens it again.
            while bytes.get(end) == Some(&b'"') {
                end = find(end + 1, &|byte| byte == b'"') + 1;
                if end > bytes.len() {
                    cells.push(start..bytes.len());
                    return false;
                }
            }
            end += bytes[end..].iter().position(|&byte| self.ends_cell(byte)).unwrap_or(bytes.len() - end);
            cells.push(start..end);
            if end == bytes.len() {
                return true;
            }
            start = end + 1;
        }
    }

    /// The cells' texts, without any empty ones at the end.
    pub fn split(self, line: &str) -> Vec<&str> {
        let mut ranges = Vec::new();
        self.cut(line, &mut ranges);
        let mut cells: Vec<&str> = ranges.into_iter().map(|range| unquoted(&line[range])).collect();
        while cells.pop_if(|last| last.is_empty()).is_some() {}
        cells
    }
}

/// A cell without the spaces and quotes around it. Quotes inside are still doubled.
pub fn unquoted(cell: &str) -> &str {
    let cell = cell.trim();
    cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(cell)
}

/// Whether a spreadsheet would run this text as a formula, or it only looks so but for apostrophes.
pub fn looks_like_formula(text: &str) -> bool {
    text.trim_start_matches(['\'', ' ']).starts_with(['=', '+', '-', '@', '\t', '\r'])
}

/// The text that was written into a cell.
pub fn text_of(cell: &str) -> String {
    let text =
        if cell.trim_start().starts_with('"') { unquoted(cell).replace("\"\"", "\"") } else { cell.trim().to_owned() };
    match text.strip_prefix('\'') {
        Some(guarded) if looks_like_formula(guarded) => guarded.to_owned(),
        _ => text,
    }
}
