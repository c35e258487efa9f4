//! What a column holds, from its name.

use super::cells::Delimiter;
use super::header_units::parse_unit;
use super::number::is_number;
use crate::formats::Problem;
use crate::units::Dimension;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Mass,
    Position(usize),
    Velocity(usize),
    Id,
    Name,
    Population,
    Galaxy,
    /// A time on the simulation's clock.
    Time,
    /// A date or a step number, which tells epochs apart but is not on that clock.
    Date,
    Skip,
}

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Self::Mass => "mass",
            Self::Position(axis) => ["x", "y", "z"][axis],
            Self::Velocity(axis) => ["vx", "vy", "vz"][axis],
            Self::Id => "id",
            Self::Name => "name",
            Self::Population => "population",
            Self::Galaxy => "galaxy",
            Self::Time => "time",
            Self::Date => "date",
            Self::Skip => "skip",
        }
    }

    pub fn dimension(self) -> Option<Dimension> {
        match self {
            Self::Mass => Some(Dimension::Mass),
            Self::Position(_) => Some(Dimension::Length),
            Self::Velocity(_) => Some(Dimension::Speed),
            Self::Time => Some(Dimension::Time),
            _ => None,
        }
    }

    /// Whether every row must have a number for it.
    pub fn is_measured(self) -> bool {
        matches!(self, Self::Mass | Self::Position(_) | Self::Velocity(_))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    pub role: Role,
    /// As the header has it.
    pub label: String,
    pub unit: Option<String>,
}

impl From<Role> for Column {
    fn from(role: Role) -> Self {
        Self { role, label: role.name().to_owned(), unit: None }
    }
}

/// The columns as `--columns` takes them.
pub fn spelled(columns: &[Column]) -> String {
    columns.iter().map(|column| column.role.name()).collect::<Vec<_>>().join(",")
}

pub fn has(columns: &[Column], role: Role) -> bool {
    columns.iter().any(|column| column.role == role)
}

/// How a header names the three axes.
const AXES: [[&str; 3]; 3] = [["x", "y", "z"], ["0", "1", "2"], ["1", "2", "3"]];

/// A name's role and its rank. Where two columns have one role, the lower rank wins.
fn role_of(name: &str, axes: [&str; 3]) -> Option<(Role, usize)> {
    let key: String = name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect();
    let key = ["initial", "init", "particle", "body"].iter().find_map(|word| key.strip_prefix(word)).filter(|rest| !rest.is_empty()).unwrap_or(&key);
    let rank_in = |names: &[&str]| names.iter().position(|&known| known == key);
    let component = |words: &[&str]| {
        // `x0` is the starting x, where the axes have letters.
        let key = key.strip_suffix('0').filter(|_| axes[0] == "x").unwrap_or(key);
        (0..3).find_map(|axis| {
            let word = key.strip_prefix(axes[axis]).into_iter().chain(key.strip_suffix(axes[axis]));
            word.filter_map(|word| words.iter().position(|&known| known == word)).next().map(|rank| (axis, rank))
        })
    };
    let bare = if axes[0] == "x" { "" } else { "x" };
    let position = || component(&[bare, "pos", "position", "positions", "coord", "coords", "coordinate", "coordinates", "r", "q", "p"]);
    let velocity = || component(&["v", "vel", "velocity", "velocities", "speed", "dot"]);
    let named = |role, names: &[&str]| rank_in(names).map(|rank| (role, rank));
    let starts_like_date = ["date", "epoch", "jd", "mjd", "julian", "timestamp"].iter().any(|word| key.starts_with(word));
    named(Role::Mass, &["mass", "masses", "masse", "masa", "massa", "m", "m0", "mass0", "weight"])
        .or_else(|| position().map(|(axis, rank)| (Role::Position(axis), rank)))
        .or_else(|| velocity().map(|(axis, rank)| (Role::Velocity(axis), rank)))
        .or_else(|| rank_in(&["u", "v", "w"]).map(|axis| (Role::Velocity(axis), LAST_RESORT)))
        .or_else(|| named(Role::Id, &["id", "ids", "iord", "pid", "index", "idx", "number", "no", "i"]))
        .or_else(|| named(Role::Name, &["name", "names", "label", "body", "object", "planet", "targetname", "star", "nom", "nombre"]))
        .or_else(|| named(Role::Population, &["population", "pop", "component", "type", "ptype", "parttype", "family", "kind", "group"]))
        .or_else(|| named(Role::Galaxy, &["galaxy"]))
        .or_else(|| named(Role::Time, &["time", "t"]))
        .or_else(|| starts_like_date.then_some((Role::Date, 0)))
        .or_else(|| named(Role::Date, &["step", "timestep", "frame", "snapshot", "snap", "iteration", "year"]))
}

/// The rank of `u`, `v` and `w`, which are velocities only when nothing better is.
const LAST_RESORT: usize = 100;

