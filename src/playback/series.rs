//! Finding the snapshots in a folder or a pattern, and their times.
//!
//! A run's folder also holds logs, parameters and halo catalogues. Files are therefore grouped by
//! their names without the digits, and the largest group of particle files is the series.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::PlaybackError;
use super::index::{INDEX_ENDING, SeriesIndex, name_of};
use super::runs;
use crate::files::Files;
use crate::formats::{FileError, Frames, Inspection, Loader, ReadOptions, Stamp};
use crate::units::Units;

#[derive(Clone, Debug)]
pub struct Series {
    /// In order of time; there is at least one.
    pub paths: Vec<PathBuf>,
    pub times: Vec<f64>,
    pub scale_factors: Vec<Option<f64>>,
    /// If not, the files' places in the series stand for times.
    pub has_times: bool,
    pub units: Option<Units>,
    /// Where the snapshots are the frames of one file.
    pub frames: Option<Frames>,
}

/// A snapshot, and what its header or its series' index says of it.
#[derive(Clone)]
pub struct Found {
    pub path: PathBuf,
    pub stamp: Stamp,
}

impl Series {
    /// `None` unless `path` is a file of several frames.
    pub fn in_file(loader: &Loader, path: &Path, notices: &mut Vec<String>) -> Result<Option<Self>, FileError> {
        let Some(frames) = loader.frames(path)? else { return Ok(None) };
        let times = frames.times.clone();
        let stated =
            times.iter().copied().collect::<Option<Vec<f64>>>().filter(|times| times.is_sorted_by(|a, b| a < b));
        notices.extend(
            stated.is_none().then(|| "the frames state no rising times, so they are played one unit apart".into()),
        );
        Ok(Some(Self {
            paths: vec![path.to_owned(); times.len()],
            has_times: stated.is_some(),
            times: stated.unwrap_or_else(|| (0..times.len()).map(|frame| frame as f64).collect()),
            scale_factors: vec![None; times.len()],
            units: None,
            frames: Some(frames),
        }))
    }

    pub fn load(&self, loader: &Loader, number: usize, options: &ReadOptions) -> Result<Inspection, FileError> {
        match &self.frames {
            Some(frames) => loader.load_frame(&self.paths[number], frames, number, options),
            None => loader.load(&self.paths[number], options),
        }
    }

    pub fn find(loader: &Loader, input: &str, notices: &mut Vec<String>) -> Result<Self, PlaybackError> {
        let refusal = |reason: String| PlaybackError::NoSeries { input: input.to_owned(), reason };
        let mut paths = candidates(&loader.files, input).map_err(refusal)?;
        paths.sort_by_cached_key(|path| natural_order(path));
        let paths =
            if loader.files.is_folder(Path::new(input)) { largest_group(loader, paths, notices) } else { paths };
        // Each run in a folder has an index of its own, and its snapshots come together.
        let (mut index, mut snapshots) = (None::<SeriesIndex>, Vec::new());
        for path in &paths {
            let mut stamp = match loader.stamp(path) {
                // TIPSY keeps further arrays beside a snapshot, as `NAME.iord` and the like.
                Err(_) if path.extension().is_some() && paths.contains(&path.with_extension("")) => continue,
                stamp => stamp?,
            };
            if stamp.time.is_none() {
                index = index
                    .filter(|index| index.time_of(path).is_some())
                    .or_else(|| SeriesIndex::beside(&loader.files, path));
                stamp.time = index.as_ref().and_then(|index| index.time_of(path));
            }
            stamp.time.take_if(|time| !time.is_finite());
            snapshots.extend((!stamp.is_later_part).then(|| Found { path: path.clone(), stamp }));
        }
        runs::keep_one(&mut snapshots, notices);
        let Some(first) = snapshots.first() else { return Err(refusal("no snapshots were found there".into())) };
        let units = SeriesIndex::beside(&loader.files, &first.path).and_then(|index| index.units);
        let time_passes = snapshots.len() == 1 || snapshots.iter().any(|found| found.stamp.time != first.stamp.time);
        let has_times = time_passes && snapshots.iter().all(|found| found.stamp.time.is_some());
        if !has_times {
            notices.push(
                "the snapshots state no times, so they are played in the order of their names, one unit apart".into(),
            );
        }
        let timed = snapshots
            .into_iter()
            .enumerate()
            .map(|(at, found)| (found.stamp.time.filter(|_| has_times).unwrap_or(at as f64), found));
        let mut timed: Vec<_> = timed.collect();
        timed.sort_by(|a, b| a.0.total_cmp(&b.0));
        if let Some(pair) = timed.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            notices.push(format!(
                "{} is of the same time as {}, and is left out",
                pair[1].1.path.display(),
                pair[0].1.path.display()
            ));
        }
        timed.dedup_by_key(|(time, _)| *time);
        let (times, (paths, scale_factors)) =
            timed.into_iter().map(|(time, found)| (time, (found.path, found.stamp.scale_factor))).unzip();
        Ok(Self { paths, times, scale_factors, has_times, units, frames: None })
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
        notices.push(runs::choice_notice(&played, &other));
    }
    groups.swap_remove(0).1
}
