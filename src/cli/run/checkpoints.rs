//! The checkpoint that a long run keeps, so that a kill or a crash loses only the last few minutes.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::RunArgs;
use crate::cli::Failure;
use crate::cli::destinations::Destinations;
use crate::run::{Run, RunError};
use crate::scene::Scene;
use crate::units::significant;

/// Reads `--checkpoint-every`.
pub fn interval(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.trim_end_matches('s').parse().ok().filter(|&seconds: &f64| seconds > 0.0);
    seconds
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("it must be a number of seconds from just above 0 to 1e19")
}

pub struct Checkpoints {
    path: PathBuf,
    /// If the user did not name the file, it goes once the run has ended well.
    is_named: bool,
    /// What carrying on takes, beside the file.
    command: &'static str,
    interval: Duration,
    last_try: Instant,
    /// The simulated time in the file.
    saved: Option<f64>,
}

impl Checkpoints {
    pub fn claim(args: &RunArgs, destinations: &mut Destinations) -> Result<Self, Failure> {
        let path = match &args.checkpoint {
            Some(path) if destinations.claim_snapshot(path)? == "hdf5" => path.clone(),
            Some(path) => {
                return Err(Failure::input(format!("{}: a checkpoint must be an .hdf5 file", path.display())));
            }
            None => unused_name(
                args.out.as_deref().unwrap_or(Path::new(Path::new(&args.input).file_name().unwrap_or_default())),
            ),
        };
        Ok(Self {
            path,
            is_named: args.checkpoint.is_some(),
            command: if args.backwards { "holmberg run --backwards" } else { "holmberg run" },
            interval: args.checkpoint_every,
            last_try: Instant::now(),
            saved: None,
        })
    }

    pub async fn save(&mut self, run: &Run, scene: &Scene) -> Result<(), RunError> {
        if !self.is_named && self.saved.is_none() {
            // Another run in the same folder may have taken the name since this one started.
            self.path = unused_name(&self.path);
        }
        let written = run.snapshot(scene, "hdf5", false).await.and_then(|snapshot| Ok(snapshot.write(&self.path)?));
        self.last_try = Instant::now();
        written.map(|_| self.saved = Some(run.time()))
    }

    pub async fn save_if_due(&mut self, run: &Run, scene: &Scene) -> Result<(), RunError> {
        if self.last_try.elapsed() >= self.interval { self.save(run, scene).await } else { Ok(()) }
    }

    pub async fn finish(&mut self, run: &Run, scene: &Scene) -> Result<(), Failure> {
        if self.is_named {
            return self.save(run, scene).await.map_err(Failure::run);
        }
        if self.saved.is_some() {
            // If it cannot be removed, it is only a spare file.
            let _ = std::fs::remove_file(&self.path);
        }
        Ok(())
    }

    /// A line to add to a failure, if there is a checkpoint to carry on from.
    pub fn last_saved(&self) -> String {
        let (path, command) = (self.path.display(), self.command);
        let line = |time| {
            format!("\nThe state at time {} is in {path}; give that to `{command}` to carry on.", significant(time, 8))
        };
        self.saved.map(line).unwrap_or_default()
    }
}

/// `STEM.checkpoint.hdf5` beside `beside`, numbered if that is taken, as it is when a run resumes from it.
fn unused_name(beside: &Path) -> PathBuf {
    let stem = beside.file_stem().unwrap_or_default().to_string_lossy();
    let stem = stem.split(".checkpoint").next().unwrap_or_default();
    let names = (1..).map(|number| match number {
        1 => format!("{stem}.checkpoint.hdf5"),
        _ => format!("{stem}.checkpoint-{number}.hdf5"),
    });
    names.map(|name| beside.with_file_name(name)).find(|path| !path.exists()).unwrap_or_default()
}
