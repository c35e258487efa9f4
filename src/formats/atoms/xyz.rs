//! XYZ, plain and extended: a count, a line of `key=value` pairs, and a row for each atom.

use std::collections::HashMap;
use std::io::Write;

use glam::{DMat3, DVec3};

use super::lammps_box::units_named;
use super::text::{Cursor, write_rows};
use super::{Atom, Frame, chosen_frame, domain_for, id_of, symbols_of};
use crate::bodies::Bodies;
use crate::columns::Column;
use crate::domain::Domain;
use crate::formats::columns::OutputColumns;
use crate::formats::{Contents, Format, InputFile, Problem, ReadOptions, Stamp, Writer, Writing};
use crate::interatomic::elements;
use crate::units::{Units, grouped};

pub(in crate::formats) const FORMAT: Format =
    Format { recognizes, read, stamp, writer: Some(Writer { extensions: &["extxyz", "xyz"], write }) };

/// ASE's unit of time, in ps.
const ASE_TIME: f64 = 0.010_180_505_671_156_723;

/// A table of bodies may start with its count too, so a plain file must have just an element and a place in a row.
fn recognizes(input: &InputFile) -> bool {
    let head = crate::text::decode(input.head()).replace("\r\n", "\n");
    let [count, comment, first] = [0, 1, 2].map(|line| head.split(['\r', '\n']).nth(line).unwrap_or_default());
    let is_plain =
        matches!(Vec::from_iter(first.split_whitespace())[..], [symbol, _, _, _] if elements::mass(symbol).is_some());
    count.trim().parse::<u64>().is_ok()
        && (is_plain || ["properties", "lattice"].iter().any(|key| pairs(comment).contains_key(*key)))
}

fn stamp(input: &InputFile) -> Result<Stamp, Problem> {
    let mut cursor = Cursor::of(input);
    cursor.advance().and_then(|_| cursor.advance())?;
    Ok(Stamp { time: pairs(&cursor.text).get("time").and_then(|time| time.parse().ok()), ..Stamp::default() })
}

/// The pairs of the second line, with their keys in lower case.
fn pairs(line: &str) -> HashMap<String, &str> {
    let (mut found, mut rest) = (HashMap::new(), line);
    while let Some((before, after)) = rest.split_once('=') {
        let (key, after) = (before.split_whitespace().last().unwrap_or_default(), after.trim_start());
        let (text, end) = match after.chars().next() {
            Some(quote @ ('"' | '\'')) => (&after[1..], quote),
            _ => (after, ' '),
        };
        let (value, later) =
            text.split_once(|letter: char| letter == end || (end == ' ' && letter == '\t')).unwrap_or((text, ""));
        found.insert(key.to_lowercase(), value);
        rest = later;
    }
    found
}

fn read_box(cursor: &Cursor, pairs: &HashMap<String, &str>) -> Result<Option<Domain>, Problem> {
    let words = |key: &str| pairs.get(key).map(|value| Vec::from_iter(value.split_whitespace()));
    let Some(lattice) = words("lattice") else { return Ok(None) };
    if lattice.len() != 9 {
        return Err(cursor.fault("`Lattice` should hold nine numbers, in quotes"));
    }
    let edge = |first: usize| cursor.vector(&lattice, [first, first + 1, first + 2]);
    let is_periodic =
        |axis: usize| words("pbc").and_then(|it| Some(it.get(axis)?.starts_with(['T', 't', '1']))).unwrap_or(true);
    Ok(Some(Domain {
        origin: words("origin").map_or(Ok(DVec3::ZERO), |words| cursor.vector(&words, [0, 1, 2]))?,
        edges: DMat3::from_cols(edge(0)?, edge(3)?, edge(6)?),
        periodic: [0, 1, 2].map(is_periodic),
    }))
}

/// Where each property starts in a row, and the length of a row.
fn read_properties(cursor: &Cursor, list: &str) -> Result<(HashMap<String, usize>, usize), Problem> {
    let (mut starts, mut length) = (HashMap::new(), 0);
    for property in Vec::from_iter(list.split(':')).chunks(3) {
        let width = property.get(2).and_then(|width| width.parse::<u16>().ok()).filter(|&width| width > 0);
        starts.insert(property[0].to_lowercase(), length);
        length += usize::from(width.ok_or_else(|| cursor.fault("`Properties` should be like `species:S:1:pos:R:3`"))?);
    }
    Ok((starts, length))
}

