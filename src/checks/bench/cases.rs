//! What `bench` times.

use crate::bodies::Bodies;
use crate::checks::samples::{self, HARD_INPUTS, HardInput, TREE_SOFTENING};
use crate::gpu::AdapterClass;
use crate::scene::{self, Scene, SceneError};
use crate::settings::{Kernel, SimulationSettings, Solver};

/// The all-pairs yardstick's softening and step.
const DIRECT_SOFTENING: f64 = 0.01;
const STEP: f64 = 1e-4;

#[derive(Clone, Copy)]
pub enum Input {
    UnequalMasses,
    EqualMasses,
    Hard(&'static HardInput),
}

impl Input {
    pub fn name(self) -> &'static str {
        match self {
            Self::UnequalMasses => "unequal masses",
            Self::EqualMasses => "equal masses",
            Self::Hard(input) => input.name,
        }
    }

    pub fn bodies(self, count: usize) -> Bodies {
        match self {
            Self::UnequalMasses => samples::unequal_sphere(count),
            Self::EqualMasses => samples::sphere(count),
            Self::Hard(input) => input.bodies(count),
        }
    }
}

#[derive(Clone)]
pub struct Case {
    pub input: Input,
    pub bodies: usize,
    pub settings: SimulationSettings,
}

impl Case {
    pub fn new(input: Input, bodies: usize, solver: Solver) -> Self {
        let softening = match input {
            Input::Hard(input) => input.softening,
            _ if solver == Solver::Tree => TREE_SOFTENING,
            _ => DIRECT_SOFTENING,
        };
        Self { input, bodies, settings: SimulationSettings { solver, softening, dt: STEP, ..Default::default() } }
    }
}

/// Body counts for all pairs and for the tree that keep the whole benchmark near a minute.
fn usual_counts(class: AdapterClass, solver: Solver) -> &'static [usize] {
    match (class, solver) {
        (AdapterClass::Software, Solver::Tree) => &[16_384],
        (AdapterClass::Software, _) => &[4096],
        (AdapterClass::Integrated, Solver::Tree) => &[262_144, 1_048_576],
        (AdapterClass::Integrated, _) => &[4096, 16_384, 65_536],
        (AdapterClass::Discrete, Solver::Tree) => &[262_144, 1_048_576, 4_194_304, 16_777_216],
        (AdapterClass::Discrete, _) => &[4096, 16_384, 65_536, 131_072],
    }
}

/// The yardsticks' cases for one solver, at `counts` or else at the usual ones for the adapter.
pub fn standard_cases(class: AdapterClass, solver: Solver, counts: &[usize]) -> Vec<Case> {
    let counts = if counts.is_empty() { usual_counts(class, solver) } else { counts };
    let input = if solver == Solver::Tree { Input::EqualMasses } else { Input::UnequalMasses };
    let mut cases: Vec<Case> = counts.iter().map(|&count| Case::new(input, count, solver)).collect();
    if let (Solver::Direct, Some(mut portable)) = (solver, cases.last().cloned()) {
        portable.settings.kernel = Kernel::Portable;
        cases.extend([Case::new(Input::EqualMasses, portable.bodies, solver), portable]);
    }
    cases
}

/// The tree on a plain sphere and then on each hard input of the same size.
pub fn hard_cases(class: AdapterClass, counts: &[usize]) -> Vec<Case> {
    let usual = usual_counts(class, Solver::Tree);
    let counts = if counts.is_empty() { std::slice::from_ref(usual.get(1).unwrap_or(&usual[0])) } else { counts };
    let inputs = || [Input::EqualMasses].into_iter().chain(HARD_INPUTS.iter().map(Input::Hard));
    counts.iter().flat_map(|&count| inputs().map(move |input| Case::new(input, count, Solver::Tree))).collect()
}

/// A scene that never changes, so that figures can be compared between releases.
pub fn collision(bodies: usize) -> Result<Scene, SceneError> {
    let mut scene = scene::open("antennae-v1", &Default::default())?;
    (scene.bodies, scene.film) = (Some(bodies), Default::default());
    Ok(scene)
}
