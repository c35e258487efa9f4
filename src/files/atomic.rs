//! Writing a file so that a crash or a full disk never leaves half of it.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use tempfile::NamedTempFile;

/// A temporary file in the folder of `path`, which vanishes unless [`finish`] renames it.
pub(crate) fn temporary_beside(path: &Path) -> io::Result<NamedTempFile> {
    // The rename would replace the link or the device itself.
    if path.symlink_metadata().is_ok_and(|found| !found.is_file()) {
        let problem = "it is a folder, a link, a pipe or a device; give the name of a plain file";
        return Err(io::Error::new(io::ErrorKind::InvalidInput, problem));
    }
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let mut builder = tempfile::Builder::new();
    builder.prefix(".holmberg-").suffix(".partial");
    // Temporary files are private by default, but this one becomes an ordinary output.
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    // The error would name the temporary file, which means nothing to the user.
    builder.tempfile_in(folder).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => io::Error::new(error.kind(), format!("there is no folder {}", folder.display())),
        kind => kind.into(),
    })
}

/// As [`temporary_beside`], under a name by which it can be found after a crash: `path` with `.partial` added.
pub(crate) fn temporary_for(path: &Path) -> io::Result<NamedTempFile> {
    let partial = path.with_added_extension("partial");
    let file = std::fs::File::options().read(true).write(true).create_new(true).open(&partial)?;
    Ok(NamedTempFile::from_parts(file, tempfile::TempPath::try_from_path(partial)?))
}

/// Whether the file system cannot flush at all, as a Mac cannot to an SMB share.
fn is_unsupported(error: &io::Error) -> bool {
    let codes: &[i32] = cfg_select! {
        unix => &[libc::ENOTSUP, libc::ENOTTY],
        _ => &[],
    };
    matches!(error.kind(), io::ErrorKind::Unsupported | io::ErrorKind::InvalidInput)
        || error.raw_os_error().is_some_and(|code| codes.contains(&code))
}

/// Puts a complete temporary file in the place of `path`. If it cannot be renamed, it is kept.
pub(crate) fn finish(temporary: NamedTempFile, path: &Path) -> io::Result<()> {
    let flushed = temporary.as_file().sync_all();
    finish_flushed(temporary, flushed, path)
}

fn finish_flushed(temporary: NamedTempFile, flushed: io::Result<()>, path: &Path) -> io::Result<()> {
    flushed.or_else(|error| if is_unsupported(&error) { Ok(()) } else { Err(error) })?;
    let Err(failure) = temporary.persist(path) else { return Ok(()) };
    match failure.file.keep() {
        Ok((_, kept)) if kept.exists() => {
            Err(io::Error::new(failure.error.kind(), format!("{}; it is kept as {}", failure.error, kept.display())))
        }
        _ => Err(failure.error),
    }
}

/// Opens or makes a file to read and write, unless another program is writing it. It can still be watched.
pub(crate) fn open_alone(path: &Path) -> io::Result<std::fs::File> {
    let mut options = std::fs::File::options();
    options.read(true).write(true).create(true).truncate(false);
    // A lock on Windows would keep readers out too. 1 is FILE_SHARE_READ.
    #[cfg(windows)]
    std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, 1);
    let file = options.open(path)?;
    if cfg!(unix) && matches!(file.try_lock(), Err(std::fs::TryLockError::WouldBlock)) {
        return Err(io::Error::new(io::ErrorKind::ResourceBusy, "another run is writing it; choose another name"));
    }
    Ok(file)
}

/// Writes `path` whole or not at all.
pub(crate) fn write_atomically<E: From<io::Error>>(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<&std::fs::File>) -> Result<(), E>,
) -> Result<(), E> {
    let temporary = temporary_beside(path)?;
    let mut writer = BufWriter::with_capacity(1 << 20, temporary.as_file());
    write(&mut writer)?;
    writer.flush()?;
    drop(writer);
    Ok(finish(temporary, path)?)
}

/// Gives a file of the user's new contents. A link stays a link, and the file keeps who may read it.
pub(crate) fn rewrite(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let target = path.canonicalize()?;
    let permissions = target.metadata()?.permissions();
    if permissions.readonly() {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    write_atomically(&target, |file| file.write_all(bytes))?;
    let _ = std::fs::set_permissions(&target, permissions);
    Ok(())
}

pub(crate) fn make_folder(path: &Path) -> io::Result<()> {
    std::fs::create_dir_all(path)
}

pub(crate) fn remove(path: &Path) -> io::Result<()> {
    std::fs::remove_file(path)
}

/// Fails now if `path` could not be written after a long run.
pub(crate) fn check_writable(path: &Path) -> io::Result<()> {
    temporary_beside(path).map(drop)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_keeps_the_old_file_and_leaves_nothing_behind() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out.txt");
        write_atomically(&path, |file| file.write_all(b"good")).unwrap();
        let failed = write_atomically(&path, |file| {
            file.write_all(b"half")?;
            Err(io::Error::from(io::ErrorKind::StorageFull))
        });
        assert!(failed.is_err());
        assert_eq!(std::fs::read(&path).unwrap(), b"good");
        assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    #[cfg(unix)]
    fn a_finished_file_outlives_a_share_that_cannot_flush_and_a_failed_rename() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out.txt");
        let after =
            |code| finish_flushed(temporary_beside(&path).unwrap(), Err(io::Error::from_raw_os_error(code)), &path);
        assert!(after(libc::ENOSPC).is_err() && !path.exists());
        assert!(after(libc::ENOTSUP).is_ok() && path.exists());

        let message = finish(temporary_beside(&path).unwrap(), folder.path()).unwrap_err().to_string();
        assert!(Path::new(message.split("kept as ").nth(1).unwrap()).exists(), "{message}");
    }
}
