//! Keeping the panels in step with the scene, with a bookmark's screen and with the window round them.

use egui::{Context, ViewportCommand};

use super::workspace::{Section, Workspace};
use super::{Panels, compare, studio};
use crate::app::IS_PAGE;
use crate::app::action::{Action, Actions};
use crate::app::session::{Session, Shown};
use crate::app::store::Screen;
use crate::scene::PanelView;

impl Panels {
    /// Starts afresh when another scene has been opened.
    pub(super) fn follow_scene(&mut self, context: &Context, shown: Option<&Shown>) {
        let Some(shown) = shown else { return };
        if self.window_title != shown.scene.title {
            self.window_title.clone_from(&shown.scene.title);
            context.send_viewport_cmd(ViewportCommand::Title(format!("{} – Holmberg", self.window_title)));
        }
        if self.opening_number.replace(shown.opening_number) == Some(shown.opening_number) {
            return;
        }
        if std::mem::take(&mut self.side.lesson).has_begun() {
            (self.workspace.plot, self.workspace.shows_cells) = (None, false);
        }
        let is_tool = |section: &mut Section| {
            matches!(section, Section::Design | Section::Trace | Section::Throw | Section::Measure)
        };
        self.workspace.section.take_if(|section| is_tool(section) && !shown.is_attempt);
        (self.workspace.instrument, self.workspace.is_logarithmic) = (None, None);
        self.editor = studio::Editor::default();
        self.side.comparison = compare::ComparisonForm::default();
        self.messages.warning_folded = shown.scene.lesson.is_some();
    }

    /// What a bookmark should bring back.
    pub fn view(&self, session: &Session) -> (PanelView, Screen) {
        let has_lesson = session.shown.as_ref().is_some_and(|shown| shown.scene.lesson.is_some());
        let Workspace {
            plot,
            section,
            instrument,
            shows_cells,
            is_logarithmic,
            presents_question,
            presents_controls,
            ..
        } = self.workspace;
        let (is_lesson_aside, shows_answer) = (self.side.lesson.is_set_aside, self.side.lesson.shows_answer);
        let screen = Screen {
            section,
            instrument,
            shows_cells,
            is_logarithmic,
            is_lesson_aside,
            shows_answer,
            presents_question,
            presents_controls,
            ..Screen::default()
        };
        (PanelView { plot, page: has_lesson.then_some(self.side.lesson.page()) }, screen)
    }

    /// Puts up the view of a bookmark or a link, and the controls of a photograph that has just come.
    pub(super) fn follow_bookmark(&mut self, session: &Session) {
        let (workspace, lesson) = (&mut self.workspace, &mut self.side.lesson);
        if std::mem::replace(&mut self.photographs_opened, session.lab.photographs_opened)
            != session.lab.photographs_opened
        {
            (workspace.section, workspace.instrument, lesson.is_set_aside) = (Some(Section::Match), None, true);
        }
        let Some((number, view, screen)) = session.shown.as_ref().and_then(|shown| shown.bookmarked_view.as_ref())
        else {
            return;
        };
        if self.bookmark_number.replace(*number) == Some(*number) {
            return;
        }
        workspace.plot = view.plot;
        lesson.go_to(view.page);
        if let Some(screen) = screen {
            // The designer's sketch would hide the run.
            workspace.section = screen.section.filter(|section| *section != Section::Design);
            workspace.instrument = screen.instrument;
            (workspace.shows_cells, workspace.is_logarithmic) = (screen.shows_cells, screen.is_logarithmic);
            (workspace.presents_question, workspace.presents_controls) =
                (screen.presents_question, screen.presents_controls);
            (lesson.is_set_aside, lesson.shows_answer) = (screen.is_lesson_aside, screen.shows_answer);
        }
    }

    /// Takes dropped files, applies the text size, and remembers the window's size.
    pub(super) fn follow_window(&mut self, context: &Context, session: &Session, actions: &mut Actions) {
        // A page reads them first, and opens them itself.
        let dropped = |input: &egui::InputState| Some(Action::open_path(input.raw.dropped_files.first()?.path()));
        actions.extend(context.input(dropped).filter(|_| !IS_PAGE));
        let size = context.content_rect().size() * context.zoom_factor();
        // Larger text stops where the panels would no longer fit.
        let room = [[620.0, 350.0], [350.0, 620.0]].map(|least| (size / egui::Vec2::from(least)).min_elem());
        let room = room[0].max(room[1]).max(1.0);
        let zoom = session.preferences.text_size.min((room * 20.0).floor() / 20.0);
        if zoom != context.zoom_factor() {
            context.set_zoom_factor(zoom);
        }
        let viewport = context.input(|input| input.viewport().clone());
        if let Some(inner) =
            viewport.inner_rect.filter(|_| !IS_PAGE && !self.workspace.presenting && viewport.fullscreen != Some(true))
        {
            let mut preferences = session.preferences.clone();
            preferences.maximized = viewport.maximized == Some(true);
            if !preferences.maximized && inner.is_positive() {
                preferences.window_size = [size.x.round() as u32, size.y.round() as u32];
            }
            actions.extend(Some(preferences.usable()).filter(|it| *it != session.preferences).map(Action::Prefer));
        }
    }
}
