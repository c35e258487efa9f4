//! Turning a table's rows into bodies.

use glam::DVec3;

use super::cells::text_of;
use super::epoch::Epoch;
use super::layout::Layout;
use super::named_columns::NamedColumns;
use super::number::parse_id;
use super::populations::{MOST_POPULATIONS, Populations};
use super::princeton;
use super::roles::{Role, has};
use super::row::{Row, each_row};
use crate::bodies::Bodies;
use crate::formats::{InputFile, ParticleFile, Problem};

pub fn read(
    input: &InputFile,
    layout: &Layout,
    epoch: Option<&str>,
    named: &mut NamedColumns,
) -> Result<ParticleFile, Problem> {
    let mut epoch = Epoch::of(input, layout, epoch)?;
    let (mut bodies, mut ids, mut populations) = (Bodies::default(), Vec::new(), Populations::default());
    bodies.time = layout.time;
    let mut notices = each_row(input, layout, |row| {
        if epoch.as_mut().map_or(Ok(true), |epoch| epoch.takes(row))? {
            add_body(row, &mut bodies, &mut ids, &mut populations)?;
            named.push(row)?;
        }
        Ok(())
    })?;
    if let Some(Epoch { column, value: Some(value), .. }) = epoch {
        if bodies.is_empty() {
            return Err(Problem::ambiguous(format!("no row has the epoch {value}"), "epoch", ["first", "last"]));
        }
        if layout.columns[column].role == Role::Time {
            bodies.time = layout.decimal.parse(&value).or(value.parse().ok()).unwrap_or(0.0);
        }
    }
    if !has(&layout.columns, Role::Mass) {
        let mass = 1.0 / bodies.len() as f64;
        bodies.masses.fill(mass);
    }
    let repeated = first_repeat(ids.clone()).map(|id| format!("id {id}"));
    if let Some(what) =
        repeated.or_else(|| first_repeat(bodies.names.values().collect()).map(|name| format!("name `{name}`")))
    {
        notices.push(format!(
            "the {what} comes more than once, as in a table of many epochs; each row is read as a body of its own"
        ));
    }
    bodies.ids = has(&layout.columns, Role::Id).then_some(ids);
    bodies.populations = populations.finish();
    Ok(ParticleFile { bodies, notices, ..ParticleFile::default() })
}

fn first_repeat<T: Ord + Copy>(mut values: Vec<T>) -> Option<T> {
    values.sort_unstable();
    values.windows(2).find(|pair| pair[0] == pair[1]).map(|pair| pair[0])
}

fn add_body(row: &Row, bodies: &mut Bodies, ids: &mut Vec<u64>, populations: &mut Populations) -> Result<(), Problem> {
    let (mut mass, mut position, mut velocity) = (0.0, DVec3::ZERO, DVec3::ZERO);
    let (mut population, mut galaxy) = (String::new(), String::new());
    for (at, column) in row.layout.columns.iter().enumerate() {
        match column.role {
            Role::Mass => mass = row.number(at, column)?,
            Role::Position(axis) => position[axis] = row.number(at, column)?,
            Role::Velocity(axis) => velocity[axis] = row.number(at, column)?,
            Role::Id => ids.push(parse_id(row.cell(at), row.layout.decimal).ok_or_else(|| {
                row.fault(format!("its {} is not a whole number; pass over that column with --columns", column.label))
            })?),
            Role::Name if !row.cell(at).is_empty() => {
                let name = if row.layout.is_princeton {
                    princeton::name_of(row.cell(at)).into()
                } else {
                    text_of(row.raw(at))
                };
                bodies.names.insert(bodies.len(), name);
            }
            Role::Population => population = text_of(row.raw(at)),
            Role::Galaxy => galaxy = text_of(row.raw(at)),
            Role::Name | Role::Time | Role::Date | Role::Named(_) | Role::Skip => {}
        }
    }
    let population = populations.index(&galaxy, &population).ok_or_else(|| {
        row.fault(format!(
            "it passes the limit of {MOST_POPULATIONS} populations; pass over that column with --columns"
        ))
    })?;
    bodies.push(mass, position, velocity, population);
    Ok(())
}
