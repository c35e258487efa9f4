//! Writing CSV, with every digit that is needed to read a number back.

use std::fmt::Write as _;
use std::io::Write;
use std::ops::Range;

use rayon::prelude::*;

use super::cells::looks_like_formula;
use crate::bodies::Bodies;
use crate::formats::columns::{OutputColumns, Rows};
use crate::formats::error::flag;
use crate::formats::input::BATCH;
use crate::formats::{Problem, Writing};
use crate::units::Units;

pub fn write(
    out: &mut dyn Write,
    bodies: &Bodies,
    columns: &OutputColumns,
    _: &Writing,
) -> Result<Vec<String>, Problem> {
    let mut headings = vec!["mass", "x", "y", "z", "vx", "vy", "vz", "population"];
    headings.extend(bodies.ids.is_some().then_some("id"));
    headings.extend((!bodies.names.is_empty()).then_some("name"));
    headings.extend(columns.iter().flat_map(|(column, _)| column.headings));
    writeln!(out, "{}", headings.join(","))?;
    let batches: Vec<_> =
        (0..bodies.len()).step_by(BATCH).map(|start| start..bodies.len().min(start + BATCH)).collect();
    for round in batches.chunks(rayon::current_num_threads()) {
        let texts: Vec<String> = round.par_iter().map(|batch| rows(bodies, columns, batch.clone())).collect();
        texts.iter().try_for_each(|text| out.write_all(text.as_bytes()))?;
    }
    let notice = format!("CSV holds no units, so read it back with {}", flag("units", bodies.units));
    Ok((bodies.units != Units::NBODY).then_some(notice).into_iter().collect())
}

fn rows(bodies: &Bodies, columns: &OutputColumns, rows: Range<usize>) -> String {
    let populations: Vec<String> = bodies.populations.iter().map(|population| text_cell(&population.name)).collect();
    let mut text = String::new();
    // Writing to a `String` cannot fail.
    let _ = rows.into_iter().try_for_each(|index| {
        let (mass, x, v) = (bodies.masses[index], bodies.positions[index], bodies.velocities[index]);
        let population = &populations[usize::from(bodies.population_of[index])];
        write!(text, "{mass:?},{:?},{:?},{:?},{:?},{:?},{:?},{population}", x.x, x.y, x.z, v.x, v.y, v.z)?;
        if let Some(ids) = &bodies.ids {
            write!(text, ",{}", ids[index])?;
        }
        if !bodies.names.is_empty() {
            write!(text, ",{}", bodies.names.get(&index).map(|name| text_cell(name)).unwrap_or_default())?;
        }
        for (_, values) in columns {
            match values {
                Rows::Vectors(values) => values[index].to_array().iter().try_for_each(|v| write!(text, ",{v:?}"))?,
                Rows::Scalars(values) => write!(text, ",{:?}", values[index])?,
                Rows::Integers(values) => write!(text, ",{}", values[index])?,
            }
        }
        writeln!(text)
    });
    text
}

/// Text as a cell of CSV. An apostrophe keeps a spreadsheet from running what looks like a formula.
pub fn text_cell(text: &str) -> String {
    let guard = if looks_like_formula(text) { "'" } else { "" };
    if text.contains([',', ';', '"', '#', '\t', '\n', '\r']) || text.trim() != text {
        format!("\"{guard}{}\"", text.replace('"', "\"\""))
    } else {
        format!("{guard}{text}")
    }
}
