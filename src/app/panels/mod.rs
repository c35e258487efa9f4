//! The layout of the window, and what is open in it. Nothing here changes the session: it only makes actions.
//!
//! Each panel keeps its own state and uses only the panels inside it. What they share is the [`Workspace`].

mod atoms;
mod bookmarks;
mod camera;
mod capture;
mod compare;
mod controls;
mod designer;
mod drawing;
mod file_dialog;
mod following;
mod gallery;
mod keys;
mod lesson;
mod look;
mod measure;
mod messages;
mod orbit_sketch;
mod overlay;
mod overview;
mod panes;
mod photograph;
mod physics;
mod plots;
mod pointing;
mod preferences;
mod report;
mod share;
mod side;
mod step_levels;
mod studio;
mod timeline;
mod tools;
mod top_bar;
mod unsaved;
mod viewport;
mod workspace;

use egui::{Context, Frame, Margin, Painter, Panel, Rect, Ui};

use super::action::{Action, Actions};
use super::session::{Session, Shown};
use super::widgets::{icon_button, modal, theme};
use crate::app::picture::PictureIds;
use crate::timeline::Watched;
#[cfg(test)]
pub use gallery::thumbnails;
use workspace::{Sheet, Workspace};

/// In a narrower window, as on an upright phone, the side panel lies under the picture.
const ROOM_FOR_SIDE: f32 = 560.0;

fn frame(x: i8, y: i8) -> Frame {
    Frame::new().fill(theme::PANEL).inner_margin(Margin::symmetric(x, y))
}

/// A touch screen has no Esc with which to stop presenting.
fn way_out(ui: &Ui, area: Rect, workspace: &mut Workspace) {
    if ui.input(|input| input.has_touch_screen()) {
        let corner = egui::Area::new(egui::Id::unique("way out")).fixed_pos(area.min + egui::Vec2::splat(10.0));
        if corner.show(ui.ctx(), |ui| icon_button(ui, "×", "Stop presenting").clicked()).inner {
            workspace.present(ui.ctx(), false);
        }
    }
}

#[derive(Default)]
pub struct Panels {
    pub workspace: Workspace,
    side: side::SidePanel,
    editor: studio::Editor,
    bookmarks: bookmarks::BookmarkMenu,
    messages: messages::Messages,
    shared: Option<share::Shared>,
    /// The scene that the rest of this is about.
    opening_number: Option<u64>,
    /// The last bookmark whose view was put up.
    bookmark_number: Option<u64>,
    photographs_opened: u64,
    window_title: String,
}

impl Panels {
    /// Lays out everything but the picture, and returns the place for that.
    pub fn show(&mut self, ui: &mut Ui, session: &Session, actions: &mut Actions) -> Rect {
        let context = ui.ctx().clone();
        self.workspace.watched = Watched { tree_cells: self.workspace.shows_cells, ..Watched::default() };
        self.follow_scene(&context, session.shown.as_ref());
        self.follow_bookmark(session);
        self.follow_window(&context, session, actions);
        keys::read(&context, &mut self.workspace, &mut self.side.lesson, session, actions);
        let lesson = session
            .shown
            .as_ref()
            .filter(|shown| shown.studio.is_none())
            .and_then(|shown| Some((shown, shown.scene.lesson.as_ref()?)));
        if let Some((_, lesson)) = lesson.filter(|_| !self.side.lesson.is_set_aside && !self.workspace.is_embedded) {
            self.side.lesson.prepare(&mut self.workspace, lesson, session, actions);
        }
        let has_panels = !self.workspace.presenting && !self.workspace.is_embedded;
        if has_panels {
            Panel::top("top bar")
                .frame(frame(10, 6))
                .show(ui, |ui| top_bar::show(ui, &mut self.workspace, session, actions));
        }
        if let Some(shown) = &session.shown {
            match &shown.studio {
                _ if self.workspace.presenting => {}
                Some(studio) => {
                    self.workspace.section = None;
                    self.editor.read_keys(&context, &self.workspace, shown, studio, actions);
                    let tracks = |ui: &mut Ui| self.editor.timeline(ui, session, shown, studio, actions);
                    Panel::bottom("film").resizable(false).frame(frame(10, 8)).show(ui, tracks);
                }
                None => {
                    let bookmarks = has_panels.then_some((&mut self.bookmarks, &mut self.workspace));
                    let bar = |ui: &mut Ui| timeline::show(ui, bookmarks, session, shown, actions);
                    Panel::bottom("timeline").frame(frame(10, 8)).show(ui, bar);
                }
            }
            if has_panels {
                self.show_side(ui, session, shown, actions);
            }
            if let Some(plot) = self.workspace.plot {
                let dock = Panel::bottom("plot").resizable(false).exact_size((0.41 * ui.available_height()).max(130.0));
                dock.frame(frame(10, 6))
                    .show(ui, |ui| plots::dock(ui, &mut self.workspace, plot, session, shown, actions));
            }
        }
        let area = ui.available_rect_before_wrap();
        ui.painter().rect_filled(area, 0.0, egui::Color32::BLACK);
        match &session.shown {
            Some(shown) if shown.studio.is_some() => self.editor.steer(ui, area, session, shown, actions),
            Some(shown) => viewport::steer(ui, area, &self.workspace, &mut self.side, session, shown, actions),
            None => {}
        }
        self.messages.show(&context, area, &mut self.workspace, session, actions);
        if self.workspace.presenting {
            way_out(ui, area, &mut self.workspace);
        }
        match lesson {
            Some((shown, _)) if self.workspace.presenting => {
                self.side.lesson.present(&context, area, &mut self.workspace, session, shown, actions)
            }
            Some((shown, lesson)) if has_panels => self.side.lesson.hold_back(lesson, session, shown, actions),
            _ => {}
        }
        self.show_sheet(&context, session, actions);
        self.workspace.dialog.show(&context, actions);
        unsaved::ask(&context, session, actions);
        if self.workspace.watched != session.watched {
            actions.push(Action::Watch(self.workspace.watched));
        }
        area
    }

