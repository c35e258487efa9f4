//! The `verify` command.

use super::options::AdapterOption;
use super::{Failure, console};
use crate::checks::verify::{Check, Report, verify};
use crate::gpu::Gpu;

#[derive(clap::Args)]
pub struct VerifyArgs {
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    adapter: AdapterOption,
}

pub fn run(args: VerifyArgs) -> Result<(), Failure> {
    let gpu = Gpu::new(&args.adapter.gpu_options())?;
    let bar = console::progress(1, "checks");
    let report = verify(&gpu, |total| {
        bar.set_length(total as u64);
        bar.inc(1);
    });
    bar.finish_and_clear();
    let printed = if args.json { console::print_json(&report) } else { console::print(table(&report)) };
    match report.checks.iter().filter(|check| !check.passed).count() {
        0 => printed,
        failed => Err(Failure::Run(format!(
            "{failed} of {} checks failed. Try a newer driver or another --adapter, and please report the table",
            report.checks.len()
        ))),
    }
}

fn table(report: &Report) -> String {
    let subgroups = match report.subgroup_sizes {
        None => "none".to_owned(),
        Some([smallest, largest]) if smallest == largest => smallest.to_string(),
        Some([smallest, largest]) => format!("{smallest} to {largest}"),
    };
    let mut lines = vec![
        format!("Holmberg   {} on {}", report.version, report.system),
        format!("Adapter    {}", report.adapter),
        format!("Driver     {}", report.driver),
        format!("Subgroups  {subgroups}\n"),
        format!("{:<54} {:>8} {:>8}  Result", "Check", "Error", "Limit"),
    ];
    lines.extend(report.checks.iter().map(row));
    if report.passed {
        lines.push(format!("\nAll {} checks passed.", report.checks.len()));
    }
    lines.join("\n")
}

fn row(check: &Check) -> String {
    let number = |value: f64| if value.fract() == 0.0 { value.to_string() } else { format!("{value:.1e}") };
    let result = match &check.problem {
        Some(problem) => format!("FAILED: {problem}"),
        None if check.passed => "ok".to_owned(),
        None => "FAILED".to_owned(),
    };
    format!("{:<54} {:>8} {:>8}  {result}", check.name, check.error.map_or("-".to_owned(), number), number(check.limit))
}
