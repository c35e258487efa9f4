//! A lesson in the side panel: its question, a page at a time with that page's controls, and then its answer.

mod asks;
mod controls;
mod mystery;

use egui::{Align2, Button, Color32, Context, Panel, Rect, RichText, ScrollArea, Ui, vec2};

use super::workspace::{Sheet, Workspace};
use super::{overview, photograph, report, timeline};
use crate::app::action::{Action, Actions, LabAction, NoteAction};
use crate::app::notices::Notice;
use crate::app::session::{Session, Shown};
use crate::app::widgets::{button, heading, main_button, markup, styled_line, theme};
use crate::settings::{Ask, Control, Lesson, LessonPage, TeachersNote};

/// How far the student has got.
#[derive(Default)]
pub struct LessonPanel {
    page: usize,
    /// The page whose plot has been put up.
    prepared: Option<usize>,
    pub shows_answer: bool,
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

    /// Puts up what belongs to the page that has just been turned to.
    pub fn prepare(&mut self, workspace: &mut Workspace, lesson: &Lesson, session: &Session, actions: &mut Actions) {
        // The file may have lost pages since the last frame.
        self.page = self.page.min(lesson.pages.len() - 1);
        let page = &lesson.pages[self.page];
        if self.prepared.replace(self.page) != Some(self.page) {
            (self.is_tracing, workspace.section, workspace.instrument) = (false, None, None);
            workspace.plot = page.plot.or(lesson.plot);
        }
        if session.lab.mystery != page.mystery && session.opening.is_none() {
            actions.push(Action::Lab(LabAction::ShowMystery(page.mystery.clone())));
        }
    }

    /// The first page, up to this one, whose prediction has yet to be handed in.
    fn awaited_prediction(&self, lesson: &Lesson, session: &Session) -> Option<usize> {
        let is_open = |ask: &Ask| ask.prediction && session.lab.notebook.handed_in(&ask.question).is_none();
        lesson.pages.iter().take(self.page + 1).position(|page| page.asks.iter().any(is_open))
    }

    /// Takes out whatever would start the run before the student has predicted what it will do.
    pub fn hold_back(&self, lesson: &Lesson, session: &Session, shown: &Shown, actions: &mut Actions) {
        let Some(page) = self.awaited_prediction(lesson, session).filter(|_| !self.is_set_aside) else { return };
        for action in actions.iter_mut() {
            let moves_on = matches!(action, Action::Play(true) | Action::Seek(_) | Action::Step { .. });
            if matches!(action, Action::Experiment(_)) || (moves_on && shown.status.reached == shown.status.start) {
                let words = format!("Hand in your prediction on page {} first, or choose All controls.", page + 1);
                *action = Action::Notify(Notice::note(words));
            }
        }
    }

    /// The page's buttons and sliders.
    fn all_controls(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        page: &LessonPage,
        session: &Session,
        shown: &Shown,
        actions: &mut Actions,
    ) {
        self.experiments(ui, page, session, shown, actions);
        page.controls.iter().for_each(|&control| self.control(ui, workspace, control, session, shown, actions));
        if page.mystery.is_some() {
            mystery::show(ui, workspace, session, shown, actions);
        }
    }

