//! The record beside an unfinished film, `NAME.resume`, which says what film it is and how far it has got.

use std::fs::File;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::CaptureError;
use crate::files::open_alone;

const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Progress {
    pub version: u32,
    /// A checksum of all that decides the frames.
    pub film: u32,
    pub adapter: String,
    /// The number of a video's first frame, and how many it has.
    pub first: u64,
    pub frames: u64,
    /// Whether they are in `STEM.unfinished.EXT`, since an older film has the name.
    pub is_beside: bool,
    /// Whether that file is known to end with its last whole frame.
    pub is_clean: bool,
}

impl Progress {
    pub fn new(film: u32, adapter: String) -> Self {
        Self { version: VERSION, film, adapter, first: 0, frames: 0, is_beside: false, is_clean: true }
    }

    pub fn next(&self) -> u64 {
        self.first.saturating_add(self.frames)
    }
}

/// The record's file, which one render holds at a time.
pub(super) struct ProgressFile {
    path: PathBuf,
    file: Option<File>,
    /// If not, the file goes when this does.
    pub is_needed: bool,
}

impl ProgressFile {
    /// With the record that was there, if any.
    pub fn open(film: &Path) -> Result<(Self, Option<Progress>), CaptureError> {
        let path = film.with_added_extension("resume");
        let file =
            open_alone(&path).map_err(|error| CaptureError::Refused(CaptureError::writing(film)(error).to_string()))?;
        let found = serde_json::from_reader::<_, Progress>(&file).ok().filter(|found| found.version == VERSION);
        Ok((Self { path, file: Some(file), is_needed: found.is_some() }, found))
    }

    pub fn written_at(&self) -> Option<SystemTime> {
        self.file.as_ref()?.metadata().ok()?.modified().ok()
    }

    /// It is padded and written in place, so that it keeps its lock and a full disk cannot stop it.
    pub fn write(&mut self, progress: &Progress) -> Result<(), CaptureError> {
        let text = serde_json::to_string(progress).unwrap_or_default();
        let written = self
            .file
            .iter_mut()
            .try_for_each(|file| file.rewind().and_then(|()| file.write_all(format!("{text:511}\n").as_bytes())));
        self.is_needed = true;
        written.map_err(CaptureError::writing(&self.path))
    }
}

impl Drop for ProgressFile {
    fn drop(&mut self) {
        // Windows removes no file that is open.
        self.file = None;
        if !self.is_needed {
            let _ = std::fs::remove_file(&self.path);
        }
    }
}

#[test]
fn the_first_format_is_still_read() {
    let folder = tempfile::tempdir().unwrap();
    let record =
        r#"{"version":1,"film":7,"adapter":"A (Vulkan)","first":2,"frames":5,"is_beside":true,"is_clean":false}"#;
    std::fs::write(folder.path().join("a.mp4.resume"), record).unwrap();
    let found = ProgressFile::open(&folder.path().join("a.mp4")).unwrap().1.unwrap();
    assert_eq!(
        found,
        Progress { first: 2, frames: 5, is_beside: true, is_clean: false, ..Progress::new(7, "A (Vulkan)".into()) }
    );
}
