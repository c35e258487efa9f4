//! A photograph behind the run: its scale, its turn, and fading or blinking between the two.

use std::sync::Arc;
use std::time::Duration;

use egui::{Color32, Context, Painter, TextureHandle, Ui, pos2, vec2};
use glam::DVec2;

use super::file_dialog::Purpose;
use super::look;
use super::workspace::{Section, Workspace};
use crate::app::action::{Action, Actions, LabAction};
use crate::app::session::{Session, Shown};
use crate::app::widgets::{Number, button, checkbox, main_button, note, refusal, row, sentence, text_field};
use crate::photograph::{Backdrop, Photograph, Placement};
use crate::settings::LookSettings;
use crate::units::{Dimension, significant};

/// Each of the two shows for this many seconds in its turn. Much faster would flash.
const BLINK: f64 = 0.7;

pub fn show(ui: &mut Ui, workspace: &mut Workspace, session: &Session, shown: &Shown, actions: &mut Actions) {
    let tip = "A PNG, a JPEG or a FITS image.";
    let Some(Backdrop { name, photograph, placement }) = &session.lab.backdrop else {
        ui.label(
            "Drop a photograph of a real galaxy on the window, and it lies behind the run. Then fit a collision to it.",
        );
        if main_button(ui, "Choose a photograph…", tip) {
            workspace.dialog.ask(ui.ctx(), Purpose::Photograph);
        }
        return;
    };
    note(ui, name);
    fading(ui, workspace, session, actions);
    look::edit(shown, actions, |look| distance(ui, shown, look));
    let (mut placed, extent) = (*placement, shown.extent);
    let width = Number::new("Across", "The length across the photograph.", placed.width, 0.05 * extent..=5.0 * extent);
    width
        .allowing(1e-7 * extent..=1e7 * extent)
        .logarithmic()
        .measured(shown.scene.unit_labels(), Dimension::Length)
        .edit(ui, &mut placed.width);
    match (shown.scene.look.arcseconds_a_length(), photograph.angle) {
        (Some(factor), _) => {
            let [minutes, usual] = [placed.width, extent].map(|length| length * factor / 60.0);
            let angle =
                Number::new("On the sky", "The angle across the photograph.", minutes, 0.05 * usual..=5.0 * usual);
            let typed = angle.allowing(1e-7 * usual..=1e7 * usual).logarithmic().suffix(" arcmin").show(ui);
            placed.width = typed.map_or(placed.width, |minutes| 60.0 * minutes / factor);
        }
        (None, Some(angle)) => note(
            ui,
            format!(
                "Its header makes it {} arcmin across. Give the distance to scale it.",
                significant(angle / 60.0, 3)
            ),
        ),
        (None, None) => {}
    }
    Number::new("Turn", "Anticlockwise.", placed.turn, -180.0..=180.0)
        .allowing(-360.0..=360.0)
        .suffix("°")
        .edit(ui, &mut placed.turn);
    placed.is_mirrored =
        checkbox(ui, "Mirrored", "Swaps its left and right.", placed.is_mirrored).unwrap_or(placed.is_mirrored);
    actions.extend((placed != *placement).then_some(Action::Lab(LabAction::Place(placed))));
    note(ui, "The photograph stays put. Turn and pan the camera to lay the run over it.");
    ui.horizontal_wrapped(|ui| {
        if main_button(ui, "Fit a collision", "Opens the designer, with a model that follows its sliders.") {
            (workspace.section, workspace.wants_preview) = (Some(Section::Design), true);
        }
        if button(ui, "Another…", tip) {
            workspace.dialog.ask(ui.ctx(), Purpose::Photograph);
        }
        actions.extend(button(ui, "Remove", "").then_some(Action::Lab(LabAction::RemovePhotograph)));
    });
}

