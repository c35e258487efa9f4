//! The order of the columns in a table that has no header.
//!
//! The count alone does not give it, so the known layouts of that width are tried against the
//! numbers: ids are whole, masses are not negative, and velocities go both ways.

use super::header::parse_option;
use super::number::Decimal;
use super::roles::{Role, TableColumn, spelled};
use crate::formats::Problem;

/// The layouts that people use for each count of numbers, the likeliest first.
fn layouts(numbers: usize) -> &'static [&'static str] {
    match numbers {
        4 => &["mass,x,y,z", "x,y,z,mass"],
        5 => &["mass,x,y,vx,vy", "x,y,vx,vy,mass"],
        7 => &["mass,x,y,z,vx,vy,vz", "x,y,z,vx,vy,vz,mass", "x,y,z,mass,vx,vy,vz"],
        8.. => &["id,mass,x,y,z,vx,vy,vz", "id,x,y,z,vx,vy,vz,mass", "mass,x,y,z,vx,vy,vz", "x,y,z,vx,vy,vz,mass"],
        _ => &[],
    }
}

/// The columns of `rows`, which all have the same number of cells.
pub fn guess(rows: &[Vec<&str>], decimal: Decimal) -> Result<Vec<TableColumn>, Problem> {
    let width = rows.first().map_or(0, Vec::len);
    let values = |at: usize| rows.iter().filter_map(|row| decimal.parse(row[at])).collect::<Vec<f64>>();
    let all: Vec<Vec<f64>> = (0..width).map(values).collect();
    // One bad cell does not make a column text; it gets an error at its line.
    let numeric: Vec<usize> = (0..width).filter(|&at| 2 * all[at].len() >= rows.len()).collect();
    let placed = |layout: &str| -> Result<Vec<TableColumn>, Problem> {
        let mut columns = vec![TableColumn::from(Role::Skip); width];
        numeric.iter().zip(parse_option(layout, &[])?).for_each(|(&at, column)| columns[at] = column);
        if let Some(text) = (0..width).find(|at| !numeric.contains(at)) {
            columns[text] = Role::Name.into();
        }
        Ok(columns)
    };
    let candidates = layouts(numeric.len()).iter().map(|layout| placed(layout)).collect::<Result<Vec<_>, _>>()?;
    let oddness = |columns: &&Vec<TableColumn>| {
        columns.iter().zip(&all).map(|(column, values)| oddness(column.role, values)).sum::<u32>()
    };
    if let Some(best) = candidates.iter().min_by_key(oddness) {
        return Ok(best.clone());
    }
    let choices = if numeric.len() == 6 { ["x,y,z,vx,vy,vz", "id,mass,x,y,vx,vy"] } else { ["x,y,z", "mass,x,y"] };
    let choices = choices.map(|layout| placed(layout).map(|columns| spelled(&columns)));
    let cause = format!("it has no header, and {} columns of numbers could be several things", numeric.len());
    Err(Problem::ambiguous(cause, "columns", choices.into_iter().flatten()))
}

/// How badly `values` suit a role.
fn oddness(role: Role, values: &[f64]) -> u32 {
    let share =
        |test: fn(f64) -> bool| values.iter().filter(|&&value| test(value)).count() as f64 / values.len().max(1) as f64;
    let is_constant = values.windows(2).all(|pair| pair[0] == pair[1]);
    let is_many = values.len() >= 12;
    match role {
        // Equal whole numbers are more likely masses, but for NBabel's ids of -1.
        Role::Id if share(|value| value.fract() == 0.0) < 1.0 => 100,
        Role::Id if is_constant && values.len() > 1 && values[0] > 0.0 => 3,
        // A stray negative mass is an error to report at its line, and no reason to move the column.
        Role::Mass if share(|value| value > 0.0) == 0.0 => 20,
        Role::Mass if share(|value| value < 0.0) > 0.0 => {
            if is_many && share(|value| value < 0.0) < 0.1 {
                1
            } else {
                10
            }
        }
        Role::Position(_) | Role::Velocity(_) if is_many && is_constant && values[0] != 0.0 => 4,
        Role::Velocity(_) if is_many && share(|value| value > 0.0) == 1.0 => 2,
        _ => 0,
    }
}
