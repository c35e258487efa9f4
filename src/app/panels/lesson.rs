//! A lesson in the side panel: its question, a page at a time with that page's controls, and then its answer.

use egui::{Button, Color32, Panel, RichText, ScrollArea, Ui};

use super::workspace::{Sheet, Workspace};
use super::{controls, designer, look, overview, physics, tools};
use crate::app::action::{Action, Actions};
use crate::app::session::{Session, Shown};
use crate::app::widgets::{Number, button, heading, main_button, markup, theme};
use crate::scene::Assignment;
use crate::settings::{Control, Lesson, LessonPage};

/// How far the student has got.
#[derive(Default)]
pub struct LessonPanel {
    page: usize,
    /// The page whose plot has been put up.
    prepared: Option<usize>,
    shows_answer: bool,
    /// The page and the place of the experiment that is running.
    experiment: Option<(usize, usize)>,
    /// Whether the panel shows all the controls instead.
    pub is_set_aside: bool,
    /// Whether a drag on the picture selects stars.
    pub is_tracing: bool,
}

impl LessonPanel {
    pub fn has_begun(&self) -> bool {
        self.prepared.is_some()
    }

    pub fn page(&self) -> usize {
        self.page
    }

    /// Goes to a bookmark's page, and leaves the plot as it is. One that names no page gets the present page's plot.
    pub fn go_to(&mut self, page: Option<usize>) {
        (self.page, self.prepared) = (page.unwrap_or(self.page), page);
    }

    /// Returns whether the lesson is in view, and so has taken the key.
    pub fn turn(&mut self, lesson: &Lesson, forward: bool) -> bool {
        if !self.is_set_aside {
            let last = lesson.pages.len().saturating_sub(1);
            self.shows_answer |= forward && self.page == last;
            self.page = if forward { (self.page + 1).min(last) } else { self.page.saturating_sub(1) };
        }
        !self.is_set_aside
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        lesson: &Lesson,
        session: &Session,
        shown: &Shown,
        actions: &mut Actions,
    ) {
        // The file may have lost pages since the last frame.
        let number = self.page.min(lesson.pages.len().saturating_sub(1));
        let Some(page) = lesson.pages.get(number) else { return };
        if self.prepared.replace(number) != Some(number) {
            (self.page, self.is_tracing, workspace.section) = (number, false, None);
            workspace.plot = page.plot.or(lesson.plot);
            ui.ctx().request_repaint();
        }
        Panel::bottom("pages").frame(theme::padding()).show(ui, |ui| self.page_buttons(ui, workspace, lesson));
        ScrollArea::vertical().id_salt((shown.opening_number, number)).auto_shrink(false).show(ui, |ui| {
            theme::padding().show(ui, |ui| {
                theme::card().show(ui, |ui| {
                    ui.take_available_width();
                    ui.label(RichText::new(&lesson.question).size(15.0).color(theme::ACCENT));
                });
                if !page.title.is_empty() {
                    ui.add_space(2.0);
                    ui.label(RichText::new(&page.title).size(18.0).color(Color32::WHITE));
                }
                markup(ui, &page.text);
                ui.add_space(2.0);
                self.experiments(ui, page, session, shown, actions);
                page.controls.iter().for_each(|&control| self.control(ui, workspace, control, session, shown, actions));
                let is_about_speed = |control: &Control| {
                    matches!(control, Control::Bodies | Control::TileSize | Control::Kernel | Control::Solver)
                };
                if page.controls.iter().any(is_about_speed) {
                    ui.separator();
                    ui.scope(|ui| overview::rates(ui, session, shown));
                }
                if number + 1 == lesson.pages.len() && self.shows_answer {
                    answer(ui, &lesson.answer, shown.opening_number);
                }
            });
        });
    }

    fn page_buttons(&mut self, ui: &mut Ui, workspace: &mut Workspace, lesson: &Lesson) {
        let (page, count) = (self.page, lesson.pages.len());
        ui.horizontal(|ui| {
            self.is_set_aside =
                ui.link("All controls").on_hover_text("Sets the lesson aside for the whole panel.").clicked();
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                let is_last = page + 1 == count;
                let is_over = is_last && (self.shows_answer || lesson.answer.is_empty());
                if is_over && button(ui, "Gallery ›", "Pick the next lesson.") {
                    workspace.gallery.show_lessons();
                    workspace.sheet = Some(Sheet::Gallery);
                }
                if !is_over && main_button(ui, if is_last { "Answer" } else { "Next ›" }, "Page Down does this too.")
                {
                    self.turn(lesson, true);
                }
                ui.label(RichText::new(format!("{} of {count}", page + 1)).color(theme::QUIET));
                if ui.add_enabled(page > 0, Button::new("‹")).accessible_name("Previous page").clicked() {
                    self.turn(lesson, false);
                }
            });
        });
    }

    fn experiments(&mut self, ui: &mut Ui, page: &LessonPage, session: &Session, shown: &Shown, actions: &mut Actions) {
        let is_waiting = !session.playing && shown.status.reached == shown.status.start;
        if is_waiting && page.experiments.is_empty() && main_button(ui, "▶ Run it", "Starts the simulation (Space).")
        {
            actions.push(Action::Play(true));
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

    fn control(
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
            Control::Color => look::edit(shown, actions, |settings| look::color(ui, settings)),
            Control::Populations => look::edit(shown, actions, |settings| look::populations(ui, shown, settings)),
            Control::Trace => {
                let tip = "While this is on, a drag on the picture selects stars instead of turning the camera.";
                if ui.add(Button::new("Select stars").selected(self.is_tracing)).on_hover_text(tip).clicked() {
                    self.is_tracing = !self.is_tracing;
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

fn answer(ui: &mut Ui, text: &str, opening_number: u64) {
    let card = theme::card().show(ui, |ui| {
        ui.take_available_width();
        heading(ui, "Answer");
        markup(ui, text);
    });
    let seen = egui::Id::unique("answer scrolled to");
    if ui.data(|data| data.get_temp(seen)) != Some(opening_number) {
        ui.data_mut(|data| data.insert_temp(seen, opening_number));
        card.response.scroll_to_me(Some(egui::Align::Max));
    }
}
