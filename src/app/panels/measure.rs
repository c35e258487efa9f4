//! The ruler, the protractor and the probes of a body and a region: choosing one, and what it has found.

use egui::{Align2, Color32, Painter, Pos2, Shape, Stroke, Ui, vec2};

use super::drawing::caption;
use super::panes::{place_of, size_in_points};
use super::workspace::Workspace;
use crate::app::action::{Action, Actions, Instrument, NoteAction};
use crate::app::session::{Session, Shown};
use crate::app::store::Measurement;
use crate::app::widgets::{Offer, button, note, segments, text_table, theme};

const INSTRUMENTS: [(Instrument, &str, &str); 4] = [
    (Instrument::Ruler, "Ruler", "Drag across the picture, or click each end."),
    (Instrument::Protractor, "Protractor", "Click three points: one arm, the corner, and the other arm."),
    (Instrument::Body, "Body", "Click a body for its speed, energy, origin and orbit."),
    (Instrument::Region, "Region", "Draw a loop round some bodies, or click two corners of a box."),
];

pub fn show(ui: &mut Ui, workspace: &mut Workspace, session: &Session, shown: &Shown, actions: &mut Actions) {
    let offers = INSTRUMENTS.map(|(instrument, name, tip)| Offer::new(instrument, name, tip));
    // An atom has no orbit.
    let offers = offers.into_iter().filter(|offer| offer.value != Instrument::Body || !shown.has_atoms());
    if let Some(clicked) = segments(ui, workspace.instrument.as_ref(), offers) {
        workspace.instrument = Some(clicked).filter(|_| workspace.instrument != Some(clicked));
        actions.push(Action::Play(false));
    }
    if let Some((.., tip)) = INSTRUMENTS.iter().find(|(instrument, ..)| Some(*instrument) == workspace.instrument) {
        note(ui, format!("{tip} Without a mouse, press X, and use the arrows and Enter."));
    }
    let Some(measurement) = &session.lab.measurement else { return };
    text_table(ui, &measurement.rows, false);
    if measurement.time != shown.status.clock {
        note(ui, format!("Measured at {}.", shown.scene.unit_labels().moment(measurement.time)));
    } else if measurement.body.is_some() {
        note(ui, "The orbit is the one it would keep if nothing changed. Drag the timeline to see what does.");
    }
    let tip = "Puts these numbers in your report, with the picture and the settings.";
    actions.extend(button(ui, "Add this to the report", tip).then_some(Action::Note(NoteAction::PinMeasurement)));
}

/// A line that shows on any picture.
pub fn trace_line(painter: &Painter, path: Vec<Pos2>) {
    painter.line(path.clone(), Stroke::new(3.5, Color32::from_black_alpha(150)));
    painter.line(path, Stroke::new(1.5, theme::WARM));
}

/// Draws a measurement on its run's pane, at its own moment.
pub fn paint(painter: &Painter, measurement: &Measurement, shown: &Shown) {
    let pane = painter.clip_rect();
    let camera = shown.camera_for(measurement.run, size_in_points(pane));
    let places =
        |points: &[glam::DVec3]| Vec::from_iter(points.iter().filter_map(|&point| place_of(&camera, pane, point)));
    let points = places(&measurement.points);
    let Some(&middle) = points.get(points.len() / 2).filter(|_| measurement.time == shown.status.clock) else { return };
    match measurement.instrument {
        Instrument::Body => {
            let path = Vec::from_iter(
                places(&measurement.path).into_iter().take_while(|at| pane.expand(3000.0).contains(*at)),
            );
            painter.extend(Shape::dashed_line(&path, Stroke::new(1.5, Color32::WHITE), 5.0, 4.0));
            painter.circle_stroke(middle, 7.0, Stroke::new(2.0, theme::WARM));
        }
        Instrument::Region => {}
        Instrument::Ruler | Instrument::Protractor => {
            painter.extend(points.iter().map(|&end| Shape::circle_filled(end, 3.5, theme::WARM)))
        }
    }
    trace_line(painter, points);
    if let Some([_, value]) = measurement.rows.first() {
        let (anchor, side) =
            if middle.x < pane.center().x { (Align2::LEFT_BOTTOM, 10.0) } else { (Align2::RIGHT_BOTTOM, -10.0) };
        caption(
            painter,
            middle + vec2(side, -8.0),
            anchor,
            value.split(", ").next().unwrap_or_default(),
            16.0,
            Color32::WHITE,
        );
    }
}
