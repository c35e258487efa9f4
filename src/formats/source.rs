//! The bytes of an input file, at any offset and from any thread.
//!
//! A gzipped file is first unpacked into a nameless temporary file, so that every reader sees
//! plain bytes of a known length, and can check a header's counts against that length.

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::Problem;

/// Rows that one thread reads and decodes at a time: few enough to stay in its cache.
pub const BATCH: usize = 16_384;

/// The most that `packed` bytes may unpack to. Real particle data shrinks at most tenfold.
pub fn unpacking_limit(packed: u64) -> u64 {
    packed.saturating_mul(100).saturating_add(16 << 20)
}

pub const UNPACKING_LIMIT: &str = "the limit of 16 MiB plus 100 times its packed size";

#[derive(Clone)]
pub struct Source {
    path: PathBuf,
    file: Arc<File>,
    len: u64,
    head: Vec<u8>,
}

impl Source {
    pub fn open(path: &Path) -> Result<Self, Problem> {
        // Opening a named pipe would wait for its writer, so look first.
        let kind = std::fs::metadata(path)?.file_type();
        if !kind.is_file() {
            let what = if kind.is_dir() { "a folder" } else { "a pipe or a device" };
            return Err(Problem::Unsupported(format!("this is {what}, and one particle file is needed here")));
        }
        let source = Self::of(path, File::open(path)?)?;
        if source.head.starts_with(&[0x1f, 0x8b, 8]) { source.unpacked() } else { Ok(source) }
    }

    fn of(path: &Path, file: File) -> io::Result<Self> {
        let len = file.metadata()?.len();
        let mut source = Self { path: path.to_owned(), file: Arc::new(file), len, head: Vec::new() };
        source.head = source.bytes(0, len.min(1024) as usize)?;
        Ok(source)
    }

    /// A source of the same name whose bytes `fill` writes.
    pub fn rewritten(&self, fill: impl FnOnce(&mut dyn Write) -> Result<(), Problem>) -> Result<Self, Problem> {
        let mut out = BufWriter::new(tempfile::tempfile()?);
        fill(&mut out)?;
        Ok(Self::of(&self.path, out.into_inner().map_err(|error| error.into_error())?)?)
    }

    fn unpacked(&self) -> Result<Self, Problem> {
        let mut decoder = flate2::read::MultiGzDecoder::new(self.stream());
        let (mut buffer, mut total) = (vec![0; 1 << 16], 0);
        self.rewritten(|out| {
            loop {
                let read = decoder.read(&mut buffer);
                let packed = decoder.get_ref().offset;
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

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn len(&self) -> u64 {
        self.len
    }

    /// The first kibibyte.
    pub fn head(&self) -> &[u8] {
        &self.head
    }

    /// The whole file from its start.
    pub fn stream(&self) -> Stream {
        Stream { file: Arc::clone(&self.file), offset: 0 }
    }

    pub fn fill(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        Stream { file: Arc::clone(&self.file), offset }.read_exact(buffer)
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
            self.fill(offset + (batch * BATCH * stride) as u64, buffer)?;
            out.iter_mut().zip(buffer.chunks_exact(stride)).for_each(|(value, row)| *value = decode(row));
            Ok(())
        })
    }
}

/// A reader with a position of its own.
pub struct Stream {
    file: Arc<File>,
    offset: u64,
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        #[cfg(unix)]
        let count = std::os::unix::fs::FileExt::read_at(&*self.file, buffer, self.offset)?;
        #[cfg(windows)]
        let count = std::os::windows::fs::FileExt::seek_read(&*self.file, buffer, self.offset)?;
        self.offset += count as u64;
        Ok(count)
    }
}
