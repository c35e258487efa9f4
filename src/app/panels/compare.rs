//! Setting up a second run beside the first with one thing changed, or a sweep of that thing, and what comes of them.

use egui::Ui;

use super::workspace::Workspace;
use crate::app::action::{Action, Actions, NoteAction};
use crate::app::notices::Notice;
use crate::app::session::Shown;
use crate::app::widgets::{Number, Offer, button, dropdown, main_button, note, row, segments, text_table};
use crate::integrators::Integrator;
use crate::scene::{Scene, split_values};
use crate::settings::{CompareSettings, Kernel, MOST_RUNS, Plot, Precision, Solver, Sweep};
use crate::units::{Dimension, Units, significant};

const TILT: &str = "galaxy.1.inclination";

/// A setting that the panel offers to vary.
struct Variable {
    name: &'static str,
    key: &'static str,
    values: Alternatives,
}

enum Alternatives {
    /// The first run's choice, and all of them.
    Choices(&'static str, Vec<&'static str>),
    Numbers {
        first: f64,
        second: f64,
        slider: std::ops::RangeInclusive<f64>,
        dimension: Option<Dimension>,
    },
    /// Any key of the scene, typed with its value.
    Typed,
}

fn variables(shown: &Shown) -> Vec<Variable> {
    let Scene { simulation, encounter, galaxies, .. } = &shown.scene;
    let numbers = |first, second, slider, dimension| Alternatives::Numbers { first, second, slider, dimension };
    let factor =
        |first: f64, factor: f64, dimension| numbers(first, first * factor, 0.05 * first..=20.0 * first, dimension);
    macro_rules! choices {
        ($type:ty, $first:expr) => {
            Some(Alternatives::Choices($first.name(), <$type>::ALL.iter().map(|choice| choice.name()).collect()))
        };
    }
    let encounter = encounter.as_ref();
    let tilt =
        encounter.and(galaxies.first()).filter(|galaxy| galaxy.spin.is_none()).map(|it| it.inclination.unwrap_or(0.0));
    let count = shown.body_range.as_ref().map(|_| shown.body_count as f64);
    let pericenter = encounter.map(|it| it.pericenter).filter(|&pericenter| pericenter > 0.0);
    let temperature = simulation.held_temperature().filter(|&temperature| temperature > 0.0);
    let all = [
        ("Temperature", "simulation.temperature", temperature.map(|it| factor(it, 2.0, None))),
        ("First disc's tilt", TILT, tilt.map(|it| numbers(it, if it < 90.0 { 180.0 } else { 0.0 }, 0.0..=180.0, None))),
        ("Mass ratio", "encounter.mass_ratio", encounter.and_then(|it| it.mass_ratio).map(|it| factor(it, 4.0, None))),
        ("Pericentre", "encounter.pericenter", pericenter.map(|it| factor(it, 2.0, Some(Dimension::Length)))),
        (
            "Eccentricity",
            "encounter.eccentricity",
            encounter.map(|it| numbers(it.eccentricity, it.eccentricity + 1.0, 0.0..=4.0, None)),
        ),
        ("Integrator", "simulation.integrator", choices!(Integrator, simulation.integrator)),
        ("Time step", "simulation.dt", Some(factor(simulation.dt, 4.0, Some(Dimension::Time)))),
        (
            "Softening factor",
            "simulation.softening_scale",
            Some(numbers(simulation.softening_scale, 4.0, 0.0..=20.0, None)),
        ),
        ("Body count", "bodies", count.map(|count| factor(count, 0.25, None))),
        ("Solver", "simulation.solver", choices!(Solver, simulation.solver)),
        ("Opening angle", "simulation.theta", Some(numbers(simulation.theta, 1.3, 0.1..=1.5, None))),
        ("Kernel", "simulation.kernel", choices!(Kernel, simulation.kernel)),
        ("Precision", "simulation.precision", choices!(Precision, simulation.precision)),
        ("Another key…", "", Some(Alternatives::Typed)),
    ];
    let suits =
        |key: &str| !shown.has_atoms() || ["simulation.temperature", "simulation.dt", "bodies", ""].contains(&key);
    all.into_iter()
        .filter(|(_, key, _)| suits(key))
        .filter_map(|(name, key, values)| Some(Variable { name, key, values: values? }))
        .collect()
}

