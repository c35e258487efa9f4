//! A class as one file: a tar archive of `class.toml`, and of each bookmark's files as `001.toml`, `001.run1` and so on.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Bookmark, Bookmarks, StoreError, parse_toml, unused_path, write_bytes};
use crate::files::{self, FileBytes, Files};

pub const CLASS_EXTENSION: &str = "holmclass";
const VERSION: i64 = 1;
const INDEX: &str = "class.toml";
/// Past this many bytes, saved states are left out, and their runs are replayed. A file of twice the size is refused.
const LARGEST: usize = if crate::app::IS_PAGE { 200_000_000 } else { 1_000_000_000 };

#[derive(Serialize, Deserialize)]
struct Index {
    version: i64,
    name: String,
    bookmarks: usize,
}

pub fn is_class(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(CLASS_EXTENSION))
}

/// A bookmark's file within the archive.
fn member(number: usize, file: &Path) -> PathBuf {
    Path::new(&format!("{number:03}")).with_extension(file.extension().unwrap_or_default())
}

fn open(path: &Path) -> io::Result<FileBytes> {
    let file = Files::default().open(path)?;
    if file.len() > 2 * LARGEST as u64 {
        return Err(io::Error::other(format!("it is past the limit of {} MB", 2 * LARGEST / 1_000_000)));
    }
    Ok(file)
}

fn unpack(file: &FileBytes) -> io::Result<BTreeMap<PathBuf, Vec<u8>>> {
    let mut members = BTreeMap::new();
    for entry in tar::Archive::new(file.reader()).entries()? {
        let (mut entry, mut bytes) = (entry?, Vec::new());
        if entry.header().entry_type().is_file() && entry.read_to_end(&mut bytes)? as u64 != entry.size() {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        members.insert(entry.path()?.into_owned(), bytes);
    }
    Ok(members)
}

impl Bookmarks {
    /// Writes the open class. Returns how many saved states there was no room for.
    pub fn export(&self, path: &Path) -> Result<usize, StoreError> {
        let index = Index { version: VERSION, name: self.class.clone(), bookmarks: self.list.len() };
        let (mut size, mut left_out) = (0, 0);
        let written = files::write_atomically(path, |file| {
            let mut archive = tar::Builder::new(file);
            let mut add = |name: &Path, bytes: &[u8]| {
                let mut header = tar::Header::new_ustar();
                header.set_size(bytes.len() as u64);
                header.set_mode(0o644);
                archive.append_data(&mut header, name, bytes)
            };
            add(Path::new(INDEX), toml::to_string(&index).map_err(io::Error::other)?.as_bytes())?;
            for (bookmark, number) in self.list.iter().zip(1..) {
                let all = [(bookmark.path.clone(), false)].into_iter().chain(bookmark.companions());
                for (file, is_state) in all.filter(|(file, _)| Files::default().exists(file)) {
                    let bytes = Files::default().read(&file)?;
                    if is_state && size + bytes.len() > LARGEST {
                        left_out += 1;
                        continue;
                    }
                    size += bytes.len();
                    add(&member(number, &file), &bytes)?;
                }
            }
            archive.finish()
        });
        written.map(|()| left_out).map_err(StoreError::at(path))
    }

    /// Copies a class's bookmarks among these, unless they are there already. Returns the name that it has here.
    pub fn import(&self, path: &Path) -> Result<String, StoreError> {
        let damaged = |problem: String| StoreError::Damaged {
            path: path.into(),
            problem: format!("{problem}; export the class again"),
        };
        let file = open(path).map_err(StoreError::at(path))?;
        let members = unpack(&file).map_err(|error| damaged(format!("it is no whole class ({})", error.kind())))?;
        let member_named =
            |name: &Path| members.get(name).ok_or_else(|| damaged(format!("it has no {}", name.display())));
        let index: Index = parse_toml(member_named(Path::new(INDEX))?, path, VERSION)?;
        let read = |number| Bookmark::parse(member_named(&member(number, Path::new(INDEX)))?, path);
        let theirs = (1..=index.bookmarks).map(read).collect::<Result<Vec<_>, _>>()?;

        let name = Some(index.name).filter(|name| !name.is_empty());
        let name = name.unwrap_or_else(|| path.file_stem().unwrap_or_default().to_string_lossy().into_owned());
        let essence = |it: &Bookmark| (it.name.clone(), it.time, it.scene.clone(), it.view, it.screen.clone());
        let ours = |class: &str| {
            Vec::from_iter(self.list.iter().chain(&self.others).filter(|it| it.class == class).map(essence))
        };
        let is_free = |class: &String| ours(class).is_empty() || ours(class).into_iter().eq(theirs.iter().map(essence));
        let class = [name.clone()]
            .into_iter()
            .chain((2..).map(|number| format!("{name} ({number})")))
            .find(is_free)
            .unwrap_or(name);
        let is_new = ours(&class).is_empty();
        for (mut bookmark, number) in theirs.into_iter().zip(1..).filter(|_| is_new) {
            (bookmark.class, bookmark.order) = (class.clone(), number as u32);
            bookmark.path = unused_path(&self.folder, &bookmark.name, "toml", &[])?;
            for (file, _) in bookmark.companions() {
                members.get(&member(number, &file)).map_or(Ok(()), |bytes| write_bytes(&file, bytes))?;
            }
            bookmark.write()?;
        }
        Ok(class)
    }
}

#[test]
#[cfg(unix)]
fn a_class_past_the_limit_is_called_that_and_not_damaged() {
    // A sparse file takes no room.
    let (file, folder) = (tempfile::NamedTempFile::new().unwrap(), tempfile::tempdir().unwrap());
    file.as_file().set_len(2 * LARGEST as u64 + 1).unwrap();
    let error = Bookmarks::in_folder(folder.path().into(), String::new()).import(file.path()).unwrap_err();
    assert!(error.to_string().ends_with("it is past the limit of 2000 MB"), "{error}");
}
