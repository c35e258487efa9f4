//! The speed targets: ratios to the CUDA codes in `scripts/yardsticks`, run on the same machine.

use serde::{Deserialize, Serialize};

use super::bench::{Case, Input, StepTiming};
use crate::settings::{Kernel, Solver};

const FAST_MULTIPOLE: &str = "jz-fmm";

/// A line that a yardstick printed.
#[derive(Clone, Debug, Deserialize)]
pub struct Yardstick {
    /// The fast multipole code names none.
    kernel: Option<String>,
    bodies: usize,
    #[serde(alias = "ms")]
    ms_per_step: f64,
}

/// How many times as fast as one yardstick Holmberg was.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Ratio {
    pub yardstick: String,
    pub yardstick_ms: f64,
    pub ratio: f64,
    /// What the project aims for on an H100, at the sizes where it has an aim.
    pub target: Option<f64>,
}

/// Reads the yardsticks' JSON lines.
pub fn parse(text: &str) -> Result<Vec<Yardstick>, serde_json::Error> {
    serde_json::Deserializer::from_str(text.trim_start_matches('\u{feff}')).into_iter().collect()
}

fn target(case: &Case, yardstick: &str) -> Option<f64> {
    Some(match (case.input, case.settings.kernel, case.bodies, yardstick) {
        (Input::UnequalMasses, Kernel::Auto, 4096, "textbook") => 2.0,
        (Input::UnequalMasses, Kernel::Auto, 16_384, "textbook") => 2.5,
        (Input::UnequalMasses, Kernel::Auto, 131_072, "textbook") => 2.0,
        (Input::UnequalMasses, Kernel::Auto, 131_072, "tuned") => 1.3,
        (Input::UnequalMasses, Kernel::Portable, 131_072, "textbook") => 1.22,
        (Input::EqualMasses, Kernel::Auto, 131_072, "textbook") => 2.0,
        (Input::EqualMasses, _, 262_144, FAST_MULTIPOLE) => 2.0,
        (Input::EqualMasses, _, 1_048_576, FAST_MULTIPOLE) => 1.5,
        (Input::EqualMasses, _, 4_194_304, FAST_MULTIPOLE) => 3.7,
        (Input::EqualMasses, _, 16_777_216, FAST_MULTIPOLE) => 4.0,
        _ => return None,
    })
}

/// The ratio to each yardstick that did the same job as `case`.
pub fn ratios(case: &Case, timing: &StepTiming, yardsticks: &[Yardstick]) -> Vec<Ratio> {
    let is_same_job = |yardstick: &&Yardstick| {
        yardstick.bodies == case.bodies
            && yardstick.kernel.is_none() == (timing.solver == Solver::Tree)
            && !matches!(case.input, Input::Hard(_))
    };
    let ratio = |Yardstick { kernel, ms_per_step, .. }: &Yardstick| {
        let name = kernel.as_deref().unwrap_or(FAST_MULTIPOLE);
        let ratio = ms_per_step / timing.ms_per_step;
        Ratio { yardstick: name.to_owned(), yardstick_ms: *ms_per_step, ratio, target: target(case, name) }
    };
    yardsticks.iter().filter(is_same_job).map(ratio).collect()
}
