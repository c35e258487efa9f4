//! The one owner of a command's files: it knows every input and output, and checks them before any work starts.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::Failure;
use crate::files::check_writable;
use crate::formats;

/// The files that a command reads, and those that it has been asked to write.
pub struct Destinations {
    inputs: BTreeSet<PathBuf>,
    claimed: BTreeSet<PathBuf>,
}

/// One name for a file however it is reached, whether or not it exists yet.
fn identity(path: &Path) -> PathBuf {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let in_folder = || Some(folder.canonicalize().ok()?.join(path.file_name()?));
    let found = path.canonicalize().ok().or_else(in_folder).unwrap_or_else(|| path.to_owned());
    // Their usual file systems do not tell capitals from small letters.
    if cfg!(any(windows, target_os = "macos")) { found.to_string_lossy().to_lowercase().into() } else { found }
}

impl Destinations {
    pub fn sparing(inputs: impl IntoIterator<Item: AsRef<Path>>) -> Self {
        Self { inputs: inputs.into_iter().map(|path| identity(path.as_ref())).collect(), claimed: BTreeSet::new() }
    }

    pub fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.inputs.iter()
    }

    pub fn is_input(&self, path: &Path) -> bool {
        self.inputs.contains(&identity(path))
    }

    /// Refuses a path that is an input, or that another output has.
    pub fn reserve(&mut self, path: &Path) -> Result<(), Failure> {
        let why = match identity(path) {
            file if self.inputs.contains(&file) => "is an input, and an output never overwrites its input",
            file if self.claimed.contains(&file) => "is given for two outputs",
            file => {
                self.claimed.insert(file);
                return Ok(());
            }
        };
        Err(Failure::input(format!("{} {why}; choose another name", path.display())))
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
