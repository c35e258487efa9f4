//! A lesson: a few pages of text, a question, the controls that matter, and the plot that answers it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Changes, SettingError, within};
use crate::choice::choice;
use crate::units::quantity::{self, Quantity};

choice! {
    /// A graph of a run.
    pub enum Plot {
        /// The change in total energy, which exact steps would keep at zero.
        EnergyError = "energy-error",
        /// Kinetic, potential and total energy.
        Energies = "energies",
        /// Twice the kinetic energy over the virial: one in equilibrium.
        VirialRatio = "virial-ratio",
        /// The total angular momentum, which gravity conserves.
        AngularMomentum = "angular-momentum",
        /// The distance between the centres of the first two galaxies.
        Separation = "separation",
        /// The radii that hold 10, 50 and 90% of the mass.
        LagrangianRadii = "lagrangian-radii",
        /// The speed of a circular orbit at each radius, and each component's part in it.
        RotationCurve = "rotation-curve",
        /// The mass of gas that turns into stars in a unit of time.
        StarFormationRate = "star-formation-rate",
        /// The mass that is still gas.
        GasMass = "gas-mass",
        /// The energies with the gas's heat, and the heat that it has lost.
        GasEnergies = "gas-energies",
    }
}

impl Plot {
    pub fn is_of_gas(self) -> bool {
        matches!(self, Self::StarFormationRate | Self::GasMass | Self::GasEnergies)
    }
}

choice! {
    /// One of the window's controls, for a lesson to show beside its text.
    pub enum Control {
        /// The softening length.
        Softening = "softening",
        /// The tile size of the all-pairs kernel.
        TileSize = "tile-size",
        /// The body count.
        Bodies = "bodies",
        /// The time step.
        Dt = "dt",
        /// The integrator.
        Integrator = "integrator",
        /// All pairs or the tree.
        Solver = "solver",
        /// The portable or the pair-once kernel.
        Kernel = "kernel",
        /// The tree's opening angle, and the force error that it gives.
        Theta = "theta",
        /// Draws the tree's cells.
        TreeCells = "tree-cells",
        /// Times each tile size, pair-once and the tree on this GPU.
        Timing = "timing",
        /// The encounter's mass ratio.
        MassRatio = "mass-ratio",
        /// The encounter's pericentre.
        Pericenter = "pericenter",
        /// The encounter's eccentricity.
        Eccentricity = "eccentricity",
        /// The inclinations of the encounter's discs.
        Inclination = "inclination",
        /// What the bodies are coloured by.
        Color = "color",
        /// Which populations are shown.
        Populations = "populations",
        /// Selects stars, to see where they came from.
        Trace = "trace",
    }
}

/// A few pages of text, a question, the controls that matter, and the plot that answers it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Lesson {
    /// What the student is to find out. It stays in view on every page.
    pub question: String,
    /// The answer, which the last page shows on request.
    pub answer: String,
    /// The simulated time at which the answer can be seen. The run pauses there.
    #[serde(deserialize_with = "quantity::time", skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Quantity>")]
    pub until: Option<f64>,
    /// The plot that answers the question.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plot: Option<Plot>,
    /// The pages, in order.
    pub pages: Vec<LessonPage>,
}

/// One page of a lesson.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct LessonPage {
    /// The heading.
    pub title: String,
    /// Paragraphs with blank lines between them. `**bold**`, `*italic*`, `` `code` ``, lines that
    /// start with `- `, and code between lines of three backticks are understood.
    pub text: String,
    /// The controls to show under the text.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub controls: Vec<Control>,
    /// A plot for this page, in place of the lesson's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plot: Option<Plot>,
    /// Buttons that run the lesson's scene again with something changed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub experiments: Vec<Experiment>,
}

/// A button that runs the lesson's scene again with something changed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Experiment {
    /// The text on the button.
    pub label: String,
    /// What differs from the scene as written, in both runs of a comparison.
    #[serde(skip_serializing_if = "Changes::is_empty")]
    pub set: Changes,
    /// A second run to put beside it, in place of the scene's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub compare: Option<super::CompareSettings>,
}

impl Lesson {
    /// Refuses a lesson that would show a blank where text belongs.
    pub fn validate(&self) -> Result<(), SettingError> {
        let written = |key: String, text: &str| match text.trim().is_empty() {
            true => Err(SettingError::new(key, "is missing or empty; write some text for it")),
            false => Ok(()),
        };
        written("lesson.question".into(), &self.question)?;
        self.until.map_or(Ok(()), |until| within("lesson.until", until, 1e-60..=1e60))?;
        if self.pages.is_empty() {
            return Err(SettingError::new("lesson.pages", "is empty; add a `[[lesson.pages]]` with a `text`"));
        }
        for (number, page) in (1..).zip(&self.pages) {
            written(format!("lesson.pages.{number}.text"), &page.text)?;
            for (index, experiment) in (1..).zip(&page.experiments) {
                let key = format!("lesson.pages.{number}.experiments.{index}");
                written(format!("{key}.label"), &experiment.label)?;
                if let Some(Err(error)) = experiment.compare.as_ref().map(super::CompareSettings::validate) {
                    return Err(SettingError::new(format!("{key}.{}", error.key), error.problem));
                }
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lesson_names_the_page_that_is_blank() {
        let text = "question = 'Why?'\nplot = 'separation'\n[[pages]]\ntext = 'Look.'\ncontrols = ['dt']\n[[pages]]";
        let mut lesson: Lesson = toml::from_str(text).unwrap();
        assert_eq!(lesson.validate().unwrap_err().key, "lesson.pages.2.text");
        lesson.pages.pop();
        assert_eq!(lesson.validate(), Ok(()));
    }
}