    /// What a lecturer has chosen to show of the lesson, over the picture.
    pub fn present(
        &mut self,
        context: &Context,
        area: Rect,
        workspace: &mut Workspace,
        session: &Session,
        shown: &Shown,
        actions: &mut Actions,
    ) {
        let Some((lesson, page)) =
            shown.scene.lesson.as_ref().and_then(|lesson| Some((lesson, lesson.pages.get(self.page)?)))
        else {
            return;
        };
        let card = |name: &str, corner: Align2, offset, width: f32, contents: &mut dyn FnMut(&mut Ui)| {
            let place =
                egui::Area::new(egui::Id::unique(name)).pivot(corner).fixed_pos(corner.pos_in_rect(&area) + offset);
            place.constrain_to(area).show(context, |ui| {
                theme::card().fill(theme::RAISED.gamma_multiply(0.9)).show(ui, |ui| {
                    ui.set_width(width.min(area.width() - 50.0));
                    let height = 0.6 * area.height();
                    ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, contents);
                });
            });
        };
        if workspace.presents_question {
            card("question", Align2::LEFT_TOP, vec2(16.0, 36.0), 0.7 * area.width(), &mut |ui| {
                ui.label(styled_line(&lesson.question, 26.0, Color32::WHITE));
            });
        }
        if workspace.presents_controls {
            card("lesson's controls", Align2::RIGHT_BOTTOM, vec2(-16.0, -16.0), 330.0, &mut |ui| {
                heading(ui, &page.title);
                self.all_controls(ui, workspace, page, session, shown, actions);
            });
        }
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
        let number = self.page;
        let Some(page) = lesson.pages.get(number) else { return };
        Panel::bottom("pages").frame(theme::padding()).show(ui, |ui| self.page_buttons(ui, workspace, lesson));
        ScrollArea::vertical().id_salt((shown.opening_number, number)).auto_shrink(false).show(ui, |ui| {
            theme::padding().show(ui, |ui| {
                theme::card().show(ui, |ui| {
                    ui.take_available_width();
                    ui.label(styled_line(&lesson.question, 15.0, theme::ACCENT));
                });
                if !page.title.is_empty() {
                    ui.add_space(2.0);
                    ui.label(RichText::new(&page.title).size(18.0).color(Color32::WHITE));
                }
                text(ui, lesson, &page.text);
                let (predictions, others): (Vec<_>, Vec<_>) = page.asks.iter().partition(|ask| ask.prediction);
                predictions.into_iter().for_each(|ask| asks::show(ui, lesson, ask, session, shown, actions));
                ui.add_space(2.0);
                // What comes after a prediction might give it away.
                if self.awaited_prediction(lesson, session) != Some(number) {
                    self.all_controls(ui, workspace, page, session, shown, actions);
                    others.into_iter().for_each(|ask| asks::show(ui, lesson, ask, session, shown, actions));
                    let is_pinned = ui
                        .link(RichText::new("Add the picture to the report").small())
                        .on_hover_text(report::PICTURE_TIP)
                        .clicked();
                    actions.extend(is_pinned.then_some(Action::Note(NoteAction::PinPicture)));
                    timeline::undo(ui, session, shown, actions);
                }
                let is_about_speed = |control: &Control| {
                    matches!(control, Control::Bodies | Control::TileSize | Control::Kernel | Control::Solver)
                };
                if page.controls.iter().any(is_about_speed) {
                    ui.separator();
                    ui.scope(|ui| overview::rates(ui, session, shown));
                }
                if number + 1 == lesson.pages.len() && self.shows_answer {
                    answer(ui, lesson, session, shown.opening_number);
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
                let has_asked = lesson.asks().next().is_some();
                if is_over
                    && has_asked
                    && main_button(ui, "Report ›", "Your answers and what you have added, to hand in.")
                {
                    workspace.sheet = Some(Sheet::Report);
                }
                if is_over && !has_asked && button(ui, "Gallery ›", "Pick the next lesson.") {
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
}

/// Shows a part of the lesson's text, with its pictures.
fn text(ui: &mut Ui, lesson: &Lesson, words: &str) {
    let context = ui.ctx().clone();
    let picture = |name: &str| {
        let packed = lesson.pictures.get(name)?;
        // The end of a PNG has a checksum of it, and that of a JPEG is as good.
        let id = egui::Id::unique((name, packed.len(), &packed.as_bytes()[packed.len().saturating_sub(256)..]));
        let known = context.data(|data| data.get_temp::<Option<egui::TextureHandle>>(id));
        let texture = known.unwrap_or_else(|| Some(photograph::texture_of(&context, &lesson.picture(name).ok()?)));
        context.data_mut(|data| data.insert_temp(id, texture.clone()));
        texture
    };
    markup(ui, words, &picture);
}

fn answer(ui: &mut Ui, lesson: &Lesson, session: &Session, opening_number: u64) {
    let is_open =
        |page: &LessonPage| page.asks.iter().any(|ask| session.lab.notebook.handed_in(&ask.question).is_none());
    let held_by = lesson.pages.iter().position(is_open).filter(|_| lesson.hold_answer);
    let card = theme::card().show(ui, |ui| {
        ui.take_available_width();
        heading(ui, "Answer");
        if let Some(page) = held_by {
            return drop(
                ui.label(format!("It shows once you have handed in your own. Page {} is still open.", page + 1)),
            );
        }
        text(ui, lesson, &lesson.answer);
        if let Some(TeachersNote { level, minutes, expected }) = &lesson.teacher {
            ui.collapsing("For the teacher", |ui| {
                text(ui, lesson, &format!("{level}. About {minutes} minutes.\n\n{expected}"))
            });
        }
    });
    let seen = egui::Id::unique("answer scrolled to");
    if ui.data(|data| data.get_temp(seen)) != Some(opening_number) {
        ui.data_mut(|data| data.insert_temp(seen, opening_number));
        card.response.scroll_to_me(Some(egui::Align::Max));
    }
}
