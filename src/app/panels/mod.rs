//! The layout of the window, and what is open in it. Nothing here changes the session: it only makes actions.

mod bookmarks;
mod camera;
mod capture;
mod compare;
mod controls;
mod designer;
mod file_dialog;
mod gallery;
mod keys;
mod lesson;
mod look;
mod messages;
mod orbit_sketch;
mod overlay;
mod overview;
mod physics;
mod plots;
mod preferences;
mod side;
mod timeline;
mod tools;
mod top_bar;
mod viewport;

use egui::{Context, Frame, Margin, Panel, Rect, Ui, ViewportCommand};

use super::action::{Action, Actions};
use super::engine::Watched;
use super::session::{Session, Shown};
use super::widgets::{icon_button, theme};
use crate::settings::Plot;
#[cfg(test)]
pub use gallery::thumbnails;
use side::Section;

/// What takes the whole window's attention.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Sheet {
    Gallery,
    Keys,
    Preferences,
    Notices,
}

#[derive(Default)]
pub struct Panels {
    /// The part of the side panel that is open, beyond its three controls.
    section: Option<Section>,
    sheet: Option<Sheet>,
    /// The plot under the picture.
    plot: Option<Plot>,
    presenting: bool,
    shows_cells: bool,
    /// What this frame's panels have asked to be measured.
    watched: Watched,
    /// The scene that the rest of this is about.
    opening_number: Option<u64>,
    window_title: String,
    lesson: lesson::Reader,
    designer: designer::Designer,
    comparison: compare::Draft,
    tools: tools::Tools,
    capture: capture::Form,
    gallery: gallery::Gallery,
    /// Whether the explanation of a large energy error is folded away.
    warning_folded: bool,
    bookmark_name: String,
    pub dialog: file_dialog::FileDialog,
}

impl Panels {
    /// Lays out everything but the picture, and returns the place for that.
    pub fn show(&mut self, ui: &mut Ui, session: &Session, actions: &mut Actions) -> Rect {
        let context = ui.ctx().clone();
        self.watched = Watched { tree_cells: self.shows_cells, ..Watched::default() };
        self.follow_scene(&context, session.shown.as_ref());
        self.follow_window(&context, session, actions);
        self.read_keys(&context, session, actions);
        let frame = |x, y| Frame::new().fill(theme::PANEL).inner_margin(Margin::symmetric(x, y));
        if !self.presenting {
            Panel::top("top bar").frame(frame(10, 6)).show(ui, |ui| self.top_bar(ui, session));
        }
        if let Some(shown) = &session.shown {
            if !self.presenting {
                Panel::bottom("timeline").frame(frame(10, 8)).show(ui, |ui| self.timeline(ui, session, shown, actions));
                let side = Panel::right("side").resizable(false).exact_size((0.47 * ui.available_width()).min(348.0));
                side.frame(frame(0, 0)).show(ui, |ui| self.side_panel(ui, session, shown, actions));
            }
            if let Some(plot) = self.plot {
                let dock = Panel::bottom("plot").resizable(false).exact_size((0.36 * ui.available_height()).max(130.0));
                dock.frame(frame(10, 6)).show(ui, |ui| self.plot_dock(ui, plot, shown, actions));
            }
        }
        let area = ui.available_rect_before_wrap();
        ui.painter().rect_filled(area, 0.0, egui::Color32::BLACK);
        if let Some(shown) = &session.shown {
            self.steer(ui, area, session, shown, actions);
        }
        self.messages(&context, area, session, actions);
        self.show_sheet(&context, session, actions);
        self.dialog.show(&context, actions);
        if self.watched != session.watched {
            actions.push(Action::Watch(self.watched));
        }
        area
    }

    fn show_sheet(&mut self, context: &Context, session: &Session, actions: &mut Actions) {
        let stays_open = match self.sheet {
            None => return,
            Some(Sheet::Gallery) => modal(context, "Gallery", 1080.0, |ui| self.gallery.show(ui, actions)),
            Some(Sheet::Keys) => modal(context, "Mouse and keys", 760.0, keys::list),
            Some(Sheet::Preferences) => {
                modal(context, "Preferences", 440.0, |ui| preferences::show(ui, session, actions))
            }
            Some(Sheet::Notices) => modal(context, "Notices", 620.0, |ui| messages::log(ui, session)),
        };
        self.sheet = self.sheet.filter(|_| stays_open);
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
        if std::mem::take(&mut self.lesson).has_begun() {
            (self.plot, self.shows_cells) = (None, false);
        }
        self.section.take_if(|section| matches!(section, Section::Design | Section::Trace | Section::Throw));
        self.comparison = compare::Draft::default();
        self.warning_folded = shown.scene.lesson.is_some();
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
        if let Some(inner) = viewport.inner_rect.filter(|_| !self.presenting && viewport.fullscreen != Some(true)) {
            let mut preferences = session.preferences.clone();
            preferences.maximized = viewport.maximized == Some(true);
            if !preferences.maximized && inner.is_positive() {
                preferences.window_size = [size.x.round() as u32, size.y.round() as u32];
            }
            actions.extend(Some(preferences.usable()).filter(|it| *it != session.preferences).map(Action::Prefer));
        }
    }

    fn present(&mut self, context: &Context, presenting: bool) {
        self.presenting = presenting;
        self.section.take_if(|section| *section == Section::Design);
        context.send_viewport_cmd(ViewportCommand::Fullscreen(presenting));
    }
}

/// A titled box over the dimmed window, which scrolls if it must. Returns whether it stays open.
fn modal(context: &Context, title: &str, width: f32, contents: impl FnOnce(&mut Ui)) -> bool {
    let room = (context.content_rect().size() - egui::vec2(64.0, 100.0)).max(egui::Vec2::splat(60.0));
    let frame = theme::card().fill(theme::PANEL).inner_margin(16);
    let modal =
        egui::Modal::new(egui::Id::unique(title)).frame(frame).backdrop_color(egui::Color32::from_black_alpha(170));
    let response = modal.show(context, |ui| {
        ui.set_width(width.min(room.x));
        let heading = |ui: &mut Ui| drop(ui.heading(title));
        if egui::Sides::new().shrink_left().truncate().show(ui, heading, |ui| icon_button(ui, "×", "Close").clicked()).1
        {
            ui.close();
        }
        egui::ScrollArea::vertical().max_height(room.y).min_scrolled_height(room.y).show(ui, contents);
    });
    !response.should_close()
}