fn read_frame(cursor: &mut Cursor) -> Result<Option<Frame>, Problem> {
    if !cursor.advance_to_text()? {
        return Ok(None);
    }
    let count = cursor.whole(&cursor.words(), 0)?;
    cursor.advance()?;
    let comment = cursor.text.clone();
    let pairs = pairs(&comment);
    let (starts, length) = read_properties(cursor, pairs.get("properties").unwrap_or(&"species:S:1:pos:R:3"))?;
    let find = |names: &[&str]| names.iter().find_map(|&name| starts.get(name).copied());
    let place = find(&["pos"]).ok_or_else(|| cursor.fault("`Properties` names no `pos`"))?;
    let [species, kind, id, mass, velocity, momentum] =
        [&["species"][..], &["type"], &["id"], &["masses", "mass"], &["vel", "velo", "velocities"], &["momenta"]]
            .map(find);
    let mut frame = Frame {
        domain: read_box(cursor, &pairs)?,
        units: pairs.get("units").and_then(|name| units_named(name).ok()),
        time: pairs.get("time").map_or(Ok(0.0), |time| cursor.number(&[time], 0))?,
        ..Frame::default()
    };
    for row in 1..=count {
        cursor.require(format_args!("atom {} of {}", grouped(row), grouped(count)))?;
        let words = cursor.words();
        if words.len() < length {
            return Err(cursor.fault(format!("it has {} values, and an atom has {length}", words.len())));
        }
        let (symbol, mass) = (species.map(|at| words[at]), mass.map(|at| cursor.number(&words, at)).transpose()?);
        let kind = frame.type_of_row(kind.map(|at| words[at]), symbol, mass).map_err(|why| cursor.fault(why))?;
        let vector = |at: usize| cursor.vector(&words, [at, at + 1, at + 2]);
        let velocity = match (velocity, momentum) {
            (Some(at), _) => vector(at)?,
            (None, Some(at)) => {
                let mass = mass.or_else(|| symbol.and_then(elements::mass));
                vector(at)?
                    / (ASE_TIME
                        * mass.ok_or_else(|| cursor.fault("it has a momentum, but no mass or known element"))?)
            }
            (None, None) => DVec3::ZERO,
        };
        let id = id.map_or(Ok(row), |at| cursor.whole(&words, at))?;
        frame.atoms.push(Atom { id, kind, mass, position: vector(place)?, velocity });
    }
    frame.notices.extend(cursor.doubt());
    Ok(Some(frame))
}

fn read(input: &InputFile, options: &ReadOptions, _: &[&'static Column]) -> Result<Contents, Problem> {
    chosen_frame(input, options, read_frame)?.into_contents("xyz", options)
}

fn write(
    out: &mut dyn Write,
    bodies: &Bodies,
    columns: &OutputColumns,
    writing: &Writing,
) -> Result<Vec<String>, Problem> {
    let (domain, symbols, has_momenta) =
        (domain_for(bodies, writing)?, symbols_of(bodies), bodies.units == Units::METAL);
    let listed = |numbers: &[f64]| Vec::from_iter(numbers.iter().map(|number| format!("{number:?}"))).join(" ");
    let mut properties = String::from("species:S:1:pos:R:3:id:I:1:type:I:1:masses:R:1:vel:R:3");
    // ASE takes its velocities from these alone.
    properties.extend(has_momenta.then_some(":momenta:R:3"));
    properties.extend(columns.iter().map(|(column, _)| format!(":{}:R:{}", column.name, column.headings.len())));
    writeln!(
        out,
        "{}\nLattice=\"{}\" Origin=\"{}\" Properties={properties} pbc=\"{}\" Time={:?} units={}",
        bodies.len(),
        listed(&domain.edges.to_cols_array()),
        listed(&domain.origin.to_array()),
        domain.periodic.map(|is_periodic| if is_periodic { "T" } else { "F" }).join(" "),
        bodies.time,
        bodies.units
    )?;
    write_rows(out, bodies.len(), |text, row| {
        let (kind, mass, velocity) =
            (usize::from(bodies.population_of[row]), bodies.masses[row], bodies.velocities[row]);
        text.word(symbols[kind]).vector(bodies.positions[row]).word(id_of(bodies, row)).word(kind + 1);
        text.number(mass).vector(velocity);
        if has_momenta {
            text.vector(velocity * mass * ASE_TIME);
        }
        text.columns(columns, row);
    })?;
    Ok(Vec::new())
}
