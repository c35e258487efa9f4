//! LAMMPS's data files, of `atom_style atomic`.

use std::io::Write;

use glam::DVec3;

use super::lammps_box::{LammpsBox, units_named};
use super::text::{Cursor, write_rows};
use super::{Atom, Frame, domain_for, id_of};
use crate::bodies::Bodies;
use crate::columns::Column;
use crate::domain::Domain;
use crate::formats::columns::OutputColumns;
use crate::formats::{Contents, Format, InputFile, Problem, ReadOptions, Stamp, Writer, Writing};
use crate::interatomic::elements;
use crate::units::grouped;

pub(in crate::formats) const FORMAT: Format = Format {
    recognizes,
    read,
    stamp: |_| Ok(Stamp::default()),
    writer: Some(Writer { extensions: &["data", "lmp"], write }),
};

const BOUNDS: [[&str; 2]; 3] = [["xlo", "xhi"], ["ylo", "yhi"], ["zlo", "zhi"]];

fn recognizes(input: &InputFile) -> bool {
    let head = crate::text::decode(input.head());
    let lines = head.split(['\r', '\n']).map(|line| line.split('#').next().unwrap_or_default().split_whitespace());
    lines.map(Vec::from_iter).any(|words| matches!(words[..], [count, "atom", "types"] if count.parse::<u64>().is_ok()))
}

/// The first line is a comment. LAMMPS says there `units = metal`, and we add the time and the periodic edges.
fn remark<'a>(title: &'a str, key: &str) -> Option<&'a str> {
    title.split(',').find_map(|part| Some(part.trim().strip_prefix(key)?.trim_start().strip_prefix('=')?.trim()))
}

/// Reads up to the first section, and returns the count of atoms.
fn read_header(cursor: &mut Cursor, frame: &mut Frame) -> Result<u64, Problem> {
    cursor.advance()?;
    frame.units = remark(&cursor.text, "units").map(units_named).transpose().map_err(|why| cursor.fault(why))?;
    frame.time = remark(&cursor.text, "time").and_then(|time| time.parse().ok()).unwrap_or(0.0);
    let edges = Vec::from_iter(remark(&cursor.text, "boundary").unwrap_or_default().split_whitespace());
    let periodic = [0, 1, 2].map(|axis| edges.get(axis).is_none_or(|&edge| edge == "p"));
    let (mut count, mut bounds, mut general) = (0, LammpsBox::default(), [None; 4]);
    while cursor.advance_to_text()? {
        let words = cursor.words();
        match words[..] {
            [] => {}
            [_, "atoms"] => count = cursor.whole(&words, 0)?,
            [_, "atom", "types"] => {
                _ = frame.type_numbered(cursor.whole(&words, 0)?).map_err(|why| cursor.fault(why))?
            }
            [_, _, _, "xy", "xz", "yz"] => bounds.tilts = cursor.vector(&words, [0, 1, 2])?,
            [_, _, _, name, ..] if let Some(at) = ["avec", "bvec", "cvec", "abc"].iter().position(|it| *it == name) => {
                general[at] = Some(cursor.vector(&words, [0, 1, 2])?);
            }
            [_, _, low, high] if let Some(axis) = BOUNDS.iter().position(|it| *it == [low, high]) => {
                (bounds.low[axis], bounds.high[axis]) = (cursor.number(&words, 0)?, cursor.number(&words, 1)?);
            }
            [first, "bonds" | "angles" | "dihedrals" | "impropers"] if first != "0" => {
                return Err(cursor.fault("it has molecules, and only single atoms are simulated"));
            }
            [first, ..] if first.starts_with(char::is_alphabetic) => {
                cursor.hold();
                break;
            }
            _ => {}
        }
    }
    frame.domain = Some(match general {
        [Some(a), Some(b), Some(c), origin] => {
            Domain { origin: origin.unwrap_or_default(), edges: glam::DMat3::from_cols(a, b, c), periodic }
        }
        _ if bounds.high.cmpgt(bounds.low).all() => bounds.domain(periodic),
        _ => {
            return Err(Problem::at(
                "header",
                "it needs `xlo xhi`, `ylo yhi` and `zlo zhi`, each with the lower first",
            ));
        }
    });
    Ok(count)
}

/// A type by its number or its label.
fn type_of(cursor: &Cursor, frame: &Frame, word: &str) -> Result<u16, Problem> {
    let labelled = || frame.types.iter().position(|kind| kind.symbol.as_deref() == Some(word));
    let index = word.parse::<usize>().map_or_else(|_| labelled(), |number| number.checked_sub(1));
    let fault = || cursor.fault(format!("its type is not one of the header's {}", frame.types.len()));
    index.filter(|&index| index < frame.types.len()).map(|index| index as u16).ok_or_else(fault)
}

