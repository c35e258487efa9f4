//! The benchmark's results as text.

use crate::app::WindowTiming;
use crate::checks::bench::{
    AtomTiming, AttemptTiming, GasMergerTiming, HydrodynamicsTiming, MergerTiming, PictureTiming, Stages, StepTiming,
    SubstepTiming, Work,
};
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
    format!("\nThe collision\n{:>10}  {:<19}  {:<9}  {:>9}  Target on an H100", "Bodies", "Work", "Pixels", "ms")
}

pub fn picture_lines(timing: &PictureTiming) -> String {
    let work = match timing.work {
        Work::Frame => "frame",
        Work::StepAndFrame => "step and frame",
        Work::FilmFrame => "frame of a film",
        Work::DomeFrame => "frame for a dome",
        Work::DomeFilmFrame => "numbered PNG of it",
    };
    let target = timing
        .target_milliseconds
        .map(|ms| format!("  {} ms, {}", significant(ms, 3), verdict(timing.milliseconds <= ms)));
    let (bodies, time) = (grouped(timing.bodies as u64), significant(timing.milliseconds, 3));
    let size = format!("{}x{}", timing.size[0], timing.size[1]);
    let row = format!("{bodies:>10}  {work:<19}  {size:<9}  {time:>9}{}", target.unwrap_or_default());
    if timing.stages.0.is_empty() { row } else { format!("{row}{BREAK}{}", stage_list(&timing.stages)) }
}

/// The count for which the window and block steps have targets on an H100.
const TARGET_BODIES: usize = 4_000_000;

/// A title, and a line for each figure with its target and whether that is met.
fn figures(title: &str, bodies: usize, rows: &[(&str, String, &str, bool)]) -> String {
    figures_for(TARGET_BODIES, title, bodies, rows)
}

/// The same, where the targets are for so many bodies.
fn figures_for(aimed: usize, title: &str, bodies: usize, rows: &[(&str, String, &str, bool)]) -> String {
    let line = |(name, figure, target, is_met): &(&str, String, &str, bool)| match bodies {
        _ if bodies == aimed && !target.is_empty() => {
            format!("\n  {name:<26}{figure}; target {target}, {}", verdict(*is_met))
        }
        _ => format!("\n  {name:<26}{figure}"),
    };
    format!("\n{title}, with {} bodies{}", grouped(bodies as u64), String::from_iter(rows.iter().map(line)))
}

fn ms(milliseconds: f64) -> String {
    format!("{} ms", significant(milliseconds, 3))
}

pub fn window_lines(it: &WindowTiming) -> String {
    let pace = format!("{} of {} Myr", significant(it.myr_per_second, 3), significant(it.full_myr_per_second, 3));
    let slider = format!("{}, at most {}", ms(it.median_slider_ms), ms(it.longest_slider_ms));
    let rows = [
        ("median frame", ms(it.median_frame_ms), "", true),
        ("99% of frames within", ms(it.p99_frame_ms), "20 ms", it.p99_frame_ms <= 20.0),
        ("simulated time a second", pace, "all", it.myr_per_second >= 0.995 * it.full_myr_per_second),
        ("a slider shows after", slider, "50 ms", it.longest_slider_ms <= 50.0),
        ("recorded on the way", format!("{} checkpoints, {} samples", it.checkpoints, it.plotted_samples), "", true),
    ];
    figures("The window's loop at 1920x1080 and 60 Hz", it.bodies, &rows)
}

pub fn substep_lines(it: &SubstepTiming) -> String {
    let share = it.ms_per_substep / it.ms_per_step;
    let substep = format!("{}, or {:.1}% of that", ms(it.ms_per_substep), 100.0 * share);
    let memory = it.gpu_bytes_per_body.map(|bytes| format!("; {bytes:.0} bytes a body"));
    let rows = [
        ("a step for all", ms(it.ms_per_step), "", true),
        (&format!("a substep for {:.1}%", 100.0 * it.active_share), substep, "15%", share <= 0.15),
        ("both", stage_list(&it.stages) + &memory.unwrap_or_default(), "", true),
    ];
    figures("Block steps in the collision", it.bodies, &rows)
}

pub fn merger_lines(it: &MergerTiming) -> String {
    let run = |seconds: f64, error: f64| format!("{} s, |ΔE/E| {:.1e}", significant(seconds, 3), error.abs());
    let gain = it.shared_seconds / it.seconds;
    let rows = [
        ("a shared 0.125 Myr", run(it.shared_seconds, it.shared_energy_error), "", true),
        ("2 Myr on five levels", run(it.seconds, it.energy_error), "1e-3", it.energy_error.abs() < 1e-3),
        ("block steps are", format!("{gain:.2}× as fast"), "2×", gain >= 2.0),
    ];
    figures("The collision to 1.2 Gyr at a softening of 0.05 kpc", it.bodies, &rows)
}

