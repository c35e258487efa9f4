//! The `render` command.

mod arguments;

use super::{Failure, console};
use crate::capture::{CaptureError, Captured, Output, Shoot, Watch};
use crate::gpu::Gpu;
use crate::scene::{self, Scene};
use crate::settings::{Keyframe, Style};
use crate::units::{Dimension, grouped};
pub use arguments::RenderArgs;

pub fn run(args: RenderArgs) -> Result<(), Failure> {
    // What is wrong with the output is said before a large input is read.
    let kind = args.output(false)?.kind()?;
    let mut overrides = args.options.overrides();
    overrides.assignments.extend(args.assignments(kind));
    let mut scene = scene::open(&args.input, &overrides)?;
    args.prevail_over(&mut scene);
    let output = args.output(scene.look.style == Style::Map)?;
    let read_time = |flag: &str, text: &Option<String>| {
        let time = text.as_ref().map(|text| scene.units.parse(text, Dimension::Time)).transpose();
        time.map_err(|error| Failure::input(format!("{flag}: {error}")))
    };
    let (at, until) = (read_time("--at", &args.at)?, read_time("--until", &args.until)?);
    let is_film = args.wants_film(&output)?;
    if is_film {
        args.seconds.map_or(Ok(()), |seconds| scene.film.stretch_to(seconds))?;
        retime(&mut scene, at, until)?;
    }
    refuse_to_overwrite_input(&scene, &output, is_film)?;

    let mut shoot = Shoot::open(&Gpu::new(&args.options.gpu_options())?, &scene)?;
    console::notices(shoot.notices());
    at.into_iter().chain(until).try_for_each(|time| shoot.check_time(time))?;
    let (steps, what) = match args.frames.clone().unwrap_or(0..u64::MAX) {
        frames if is_film => (frames.end.min(Shoot::frame_count(&scene)).saturating_sub(frames.start), "frames"),
        _ => (100, "percent"),
    };
    let bar = console::progress(steps, what);
    let watch =
        Watch { progress: &|done| bar.set_position((done * steps as f64) as u64), cancel: console::catch_interrupts() };
    let report =
        if is_film { shoot.film(&output, args.frames.clone(), &watch) } else { shoot.still(at, &output, &watch) };
    bar.finish_and_clear();
    let report = report?;
    console::notices(&report.notices);
    if is_film {
        return conclude_film(&report, &output, args.frames.map_or(0, |frames| frames.start));
    }
    let [width, height] = output.size;
    let time = scene.units.format(shoot.time(), Dimension::Time);
    console::print(format!("Wrote {}: {width}x{height}, at time {time}", output.path.display()))
}

/// Makes the film run evenly between the times that the flags give.
fn retime(scene: &mut Scene, at: Option<f64>, until: Option<f64>) -> Result<(), Failure> {
    if at.is_none() && until.is_none() {
        return Ok(());
    }
    if at.zip(until).is_some_and(|(at, until)| until < at) {
        return Err(Failure::input("--until is before --at, and films only run forward"));
    }
    let film = &mut scene.film;
    let directed_end = film.keyframes.iter().filter_map(|keyframe| keyframe.time).next_back();
    film.until = until.or(directed_end.or(film.until).filter(|end| at.is_none_or(|at| *end > at)));
    film.seconds = Some(film.length());
    if directed_end.is_some() {
        console::notices(["the scene's keyframes and captions belong to its own timing, and are left out"]);
        (film.keyframes, film.captions) = (Vec::new(), Vec::new());
    }
    match film.keyframes.first_mut() {
        Some(first) if first.second == 0.0 => first.time = at,
        _ => film.keyframes.insert(0, Keyframe { time: at, ..Keyframe::default() }),
    }
    Ok(())
}

fn refuse_to_overwrite_input(scene: &Scene, output: &Output, is_film: bool) -> Result<(), Failure> {
    for input in scene.input_files() {
        // Any run of digits in the input's name might be a frame's number.
        let name = input.file_name().unwrap_or_default().to_string_lossy();
        let frames = name.split(|letter: char| !letter.is_ascii_digit()).filter_map(|digits| digits.parse().ok());
        let paths = match is_film && !output.kind()?.is_video() {
            true => frames.map(|frame| output.frame_path(frame)).collect(),
            false => vec![output.path.clone()],
        };
        if let Some(path) = paths.iter().find(|path| crate::files::is_same_file(path, input)) {
            return Err(Failure::input(format!(
                "{} is the input, and would be overwritten; choose another --out",
                path.display()
            )));
        }
    }
    Ok(())
}

fn conclude_film(report: &Captured, output: &Output, first: u64) -> Result<(), Failure> {
    let ([width, height], next) = (output.size, first + report.frames);
    let files = match output.kind()?.is_video() {
        true => output.path.display().to_string(),
        false => format!("{} to {}", output.frame_path(first).display(), output.frame_path(next - 1).display()),
    };
    let written = format!("{files}: {} frames of {width}x{height}", grouped(report.frames));
    if report.was_cancelled {
        return Err(Failure::run(format!("interrupted; wrote {written}. `--frames {next}..` makes the rest")));
    }
    console::print(format!("Wrote {written}"))
}

impl From<CaptureError> for Failure {
    fn from(error: CaptureError) -> Self {
        match error {
            CaptureError::Gpu(error) => error.into(),
            CaptureError::Run(error) => error.into(),
            CaptureError::Refused(_) | CaptureError::Setting(_) | CaptureError::Scene(_) => Self::input(error),
            _ => Self::run(error),
        }
    }
}
