//! The `bench` command.

mod table;

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::options::AdapterOption;
use super::{Failure, console};
use crate::app::{self, WindowTiming};
use crate::capture::CaptureError;
use crate::checks::bench::{self, Case, MergerTiming, PictureTiming, StepTiming, SubstepTiming, Work};
use crate::checks::yardsticks::{self, Ratio, Yardstick};
use crate::gpu::{Gpu, GpuError};
use crate::integrators::Integrator;
use crate::run::RunError;
use crate::settings::{Kernel, Solver};
use crate::simulation::{SimulationError, most_bodies};
use crate::units::grouped;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Part {
    /// All pairs
    Direct,
    /// The tree on a Plummer sphere
    Tree,
    /// The tree on inputs that are hard for it; not run unless named
    Hard,
    /// Frames and a film of a collision
    Pictures,
    /// A frame and numbered PNGs for a dome; not run unless named
    Dome,
    /// The window's own loop, without a screen
    Window,
    /// A substep of block steps, with 1% of the bodies active
    Substep,
    /// A whole merger with block steps and without; not run unless named
    Merger,
    /// The hydrodynamics alone
    Gas,
    /// The default scene's merger with its gas, and a frame of it; not run unless named
    GasMerger,
    /// A change in the designer, while it shows its restricted model; not run unless named
    Designer,
    /// A Lennard-Jones liquid and hot copper; not run unless named
    Atoms,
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
    /// Use only the kernels that a browser has, which need no subgroups
    #[arg(long)]
    portable: bool,
    /// An EAM table of copper to time, in place of the built-in one
    #[arg(long, value_name = "FILE")]
    potential: Option<PathBuf>,
    /// What the CUDA yardsticks printed on this machine, to compare with
    #[arg(long, value_name = "FILE")]
    yardsticks: Option<PathBuf>,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    adapter: AdapterOption,
}

#[derive(Serialize)]
struct StepResult {
    #[serde(flatten)]
    timing: StepTiming,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    ratios: Vec<Ratio>,
}

#[derive(Default, Serialize)]
struct Results {
    adapter: String,
    driver: String,
    steps: Vec<StepResult>,
    pictures: Vec<PictureTiming>,
    window: Vec<WindowTiming>,
    substeps: Vec<SubstepTiming>,
    mergers: Vec<MergerTiming>,
    hydrodynamics: Vec<bench::HydrodynamicsTiming>,
    gas_mergers: Vec<bench::GasMergerTiming>,
    designer: Vec<bench::AttemptTiming>,
    atoms: Vec<bench::AtomTiming>,
}

impl BenchArgs {
    fn parts(&self) -> Vec<Part> {
        match self.solver {
            Some(Solver::Direct) => vec![Part::Direct],
            Some(Solver::Tree) => vec![Part::Tree],
            _ if self.only.is_empty() => {
                vec![Part::Direct, Part::Tree, Part::Pictures, Part::Window, Part::Substep, Part::Gas]
            }
            _ => self.only.clone(),
        }
    }

    fn counts(&self) -> Vec<usize> {
        self.bodies.iter().map(|&count| count as usize).collect()
    }

    /// The body counts for a part that has usual ones of its own.
    fn counts_for(&self, part: Part, usual: &[usize], gpu: &Gpu) -> Vec<usize> {
        let mut counts = if self.bodies.is_empty() {
            usual.iter().map(|&count| count.min(most_bodies(gpu))).collect()
        } else {
            self.counts()
        };
        counts.retain(|_| self.parts().contains(&part));
        counts
    }

    fn picture_cases(&self, gpu: &Gpu) -> Vec<(Work, usize)> {
        let mut cases = bench::picture_cases(gpu.class(), &self.counts());
        cases.retain(|&(_, bodies)| self.parts().contains(&Part::Pictures) && bodies <= most_bodies(gpu));
        let on_dome = self.counts_for(Part::Dome, &[bench::usual_block_bodies(gpu.class())], gpu);
        cases.extend(on_dome.into_iter().flat_map(|bodies| [(Work::DomeFrame, bodies), (Work::DomeFilmFrame, bodies)]));
        cases
    }

