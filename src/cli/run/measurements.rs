//! The log and the plots.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use super::RunArgs;
use super::schedule::{Cadence, Request, Span};
use super::summary::finite_diagnostics;
use crate::analysis::{Chart, Sample};
use crate::cli::destinations::Destinations;
use crate::cli::{Failure, console};
use crate::run::Run;
use crate::scene::Scene;
use crate::settings::Plot;

const USUAL_ROWS: f64 = 200.0;

/// The value of `--plot`.
#[derive(Clone)]
pub struct PlotFile {
    plot: Plot,
    path: PathBuf,
}

impl FromStr for PlotFile {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, path) =
            text.split_once('=').ok_or("write a plot's name and a file, as in separation=separation.csv")?;
        Ok(Self { plot: name.parse::<Plot>().map_err(|error| error.to_string())?, path: path.into() })
    }
}

#[derive(Default)]
pub struct Measurements {
    log_path: Option<PathBuf>,
    /// Rows are added as they come, so that the log can be watched and outlives a crash.
    log: Option<File>,
    plots: Vec<PlotFile>,
    cadence: Option<Cadence>,
    samples: Vec<Sample>,
}

fn failed_write(path: &Path) -> impl Fn(io::Error) -> Failure {
    move |error| Failure::run(format!("{}: cannot write it: {error}", path.display()))
}

impl Measurements {
    pub fn claim(args: &RunArgs, destinations: &mut Destinations) -> Result<Self, Failure> {
        args.log.iter().chain(args.plot.iter().map(|plot| &plot.path)).try_for_each(|path| destinations.claim(path))?;
        Ok(Self { log_path: args.log.clone(), plots: args.plot.clone(), ..Self::default() })
    }

    fn histories(&self) -> impl Iterator<Item = &PlotFile> {
        self.plots.iter().filter(|file| file.plot != Plot::RotationCurve)
    }

    pub fn schedule(&mut self, request: &Request, span: &Span) -> Result<(), Failure> {
        if self.log_path.is_none() && self.histories().next().is_none() {
            return Ok(());
        }
        let whole_steps = ((span.end - span.start).abs() / span.dt / USUAL_ROWS - 1e-9).ceil().max(1.0) * span.dt;
        let interval = request.log_every.or(request.every).unwrap_or(whole_steps);
        self.cadence = Some(Cadence::new(span.start, interval, span));
        self.log = self.log_path.as_ref().map(|path| start_log(path, span).map_err(failed_write(path))).transpose()?;
        Ok(())
    }

    pub fn next_time(&self) -> Option<f64> {
        self.cadence.as_ref()?.next_time()
    }

    pub async fn record(&mut self, run: &Run, scene: &Scene, time: f64, is_end: bool) -> Result<(), Failure> {
        if self.cadence.as_mut().is_some_and(|cadence| cadence.take(time).is_some() || is_end) {
            let sample = Sample::new(&finite_diagnostics(run).await?, Some(&run.bodies().await?));
            if let (Some(log), Some(path)) = (&mut self.log, &self.log_path) {
                log.write_all(format!("{}\n", sample.log_row()).as_bytes()).map_err(failed_write(path))?;
            }
            if self.histories().next().is_some() {
                self.samples.push(sample);
            }
        }
        for file in self.plots.iter().filter(|file| is_end && file.plot == Plot::RotationCurve) {
            let chart = Chart::rotation_curve(&run.bodies().await?, &scene.physics());
            chart.write_csv(&file.path).map_err(failed_write(&file.path))?;
        }
        Ok(())
    }

    pub fn write_histories(&self) -> Result<(), Failure> {
        self.histories().try_for_each(|PlotFile { plot, path }| {
            let chart = Chart::history(*plot, &self.samples);
            if *plot == Plot::Separation && chart.is_empty() {
                console::notices([
                    "there is no separation without two galaxies; a scene can name those of a particle file",
                ]);
            }
            chart.write_csv(path).map_err(failed_write(path))
        })
    }
}

/// A resumed run keeps the rows that its log already has from before its start.
fn start_log(path: &Path, span: &Span) -> io::Result<File> {
    let header = Sample::log_header();
    let old = span.is_resumed.then(|| std::fs::read_to_string(path).ok()).flatten().unwrap_or_default();
    let is_earlier = |row: &&str| {
        row.split(',')
            .next()
            .and_then(|time| time.parse().ok())
            .is_some_and(|time| span.direction.precedes(time, span.start))
    };
    let earlier = old.strip_prefix(&header).unwrap_or_default().lines().filter(is_earlier);
    crate::files::write_atomically(path, |out| {
        [header.as_str()].into_iter().chain(earlier).try_for_each(|row| writeln!(out, "{row}"))
    })?;
    File::options().append(true).open(path)
}
