//! The benchmark's results as text.

use crate::checks::bench::{PictureTiming, Stages, StepTiming, Work};
use crate::checks::yardsticks::Ratio;
use crate::settings::Solver;
use crate::units::{grouped, significant};

/// Starts a further line under the second column.
const BREAK: &str = "\n            ";

fn stage_list(stages: &Stages) -> String {
    let each = stages.0.iter().map(|(stage, time)| format!("{stage} {}", significant(*time, 2)));
    format!("ms: {}", each.collect::<Vec<_>>().join(", "))
}

fn verdict(is_met: bool) -> &'static str {
    if is_met { "met" } else { "missed" }
}

pub fn step_heading() -> String {
    let columns =
        format!("{:>10}  {:<19}  {:<16}  ms a step  N²/s, 1e9   Median      99%", "Bodies", "Method", "Input");
    format!("\nWhole steps, and the relative force error against a double-precision sum\n{columns}")
}

pub fn step_lines(timing: &StepTiming, ratios: &[Ratio]) -> String {
    let mut lines = vec![format!(
        "{:>10}  {:<19}  {:<16}  {:>9}  {:>9}  {:>7.1e}  {:>7.1e}",
        grouped(timing.bodies as u64),
        timing.method,
        timing.input,
        significant(timing.ms_per_step, 3),
        significant(timing.interactions_per_second * 1e-9, 3),
        timing.median_error,
        timing.p99_error,
    )];
    if timing.solver == Solver::Tree {
        let memory = timing.gpu_bytes_per_body.map(|bytes| format!("; {bytes:.0} bytes a body"));
        lines.push(stage_list(&timing.stages) + &memory.unwrap_or_default());
    }
    for Ratio { yardstick, yardstick_ms, ratio, target } in ratios {
        let target = target.map(|target| format!("; target {target}× {}", verdict(*ratio >= target)));
        lines.push(format!(
            "{ratio:.2}× as fast as {yardstick} ({} ms){}",
            significant(*yardstick_ms, 3),
            target.unwrap_or_default()
        ));
    }
    lines.join(BREAK)
}

pub fn picture_heading() -> String {
    format!("\nThe default collision at 1920x1080\n{:>10}  {:<19}  {:>9}  Target on an H100", "Bodies", "Work", "ms")
}

pub fn picture_lines(timing: &PictureTiming) -> String {
    let work = match timing.work {
        Work::Frame => "frame",
        Work::StepAndFrame => "step and frame",
        Work::FilmFrame => "frame of a film",
    };
    let target = timing
        .target_milliseconds
        .map(|ms| format!("  {} ms, {}", significant(ms, 3), verdict(timing.milliseconds <= ms)));
    let (bodies, time) = (grouped(timing.bodies as u64), significant(timing.milliseconds, 3));
    let row = format!("{bodies:>10}  {work:<19}  {time:>9}{}", target.unwrap_or_default());
    if timing.stages.0.is_empty() { row } else { format!("{row}{BREAK}{}", stage_list(&timing.stages)) }
}
