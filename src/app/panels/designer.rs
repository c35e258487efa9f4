//! The encounter designer: two galaxies, their orbit and their discs' angles.

use egui::Ui;
use glam::DVec2;

use super::workspace::Workspace;
use super::{orbit_sketch, photograph};
use crate::app::action::{Action, Actions, CameraMove, Export, LabAction};
use crate::app::session::{Session, Shown};
use crate::app::widgets::{
    Number, Offer, button, checkbox, dropdown, main_button, offers, refusal, row, sentence, text_field, theme,
};
use crate::models::{EncounterPlan, Preset};
use crate::scene::{Attempt, Scene};
use crate::units::Dimension;

/// The time after pericentre that a design is first shown at, in its Myr.
const USUAL_AFTER: f64 = 200.0;

pub struct Designer {
    draft: Scene,
    /// The draft's predicted orbit, or why it has none.
    plan: Result<EncounterPlan, String>,
    /// The sketch's azimuth and elevation, and its width over the width that fits.
    angles: DVec2,
    zoom: f64,
    /// The time after pericentre at which the restricted model is shown.
    after: f64,
}

fn plan_of(scene: &Scene) -> Result<EncounterPlan, String> {
    let plan = scene.encounter_plan().map_err(|error| error.to_string())?;
    plan.ok_or_else(|| "the scene has no encounter".to_owned())
}

impl Default for Designer {
    fn default() -> Self {
        let draft = Scene::designer();
        Self { plan: plan_of(&draft), draft, angles: DVec2::new(0.0, 50.0), zoom: 1.0, after: USUAL_AFTER }
    }
}

pub fn mass_ratio(scene: &Scene) -> Option<Number<'static>> {
    let tip = "The first galaxy's mass over the second's.";
    let number = Number::new("Mass ratio", tip, scene.encounter.as_ref()?.mass_ratio?, 1.0..=30.0);
    Some(number.allowing(0.01..=1e4).logarithmic().suffix(" : 1"))
}

/// `usual` sets the slider's range, which must not move with the value.
pub fn pericenter(scene: &Scene, usual: &Scene) -> Option<Number<'static>> {
    let tip = "How close the two centres would come if they were points.";
    let usual = Some(usual.encounter.as_ref()?.pericenter).filter(|&usual| usual > 0.0);
    let usual = usual.or(scene.encounter.as_ref()?.separation.map(|separation| 0.1 * separation))?;
    let number = Number::new("Pericentre", tip, scene.encounter.as_ref()?.pericenter, 0.1 * usual..=4.0 * usual);
    Some(number.allowing(0.0..=100.0 * usual).measured(scene.units, Dimension::Length))
}

pub fn eccentricity(scene: &Scene) -> Option<Number<'static>> {
    let tip = "0 is a circle, under 1 an ellipse, 1 a parabola, and over 1 a fast fly-by.";
    Some(Number::new("Eccentricity", tip, scene.encounter.as_ref()?.eccentricity, 0.0..=3.0).allowing(0.0..=100.0))
}

pub fn inclination(name: &str, degrees: Option<f64>) -> Number<'_> {
    let tip =
        "The disc's tilt to the orbit: at 0° it turns the same way (prograde), and at 180° the other way (retrograde).";
    Number::new(name, tip, degrees.unwrap_or(0.0), 0.0..=180.0).allowing(-360.0..=360.0).suffix("°")
}

pub fn argument(name: &str, degrees: Option<f64>) -> Number<'_> {
    let tip = "The angle from the line that the disc is tilted about to the companion at pericentre.";
    Number::new(name, tip, degrees.unwrap_or(0.0), -180.0..=180.0).allowing(-360.0..=360.0).suffix("°")
}

/// `usual` sets the slider's range.
pub fn time_after(attempt: &Attempt, usual: f64) -> Number<'static> {
    let number = Number::new("Time after", "The time since the two were closest.", attempt.after, 0.0..=4.0 * usual);
    number.allowing(0.0..=25.0 * usual).measured(attempt.scene.units, Dimension::Time)
}

