//! The index of a series of tables, which hold no times or units of their own.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::files::{Files, write_atomically};
use crate::units::Units;

pub const INDEX_ENDING: &str = ".series";

/// The times and units of a series whose format cannot hold them, in ParaView's `.series` form.
#[derive(Debug, Serialize, Deserialize)]
pub struct SeriesIndex {
    #[serde(rename = "file-series-version")]
    version: String,
    pub(super) units: Option<Units>,
    files: Vec<IndexEntry>,
}

#[derive(Debug, Serialize, Deserialize)]
struct IndexEntry {
    name: String,
    time: f64,
}

impl SeriesIndex {
    pub fn new(units: Units) -> Self {
        Self { version: "1.0".into(), units: Some(units), files: Vec::new() }
    }

    /// `snap_0003.csv` is listed in `snap.csv.series`.
    fn path_for(snapshot: &Path) -> Option<PathBuf> {
        let (stem, _) = snapshot.file_stem()?.to_str()?.rsplit_once('_')?;
        Some(snapshot.with_file_name(format!("{stem}.{}{INDEX_ENDING}", snapshot.extension()?.to_str()?)))
    }

    pub fn beside(files: &Files, snapshot: &Path) -> Option<Self> {
        serde_json::from_slice(&files.read(&Self::path_for(snapshot)?).ok()?).ok()
    }

    pub fn time_of(&self, snapshot: &Path) -> Option<f64> {
        let name = name_of(snapshot);
        self.files.iter().rfind(|entry| entry.name == name).map(|entry| entry.time)
    }

    pub fn add(&mut self, snapshot: &Path, time: f64) {
        self.files.push(IndexEntry { name: name_of(snapshot), time });
    }

    /// Leaves out the snapshots that are about to be written again.
    pub fn retain(&mut self, keep: impl Fn(&str) -> bool) {
        self.files.retain(|entry| keep(&entry.name));
    }

    /// Writes the index beside one of its snapshots.
    pub fn write_beside(&self, snapshot: &Path) -> io::Result<()> {
        let Some(path) = Self::path_for(snapshot) else { return Ok(()) };
        write_atomically(&path, |out| out.write_all(&serde_json::to_vec_pretty(self)?))
    }
}

pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
