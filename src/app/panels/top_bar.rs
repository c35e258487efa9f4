//! The bar along the top: the ways to another scene, and to the rest of the window.

use egui::{Button, RichText, Ui};

use super::file_dialog::Purpose;
use super::{Panels, Sheet};
use crate::app::session::Session;
use crate::app::widgets::{button, icon_button};
use crate::settings::Plot;

impl Panels {
    pub(super) fn top_bar(&mut self, ui: &mut Ui, session: &Session) {
        ui.horizontal(|ui| {
            if button(ui, "Gallery", "Pick a scene or a lesson (G).") {
                self.sheet = Some(Sheet::Gallery);
            }
            ui.menu_button("Open", |ui| {
                let tip = "A scene, a particle file, a checkpoint, or a PNG that Holmberg made (O). You can drop one here too.";
                if button(ui, "File…", tip) {
                    self.dialog.ask(ui.ctx(), Purpose::Open);
                }
                if button(ui, "Folder of snapshots…", "Play them back on the timeline.") {
                    self.dialog.ask(ui.ctx(), Purpose::OpenSeries);
                }
            });
            let title = session.shown.as_ref().map_or("Holmberg", |shown| &shown.scene.title);
            let title = |ui: &mut Ui| {
                ui.add_space(6.0);
                ui.label(RichText::new(title).size(16.0).color(egui::Color32::WHITE));
            };
            egui::Sides::new().shrink_left().truncate().show(ui, title, |ui| self.right_buttons(ui, session));
        });
    }

    /// From right to left.
    fn right_buttons(&mut self, ui: &mut Ui, session: &Session) {
        if icon_button(ui, "?", "Mouse and keys").clicked() {
            self.sheet = Some(Sheet::Keys);
        }
        if button(ui, "Preferences", "Text size, memory for the timeline, and drawing on a slow GPU.") {
            self.sheet = Some(Sheet::Preferences);
        }
        if button(ui, "Notices", "Every recent guess, warning and saved file.") {
            self.sheet = Some(Sheet::Notices);
        }
        ui.add_enabled_ui(session.shown.is_some(), |ui| {
            if button(ui, "Present", "Full screen, with the panel hidden (F5). Esc comes back.") {
                self.present(ui.ctx(), true);
            }
            let plots = ui.add(Button::new("Plots").selected(self.plot.is_some()));
            if plots.on_hover_text("Energies, separation, radii and the rotation curve (P).").clicked() {
                self.toggle_plot();
            }
        });
    }

    pub(super) fn toggle_plot(&mut self) {
        self.plot = if self.plot.is_some() { None } else { Some(Plot::Energies) };
    }
}
