//! What was changed in a scene to suit the machine, so that it can be saved as it was written.

use super::Scene;

#[derive(Clone, Copy, Default)]
pub(super) struct Fitted {
    /// The body count that it was given, and the one that it had.
    count: Option<(usize, Option<usize>)>,
    /// Whether its galaxies were made rigid.
    is_restricted: bool,
    /// The step levels that it had for its gas, which rigid galaxies do without.
    step_levels: Option<u32>,
}

impl Scene {
    /// Gives it as many bodies as the machine can run, and remembers how many it asked for.
    pub(crate) fn fit_to(&mut self, count: usize) {
        self.origin.fitted.count = Some((count, self.unfitted().bodies));
        self.bodies = Some(count);
    }

    /// Gives it the count of an earlier version, fitted or not.
    pub(crate) fn take_count_of(&mut self, earlier: &Scene) {
        (self.bodies, self.origin.fitted.count) = (earlier.bodies, earlier.origin.fitted.count);
    }

    /// Makes its galaxies rigid, and remembers that they were not.
    pub(crate) fn restrict_to_fit(&mut self) {
        let levels = self.simulation.step_levels;
        self.change_gas(|scene| scene.restricted = true);
        self.origin.fitted.is_restricted = true;
        self.origin.fitted.step_levels =
            self.origin.fitted.step_levels.or(Some(levels).filter(|_| self.simulation.step_levels < levels));
    }

    pub(crate) fn is_restricted_to_fit(&self) -> bool {
        self.restricted && self.origin.fitted.is_restricted
    }

    /// The scene as it asked to be, but for what the user has chosen since.
    pub(crate) fn unfitted(&self) -> Scene {
        let asked = self.origin.fitted.count.filter(|(count, _)| self.bodies == Some(*count));
        let mut scene = Scene { bodies: asked.map_or(self.bodies, |(_, asked)| asked), ..self.clone() };
        scene.change_gas(|scene| scene.restricted &= !self.is_restricted_to_fit());
        let may_have_levels = scene.simulation.step_levels != self.simulation.step_levels;
        if let Some(levels) = self.origin.fitted.step_levels.filter(|_| may_have_levels) {
            scene.simulation.step_levels = levels;
        }
        scene.origin.fitted = Fitted::default();
        scene
    }

    /// Whether it has galaxies that are yet to be made, and so can be live or rigid.
    pub(crate) fn has_galaxies(&self) -> bool {
        !self.galaxies.is_empty() && !self.is_snapshot()
    }
}