fn read_row(
    cursor: &Cursor,
    frame: &mut Frame,
    section: &str,
    velocities: &mut Vec<(u64, DVec3)>,
) -> Result<(), Problem> {
    let words = cursor.words();
    match section {
        "Atom Type Labels" => {
            let kind = usize::from(type_of(cursor, frame, words[0])?);
            frame.types[kind].symbol = words.get(1).map(|&label| label.into());
        }
        "Masses" => {
            let kind = usize::from(type_of(cursor, frame, words[0])?);
            // ASE and Atomsk name the element in a comment.
            let named = cursor.text.split_once('#').and_then(|(_, comment)| elements::in_name(comment.trim()));
            frame.types[kind].symbol = frame.types[kind].symbol.take().or(named.map(String::from));
            frame.types[kind].mass = Some(cursor.number(&words, 1)?);
        }
        "Atoms" if words.len() != 5 && words.len() != 8 => {
            return Err(cursor
                .fault("an atom is `id type x y z`, with or without three image flags, as in `atom_style atomic`"));
        }
        "Atoms" => frame.atoms.push(Atom {
            id: cursor.whole(&words, 0)?,
            kind: type_of(cursor, frame, words[1])?,
            position: cursor.vector(&words, [2, 3, 4])?,
            ..Atom::default()
        }),
        "Velocities" => velocities.push((cursor.whole(&words, 0)?, cursor.vector(&words, [1, 2, 3])?)),
        _ => {}
    }
    Ok(())
}

fn read(input: &InputFile, options: &ReadOptions, _: &[&'static Column]) -> Result<Contents, Problem> {
    let (mut cursor, mut frame) = (Cursor::of(input), Frame::default());
    let count = read_header(&mut cursor, &mut frame)?;
    let (mut section, mut velocities) = (String::new(), Vec::new());
    while cursor.advance_to_text()? {
        let words = cursor.words();
        if words.is_empty() {
            continue;
        }
        if words.iter().all(|word| word.chars().all(char::is_alphabetic)) {
            section = words.join(" ");
            let is_read = ["Atom Type Labels", "Masses", "Atoms", "Velocities"].contains(&section.as_str());
            frame.notices.extend((!is_read).then(|| format!("its section `{section}` is not read")));
        } else {
            read_row(&cursor, &mut frame, &section, &mut velocities)?;
        }
    }
    frame.notices.extend(cursor.doubt());
    for (name, found) in [("atoms", frame.atoms.len()), ("velocities", velocities.len())] {
        if found as u64 != count && (name == "atoms" || found > 0 || section == "Velocities") {
            let [count, found] = [count, found as u64].map(grouped);
            return Err(cursor.fault(format!("the header has {count} atoms, and the file ends with {found} {name}")));
        }
    }
    frame.sort()?;
    velocities.sort_by_key(|&(id, _)| id);
    for (atom, (id, velocity)) in frame.atoms.iter_mut().zip(velocities) {
        if id != atom.id {
            return Err(Problem::at(
                "Velocities",
                format!("the ids are not those of the atoms, from id {}", id.min(atom.id)),
            ));
        }
        atom.velocity = velocity;
    }
    frame.into_contents("lammps-data", options)
}

fn write(
    out: &mut dyn Write,
    bodies: &Bodies,
    columns: &OutputColumns,
    writing: &Writing,
) -> Result<Vec<String>, Problem> {
    let domain = domain_for(bodies, writing)?;
    let (LammpsBox { low, high, tilts }, wrap) = (LammpsBox::of(&domain)?, domain.wrapper());
    let boundary = domain.periodic.map(|is_periodic| if is_periodic { "p" } else { "f" }).join(" ");
    writeln!(
        out,
        "LAMMPS data file from Holmberg, time = {:?}, boundary = {boundary}, units = {}\n",
        bodies.time, bodies.units
    )?;
    writeln!(out, "{} atoms\n{} atom types\n", bodies.len(), bodies.populations.len())?;
    (0..3).try_for_each(|axis| writeln!(out, "{:?} {:?} {}", low[axis], high[axis], BOUNDS[axis].join(" ")))?;
    if tilts != DVec3::ZERO {
        writeln!(out, "{:?} {:?} {:?} xy xz yz", tilts.x, tilts.y, tilts.z)?;
    }
    let mut masses = vec![None; bodies.populations.len()];
    let mut rows = bodies.population_of.iter().zip(&bodies.masses);
    if rows.any(|(&kind, &mass)| *masses[usize::from(kind)].get_or_insert(mass) != mass) {
        return Err(Problem::Unsupported("atoms of one type differ in mass, which .dump and .extxyz can hold".into()));
    }
    writeln!(out, "\nMasses\n")?;
    for ((population, mass), number) in bodies.populations.iter().zip(masses).zip(1..) {
        let symbol = elements::in_name(&population.name);
        let mass = mass.or(symbol.and_then(elements::mass)).unwrap_or(1.0);
        writeln!(out, "{number} {mass:?}{}", symbol.map(|symbol| format!(" # {symbol}")).unwrap_or_default())?;
    }
    writeln!(out, "\nAtoms # atomic\n")?;
    write_rows(out, bodies.len(), |text, row| {
        let (position, image) = wrap(bodies.positions[row]);
        text.word(id_of(bodies, row)).word(u32::from(bodies.population_of[row]) + 1).vector(position).image(image);
    })?;
    writeln!(out, "\nVelocities\n")?;
    write_rows(out, bodies.len(), |text, row| _ = text.word(id_of(bodies, row)).vector(bodies.velocities[row]))?;
    Ok(Vec::from_iter((!columns.is_empty()).then(|| "a data file holds no forces; .dump, .extxyz and .csv do".into())))
}
