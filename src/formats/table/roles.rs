//! What each of a table's columns holds.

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
    /// One heading of a wanted column.
    Named(&'static str),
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
            Self::Named(heading) => heading,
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
pub struct TableColumn {
    pub role: Role,
    /// As the header has it.
    pub label: String,
    pub unit: Option<String>,
}

impl From<Role> for TableColumn {
    fn from(role: Role) -> Self {
        Self { role, label: role.name().to_owned(), unit: None }
    }
}

/// The columns as `--columns` takes them.
pub fn spelled(columns: &[TableColumn]) -> String {
    columns.iter().map(|column| column.role.name()).collect::<Vec<_>>().join(",")
}

pub fn has(columns: &[TableColumn], role: Role) -> bool {
    columns.iter().any(|column| column.role == role)
}