    fn show_side(&mut self, ui: &mut Ui, session: &Session, shown: &Shown, actions: &mut Actions) {
        let (room, workspace) = (ui.available_size(), &mut self.workspace);
        let is_under = room.x < ROOM_FOR_SIDE && room.y > room.x;
        if !is_under || !workspace.is_side_folded {
            let side = match is_under {
                true => Panel::bottom("under").exact_size(0.44 * room.y),
                false => Panel::right("side").exact_size((0.47 * room.x).min(348.0)),
            };
            side.resizable(false).frame(frame(0, 0)).show(ui, |ui| match &shown.studio {
                Some(studio) => self.editor.side(ui, &mut workspace.dialog, session, shown, studio, actions),
                None => self.side.show(ui, workspace, session, shown, actions),
            });
        }
        if is_under {
            let verb = if workspace.is_side_folded { "Show" } else { "Hide" };
            let name = format!("{verb} the {}", if shown.scene.lesson.is_some() { "lesson" } else { "controls" });
            let handle = egui::Button::new(egui::RichText::new(name).small().color(theme::QUIET)).frame(false);
            let bar = Panel::bottom("fold").resizable(false).frame(frame(0, 0));
            workspace.is_side_folded ^= bar.show(ui, |ui| ui.add_sized([room.x, 24.0], handle).clicked()).inner;
        }
    }

    /// Paints in the whole of the painter's clip rectangle.
    pub fn paint_picture(&mut self, painter: &Painter, session: &Session, pictures: PictureIds) {
        match session.shown.as_ref().and_then(|shown| Some((shown, shown.studio.as_ref()?))) {
            Some((shown, studio)) => self.editor.preview.paint(painter, shown, studio, pictures),
            None => overlay::paint(painter, &self.workspace, &self.side, session, pictures),
        }
    }

    fn show_sheet(&mut self, context: &Context, session: &Session, actions: &mut Actions) {
        self.shared.take_if(|_| self.workspace.sheet != Some(Sheet::Share));
        let stays_open = match self.workspace.sheet {
            None => return,
            Some(Sheet::Gallery) => modal(context, "Gallery", 1080.0, |ui| self.workspace.gallery.show(ui, actions)),
            Some(Sheet::Keys) => modal(context, "Mouse and keys", 760.0, keys::list),
            Some(Sheet::Preferences) => {
                modal(context, "Preferences", 440.0, |ui| preferences::show(ui, session, actions))
            }
            Some(Sheet::Share) => modal(context, "Share this moment", 520.0, |ui| {
                share::Shared::show(&mut self.shared, ui, session, actions)
            }),
            Some(Sheet::Report) => {
                // The sheet would hide the notice of where the report went.
                let mut is_saved = false;
                modal(context, "Report", 560.0, |ui| is_saved = report::show(ui, session, actions)) && !is_saved
            }
            Some(Sheet::Notices) => modal(context, "Notices", 620.0, |ui| messages::log(ui, session)),
        };
        self.workspace.sheet = self.workspace.sheet.filter(|_| stays_open);
    }
}
