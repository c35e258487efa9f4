//! Finding the snapshots in a folder or a pattern, and their times.
//!
//! A run's folder also holds logs, parameters and halo catalogues. Files are therefore grouped by
//! their names without the digits, and the largest group of particle files is the series.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::PlaybackError;
use super::index::{INDEX_ENDING, SeriesIndex, name_of};
use crate::files::Files;
use crate::formats::Loader;
use crate::units::Units;

#[derive(Clone, Debug)]
pub struct Series {
    /// In order of time; there is at least one.
    pub paths: Vec<PathBuf>,
    pub times: Vec<f64>,
    /// If not, the files' places in the series stand for times.
    pub has_times: bool,
    pub units: Option<Units>,
}

impl Series {
    pub fn find(loader: &Loader, input: &str, notices: &mut Vec<String>) -> Result<Self, PlaybackError> {
        let refusal = |reason: String| PlaybackError::NoSeries { input: input.to_owned(), reason };
        let mut paths = candidates(&loader.files, input).map_err(refusal)?;
        paths.sort_by_cached_key(|path| natural_order(path));
        let paths =
            if loader.files.is_folder(Path::new(input)) { largest_group(loader, paths, notices) } else { paths };
        let index = paths.first().and_then(|first| SeriesIndex::beside(&loader.files, first));
        let mut snapshots = Vec::new();
        for path in paths {
            let stamp = loader.stamp(&path)?;
            if !stamp.is_later_part {
                let time = stamp.time.or_else(|| index.as_ref()?.time_of(&path));
                snapshots.push((time.filter(|time| time.is_finite()), path));
            }
        }
        let Some((first_time, _)) = snapshots.first() else {
            return Err(refusal("no snapshots were found there".into()));
        };
        let time_passes = snapshots.len() == 1 || snapshots.iter().any(|(time, _)| time != first_time);
        let has_times = time_passes && snapshots.iter().all(|(time, _)| time.is_some());
        if !has_times {
            notices.push(
                "the snapshots state no times, so they are played in the order of their names, one unit apart".into(),
            );
        }
        let timed = snapshots
            .into_iter()
            .enumerate()
            .map(|(at, (time, path))| (time.filter(|_| has_times).unwrap_or(at as f64), path));
        let mut timed: Vec<_> = timed.collect();
        timed.sort_by(|a, b| a.0.total_cmp(&b.0));
        if let Some(pair) = timed.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            notices.push(format!(
                "{} is of the same time as {}, and is left out",
                pair[1].1.display(),
                pair[0].1.display()
            ));
        }
        timed.dedup_by_key(|(time, _)| *time);
        let (times, paths) = timed.into_iter().unzip();
        Ok(Self { paths, times, has_times, units: index.and_then(|index| index.units) })
    }
}

/// The visible files that `input` names, and those in GADGET's `snapdir_000` folders.
fn candidates(files: &Files, input: &str) -> Result<Vec<PathBuf>, String> {
    let inside = |folder: &Path| files.list(folder).map_err(|error| format!("cannot list it: {error}"));
    let found = match Path::new(input) {
        folder if files.is_folder(folder) => inside(folder)?,
        _ => files.matching(input).map_err(|error| format!("it is not a valid pattern: {}", error.msg))?,
    };
    let mut paths = Vec::new();
    for path in found {
        match files.is_folder(&path) {
            true if name_of(&path).starts_with("snap") => paths.extend(inside(&path)?),
            true => {}
            false => paths.push(path),
        }
    }
    paths.retain(|path| !name_of(path).starts_with('.') && !name_of(path).ends_with(INDEX_ENDING));
    Ok(paths)
}

/// A key that puts `snap_9` before `snap_10`.
fn natural_order(path: &Path) -> Vec<(usize, Vec<u8>)> {
    let runs = path.as_os_str().as_encoded_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    runs.map(|run| (if run[0].is_ascii_digit() { run.len() } else { 0 }, run.to_vec())).collect()
}

fn largest_group(loader: &Loader, paths: Vec<PathBuf>, notices: &mut Vec<String>) -> Vec<PathBuf> {
    let mut by_name: BTreeMap<String, Vec<PathBuf>> = BTreeMap::new();
    for path in paths {
        by_name.entry(name_of(&path).replace(|c: char| c.is_ascii_digit(), "")).or_default().push(path);
    }
    let mut groups = Vec::new();
    for group in by_name.into_values() {
        if let Some(stamp) = group.iter().take(2).find_map(|path| loader.stamp(path).ok()) {
            groups.push((stamp.time.is_some(), group));
        }
    }
    groups.sort_by_key(|(has_time, group)| Reverse((group.len(), *has_time)));
    if groups.iter().all(|(_, group)| group.len() == 1) {
        // Files that are not numbered can still be a series, if they state their times.
        let are_timed = groups.first().is_some_and(|(has_time, _)| *has_time);
        return groups
            .into_iter()
            .filter(|(has_time, _)| *has_time == are_timed)
            .flat_map(|(_, group)| group)
            .collect();
    }
    if let Some((_, other)) = groups.get(1).filter(|(_, group)| group.len() > 1) {
        let [played, other] = [&groups[0].1[0], &other[0]].map(|path| name_of(path));
        notices.push(format!(
            "the series that starts with {played} is played; for that of {other}, give a pattern with *"
        ));
    }
    groups.swap_remove(0).1
}
