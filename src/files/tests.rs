//! Memory answers as the disk does.

use std::io::{Seek, SeekFrom};

use super::*;

impl Files {
    /// Everything under a folder of the disk, in memory, named from that folder.
    pub fn copied_from(folder: &Path) -> Self {
        let paths = Self::Disk.matching(&format!("{}/**/*", folder.display())).unwrap();
        let files = paths.iter().filter(|path| path.is_file());
        Self::in_memory(files.map(|path| (path.strip_prefix(folder).unwrap(), std::fs::read(path).unwrap())))
    }
}

#[test]
fn memory_finds_lists_and_reads_what_the_disk_does() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    std::fs::create_dir_all(root.join("run/snapdir_0")).unwrap();
    for name in ["run.txt", "run/a_1", "run/a_2", "run/snapdir_0/b.0", "run/snapdir_0/b.1"] {
        std::fs::write(root.join(name), name).unwrap();
    }
    let memory = Files::copied_from(root);
    let from_root = |paths: Vec<PathBuf>| distinct(paths.iter().map(|path| path.strip_prefix(root).unwrap().into()));
    for name in ["run", "run/", "./run/a_1", "run/../run.txt", "run/snapdir_0", "ru", "run/a", "../run.txt"] {
        let answers = |files: &Files, path: &Path| {
            (files.exists(path), files.is_file(path), files.is_folder(path), files.head(path, 5).ok())
        };
        assert_eq!(answers(&memory, Path::new(name)), answers(&Files::Disk, &root.join(name)), "{name}");
    }
    for name in ["", "run", "run/snapdir_0"] {
        assert_eq!(memory.list(Path::new(name)).unwrap(), from_root(Files::Disk.list(&root.join(name)).unwrap()));
    }
    for pattern in ["*", "run/*", "./run/a_?", "*/*/b.[1]", "none*"] {
        let on_disk = Files::Disk.matching(&format!("{}/{pattern}", root.display())).unwrap();
        assert_eq!(memory.matching(pattern).unwrap(), from_root(on_disk), "{pattern}");
    }
}

#[test]
fn a_reader_seeks_and_gives_nothing_past_the_end() {
    for files in [Files::Disk, Files::in_memory([("other", Vec::new())])] {
        let bytes = files.temporary(|out| out.write_all(b"abcdef")).unwrap();
        let mut reader = bytes.reader();
        assert_eq!((bytes.len(), reader.seek(SeekFrom::End(-2)).unwrap()), (6, 4));
        assert!(reader.seek(SeekFrom::Current(-5)).is_err());
        assert_eq!(io::read_to_string(reader).unwrap(), "ef");
        assert_eq!(io::read_to_string(bytes.reader_from(1 << 32)).unwrap(), "");
    }
}
