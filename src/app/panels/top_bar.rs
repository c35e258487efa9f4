//! The bar along the top: the ways to another scene, and to the rest of the window.

use egui::{Button, RichText, Ui};

use super::file_dialog::Purpose;
use super::workspace::{Sheet, Workspace};
use crate::app::session::Session;
use crate::app::widgets::{button, icon_button};

pub fn show(ui: &mut Ui, workspace: &mut Workspace, session: &Session) {
    ui.horizontal(|ui| {
        if button(ui, "Gallery", "Pick a scene or a lesson (G).") {
            workspace.sheet = Some(Sheet::Gallery);
        }
        ui.menu_button("Open", |ui| {
            let tip =
                "A scene, a particle file, a checkpoint, or a PNG that Holmberg made (O). You can drop one here too.";
            if button(ui, "File…", tip) {
                workspace.dialog.ask(ui.ctx(), Purpose::Open);
            }
            if button(ui, "Folder of snapshots…", "Play them back on the timeline.") {
                workspace.dialog.ask(ui.ctx(), Purpose::OpenSeries);
            }
        });
        let title = session.shown.as_ref().map_or("Holmberg", |shown| &shown.scene.title);
        let title = |ui: &mut Ui| {
            ui.add_space(6.0);
            ui.label(RichText::new(title).size(16.0).color(egui::Color32::WHITE));
        };
        egui::Sides::new().shrink_left().truncate().show(ui, title, |ui| right_buttons(ui, workspace, session));
    });
}

/// From right to left.
fn right_buttons(ui: &mut Ui, workspace: &mut Workspace, session: &Session) {
    if icon_button(ui, "?", "Mouse and keys").clicked() {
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
        let plots = ui.add(Button::new("Plots").selected(workspace.plot.is_some()));
        if plots.on_hover_text("Energies, separation, radii and the rotation curve (P).").clicked() {
            workspace.toggle_plot();
        }
    });
}
