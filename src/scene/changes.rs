//! Variants of a scene, for comparisons and a lesson's experiments.

use super::document::Document;
use super::open::read;
use super::{Assignment, Overrides, Scene, SceneError};
use crate::settings::{Changes, CompareSettings, SettingError};
use crate::units::{Unit, significant};

impl Scene {
    /// The same scene with some keys changed. Its particle file is read again only if it must be.
    pub fn with(&self, assignments: &[Assignment]) -> Result<Scene, SceneError> {
        let rereads = assignments.iter().any(|assignment| matches!(assignment.root(), "file" | "units"));
        let particles = self.origin.particles.clone().filter(|particles| particles.is_snapshot || !rereads);
        let overrides = Overrides { assignments: assignments.to_vec(), ..Overrides::default() };
        let mut changed = read(&self.origin.files, Document::of("the changed scene", self)?, &overrides, particles)?;
        changed.origin.document = None;
        changed.origin.path.clone_from(&self.origin.path);
        Ok(changed)
    }

    /// The same scene with a comparison's or an experiment's changes.
    pub(crate) fn with_changes(&self, changes: &Changes) -> Result<Scene, SceneError> {
        self.with(&changes.entries().into_iter().map(|(key, value)| Assignment::new(&key, value)).collect::<Vec<_>>())
    }

    /// The second run of the scene's comparison, if it has one.
    pub(crate) fn compared(&self) -> Result<Option<Scene>, SceneError> {
        let second = |compare: &CompareSettings| {
            Scene { compare: None, lesson: None, ..self.clone() }
                .with_changes(&compare.set)
                .map_err(self.refused_at("compare.set"))
        };
        self.compare.as_ref().map(second).transpose()
    }

    /// Finds a mistake in a comparison or an experiment now, and not when its button is pressed in class.
    pub(super) fn check_variants(&self) -> Result<(), SceneError> {
        self.compared()?;
        for (page, page_number) in self.lesson.iter().flat_map(|lesson| &lesson.pages).zip(1..) {
            for (experiment, number) in page.experiments.iter().zip(1..) {
                let key: String = format!("lesson.pages.{page_number}.experiments.{number}");
                let mut changed = self.with_changes(&experiment.set).map_err(self.refused_at(&key))?;
                changed.compare = experiment.compare.clone().or(changed.compare);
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
                let value = side.get(&key).map_or("default".into(), |value| in_the_unit_of(&typed, &value, self));
                format!("{} {value}", key.strip_prefix("simulation.").unwrap_or(&key).replace(['.', '_'], " "))
            };
            compare.set.entries().into_iter().map(describe).collect::<Vec<_>>().join(", ")
        }))
    }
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
