//! The bar along the top: the ways to another scene, and to the rest of the window.

use egui::{Button, RichText, Ui};

use super::file_dialog::Purpose;
use super::workspace::{Sheet, Workspace};
use crate::app::action::{Action, Actions, FilmAction};
use crate::app::session::Session;
use crate::app::widgets::{button, heading, icon_button};

/// In a narrower bar, all but the gallery and Share go into a menu.
const ROOM_FOR_ALL: f32 = 860.0;

pub fn show(ui: &mut Ui, workspace: &mut Workspace, session: &Session, actions: &mut Actions) {
    let is_roomy = ui.available_width() >= ROOM_FOR_ALL;
    ui.horizontal(|ui| {
        if button(ui, "Gallery", "Pick a scene or a lesson (G).") {
            workspace.sheet = Some(Sheet::Gallery);
        }
        if is_roomy {
            ui.menu_button("Open", |ui| open_buttons(ui, workspace));
        }
        let title = session.shown.as_ref().map_or("Holmberg", |shown| &shown.scene.title);
        let title = |ui: &mut Ui| {
            ui.add_space(6.0);
            ui.label(RichText::new(title).size(16.0).color(egui::Color32::WHITE));
        };
        // From right to left.
        egui::Sides::new().shrink_left().truncate().show(ui, title, |ui| {
            if is_roomy {
                other_buttons(ui, workspace, session, is_roomy, actions);
            } else {
                ui.menu_button("More", |ui| {
                    heading(ui, "Open");
                    open_buttons(ui, workspace);
                    ui.separator();
                    other_buttons(ui, workspace, session, is_roomy, actions);
                });
            }
            let share = |ui: &mut Ui| button(ui, "Share", "Copies a link to this scene, moment and camera.");
            if ui.add_enabled_ui(session.shown.is_some(), share).inner {
                workspace.sheet = Some(Sheet::Share);
            }
        });
    });
}

fn open_buttons(ui: &mut Ui, workspace: &mut Workspace) {
    let tip = "A scene, a particle file, a checkpoint, a picture or a class (O). You can drop one here too.";
    if button(ui, "File…", tip) {
        workspace.dialog.ask(ui.ctx(), Purpose::Open);
    }
    if button(ui, "Folder of snapshots…", "Play them back on the timeline.") {
        workspace.dialog.ask(ui.ctx(), Purpose::OpenSeries);
    }
}

fn other_buttons(ui: &mut Ui, workspace: &mut Workspace, session: &Session, is_in_bar: bool, actions: &mut Actions) {
    let name = "Mouse and keys";
    if if is_in_bar { icon_button(ui, "?", name).clicked() } else { button(ui, name, "") } {
        workspace.sheet = Some(Sheet::Keys);
    }
    if button(ui, "Preferences", "Text size, memory for the timeline, and drawing on a slow GPU.") {
        workspace.sheet = Some(Sheet::Preferences);
    }
    if button(ui, "Notices", "Every recent guess, warning and saved file.") {
        workspace.sheet = Some(Sheet::Notices);
    }
    ui.add_enabled_ui(session.shown.is_some(), |ui| {
        if button(ui, "Present", "Full screen, with the panel hidden (F5). Esc comes back.") {
            workspace.present(ui.ctx(), true);
        }
        if button(ui, "Report", "Your answers, pictures, plots and measurements, as one page to hand in.") {
            workspace.sheet = Some(Sheet::Report);
        }
        let plots = ui.add(Button::new("Plots").selected(workspace.plot.is_some()));
        if plots.on_hover_text("Energies, separation, bound fractions, radii and the rotation curve (P).").clicked() {
            workspace.toggle_plot();
        }
        let is_open = session.shown.as_ref().is_some_and(|shown| shown.studio.is_some());
        let film = ui.add(Button::new("Make a film").selected(is_open));
        if film.on_hover_text("The film editor: keyframes, words and sound, for a screen or a dome.").clicked() {
            actions.push(Action::Film(FilmAction::Open(!is_open)));
        }
    });
}