impl Designer {
    fn attempt(&self) -> Attempt {
        Attempt { scene: self.draft.clone(), after: self.after }
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        session: &Session,
        shown: &Shown,
        actions: &mut Actions,
    ) {
        let (before, is_previewing) = (self.attempt(), session.lab.is_previewing_design());
        ui.add_enabled_ui(self.plan.is_ok(), |ui| {
            ui.horizontal_wrapped(|ui| {
                let design = || Box::new(self.draft.clone());
                if main_button(
                    ui,
                    if is_previewing { "Run it live" } else { "Launch" },
                    "Builds the two galaxies and runs them.",
                ) {
                    actions.push(Action::Launch(design()));
                }
                let tip = "Writes this design as a short scene file, to the capture folder.";
                actions.extend(button(ui, "Save design", tip).then(|| Action::Save(Export::Design(design()))));
            });
        });
        ui.spacing_mut().item_spacing.y = 4.0;
        let tip = "Runs a quick model with rigid galaxies at each change, and shows it at a time after the pericentre.";
        let switched = checkbox(ui, "Show the tails as I go", tip, is_previewing)
            .or(std::mem::take(&mut workspace.wants_preview).then_some(true));
        if is_previewing {
            photograph::fading(ui, workspace, session, actions);
            time_after(&before, USUAL_AFTER).edit(ui, &mut self.after);
        }
        self.orbit(ui);
        self.galaxies(ui);
        ui.add_space(4.0);
        let (title, tip) = (&self.draft.title, "The scene's title, and the name of its file.");
        self.draft.title =
            row(ui, "Title", tip, |ui| text_field(ui, "Design title", tip, title, "")).unwrap_or_else(|| title.clone());
        if let Some(like) = Self::like(&shown.scene).filter(|_| shown.input.is_some())
            && button(ui, "Start from the scene on screen", "Takes its galaxies and its orbit.")
        {
            self.draft = like;
        }
        if self.draft != before.scene {
            self.plan = plan_of(&self.draft);
        }
        if switched == Some(false) {
            actions.push(Action::Lab(LabAction::EndAttempts));
        } else if self.plan.is_ok() && (switched.is_some() || (is_previewing && self.attempt() != before)) {
            actions.push(Action::Attempt(Box::new(self.attempt())));
        }
        self.plan.as_ref().err().into_iter().for_each(|problem| refusal(ui, sentence(problem)));
    }

    /// A design with the encounter of `scene`, if that is of two galaxies in the designer's units.
    fn like(scene: &Scene) -> Option<Scene> {
        let mut design = Scene::designer();
        let fits = scene.units == design.units && scene.galaxies.len() == 2;
        // A fixed starting distance would rule out much of the sliders' range.
        let encounter = scene.encounter.clone().filter(|encounter| fits && encounter.pericenter > 0.0)?;
        design.encounter = Some(crate::models::Encounter { separation: None, ..encounter });
        (design.galaxies, design.restricted) = (scene.galaxies.clone(), scene.restricted);
        design.gas = scene.gas.clone();
        (design.simulation, design.time_per_second) = (scene.simulation.clone(), scene.time_per_second);
        Some(design)
    }

    fn orbit(&mut self, ui: &mut Ui) {
        let numbers = [mass_ratio(&self.draft), pericenter(&self.draft, &Scene::designer()), eccentricity(&self.draft)];
        let [ratio, pericenter, eccentricity] = numbers.map(|number| number?.show(ui));
        if let Some(encounter) = &mut self.draft.encounter {
            encounter.mass_ratio = ratio.or(encounter.mass_ratio);
            encounter.pericenter = pericenter.unwrap_or(encounter.pericenter);
            encounter.eccentricity = eccentricity.unwrap_or(encounter.eccentricity);
        }
    }

    fn galaxies(&mut self, ui: &mut Ui) {
        let mut gas_percents = Vec::new();
        for ((galaxy, name), color) in self.draft.galaxies.iter_mut().zip(["Galaxy A", "Galaxy B"]).zip(theme::PAIR) {
            ui.add_space(6.0);
            ui.push_id(name, |ui| {
                let presets = offers!(Preset).map(|offer| Offer::new(Some(offer.value), offer.name, offer.tip));
                let picked = ui.scope(|ui| {
                    ui.visuals_mut().widgets.noninteractive.fg_stroke.color = color;
                    dropdown(
                        ui,
                        name,
                        "The kind of galaxy. The second is scaled to the mass ratio.",
                        &galaxy.preset,
                        presets,
                    )
                });
                galaxy.preset = picked.inner.unwrap_or(galaxy.preset);
                galaxy.inclination = inclination("Tilt i", galaxy.inclination).show(ui).or(galaxy.inclination);
                galaxy.argument = argument("Turn ω", galaxy.argument).show(ui).or(galaxy.argument);
                let tip = "The share of the disc's mass that is gas, which shocks and forms stars. It slows the run.";
                let gas = Number::new("Gas", tip, 100.0 * galaxy.gas_fraction(), 0.0..=40.0).allowing(0.0..=80.0);
                gas_percents.push(gas.suffix("%").show(ui));
            });
        }
        for (galaxy, percent) in gas_percents.into_iter().enumerate() {
            percent.into_iter().for_each(|percent| self.draft.set_gas_fraction(galaxy, percent / 100.0));
        }
    }

    pub fn turn(&mut self, movement: &CameraMove) {
        match movement {
            CameraMove::Orbit(turn) => self.angles += *turn,
            CameraMove::Zoom(factor) => self.zoom = (self.zoom * factor).clamp(0.1, 10.0),
            CameraMove::Frame => self.zoom = 1.0,
            _ => {}
        }
    }

    pub fn paint(&self, painter: &egui::Painter, shown: &Shown) {
        let mut camera = shown.camera.clone();
        (camera.azimuth, camera.elevation, camera.roll) = (self.angles.x, self.angles.y, 0.0);
        orbit_sketch::paint(painter, self.plan.as_ref(), self.draft.units, camera, self.zoom);
    }
}
