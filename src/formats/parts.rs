//! Snapshots that are split over files named `base.0`, `base.1` or `base.0.hdf5`, `base.1.hdf5`.

use std::path::{Path, PathBuf};

use super::{InputFile, Problem};
use crate::files::Files;

/// A file name cut around its part number.
struct PartName<'a> {
    before: &'a str,
    number: &'a str,
    after: &'a str,
}

impl<'a> PartName<'a> {
    fn of(path: &'a Path) -> Option<Self> {
        let name = path.file_name()?.to_str()?;
        name.rmatch_indices('.').find_map(|(dot, _)| {
            let (before, rest) = name.split_at(dot + 1);
            let (number, after) = rest.split_at(rest.find('.').unwrap_or(rest.len()));
            number.parse::<u32>().is_ok().then_some(Self { before, number, after })
        })
    }

    fn with_number(&self, number: u64) -> String {
        let width = if self.number.starts_with('0') { self.number.len() } else { 1 };
        format!("{}{number:0width$}{}", self.before, self.after)
    }
}

/// Which of a set of `count` parts this is. A number in a name proves nothing without the header's count.
pub fn number(path: &Path, count: u64) -> Option<u64> {
    PartName::of(path)?.number.parse().ok().filter(|&number| count > 1 && number < count)
}

/// `path`, or part 0 if `path` is only the base name of a set, as GADGET's own parameter files give it.
pub fn path_or_first_part(files: &Files, path: &Path) -> PathBuf {
    let mut numbered = std::ffi::OsString::from("0.");
    numbered.push(path.extension().unwrap_or_default());
    let candidates = [path.to_owned(), path.with_added_extension("0"), path.with_extension(numbered)];
    candidates.into_iter().find(|candidate| files.exists(candidate)).unwrap_or_else(|| path.to_owned())
}

/// The files of the set of `count` that `opened` belongs to.
pub fn paths(opened: &InputFile, count: u64, notices: &mut Vec<String>) -> Result<Vec<PathBuf>, Problem> {
    let path = opened.path();
    let (Some(name), Some(_)) = (PartName::of(path), number(path, count)) else {
        if count > 1 {
            notices.push(format!(
                "the header says that this is one of {count} parts, but its name has no part \
                 number, so it is read alone"
            ));
        }
        return Ok(vec![path.to_owned()]);
    };
    let existing = |number| {
        let part = path.with_file_name(name.with_number(number));
        let what = format!("this is one of {count} parts, but {} is missing", part.display());
        if opened.files().exists(&part) { Ok(part) } else { Err(Problem::at("header", what)) }
    };
    (0..count).map(existing).collect()
}

/// Runs `work` on one part. Parts are opened one at a time, as a set can have thousands.
pub fn with_part<T>(
    opened: &InputFile,
    part: &Path,
    work: impl FnOnce(&InputFile) -> Result<T, Problem>,
) -> Result<T, Problem> {
    let input = if part == opened.path() { Ok(opened.clone()) } else { InputFile::open(opened.files(), part) };
    input.and_then(|input| work(&input)).map_err(|problem| problem.in_part(part, opened.path()))
}

/// Refuses parts that are not of one moment.
pub fn check_same_time(part: f64, opened: f64) -> Result<(), Problem> {
    if part.total_cmp(&opened).is_eq() {
        return Ok(());
    }
    Err(Problem::at("header", format!("its time is {part} and not {opened}, so it is of another snapshot")))
}
