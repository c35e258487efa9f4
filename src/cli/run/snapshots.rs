//! The snapshots of `--out` and `--every`.

use std::path::{Path, PathBuf};

use super::RunArgs;
use super::schedule::{Cadence, Request, Span};
use crate::cli::destinations::Destinations;
use crate::cli::{Failure, console};
use crate::files::Files;
use crate::formats::{self, Loader};
use crate::playback::SeriesIndex;
use crate::run::Run;
use crate::scene::{Scene, Setup};

#[derive(Default)]
pub struct Snapshots {
    out: Option<PathBuf>,
    with_forces: bool,
    cadence: Option<Cadence>,
    /// CSV has no place for a time, so a series of them is listed in a file beside it.
    index: Option<SeriesIndex>,
    has_written: bool,
}

fn numbered(out: &Path, number: u64) -> PathBuf {
    let mut name = out.file_stem().unwrap_or_default().to_owned();
    name.push(format!("_{number:04}."));
    name.push(out.extension().unwrap_or_default());
    out.with_file_name(name)
}

impl Snapshots {
    pub fn claim(args: &RunArgs, destinations: &mut Destinations) -> Result<Self, Failure> {
        args.out.as_deref().map(|out| destinations.claim_snapshot(out)).transpose()?;
        Ok(Self { out: args.out.clone(), with_forces: args.forces, ..Self::default() })
    }

    pub fn schedule(
        &mut self,
        request: &Request,
        span: &Span,
        setup: &Setup,
        destinations: &mut Destinations,
    ) -> Result<(), Failure> {
        let (Some(out), Some(interval)) = (&self.out, request.every) else { return Ok(()) };
        // A resumed run adds to the series that it began, and does not write over its start.
        let first = numbered(out, 0);
        let earlier_index = SeriesIndex::beside(&Files::Disk, &first).filter(|_| span.is_resumed);
        let first_time =
            || Loader::default().stamp(&first).ok()?.time.or_else(|| earlier_index.as_ref()?.time_of(&first));
        let origin =
            span.is_resumed.then(first_time).flatten().filter(|&time| !span.direction.precedes(span.start, time));
        let mut cadence = Cadence::new(origin.unwrap_or(span.start), interval, span);
        let starts_at_input = destinations.is_input(&numbered(out, cadence.numbers.start)) && setup.restart.is_some();
        if starts_at_input && (cadence.time_of(cadence.numbers.start) - span.start).abs() < 1e-6 * span.dt {
            cadence.numbers.next();
        }
        cadence.numbers.clone().try_for_each(|number| destinations.reserve(&numbered(out, number)))?;
        if origin.is_some_and(|origin| origin != span.start) {
            let next = numbered(out, cadence.numbers.start);
            console::notices([format!("the series carries on with {}", next.display())]);
        }
        let beyond = numbered(out, cadence.numbers.end);
        if beyond.exists() {
            console::notices([format!("{} and any after it are from an earlier run, and stay", beyond.display())]);
        }
        if formats::output_extension(out)? == "csv" {
            self.index = Some(
                earlier_index.filter(|_| origin.is_some()).unwrap_or_else(|| SeriesIndex::new(setup.bodies.units)),
            );
        }
        self.cadence = Some(cadence);
        Ok(())
    }

    pub fn next_time(&self) -> Option<f64> {
        self.cadence.as_ref()?.next_time()
    }

    /// Writes what is due at `time`. An end that is not one of the series goes to `--out` itself.
    pub async fn record(&mut self, run: &Run, scene: &Scene, time: f64, is_end: bool) -> Result<Vec<String>, Failure> {
        let number = self.cadence.as_mut().and_then(|cadence| cadence.take(time));
        let Some(out) = self.out.as_ref().filter(|_| number.is_some() || is_end) else { return Ok(Vec::new()) };
        let path = number.map_or_else(|| out.clone(), |number| numbered(out, number));
        let snapshot = run.snapshot(scene, formats::output_extension(&path)?, self.with_forces).await;
        let notices = snapshot.map_err(Failure::run)?.write(&path).map_err(Failure::run)?;
        if let (Some(index), Some(number)) = (&mut self.index, number) {
            index.add(&path, run.time());
            let is_last = self.cadence.as_ref().is_some_and(|cadence| cadence.numbers.is_empty());
            // Rewriting a long index for every snapshot would take quadratic time.
            if number < 2000 || number % 100 == 0 || is_last {
                let failure = |error| Failure::run(format!("cannot list {} in its series: {error}", path.display()));
                index.write_beside(&path).map_err(failure)?;
            }
        }
        Ok(if std::mem::replace(&mut self.has_written, true) { Vec::new() } else { notices })
    }
}
