//! A page's files, which are in its memory: those that the user gave it, and those that it has written.
//!
//! A file written under [`KEPT`] also goes into the browser's storage, and comes back after a reload. Any other is
//! handed to the user as a download.

use std::cell::RefCell;
use std::io::{self, Cursor};
use std::path::Path;
use std::sync::Arc;

use super::{Files, MemoryFiles};
use crate::page;

/// No file that the user drops can be in these, whose names no system allows.
pub const KEPT: &str = "<kept>";
pub const DOWNLOADS: &str = "<downloads>";

thread_local!(static FILES: RefCell<Arc<MemoryFiles>> = RefCell::default());

/// The files as they are now.
pub(super) fn files() -> Files {
    Files::Memory(FILES.with_borrow(Arc::clone))
}

pub fn insert(path: &Path, bytes: Vec<u8>) {
    FILES.with_borrow_mut(|files| Arc::make_mut(files).insert(path, bytes));
}

/// Lets go of the files that the user gave.
pub fn forget_given() {
    let is_own = |path: &Path| path.starts_with(KEPT) || path.starts_with(DOWNLOADS);
    FILES.with_borrow_mut(|files| Arc::make_mut(files).retain(is_own));
}

pub fn write_atomically<E: From<io::Error>>(
    path: &Path,
    write: impl FnOnce(&mut Cursor<Vec<u8>>) -> Result<(), E>,
) -> Result<(), E> {
    let mut file = Cursor::default();
    write(&mut file)?;
    let mut bytes = file.into_inner();
    if path.starts_with(KEPT) {
        page::keep(&path.to_string_lossy(), Some(&bytes));
    } else {
        page::download(&path.file_name().unwrap_or_default().to_string_lossy(), &bytes);
        // A scene may be saved into again. Of the rest only the name is needed, so that the next gets another.
        bytes = if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml")) { bytes } else { Vec::new() };
    }
    insert(path, bytes);
    Ok(())
}

pub fn rewrite(path: &Path, bytes: &[u8]) -> io::Result<()> {
    write_atomically(path, |file| io::Write::write_all(file, bytes))
}

pub fn remove(path: &Path) -> io::Result<()> {
    page::keep(&path.to_string_lossy(), None);
    FILES.with_borrow_mut(|files| Arc::make_mut(files).retain(|other| other != path));
    Ok(())
}

/// A folder exists once a file is in it.
pub fn make_folder(_: &Path) -> io::Result<()> {
    Ok(())
}

pub fn check_writable(_: &Path) -> io::Result<()> {
    Ok(())
}
