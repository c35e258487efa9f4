//! Where a run's numbered snapshots join those that are there already.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::schedule::{Cadence, Span};
use crate::cli::Failure;
use crate::cli::destinations::Destinations;
use crate::files::Files;
use crate::formats::Loader;
use crate::playback::SeriesIndex;
use crate::units::significant;

pub fn numbered(out: &Path, number: u64) -> PathBuf {
    let mut name = out.file_stem().unwrap_or_default().to_owned();
    name.push(format!("_{number:04}."));
    name.push(out.extension().unwrap_or_default());
    out.with_file_name(name)
}

/// The number of a file in the series of `out`.
pub fn number_of(out: &Path, file: &Path) -> Option<u64> {
    let number = file.file_stem()?.to_str()?.rsplit_once('_')?.1.parse::<u32>().ok()?.into();
    (numbered(out, number).file_name() == file.file_name()).then_some(number)
}

/// The moments and the numbers of a run's snapshots.
pub struct Series {
    pub cadence: Cadence,
    /// The number of the next file.
    pub next: u64,
    /// What the series' clock is ahead of the run's: a table holds no time, so a run from one starts at zero.
    pub time_offset: f64,
}

/// The snapshots of a series that a run carries on.
pub struct Earlier {
    /// By number, on the run's clock. A file that cannot be read has none.
    times: BTreeMap<u64, Option<f64>>,
    time_offset: f64,
}

impl Earlier {
    /// `None` unless the run starts from a checkpoint or from one of the series. Written times are `time_factor` of the run's.
    pub fn find(out: &Path, span: &Span, time_factor: f64, destinations: &Destinations) -> Option<Self> {
        let folder = out.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let numbers = Vec::from_iter(Files::Disk.list(folder).ok()?.iter().filter_map(|file| number_of(out, file)));
        let input = numbers.iter().copied().filter(|&number| destinations.is_input(&numbered(out, number))).min();
        let index =
            (span.is_resumed || input.is_some()).then(|| SeriesIndex::beside(&Files::Disk, &numbered(out, 0)))?;
        let time_of = |number| {
            let path = numbered(out, number);
            Some(Loader::default().stamp(&path).ok()?.time.or_else(|| index.as_ref()?.time_of(&path))? / time_factor)
        };
        if !span.is_resumed && numbers.len() == 1 && input.and_then(time_of).is_none() {
            // A lone table is no series, whatever its name.
            return None;
        }
        let time_offset = input.and_then(time_of).map_or(0.0, |time| time - span.start);
        let time = |number| if Some(number) == input { Some(span.start) } else { Some(time_of(number)? - time_offset) };
        Some(Self { times: numbers.into_iter().map(|number| (number, time(number))).collect(), time_offset })
    }
}

impl Series {
    pub fn afresh(interval: f64, span: &Span) -> Self {
        Self { cadence: Cadence::new(span.start, interval, span), next: 0, time_offset: 0.0 }
    }

    /// Numbers on from the last snapshot that is not after the start.
    ///
    /// It writes over later ones only if it `repeats` the run that made them, and at the same times.
    pub fn after(earlier: &Earlier, out: &Path, interval: f64, span: &Span, repeats: bool) -> Result<Self, Failure> {
        let is_same = |a: f64, b: f64| (a - b).abs() <= 1e-6 * span.dt.min(interval);
        let timed = || earlier.times.iter().filter_map(|(&number, &time)| Some((number, time?)));
        let is_past = |&(_, time): &(u64, f64)| span.direction.precedes(time, span.start) || is_same(time, span.start);
        let mut series = Self { time_offset: earlier.time_offset, ..Self::afresh(interval, span) };
        if let Some(((_, first), (number, last))) = timed().find(is_past).zip(timed().take_while(is_past).last()) {
            // The first snapshot's grid gives the very times of a run that was never stopped.
            let is_on_grid = is_same(first + ((last - first) / interval).round() * interval, last);
            series.cadence = Cadence::new(if is_on_grid { first } else { last }, interval, span);
            if series.cadence.next_time().is_some_and(|time| is_same(time, last)) {
                series.cadence.numbers.next();
            }
            series.next = number + 1;
        }
        for (moment, number) in series.cadence.numbers.clone().zip(series.next..) {
            let is_repeat = |time: f64| repeats && is_same(time, series.cadence.time_of(moment));
            if let Some(time) = earlier.times.get(&number).filter(|time| !time.is_some_and(is_repeat)) {
                let when = time.map(|time| format!(", at time {}", significant(time + earlier.time_offset, 8)));
                return Err(Failure::input(format!(
                    "{} is a snapshot of an earlier run{}, and this run would write another over it; carry on from \
                     the last of them, or give another --out",
                    numbered(out, number).display(),
                    when.unwrap_or_default()
                )));
            }
        }
        Ok(series)
    }
}
