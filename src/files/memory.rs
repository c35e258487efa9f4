//! Named bytes that stand in for a disk.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use glob::{MatchOptions, Pattern, PatternError};

/// Files by their paths. A folder exists if a file is in it.
#[derive(Clone, Default)]
pub(crate) struct MemoryFiles(BTreeMap<PathBuf, Arc<Vec<u8>>>);

impl MemoryFiles {
    #[cfg(any(test, target_family = "wasm"))]
    pub fn insert(&mut self, path: &Path, bytes: Vec<u8>) {
        self.0.insert(normalized(path), Arc::new(bytes));
    }

    #[cfg(target_family = "wasm")]
    pub fn retain(&mut self, keep: impl Fn(&Path) -> bool) {
        self.0.retain(|path, _| keep(path));
    }

    pub fn get(&self, path: &Path) -> Option<Arc<Vec<u8>>> {
        self.0.get(&normalized(path)).cloned()
    }

    /// What is in `folder`. A subfolder comes once for each of its files.
    pub fn list(&self, folder: &Path) -> impl Iterator<Item = PathBuf> {
        let start = normalized(folder);
        let below = self.0.range(start.clone()..).map_while(move |(path, _)| path.strip_prefix(&start).ok());
        below.filter_map(move |rest| Some(folder.join(rest.components().next()?)))
    }

    /// The files and folders that match. A folder comes once for each of its files.
    pub fn matching(&self, pattern: &str) -> Result<impl Iterator<Item = PathBuf>, PatternError> {
        let pattern = Pattern::new(&normalized(Path::new(pattern)).to_string_lossy())?;
        let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
        let all = self.0.keys().flat_map(|path| path.ancestors()).filter(|path| path.file_name().is_some());
        Ok(all.filter(move |path| pattern.matches_path_with(path, options)).map(Path::to_owned))
    }
}

impl std::fmt::Debug for MemoryFiles {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_set().entries(self.0.keys()).finish()
    }
}

/// `path` without its `.` and `..`.
fn normalized(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if plain.file_name().is_some() => _ = plain.pop(),
            _ => plain.push(part),
        }
    }
    plain
}
