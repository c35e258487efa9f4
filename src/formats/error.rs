//! Why a particle file could not be read or written.

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

/// A file that could not be read or written, with the place and the cause.
#[derive(Debug, thiserror::Error)]
#[error("{}: {problem}", path.display())]
pub struct FileError {
    path: PathBuf,
    problem: Problem,
}

impl FileError {
    /// For an ambiguous file, the option that settles it.
    pub(crate) fn remedy(&self) -> Option<&Remedy> {
        match &self.problem {
            Problem::Ambiguous { remedy, .. } => Some(remedy),
            _ => None,
        }
    }

    #[cfg(target_family = "wasm")]
    pub(super) fn into_problem(self) -> (PathBuf, Problem) {
        (self.path, self.problem)
    }

    /// For a fault whose line is counted from the start of a frame.
    pub(super) fn in_frame(self, frame: usize) -> Self {
        Problem::at(format!("frame {}", frame + 1), self.problem).in_file(&self.path)
    }

    /// Whether the disk failed a write, as opposed to the input or the request being at fault.
    pub fn is_failed_write(&self) -> bool {
        matches!(self.problem, Problem::Write(_))
    }
}

/// The read option that settles an ambiguous file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Remedy {
    /// `units`, `columns` or `epoch`.
    pub option: &'static str,
    /// Values worth trying, the likeliest first.
    pub choices: Vec<String>,
}

impl Display for Remedy {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let flags: Vec<String> = self.choices.iter().map(|choice| flag(self.option, choice)).collect();
        f.write_str(&flags.join(" or "))
    }
}

/// A flag and its value as they would be typed into a shell.
pub(super) fn flag(option: &str, value: impl Display) -> String {
    let value = value.to_string();
    if value.contains(' ') { format!("--{option} \"{value}\"") } else { format!("--{option} {value}") }
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Problem {
    #[error("cannot read it: {0}")]
    Read(#[from] io::Error),
    #[error("cannot write it: {0}")]
    Write(io::Error),
    #[error("{place}: {what}")]
    Damaged { place: String, what: String },
    #[error("{0}")]
    Unsupported(String),
    #[error("{cause}; settle it with {remedy}")]
    Ambiguous { cause: String, remedy: Remedy },
    #[error("in its part {0}")]
    InPart(Box<FileError>),
}

impl Problem {
    pub fn at(place: impl Display, what: impl Display) -> Self {
        Self::Damaged { place: place.to_string(), what: what.to_string() }
    }

    pub fn at_line(line: usize, what: impl Display) -> Self {
        Self::at(format!("line {line}"), what)
    }

    pub fn ambiguous(cause: impl Display, option: &'static str, choices: impl IntoIterator<Item: Display>) -> Self {
        let choices = choices.into_iter().map(|choice| choice.to_string()).collect();
        Self::Ambiguous { cause: cause.to_string(), remedy: Remedy { option, choices } }
    }

    /// For a file that no format claims.
    pub fn unrecognized(head: &[u8]) -> Self {
        Self::Unsupported(String::from(match head {
            [] => "the file is empty",
            [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..] => {
                "this is a spreadsheet or a zip archive; save it as CSV, or unpack it"
            }
            [b'B', b'Z', b'h', ..] | [0xfd, b'7', b'z', ..] | [0x28, 0xb5, 0x2f, 0xfd, ..] => {
                "this is packed with something other than gzip; unpack it first"
            }
            [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => {
                "this is a NumPy array; save it as a table with `numpy.savetxt`"
            }
            [b'P', b'A', b'R', b'1', ..] => "this is a Parquet table; save it as CSV or FITS",
            [0x92, 0x09 | 0x0b, ..] => {
                "this is a binary NEMO snapshot; make it a table with `snapprint options=m,x,y,z,vx,vy,vz`"
            }
            _ => "its first record is not that of a GADGET, HDF5, TIPSY or FITS file, and it is not a table of text",
        }))
    }

    pub fn in_file(self, path: &Path) -> FileError {
        FileError { path: path.to_owned(), problem: self }
    }

    /// Blames `part`, unless that is the file that the message will name anyway.
    pub fn in_part(self, part: &Path, opened: &Path) -> Self {
        if part == opened { self } else { Self::InPart(Box::new(self.in_file(part))) }
    }

    /// `?` takes every I/O error for a failed read, so writers correct that once, at the end.
    pub fn while_writing(self) -> Self {
        match self {
            Self::Read(error) => Self::Write(error),
            other => other,
        }
    }
}
