//! The little of HDF5 that snapshots need. Only this file, `chunks` and `draft` know which crates provide it.
//!
//! A dataset's shape is only a claim, so an [`Array`] exists only once its storage has been found
//! in the file, and its unpacked size is within the limit.

use std::collections::HashMap;

use hdf5_pure::{AttrValue, Dataset, File, FormatError, Group, Layout};
use rayon::prelude::*;

use super::chunks::{self, Number};
use crate::formats::input::{BATCH, UNPACKING_LIMIT, unpacking_limit};
use crate::formats::{InputFile, Problem};
use crate::units::grouped;

impl hdf5_pure::Source for InputFile {
    fn len(&self) -> u64 {
        InputFile::len(self)
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<(), FormatError> {
        let end = offset.saturating_add(buffer.len() as u64);
        if end > InputFile::len(self) {
            return Err(FormatError::UnexpectedEof {
                expected: end as usize,
                available: InputFile::len(self) as usize,
            });
        }
        self.fill(offset, buffer).map_err(|error| FormatError::Source(error.to_string()))
    }
}

fn fault(place: &str, error: hdf5_pure::Error) -> Problem {
    let what = match error {
        hdf5_pure::Error::Format(FormatError::UnexpectedEof { expected: usize::MAX, .. }) => {
            "it is damaged, or is a soft link, which is not followed".to_owned()
        }
        hdf5_pure::Error::Format(FormatError::UnexpectedEof { expected, available }) => {
            format!("it needs {expected} bytes and there are {available}, so the file is truncated or damaged")
        }
        hdf5_pure::Error::Format(FormatError::UnsupportedFilter(filter)) => {
            format!("it is packed with HDF5 filter {filter}, which is not supported; `h5repack -f NONE` removes it")
        }
        other => {
            format!("it is damaged, or of a kind that is not supported and that `h5repack -l CONTI` may mend ({other})")
        }
    };
    Problem::at(place, what)
}

fn if_present<T>(found: Result<T, hdf5_pure::Error>) -> Result<Option<T>, hdf5_pure::Error> {
    use hdf5_pure::Error::{Format, NotADataset, NotAGroup};
    match found {
        Err(Format(FormatError::PathNotFound(_)) | NotAGroup(_) | NotADataset(_)) => Ok(None),
        found => found.map(Some),
    }
}

/// A group's numeric attributes, whatever their type, with scalars as lists of one.
pub type Attributes = HashMap<String, Vec<f64>>;

fn numeric(attributes: HashMap<String, AttrValue>) -> Attributes {
    let numbers = |value: AttrValue| {
        let integers = || Some(value.to_i64s()?.into_iter().map(|n| n as f64).collect());
        // SWIFT keeps its parameters as text.
        let text = || Some(vec![value.as_str()?.trim().parse().ok()?]);
        value.to_f64s().or_else(integers).or_else(text)
    };
    attributes.into_iter().filter_map(|(name, value)| Some((name, numbers(value)?))).collect()
}

/// An HDF5 file that is open for reading.
pub struct Store {
    input: InputFile,
    file: File,
    size: u64,
}

impl Store {
    pub fn open(input: &InputFile) -> Result<Self, Problem> {
        let file = File::from_source(input.clone()).map_err(|error| fault("HDF5 superblock", error))?;
        let (stated, size) = (file.superblock().eof_address, input.len());
        if stated > size {
            let [stated, size] = [stated, size].map(grouped);
            return Err(Problem::at(
                "HDF5 superblock",
                format!("it records {stated} bytes and there are {size}, so the file is truncated"),
            ));
        }
        Ok(Self { input: input.clone(), file, size })
    }

    /// Objects are looked up by name, as the crate cannot list a group that has a soft link, and SWIFT's root has.
    fn group(&self, name: &str) -> Result<Option<Group>, Problem> {
        if_present(self.file.group(name)).map_err(|error| fault(&format!("/{name}"), error))
    }

    pub fn has_group(&self, name: &str) -> Result<bool, Problem> {
        Ok(self.group(name)?.is_some())
    }

    /// The groups and datasets in a group, for a message; none if they cannot be listed.
    pub fn listing(&self, group: &str) -> Vec<String> {
        let found = self.file.group(group).into_iter();
        found.flat_map(|group| [group.groups(), group.datasets()]).flatten().flatten().collect()
    }

    /// None if there is no such group.
    pub fn attributes(&self, group: &str) -> Result<Attributes, Problem> {
        let Some(found) = self.group(group)? else { return Ok(Attributes::new()) };
        Ok(numeric(found.attrs().map_err(|error| fault(&format!("/{group}"), error))?))
    }

