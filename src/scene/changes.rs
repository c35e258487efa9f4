//! Variants of a scene, for comparisons and a lesson's experiments.

use super::document::Document;
use super::open::read;
use super::{Assignment, Overrides, Scene, SceneError};
use crate::settings::{Changes, CompareSettings, Experiment, SettingError, SimulationSettings};
use crate::units::{Dimension, Unit, significant};

impl Scene {
    /// The same scene with some keys changed. Its particle file is read again only if it must be.
    pub fn with(&self, assignments: &[Assignment]) -> Result<Scene, SceneError> {
        let rereads = assignments.iter().any(|assignment| matches!(assignment.root(), "file" | "units"));
        let particles = self.origin.particles.clone().filter(|particles| particles.is_snapshot || !rereads);
        let overrides = Overrides { assignments: assignments.to_vec(), ..Overrides::default() };
        let mut changed = read(&self.origin.files, Document::of("the changed scene", self)?, &overrides, particles)?;
        changed.origin.document = None;
        changed.origin.path.clone_from(&self.origin.path);
        changed.origin.fitted = self.origin.fitted;
        Ok(changed)
    }

    /// The same scene with a comparison's or an experiment's changes.
    pub(crate) fn with_changes(&self, changes: &Changes) -> Result<Scene, SceneError> {
        self.with(&changes.entries().into_iter().map(|(key, value)| Assignment::new(&key, value)).collect::<Vec<_>>())
    }

    /// The same scene as a lesson's experiment has it.
    pub(crate) fn with_experiment(&self, experiment: &Experiment) -> Result<Scene, SceneError> {
        let mut changed = self.with_changes(&experiment.set)?;
        changed.compare = experiment.compare.clone().or(changed.compare);
        Ok(changed)
    }

    /// Changes the settings of a run that is under way.
    pub(crate) fn set_simulation(&mut self, settings: SimulationSettings) {
        let before = self.compared_values();
        self.simulation = settings;
        self.drop_labels_unless(&before);
    }

    /// The first run's values of the keys in which the second differs, where the comparison has labels.
    fn compared_values(&self) -> Vec<Option<toml::Value>> {
        let labelled = self.compare.iter().filter(|compare| compare.labels.is_some());
        labelled.flat_map(|compare| compare.set.entries()).map(|(key, _)| self.get(&key)).collect()
    }

    /// Labels such as `Prograde` describe the values that they were written for.
    fn drop_labels_unless(&mut self, written_for: &[Option<toml::Value>]) {
        if self.compared_values() != written_for {
            self.compare.iter_mut().for_each(|compare| compare.labels = None);
        }
    }

    /// Drops the comparison's labels if they were written for the values of `unchanged`, and those have changed.
    pub(super) fn drop_labels_of(&mut self, unchanged: &Scene) {
        if self.compare == unchanged.compare {
            self.drop_labels_unless(&unchanged.compared_values());
        }
    }

    /// The second run of the scene's comparison, if it has one.
    pub(crate) fn compared(&self) -> Result<Option<Scene>, SceneError> {
        let second = |compare: &CompareSettings| {
            let alone = Scene { compare: None, lesson: None, ..self.clone() };
            let mut second = alone.with_changes(&compare.set).map_err(self.refused_at("compare.set"))?;
            // The events are those of both runs, so they leave alone what tells the two apart.
            let names = |key: &str| compare.set.entries().iter().any(|(set, _)| *set == format!("simulation.{key}"));
            second.events.iter_mut().for_each(|event| event.simulation = event.simulation.without_keys(names));
            second.events.retain(|event| !event.is_empty());
            Ok(second)
        };
        self.compare.as_ref().map(second).transpose()
    }

    /// Finds a mistake in a comparison or an experiment now, and not when its button is pressed in class.
    pub(super) fn check_variants(&self) -> Result<(), SceneError> {
        self.compared()?;
        for (page, page_number) in self.lesson.iter().flat_map(|lesson| &lesson.pages).zip(1..) {
            for (experiment, number) in page.experiments.iter().zip(1..) {
                let key: String = format!("lesson.pages.{page_number}.experiments.{number}");
                let changed = self.with_experiment(experiment).map_err(self.refused_at(&key))?;
                changed.compared().map_err(self.refused_at(&key))?;
            }
        }
        Ok(())
    }

    /// Shows a variant's error at the key that asked for the variant.
    fn refused_at(&self, key: &str) -> impl Fn(SceneError) -> SceneError {
        move |error| self.locate(SettingError::new(key, format!("is refused: {error}")))
    }

    /// The names above the two runs of a comparison: its labels, or else the values that differ.
    pub(crate) fn compare_labels(&self) -> Option<[String; 2]> {
        let compare = self.compare.as_ref()?;
        if compare.labels.is_some() {
            return compare.labels.clone();
        }
        let second = self.compared().ok()??;
        Some([self, &second].map(|side| {
            let describe = |(key, typed): (String, toml::Value)| {
                let (name, dimension, suffix) = plain_name(&key);
                let value = side.get(&key).map_or("default".into(), |value| match (dimension, &value) {
                    (Some(dimension), toml::Value::Float(number)) => self.unit_labels().format(*number, dimension),
                    _ => in_the_unit_of(&typed, &value, self) + suffix,
                });
                format!("{name} {value}")
            };
            compare.set.entries().into_iter().map(describe).collect::<Vec<_>>().join(", ")
        }))
    }
}

/// What the panel calls a key, with its value's dimension or suffix.
fn plain_name(key: &str) -> (String, Option<Dimension>, &'static str) {
    let parts: Vec<&str> = key.split('.').collect();
    let last = parts[parts.len() - 1];
    let (name, dimension, suffix) = match last {
        "pericenter" => ("pericentre", Some(Dimension::Length), ""),
        "inclination" => ("tilt", None, "°"),
        "argument" => ("turn", None, "°"),
        "dt" => ("time step", Some(Dimension::Time), ""),
        "theta" => ("opening angle", None, ""),
        "softening_scale" => ("softening factor", None, ""),
        "softening" | "separation" | "scale_radius" | "scale_height" => (last, Some(Dimension::Length), ""),
        "mass" => (last, Some(Dimension::Mass), ""),
        _ => (last, None, ""),
    };
    let owners =
        parts[..parts.len() - 1].iter().copied().filter(|part| !matches!(*part, "simulation" | "encounter" | "look"));
    let words = owners.chain([name]).collect::<Vec<_>>().join(" ").replace('_', " ");
    let mut letters = words.chars();
    (letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect(), dimension, suffix)
}

/// A value for a label. If its counterpart was typed with a unit, it is shown with one too.
fn in_the_unit_of(typed: &toml::Value, value: &toml::Value, scene: &Scene) -> String {
    match (value, typed) {
        (toml::Value::Float(number), _) => match typed.as_str().and_then(|text| text.parse::<Unit>().ok()) {
            Some(unit) => scene.units.format(*number, unit.dimension()),
            None => significant(*number, 4),
        },
        (toml::Value::Array(items), toml::Value::Array(typed)) if items.len() == typed.len() => {
            let items: Vec<String> =
                typed.iter().zip(items).map(|(typed, item)| in_the_unit_of(typed, item, scene)).collect();
            format!("({})", items.join(", "))
        }
        (toml::Value::String(text), _) => text.clone(),
        (other, _) => other.to_string(),
    }
}
