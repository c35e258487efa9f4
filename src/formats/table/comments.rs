//! What the comments above a table's rows say of its columns and their units.

use super::cells::Delimiter;
use super::column_names::{AXES, column_of};
use super::first_row::starts_with_keys;
use super::header::{Header, labels};
use super::header_units;
use super::number::is_number;
use super::roles::{Role, TableColumn};
use crate::formats::guess_units::UnitClue;

/// A comment's line and text.
pub type Comment<'a> = (usize, &'a str);

/// What the comments come to.
pub enum Naming {
    Header(Header),
    /// They name the columns, but not so that they can be used, for this reason.
    Unusable(String),
    None,
}

/// The ways to cut a line into names. Runs of tabs or spaces may line the names up over their columns.
fn cuttings(text: &str) -> impl Iterator<Item = Vec<String>> {
    let texts = [Some(text), text.split_once([':', '=']).map(|(_, rest)| rest)].into_iter().flatten();
    texts.flat_map(|text| {
        let padded = text.split('\t').flat_map(|part| part.split("  ")).map(str::trim).filter(|name| !name.is_empty());
        Delimiter::ALL.map(|delimiter| labels(text, delimiter)).into_iter().chain([padded.map(str::to_owned).collect()])
    })
}

/// A comment about one column, such as `3 X_WORLD  position [kpc]`, `column 2: x (pc)` or AMUSE's `COL:5:x:…:(length)`.
fn numbered(text: &str) -> Option<(usize, String)> {
    let is_gap = |c: char| c.is_whitespace() || ":=.)-".contains(c);
    let word = text.find(|c: char| !c.is_ascii_alphabetic())?;
    ["", "col", "column"].iter().find(|start| start.eq_ignore_ascii_case(&text[..word]))?;
    let (number, rest) = text[word..].trim_start_matches(|c| is_gap(c) || c == '(').split_once(is_gap)?;
    let rest = rest.trim_start_matches(is_gap);
    let whole = rest.split([':', '(', '[', ',']).next()?.split("  ").next()?.trim();
    let name = if column_of(whole, AXES[0]).0.role == Role::Skip { whole.split_whitespace().next()? } else { whole };
    let unit = rest.rfind(['(', '[']).map_or("", |open| &rest[open..]);
    Some((number.parse().ok()?, format!("{name} {unit}").trim().to_owned())).filter(|_| !is_number(name))
}

/// The names from a comment for each column, if their numbers run on without a gap.
fn listed(comments: &[Comment]) -> Option<Vec<String>> {
    let (numbers, names): (Vec<usize>, Vec<String>) = comments.iter().filter_map(|(_, text)| numbered(text)).unzip();
    let first = *numbers.first().filter(|&&first| first <= 1)?;
    numbers.iter().copied().eq(first..first + names.len()).then_some(names)
}

/// Whether most of these words would be out of place in a sentence.
fn look_like_names(words: &[String]) -> bool {
    const SKY: [&str; 8] = ["ra", "dec", "parallax", "pmra", "pmdec", "rv", "dist", "phi"];
    let is_name = |word: &&String| {
        word.len() == 1
            || word.contains(|c: char| c.is_ascii_digit() || "_[(".contains(c))
            || SKY.contains(&word.to_lowercase().as_str())
            || column_of(word, AXES[0]).0.role.is_measured()
    };
    !words.iter().any(|word| is_number(word)) && 2 * words.iter().filter(is_name).count() > words.len()
}

/// The header among `comments` for `rows`, which all have the same number of cells.
pub fn naming(comments: &[Comment], rows: &[Vec<&str>]) -> Naming {
    let width = rows.first().map_or(0, Vec::len);
    let fits = |names: usize| names == width || starts_with_keys(rows, names);
    let each = listed(comments).filter(|names| fits(names.len()));
    let lines = comments.iter().rev().flat_map(|&(line, text)| cuttings(text).map(move |names| (line, names)));
    let headers: Vec<_> = lines.filter_map(|(line, names)| Some((line, Header::of(&names)?))).collect();
    let headers = || headers.iter().filter(|(_, header)| header.is_mostly_known());
    let best = headers()
        .filter(|(_, header)| fits(header.columns.len()))
        .min_by_key(|(line, header)| (header.columns.len() != width, std::cmp::Reverse((*line, header.recognized()))));
    let Some(mut header) = best.map(|(_, header)| header.clone()).or_else(|| Header::of(each.as_ref()?)) else {
        let misfit = headers().find(|(_, header)| header.recognized() >= 4);
        let is_unknown = |text| cuttings(text).any(|names| names.len() == width && look_like_names(&names));
        return match (misfit, comments.last()) {
            (Some((line, header)), _) => Naming::Unusable(format!(
                "the header at line {line} names {} columns, but the rows have {width}",
                header.columns.len()
            )),
            _ if each.is_some() => Naming::Unusable("its comments list the columns, but name no x and y".into()),
            (_, Some(&(line, text))) if is_unknown(text) => {
                Naming::Unusable(format!("line {line} looks like a header, but names no x and y"))
            }
            _ => Naming::None,
        };
    };
    let last = comments.last().into_iter().flat_map(|(_, text)| cuttings(text));
    for units in last.filter(|units| units.len() == header.columns.len()).take(1).collect::<Vec<_>>() {
        header_units::take_row(&mut header.columns, &Vec::from_iter(units.iter().map(String::as_str)));
    }
    if header.columns.len() < width {
        let has_ids = header.columns.iter().any(|column| column.role == Role::Id);
        let keys = TableColumn {
            label: "the unnamed first column".into(),
            role: if has_ids { Role::Skip } else { Role::Id },
            unit: None,
        };
        header.guesses.extend((!has_ids).then(|| format!("{} as id", keys.label)));
        header.columns.insert(0, keys);
    }
    Naming::Header(header)
}

/// What a comment such as `# units: galactic` says.
pub fn stated_units(comments: &[Comment]) -> Option<UnitClue> {
    let stated = comments.iter().filter_map(|(_, text)| text.split_once([':', '=']));
    stated
        .rev()
        .find(|(key, _)| key.trim().eq_ignore_ascii_case("units"))
        .map(|(_, value)| header_units::of_comment(value))
}

/// Gives the columns the units that astropy's ECSV lists, as in `- {name: x, unit: pc, datatype: float64}`.
pub fn take_ecsv_units(comments: &[Comment], columns: &mut [TableColumn]) {
    if !comments.first().is_some_and(|(_, text)| text.trim_start_matches('%').starts_with("ECSV")) {
        return;
    }
    let listing = comments.iter().map(|(_, text)| *text).take_while(|text| !text.starts_with("meta: !!omap"));
    for entry in listing.collect::<Vec<_>>().join("\n").split("\n- ") {
        let pairs = || entry.split([',', '\n', '{', '}']).filter_map(|pair| pair.split_once(": "));
        let value =
            |key| pairs().find(|(name, _)| name.trim() == key).map(|(_, value)| value.trim_matches([' ', '\'', '"']));
        if let Some(column) = columns.iter_mut().find(|column| Some(column.label.as_str()) == value("name")) {
            column.unit = value("unit").map(str::to_owned).or(column.unit.take());
        }
    }
}