    /// `None` if there is no such dataset.
    pub fn array(&self, group: &str, name: &str) -> Result<Option<Array>, Problem> {
        let path = format!("/{group}/{name}");
        let failed = |error| fault(&path, error);
        let Some(dataset) = if_present(self.file.dataset(&path)).map_err(failed)? else { return Ok(None) };
        let (shape, element) = (dataset.shape().map_err(failed)?, dataset.element_size().map_err(failed)?);
        let bytes_in = |shape: &[u64]| shape.iter().fold(element.max(1), |bytes, &side| bytes.saturating_mul(side));
        let mut batch = 4 * BATCH as u64;
        let is_stored = match dataset.layout().map_err(failed)? {
            _ if shape.contains(&0) => true,
            Layout::Compact { size, .. } => bytes_in(&shape) <= size,
            Layout::Contiguous { address, size, .. } => {
                bytes_in(&shape) <= size && address.is_some_and(|start| start.saturating_add(size) <= self.size)
            }
            Layout::Chunked { chunk_shape, .. } => {
                if bytes_in(&shape).max(bytes_in(&chunk_shape)) > unpacking_limit(self.size) {
                    return Err(Problem::at(path, format!("its shape {shape:?} would unpack past {UNPACKING_LIMIT}")));
                }
                // Whole chunks at a time, so that none is unpacked twice.
                batch = batch.next_multiple_of(chunk_shape.first().map_or(1, |&rows| rows.max(1)));
                let needed = shape.iter().zip(&chunk_shape).map(|(side, chunk)| side.div_ceil((*chunk).max(1)));
                let chunks = dataset.chunks().map_err(failed)?;
                chunks.len() as u64 >= needed.product()
                    && chunks.iter().all(|chunk| chunk.address.saturating_add(chunk.storage_size) <= self.size)
            }
            _ => {
                return Err(Problem::at(
                    path,
                    "it is a virtual dataset; open one of the numbered parts that it refers to",
                ));
            }
        };
        if !is_stored {
            return Err(Problem::at(
                path,
                format!("its shape is {shape:?}, but the file does not hold that much data"),
            ));
        }
        Ok(Some(Array {
            input: self.input.clone(),
            dataset,
            path,
            shape,
            batch: usize::try_from(batch).unwrap_or(usize::MAX),
        }))
    }
}

/// A dataset whose data is known to be in the file.
pub struct Array {
    input: InputFile,
    dataset: Dataset,
    pub path: String,
    pub shape: Vec<u64>,
    batch: usize,
}

impl Array {
    pub fn rows(&self) -> u64 {
        self.shape.first().copied().unwrap_or(1)
    }

    /// The numbers in one row.
    pub fn width(&self) -> u64 {
        self.shape.iter().skip(1).fold(1, |width, &side| width.saturating_mul(side))
    }

    /// The first of these attributes that is a number.
    pub fn number(&self, names: &[&str]) -> Option<f64> {
        let attributes = numeric(self.dataset.attrs().ok()?);
        names.iter().find_map(|&name| attributes.get(name)?.first().copied())
    }

    /// The first of these attributes that is text.
    pub fn text(&self, names: &[&str]) -> Option<String> {
        let attributes = self.dataset.attrs().ok()?;
        names.iter().find_map(|&name| Some(attributes.get(name)?.as_str()?.to_owned()))
    }

    pub fn bytes(&self) -> Result<Vec<u8>, Problem> {
        self.dataset.read_raw().map_err(|error| fault(&self.path, error))
    }

    /// Fills `out` with an item from each row of numbers.
    pub fn read_reals<T: Send>(&self, out: &mut [T], item: impl Fn(&[f64]) -> T + Sync) -> Result<(), Problem> {
        self.read_rows(out, Dataset::read_f64_rows, item)
    }

    pub fn read_integers<T: Send>(&self, out: &mut [T], item: impl Fn(u64) -> T + Sync) -> Result<(), Problem> {
        self.read_rows(out, Dataset::read_u64_rows, |row| item(row[0]))
    }

    fn read_rows<N: Number, T: Send>(
        &self,
        out: &mut [T],
        read: fn(&Dataset, u64, u64) -> Result<Vec<N>, hdf5_pure::Error>,
        item: impl Fn(&[N]) -> T + Sync,
    ) -> Result<(), Problem> {
        let width = self.width().max(1) as usize;
        if chunks::are_needed(&self.dataset) {
            let numbers = chunks::read(&self.input, &self.dataset, [out.len(), width]).map_err(|cause| {
                let filters = self.dataset.filters();
                Problem::at(&self.path, format!("it is damaged, or packed with HDF5 filters {filters:?} that `h5repack -f NONE` must remove ({cause})"))
            })?;
            out.iter_mut().zip(numbers.chunks_exact(width)).for_each(|(value, row)| *value = item(row));
            return Ok(());
        }
        out.par_chunks_mut(self.batch).enumerate().try_for_each(|(batch, out)| {
            let numbers = read(&self.dataset, (batch * self.batch) as u64, out.len() as u64);
            let numbers = numbers.map_err(|error| fault(&self.path, error))?;
            if numbers.len() != out.len() * width {
                return Err(Problem::at(&self.path, "it does not hold one plain number in each cell"));
            }
            out.iter_mut().zip(numbers.chunks_exact(width)).for_each(|(value, row)| *value = item(row));
            Ok(())
        })
    }
}
