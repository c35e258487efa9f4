//! The one door to files: those on the disk, or named bytes in memory, which is all that a browser has.

#[cfg(not(target_family = "wasm"))]
mod atomic;
mod bytes;
#[cfg(target_family = "wasm")]
pub(crate) mod in_page;
mod memory;
#[cfg(test)]
mod tests;

use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[cfg(not(target_family = "wasm"))]
pub(crate) use atomic::{
    check_writable, finish, make_folder, open_alone, remove, rewrite, temporary_beside, temporary_for, write_atomically,
};
pub(crate) use bytes::{FileBytes, FileReader};
#[cfg(target_family = "wasm")]
pub(crate) use in_page::{check_writable, make_folder, remove, rewrite, write_atomically};
use memory::MemoryFiles;

/// Where inputs are looked for. Clones share their bytes.
#[derive(Clone, Debug)]
pub(crate) enum Files {
    Disk,
    Memory(Arc<MemoryFiles>),
}

/// All that the program has: the disk, or what a page has been given and has kept.
impl Default for Files {
    fn default() -> Self {
        cfg_select! {
            target_family = "wasm" => in_page::files(),
            _ => Self::Disk,
        }
    }
}

impl Files {
    pub fn none() -> Self {
        Self::Memory(Arc::default())
    }

    /// Files with these names and contents. A name such as `output/snap_0` also makes its folder.
    #[cfg(test)]
    pub fn in_memory(files: impl IntoIterator<Item = (impl AsRef<Path>, Vec<u8>)>) -> Self {
        let mut memory = MemoryFiles::default();
        files.into_iter().for_each(|(path, bytes)| memory.insert(path.as_ref(), bytes));
        Self::Memory(Arc::new(memory))
    }

    pub fn exists(&self, path: &Path) -> bool {
        match self {
            Self::Disk => path.exists(),
            Self::Memory(_) => self.is_file(path) || self.is_folder(path),
        }
    }

    /// Whether it is a plain file, and not a folder, a pipe or a device.
    pub fn is_file(&self, path: &Path) -> bool {
        match self {
            Self::Disk => path.is_file(),
            Self::Memory(files) => files.get(path).is_some(),
        }
    }

    pub fn is_folder(&self, path: &Path) -> bool {
        match self {
            Self::Disk => path.is_dir(),
            Self::Memory(files) => files.list(path).next().is_some(),
        }
    }

    /// A name for `path` that does not depend on the working folder.
    pub fn absolute(&self, path: &Path) -> PathBuf {
        match self {
            Self::Disk => std::path::absolute(path).unwrap_or_else(|_| path.into()),
            Self::Memory(_) => path.into(),
        }
    }

    /// The files and folders in a folder, in no particular order.
    pub fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        match self {
            Self::Disk => Ok(folder.read_dir()?.flatten().map(|entry| entry.path()).collect()),
            Self::Memory(files) => Ok(distinct(files.list(folder))),
        }
    }

    /// The files and folders that a pattern such as `snap_*` names.
    pub fn matching(&self, pattern: &str) -> Result<Vec<PathBuf>, glob::PatternError> {
        match self {
            Self::Disk => Ok(glob::glob(pattern)?.flatten().collect()),
            Self::Memory(files) => files.matching(pattern).map(distinct),
        }
    }

    pub fn open(&self, path: &Path) -> io::Result<FileBytes> {
        match self {
            Self::Disk => FileBytes::on_disk(std::fs::File::open(path)?),
            Self::Memory(files) => files.get(path).map(FileBytes::Memory).ok_or(io::ErrorKind::NotFound.into()),
        }
    }

    pub fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.head(path, usize::MAX)
    }

    /// Up to `most` bytes from the start of a file.
    pub fn head(&self, path: &Path, most: usize) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.open(path)?.reader().take(most as u64).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// A nameless file that `fill` writes. It is on the disk if there is one, as it may be large.
    pub fn temporary<E: From<io::Error>>(
        &self,
        fill: impl FnOnce(&mut dyn Write) -> Result<(), E>,
    ) -> Result<FileBytes, E> {
        match self {
            Self::Disk => {
                let mut out = BufWriter::new(tempfile::tempfile()?);
                fill(&mut out)?;
                Ok(FileBytes::on_disk(out.into_inner().map_err(|error| error.into_error())?)?)
            }
            Self::Memory(_) => {
                let mut bytes = Vec::new();
                fill(&mut bytes)?;
                Ok(FileBytes::Memory(Arc::new(bytes)))
            }
        }
    }
}

fn distinct(paths: impl Iterator<Item = PathBuf>) -> Vec<PathBuf> {
    paths.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}
