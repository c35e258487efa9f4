//! What the canvas shows, as data. A test can read nothing else of it but pixels.

use std::cell::RefCell;

use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use super::with_app;
use crate::app::Tone;

thread_local!(static CONTROLS: RefCell<Vec<Value>> = const { RefCell::new(Vec::new()) });

/// Keeps the name and place of each control, once `status` has had egui list them.
pub fn note_controls(output: &egui::FullOutput) {
    let Some(tree) = &output.platform_output.accesskit_update else { return CONTROLS.set(Vec::new()) };
    let controls = tree.nodes.iter().filter_map(|(_, node)| {
        let (name, place) = (node.label().or(node.value())?, node.bounds()?);
        let role = format!("{:?}", node.role());
        Some(json!({ "name": name, "role": role, "place": [place.x0, place.y0, place.x1, place.y1] }))
    });
    CONTROLS.set(controls.collect());
}

/// The state of the window as JSON, or nothing until it is open. Its keys may change between releases.
#[wasm_bindgen]
pub fn status() -> Option<String> {
    with_app(|app| {
        for context in app.context.lock().iter() {
            context.enable_accesskit();
            if CONTROLS.with_borrow(Vec::is_empty) {
                context.request_repaint();
            }
        }
        let session = &app.session;
        let notices = session.notices.all().iter().map(|posted| &posted.notice);
        let scene = session.shown.as_ref().map(|shown| {
            json!({
                "title": shown.scene.title,
                "time": shown.status.clock,
                "bodies": shown.first().bodies.len(),
                "restricted": shown.scene.restricted,
                "settings": shown.stepping().map(|stepping| &stepping.settings),
                "events": shown.status.events.len(),
                "camera": shown.camera.settings(),
                "traced": shown.traced.len(),
                "devices_lost": shown.status.devices_lost,
            })
        });
        let status = json!({
            "scene": scene,
            "playing": session.playing,
            "busy": session.opening.is_some() || (!session.playing && session.is_busy()),
            "sharp": !session.pictures.is_rough(),
            "notices": Vec::from_iter(notices.clone().map(|notice| &notice.text)),
            "errors": Vec::from_iter(notices.filter(|notice| notice.tone == Tone::Error).map(|notice| &notice.text)),
            "bookmarks": session.bookmarks.list.len(),
            "preferences": session.preferences,
            "controls": CONTROLS.with_borrow(Clone::clone),
        });
        status.to_string()
    })
}