#[derive(Default)]
pub struct ComparisonForm {
    /// `None` for the first that the scene offers.
    key: Option<&'static str>,
    choice: Option<&'static str>,
    number: Option<f64>,
    typed: String,
    is_sweep: bool,
    /// A sweep's values, once they have been typed.
    values: Option<String>,
}

/// A value that is not TOML is text, as it is for `--set`.
fn value_of(text: &str) -> toml::Value {
    text.trim().parse().or_else(|_| text.trim().parse::<f64>().map(Into::into)).unwrap_or_else(|_| text.trim().into())
}

/// Values that are worth a first sweep.
fn usual_values(variable: &Variable, units: Units) -> String {
    let values = match &variable.values {
        Alternatives::Choices(_, all) => all.iter().take(MOST_RUNS).map(|name| (*name).to_owned()).collect(),
        Alternatives::Numbers { .. } if variable.key == TILT => {
            [0, 30, 60, 90, 135, 180].map(|angle| angle.to_string()).into()
        }
        Alternatives::Numbers { first, second, dimension, .. } => {
            let between = |step: u32| {
                if *first > 0.0 {
                    first * (second / first).powf(f64::from(step) / 3.0)
                } else {
                    second * f64::from(step) / 3.0
                }
            };
            let round = |value: f64| format!("{value:.1e}").parse().unwrap_or(value);
            let write =
                |value: f64| dimension.map_or(significant(round(value), 2), |it| units.format(round(value), it));
            (0..4).map(between).map(write).collect()
        }
        Alternatives::Typed => Vec::new(),
    };
    values.join(", ")
}

/// What has come of each run so far, if there are several.
pub fn outcomes(ui: &mut Ui, workspace: &mut Workspace, shown: &Shown, actions: &mut Actions) {
    let Some(rows) = shown.outcome_table().filter(|rows| rows[0].len() > 1) else { return };
    text_table(ui, &rows, true);
    let plots = [(Plot::MassLost, "Mass lost"), (Plot::MergerTime, "Merger time")]
        .map(|(plot, name)| Offer::new(plot, name, plot.description()));
    workspace.plot = segments(ui, workspace.plot.as_ref(), plots).or(workspace.plot);
    let tip = "Puts this table in your report, with the settings.";
    actions.extend(button(ui, "Add the table to the report", tip).then_some(Action::Note(NoteAction::PinOutcomes)));
}

