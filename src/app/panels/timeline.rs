//! The bar along the bottom: play, step, and go to any moment.

use egui::{Align, Layout, Rangef, Rect, Sense, Stroke, Ui, pos2, vec2};

use super::bookmarks::BookmarkMenu;
use super::workspace::Workspace;
use crate::app::action::{Action, Actions};
use crate::app::notices::Notice;
use crate::app::session::{Session, Shown};
use crate::app::widgets::{Number, icon_button, theme};
use crate::app::worker::Status;
use crate::units::{Dimension, significant};

pub const SPEED_STEPS: [f64; 11] = [0.01, 0.03, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 10.0, 30.0, 100.0];

/// A symbol as convex shapes, in points from its middle. The built-in fonts have none of these.
type Symbol = &'static [&'static [[f32; 2]]];

const PLAY: Symbol = &[&[[-4.0, -6.5], [7.0, 0.0], [-4.0, 6.5]]];
const PAUSE: Symbol =
    &[&[[-5.0, -6.0], [-1.5, -6.0], [-1.5, 6.0], [-5.0, 6.0]], &[[1.5, -6.0], [5.0, -6.0], [5.0, 6.0], [1.5, 6.0]]];
const RESTART: Symbol =
    &[&[[-5.0, -5.0], [-3.0, -5.0], [-3.0, 5.0], [-5.0, 5.0]], &[[5.0, -5.0], [5.0, 5.0], [-3.0, 0.0]]];
const STEP: Symbol = &[&[[3.0, -5.0], [5.0, -5.0], [5.0, 5.0], [3.0, 5.0]], &[[-5.0, -5.0], [3.0, 0.0], [-5.0, 5.0]]];

/// The time at the track's right end. It doubles when the run outgrows it, so that it seldom moves.
fn track_end(status: &Status) -> f64 {
    let span = (status.horizon - status.start).max(f64::MIN_POSITIVE);
    let doublings = ((status.reached - status.start) / span - 1e-9).max(1.0).log2().ceil();
    status.start + span * doublings.exp2()
}

/// In a narrower bar the track has a row of its own.
const ROOM_FOR_ONE_ROW: f32 = 520.0;

pub fn show(
    ui: &mut Ui,
    bookmarks: Option<(&mut BookmarkMenu, &mut Workspace)>,
    session: &Session,
    shown: &Shown,
    actions: &mut Actions,
) {
    let status = &shown.status;
    let is_one_row = ui.available_width() >= ROOM_FOR_ONE_ROW;
    if !is_one_row {
        track(ui, session, shown, actions);
    }
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        transport(
            ui,
            session.playing || status.goal.is_some(),
            ["Restart with these settings", "Single step"],
            actions,
        );
        let furthest = status.start + 1e4 * (track_end(status) - status.start);
        let time = Number::new(
            "Time",
            "The simulated time. Type one to go there.",
            status.clock,
            status.start..=track_end(status),
        );
        let labels = shown.scene.unit_labels();
        let width = match (labels.cosmology.is_some(), is_one_row) {
            (true, true) => 170.0,
            (false, true) => 88.0,
            (_, false) => (ui.available_width() - 158.0).min(170.0),
        };
        let time = time.allowing(status.start..=furthest).moment(labels);
        let typed = ui.allocate_ui(vec2(width, ui.spacing().interact_size.y), |ui| time.field(ui, status.clock)).inner;
        actions
            .extend(typed.map(|typed| typed.map_or_else(|reason| Action::Notify(Notice::error(reason)), Action::Seek)));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            bookmarks.into_iter().for_each(|(menu, workspace)| menu.show(ui, workspace, session, shown, actions));
            speed(ui, session, shown, actions);
            if is_one_row {
                track(ui, session, shown, actions);
            }
        });
    });
}

/// The way back from a change that erased a future, while there is one.
pub fn undo(ui: &mut Ui, session: &Session, shown: &Shown, actions: &mut Actions) {
    if let Some(erased) = &session.lab.erased {
        let name = format!("↶ Undo, to the run that reached {}", shown.scene.unit_labels().moment(erased.reached));
        let tip = "Takes back the change that erased it, and any since (Ctrl Z).";
        actions.extend(ui.link(egui::RichText::new(name).small()).on_hover_text(tip).clicked().then_some(Action::Undo));
    }
}

