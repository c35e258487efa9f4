//! Particle files: read by what they contain, and written by their extension.
//!
//! A reader returns raw numbers and what the file says about its units. Checking the values and
//! settling the units happen once, in `loader`, for every format. To add a format, write a file with its
//! `FORMAT` and name it in `formats!` below.

mod atoms;
mod binary;
mod cluster;
mod columns;
mod contents;
mod error;
mod expansion;
mod gadget_types;
mod gas;
mod guess_units;
#[cfg(target_family = "wasm")]
pub(crate) mod in_helper;
mod input;
mod loader;
mod parameters;
mod parts;
mod periodic;
#[cfg(test)]
pub(crate) mod tests;

use std::io::Write;
use std::path::{Path, PathBuf};

use glam::DVec3;

use crate::bodies::{Bodies, Population};
use crate::columns::{Column, Columns};
use crate::domain::Domain;
use crate::files::{Files, write_atomically};
use crate::settings::SimulationSettings;
use crate::units::Units;
pub(crate) use atoms::frames::Frames;
pub(crate) use cluster::{ClusterRun, Code};
use columns::OutputColumns;
pub(crate) use columns::convert_columns;
use contents::Contents;
pub use error::FileError;
use error::Problem;
pub(crate) use error::Remedy;
pub use gadget_types::{roomy_box, type_name};
pub(crate) use guess_units::describe_units;
use input::InputFile;
pub(crate) use loader::{Inspection, Loader};
pub(crate) use periodic::PeriodicBox;
pub(crate) use table::text_cell;

macro_rules! formats {
    ($($module:ident),* ; $($of_atoms:ident),* ; $last:ident) => {
        $(mod $module;)*
        mod $last;

        /// Every format, in the order in which they are asked whether a file is theirs.
        const FORMATS: &[&Format] = &[$(&$module::FORMAT,)* $(&atoms::$of_atoms::FORMAT,)* &$last::FORMAT];
    };
}

formats!(hdf5, fits, gadget, tipsy, nemo; data, dump, xyz; table);

/// One family of files.
struct Format {
    /// Whether the file starts as one of these does. A damaged file should still be recognised.
    recognizes: fn(&InputFile) -> bool,
    /// Reads the bodies, and those of the wanted columns that the file has.
    read: Reader,
    /// What the header says, without reading the bodies.
    stamp: fn(&InputFile) -> Result<Stamp, Problem>,
    /// `None` for a format that is only read.
    writer: Option<Writer>,
}

type Reader = fn(&InputFile, &ReadOptions, &[&'static Column]) -> Result<Contents, Problem>;
type Encode = fn(&mut dyn Write, &Bodies, &OutputColumns, &Writing) -> Result<Vec<String>, Problem>;

struct Writer {
    /// The extensions that ask for this format as output, the usual one first.
    extensions: &'static [&'static str],
    /// Returns a notice of each thing that the format could not hold.
    write: Encode,
}

impl Writer {
    fn encode(
        &self,
        out: &mut dyn Write,
        bodies: &Bodies,
        columns: &Columns,
        writing: &Writing,
    ) -> Result<Vec<String>, Problem> {
        let writing = &Writing { domain: Domain::of(columns), ..*writing };
        let columns = columns::for_output(columns, &writing.options, bodies.len())?;
        let mut notices = (self.write)(out, bodies, &columns, writing)?;
        if self.extensions[0] != "hdf5" && bodies.has_rigid_galaxies() {
            notices.push(format!(
                "a .{} file cannot hold rigid galaxies, so they will read back as loose masses; .hdf5 keeps them",
                self.extensions[0]
            ));
        }
        if bodies.units.is_atomic() && ["gadget", "tipsy"].contains(&self.extensions[0]) {
            notices.push(format!("this format has no units for atoms, so read it back with --units {}", bodies.units));
        }
        if writing.domain.is_some() && ["csv", "gadget", "tipsy"].contains(&self.extensions[0]) {
            notices.push(format!(
                "a .{} file has no place for the box; .data, .extxyz and .hdf5 keep it",
                self.extensions[0]
            ));
        }
        Ok(notices)
    }
}

/// What the user knows about a file that the file itself may not say.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(target_family = "wasm", derive(serde::Serialize, serde::Deserialize))]
pub struct ReadOptions {
    /// The units that the file's numbers are in.
    pub units: Option<Units>,
    /// What a table's columns hold, such as `id,mass,x,y,z,vx,vy,vz,skip`.
    pub columns: Option<String>,
    /// The rows to take from a table of many epochs: a value of its time column, `first`, `last` or `all`.
    pub epoch: Option<String>,
    /// A parameter file that gives units, softenings and the end time.
    pub params: Option<PathBuf>,
}

/// The bodies in a particle file, and whatever else it says about running them.
#[derive(Clone, Debug, Default)]
#[cfg_attr(target_family = "wasm", derive(serde::Serialize, serde::Deserialize))]
pub struct ParticleFile {
    /// The file's raw numbers, in its own order.
    pub bodies: Bodies,
    /// The format that was found, such as `gadget-1`.
    pub format: String,
    /// Every guess and warning, for the user to see.
    pub notices: Vec<String>,
    /// The softening length of the populations that have none of their own.
    pub softening: Option<f64>,
    /// The time step of the run that wrote the file.
    pub dt: Option<f64>,
    /// The time at which the run is meant to end.
    pub end_time: Option<f64>,
    /// The scene that Holmberg was running when it wrote the file, as TOML.
    pub scene: Option<String>,
    /// The checkpoint from which that run carries on.
    pub restart: Option<Vec<u8>>,
    /// How a table's columns were read, as [`ReadOptions::columns`] would spell it.
    pub columns: Option<String>,
    /// Every file that was read.
    pub parts: Vec<PathBuf>,
    /// The side of the periodic box that the bodies fill.
    pub periodic_box: Option<f64>,
    /// Whether positions are comoving and the time is a scale factor.
    pub cosmological: bool,
}

/// What a snapshot holds beside its bodies. A format keeps as much of it as it can.
#[derive(Clone, Copy, Debug, Default)]
pub struct WriteOptions<'a> {
    /// Each body's acceleration and potential.
    pub forces: Option<(&'a [DVec3], &'a [f64])>,
    /// The settings that give the softening lengths and the time step.
    pub settings: Option<&'a SimulationSettings>,
    /// The scene, as TOML.
    pub scene: Option<&'a str>,
    /// The checkpoint from which the run carries on.
    pub restart: Option<&'a [u8]>,
}

