//! The checkpoint that a long run keeps, so that a kill or a crash loses only the last few minutes.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::Failure;
use super::destinations::Destinations;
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
    pub command: &'static str,
    last_try: Instant,
    /// The latest file, and the simulated time in it.
    saved: Option<(PathBuf, f64)>,
}

impl Checkpoints {
    /// In the file that the user `named`, or else in one `beside` an output.
    pub fn claim(named: Option<&Path>, beside: &Path, destinations: &mut Destinations) -> Result<Self, Failure> {
        let path = match named {
            Some(path) if destinations.claim_snapshot(path)? == "hdf5" => path.to_owned(),
            Some(path) => {
                return Err(Failure::input(format!("{}: a checkpoint must be an .hdf5 file", path.display())));
            }
            None => unused_name(beside),
        };
        Ok(Self { path, is_named: named.is_some(), command: "holmberg run", last_try: Instant::now(), saved: None })
    }

    /// Fails if the checkpoint is not in its place, even if another place has taken it.
    pub async fn save(&mut self, run: &Run, scene: &Scene) -> Result<(), RunError> {
        let earlier = self.saved.as_ref().map(|(path, _)| path.clone());
        if !self.is_named && earlier.as_ref() != Some(&self.path) {
            // Another run in the same folder may have taken the name since this one started.
            self.path = unused_name(&self.path);
        }
        self.last_try = Instant::now();
        let snapshot = run.snapshot(scene, "hdf5", false).await?;
        let written = snapshot.write(&self.path);
        let name = self.path.file_name().unwrap_or_default();
        let elsewhere = [PathBuf::new(), std::env::temp_dir()].map(|folder| unused_name(&folder.join(name)));
        let mut spares = earlier.into_iter().filter(|path| *path != self.path).chain(elsewhere);
        let place =
            if written.is_ok() { Some(self.path.clone()) } else { spares.find(|path| snapshot.write(path).is_ok()) };
        self.saved = place.map(|path| (path, run.time())).or(self.saved.take());
        self.last_try = Instant::now();
        Ok(written.map(drop)?)
    }

    pub fn is_due(&self, interval: Duration) -> bool {
        self.last_try.elapsed() >= interval
    }

    /// After a run that has ended well.
    pub async fn finish(&mut self, run: &Run, scene: &Scene) -> Result<(), Failure> {
        if self.is_named {
            return self.save(run, scene).await.map_err(|error| Failure::run(format!("{error}{}", self.last_saved())));
        }
        // If it cannot be removed, it is only a spare file.
        self.saved.iter().for_each(|(path, _)| drop(std::fs::remove_file(path)));
        Ok(())
    }

    /// Keeps the last good state of a run that has failed, and adds to the failure where it is.
    pub async fn rescue(&mut self, failure: Failure, run: &Run, scene: &Scene) -> Failure {
        let trouble = self.save(run, scene).await.err().map(|error| error.to_string());
        let is_saved = self.saved.as_ref().is_some_and(|(_, time)| *time == run.time());
        let trouble = trouble.filter(|trouble| (self.is_named || !is_saved) && !failure.to_string().contains(trouble));
        Failure::Run(format!(
            "{failure}{}{}",
            trouble.map(|it| format!("\n{it}")).unwrap_or_default(),
            self.last_saved()
        ))
    }

    /// A line to add to a failure, if there is a checkpoint to carry on from.
    pub fn last_saved(&self) -> String {
        let line = |(path, time): &(PathBuf, f64)| {
            let (path, time, command) = (path.display(), significant(*time, 8), self.command);
            format!("\nThe state at time {time} is in {path}; give that to `{command}` to carry on.")
        };
        self.saved.as_ref().map(line).unwrap_or_default()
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
