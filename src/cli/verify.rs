//! The `verify` command.

use super::options::AdapterOption;
use super::{Failure, console};
use crate::checks::verify::verify;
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
    let printed = if args.json { console::print_json(&report) } else { console::print(report.table()) };
    match report.checks.iter().filter(|check| !check.passed).count() {
        0 => printed,
        failed => Err(Failure::Run(format!(
            "{failed} of {} checks failed. Try a newer driver or another --adapter, and please report the table",
            report.checks.len()
        ))),
    }
}