impl WriteOptions<'_> {
    fn softening_of(&self, population: &Population) -> Option<f64> {
        self.settings.map(|settings| settings.softening_of(population)).or(population.softening)
    }
}

/// The public options, and how the file is laid out for another tool.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Writing<'a> {
    pub options: WriteOptions<'a>,
    /// The side of a box from the origin, which the bodies have been moved into.
    pub box_side: Option<f64>,
    /// Whether every body is of GADGET's type 1, the only one that SWIFT takes for plain collisionless bodies.
    pub is_one_type: bool,
    /// The box of atoms, which is taken from their columns.
    pub domain: Option<Domain>,
}

impl<'a> From<&WriteOptions<'a>> for Writing<'a> {
    fn from(options: &WriteOptions<'a>) -> Self {
        Self { options: *options, ..Self::default() }
    }
}

/// Where a snapshot stands in a series.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Stamp {
    /// Tables have none.
    pub time: Option<f64>,
    /// Whether it is a part, other than the first, of a multi-file set.
    pub is_later_part: bool,
    /// If the run is cosmological.
    pub scale_factor: Option<f64>,
}

/// Reads a particle file of any format. Any part of a multi-file set opens the whole.
pub fn read(path: &Path, options: &ReadOptions) -> Result<ParticleFile, FileError> {
    Loader { files: Files::default(), wanted: &[] }.read(path, options).map(|(file, _)| file)
}

/// Writes `bodies`, whole or not at all, in the format that the extension names.
///
/// Returns a notice of each thing that the format could not hold.
pub fn write(path: &Path, bodies: &Bodies, options: &WriteOptions) -> Result<Vec<String>, FileError> {
    write_columns(path, bodies, &Columns::default(), options)
}

/// As [`write()`], with each per-body column that has headings.
pub(crate) fn write_columns<'a>(
    path: &Path,
    bodies: &Bodies,
    columns: &Columns,
    writing: impl Into<Writing<'a>>,
) -> Result<Vec<String>, FileError> {
    let (format, writing) = (output_format(path)?, writing.into());
    let mut notices = Vec::new();
    let written = write_atomically(path, |out| format.encode(out, bodies, columns, &writing).map(|all| notices = all));
    written.map(|()| notices).map_err(|problem| problem.while_writing().in_file(path))
}

/// As [`write_columns`], but into `out`. `name` picks the format, and is what errors call the file.
#[cfg(test)]
pub(crate) fn write_to(
    out: &mut dyn Write,
    name: &Path,
    bodies: &Bodies,
    columns: &Columns,
    options: &WriteOptions,
) -> Result<Vec<String>, FileError> {
    output_format(name)?
        .encode(out, bodies, columns, &options.into())
        .map_err(|problem| problem.while_writing().in_file(name))
}

/// The extension of each format that any bodies can be written in.
pub fn output_extensions() -> Vec<&'static str> {
    writers().map(|writer| writer.extensions[0]).filter(|extension| !ATOM_EXTENSIONS.contains(extension)).collect()
}

/// Those that are for atoms alone.
pub(crate) const ATOM_EXTENSIONS: [&str; 3] = ["data", "dump", "extxyz"];

/// The usual extension of the format that `path` would be written in.
pub(crate) fn output_extension(path: &Path) -> Result<&'static str, FileError> {
    output_format(path).map(|format| format.extensions[0])
}

fn writers() -> impl Iterator<Item = &'static Writer> {
    FORMATS.iter().filter_map(|format| format.writer.as_ref())
}

fn output_format(path: &Path) -> Result<&'static Writer, FileError> {
    let extension = path.extension().unwrap_or_default();
    let named = writers().find(|format| format.extensions.iter().any(|e| extension.eq_ignore_ascii_case(e)));
    named.ok_or_else(|| {
        let [known, of_atoms] = [output_extensions().join(", ."), ATOM_EXTENSIONS.join(", .")];
        Problem::Unsupported(format!("the extension picks the format; use one of .{known}, or for atoms .{of_atoms}"))
            .in_file(path)
    })
}