/// Reads `x`, `X Position (km)`, `vx [AU/yr]`, `mass_kg` or `x/kpc`.
fn column_of(label: &str, axes: [&str; 3]) -> (Column, usize) {
    let bracketed = || {
        let (name, rest) = label.split_once(['(', '[', '{', '（'])?;
        let unit = rest.trim_end().strip_suffix([')', ']', '}', '）']).unwrap_or(rest);
        Some((role_of(name, axes)?, Some(unit)))
    };
    let suffixed = || {
        label.match_indices(['_', ' ', '/', ',']).take(8).find_map(|(at, _)| {
            let (found, rest) = (role_of(&label[..at], axes)?, label[at..].trim_start_matches(['_', ' ', '/', ',']));
            let unit = rest.strip_prefix("in ").or(rest.strip_prefix("in_")).unwrap_or(rest);
            parse_unit(unit, found.0.dimension()?).map(|_| (found, Some(unit)))
        })
    };
    // An index in brackets is part of the name, as in `pos[0]`.
    let is_indexed = label.trim_end().strip_suffix([']', ')']).is_some_and(|rest| rest.ends_with(['0', '1', '2', '3']) && axes[0] != "x");
    let whole = || role_of(label, axes).map(|found| (found, None));
    let found = is_indexed.then(whole).flatten().or_else(bracketed).or_else(whole).or_else(suffixed);
    let ((role, rank), unit) = found.unwrap_or(((Role::Skip, 0), None));
    (Column { role, label: label.to_owned(), unit: unit.map(str::to_owned) }, rank)
}

/// The cells of a header line. Between spaces, `x (kpc)` is one cell.
pub fn labels(line: &str, delimiter: Delimiter) -> Vec<String> {
    let mut labels: Vec<String> = Vec::new();
    for cell in delimiter.split(line) {
        let is_open = |label: &str| label.matches(['(', '[']).count() > label.matches([')', ']']).count();
        match labels.last_mut() {
            Some(last) if last.len() < 100 && (is_open(last) || (delimiter == Delimiter::Spaces && cell.starts_with(['(', '[']))) => {
                *last = format!("{last} {cell}");
            }
            _ => labels.push(cell.to_owned()),
        }
    }
    labels
}

/// A line that names at least an x and a y.
pub struct Header {
    pub columns: Vec<Column>,
    /// Two labels for the same measured role.
    pub clash: Option<[String; 2]>,
}

impl Header {
    pub fn of(labels: &[String]) -> Option<Self> {
        if labels.len() > 1000 || labels.iter().any(|label| is_number(label)) {
            return None;
        }
        let ranked = AXES.into_iter().find_map(|axes| {
            let ranked: Vec<_> = labels.iter().map(|label| column_of(label, axes)).collect();
            [0, 1].iter().all(|&axis| ranked.iter().any(|(column, _)| column.role == Role::Position(axis))).then_some(ranked)
        })?;
        let ranks_of = |role| ranked.iter().filter(move |(column, _)| column.role == role).map(|(_, rank)| *rank);
        let is_uv = [0, 1].map(|axis| ranks_of(Role::Velocity(axis)).min()) == [Some(LAST_RESORT); 2];
        let mut header = Self { columns: Vec::new(), clash: None };
        for (column, rank) in &ranked {
            let is_best = ranks_of(column.role).min() == Some(*rank) && (*rank < LAST_RESORT || is_uv);
            let earlier = header.columns.iter().find(|earlier| earlier.role == column.role);
            if let Some(earlier) = earlier.filter(|_| is_best && column.role.is_measured()) {
                header.clash = Some([earlier.label.clone(), column.label.clone()]);
            }
            let role = if is_best && earlier.is_none() { column.role } else { Role::Skip };
            header.columns.push(Column { role, ..column.clone() });
        }
        Some(header)
    }

    pub fn recognized(&self) -> usize {
        self.columns.iter().filter(|column| column.role != Role::Skip).count()
    }
}

/// Reads the value of `--columns`.
pub fn parse_option(text: &str) -> Result<Vec<Column>, Problem> {
    const KNOWN: &str = "mass, x, y, z, vx, vy, vz, id, name, population, galaxy, time, date or skip";
    let refusal = |what: String| Problem::at("--columns", what);
    let delimiter = if text.contains(',') { Delimiter::COMMA } else { Delimiter::Spaces };
    let mut columns = Vec::new();
    for label in labels(text, delimiter) {
        let (column, _) = column_of(&label, AXES[0]);
        if column.role == Role::Skip && !["skip", "ignore", "_", "-", ""].contains(&label.to_lowercase().as_str()) {
            return Err(refusal(format!("`{label}` is not one of {KNOWN}")));
        }
        if column.role != Role::Skip && has(&columns, column.role) {
            return Err(refusal(format!("it names {} twice", column.role.name())));
        }
        columns.push(column);
    }
    if !(has(&columns, Role::Position(0)) && has(&columns, Role::Position(1))) {
        return Err(refusal("it must name each column in order, x and y among them, as in mass,x,y,z,vx,vy,vz".into()));
    }
    Ok(columns)
}
