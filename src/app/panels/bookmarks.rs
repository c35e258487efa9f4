//! The menu of bookmarks and their classes, at the end of the timeline.

use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{Button, Ui};

use super::workspace::Workspace;
use crate::app::action::{Action, Actions, ClassAction, Export};
use crate::app::session::{Session, Shown};
use crate::app::widgets::{button, checkbox, icon_button, main_button, note, row, text_field};

#[derive(Default)]
pub struct BookmarkMenu {
    /// What has been typed for the next bookmark.
    name: String,
    /// Whether the names are fields to type in.
    is_renaming: bool,
}

impl BookmarkMenu {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        session: &Session,
        shown: &Shown,
        actions: &mut Actions,
    ) {
        let config = MenuConfig::new()
            .close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside)
            .style(|_: &mut egui::Style| {});
        let (response, _) = MenuButton::new("Bookmarks").config(config).ui(ui, |ui| {
            ui.with_layout(egui::Layout::top_down(egui::Align::Min), |ui| {
                ui.set_width((ui.ctx().content_rect().width() - 30.0).min(400.0));
                let room = (ui.ctx().content_rect().height() - 80.0).max(40.0);
                egui::ScrollArea::vertical().max_height(room).min_scrolled_height(room).show(ui, |ui| {
                    self.class(ui, session, actions);
                    ui.separator();
                    list(ui, self.is_renaming, session, actions);
                    self.new_bookmark(ui, shown, actions);
                    note(ui, "A bookmark keeps the whole screen for another day. A clicker, or Page Down and Page Up, steps through them.");
                    if shown.scene.lesson.is_some() {
                        presented(ui, workspace);
                    }
                });
            });
        });
        response.on_hover_text("Keep moments for tomorrow's class (M).");
    }

    fn class(&mut self, ui: &mut Ui, session: &Session, actions: &mut Actions) {
        let (bookmarks, tip) =
            (&session.bookmarks, "A class is a list of bookmarks, which can be carried to another machine.");
        let name = row(ui, "Class", tip, |ui| text_field(ui, "Class name", tip, &bookmarks.class, "give it a name"));
        actions.extend(name.map(|name| Action::Class(ClassAction::Rename(name))));
        ui.horizontal_wrapped(|ui| {
            let classes = bookmarks.classes();
            let tip = "Saves its bookmarks as one file. Open that, or drop it on the window, at the lecture hall.";
            actions.extend(button(ui, "Export", tip).then_some(Action::Save(Export::Class)));
            self.is_renaming ^= ui.add(Button::new("Rename bookmarks").selected(self.is_renaming)).clicked();
            let unused = (2..).map(|number| format!("Class {number}")).find(|name| !classes.contains(name.as_str()));
            let mut chosen = unused.filter(|_| button(ui, "New class", "Starts another list, and keeps this one."));
            for other in classes.into_iter().filter(|&other| other != bookmarks.class) {
                let name = format!("› {}", if other.is_empty() { "the unnamed class" } else { other });
                chosen = chosen.or(ui
                    .add(Button::new(name).truncate())
                    .on_hover_text("Goes to this class.")
                    .clicked()
                    .then(|| other.to_owned()));
            }
            actions.extend(chosen.map(|name| Action::Class(ClassAction::Choose(name))));
        });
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

fn presented(ui: &mut Ui, workspace: &mut Workspace) {
    ui.separator();
    note(ui, "While presenting, show the lesson's");
    ui.horizontal_wrapped(|ui| {
        let choices =
            [("question (Q)", &mut workspace.presents_question), ("controls (L)", &mut workspace.presents_controls)];
        choices.into_iter().for_each(|(name, is_on)| *is_on = checkbox(ui, name, "", *is_on).unwrap_or(*is_on));
    });
}

fn list(ui: &mut Ui, is_renaming: bool, session: &Session, actions: &mut Actions) {
    for (index, bookmark) in session.bookmarks.list.iter().enumerate() {
        ui.horizontal(|ui| {
            let size = egui::vec2(ui.available_width() - 84.0, 24.0);
            let name =
                Button::new(&bookmark.name).selected(session.at_bookmark == Some(index)).right_text("").truncate();
            if is_renaming {
                let typed = ui.allocate_ui(size, |ui| {
                    text_field(ui, &format!("Name of bookmark {}", index + 1), "", &bookmark.name, "")
                });
                actions.extend(typed.inner.map(|name| Action::Class(ClassAction::RenameBookmark(index, name))));
            } else if ui.add_sized(size, name).on_hover_text(format!("In {}", bookmark.title)).clicked() {
                actions.push(Action::GoToBookmark(index));
                ui.close();
            }
            if ui.add_enabled_ui(index > 0, |ui| icon_button(ui, "↑", "Move up")).inner.clicked() {
                actions.push(Action::Class(ClassAction::MoveBookmarkUp(index)));
            }
            if icon_button(ui, "×", &format!("Delete {}", bookmark.name)).clicked() {
                actions.push(Action::Class(ClassAction::RemoveBookmark(index)));
            }
        });
    }
}
