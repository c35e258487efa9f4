//! A CSV file that gains a row at a time, so that it can be watched and outlives a crash.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use crate::cli::Failure;
use crate::files::{open_alone, write_atomically};

pub struct Table {
    path: PathBuf,
    header: String,
    file: File,
    /// What the file held, if it is a table of the same kind.
    old: String,
}

pub fn failed_write(path: &Path) -> impl Fn(io::Error) -> Failure {
    move |error| Failure::run(format!("{}: cannot write it: {error}", path.display()))
}

fn time_of(row: &str) -> Option<f64> {
    row.split(',').next()?.parse().ok()
}

impl Table {
    /// Takes the file for this run alone, and changes nothing in it yet. Only a run that may be resuming reads it.
    pub fn open(path: &Path, header: String, may_resume: bool) -> Result<Self, Failure> {
        let mut file = open_alone(path).map_err(|error| Failure::input(failed_write(path)(error)))?;
        let mut old = String::new();
        // An earlier release's log has fewer columns.
        let is_alike =
            |old: &str| old.lines().next().is_some_and(|first| first.contains(',') && header.starts_with(first));
        if !(may_resume && file.read_to_string(&mut old).is_ok() && is_alike(&old)) {
            old.clear();
        }
        // A crash may have left half a row.
        old.truncate(old.rfind('\n').map_or(0, |end| end + 1));
        Ok(Self { path: path.to_owned(), header, file, old })
    }

    /// The times of the rows that were there.
    pub fn old_times(&self) -> impl Iterator<Item = f64> {
        self.old.lines().filter_map(time_of)
    }

    /// Puts a copy of what was there beside the file, and returns its name.
    pub fn back_up(&self) -> Result<PathBuf, Failure> {
        let names = (1..).map(|number| self.path.with_extension(format!("earlier-{number}.csv")));
        let copy = { names }.find(|path| !path.exists()).unwrap_or_default();
        write_atomically(&copy, |out| out.write_all(self.old.as_bytes())).map_err(failed_write(&copy))?;
        Ok(copy)
    }

    /// Starts the table with the first of its old rows, for as long as `keeps` takes their times.
    pub fn begin(&mut self, keeps: impl Fn(f64) -> bool) -> Result<(), Failure> {
        let (old, commas) = (std::mem::take(&mut self.old), |row: &str| row.matches(',').count());
        let mut text = format!("{}\n", self.header);
        for row in old.lines().skip(1).take_while(|row| time_of(row).is_some_and(&keeps)) {
            text.extend([row, &",".repeat(commas(&self.header).saturating_sub(commas(row))), "\n"]);
        }
        // Rows that are already in place are not written again, so that a full disk cannot cost them.
        let same = text.bytes().zip(old.bytes()).take_while(|(new, old)| new == old).count();
        let mut rewrite = || {
            self.file.seek(io::SeekFrom::Start(same as u64))?;
            self.file.write_all(&text.as_bytes()[same..])?;
            self.file.set_len(text.len() as u64)
        };
        rewrite().map_err(failed_write(&self.path))
    }

    pub fn add(&mut self, row: &str) -> Result<(), Failure> {
        self.file.write_all(format!("{row}\n").as_bytes()).map_err(failed_write(&self.path))
    }

    /// Writes the file again if it has been deleted meanwhile.
    pub fn finish(&mut self) -> Result<(), Failure> {
        if self.path.exists() {
            return Ok(());
        }
        let rescued = self
            .file
            .rewind()
            .and_then(|()| write_atomically(&self.path, |out| io::copy(&mut self.file, out).map(drop)));
        rescued.map_err(failed_write(&self.path))
    }
}