/// The buttons that go to the start, play or pause, and step. `names` are those of the first and the last.
pub fn transport(ui: &mut Ui, is_moving: bool, names: [&str; 2], actions: &mut Actions) {
    let (symbol, name) = if is_moving { (PAUSE, "Pause") } else { (PLAY, "Play") };
    let buttons = [
        (RESTART, names[0], Action::Restart),
        (symbol, name, Action::Play(!is_moving)),
        (STEP, names[1], Action::Step { forward: true }),
    ];
    for (symbol, name, action) in buttons {
        actions.extend(transport_button(ui, symbol, name).then_some(action));
    }
}

fn transport_button(ui: &mut Ui, symbol: Symbol, name: &str) -> bool {
    let response = icon_button(ui, "", name);
    for corners in symbol {
        let corners = corners.iter().map(|&corner| response.rect.center() + egui::Vec2::from(corner)).collect();
        ui.painter().add(egui::Shape::convex_polygon(corners, theme::TEXT, Stroke::NONE));
    }
    response.clicked()
}

fn speed(ui: &mut Ui, session: &Session, shown: &Shown, actions: &mut Actions) {
    let name = |speed| format!("{}×", significant(speed, 2));
    let list = egui::ComboBox::from_id_salt("speed").selected_text(name(session.speed)).width(62.0).show_ui(ui, |ui| {
        for speed in SPEED_STEPS.into_iter().rev() {
            let pace = shown.scene.unit_labels().format(speed * shown.status.pace, Dimension::Time);
            let item =
                egui::Button::selectable(speed == session.speed, name(speed)).shortcut_text(format!("{pace} a second"));
            actions.extend(ui.add(item).clicked().then_some(Action::SetSpeed(speed)));
        }
    });
    list.response
        .accessible_name("Speed")
        .on_hover_text("How fast time runs, as far as the GPU can keep up ([ and ]).");
}

fn track(ui: &mut Ui, session: &Session, shown: &Shown, actions: &mut Actions) {
    let status = &shown.status;
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width().max(30.0), 24.0), Sense::click_and_drag());
    response.widget_info(|| egui::WidgetInfo::slider(true, status.clock, "Timeline"));
    let (across, middle, end) = (rect.x_range().shrink(12.0), rect.center().y, track_end(status));
    let place = |time: f64| egui::lerp(across, (((time - status.start) / (end - status.start)) as f32).clamp(0.0, 1.0));
    let time_at = |x: f32| egui::lerp(status.start..=end, f64::from(egui::remap_clamp(x, across, 0.0..=1.0)));
    let held = response.interact_pointer_pos().map(|pointer| time_at(pointer.x));
    if ui.input(|input| input.pointer.any_pressed() || input.pointer.delta().x != 0.0) {
        actions.extend(held.map(Action::Seek));
    }

    let painter = ui.painter();
    let rail = |until: f64, color| {
        painter.rect_filled(
            Rect::from_x_y_ranges(across.min..=place(until), Rangef::point(middle).expand(2.5)),
            2.5,
            color,
        );
    };
    rail(end, theme::RULE);
    rail(status.reached, theme::ACCENT_FILL);
    rail(status.clock, theme::ACCENT);
    for &time in &status.checkpoints {
        painter.vline(place(time), middle + 5.0..=middle + 8.0, Stroke::new(1.0, theme::QUIET.gamma_multiply(0.5)));
    }
    for time in status.changes() {
        painter.vline(place(time), middle - 5.0..=middle + 5.0, Stroke::new(1.5, theme::ALARM));
    }
    let is_here = |bookmark: &&crate::app::store::Bookmark| bookmark.title == shown.scene.title && bookmark.time <= end;
    for bookmark in session.bookmarks.list.iter().filter(is_here) {
        let tip = pos2(place(bookmark.time), middle - 4.0);
        painter.add(egui::Shape::convex_polygon(
            vec![tip, tip + vec2(-4.5, -7.0), tip + vec2(4.5, -7.0)],
            theme::WARM,
            Stroke::NONE,
        ));
    }
    let handle = pos2(place(held.or(status.goal).unwrap_or(status.clock)), middle);
    painter.circle(
        handle,
        if response.hovered() { 8.0 } else { 7.0 },
        egui::Color32::WHITE,
        Stroke::new(2.0, theme::PANEL),
    );

    if let Some(pointer) = response.hover_pos() {
        let time = time_at(pointer.x);
        let ahead = if time > status.reached { " (not simulated yet)" } else { "" };
        response.on_hover_text_at_pointer(format!("Go to {}{ahead}", shown.scene.unit_labels().moment(time)));
    }
}
