//! Counts of bodies or steps, as people type them.

use std::ops::RangeInclusive;

/// The number that a typed count stands for, such as `131,072`, `10_000`, `2e4`, `50k` or `1.5M`.
pub fn parse_count(text: &str) -> Option<f64> {
    // No group of thousands is as short as the end of `1,5M`, so that comma is a decimal point.
    let is_fraction = |end: &str| end.ends_with(char::is_alphabetic) && end.matches(char::is_numeric).count() < 3;
    let digits = match text.trim().rsplit_once(',') {
        Some((whole, end)) if is_fraction(end) => format!("{whole}.{end}"),
        _ => text.trim().to_owned(),
    }
    .replace([',', ' ', '_'], "");
    let multiple = |letters: [char; 2], factor: f64| {
        // 1.1 × 1,000 is not quite whole in binary.
        Some((digits.strip_suffix(letters)?.parse::<f64>().ok()? * factor).round())
    };
    let number = digits.parse().ok().or_else(|| multiple(['k', 'K'], 1e3)).or_else(|| multiple(['m', 'M'], 1e6));
    number.filter(|number: &f64| number.is_finite())
}

/// `number` as a count, if there is one and it is whole and in `range`.
pub fn whole_count(number: Option<f64>, range: RangeInclusive<u64>) -> Option<u64> {
    let is_count =
        |number: &f64| number.fract() == 0.0 && (*range.start() as f64..=*range.end() as f64).contains(number);
    number.filter(is_count).map(|number| number as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_may_be_grouped_or_abbreviated_but_must_be_whole_and_in_range() {
        let read = |text| whole_count(parse_count(text), 1..=2_000_000);
        let spellings = ["131,072", "10_000", "1 000", "2e4", "+7", "3.0", "1.1k", "1.5M"];
        assert_eq!(spellings.map(|text| read(text).unwrap()), [131_072, 10_000, 1000, 20_000, 7, 3, 1100, 1_500_000]);
        assert_eq!(["1,5M", "1,25 k", "1,500k"].map(|text| read(text).unwrap()), [1_500_000, 1250, 1_500_000]);
        for text in ["", "k", "0", "-1", "1.5", "3M", "NaN", "infk", "1e999", "many"] {
            assert_eq!(read(text), None, "{text}");
        }
    }
}
