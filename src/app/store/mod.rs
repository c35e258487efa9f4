//! What the window keeps on disk, or in a browser's storage, between sittings.

mod bookmarks;
mod class_file;
mod notebook;
mod preferences;
mod screen;

use std::io;
use std::path::{Path, PathBuf};

pub use bookmarks::{Bookmark, BookmarkedRun, Bookmarks, Seen};
pub use class_file::{CLASS_EXTENSION, is_class};
pub use notebook::{Entry, Notebook, Reply, Score};
pub use preferences::{Preferences, TEXT_SIZES};
pub use screen::{Measurement, Screen, Section};

use crate::files::{self, Files};

/// A stored file that could not be read or written.
#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("cannot use {}: {source}", path.display())]
    Io { path: PathBuf, source: io::Error },
    #[error("{} is damaged: {problem}", path.display())]
    Damaged { path: PathBuf, problem: String },
    #[error("{} is from a newer Holmberg (format {version}); update to use it", path.display())]
    Newer { path: PathBuf, version: i64 },
}

impl StoreError {
    pub fn at(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Io { path: path.to_owned(), source }
    }
}

/// Where this user's files belong.
#[derive(Clone, Debug)]
pub struct Folders {
    pub preferences: PathBuf,
    pub bookmarks: PathBuf,
    pub notebooks: PathBuf,
    pub captures: PathBuf,
}

impl Folders {
    /// The platform's usual places, or the folder that `HOLMBERG_HOME` names.
    #[cfg(not(target_family = "wasm"))]
    pub fn of_user() -> Self {
        let usual = || {
            let project = directories::ProjectDirs::from("", "", "Holmberg")?;
            let user = directories::UserDirs::new()?;
            Some(Self {
                preferences: project.config_dir().join("preferences.toml"),
                bookmarks: project.data_dir().join("bookmarks"),
                notebooks: project.data_dir().join("notebooks"),
                captures: user.picture_dir().unwrap_or(user.home_dir()).join("Holmberg"),
            })
        };
        match std::env::var_os("HOLMBERG_HOME").filter(|home| !home.is_empty()) {
            Some(home) => Self::under(Path::new(&home)),
            None => usual().unwrap_or_else(|| Self::under(Path::new("Holmberg"))),
        }
    }

    #[cfg(target_family = "wasm")]
    pub fn of_page() -> Self {
        Self { captures: files::in_page::DOWNLOADS.into(), ..Self::under(Path::new(files::in_page::KEPT)) }
    }

    pub fn under(home: &Path) -> Self {
        let home = Files::default().absolute(home);
        Self {
            preferences: home.join("preferences.toml"),
            bookmarks: home.join("bookmarks"),
            notebooks: home.join("notebooks"),
            captures: home.join("captures"),
        }
    }
}

/// Where a stored file or folder is, for the user to read.
pub fn place_name(path: &Path) -> String {
    if super::IS_PAGE { "this browser".into() } else { path.display().to_string() }
}

/// A title as the start of a file's name.
fn stem_for(title: &str) -> String {
    let words: Vec<_> = title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { "holmberg".into() } else { words.join("-").to_lowercase().chars().take(56).collect() }
}

/// The first of `folder/stem-001.extension`, `-002` and so on that neither exists nor is `taken`.
/// It makes the folder.
pub fn unused_path(folder: &Path, title: &str, extension: &str, taken: &[&Path]) -> Result<PathBuf, StoreError> {
    files::make_folder(folder).map_err(StoreError::at(folder))?;
    let stem = stem_for(title);
    let numbered = |number: u64| folder.join(format!("{stem}-{number:03}.{extension}"));
    Ok((1..)
        .map(numbered)
        .find(|path| !Files::default().exists(path) && !taken.contains(&path.as_path()))
        .unwrap_or_default())
}

/// Reads a TOML file whose `version` is at most `newest`.
fn read_toml<T: serde::de::DeserializeOwned>(path: &Path, newest: i64) -> Result<T, StoreError> {
    parse_toml(&Files::default().read(path).map_err(StoreError::at(path))?, path, newest)
}

fn parse_toml<T: serde::de::DeserializeOwned>(bytes: &[u8], path: &Path, newest: i64) -> Result<T, StoreError> {
    let damaged = |error: toml::de::Error| StoreError::Damaged { path: path.into(), problem: error.message().into() };
    let text = crate::text::decode(bytes);
    let table: toml::Table = text.trim_start_matches('\u{feff}').parse().map_err(damaged)?;
    match table.get("version").and_then(toml::Value::as_integer) {
        Some(version) if version > newest => Err(StoreError::Newer { path: path.into(), version }),
        _ => table.try_into().map_err(damaged),
    }
}

fn write_toml(path: &Path, value: &impl serde::Serialize) -> Result<(), StoreError> {
    write_bytes(path, toml::to_string(value).map_err(io::Error::other).map_err(StoreError::at(path))?.as_bytes())
}

/// Writes `path` whole or not at all, after making its folder.
pub fn write_bytes(path: &Path, bytes: &[u8]) -> Result<(), StoreError> {
    let folder = path.parent().map_or(Ok(()), files::make_folder);
    let written = folder.and_then(|()| files::write_atomically(path, |file| io::Write::write_all(file, bytes)));
    written.map_err(StoreError::at(path))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_capture_never_takes_the_name_of_another() {
        let folder = tempfile::tempdir().unwrap();
        let captures = folder.path().join("new");
        let first = unused_path(&captures, "../The Mice (NGC 4676)", "png", &[]).unwrap();
        assert_eq!(first, captures.join("the-mice-ngc-4676-001.png"));
        write_bytes(&first, b"").unwrap();
        assert!(
            unused_path(&captures, "The Mice, NGC 4676", "png", &[]).unwrap().ends_with("the-mice-ngc-4676-002.png")
        );
    }
}
