//! LAMMPS's text dumps, whose columns are named.

use std::io::Write;

use glam::DVec3;

use super::lammps_box::{LammpsBox, units_named};
use super::text::{Cursor, write_rows};
use super::{Atom, Frame, chosen_frame, domain_for, id_of, symbols_of};
use crate::bodies::Bodies;
use crate::columns::Column;
use crate::domain::Domain;
use crate::formats::columns::OutputColumns;
use crate::formats::{Contents, Format, InputFile, Problem, ReadOptions, Stamp, Writer, Writing};
use crate::units::{Units, grouped};

pub(in crate::formats) const FORMAT: Format = Format {
    recognizes: |input| crate::text::decode(input.head()).trim_start().starts_with("ITEM:"),
    read,
    stamp: |input| Ok(Stamp { time: read_header(&mut Cursor::of(input))?.and_then(|it| it.time), ..Stamp::default() }),
    writer: Some(Writer { extensions: &["dump", "lammpstrj"], write }),
};

#[derive(Default)]
struct Header {
    units: Option<Units>,
    time: Option<f64>,
    count: u64,
    domain: Option<Domain>,
    columns: Vec<String>,
}

fn read_box(cursor: &mut Cursor, style: &[&str]) -> Result<Domain, Problem> {
    let edges = Vec::from_iter(style.iter().filter(|word| word.len() == 2 && word.chars().all(|c| "pfsm".contains(c))));
    let periodic = [0, 1, 2].map(|axis| edges.get(axis).is_none_or(|&&edge| edge == "pp"));
    let (is_general, is_tilted) = (style.contains(&"abc"), style.contains(&"xy"));
    let (mut bounds, mut general) = (LammpsBox::default(), LammpsBox::default().domain(periodic));
    for axis in 0..3 {
        cursor.require("the box's three lines")?;
        let words = cursor.words();
        if is_general {
            (*general.edges.col_mut(axis), general.origin[axis]) =
                (cursor.vector(&words, [0, 1, 2])?, cursor.number(&words, 3)?);
        }
        (bounds.low[axis], bounds.high[axis]) = (cursor.number(&words, 0)?, cursor.number(&words, 1)?);
        bounds.tilts[axis] = if is_tilted { cursor.number(&words, 2)? } else { 0.0 };
    }
    Ok(if is_general { general } else { bounds.enclosing(-1.0).domain(periodic) })
}

/// `None` at the end of the file.
fn read_header(cursor: &mut Cursor) -> Result<Option<Header>, Problem> {
    let mut header = Header::default();
    if !cursor.advance_to_text()? {
        return Ok(None);
    }
    loop {
        let item = cursor.text.strip_prefix("ITEM:").map(str::to_owned);
        let item = item.ok_or_else(|| cursor.fault("it should start with `ITEM:`; is the number of atoms too low?"))?;
        match Vec::from_iter(item.split_whitespace())[..] {
            ["ATOMS", ref names @ ..] => {
                header.columns = names.iter().map(|&name| name.into()).collect();
                return Ok(Some(header));
            }
            ["BOX", "BOUNDS", ref style @ ..] => header.domain = Some(read_box(cursor, style)?),
            ref name => {
                cursor.require("the value of an `ITEM:`")?;
                match name {
                    ["UNITS"] => header.units = Some(units_named(&cursor.text).map_err(|why| cursor.fault(why))?),
                    ["TIME"] => header.time = Some(cursor.number(&cursor.words(), 0)?),
                    ["NUMBER", "OF", "ATOMS"] => header.count = cursor.whole(&cursor.words(), 0)?,
                    _ => {}
                }
            }
        }
        cursor.require("`ITEM: ATOMS`")?;
    }
}

