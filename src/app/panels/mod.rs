//! The layout of the window, and what is open in it. Nothing here changes the session: it only makes actions.
//!
//! Each panel keeps its own state and uses only the panels inside it. What they share is the [`Workspace`].

mod bookmarks;
mod camera;
mod capture;
mod compare;
mod controls;
mod designer;
mod drawing;
mod file_dialog;
mod gallery;
mod keys;
mod lesson;
mod look;
mod messages;
mod orbit_sketch;
mod overlay;
mod overview;
mod panes;
mod physics;
mod plots;
mod preferences;
mod side;
mod timeline;
mod tools;
mod top_bar;
mod unsaved;
mod viewport;
mod workspace;

use egui::{Context, Frame, Margin, Painter, Panel, Rect, TextureId, Ui, ViewportCommand};

use super::action::{Action, Actions};
use super::session::{Session, Shown};
use super::store::PanelView;
use super::widgets::{modal, theme};
use crate::timeline::Watched;
#[cfg(test)]
pub use gallery::thumbnails;
use workspace::{Section, Sheet, Workspace};

#[derive(Default)]
pub struct Panels {
    pub workspace: Workspace,
    side: side::SidePanel,
    bookmarks: bookmarks::BookmarkMenu,
    messages: messages::Messages,
    /// The scene that the rest of this is about.
    opening_number: Option<u64>,
    /// The last bookmark whose view was put up.
    bookmark_number: Option<u64>,
    window_title: String,
}

impl Panels {
    /// Lays out everything but the picture, and returns the place for that.
    pub fn show(&mut self, ui: &mut Ui, session: &Session, actions: &mut Actions) -> Rect {
        let context = ui.ctx().clone();
        self.workspace.watched = Watched { tree_cells: self.workspace.shows_cells, ..Watched::default() };
        self.follow_scene(&context, session.shown.as_ref());
        self.follow_bookmark(session.shown.as_ref());
        self.follow_window(&context, session, actions);
        keys::read(&context, &mut self.workspace, &mut self.side.lesson, session, actions);
        let frame = |x, y| Frame::new().fill(theme::PANEL).inner_margin(Margin::symmetric(x, y));
        if !self.workspace.presenting {
            Panel::top("top bar").frame(frame(10, 6)).show(ui, |ui| top_bar::show(ui, &mut self.workspace, session));
        }
        if let Some(shown) = &session.shown {
            if !self.workspace.presenting {
                Panel::bottom("timeline")
                    .frame(frame(10, 8))
                    .show(ui, |ui| timeline::show(ui, &mut self.bookmarks, session, shown, actions));
                let side = Panel::right("side").resizable(false).exact_size((0.47 * ui.available_width()).min(348.0));
                side.frame(frame(0, 0)).show(ui, |ui| self.side.show(ui, &mut self.workspace, session, shown, actions));
            }
            if let Some(plot) = self.workspace.plot {
                let dock = Panel::bottom("plot").resizable(false).exact_size((0.36 * ui.available_height()).max(130.0));
                dock.frame(frame(10, 6)).show(ui, |ui| plots::dock(ui, &mut self.workspace, plot, shown, actions));
            }
        }
        let area = ui.available_rect_before_wrap();
        ui.painter().rect_filled(area, 0.0, egui::Color32::BLACK);
        if let Some(shown) = &session.shown {
            viewport::steer(ui, area, &self.workspace, &mut self.side, session, shown, actions);
        }
        self.messages.show(&context, area, &mut self.workspace, session, actions);
        self.show_sheet(&context, session, actions);
        self.workspace.dialog.show(&context, actions);
        unsaved::ask(&context, session, actions);
        if self.workspace.watched != session.watched {
            actions.push(Action::Watch(self.workspace.watched));
        }
        area
    }

    /// Paints in the whole of the painter's clip rectangle.
    pub fn paint_picture(&self, painter: &Painter, session: &Session, pictures: [TextureId; 2]) {
        overlay::paint(painter, &self.workspace, &self.side, session, pictures);
    }

    fn show_sheet(&mut self, context: &Context, session: &Session, actions: &mut Actions) {
        let stays_open = match self.workspace.sheet {
            None => return,
            Some(Sheet::Gallery) => modal(context, "Gallery", 1080.0, |ui| self.workspace.gallery.show(ui, actions)),
            Some(Sheet::Keys) => modal(context, "Mouse and keys", 760.0, keys::list),
            Some(Sheet::Preferences) => {
                modal(context, "Preferences", 440.0, |ui| preferences::show(ui, session, actions))
            }
            Some(Sheet::Notices) => modal(context, "Notices", 620.0, |ui| messages::log(ui, session)),
        };
        self.workspace.sheet = self.workspace.sheet.filter(|_| stays_open);
    }

    /// Starts afresh when another scene has been opened.
    fn follow_scene(&mut self, context: &Context, shown: Option<&Shown>) {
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
        self.workspace.section.take_if(|section| matches!(section, Section::Design | Section::Trace | Section::Throw));
        self.side.comparison = compare::ComparisonForm::default();
        self.messages.warning_folded = shown.scene.lesson.is_some();
    }

    /// What a bookmark should bring back.
    pub fn view(&self, session: &Session) -> PanelView {
        let has_lesson = session.shown.as_ref().is_some_and(|shown| shown.scene.lesson.is_some());
        PanelView { plot: self.workspace.plot, page: has_lesson.then_some(self.side.lesson.page()) }
    }

    fn follow_bookmark(&mut self, shown: Option<&Shown>) {
        let Some((number, view)) = shown.and_then(|shown| shown.bookmarked_view) else { return };
        if self.bookmark_number.replace(number) != Some(number) {
            self.workspace.plot = view.plot;
            self.side.lesson.go_to(view.page);
        }
    }

    /// Takes dropped files, applies the text size, and remembers the window's size.
    fn follow_window(&mut self, context: &Context, session: &Session, actions: &mut Actions) {
        actions
            .extend(context.input(|input| input.raw.dropped_files.first().map(|file| Action::open_path(file.path()))));
        let size = context.content_rect().size() * context.zoom_factor();
        // Larger text stops where the panels would no longer fit.
        let room = (size / egui::vec2(620.0, 350.0)).min_elem().max(1.0);
        let zoom = session.preferences.text_size.min((room * 20.0).floor() / 20.0);
        if zoom != context.zoom_factor() {
            context.set_zoom_factor(zoom);
        }
        let viewport = context.input(|input| input.viewport().clone());
        if let Some(inner) =
            viewport.inner_rect.filter(|_| !self.workspace.presenting && viewport.fullscreen != Some(true))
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
