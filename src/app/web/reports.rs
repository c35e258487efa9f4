//! `?verify` and `?bench`: the self-check and the step times, as text.

use wasm_bindgen::prelude::*;

use super::shell::open_gpu;
use crate::checks::{bench, verify};
use crate::settings::Solver;
use crate::units::{grouped, significant};

fn show(progress: &js_sys::Function, text: &str) {
    // It only puts the text on the page.
    let _ = progress.call1(&JsValue::NULL, &text.into());
}

/// The table of `holmberg verify`. `progress` is given some text to show meanwhile.
#[wasm_bindgen(js_name = verifyTable)]
pub async fn verify_table(progress: js_sys::Function) -> Result<String, JsError> {
    let mut done = 0;
    let count = |total| {
        done += 1;
        show(&progress, &format!("Checking this GPU against the CPU: {done} of {total}"));
    };
    Ok(verify::verify(&open_gpu().await?, count).await.table())
}

/// The time of a step in the cases of `holmberg bench --portable --only direct,tree`, as far as they fit.
#[wasm_bindgen(js_name = benchTable)]
pub async fn bench_table(progress: js_sys::Function) -> Result<String, JsError> {
    let gpu = open_gpu().await?;
    let mut text =
        format!("{}\n\n{:>10}  {:<16} {:<20} {:>10}\n", gpu.name(), "Bodies", "Input", "Method", "ms a step");
    let cases = [Solver::Direct, Solver::Tree].map(|solver| bench::standard_cases(gpu.class(), solver, &[]));
    for case in cases.iter().flatten().filter(|case| case.bodies <= crate::simulation::most_bodies(&gpu)) {
        show(&progress, &format!("{text}…"));
        let timing = bench::time_steps(&gpu, case).await?;
        let (bodies, time) = (grouped(timing.bodies as u64), significant(timing.ms_per_step, 3));
        text += &format!("{bodies:>10}  {:<16} {:<20} {time:>10}\n", timing.input, timing.method);
    }
    Ok(text + "\nDone.")
}
