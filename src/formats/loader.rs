//! Reading a particle file: finding its format, and the steps that follow whatever that is.

use std::path::Path;

use super::columns::is_in_files;
use super::parameters::Parameters;
use super::{
    Contents, FORMATS, FileError, Format, Frames, InputFile, ParticleFile, Problem, ReadOptions, Stamp, parts,
};
use crate::columns::{Column, Columns, IN_FILES};
use crate::files::Files;
use crate::units::Cosmology;

/// Where particle files are looked for, and the columns that they are searched for.
#[derive(Clone, Debug)]
pub(crate) struct Loader {
    pub files: Files,
    pub wanted: &'static [&'static Column],
}

/// A file's raw numbers, even if their units are not known.
pub(crate) struct Inspection {
    pub file: ParticleFile,
    pub columns: Columns,
    pub cosmology: Option<Cosmology>,
    /// Why the units are ambiguous, if they are.
    pub doubt: Option<FileError>,
}

impl Default for Loader {
    fn default() -> Self {
        Self { files: Files::default(), wanted: IN_FILES }
    }
}

impl Loader {
    /// Reads the bodies, and each wanted column that any of them has: in their order and units, and zero for the rest.
    pub fn read(&self, path: &Path, options: &ReadOptions) -> Result<(ParticleFile, Columns), FileError> {
        self.load(path, options).map(|Inspection { file, columns, .. }| (file, columns))
    }

    /// As `read`, with all that was found out.
    pub fn load(&self, path: &Path, options: &ReadOptions) -> Result<Inspection, FileError> {
        // The helper has the page's files, which a link's loader has not.
        #[cfg(target_family = "wasm")]
        if self.files.exists(path)
            && let Some(outcome) = super::in_helper::load(path, options)
        {
            return outcome;
        }
        let mut inspection = self.inspect(path, options)?;
        inspection.doubt.take().map_or(Ok(inspection), Err)
    }

    /// As `load`, but ambiguous units are no error.
    pub fn inspect(&self, path: &Path, options: &ReadOptions) -> Result<Inspection, FileError> {
        self.inspect_opened(path, options, || self.open(path))
    }

    /// The frames of a file of atoms that has several.
    pub fn frames(&self, path: &Path) -> Result<Option<Frames>, FileError> {
        InputFile::open(&self.files, path).and_then(Frames::find).map_err(|problem| problem.in_file(path))
    }

    /// As `load`, for one of those frames.
    pub fn load_frame(
        &self,
        path: &Path,
        frames: &Frames,
        frame: usize,
        options: &ReadOptions,
    ) -> Result<Inspection, FileError> {
        let options = ReadOptions { epoch: Some("first".into()), ..options.clone() };
        self.inspect_opened(path, &options, || Ok((frames.from(frame)?, frames.format)))
            .map_err(|error| error.in_frame(frame))
    }

    fn inspect_opened(
        &self,
        path: &Path,
        options: &ReadOptions,
        open: impl FnOnce() -> Result<(InputFile, &'static Format), Problem>,
    ) -> Result<Inspection, FileError> {
        let parameters = options.params.as_deref().map(|path| Parameters::read(&self.files, path)).transpose()?;
        let wanted: Vec<_> = self.wanted.iter().copied().filter(|column| is_in_files(column)).collect();
        let read = || {
            let (input, format) = open()?;
            let mut contents = (format.read)(&input, options, &wanted)?;
            super::gas::tidy(&mut contents.columns, &mut contents.file.notices);
            contents.check()?;
            if contents.file.parts.is_empty() {
                contents.file.parts.push(input.path().to_owned());
            }
            let doubt = contents.settle(options, parameters.as_ref()).map(|problem| problem.in_file(path));
            let Contents { file, columns, expansion, .. } = contents;
            let cosmology = expansion.cosmology(file.bodies.time).filter(|_| file.cosmological);
            Ok(Inspection { file, columns, cosmology, doubt })
        };
        read().map_err(|problem: Problem| problem.in_file(path))
    }

    /// Reads only as much of a snapshot as places it in a series.
    pub fn stamp(&self, path: &Path) -> Result<Stamp, FileError> {
        self.open(path).and_then(|(input, format)| (format.stamp)(&input)).map_err(|problem| problem.in_file(path))
    }

    fn open(&self, path: &Path) -> Result<(InputFile, &'static Format), Problem> {
        let input = InputFile::open(&self.files, &parts::path_or_first_part(&self.files, path))?;
        let format = FORMATS.iter().find(|format| (format.recognizes)(&input));
        let format = format.ok_or_else(|| Problem::unrecognized(input.head()))?;
        Ok((input, format))
    }
}
