//! Numbers as Fortran, spreadsheets and people write them.

/// The marks that a table's numbers use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decimal {
    /// `1234.5` or `1,234.5`.
    Point,
    /// `1234,5`; and `1.234,5` if the table was seen to group its thousands.
    Comma { is_grouped: bool },
    /// The table shows neither or both, so `1,234` could be either.
    Unknown,
}

impl Decimal {
    /// What a sample of cells shows. Semicolons between cells suggest decimal commas.
    pub fn of<'a>(cells: impl Iterator<Item = &'a str>, has_semicolons: bool) -> Self {
        let (mut points, mut commas, mut is_grouped, mut undecided_commas) = (0, 0, false, false);
        for cell in cells.filter(|cell| cell.contains(['.', ','])) {
            match (with_point(cell), with_comma(cell)) {
                (Some(_), None) => points += 1,
                (None, Some(_)) => (commas, is_grouped) = (commas + 1, is_grouped || cell.contains('.')),
                (Some(_), Some(_)) => undecided_commas |= cell.contains(','),
                (None, None) => {}
            }
        }
        match (points, commas) {
            (0, 0) if !(has_semicolons && undecided_commas) => Self::Unknown,
            (0, _) => Self::Comma { is_grouped },
            (_, 0) => Self::Point,
            _ => Self::Unknown,
        }
    }

    /// NaN and infinities are numbers here; the caller refuses them in its own words.
    pub fn parse(self, cell: &str) -> Option<f64> {
        if !matches!(self, Self::Comma { .. })
            && let Ok(value) = cell.parse()
        {
            return Some(value);
        }
        match (with_point(cell), with_comma(cell)) {
            (Some(point), Some(comma)) if cell.contains([',', '.']) => match self {
                Self::Point => Some(point),
                Self::Comma { is_grouped } => (is_grouped || !cell.contains('.')).then_some(comma),
                Self::Unknown => (!cell.contains(',')).then_some(point),
            },
            (point, comma) => point.or(comma),
        }
    }
}

fn with_point(cell: &str) -> Option<f64> {
    plain_number(cell).or_else(|| plain_number(&ungrouped(cell, ',', '.')?))
}

fn with_comma(cell: &str) -> Option<f64> {
    plain_number(&if cell.contains('.') { ungrouped(cell, '.', ',')? } else { cell.replacen(',', ".", 1) })
}

/// A counting number, which numpy may have written as `1.0e+00`.
pub fn parse_id(cell: &str, decimal: Decimal) -> Option<u64> {
    let whole = || decimal.parse(cell).filter(|id| id.fract() == 0.0 && (0.0..9e15).contains(id));
    cell.parse().ok().or_else(|| whole().map(|id| id as u64))
}

/// Whether a cell is a number under any convention.
pub fn is_number(cell: &str) -> bool {
    with_point(cell).or_else(|| with_comma(cell)).is_some()
}

/// `cell` without its thousands marks and with a decimal point, if the marks stand where they should.
fn ungrouped(cell: &str, thousands: char, decimal: char) -> Option<String> {
    let (whole, fraction) = cell.split_once(decimal).unwrap_or((cell, "0"));
    let mut groups = whole.trim().trim_start_matches(['-', '+', '\u{2212}']).split(thousands);
    let first = groups.next()?;
    let are_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let starts_well = (1..=3).contains(&first.len()) && are_digits(first) && !first.starts_with('0');
    let is_grouped = starts_well && groups.all(|group| group.len() == 3 && are_digits(group));
    is_grouped.then(|| format!("{}.{fraction}", whole.replace(thousands, "")))
}

/// A number with a decimal point, in Rust's form or another that cannot be mistaken.
pub fn plain_number(cell: &str) -> Option<f64> {
    cell.parse().ok().or_else(|| respelled(cell).parse().ok())
}

fn respelled(cell: &str) -> String {
    // Spreadsheets keep a number as text by writing '5 or ="5".
    let cell = cell.trim().trim_start_matches(['\'', '=']).trim_matches(['"', '\'']);
    let mut text = String::with_capacity(cell.len() + 1);
    for (at, c) in cell.char_indices() {
        let digits_after = || cell[at + c.len_utf8()..].bytes().take_while(u8::is_ascii_digit).count();
        let follows_digit = text.ends_with(|last: char| last.is_ascii_digit());
        match c {
            'D' | 'd' => text.push('e'),
            '\u{2212}' | '\u{2013}' => text.push('-'),
            // Fortran drops the letter before a three-digit exponent: 3.14-114.
            '+' | '-' if follows_digit && text.contains('.') && digits_after() == 3 => text.extend(['e', c]),
            ' ' | '\u{a0}' | '\u{202f}' | '\u{2009}' | '\'' | '\u{2019}' | '_'
                if follows_digit && digits_after() == 3 => {}
            _ => text.push(c),
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fortran_and_spreadsheet_spellings_give_their_values() {
        for (cell, value) in
            [("1.00000D-03", 1e-3), ("3.14-114", 3.14e-114), ("\u{2212}2.5", -2.5), ("1,234.5", 1234.5)]
        {
            assert_eq!(Decimal::Point.parse(cell), Some(value), "{cell}");
        }
        assert_eq!(Decimal::Comma { is_grouped: false }.parse("1\u{a0}234,5E+3"), Some(1234.5e3));
        assert_eq!(Decimal::Comma { is_grouped: true }.parse("1.234"), Some(1234.0));
    }

    #[test]
    fn what_could_be_two_numbers_is_none() {
        assert_eq!(Decimal::Unknown.parse("1,234"), None);
        assert_eq!(Decimal::Comma { is_grouped: false }.parse("1.234"), None);
        assert_eq!(Decimal::Point.parse("1,5,0"), None);
        assert_eq!(Decimal::Point.parse("2024-101"), None);
    }
}
