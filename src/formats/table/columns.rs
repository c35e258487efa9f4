//! What each column holds, from a header line or from `--columns`.

use super::cells::Delimiter;
use super::column_names::{AXES, LAST_RESORT, LOOSE, column_of};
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

/// The cells of a header line. Between spaces, `x (kpc)` is one cell.
pub fn labels(line: &str, delimiter: Delimiter) -> Vec<String> {
    let mut labels: Vec<String> = Vec::new();
    for cell in delimiter.split(line) {
        let is_open = |label: &str| label.matches(['(', '[']).count() > label.matches([')', ']']).count();
        match labels.last_mut() {
            Some(last)
                if last.len() < 100
                    && (is_open(last) || (delimiter == Delimiter::Spaces && cell.starts_with(['(', '[']))) =>
            {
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
    /// The labels that only resemble their role.
    pub guesses: Vec<String>,
}

impl Header {
    pub fn of(labels: &[String]) -> Option<Self> {
        if labels.len() > 1000 || labels.iter().any(|label| is_number(label)) {
            return None;
        }
        let ranked = AXES.into_iter().find_map(|axes| {
            let ranked: Vec<_> = labels.iter().map(|label| column_of(label, axes)).collect();
            [0, 1]
                .iter()
                .all(|&axis| ranked.iter().any(|(column, _)| column.role == Role::Position(axis)))
                .then_some(ranked)
        })?;
        let ranks_of = |role| ranked.iter().filter(move |(column, _)| column.role == role).map(|(_, rank)| *rank);
        let is_uv = [0, 1].map(|axis| ranks_of(Role::Velocity(axis)).min()) == [Some(LAST_RESORT); 2];
        let mut header = Self { columns: Vec::new(), clash: None, guesses: Vec::new() };
        for (column, rank) in &ranked {
            let is_best = ranks_of(column.role).min() == Some(*rank) && (*rank < LAST_RESORT || is_uv);
            let earlier = header.columns.iter().find(|earlier| earlier.role == column.role);
            if let Some(earlier) = earlier.filter(|_| is_best && column.role.is_measured()) {
                header.clash = Some([earlier.label.clone(), column.label.clone()]);
            }
            let role = if is_best && earlier.is_none() { column.role } else { Role::Skip };
            if role != Role::Skip && *rank >= LOOSE {
                header.guesses.push(format!("`{}` as {}", column.label, role.name()));
            }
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
        let (column, rank) = column_of(&label, AXES[0]);
        if (column.role == Role::Skip || rank == LOOSE)
            && !["skip", "ignore", "_", "-", ""].contains(&label.to_lowercase().as_str())
        {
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
