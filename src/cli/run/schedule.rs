//! When a run ends, and the moments at which it is looked at.

use super::RunArgs;
use crate::cli::Failure;
use crate::run::{MOST_STEPS, stated_end};
use crate::scene::{Scene, Setup};
use crate::simulation::{Direction, System};
use crate::units::{Dimension, UnitLabels, grouped, parse_count, significant, whole_count};

const MOST_SNAPSHOTS: u64 = 100_000;
const MOST_ROWS: u64 = 10_000_000;
/// How long `--stop-at` waits if it is not told, and the steps between its rows then.
const PATIENCE: u64 = 20_000;
const STEPS_A_ROW: f64 = 10.0;

/// Reads `--steps`, which may be written as `1e6` or `10_000`.
pub fn step_count(text: &str) -> Result<u64, String> {
    whole_count(parse_count(text), 0..=MOST_STEPS)
        .ok_or_else(|| format!("it must be a whole number from 0 to the limit of {}", grouped(MOST_STEPS)))
}

/// Reads a flag's time, such as `3` or `1.5Gyr`.
pub fn time_flag(flag: &str, text: Option<&str>, units: &UnitLabels) -> Result<Option<f64>, Failure> {
    let time = text.map(|text| units.parse(text, Dimension::Time)).transpose();
    time.map_err(|error| Failure::input(format!("{flag}: {error}")))
}

enum End {
    After(u64),
    At(f64),
}

/// The flags about time, read before any bodies are made.
pub struct Request {
    end: End,
    pub direction: Direction,
    pub every: Option<f64>,
    pub log_every: Option<f64>,
}

impl Request {
    pub fn new(args: &RunArgs, scene: &Scene) -> Result<Self, Failure> {
        let interval = |flag, text: &Option<String>| match time_flag(flag, text.as_deref(), &scene.unit_labels())? {
            Some(time) if time <= 0.0 => Err(Failure::input(format!("{flag} is {time}, but must be above zero"))),
            time => Ok(time),
        };
        let (every, log_every) = (interval("--every", &args.every)?, interval("--log-every", &args.log_every)?);
        let is_measured = !args.measured.is_empty();
        if (every.is_some() && args.out.is_none() || log_every.is_some()) && !is_measured {
            return Err(Failure::input(
                "--every needs --out or --log, and --log-every needs --log or --plot, to say where to write",
            ));
        }
        let direction = if args.backwards { Direction::Backwards } else { Direction::Forwards };
        let until = time_flag("--until", args.until.as_deref(), &scene.unit_labels())?;
        let until = until.or(stated_end(scene).filter(|_| !args.backwards));
        let end = args.steps.map(End::After).or(until.map(End::At));
        let is_open = end.is_none() && args.stop_at.is_some();
        let log_every = log_every.or((is_open && every.is_none()).then_some(STEPS_A_ROW * scene.simulation.dt));
        let end = end.or(is_open.then_some(End::After(PATIENCE)));
        let end = end.ok_or_else(|| Failure::input("say how long to run, with --until T or --steps K"))?;
        let (start, dt) = (scene.start_time(), scene.simulation.dt);
        let length = match end {
            End::After(steps) => steps as f64 * dt,
            End::At(time) => check_reach(start, time, dt, direction).map(|()| (time - start).abs())?,
        };
        check_count("--every", length, every.filter(|_| args.out.is_some()), MOST_SNAPSHOTS)?;
        check_count("the log", length, log_every.or(every), MOST_ROWS)?;
        Ok(Self { end, direction, every, log_every })
    }

    pub fn span(&self, setup: &Setup, system: &System) -> Result<Span, Failure> {
        let (direction, dt) = (self.direction, system.settings().dt);
        // A snapshot that was made between two steps carries on from the step before it.
        let start = direction.last(setup.bodies.time, system.time());
        let end = match self.end {
            End::After(steps) => system.time_after(steps),
            End::At(time) => time,
        };
        let end = direction.last(end, start);
        if dt < 1e3 * f64::EPSILON * start.abs().max(end.abs()) {
            return Err(Failure::input(format!(
                "a step of {dt:e} is lost in the rounding of a time of {start}; use a larger --dt"
            )));
        }
        Ok(Span { start, end, dt, direction, is_resumed: system.steps() > 0 })
    }
}

fn check_reach(start: f64, end: f64, dt: f64, direction: Direction) -> Result<(), Failure> {
    let steps = direction.sign() * (end - start) / dt;
    let [start, until, step, count] = [start, end, dt, steps].map(|number| significant(number, 6));
    if steps < -1e-6 {
        let (side, advice) = match direction {
            Direction::Forwards => ("before", "--until is absolute, and --backwards runs back to it"),
            Direction::Backwards => {
                ("after", "--until is absolute, so with --backwards it must be earlier, as in --until -3Gyr")
            }
        };
        return Err(Failure::input(format!("the end time, {until}, is {side} the input's time, {start}; {advice}")));
    }
    if steps > MOST_STEPS as f64 {
        let limit = grouped(MOST_STEPS);
        return Err(Failure::input(format!(
            "reaching time {until} in steps of {step} takes {count} steps, and the limit is \
             {limit}; check --until, --dt and --units"
        )));
    }
    Ok(())
}

fn check_count(what: &str, length: f64, interval: Option<f64>, most: u64) -> Result<(), Failure> {
    let Some(count) = interval.map(|interval| length / interval).filter(|&count| count > most as f64) else {
        return Ok(());
    };
    let (count, limit) = (significant(count, 6), grouped(most));
    Err(Failure::input(format!(
        "{what} asks for {count} outputs, and the limit is {limit}; give a longer time between them"
    )))
}

pub struct Span {
    pub start: f64,
    pub end: f64,
    /// The length of a step, whichever way it goes.
    pub dt: f64,
    pub direction: Direction,
    pub is_resumed: bool,
}

/// The moments `origin + k × interval` that lie in a span, numbered by k.
pub struct Cadence {
    origin: f64,
    /// Negative in a run that goes backwards.
    interval: f64,
    end: f64,
    pub numbers: std::ops::Range<u64>,
}

impl Cadence {
    /// Times within this share of an interval differ only by rounding.
    const SLACK: f64 = 1e-9;

    pub fn new(origin: f64, interval: f64, span: &Span) -> Self {
        let interval = span.direction.sign() * interval;
        let first = ((span.start - origin) / interval - Self::SLACK).ceil();
        let last = ((span.end - origin) / interval + Self::SLACK).floor();
        Self { origin, interval, end: span.end, numbers: first as u64..(last + 1.0) as u64 }
    }

    pub fn time_of(&self, number: u64) -> f64 {
        let time = self.origin + number as f64 * self.interval;
        if number > 0 && (self.end - time) / self.interval < Self::SLACK { self.end } else { time }
    }

    pub fn next_time(&self) -> Option<f64> {
        (!self.numbers.is_empty()).then(|| self.time_of(self.numbers.start))
    }

    /// The number of the moment that `time` is, if it is the next one.
    pub fn take(&mut self, time: f64) -> Option<u64> {
        self.next_time().filter(|&next| (time - next) / self.interval >= 0.0).and_then(|_| self.numbers.next())
    }
}
