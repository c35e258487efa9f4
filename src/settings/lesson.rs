//! A lesson: a few pages of text, a question, the controls that matter, and the plot that answers it.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Ask, Changes, Mystery, Plot, SettingError, Sweep, within};
use crate::choice::choice;
use crate::units::quantity::{self, Quantity};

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
        /// The temperature that atoms are held at.
        Temperature = "temperature",
        /// The pressure that atoms are held at.
        Pressure = "pressure",
        /// How fast their box is stretched.
        StrainRate = "strain-rate",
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
        /// The ruler, the protractor, and the tools that measure a body or a region.
        Measure = "measure",
        /// What came of each run of a comparison or a sweep.
        Outcomes = "outcomes",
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
    /// Keeps the answer back until all that the pages ask has been handed in.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub hold_answer: bool,
    /// A note for whoever sets the lesson.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub teacher: Option<TeachersNote>,
    /// The pages, in order.
    pub pages: Vec<LessonPage>,
    /// The PNG and JPEG files that the text shows, by name and in base 64. Holmberg fills this in from the files.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub pictures: BTreeMap<String, String>,
}

/// A note for whoever sets a lesson.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct TeachersNote {
    /// Who it is for.
    pub level: String,
    /// How long it takes.
    pub minutes: u32,
    /// The numbers that students should find.
    pub expected: String,
}

/// One page of a lesson.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct LessonPage {
    /// The heading.
    pub title: String,
    /// CommonMark, with tables, and formulae such as `$10^{11} M_\odot$`.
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
    /// Questions for the student.
    #[serde(rename = "ask", skip_serializing_if = "Vec::is_empty")]
    pub asks: Vec<Ask>,
    /// A picture of the scene's encounter with hidden settings, for the student to match.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mystery: Option<Mystery>,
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
    /// A run for each value of one key, in place of any comparison.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sweep: Option<Sweep>,
}

impl Lesson {
    pub fn asks(&self) -> impl Iterator<Item = &Ask> {
        self.pages.iter().flat_map(|page| &page.asks)
    }

    /// Each text that may show pictures, with its key.
    pub fn texts(&self) -> Vec<(String, &str)> {
        let mut texts = vec![("lesson.answer".to_owned(), self.answer.as_str())];
        for (page, number) in self.pages.iter().zip(1..) {
            texts.push((format!("lesson.pages.{number}.text"), &page.text));
            texts.extend(
                page.asks
                    .iter()
                    .zip(1..)
                    .map(|(ask, index)| (format!("lesson.pages.{number}.ask.{index}.answer"), &*ask.answer)),
            );
        }
        texts
    }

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
            page.mystery.iter().try_for_each(|mystery| mystery.validate(&format!("lesson.pages.{number}.mystery")))?;
            for (index, ask) in (1..).zip(&page.asks) {
                let key = format!("lesson.pages.{number}.ask.{index}");
                written(format!("{key}.question"), &ask.question)?;
                ask.validate(&key)?;
                if self.asks().filter(|other| other.question == ask.question).count() > 1 {
                    let problem = "is asked twice, and answers are kept by their question; word one of them otherwise";
                    return Err(SettingError::new(format!("{key}.question"), problem));
                }
            }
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
