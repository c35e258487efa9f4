//! The snapshots of `--out` and `--every`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::RunArgs;
use super::schedule::{Request, Span};
use super::series::{Earlier, Series, number_of, numbered};
use crate::cli::destinations::Destinations;
use crate::cli::export::Export;
use crate::cli::{Failure, console};
use crate::files::Files;
use crate::formats;
use crate::formats::ATOM_EXTENSIONS;
use crate::playback::SeriesIndex;
use crate::run::Run;
use crate::scene::Scene;

#[derive(Default)]
pub struct Snapshots {
    out: Option<PathBuf>,
    with_forces: bool,
    export: Export,
    series: Option<Series>,
    /// CSV has no place for a time, so a series of them is listed in a file beside it.
    index: Option<SeriesIndex>,
    /// The notices that have been given.
    told: HashSet<String>,
}

impl Snapshots {
    pub fn claim(args: &RunArgs, scene: &Scene, destinations: &mut Destinations) -> Result<Self, Failure> {
        if args.out.is_none() && (args.export.to_units.is_some() || args.export.into_box.is_some()) {
            return Err(Failure::input("--to-units and --into-box change only the snapshots, so they need --out"));
        }
        let extension = args.out.as_deref().map(|out| destinations.claim_snapshot(out)).transpose()?;
        if let Some(extension) = extension.filter(|it| ATOM_EXTENSIONS.contains(it) && !scene.units.is_atomic()) {
            return Err(Failure::input(format!(
                "a .{extension} file is for atoms, and these bodies are under gravity; use .hdf5 or .csv"
            )));
        }
        let export = args.export.checked(scene.units)?;
        Ok(Self { out: args.out.clone(), with_forces: args.forces, export, ..Self::default() })
    }

    /// `repeats` says that the run goes on from a checkpoint with nothing changed.
    pub fn schedule(
        &mut self,
        request: &Request,
        span: &Span,
        repeats: bool,
        destinations: &mut Destinations,
    ) -> Result<(), Failure> {
        let (Some(out), Some(interval)) = (&self.out, request.every) else { return Ok(()) };
        let series = match Earlier::find(out, span, self.export.time_factor, destinations) {
            Some(earlier) => Series::after(&earlier, out, interval, span, repeats)?,
            None => Series::afresh(interval, span),
        };
        let numbers = series.next..series.next + series.cadence.numbers.clone().count() as u64;
        numbers.clone().try_for_each(|number| destinations.reserve(&numbered(out, number)))?;
        if numbers.start > 0 && !numbers.is_empty() {
            console::notices([format!("the series carries on with {}", numbered(out, numbers.start).display())]);
        }
        let beyond = numbered(out, numbers.end);
        if beyond.exists() {
            console::notices([format!("{} and any after it are from an earlier run, and stay", beyond.display())]);
        }
        if formats::output_extension(out)? == "csv" {
            destinations.reserve(&out.with_added_extension("series"))?;
            let earlier = SeriesIndex::beside(&Files::Disk, &numbered(out, 0)).filter(|_| numbers.start > 0);
            let index = self.index.insert(earlier.unwrap_or_else(|| SeriesIndex::new(self.export.units)));
            index.retain(|name| number_of(out, Path::new(name)).is_none_or(|number| !numbers.contains(&number)));
        }
        self.series = Some(series);
        Ok(())
    }

    pub fn next_time(&self) -> Option<f64> {
        self.series.as_ref()?.cadence.next_time()
    }

    /// Writes what is due at `time`, and returns new notices. An end that is not one of the series goes to `--out` itself.
    pub async fn record(&mut self, run: &Run, scene: &Scene, time: f64, is_end: bool) -> Result<Vec<String>, Failure> {
        let series = self.series.as_mut().and_then(|series| series.cadence.take(time).map(|_| series));
        let Some(out) = self.out.as_ref().filter(|_| series.is_some() || is_end) else { return Ok(Vec::new()) };
        let path = series.as_ref().map_or_else(|| out.clone(), |series| numbered(out, series.next));
        let extension = formats::output_extension(&path)?;
        let snapshot = run.snapshot(scene, extension, self.with_forces).await.map_err(Failure::run)?;
        let mut notices = self.export.prepare(snapshot, extension)?.write(&path).map_err(Failure::run)?;
        if let Some(series) = series {
            if let Some(index) = &mut self.index {
                index.add(&path, (run.time() + series.time_offset) * self.export.time_factor);
            }
            series.next += 1;
            // Rewriting a long index for every snapshot would take quadratic time.
            if series.next <= 2000 || series.next % 100 == 0 || series.cadence.numbers.is_empty() {
                self.write_index()?;
            }
        }
        notices.retain(|notice| self.told.insert(notice.clone()));
        Ok(notices)
    }

    pub fn write_index(&self) -> Result<(), Failure> {
        let Some((index, out)) = self.index.as_ref().zip(self.out.as_ref()) else { return Ok(()) };
        let failure = |error| Failure::run(format!("cannot list the series of {}: {error}", out.display()));
        index.write_beside(&numbered(out, 0)).map_err(failure)
    }
}
