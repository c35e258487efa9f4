//! The `bench` command.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::options::AdapterOption;
use super::{Failure, console};
use crate::checks::bench::{self, Case, StepTiming};
use crate::checks::yardsticks::{self, Ratio, Yardstick};
use crate::gpu::Gpu;
use crate::integrators::Integrator;
use crate::settings::{Kernel, Solver};
use crate::simulation::{SimulationError, most_bodies};
use crate::units::{grouped, significant};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Part {
    /// All pairs
    Direct,
    /// The tree on a Plummer sphere
    Tree,
    /// The tree on inputs that are hard for it; not run unless named
    Hard,
}

#[derive(clap::Args)]
pub struct BenchArgs {
    /// Run only these parts
    #[arg(long, value_delimiter = ',', value_name = "PARTS")]
    only: Vec<Part>,
    /// Body counts, in place of the usual ones for this adapter
    #[arg(long, value_delimiter = ',', value_name = "N,...", value_parser = clap::value_parser!(u64).range(1..))]
    bodies: Vec<u64>,
    /// Time this solver alone: direct or tree
    #[arg(long, conflicts_with = "only")]
    solver: Option<Solver>,
    /// The all-pairs kernel: auto, portable or pair-once
    #[arg(long)]
    kernel: Option<Kernel>,
    /// The all-pairs tile size: 32, 64, 128, 256, 512 or 1024
    #[arg(long, value_name = "P")]
    tile_size: Option<u32>,
    /// The tree's opening angle
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    theta: Option<f64>,
    /// The softening, in scale radii of the sphere
    #[arg(long, value_name = "E", allow_negative_numbers = true)]
    softening: Option<f64>,
    /// The integrator whose steps are timed
    #[arg(long)]
    integrator: Option<Integrator>,
    /// What the CUDA yardsticks printed on this machine, to compare with
    #[arg(long, value_name = "FILE")]
    yardsticks: Option<PathBuf>,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    adapter: AdapterOption,
    #[arg(long, hide = true)]
    sweep: Option<PathBuf>,
}

#[derive(Serialize)]
struct StepResult {
    #[serde(flatten)]
    timing: StepTiming,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    ratios: Vec<Ratio>,
}

#[derive(Serialize)]
struct Results {
    adapter: String,
    driver: String,
    steps: Vec<StepResult>,
}

impl BenchArgs {
    fn parts(&self) -> Vec<Part> {
        match self.solver {
            Some(Solver::Direct) => vec![Part::Direct],
            Some(Solver::Tree) => vec![Part::Tree],
            _ if self.only.is_empty() => vec![Part::Direct, Part::Tree],
            _ => self.only.clone(),
        }
    }

    fn cases(&self, gpu: &Gpu) -> Result<Vec<Case>, Failure> {
        let counts: Vec<usize> = self.bodies.iter().map(|&count| count as usize).collect();
        counts.iter().try_for_each(|&count| crate::simulation::check_capacity(gpu, count))?;
        let of_part = |part| match part {
            Part::Direct => bench::standard_cases(gpu.class(), Solver::Direct, &counts),
            Part::Tree => bench::standard_cases(gpu.class(), Solver::Tree, &counts),
            Part::Hard => bench::hard_cases(gpu.class(), &counts),
        };
        let mut cases: Vec<Case> = self.parts().into_iter().flat_map(of_part).collect();
        // A named kernel leaves no place for the line that shows the portable one.
        cases.retain(|case| {
            case.bodies <= most_bodies(gpu) && (self.kernel.is_none() || case.settings.kernel == Kernel::Auto)
        });
        for Case { settings, .. } in &mut cases {
            settings.kernel = self.kernel.unwrap_or(settings.kernel);
            settings.tile_size = self.tile_size;
            settings.theta = self.theta.unwrap_or(settings.theta);
            settings.softening = self.softening.unwrap_or(settings.softening);
            settings.integrator = self.integrator.unwrap_or_default();
            settings.validate()?;
        }
        Ok(cases)
    }
}

fn read_yardsticks(path: &Path) -> Result<Vec<Yardstick>, Failure> {
    let refuse = |problem: String| {
        Failure::Input(format!(
            "{}: {problem}; it should hold the JSON lines that the yardsticks print",
            path.display()
        ))
    };
    let text = std::fs::read_to_string(path).map_err(|error| refuse(error.to_string()))?;
    yardsticks::parse(&text).map_err(|error| refuse(error.to_string()))
}

pub fn run(args: BenchArgs) -> Result<(), Failure> {
    let yardsticks = args.yardsticks.as_deref().map(read_yardsticks).transpose()?.unwrap_or_default();
    let gpu = Gpu::new(&args.adapter.gpu_options())?;
    if let Some(path) = &args.sweep {
        bench::sweep::run(&gpu, &std::fs::read_to_string(path).map_err(Failure::input)?);
        return Ok(());
    }
    let cases = args.cases(&gpu)?;
    let mut results = Results { adapter: gpu.name(), driver: gpu.driver(), steps: Vec::new() };
    let bar = console::progress(cases.len() as u64, "benchmarks");
    let show = |text: String| if args.json { Ok(()) } else { bar.suspend(|| console::print(text)) };

    show(format!("{}, {}\n", results.adapter, results.driver))?;
    show(format!(
        "{:>10}  {:<19}  {:<16}  {:>9}  {:>9}  {:>7}  {:>7}",
        "Bodies", "Method", "Input", "ms a step", "N²/s, 1e9", "Median", "99%"
    ))?;
    for case in &cases {
        match bench::time_steps(&gpu, case) {
            Ok(timing) => {
                let result = StepResult { ratios: yardsticks::ratios(case, &timing, &yardsticks), timing };
                show(step_lines(&result))?;
                results.steps.push(result);
            }
            Err(SimulationError::Gpu(crate::gpu::GpuError::OutOfMemory)) if args.bodies.is_empty() => {
                console::notices([format!("{} bodies do not fit in this GPU's memory", grouped(case.bodies as u64))]);
            }
            Err(error) => return Err(error.into()),
        }
        bar.inc(1);
    }
    show("\nMedian and 99% are relative force errors, against a double-precision sum.".to_owned())?;
    if args.json { console::print_json(&results) } else { Ok(()) }
}

fn step_lines(StepResult { timing, ratios }: &StepResult) -> String {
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
        let stage = |(name, time): (&String, &serde_json::Value)| {
            format!("{name} {}", significant(time.as_f64().unwrap_or_default(), 2))
        };
        let memory = timing.gpu_bytes_per_body.map(|bytes| format!("; {bytes:.0} bytes a body")).unwrap_or_default();
        lines.push(format!("ms: {}{memory}", timing.stages.iter().map(stage).collect::<Vec<_>>().join(", ")));
    }
    for Ratio { yardstick, yardstick_ms, ratio, target } in ratios {
        let verdict = |target: f64| format!("; target {target}× {}", if *ratio >= target { "met" } else { "MISSED" });
        let verdict = target.map(verdict).unwrap_or_default();
        lines.push(format!("{ratio:.2}× as fast as {yardstick} ({} ms){verdict}", significant(*yardstick_ms, 3)));
    }
    lines.join(&format!("\n{:12}", ""))
}