pub fn hydrodynamics_lines(it: &HydrodynamicsTiming) -> String {
    let millions = it.particles_per_second / 1e6;
    let memory = it.gpu_bytes_per_particle.map(|bytes| format!("; {bytes:.0} bytes a particle"));
    let rows = [
        ("a step", ms(it.ms_per_step), "", true),
        ("particles a second", format!("{} million", significant(millions, 3)), "150 million", millions >= 150.0),
        ("its stages", stage_list(&it.stages) + &memory.unwrap_or_default(), "", true),
    ];
    figures("Hydrodynamics without gravity", it.particles, &rows)
}

pub fn gas_merger_lines(it: &GasMergerTiming) -> String {
    // The pace and the frame have their targets at the scene's own count.
    let is_own = it.bodies == 1_000_000;
    let [pace_target, time_target] = if is_own { ["40 Myr", ""] } else { ["", "60 s"] };
    let (pace, ratio) = (it.slowest_myr_per_second, it.telescope_ms / it.photo_ms);
    let gas = format!("{}, smoothed over {} kpc or more", grouped(it.gas_particles as u64), it.least_smoothing);
    let bytes = it.gpu_bytes_per_gas_particle;
    let memory = bytes.map_or("not known".into(), |bytes| format!("{bytes:.0} bytes"));
    let rows = [
        ("gas particles", gas, "", true),
        (
            "to 600 Myr",
            format!("{} s", significant(it.seconds_to_600_myr, 3)),
            time_target,
            it.seconds_to_600_myr <= 60.0,
        ),
        ("slowest second at 60 Hz", format!("{} Myr", significant(pace, 3)), pace_target, pace >= 40.0),
        ("|ΔE/E| after 1 Gyr", format!("{:.1e}", it.energy_error.abs()), "", true),
        ("a gas particle takes", memory, "500 bytes", bytes.is_some_and(|bytes| bytes < 500.0)),
        ("a telescope frame", format!("{}, or {ratio:.2}× photo", ms(it.telescope_ms)), "1.3×", ratio <= 1.3),
        ("its stages", stage_list(&it.telescope_stages), "", true),
    ];
    let title = format!("The default scene at a softening of {} kpc", it.softening);
    figures_for(if is_own { it.bodies } else { TARGET_BODIES }, &title, it.bodies, &rows)
}

pub fn attempt_lines(it: &AttemptTiming) -> String {
    let rows = [("to the orbit or a tilt", it.orbit_ms), ("to the mass ratio", it.mass_ratio_ms)];
    let rows = rows.map(|(name, time)| (name, ms(time), "100 ms", time < 100.0));
    figures_for(100_000, "A change in the designer, until its picture", it.bodies, &rows)
}

pub fn atom_lines(it: &AtomTiming) -> String {
    let target = match (it.potential.as_str(), it.atoms) {
        ("lennard-jones", 32_000) => Some(620),
        ("lennard-jones", 1_000_188) => Some(1900),
        ("Cu_u3.eam", 32_000) => Some(250),
        ("Cu_u3.eam", 1_000_188) => Some(900),
        _ => None,
    };
    let (millions, aim) = (it.atom_steps_per_second / 1e6, target.map(|target| format!("{} million", grouped(target))));
    let is_met = target.is_none_or(|target| millions >= target as f64);
    let frame_target = if it.atoms == 1_000_188 { "8 ms" } else { "" };
    let rows = [
        ("a step", ms(it.ms_per_step), "", true),
        ("atom-steps a second", format!("{} million", significant(millions, 3)), &aim.unwrap_or_default()[..], is_met),
        ("|ΔE/E|", format!("{:.1e}", it.energy_error.abs()), "", true),
        (
            "an atom takes",
            it.gpu_bytes_per_atom.map_or("not known".into(), |bytes| format!("{bytes:.0} bytes")),
            "",
            true,
        ),
        ("a step with new lists", stage_list(&it.stages), "", true),
        ("a 1080p frame", ms(it.frame_ms), frame_target, it.frame_ms < 8.0),
        ("its stages", stage_list(&it.frame_stages), "", true),
    ];
    figures_for(it.atoms, &format!("Atoms under {}", it.potential), it.atoms, &rows)
}
