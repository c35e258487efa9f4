//! The bytes of an open file, at any offset and from any thread.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::sync::Arc;

/// An open file. Clones share it.
#[derive(Clone)]
pub(crate) enum FileBytes {
    Disk { file: Arc<File>, len: u64 },
    Memory(Arc<Vec<u8>>),
}

impl FileBytes {
    pub(super) fn on_disk(file: File) -> io::Result<Self> {
        Ok(Self::Disk { len: file.metadata()?.len(), file: Arc::new(file) })
    }

    pub fn len(&self) -> u64 {
        match self {
            Self::Disk { len, .. } => *len,
            Self::Memory(bytes) => bytes.len() as u64,
        }
    }

    /// The whole file from its start.
    pub fn reader(&self) -> FileReader {
        self.reader_from(0)
    }

    pub fn reader_from(&self, offset: u64) -> FileReader {
        FileReader { bytes: self.clone(), offset }
    }
}

/// A reader with a position of its own.
pub(crate) struct FileReader {
    bytes: FileBytes,
    offset: u64,
}

impl FileReader {
    pub fn offset(&self) -> u64 {
        self.offset
    }
}

impl Read for FileReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = match &self.bytes {
            FileBytes::Disk { file, .. } => read_at(file, buffer, self.offset)?,
            FileBytes::Memory(bytes) => (&bytes[self.offset.min(bytes.len() as u64) as usize..]).read(buffer)?,
        };
        let percent = |offset: u64| 100 * offset / self.bytes.len().max(1);
        if count > 0 && percent(self.offset + count as u64) > percent(self.offset) {
            crate::helper::report(0.01 * percent(self.offset) as f64);
        }
        self.offset += count as u64;
        Ok(count)
    }
}

impl Seek for FileReader {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let offset = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::Current(change) => self.offset.checked_add_signed(change),
            SeekFrom::End(change) => self.bytes.len().checked_add_signed(change),
        };
        self.offset = offset.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.offset)
    }
}

#[cfg(unix)]
fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    std::os::unix::fs::FileExt::read_at(file, buffer, offset)
}

#[cfg(windows)]
fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    std::os::windows::fs::FileExt::seek_read(file, buffer, offset)
}

/// A browser has no disk, so no file was opened.
#[cfg(not(any(unix, windows)))]
fn read_at(_: &File, _: &mut [u8], _: u64) -> io::Result<usize> {
    Err(io::ErrorKind::Unsupported.into())
}
