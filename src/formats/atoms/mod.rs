//! Files of atoms: LAMMPS's data and dump files, and extended XYZ.
//!
//! Each type of atom becomes a population, and the box goes into the columns. Atoms are put in order of their ids.

pub(super) mod data;
pub(super) mod dump;
pub(super) mod frames;
mod lammps_box;
#[cfg(test)]
mod tests;
mod text;
pub(super) mod xyz;

use glam::DVec3;

use super::gadget_types::id_of;
use super::guess_units::UnitClue;
use super::{Contents, InputFile, ParticleFile, Problem, ReadOptions, Writing};
use crate::bodies::{Bodies, Population};
use crate::domain::Domain;
use crate::interatomic::elements;
use crate::units::{Units, grouped};
use text::Cursor;

const MOST_TYPES: usize = 1000;

#[derive(Clone, Default)]
struct AtomType {
    /// What its rows call it.
    label: Option<String>,
    symbol: Option<String>,
    mass: Option<f64>,
}

#[derive(Clone, Copy, Default)]
struct Atom {
    id: u64,
    /// Counted from zero.
    kind: u16,
    mass: Option<f64>,
    position: DVec3,
    velocity: DVec3,
}

/// One moment, as a file gives it.
#[derive(Default)]
struct Frame {
    atoms: Vec<Atom>,
    types: Vec<AtomType>,
    domain: Option<Domain>,
    units: Option<Units>,
    time: f64,
    notices: Vec<String>,
}

impl Frame {
    /// The type of a row that gives any of a type's number or label, an element and a mass. It is added if it is new.
    fn type_of_row(&mut self, kind: Option<&str>, symbol: Option<&str>, mass: Option<f64>) -> Result<u16, String> {
        let is_name = |word: &&str| *word != "X" && word.parse::<u64>().is_err();
        let label = kind.or(symbol.filter(|&symbol| symbol != "X")).unwrap_or("1");
        let labelled = || self.types.iter().position(|kind| kind.label.as_deref() == Some(label));
        let index =
            self.type_numbered(label.parse().unwrap_or_else(|_| labelled().unwrap_or(self.types.len()) as u64 + 1))?;
        let known = &mut self.types[usize::from(index)];
        if known.label.is_none() {
            let symbol = symbol.filter(is_name).or(kind.filter(is_name)).map(String::from);
            *known = AtomType { label: Some(label.into()), symbol, mass };
        }
        Ok(index)
    }

    /// The type with this number, counted from one.
    fn type_numbered(&mut self, number: u64) -> Result<u16, String> {
        if !(1..=MOST_TYPES as u64).contains(&number) {
            return Err(format!("type {number} is not from 1 to the limit of {}", grouped(MOST_TYPES as u64)));
        }
        self.types.resize(self.types.len().max(number as usize), AtomType::default());
        Ok(number as u16 - 1)
    }

    fn sort(&mut self) -> Result<(), Problem> {
        self.atoms.sort_by_key(|atom| atom.id);
        let twins = self.atoms.windows(2).find(|pair| pair[0].id == pair[1].id);
        twins.map_or(Ok(()), |pair| Err(Problem::at(format!("atom {}", pair[0].id), "two atoms have this id")))
    }

    fn into_contents(mut self, format: &str, options: &ReadOptions) -> Result<Contents, Problem> {
        self.sort()?;
        let is_reduced =
            !self.types.is_empty() && self.types.iter().all(|it| it.mass == Some(1.0) && it.symbol.is_none());
        let clue = match self.units {
            Some(units) => UnitClue::Stated(units),
            None if is_reduced => UnitClue::Implied(Units::LJ, "since every mass is 1"),
            None => UnitClue::Implied(Units::METAL, "as is usual for atoms"),
        };
        if let Some(units) = options.units.filter(|units| !units.is_atomic()) {
            return Err(Problem::Unsupported(format!(
                "it holds atoms, whose units are `metal` or `lj` and not `{units}`"
            )));
        }
        let is_metal = options.units.or(self.units).map_or(!is_reduced, |units| units == Units::METAL);
        let symbols = self
            .types
            .iter()
            .map(|kind| kind.symbol.as_deref().or(kind.mass.filter(|_| is_metal).and_then(elements::weighing)));
        let mut bodies = Bodies { time: self.time, ..Bodies::default() };
        bodies.populations =
            elements::names(symbols).into_iter().map(|it| Population::new(it, Default::default())).collect();
        let usual =
            |kind: &AtomType| kind.mass.or_else(|| elements::mass(kind.symbol.as_deref().filter(|_| is_metal)?));
        let (masses, mut lacks_masses) = (Vec::from_iter(self.types.iter().map(usual)), false);
        for atom in &self.atoms {
            let mass = atom.mass.or(masses[usize::from(atom.kind)]);
            lacks_masses |= mass.is_none();
            bodies.push(mass.unwrap_or(1.0), atom.position, atom.velocity, atom.kind);
        }
        bodies.ids = Some(self.atoms.iter().map(|atom| atom.id).collect());
        let notice = "some atoms have no mass or element, and weigh 1 unless an embedded-atom potential says otherwise";
        self.notices.extend((lacks_masses && is_metal).then(|| notice.into()));
        let file = ParticleFile { bodies, format: format.into(), notices: self.notices, ..ParticleFile::default() };
        let mut contents = Contents::new(file, clue);
        if self.domain.is_some_and(|domain| !domain.is_sound()) {
            return Err(Problem::at("box", "it is flat, or its size is not from 1e-6 to 1e9"));
        }
        self.domain.iter().for_each(|domain| domain.store(&mut contents.columns));
        Ok(contents)
    }
}

/// The frame that `--epoch` names, of those that `next` reads: `first`, `last`, or one by its place from 1.
fn chosen_frame(
    input: &InputFile,
    options: &ReadOptions,
    next: fn(&mut Cursor) -> Result<Option<Frame>, Problem>,
) -> Result<Frame, Problem> {
    let wanted = match options.epoch.as_deref() {
        None | Some("first") => Some(1),
        Some("last") => None,
        Some(other) => Some(other.parse().ok().filter(|&place: &u64| place > 0).ok_or_else(|| {
            Problem::at("--epoch", "a frame of atoms is `first`, `last`, or its place in the file, from 1")
        })?),
    };
    let (mut cursor, mut frame, mut count) = (Cursor::of(input), Frame::default(), 0);
    while Some(count) != wanted
        && let Some(read) = next(&mut cursor)?
    {
        (frame, count) = (read, count + 1);
    }
    if wanted.is_some_and(|wanted| count < wanted) {
        return Err(Problem::at("--epoch", format!("the file ends after frame {count}")));
    }
    let notice = "more frames follow the first, which is used; `--epoch last` or `--epoch 2` takes another";
    frame.notices.extend((options.epoch.is_none() && cursor.has_more()).then(|| notice.into()));
    Ok(frame)
}

/// The box of bodies that are to be written as atoms.
fn domain_for(bodies: &Bodies, writing: &Writing) -> Result<Domain, Problem> {
    if !bodies.units.is_atomic() {
        let problem =
            format!("this format is for atoms, and these bodies are in `{}` units; use .hdf5 or .csv", bodies.units);
        return Err(Problem::Unsupported(problem));
    }
    Ok(writing.domain.unwrap_or_else(|| Domain::around(&bodies.positions)))
}

/// Each population's element, or `X` for none, which is what ASE and OVITO call an unknown one.
fn symbols_of(bodies: &Bodies) -> Vec<&str> {
    bodies.populations.iter().map(|population| elements::in_name(&population.name).unwrap_or("X")).collect()
}
