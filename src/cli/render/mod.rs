//! The `render` command.

mod arguments;

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;
use std::time::{Duration, Instant};

use pollster::FutureExt;

use super::checkpoints::Checkpoints;
use super::destinations::Destinations;
use super::run::time_flag;
use super::{Failure, console, summary};
use crate::capture::{self, CaptureError, Captured, Output, Shoot, Watch};
use crate::gpu::Gpu;
use crate::scene::{self, Scene};
use crate::settings::{Keyframe, Style, Track, within};
use crate::units::{counted, grouped};
pub use arguments::RenderArgs;

/// After this much work, a failure leaves a checkpoint.
const WORTH_KEEPING: Duration = Duration::from_secs(10);
const RESUME_ADVICE: &str = "The same command with --resume makes the rest";

pub fn run(args: RenderArgs) -> Result<(), Failure> {
    // What is wrong with the output is said before a large input is read.
    let kind = args.output(None)?.kind()?;
    let mut overrides = args.options.overrides();
    overrides.assignments.extend(args.assignments(kind));
    let mut scene = scene::open(&args.input, &overrides)?;
    args.prevail_over(&mut scene);
    let output = args.output(Some(&scene))?;
    let labels = scene.unit_labels();
    let (at, until) =
        (time_flag("--at", args.at.as_deref(), &labels)?, time_flag("--until", args.until.as_deref(), &labels)?);
    let is_film = args.wants_film(&output)?;
    if is_film || args.second.is_some() {
        args.seconds.map_or(Ok(()), |seconds| scene.film.stretch_to(seconds))?;
        retime(&mut scene, at, until);
        args.second.map_or(Ok(()), |second| within("--second", second, 0.0..=scene.film.length()))?;
    }
    console::notices(args.idle_flags(&output, is_film, scene.look.style == Style::Map)?);
    let mut destinations = Destinations::sparing(scene.input_files());
    reserve(&output, is_film, &mut destinations)?;
    let mut checkpoints = Checkpoints::claim(None, &output.path, &mut destinations)?;
    if let Some(path) = &args.subtitles {
        destinations.reserve(path)?;
        capture::write_subtitles(&scene.film, path)?;
    }
    args.leave_out_text(&mut scene);

    let mut shoot = Shoot::open(&Gpu::new(&args.options.gpu_options())?, &scene)?;
    console::notices(shoot.notices());
    at.into_iter().chain(until).try_for_each(|time| shoot.check_time(time))?;
    let end = if is_film || args.second.is_some() { shoot.last_moment() } else { at.unwrap_or(shoot.best_moment()) };
    console::notices(shoot.live_run().and_then(|_| scene.stepping_notice(end)));
    let began = Instant::now();
    let (steps, what) = match args.frames.clone().unwrap_or(0..u64::MAX) {
        frames if is_film => (frames.end.min(scene.film.frame_count()).saturating_sub(frames.start), "frames"),
        _ => (100, "percent"),
    };
    let bar = console::progress(steps, what);
    let watch =
        Watch { progress: &|done| bar.set_position((done * steps as f64) as u64), cancel: console::catch_interrupts() };
    let instant = args.second.map(capture::Instant::Second).or(at.map(capture::Instant::Time));
    let report =
        if is_film { shoot.film(&output, args.frames.clone(), &watch) } else { shoot.still(instant, &output, &watch) };
    bar.finish_and_clear();
    let report = match (report, shoot.live_run()) {
        (Err(error), Some((run, scene))) if began.elapsed() >= WORTH_KEEPING => {
            return Err(checkpoints.rescue(error.into(), run, scene).block_on());
        }
        (report, _) => report?,
    };
    console::notices(&report.notices);
    console::notices(shoot.later_notices());
    shoot.warnings().iter().for_each(|(warning, settings)| console::warning(summary::advice(warning, settings)));
    if let Some((path, frames)) = &report.kept {
        return conclude_film(&report, &output, path, frames);
    }
    let [width, height] = output.size;
    let time = labels.epoch(shoot.time()).unwrap_or_else(|| format!("time {}", labels.moment(shoot.time())));
    console::print(format!("Wrote {}: {width}x{height}, at {time}", output.path.display()))
}

/// Makes the film run evenly between the times that the flags give.
fn retime(scene: &mut Scene, at: Option<f64>, until: Option<f64>) {
    if at.is_none() && until.is_none() {
        return;
    }
    let film = &mut scene.film;
    let directed_end = film.keyframes.iter().filter_map(|keyframe| keyframe.time).reduce(f64::max);
    film.until = until.or(directed_end.or(film.until).filter(|end| at.is_none_or(|at| *end > at)));
    film.seconds = Some(film.length());
    if directed_end.is_some() {
        console::notices(["the scene's keyframes and captions belong to its own timing, and are left out"]);
        (film.keyframes, film.captions) = (Vec::new(), Vec::new());
    }
    film.put_key(Track::Time, Keyframe { time: at, ..Keyframe::at(0.0) });
    if at.zip(until).is_some_and(|(at, until)| until < at) {
        film.put_key(Track::Time, Keyframe { time: until, ..Keyframe::at(film.length()) });
    }
}

fn reserve(output: &Output, is_film: bool, destinations: &mut Destinations) -> Result<(), Failure> {
    if !is_film || output.kind()?.is_video() {
        return destinations.reserve(&output.path);
    }
    // A film can have millions of frames, so only those are tried whose number is in an input's name.
    let names = Vec::from_iter(
        destinations.inputs().map(|input| input.file_name().unwrap_or_default().to_string_lossy().into_owned()),
    );
    let numbers = names.iter().flat_map(|name| name.split(|letter: char| !letter.is_ascii_digit()));
    let frames = BTreeSet::<u64>::from_iter(numbers.filter_map(|digits| digits.parse().ok()));
    frames.into_iter().try_for_each(|frame| destinations.reserve(&output.frame_path(frame)))
}

fn conclude_film(report: &Captured, output: &Output, path: &Path, frames: &Range<u64>) -> Result<(), Failure> {
    let ([width, height], count) = (output.size, frames.end - frames.start);
    let files = match output.kind()?.is_video() {
        true => path.display().to_string(),
        false => {
            format!("{} to {}", output.frame_path(frames.start).display(), output.frame_path(frames.end - 1).display())
        }
    };
    let written = format!("{files}: {} of {width}x{height}", counted(count, "frame", "frames"));
    match report.frames {
        _ if report.was_cancelled => Err(Failure::run(format!("interrupted; wrote {written}. {RESUME_ADVICE}"))),
        0 => console::print(format!("Nothing was left to make of {written}")),
        made if made < count => console::print(format!("Wrote {written}, of which {} are new", grouped(made))),
        _ => console::print(format!("Wrote {written}")),
    }
}

impl From<CaptureError> for Failure {
    fn from(error: CaptureError) -> Self {
        match error {
            CaptureError::Gpu(error) => error.into(),
            CaptureError::Run(error) => error.into(),
            CaptureError::Refused(_) | CaptureError::Setting(_) | CaptureError::Scene(_) => Self::input(error),
            CaptureError::CutShort { .. } => Self::run(format!("{error}. {RESUME_ADVICE}")),
            _ => Self::run(error),
        }
    }
}