    fn cases(&self, gpu: &Gpu) -> Result<Vec<Case>, Failure> {
        let counts = self.counts();
        counts.iter().try_for_each(|&count| crate::simulation::check_capacity(gpu, count))?;
        let of_part = |part| match part {
            Part::Direct => bench::standard_cases(gpu.class(), Solver::Direct, &counts),
            Part::Tree => bench::standard_cases(gpu.class(), Solver::Tree, &counts),
            Part::Hard => bench::hard_cases(gpu.class(), &counts),
            _ => Vec::new(),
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
    let gpu = if args.portable { gpu.without_subgroups() } else { gpu };
    let (cases, picture_cases) = (args.cases(&gpu)?, args.picture_cases(&gpu));
    let mut results = Results { adapter: gpu.name(), driver: gpu.driver(), ..Results::default() };
    let windows = args.counts_for(Part::Window, &[app::usual_window_bodies(gpu.class())], &gpu);
    let [substeps, mergers] = [Part::Substep, Part::Merger]
        .map(|part| args.counts_for(part, &[bench::usual_block_bodies(gpu.class())], &gpu));
    let (alone, in_merger) = bench::usual_gas_bodies(gpu.class());
    let (gases, gas_mergers) =
        (args.counts_for(Part::Gas, &[alone], &gpu), args.counts_for(Part::GasMerger, &in_merger, &gpu));
    let attempts = args.counts_for(Part::Designer, &[crate::timeline::attempt_bodies(gpu.class())], &gpu);
    let atoms = args.counts_for(Part::Atoms, bench::usual_atoms(gpu.class()), &gpu);
    // Atoms are timed twice, as a liquid and as a metal.
    let others = [&atoms, &atoms, &gases, &gas_mergers, &windows, &substeps, &mergers, &attempts].map(Vec::len);
    let count = cases.len() + picture_cases.len() + others.iter().sum::<usize>();
    let bar = console::progress(count as u64, "benchmarks");
    let show = |text: String| if args.json { Ok(()) } else { bar.suspend(|| console::print(text)) };
    // The usual sizes are only a guess at what a card holds.
    let skip_or_fail = |bodies: usize, error: GpuError| match error {
        GpuError::OutOfMemory if args.bodies.is_empty() => {
            console::notices([format!("{} bodies do not fit in this GPU's memory", grouped(bodies as u64))]);
            Ok(())
        }
        error => Err(error),
    };

    show(format!("{}, {}", results.adapter, results.driver))?;
    cases.first().map_or(Ok(()), |_| show(table::step_heading()))?;
    for case in &cases {
        match pollster::block_on(bench::time_steps(&gpu, case)) {
            Ok(timing) => {
                let ratios = yardsticks::ratios(case, &timing, &yardsticks);
                show(table::step_lines(&timing, &ratios))?;
                results.steps.push(StepResult { timing, ratios });
            }
            Err(SimulationError::Gpu(error)) => skip_or_fail(case.bodies, error)?,
            Err(error) => return Err(error.into()),
        }
        bar.inc(1);
    }
    picture_cases.first().map_or(Ok(()), |_| show(table::picture_heading()))?;
    for (work, bodies) in picture_cases {
        match bench::time_pictures(&gpu, work, bodies) {
            Ok(timing) => {
                show(table::picture_lines(&timing))?;
                results.pictures.push(timing);
            }
            Err(
                CaptureError::Gpu(error)
                | CaptureError::Run(RunError::Gpu(error) | RunError::Simulation(SimulationError::Gpu(error))),
            ) => skip_or_fail(bodies, error)?,
            Err(error) => return Err(error.into()),
        }
        bar.inc(1);
    }
    for bodies in windows {
        let timing = app::time_window(&gpu, bench::collision(bodies)?)?;
        show(table::window_lines(&timing))?;
        results.window.push(timing);
        bar.inc(1);
    }
    for bodies in substeps {
        let timing = pollster::block_on(bench::time_substep(&gpu, bodies))?;
        show(table::substep_lines(&timing))?;
        results.substeps.push(timing);
        bar.inc(1);
    }
    for bodies in mergers {
        let timing = bench::time_merger(&gpu, bodies)?;
        show(table::merger_lines(&timing))?;
        results.mergers.push(timing);
        bar.inc(1);
    }
    for particles in gases {
        let timing = bench::time_hydrodynamics(&gpu, particles)?;
        show(table::hydrodynamics_lines(&timing))?;
        results.hydrodynamics.push(timing);
        bar.inc(1);
    }
    for bodies in gas_mergers {
        let timing = bench::time_gas_merger(&gpu, bodies)?;
        show(table::gas_merger_lines(&timing))?;
        results.gas_mergers.push(timing);
        bar.inc(1);
    }
    for bodies in attempts {
        let timing = pollster::block_on(bench::time_attempts(&gpu, bodies))?;
        show(table::attempt_lines(&timing))?;
        results.designer.push(timing);
        bar.inc(1);
    }
    for (is_metal, count) in
        [false, true].into_iter().flat_map(|is_metal| atoms.iter().map(move |&count| (is_metal, count)))
    {
        let timing = bench::time_atoms(&gpu, is_metal, args.potential.as_deref(), count)?;
        show(table::atom_lines(&timing))?;
        results.atoms.push(timing);
        bar.inc(1);
    }
    if args.json { console::print_json(&results) } else { Ok(()) }
}
