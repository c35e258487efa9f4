//! The bytes of an input file, at any offset and from any thread.
//!
//! A gzipped file is first unpacked into a nameless temporary file, so that every reader sees
//! plain bytes of a known length, and can check a header's counts against that length.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::Problem;
use crate::files::{FileBytes, FileReader, Files};

/// Rows that one thread reads and decodes at a time: few enough to stay in its cache.
pub const BATCH: usize = 16_384;

/// The most that `packed` bytes may unpack to. Real particle data shrinks at most tenfold.
pub fn unpacking_limit(packed: u64) -> u64 {
    packed.saturating_mul(100).saturating_add(16 << 20)
}

pub const UNPACKING_LIMIT: &str = "the limit of 16 MiB plus 100 times its packed size";

#[derive(Clone)]
pub struct InputFile {
    files: Files,
    path: PathBuf,
    bytes: FileBytes,
    head: Vec<u8>,
    /// Where [`InputFile::reader`] and the head start.
    start: u64,
}

impl InputFile {
    pub fn open(files: &Files, path: &Path) -> Result<Self, Problem> {
        // Opening a named pipe would wait for its writer, so look first.
        if !files.is_file(path) && files.exists(path) {
            let what = if files.is_folder(path) { "a folder" } else { "a pipe or a device" };
            return Err(Problem::Unsupported(format!("this is {what}, and one particle file is needed here")));
        }
        let input = Self::of(files, path, files.open(path)?)?;
        if input.head.starts_with(&[0x1f, 0x8b, 8]) { Ok(Self::of(files, path, input.unpacked()?)?) } else { Ok(input) }
    }

    fn of(files: &Files, path: &Path, bytes: FileBytes) -> io::Result<Self> {
        let mut head = vec![0; bytes.len().min(1024) as usize];
        bytes.reader().read_exact(&mut head)?;
        Ok(Self { files: files.clone(), path: path.to_owned(), bytes, head, start: 0 })
    }

    /// The text from a later byte on, as if that were a file.
    pub fn starting_at(&self, start: u64) -> io::Result<Self> {
        Ok(Self { head: self.bytes(start, (self.len() - start).min(1024) as usize)?, start, ..self.clone() })
    }

    fn unpacked(&self) -> Result<FileBytes, Problem> {
        let mut decoder = flate2::read::MultiGzDecoder::new(self.reader());
        let (mut buffer, mut total) = (vec![0; 1 << 16], 0);
        self.files.temporary(|out| {
            loop {
                let read = decoder.read(&mut buffer);
                let packed = decoder.get_ref().offset();
                let damaged = |what: String| Problem::at(format!("gzip stream, near byte {packed}"), what);
                let count = read.map_err(|error| damaged(format!("it is cut short or damaged ({error})")))?;
                total += count as u64;
                if total > unpacking_limit(packed) {
                    return Err(damaged(format!(
                        "it unpacks past {UNPACKING_LIMIT}; unpack it yourself if it is sound"
                    )));
                }
                if count == 0 {
                    return Ok(());
                }
                out.write_all(&buffer[..count])?;
            }
        })
    }

    /// Where it is from, and so where its other parts are.
    pub fn files(&self) -> &Files {
        &self.files
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn len(&self) -> u64 {
        self.bytes.len()
    }

    /// The first kibibyte.
    pub fn head(&self) -> &[u8] {
        &self.head
    }

    /// The whole file, or what follows the place given to [`InputFile::starting_at`].
    pub fn reader(&self) -> FileReader {
        self.bytes.reader_from(self.start)
    }

    pub fn fill(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        self.bytes.reader_from(offset).read_exact(buffer)
    }

    pub fn bytes(&self, offset: u64, count: usize) -> io::Result<Vec<u8>> {
        let mut buffer = vec![0; count];
        self.fill(offset, &mut buffer).map(|()| buffer)
    }

    /// Fills `out`, on every core, from consecutive rows of `stride` bytes.
    pub fn decode_rows<T: Send>(
        &self,
        offset: u64,
        stride: usize,
        out: &mut [T],
        decode: impl Fn(&[u8]) -> T + Sync,
    ) -> io::Result<()> {
        out.par_chunks_mut(BATCH).enumerate().try_for_each_init(Vec::new, |buffer, (batch, out)| {
            buffer.resize(out.len() * stride, 0);
            self.fill(offset + (batch * BATCH) as u64 * stride as u64, buffer)?;
            out.iter_mut().zip(buffer.chunks_exact(stride)).for_each(|(value, row)| *value = decode(row));
            Ok(())
        })
    }
}