fn read_frame(cursor: &mut Cursor) -> Result<Option<Frame>, Problem> {
    let Some(Header { units, time, count, domain, columns }) = read_header(cursor)? else { return Ok(None) };
    let find = |name: &str| columns.iter().position(|column| column == name);
    let three = |before: &str, after: &str| {
        let [x, y, z] = ["x", "y", "z"].map(|axis| find(&format!("{before}{axis}{after}")));
        Some([x?, y?, z?])
    };
    let (style, places) = (["u", "", "su", "s"].into_iter().find_map(|style| Some((style, three("", style)?))))
        .ok_or_else(|| cursor.fault("it names no positions: `x y z`, `xu yu zu`, `xs ys zs` or `xsu ysu zsu`"))?;
    let bounds = domain.ok_or_else(|| cursor.fault("no `ITEM: BOX BOUNDS` comes before the atoms"))?;
    let [id, kind, element, mass] = ["id", "type", "element", "mass"].map(find);
    let (velocities, images) = (three("v", ""), three("i", "").filter(|_| !style.contains('u')));
    let mut frame = Frame { domain, units, time: time.unwrap_or(0.0), ..Frame::default() };
    frame.notices.extend(velocities.is_none().then(|| "it has no velocities, so the atoms start at rest".into()));
    for row in 1..=count {
        cursor.require(format_args!("atom {} of {}", grouped(row), grouped(count)))?;
        let words = cursor.words();
        if words.len() != columns.len() {
            return Err(cursor.fault(format!("it has {} values for {} columns", words.len(), columns.len())));
        }
        let (symbol, mass) = (element.map(|at| words[at]), mass.map(|at| cursor.number(&words, at)).transpose()?);
        let kind = frame.type_of_row(kind.map(|at| words[at]), symbol, mass).map_err(|why| cursor.fault(why))?;
        let vector = |at: Option<[usize; 3]>| at.map_or(Ok(DVec3::ZERO), |at| cursor.vector(&words, at));
        let place = vector(Some(places))?;
        let position = if style.contains('s') { bounds.origin + bounds.edges * place } else { place };
        frame.atoms.push(Atom {
            id: id.map_or(Ok(row), |at| cursor.whole(&words, at))?,
            position: position + bounds.edges * vector(images)?,
            velocity: vector(velocities)?,
            kind,
            mass,
        });
    }
    frame.notices.extend(cursor.doubt());
    Ok(Some(frame))
}

fn read(input: &InputFile, options: &ReadOptions, _: &[&'static Column]) -> Result<Contents, Problem> {
    let mut frame = chosen_frame(input, options, read_frame)?;
    // Only the first frame names them.
    frame.units = read_header(&mut Cursor::of(input))?.and_then(|first| first.units);
    frame.into_contents("lammps-dump", options)
}

fn write(
    out: &mut dyn Write,
    bodies: &Bodies,
    columns: &OutputColumns,
    writing: &Writing,
) -> Result<Vec<String>, Problem> {
    let domain = domain_for(bodies, writing)?;
    let (LammpsBox { low, high, tilts }, wrap) = (LammpsBox::of(&domain)?.enclosing(1.0), domain.wrapper());
    let step = writing.options.settings.map_or(0.0, |settings| (bodies.time / settings.dt).round()) as u64;
    writeln!(out, "ITEM: UNITS\n{}\nITEM: TIME\n{:?}\nITEM: TIMESTEP\n{step}", bodies.units, bodies.time)?;
    let (is_tilted, edges) = (tilts != DVec3::ZERO, domain.periodic.map(|it| if it { "pp" } else { "ff" }).join(" "));
    writeln!(out, "ITEM: NUMBER OF ATOMS\n{}", bodies.len())?;
    writeln!(out, "ITEM: BOX BOUNDS {}{edges}", if is_tilted { "xy xz yz " } else { "" })?;
    for axis in 0..3 {
        let tilt = if is_tilted { format!(" {:?}", tilts[axis]) } else { String::new() };
        writeln!(out, "{:?} {:?}{tilt}", low[axis], high[axis])?;
    }
    let more = String::from_iter(columns.iter().flat_map(|(column, _)| column.headings).map(|name| format!(" {name}")));
    writeln!(out, "ITEM: ATOMS id type element mass x y z ix iy iz vx vy vz{more}")?;
    let symbols = symbols_of(bodies);
    write_rows(out, bodies.len(), |text, row| {
        let (kind, (position, image)) = (usize::from(bodies.population_of[row]), wrap(bodies.positions[row]));
        text.word(id_of(bodies, row)).word(kind + 1).word(symbols[kind]).number(bodies.masses[row]);
        text.vector(position).image(image).vector(bodies.velocities[row]).columns(columns, row);
    })?;
    Ok(Vec::new())
}
