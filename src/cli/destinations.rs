//! Checking the files that a command will write, before it starts its work.

use std::path::{Path, PathBuf};

use super::Failure;
use crate::files::{check_writable, is_same_file};
use crate::formats;

/// The files that a command reads, and those that it has been asked to write.
pub struct Destinations {
    inputs: Vec<PathBuf>,
    claimed: Vec<PathBuf>,
}

impl Destinations {
    pub fn sparing(inputs: impl IntoIterator<Item: AsRef<Path>>) -> Self {
        Self { inputs: inputs.into_iter().map(|path| path.as_ref().to_owned()).collect(), claimed: Vec::new() }
    }

    pub fn is_input(&self, path: &Path) -> bool {
        path.exists() && self.inputs.iter().any(|input| is_same_file(input, path))
    }

    /// Refuses a path that is an input, or that another output has.
    pub fn reserve(&mut self, path: &Path) -> Result<(), Failure> {
        let refusal = |why: &str| Err(Failure::input(format!("{} {why}; choose another name", path.display())));
        let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        if self.is_input(path) {
            return refusal("is an input, and an output never overwrites its input");
        }
        if let Err(place) = self.claimed.binary_search(&absolute) {
            self.claimed.insert(place, absolute);
            return Ok(());
        }
        refusal("is given for two outputs")
    }

    /// As `reserve`, and refuses a path that cannot be written.
    pub fn claim(&mut self, path: &Path) -> Result<(), Failure> {
        self.reserve(path)?;
        check_writable(path).map_err(|error| Failure::input(format!("{}: cannot write it: {error}", path.display())))
    }

    /// Claims a particle file, and gives its format's usual extension.
    pub fn claim_snapshot(&mut self, path: &Path) -> Result<&'static str, Failure> {
        self.claim(path)?;
        Ok(formats::output_extension(path)?)
    }
}
