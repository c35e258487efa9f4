//! The buttons and sliders that a lesson's page asks for.

use egui::{Button, Ui};

use super::LessonPanel;
use crate::app::action::{Action, Actions};
use crate::app::panels::workspace::Workspace;
use crate::app::panels::{atoms, compare, controls, designer, look, measure, physics, tools};
use crate::app::session::{Session, Shown};
use crate::app::widgets::{Number, main_button};
use crate::scene::Assignment;
use crate::settings::{Control, LessonPage};

impl LessonPanel {
    pub(super) fn experiments(
        &mut self,
        ui: &mut Ui,
        page: &LessonPage,
        session: &Session,
        shown: &Shown,
        actions: &mut Actions,
    ) {
        let is_waiting = !session.playing && shown.status.reached == shown.status.start;
        if is_waiting
            && page.experiments.is_empty()
            && page.mystery.is_none()
            && main_button(ui, "▶ Run it", "Starts the simulation (Space).")
        {
            actions.push(Action::Play(true));
        }
        if page.experiments.is_empty() {
            return;
        }
        ui.horizontal_wrapped(|ui| {
            for (index, experiment) in page.experiments.iter().enumerate() {
                let place = Some((self.page, index));
                let start = Button::new(format!("▶ {}", experiment.label)).selected(self.experiment == place);
                let start = if ui.available_size_before_wrap().x < ui.available_width() { start } else { start.wrap() };
                if ui.add(start).on_hover_text("Runs this from the start.").clicked() {
                    self.experiment = place;
                    actions.push(Action::Experiment(experiment.clone()));
                }
            }
        });
    }

    pub(super) fn control(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        control: Control,
        session: &Session,
        shown: &Shown,
        actions: &mut Actions,
    ) {
        let scene = &shown.scene;
        match control {
            Control::Temperature | Control::Pressure | Control::StrainRate if !shown.has_atoms() => {}
            Control::Temperature => {
                atoms::temperature(ui, shown, actions);
                atoms::reading(ui, shown);
            }
            Control::Pressure => atoms::pressure(ui, shown, actions),
            Control::StrainRate => atoms::strain_rate(ui, shown, actions),
            Control::Softening => controls::softening(ui, shown, actions),
            Control::TileSize => controls::tile_size(ui, session, shown, actions),
            Control::Bodies => controls::bodies(ui, session, shown, actions),
            Control::Dt => controls::time_step(ui, shown, actions),
            Control::Integrator => controls::integrator(ui, shown, actions),
            Control::Solver => controls::solver(ui, shown, actions),
            Control::Kernel => controls::kernel(ui, shown, actions),
            Control::Theta => {
                controls::theta(ui, shown, actions);
                physics::force_error(ui, workspace, shown);
            }
            Control::TreeCells => physics::tree_cells(ui, workspace, shown, actions),
            Control::Timing => physics::timing(ui, shown, actions),
            Control::MassRatio => vary(ui, "encounter.mass_ratio", designer::mass_ratio(scene), actions),
            Control::Pericenter => {
                vary(ui, "encounter.pericenter", designer::pericenter(scene, &shown.original), actions)
            }
            Control::Eccentricity => vary(ui, "encounter.eccentricity", designer::eccentricity(scene), actions),
            Control::Inclination => {
                let discs = scene
                    .galaxies
                    .iter()
                    .zip(1..)
                    .take(2)
                    .filter(|(galaxy, number)| *number == 1 || galaxy.inclination.is_some());
                for (galaxy, number) in discs {
                    let name = format!("Tilt of disc {number}");
                    vary(
                        ui,
                        &format!("galaxy.{number}.inclination"),
                        Some(designer::inclination(&name, galaxy.inclination)),
                        actions,
                    );
                }
            }
            Control::Color => look::edit(shown, actions, |settings| look::color(ui, shown, settings)),
            Control::Populations => look::edit(shown, actions, |settings| look::populations(ui, shown, settings)),
            Control::Measure => measure::show(ui, workspace, session, shown, actions),
            Control::Outcomes => compare::outcomes(ui, workspace, shown, actions),
            Control::Trace => {
                let tip = "While this is on, a drag on the picture selects stars instead of turning the camera.";
                if ui.add(Button::new("Select stars").selected(self.is_tracing)).on_hover_text(tip).clicked() {
                    (self.is_tracing, workspace.instrument) = (!self.is_tracing, None);
                    actions.push(Action::Play(false));
                }
                if self.is_tracing || !shown.traced.is_empty() {
                    tools::trace(ui, shown, actions);
                }
            }
        }
    }
}

/// A slider for a key of the scene, which starts the run again when it is let go.
fn vary(ui: &mut Ui, key: &str, number: Option<Number>, actions: &mut Actions) {
    let new = number.and_then(|number| number.on_release().show(ui));
    actions.extend(new.map(|value| Action::Vary(vec![Assignment::new(key, value)])));
}
