//! Units in a table's header.

use super::layout::Layout;
use super::roles::{Role, TableColumn};
use crate::bodies::Bodies;
use crate::formats::guess_units::{UnitClue, by_name};
use crate::units::{Dimension, Unit, Units};

/// Reads a unit as headers spell it: `km s^-1`, `au_per_day`, `10^10 M_\odot`.
pub fn parse_unit(text: &str, dimension: Dimension) -> Option<Unit> {
    const RESPELLINGS: [(&str, &str); 15] = [
        ("{", ""),
        ("}", ""),
        ("$", ""),
        ("**", "^"),
        ("*", " "),
        ("\\odot", "sun"),
        ("10^", "1e"),
        ("⁻¹", "-1"),
        ("^-1", "-1"),
        ("_per_", "/"),
        (" per ", "/"),
        ("mps", "m/s"),
        ("x1e", "1e"),
        ("×1e", "1e"),
        ("kms-1", "km/s"),
    ];
    let text = text.trim().trim_start_matches(['(', '[']).trim_end_matches([')', ']']).to_lowercase();
    let mut text = RESPELLINGS.iter().fold(text, |text, (from, to)| text.replace(from, to));
    if dimension == Dimension::Speed && !text.contains('/') {
        text = match text.trim_end_matches("-1").rsplit_once([' ', '_', '.', '·']) {
            Some((length, time)) => format!("{length}/{time}"),
            None => format!("{}/s", text.trim_end_matches("-1").strip_suffix('s')?),
        };
    }
    let text = if text == "solar" { "msun" } else { &text };
    text.parse().ok().filter(|unit: &Unit| unit.dimension() == dimension && unit.si().is_normal() && unit.si() > 0.0)
}

/// Whether a label says only that there is no physical unit.
pub fn is_unitless(text: &str) -> bool {
    let text = text.trim().to_lowercase();
    ["", "-", "1", "0", "t", "t=0", "none"].contains(&text.as_str())
        || ["code", "nbody", "n-body", "arb", "sim", "dimensionless", "henon", "hénon", "mass", "length"]
            .iter()
            .any(|word| text.starts_with(word))
}

/// Takes the units from a row of their own under the header, if `cells` are that.
pub fn take_row(columns: &mut [TableColumn], cells: &[&str]) -> bool {
    let is_unit =
        |(column, cell): (&TableColumn, &&str)| column.role.dimension().and_then(|d| parse_unit(cell, d)).is_some();
    let has_numbers =
        columns.iter().zip(cells).any(|(column, cell)| column.role.is_measured() && super::number::is_number(cell));
    if has_numbers || !columns.iter().zip(cells).any(is_unit) {
        return false;
    }
    columns.iter_mut().zip(cells).for_each(|(column, cell)| column.unit = Some((*cell).to_owned()));
    true
}

/// Reads the value of a `# units:` comment: a system's name, or its units in any order, with a time in place of a speed.
pub fn of_comment(text: &str) -> UnitClue {
    let text = text.trim().trim_end_matches([',', ';', '"', '.']).trim_matches(['(', ')']);
    let listed = |separators: &[char]| {
        let words = text.split(separators).filter_map(|part| part.rsplit(['=', ':']).next());
        let words: Vec<&str> =
            words.map(|word| word.rsplit(" in ").next().unwrap_or(word).trim_matches([' ', '\''])).collect();
        let find = |dimension| {
            // `Msun` and `kms` alone could pass for speeds.
            let is_other = |word: &str| {
                dimension == Dimension::Speed && word.parse::<Unit>().is_ok_and(|unit| unit.dimension() != dimension)
            };
            words.iter().filter(|word| !is_other(word)).find_map(|word| parse_unit(word, dimension))
        };
        let [mass, length] = [find(Dimension::Mass), find(Dimension::Length)];
        let speed = find(Dimension::Speed).or_else(|| format!("{}/{}", length?, find(Dimension::Time)?).parse().ok());
        [mass, length, speed]
    };
    // A bare factor, as in `1e10 Msun`, must not be cut from its unit.
    let has_factor = text.split_whitespace().any(super::number::is_number);
    let stated = listed(if text.contains([',', ';']) || has_factor { &[',', ';'] } else { &[' ', '\t'] });
    match (text.parse(), stated) {
        (Ok(units), _) => UnitClue::Stated(units),
        (_, [Some(mass), Some(length), Some(speed)]) if let Ok(units) = Units::new(mass, length, speed) => {
            UnitClue::Stated(by_name(units))
        }
        (_, [None, None, None]) if is_unitless(text) || text.replace(' ', "").ends_with("=1") => {
            UnitClue::Usual(Units::NBODY)
        }
        (_, [None, None, None]) => {
            UnitClue::Unreadable(format!("its comment gives the units as `{text}`, which is not understood"))
        }
        _ => UnitClue::Partial(stated),
    }
}

/// What the header says of the units. A column in another unit than its fellows is converted to theirs.
pub fn apply(layout: &Layout, bodies: &mut Bodies) -> UnitClue {
    let mut stated: [Option<Unit>; 3] = [None; 3];
    let mut time_unit = None;
    for column in &layout.columns {
        let (Some(dimension), Some(text)) = (column.role.dimension(), &column.unit) else { continue };
        let (slot, vectors) = match column.role {
            _ if is_unitless(text) => continue,
            Role::Position(axis) => (1, Some((&mut bodies.positions, axis))),
            Role::Velocity(axis) => (2, Some((&mut bodies.velocities, axis))),
            Role::Mass => (0, None),
            _ => {
                time_unit = parse_unit(text, dimension);
                continue;
            }
        };
        let Some(unit) = parse_unit(text, dimension) else {
            return UnitClue::Unreadable(format!(
                "the unit `{text}` of column `{}` is not a known {dimension}",
                column.label
            ));
        };
        let factor = unit.si() / stated[slot].get_or_insert(unit).si();
        if let Some((vectors, axis)) = vectors.filter(|_| factor != 1.0) {
            vectors.iter_mut().for_each(|vector| vector[axis] *= factor);
        }
    }
    let [mass, length, speed] = stated;
    let units = mass.zip(length).zip(speed).and_then(|((mass, length), speed)| Units::new(mass, length, speed).ok());
    match units.map(by_name).map(UnitClue::Stated).or(layout.units.clone()) {
        Some(UnitClue::Stated(units)) => {
            bodies.time *= time_unit.zip(units.unit(Dimension::Time)).map_or(1.0, |(given, own)| given.si() / own.si());
            UnitClue::Stated(units)
        }
        Some(clue) => clue,
        None if stated == [None; 3] => UnitClue::Usual(Units::NBODY),
        None => UnitClue::Partial(stated),
    }
}
