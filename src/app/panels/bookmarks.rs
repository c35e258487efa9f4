//! The menu of bookmarks, at the end of the timeline.

use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{Button, Ui};

use crate::app::action::{Action, Actions};
use crate::app::session::{Session, Shown};
use crate::app::widgets::{icon_button, main_button, note};

#[derive(Default)]
pub struct BookmarkMenu {
    /// What has been typed for the next bookmark.
    name: String,
}

impl BookmarkMenu {
    pub fn show(&mut self, ui: &mut Ui, session: &Session, shown: &Shown, actions: &mut Actions) {
        let config = MenuConfig::new()
            .close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside)
            .style(|_: &mut egui::Style| {});
        let (response, _) = MenuButton::new("Bookmarks").config(config).ui(ui, |ui| {
            ui.with_layout(egui::Layout::top_down(egui::Align::Min), |ui| {
                ui.set_width((ui.ctx().content_rect().width() - 30.0).min(400.0));
                let room = (ui.ctx().content_rect().height() - 170.0).max(40.0);
                egui::ScrollArea::vertical().max_height(room).min_scrolled_height(room).show(ui, |ui| list(ui, session, actions));
                self.new_bookmark(ui, shown, actions);
                note(ui, "A bookmark keeps this moment and its camera for another day. A clicker, or Page Down and Page Up, steps through them.");
            });
        });
        response.on_hover_text("Keep moments for tomorrow's class (M).");
    }

    fn new_bookmark(&mut self, ui: &mut Ui, shown: &Shown, actions: &mut Actions) {
        ui.horizontal(|ui| {
            let field = egui::TextEdit::singleline(&mut self.name).hint_text(shown.moment_name()).char_limit(120);
            let field = ui
                .add(field.margin(egui::vec2(5.0, 4.0)).desired_width(ui.available_width() - 58.0))
                .accessible_name("Bookmark name");
            let entered = field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
            if main_button(ui, "Add", "Bookmarks this moment.") || entered {
                actions.push(Action::AddBookmark(std::mem::take(&mut self.name)));
            }
        });
    }
}

fn list(ui: &mut Ui, session: &Session, actions: &mut Actions) {
    for (index, bookmark) in session.bookmarks.list.iter().enumerate() {
        ui.horizontal(|ui| {
            let name =
                Button::new(&bookmark.name).selected(session.at_bookmark == Some(index)).right_text("").truncate();
            if ui
                .add_sized([ui.available_width() - 84.0, 24.0], name)
                .on_hover_text(format!("In {}", bookmark.title))
                .clicked()
            {
                actions.push(Action::GoToBookmark(index));
                ui.close();
            }
            if ui.add_enabled_ui(index > 0, |ui| icon_button(ui, "↑", "Move up")).inner.clicked() {
                actions.push(Action::MoveBookmarkUp(index));
            }
            if icon_button(ui, "×", &format!("Delete {}", bookmark.name)).clicked() {
                actions.push(Action::RemoveBookmark(index));
            }
        });
    }
}
