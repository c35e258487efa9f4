//! What the camera follows, where it looks from, and its lens.

use egui::Ui;

use crate::app::action::{Action, Actions, CameraMove};
use crate::app::session::Shown;
use crate::app::widgets::{Number, Offer, button, dropdown, heading, note, offers, segments};
use crate::render::Camera;
use crate::settings::{DOME_ELEVATION_RANGE, Follow, Projection, Stereo, View};
use crate::units::Dimension;

fn name_of(follow: &Follow) -> String {
    match follow {
        Follow::Center => "the centre".to_owned(),
        Follow::None => "nothing".to_owned(),
        Follow::Named(name) => name.clone(),
        Follow::Body(row) => format!("body {row}"),
    }
}

pub fn show(ui: &mut Ui, shown: &Shown, actions: &mut Actions) {
    let (camera, followable) = (&shown.camera.for_style(shown.scene.look.style), shown.first().subject.followable());
    let mut moves = Vec::new();
    let targets = followable.iter().map(|follow| Offer::new(follow.clone(), name_of(follow), ""));
    let tip = "What stays in the middle of the picture.";
    moves.extend(dropdown(ui, "Follow", tip, &camera.follow, targets).map(CameraMove::Follow));
    if !shown.is_map() {
        let bodies = followable.iter().filter(|follow| **follow != Follow::None);
        let places = bodies.map(|follow| Offer::new(Some(follow.clone()), name_of(follow), ""));
        let places = [Offer::new(None, "outside", "The camera circles what it follows.")].into_iter().chain(places);
        let tip = "What the camera rides on. From there it looks at what it follows.";
        moves.extend(dropdown(ui, "Stand at", tip, &camera.stand_at, places).map(CameraMove::StandAt));
    }
    place(ui, shown, camera, &mut moves);
    ui.horizontal_wrapped(|ui| {
        moves.extend(button(ui, "Frame the bodies", "Fits them in the picture (F).").then_some(CameraMove::Frame));
        moves.extend(
            button(ui, "Scene's view", "Goes back to the view that the scene opened with (Home).")
                .then_some(CameraMove::Reset),
        );
    });
    let from_outside =
        "Drag the picture to orbit, drag with Shift or the right button to pan, and scroll or pinch to zoom.";
    let from_inside = "Drag the picture to look around, and scroll or pinch to zoom.";
    note(ui, if camera.stand_at.is_none() { from_outside } else { from_inside });
    heading(ui, "Lens");
    match shown.is_map() {
        true => note(ui, "A map is always flat, with one scale at every depth."),
        false => lens(ui, camera, &mut moves),
    }
    actions.extend(moves.into_iter().map(Action::Camera));
}

/// The width and the angles. A camera that rides has only its roll to choose.
fn place(ui: &mut Ui, shown: &Shown, camera: &Camera, moves: &mut Vec<CameraMove>) {
    let is_outside = camera.stand_at.is_none();
    if is_outside {
        let range = 0.01 * shown.extent..=30.0 * shown.extent;
        let width = Number::new("Width", "The length across the picture.", camera.width, range)
            .allowing(1e-7 * shown.extent..=1e7 * shown.extent)
            .logarithmic()
            .measured(shown.scene.unit_labels(), Dimension::Length);
        moves.extend(width.show(ui).map(|width| CameraMove::Zoom(width / camera.width)));
    }
    let before = [camera.azimuth, camera.elevation, camera.roll];
    let mut angles = before;
    let rows = [
        ("Azimuth", "The turn about the z axis.", 180.0),
        ("Elevation", "The height above the x-y plane.", 90.0),
        ("Roll", "The picture's turn about the line of sight.", 180.0),
    ];
    for ((name, tip, most), angle) in rows.into_iter().zip(&mut angles).skip(if is_outside { 0 } else { 2 }) {
        Number::new(name, tip, *angle, -most..=most).allowing(-1e6..=1e6).suffix("°").edit(ui, angle);
    }
    moves.extend((angles != before).then_some(CameraMove::Angles(angles)));
    if is_outside {
        note(ui, "Look along");
        moves.extend(segments(ui, None, offers!(View)).map(CameraMove::Turn));
    }
}

fn lens(ui: &mut Ui, camera: &Camera, moves: &mut Vec<CameraMove>) {
    let tip = "How directions become places in the picture.";
    moves.extend(dropdown(ui, "Projection", tip, &camera.projection, offers!(Projection)).map(CameraMove::Project));
    if matches!(camera.projection, Projection::Perspective | Projection::Fisheye) {
        let angle =
            Number::new("Field of view", "The angle across the picture.", camera.angle(), camera.projection.angles());
        moves.extend(angle.suffix("°").show(ui).map(CameraMove::FieldOfView));
    }
    if camera.projection == Projection::Fisheye {
        let tip = "How far above the front of the dome's horizon the target appears. 90° is the zenith.";
        let height = Number::new("Dome height", tip, camera.elevation_on_dome(), DOME_ELEVATION_RANGE);
        moves.extend(height.suffix("°").show(ui).map(CameraMove::DomeElevation));
    }
    let tip = "Whether there is a picture for each eye.";
    moves.extend(dropdown(ui, "Stereo", tip, &camera.stereo, offers!(Stereo)).map(CameraMove::Stereo));
}
