//! The keys, and the list of them under `?`.

use egui::{Context, Key, Modifiers, RichText, Ui};
use glam::DVec2;

use super::file_dialog::Purpose;
use super::lesson::LessonPanel;
use super::timeline::SPEED_STEPS;
use super::workspace::{Sheet, Workspace};
use crate::app::action::{Action, Actions, CameraMove, Export, NoteAction};
use crate::app::session::Session;
use crate::app::store::Preferences;
use crate::app::widgets::{heading, theme};
use crate::settings::Follow;

type Group = (&'static str, &'static [(&'static str, &'static str)]);

const COLUMNS: [&[Group]; 2] = [
    &[
        (
            "Camera",
            &[
                ("Drag, arrows", "Orbit"),
                ("Right-drag", "Pan; or two fingers, or Shift"),
                ("Scroll, + −", "Zoom; or pinch"),
                ("F", "Frame the bodies; or double-click"),
                ("C", "Follow the centre, or stop"),
                ("Home", "The scene's own view"),
            ],
        ),
        (
            "Time",
            &[
                ("Space", "Play or pause"),
                (". and ,", "One step on, or back"),
                ("[ and ]", "Slower or faster"),
                ("R", "Restart with these settings"),
                ("Ctrl Z", "Undo a change that erased a future"),
            ],
        ),
        (
            "Lab",
            &[
                ("Tab, Enter", "Go to the next control, and work it"),
                ("X", "Point a tool with the arrows and Enter"),
                ("A", "Add the picture to the report"),
                ("B", "Blink between run and photograph"),
            ],
        ),
        ("Film editor", &[("K, Delete", "Add or delete a keyframe"), ("Ctrl Z", "Undo; with Shift, redo")]),
    ],
    &[
        (
            "Presenting",
            &[
                ("F5, F11", "Full screen, panel hidden; Esc ends it"),
                ("M", "Bookmark this moment"),
                ("Page Down, Up", "Next or last bookmark, or lesson page"),
                ("Right, Left", "The same, while presenting"),
                ("Q, L", "A lesson's question, or its controls"),
                ("Ctrl + − 0", "Text size"),
            ],
        ),
        (
            "Window",
            &[
                ("G", "Gallery"),
                ("O", "Open a file; or drop one here"),
                ("Ctrl V", "Open a link that was copied"),
                ("P", "Plots"),
                ("S", "Save a screenshot"),
                ("Ctrl S", "Save the scene"),
                ("?", "This list"),
                ("Ctrl Q", "Quit"),
            ],
        ),
    ],
];

/// What a held key does in a second.
const DEGREES_A_SECOND: f64 = 70.0;
const WIDTHS_A_SECOND: f64 = 0.5;
/// A tap counts as a hold of at least this many seconds.
const TAP: f64 = 0.04;
const ZOOM_A_PRESS: f64 = 1.1;

pub fn list(ui: &mut Ui) {
    let show = |ui: &mut Ui, (title, keys): Group| {
        heading(ui, title);
        for (key, meaning) in keys.iter().filter(|(_, meaning)| !(crate::app::IS_PAGE && *meaning == "Quit")) {
            ui.horizontal(|ui| {
                let key = ui.label(RichText::new(*key).color(theme::WARM));
                ui.add_space((104.0 - key.rect.width()).max(0.0));
                ui.add(egui::Label::new(*meaning).wrap());
            });
        }
    };
    ui.spacing_mut().item_spacing.y = 1.0;
    if ui.available_width() < 700.0 {
        return COLUMNS.into_iter().flatten().for_each(|&group| show(ui, group));
    }
    ui.columns(2, |columns| {
        columns.iter_mut().zip(COLUMNS).for_each(|(ui, groups)| groups.iter().for_each(|&it| show(ui, it)))
    });
}

