//! The roles of the columns, from a header line or from `--columns`.

use super::cells::Delimiter;
use super::column_names::{AXES, LAST_RESORT, LOOSE, column_of, wanted_column};
use super::number::is_number;
use super::roles::{Role, TableColumn, has};
use crate::columns::Column;
use crate::formats::Problem;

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
#[derive(Clone)]
pub struct Header {
    pub columns: Vec<TableColumn>,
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
            header.columns.push(TableColumn { role, ..column.clone() });
        }
        Some(header)
    }

    /// Gives the wanted columns those of the labels that are their headings.
    pub fn claim(&mut self, wanted: &[&'static Column]) {
        for at in 0..self.columns.len() {
            if !self.columns[at].role.is_measured()
                && let Some(named) = wanted_column(&self.columns[at].label, wanted)
                && !has(&self.columns, named.role)
            {
                // A row of units under the header has been read already.
                let unit = named.unit.or(self.columns[at].unit.take());
                self.columns[at] = TableColumn { unit, ..named };
            }
        }
    }

    /// Whether it is surely a header, and not a title that mentions x and y.
    pub fn is_mostly_known(&self) -> bool {
        2 * self.recognized() > self.columns.len().min(12)
    }

    pub fn recognized(&self) -> usize {
        self.columns.iter().filter(|column| column.role != Role::Skip).count()
    }
}

/// Reads the value of `--columns`.
pub fn parse_option(text: &str, wanted: &[&'static Column]) -> Result<Vec<TableColumn>, Problem> {
    const KNOWN: &str = "mass, x, y, z, vx, vy, vz, id, name, population, galaxy, time, date";
    let refusal = |what: String| Problem::at("--columns", what);
    let delimiter = if text.contains(',') { Delimiter::COMMA } else { Delimiter::Spaces };
    let mut columns = Vec::new();
    for label in labels(text, delimiter) {
        let (column, rank) =
            wanted_column(&label, wanted).map_or_else(|| column_of(&label, AXES[0]), |column| (column, 0));
        if (column.role == Role::Skip || rank == LOOSE)
            && !["skip", "ignore", "_", "-", ""].contains(&label.to_lowercase().as_str())
        {
            let named: String = wanted.iter().flat_map(|column| column.headings).map(|h| format!(", {h}")).collect();
            return Err(refusal(format!("`{label}` is not one of {KNOWN}{named} or skip")));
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
