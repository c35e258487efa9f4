//! What the camera follows, and where it looks from.

use egui::Ui;

use crate::app::action::{Action, Actions, CameraMove};
use crate::app::session::Shown;
use crate::app::widgets::{Number, Offer, button, dropdown, note, offers, segments, switch};
use crate::settings::{Follow, Projection, View};
use crate::units::Dimension;

pub fn show(ui: &mut Ui, shown: &Shown, actions: &mut Actions) {
    let camera = &shown.camera;
    let mut moves = Vec::new();
    let named = |follow: Follow| {
        let name = match &follow {
            Follow::Center => "the centre".to_owned(),
            Follow::None => "nothing".to_owned(),
            Follow::Named(name) => name.clone(),
            Follow::Body(row) => format!("body {row}"),
        };
        Offer::new(follow, name, "")
    };
    let followable = shown.first().subject.followable().into_iter().map(named);
    moves.extend(
        dropdown(ui, "Follow", "What stays in the middle of the picture.", &camera.follow, followable)
            .map(CameraMove::Follow),
    );
    let tip = "How depth affects the picture.";
    moves.extend(switch(ui, "Projection", tip, &camera.projection, offers!(Projection)).map(CameraMove::Project));
    let width =
        Number::new("Width", "The length across the picture.", camera.width, 0.01 * shown.extent..=30.0 * shown.extent);
    let width = width
        .allowing(1e-7 * shown.extent..=1e7 * shown.extent)
        .logarithmic()
        .measured(shown.scene.unit_labels(), Dimension::Length);
    moves.extend(width.show(ui).map(|width| CameraMove::Zoom(width / camera.width)));
    note(ui, "Look along");
    moves.extend(segments(ui, None, offers!(View)).map(CameraMove::Turn));
    ui.horizontal_wrapped(|ui| {
        moves.extend(button(ui, "Frame the bodies", "Fits them in the picture (F).").then_some(CameraMove::Frame));
        moves.extend(
            button(ui, "Scene's view", "Goes back to the view that the scene opened with (Home).")
                .then_some(CameraMove::Reset),
        );
    });
    note(ui, "Drag the picture to orbit, drag with Shift or the right button to pan, and scroll or pinch to zoom.");
    actions.extend(moves.into_iter().map(Action::Camera));
}
