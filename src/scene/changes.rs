//! Variants of a scene, for comparisons and a lesson's experiments.

use super::document::Document;
use super::open::read;
use super::{Assignment, Overrides, Scene, SceneError};
use crate::analysis::Quantity;
use crate::settings::{Changes, CompareSettings, Experiment, MOST_RUNS, SettingError, SimulationSettings, Sweep};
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
        changed.origin.lender.clone_from(&self.origin.lender);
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
        experiment.sweep.as_ref().map_or(Ok(changed.clone()), |sweep| changed.swept(sweep))
    }

    /// The scene at a sweep's first value, compared with itself at the others.
    pub(crate) fn swept(&self, Sweep { key, values }: &Sweep) -> Result<Scene, SceneError> {
        if !(2..=MOST_RUNS).contains(&values.len()) {
            let problem = format!("has {} values, but must have from 2 to {MOST_RUNS}", values.len());
            return Err(SettingError::new("sweep", problem).into());
        }
        let changes = |index: usize| {
            let mut changes = Changes::default();
            changes.set(key, values[index].clone());
            changes
        };
        let compare = CompareSettings { set: changes(1), more: (2..values.len()).map(changes).collect(), labels: None };
        compare.validate()?;
        let first = Scene { compare: None, ..self.clone() }.with_changes(&changes(0))?;
        Ok(Scene { compare: Some(compare), ..first })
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
        labelled.flat_map(|compare| compare.entries()).map(|(key, _)| self.get(&key)).collect()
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

    /// The runs of the scene's comparison after the first, if it has one.
    pub(crate) fn compared(&self) -> Result<Vec<Scene>, SceneError> {
        let other = |(place, changes): (String, &Changes)| {
            let alone = Scene { compare: None, lesson: None, ..self.clone() };
            let mut other = alone.with_changes(changes).map_err(self.refused_at(&place))?;
            // The events are those of every run, so they leave alone what tells this one apart.
            let names = |key: &str| changes.entries().iter().any(|(set, _)| *set == format!("simulation.{key}"));
            other.events.iter_mut().for_each(|event| event.simulation = event.simulation.without_keys(names));
            other.events.retain(|event| !event.is_empty());
            Ok(other)
        };
        self.compare.iter().flat_map(CompareSettings::changes).map(other).collect()
    }

    /// The same, as they stand now. In the window the settings are the present ones, which the events need not fit.
    pub(crate) fn compared_now(&self) -> Result<Vec<Scene>, SceneError> {
        Scene { events: Vec::new(), ..self.clone() }.compared()
    }

    /// Finds a mistake in a comparison or an experiment now, and not when its button is pressed in class.
    pub(super) fn check_variants(&self) -> Result<(), SceneError> {
        self.compared()?;
        self.check_mysteries()?;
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

    /// The first few of the numbers and choices that move its bodies and are not those of `other`, with its own values.
    pub(crate) fn differences_from(&self, other: &Scene) -> String {
        let values = |scene: &Scene| {
            let mut changes = Changes::default();
            let galaxies = scene
                .galaxies
                .iter()
                .zip(1..)
                .map(|(galaxy, number)| (format!("galaxy.{number}"), toml::Value::try_from(galaxy)));
            let tables = [
                ("encounter", toml::Value::try_from(&scene.encounter)),
                ("simulation", toml::Value::try_from(&scene.simulation)),
            ];
            let others = [("bodies", (scene.body_count() as i64).into()), ("restricted", scene.restricted.into())]
                .map(|(key, value)| (key, Ok(value)));
            for (key, value) in
                tables.into_iter().chain(others).map(|(key, value)| (key.to_owned(), value)).chain(galaxies)
            {
                value.into_iter().for_each(|value| changes.set(&key, value));
            }
            changes.entries()
        };
        let theirs = values(other);
        let changed = values(self).into_iter().filter(|entry| !theirs.contains(entry)).take(3);
        Vec::from_iter(changed.map(|entry| format!("{} {}", plain_name(&entry.0).0, self.in_words(&entry)))).join(", ")
    }

    /// Its value of a key, in the unit of that key or of the value that comes with it.
    fn in_words(&self, (key, typed): &(String, toml::Value)) -> String {
        let (_, dimension, suffix) = plain_name(key);
        self.get(key).map_or("default".into(), |value| match (dimension, &value) {
            (Some(dimension), toml::Value::Float(number)) => self.unit_labels().format(*number, dimension),
            _ => in_the_unit_of(typed, &value, self) + suffix,
        })
    }

    /// How the runs of a comparison are told apart.
    pub(crate) fn comparison(&self) -> Option<Comparison> {
        let (compare, others) = (self.compare.as_ref()?, self.compared_now().ok()?);
        let (entries, sides) = (compare.entries(), || [self].into_iter().chain(&others));
        let describe = |side: &Scene| {
            Vec::from_iter(entries.iter().map(|it| format!("{} {}", plain_name(&it.0).0, side.in_words(it))))
        };
        let labels = compare.labels.clone().unwrap_or_else(|| sides().map(|side| describe(side).join(", ")).collect());
        let numbers = (1..=labels.len()).map(|number| number as f64).collect();
        let mut comparison = Comparison {
            setting: "Run".into(),
            quantity: Quantity::Number,
            values: numbers,
            names: labels.clone(),
            labels,
        };
        if let [entry @ (key, typed)] = &entries[..] {
            let (name, dimension, suffix) = plain_name(key);
            let dimension = dimension.or_else(|| Some(typed.as_str()?.parse::<Unit>().ok()?.dimension()));
            let number =
                |side: &Scene| side.get(key).and_then(|it| it.as_float().or(it.as_integer().map(|it| it as f64)));
            if let Some(values) = sides().map(number).collect() {
                let bare = if suffix == "°" { Quantity::Degrees } else { Quantity::Number };
                let (quantity, names) =
                    (dimension.map_or(bare, Quantity::Plain), sides().map(|side| side.in_words(entry)).collect());
                comparison = Comparison { setting: name, quantity, values, names, ..comparison };
            }
        }
        Some(comparison)
    }
}

/// How the runs of a comparison are told apart.
#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    /// The names above them: the scene's own, or else the values that differ.
    pub labels: Vec<String>,
    /// The one number in which they differ, its kind, and its value in each, bare and as text. Failing that, they are counted.
    pub setting: String,
    pub quantity: Quantity,
    pub values: Vec<f64>,
    pub names: Vec<String>,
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
