//! The names that people give to columns.
//!
//! A name gets a role and a rank. Where two columns have one role, the lower rank wins.

use super::header_units::parse_unit;
use super::roles::{Role, TableColumn};
use crate::columns::Column;

/// The ways in which a header names the three axes.
pub type Axes = [&'static str; 3];
pub const AXES: [Axes; 3] = [LETTERS, ["0", "1", "2"], ["1", "2", "3"]];
const LETTERS: Axes = ["x", "y", "z"];

/// The rank of a name with words that are not understood, such as `vx_gal` or `stellar_mass`.
pub const LOOSE: usize = 50;
/// The rank of `u`, `v` and `w`, which are velocities only when nothing better is.
pub const LAST_RESORT: usize = 100;

const NAMES: [(Role, &[&str]); 7] = [
    (Role::Mass, &["mass", "masses", "masse", "masa", "massa", "m", "m0", "mass0", "weight"]),
    (Role::Id, &["id", "ids", "iord", "pid", "index", "idx", "number", "no", "i"]),
    (Role::Name, &["name", "names", "label", "body", "object", "planet", "targetname", "star", "nom", "nombre"]),
    (Role::Population, &["population", "pop", "component", "type", "ptype", "parttype", "family", "kind", "group"]),
    (Role::Galaxy, &["galaxy"]),
    (Role::Time, &["time", "t"]),
    (Role::Date, &["step", "timestep", "frame", "snapshot", "snap", "iteration", "year"]),
];
const DATE_STARTS: [&str; 6] = ["date", "epoch", "jd", "mjd", "julian", "timestamp"];
/// Words that stand before or after an axis.
const POSITION_WORDS: [&str; 10] =
    ["pos", "position", "positions", "coord", "coords", "coordinate", "coordinates", "r", "q", "p"];
const VELOCITY_WORDS: [&str; 7] = ["v", "vel", "velocity", "velocities", "speed", "dot", "dt"];
const EMPTY_STARTS: [&str; 4] = ["initial", "init", "particle", "body"];
const SEPARATORS: [char; 4] = ['_', ' ', '/', ','];

fn role_of(name: &str, axes: Axes) -> Option<(Role, usize)> {
    let key = key_of(name);
    let key =
        EMPTY_STARTS.iter().find_map(|word| key.strip_prefix(word)).filter(|rest| !rest.is_empty()).unwrap_or(&key);
    let rank_in = |names: &[&str]| names.iter().position(|&known| known == key);
    (NAMES.iter().find_map(|(role, names)| Some((*role, rank_in(names)?))))
        .or_else(|| component_of(key, axes))
        .or_else(|| rank_in(&["u", "v", "w"]).map(|axis| (Role::Velocity(axis), LAST_RESORT)))
        .or_else(|| DATE_STARTS.iter().any(|word| key.starts_with(word)).then_some((Role::Date, 0)))
}

/// Reads `x`, `posx`, `xvelocity`, `dxdt` or `v1`.
fn component_of(key: &str, axes: Axes) -> Option<(Role, usize)> {
    let has_letters = axes == LETTERS;
    // `x0` is the starting x.
    let key = key.strip_suffix('0').filter(|_| has_letters).unwrap_or(key);
    let key = key.strip_prefix('d').filter(|_| key.ends_with("dt")).unwrap_or(key);
    let words = (0..3)
        .flat_map(|axis| [key.strip_prefix(axes[axis]), key.strip_suffix(axes[axis])].map(|word| Some((axis, word?))));
    words.flatten().find_map(|(axis, word)| {
        let rank_in = |words: &[&str]| words.iter().position(|&known| known == word).map(|rank| rank + 1);
        let is_bare = word == if has_letters { "" } else { "x" };
        let position = is_bare.then_some(0).or(rank_in(&POSITION_WORDS)).map(|rank| (Role::Position(axis), rank));
        position.or(rank_in(&VELOCITY_WORDS).map(|rank| (Role::Velocity(axis), rank)))
    })
}

/// Cuts `x (km)` at its bracket.
fn name_and_unit(text: &str) -> (&str, Option<&str>) {
    match text.split_once(['(', '[', '{', '（']) {
        Some((name, rest)) => (name, Some(rest.strip_suffix([')', ']', '}', '）']).unwrap_or(rest))),
        None => (text, None),
    }
}

/// A name's letters and digits, in lower case.
fn key_of(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Reads a label that is a heading of one of `wanted`, but for its case, spacing and unit.
pub fn wanted_column(label: &str, wanted: &[&'static Column]) -> Option<TableColumn> {
    let (name, unit) = name_and_unit(label.trim());
    let heading = wanted.iter().flat_map(|column| column.headings).find(|heading| key_of(heading) == key_of(name))?;
    Some(TableColumn { role: Role::Named(heading), label: label.to_owned(), unit: unit.map(str::to_owned) })
}

/// Reads `x`, `X Position (km)`, `vx [AU/yr]`, `mass_kg`, `x/kpc` or gnuplot's `2:x`.
pub fn column_of(label: &str, axes: Axes) -> (TableColumn, usize) {
    let text =
        label.split_once(':').filter(|(number, _)| number.parse::<u8>().is_ok()).map_or(label, |(_, rest)| rest).trim();
    // An index in brackets is part of the name, as in `pos[0]`.
    let is_indexed = axes != LETTERS
        && text.strip_suffix([']', ')']).is_some_and(|rest| axes.iter().any(|axis| rest.ends_with(axis)));
    let (name, unit) = if is_indexed { (text, None) } else { name_and_unit(text) };
    let cuts =
        || name.match_indices(SEPARATORS).take(8).map(|(at, _)| (&name[..at], name[at..].trim_matches(SEPARATORS)));
    let with_unit = || {
        cuts().find_map(|(start, rest)| {
            let (role, rank) = role_of(start, axes)?;
            let unit = rest.strip_prefix("in ").or(rest.strip_prefix("in_")).unwrap_or(rest);
            parse_unit(unit, role.dimension()?).map(|_| ((role, rank), Some(unit)))
        })
    };
    let loose = || {
        let is_mass = |rest: &str| rest.eq_ignore_ascii_case("mass").then_some(Role::Mass);
        let role = cuts().find_map(|(start, rest)| {
            is_mass(rest).or(role_of(start, axes).filter(|found| found.1 < LOOSE).map(|found| found.0))
        });
        role.filter(|role| role.is_measured()).map(|role| ((role, LOOSE), unit))
    };
    let in_suns = || name.eq_ignore_ascii_case("msun").then_some(((Role::Mass, LOOSE), Some(name)));
    let found = role_of(name, axes).map(|found| (found, unit)).or_else(with_unit).or_else(loose).or_else(in_suns);
    let ((role, rank), unit) = found.unwrap_or(((Role::Skip, 0), None));
    (TableColumn { role, label: label.to_owned(), unit: unit.map(str::to_owned) }, rank)
}