impl ComparisonForm {
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, shown: &Shown, actions: &mut Actions) {
        let kinds = [
            Offer::new(false, "Two runs", "Side by side."),
            Offer::new(true, "Sweep", "A run for each of up to six values."),
        ];
        self.is_sweep = segments(ui, Some(&self.is_sweep), kinds).unwrap_or(self.is_sweep);
        let variables = variables(shown);
        let Some(variable) = variables.iter().find(|it| Some(it.key) == self.key).or(variables.first()) else { return };
        let offers = variables.iter().map(|variable| Offer::new(variable.key, variable.name, variable.key));
        if let Some(key) = dropdown(ui, "Change", "The setting in which the runs differ.", &variable.key, offers) {
            *self = Self { key: Some(key), is_sweep: self.is_sweep, ..Self::default() };
            return ui.ctx().request_repaint();
        }
        let compared = |(key, value): (String, toml::Value)| {
            let mut compare = CompareSettings::default();
            compare.set.set(&key, value);
            Action::Compare(Some(compare))
        };
        let (name, start) = match self.is_sweep {
            true => ("Run them all", self.sweep(ui, variable, shown).map(Action::Sweep)),
            false => ("Run both", self.second_value(ui, variable, shown).map(compared)),
        };
        ui.horizontal_wrapped(|ui| {
            if main_button(ui, name, "Starts the runs side by side.") {
                workspace.plot = workspace.plot.or(self.is_sweep.then_some(if shown.has_atoms() {
                    Plot::Energies
                } else {
                    Plot::Separation
                }));
                actions.push(start.unwrap_or_else(|problem| Action::Notify(Notice::error(problem))));
            }
            if shown.comparison.is_some() && button(ui, "Back to one run", "Starts again with the first run alone.") {
                actions.push(Action::Compare(None));
            }
        });
        outcomes(ui, workspace, shown, actions);
        note(
            ui,
            "The runs start afresh, with one seed, camera and clock. Any other setting that you change goes to them all.",
        );
    }

    fn sweep(&mut self, ui: &mut Ui, variable: &Variable, shown: &Shown) -> Result<Sweep, &'static str> {
        let is_typed = matches!(variable.values, Alternatives::Typed);
        let (tip, text) = (
            "From two to six, with commas between.",
            self.values.get_or_insert_with(|| usual_values(variable, shown.scene.units)),
        );
        let field =
            egui::TextEdit::multiline(text).desired_rows(2).hint_text(if is_typed { "seed = 1, 2, 3" } else { "" });
        row(ui, "Values", tip, |ui| {
            ui.add(field.margin(egui::vec2(5.0, 4.0)).desired_width(f32::INFINITY)).accessible_name("Values")
        });
        let (key, values) = if is_typed {
            text.split_once('=').ok_or("Write KEY = VALUES, such as seed = 1, 2, 3.")?
        } else {
            (variable.key, &**text)
        };
        let values = split_values(values).into_iter().filter(|value| !value.is_empty());
        Ok(Sweep {
            key: key.trim().to_owned(),
            values: values.map(|value| value_of(value.trim_end_matches('°'))).collect(),
        })
    }

    fn second_value(
        &mut self,
        ui: &mut Ui,
        variable: &Variable,
        shown: &Shown,
    ) -> Result<(String, toml::Value), &'static str> {
        let (left_tip, right_tip) = ("The left run's value, which is the scene's own.", "The right run's value.");
        let value = match &variable.values {
            Alternatives::Choices(first, all) => {
                row(ui, "Left", left_tip, |ui| ui.label(*first));
                let second = self.choice.or(all.iter().copied().find(|name| name != first)).unwrap_or(first);
                self.choice =
                    dropdown(ui, "Right", right_tip, &second, all.iter().map(|&name| Offer::new(name, name, "")))
                        .or(self.choice);
                second.into()
            }
            Alternatives::Numbers { first, second, slider, dimension } => {
                let is_count = variable.key == "bodies";
                let mut second = self.number.unwrap_or(*second);
                let number = Number::new("Right", right_tip, second, slider.clone()).allowing(-360.0..=1e60);
                let number = if *slider.start() > 0.0 { number.logarithmic() } else { number };
                let number = match dimension {
                    Some(dimension) => number.measured(shown.scene.unit_labels(), *dimension),
                    None if is_count => number.count(),
                    None => number,
                };
                row(ui, "Left", left_tip, |ui| ui.label(number.written(*first)));
                number.edit(ui, &mut second);
                self.number = Some(second);
                if is_count { (second as i64).into() } else { second.into() }
            }
            Alternatives::Typed => {
                let field = egui::TextEdit::singleline(&mut self.typed)
                    .hint_text("galaxy.2.preset = dwarf")
                    .margin(egui::vec2(5.0, 4.0));
                row(ui, "Right", "A key of the scene and its value, as --set takes them.", |ui| {
                    ui.add(field.desired_width(f32::INFINITY)).accessible_name("Key and value")
                });
                let (key, text) =
                    self.typed.split_once('=').ok_or("Write KEY = VALUE, such as galaxy.2.preset = dwarf.")?;
                return Ok((key.trim().to_owned(), value_of(text)));
            }
        };
        Ok((variable.key.to_owned(), value))
    }
}

#[test]
fn only_a_tilt_is_swept_through_angles() {
    let usual = |key| {
        let values = Alternatives::Numbers { first: 9.0, second: 36.0, slider: 0.45..=180.0, dimension: None };
        usual_values(&Variable { name: "", key, values }, Units::GALACTIC)
    };
    assert_eq!(usual(TILT), "0, 30, 60, 90, 135, 180");
    assert!(usual("encounter.mass_ratio").ends_with(", 14, 23, 36"));
}
