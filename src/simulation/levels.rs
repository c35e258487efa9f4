//! Block steps: each body takes steps of dt / 2ᵏ on its own level k, as its acceleration demands.
//!
//! Time is counted in ticks, which are the shortest steps. A body is active when its step ends: it is kicked, chooses
//! its next step, and is kicked again. All bodies drift. At the end of a whole step every body is active, and the levels
//! follow from the accelerations alone, so a checkpoint holds nothing more than with a shared step.

use crate::bodies::{Bodies, Population, PopulationKind};
use crate::gas::has_gas;
use crate::settings::Physics;

/// Between steps a body is shown on an arc. In radians: the most that it turns in one of its own steps, which is
/// about that of the fastest orbit that its level allows, and the least turn for which a parabola will not do.
pub(super) const MOST_TURN: f64 = 0.25;
pub(super) const LEAST_TURN: f64 = 0.1;

/// An acceleration that has fallen below this share of the last is passing through zero, as at a galaxy's centre, and
/// will be back at once. The last one then sets the step. Otherwise each passage would add energy.
pub(super) const SHARP_FALL: f64 = 0.8;

/// How bodies are put on levels.
#[derive(Clone, Debug)]
pub(super) struct Levels {
    pub count: u32,
    /// For each population, the most that acceleration × step² may be: 2ηε (Springel 2005, MNRAS 364, 1105).
    pub allowances: Vec<f64>,
}

impl Levels {
    /// `None` where all bodies share a step. Gas has levels even then: one.
    pub fn of(bodies: &Bodies, physics: &Physics) -> Option<Self> {
        let settings = &physics.settings;
        // A galaxy's rigid bodies must move as one, so all of them take the shortest step.
        let allowance = |population: &Population| match population.kind {
            PopulationKind::Rigid => 0.0,
            _ => 2.0 * settings.step_accuracy * settings.softening_of(population),
        };
        let allowances = bodies.populations.iter().map(allowance).collect();
        let is_needed = settings.has_block_steps() || (physics.has_hydrodynamics() && has_gas(bodies));
        is_needed.then_some(Self { count: settings.step_levels, allowances })
    }

    /// The ticks in a whole step.
    pub fn ticks(&self) -> u32 {
        1 << (self.count - 1)
    }

    /// The lowest level whose steps end at `tick`.
    pub fn lowest_at(&self, tick: u32) -> u32 {
        (self.count - 1).saturating_sub(tick.trailing_zeros())
    }

    /// The level of a body whose step starts at `tick`. Its step must not straddle the end of a longer one.
    pub fn choose(&self, population: u16, acceleration: f64, dt: f64, tick: u32) -> u32 {
        let allowance = self.allowances[usize::from(population)];
        let is_short_enough = |&level: &u32| acceleration * (dt / f64::from(1 << level)).powi(2) < allowance;
        (self.lowest_at(tick)..self.count).find(is_short_enough).unwrap_or(self.count - 1)
    }
}

#[test]
fn a_step_shortens_whenever_it_ends_and_lengthens_only_in_step_with_the_longer() {
    let levels = Levels { count: 4, allowances: vec![1.0, 0.0] };
    assert_eq!([0.0, 0.9, 1.1, 4.1, 16.1, 1e9].map(|pull| levels.choose(0, pull, 1.0, 0)), [0, 0, 1, 2, 3, 3]);
    assert_eq!([0, 1, 2, 3, 4, 6, 8].map(|tick| levels.choose(0, 0.0, -1.0, tick)), [0, 3, 2, 3, 1, 2, 0]);
    assert_eq!(levels.choose(1, 0.0, 1.0, 0), 3);
}