/// The controls that go between the run and the photograph, if there is one.
pub fn fading(ui: &mut Ui, workspace: &mut Workspace, session: &Session, actions: &mut Actions) {
    let Some(Backdrop { placement, .. }) = session.lab.backdrop else { return };
    let fade = Number::new("Fade", "From the run alone to the photograph alone.", 100.0 * placement.fade, 0.0..=100.0);
    if let Some(percent) = fade.suffix("%").show(ui) {
        workspace.is_blinking = false;
        actions.push(Action::Lab(LabAction::Place(Placement { fade: percent / 100.0, ..placement })));
    }
    workspace.is_blinking =
        checkbox(ui, "Blink", "Shows the two by turns (B).", workspace.is_blinking).unwrap_or(workspace.is_blinking);
}

pub fn distance(ui: &mut Ui, shown: &Shown, look: &mut LookSettings) {
    let (labels, tip) =
        (shown.scene.unit_labels(), "How far away the real thing is. With it, lengths are angles on the sky too.");
    let (current, refused) = (
        look.distance.map(|it| labels.format(it, Dimension::Length)).unwrap_or_default(),
        ui.make_persistent_id("distance"),
    );
    if let Some(text) = row(ui, "Distance", tip, |ui| text_field(ui, "Distance", tip, &current, "such as 20 Mpc")) {
        // Nobody gives a galaxy's distance in kiloparsecs without saying so.
        let is_bare = text.trim().parse::<f64>().is_ok()
            && shown.scene.has_galaxies()
            && labels.unit(Dimension::Length).is_some();
        let typed = Some(text.trim()).filter(|text| !text.is_empty());
        let read = typed
            .map(|text| labels.parse(&format!("{text}{}", if is_bare { " Mpc" } else { "" }), Dimension::Length))
            .transpose();
        ui.data_mut(|data| data.insert_temp(refused, read.as_ref().err().map(ToString::to_string)));
        look.distance = read.unwrap_or(look.distance);
    }
    ui.data(|data| data.get_temp::<Option<String>>(refused))
        .flatten()
        .into_iter()
        .for_each(|why| refusal(ui, sentence(&why)));
}

pub fn texture_of(context: &Context, photograph: &Photograph) -> TextureHandle {
    let image =
        egui::ColorImage::from_rgba_unmultiplied(photograph.size().map(|side| side as usize), photograph.bytes());
    context.load_texture("photograph", image, egui::TextureOptions::LINEAR)
}

/// Paints the photograph in a pane that is `width` across. Returns the tint that adds the run's picture to it.
pub fn paint(painter: &Painter, workspace: &Workspace, session: &Session, width: f64) -> Color32 {
    let (context, id) = (painter.ctx(), egui::Id::unique("photograph"));
    let Some(backdrop) = &session.lab.backdrop else {
        context.data_mut(|data| data.remove::<(Arc<Photograph>, TextureHandle)>(id));
        return Color32::WHITE;
    };
    let known = context.data(|data| data.get_temp::<(Arc<Photograph>, TextureHandle)>(id));
    let known = known.filter(|(own, _)| Arc::ptr_eq(own, &backdrop.photograph));
    let texture = known.map_or_else(|| texture_of(context, &backdrop.photograph), |(_, texture)| texture);
    context.data_mut(|data| data.insert_temp(id, (backdrop.photograph.clone(), texture.clone())));

    let mut placement = backdrop.placement;
    if workspace.is_blinking {
        let turns = context.input(|input| input.time) / BLINK;
        placement.fade = turns.floor() % 2.0;
        context.request_repaint_after(Duration::from_secs_f64(BLINK * (1.01 - turns.fract())));
    }
    let (pane, [of_run, own]) = (painter.clip_rect(), placement.strengths().map(|strength| (255.0 * strength) as u8));
    let mut mesh = egui::Mesh::with_texture(texture.id());
    for [u, v] in [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]] {
        let offset = (backdrop.to_scene() * (DVec2::new(u, v) - 0.5) * f64::from(pane.width()) / width).as_vec2();
        mesh.vertices.push(egui::epaint::Vertex {
            pos: pane.center() + vec2(offset.x, offset.y),
            uv: pos2(u as f32, v as f32),
            color: Color32::from_gray(own),
        });
    }
    mesh.indices.extend([0, 1, 2, 0, 2, 3]);
    painter.add(mesh);
    Color32::from_rgb_additive(of_run, of_run, of_run)
}
