//! What `verify` found, as data and as a table.

use serde::Serialize;

use crate::gpu::Gpu;

/// One line of the report.
#[derive(Clone, Debug, Serialize)]
pub struct Check {
    pub name: String,
    /// How far the GPU's answer is from the CPU's; `None` if there was no answer.
    pub error: Option<f64>,
    pub limit: f64,
    pub passed: bool,
    /// Why there was no answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
}

/// All that a bug report needs.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    pub version: &'static str,
    pub system: String,
    pub adapter: String,
    pub driver: String,
    /// The smallest and largest subgroup, if the adapter has them.
    pub subgroup_sizes: Option<[u32; 2]>,
    pub checks: Vec<Check>,
    pub passed: bool,
}

impl Report {
    pub(super) fn new(gpu: &Gpu, checks: Vec<Check>) -> Self {
        let system = if cfg!(target_family = "wasm") { "browser" } else { std::env::consts::OS };
        Self {
            version: env!("CARGO_PKG_VERSION"),
            system: format!("{system} {}", std::env::consts::ARCH),
            adapter: gpu.name(),
            driver: gpu.driver(),
            subgroup_sizes: gpu.subgroups().map(|subgroups| [subgroups.smallest, subgroups.largest]),
            passed: checks.iter().all(|check| check.passed),
            checks,
        }
    }

    pub fn table(&self) -> String {
        let subgroups = match self.subgroup_sizes {
            None => "none".to_owned(),
            Some([smallest, largest]) if smallest == largest => smallest.to_string(),
            Some([smallest, largest]) => format!("{smallest} to {largest}"),
        };
        let mut lines = vec![
            format!("Holmberg   {} on {}", self.version, self.system),
            format!("Adapter    {}", self.adapter),
            format!("Driver     {}", self.driver),
            format!("Subgroups  {subgroups}\n"),
            format!("{:<54} {:>8} {:>8}  Result", "Check", "Error", "Limit"),
        ];
        lines.extend(self.checks.iter().map(row));
        if self.passed {
            lines.push(format!("\nAll {} checks passed.", self.checks.len()));
        }
        lines.join("\n")
    }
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