pub fn read(
    context: &Context,
    workspace: &mut Workspace,
    lesson_panel: &mut LessonPanel,
    session: &Session,
    actions: &mut Actions,
) {
    let with = |modifiers, key| context.input_mut(|input| input.consume_key(modifiers, key));
    let (pressed, commanded) = (|key| with(Modifiers::NONE, key), |key| with(Modifiers::COMMAND, key));
    let size = session.preferences.text_size;
    let sizes = [(Key::Plus, size + 0.125), (Key::Equals, size + 0.125), (Key::Minus, size - 0.125), (Key::Num0, 1.0)];
    for (_, text_size) in sizes.into_iter().filter(|(key, _)| commanded(*key)) {
        actions.push(Action::Prefer(Preferences { text_size, ..session.preferences.clone() }));
    }
    actions.extend((!crate::app::IS_PAGE && commanded(Key::Q)).then_some(Action::Quit));
    actions.extend(commanded(Key::S).then_some(Action::SaveScene));
    if context.text_edit_focused() || session.pending.is_some() || workspace.dialog.is_open() {
        return;
    }
    for (key, sheet) in [(Key::Questionmark, Sheet::Keys), (Key::F1, Sheet::Keys), (Key::G, Sheet::Gallery)] {
        if pressed(key) {
            workspace.sheet = Some(sheet).filter(|sheet| workspace.sheet != Some(*sheet));
        }
    }
    if workspace.sheet.is_some() {
        return;
    }
    if pressed(Key::O) || commanded(Key::O) {
        workspace.dialog.ask(context, Purpose::Open);
    }
    let pasted = |event: &egui::Event| match event {
        egui::Event::Paste(text) if crate::scene::Link::is_one(text) => Some(Action::Open(text.trim().to_owned())),
        _ => None,
    };
    actions.extend(context.input(|input| input.events.iter().find_map(pasted)));
    let Some(shown) = &session.shown else { return };
    if pressed(Key::F5) || pressed(Key::F11) || (workspace.presenting && pressed(Key::Escape)) {
        workspace.present(context, !workspace.presenting);
    }
    if pressed(Key::P) {
        workspace.toggle_plot();
    }
    workspace.is_blinking ^= pressed(Key::B);
    workspace.presents_question ^= pressed(Key::Q);
    workspace.presents_controls ^= pressed(Key::L);
    if pressed(Key::X) {
        context.memory_mut(|memory| memory.request_focus(super::viewport::picture_id()));
    }
    actions.extend((shown.studio.is_none() && commanded(Key::Z)).then_some(Action::Undo));
    // Some clickers send arrows.
    let arrows_turn_pages = workspace.presenting
        && !session.bookmarks.list.is_empty()
        && context.memory(|memory| memory.focused().is_none());
    for (forward, page_key, arrow) in [(true, Key::PageDown, Key::ArrowRight), (false, Key::PageUp, Key::ArrowLeft)] {
        if pressed(page_key) || (arrows_turn_pages && pressed(arrow)) {
            let came_by_bookmark = session.bookmark_reached().is_some_and(|it| it.title == shown.scene.title);
            let is_reading = (!workspace.presenting || workspace.presents_controls) && !came_by_bookmark;
            let has_turned =
                shown.scene.lesson.as_ref().is_some_and(|lesson| is_reading && lesson_panel.turn(lesson, forward));
            actions.extend((!has_turned).then_some(Action::StepBookmark { forward }));
        }
    }
    let slower = SPEED_STEPS.into_iter().rfind(|&speed| speed < session.speed);
    let faster = SPEED_STEPS.into_iter().find(|&speed| speed > session.speed);
    let follow = if shown.camera.follow == Follow::Center { Follow::None } else { Follow::Center };
    let bindings = [
        (Key::Period, Action::Step { forward: true }),
        (Key::Comma, Action::Step { forward: false }),
        (Key::OpenBracket, Action::SetSpeed(slower.unwrap_or(session.speed))),
        (Key::CloseBracket, Action::SetSpeed(faster.unwrap_or(session.speed))),
        (Key::R, Action::Restart),
        (Key::M, Action::AddBookmark(String::new())),
        (Key::S, Action::Save(Export::Screenshot)),
        (Key::A, Action::Note(NoteAction::PinPicture)),
        (Key::F, Action::Camera(CameraMove::Frame)),
        (Key::C, Action::Camera(CameraMove::Follow(follow))),
        (Key::Home, Action::Camera(CameraMove::Reset)),
    ];
    actions.extend(bindings.into_iter().filter(|(key, _)| pressed(*key)).map(|(_, action)| action));
    // Space and the arrows belong to a control that was reached with Tab.
    if context.memory(|memory| memory.focused().is_none()) {
        actions.extend(
            pressed(Key::Space)
                .then_some(Action::Play(!session.playing && (shown.studio.is_some() || shown.status.goal.is_none()))),
        );
        move_camera(context, arrows_turn_pages, actions);
    }
}

/// Moves the camera for as long as keys are held.
fn move_camera(context: &Context, arrows_turn_pages: bool, actions: &mut Actions) {
    context.input(|input| {
        let seconds = |key| match (input.key_pressed(key), input.key_down(key)) {
            _ if input.modifiers.command => 0.0,
            (true, false) => TAP,
            (_, true) => f64::from(input.stable_dt).min(0.1),
            (false, false) => 0.0,
        };
        let across = if arrows_turn_pages { 0.0 } else { seconds(Key::ArrowRight) - seconds(Key::ArrowLeft) };
        let push = DVec2::new(across, seconds(Key::ArrowUp) - seconds(Key::ArrowDown));
        if push != DVec2::ZERO {
            actions.push(Action::Camera(match input.modifiers.shift {
                true => CameraMove::Pan(DVec2::new(-push.x, push.y) * WIDTHS_A_SECOND),
                false => CameraMove::Orbit(push * DEGREES_A_SECOND),
            }));
        }
        // These go by presses and the keyboard's own repeat. If Shift is let go first, a `+` is never released.
        let presses = |key| if input.modifiers.command { 0 } else { input.num_presses(key) as i32 };
        let outward = presses(Key::Minus) - presses(Key::Plus) - presses(Key::Equals);
        actions.extend((outward != 0).then(|| Action::Camera(CameraMove::Zoom(ZOOM_A_PRESS.powi(outward)))));
    });
    context.memory_mut(|memory| {
        if !actions.is_empty() {
            memory.move_focus(egui::FocusDirection::None);
        }
    });
}
