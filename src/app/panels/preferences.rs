//! The choices that are remembered from one sitting to the next.

use egui::Ui;

use crate::app::action::{Action, Actions};
use crate::app::session::Session;
use crate::app::store::{Preferences, TEXT_SIZES, place_name};
use crate::app::widgets::{Number, checkbox, note};
use crate::units::{counted, significant};

pub fn show(ui: &mut Ui, session: &Session, actions: &mut Actions) {
    let mut preferences = session.preferences.clone();
    let percent = |size: f32| f64::from((100.0 * size).round());
    let sizes = percent(*TEXT_SIZES.start())..=percent(*TEXT_SIZES.end());
    let tip = "The size of all text and controls (Ctrl + and Ctrl −). It stops where the panels would not fit.";
    if let Some(size) =
        Number::new("Text size", tip, percent(preferences.text_size), sizes).suffix("%").on_release().show(ui)
    {
        preferences.text_size = size as f32 / 100.0;
    }

    let allowed =
        f64::from(*Preferences::TIMELINE_MEGABYTES.start())..=f64::from(*Preferences::TIMELINE_MEGABYTES.end());
    let tip = "The most memory that the timeline's checkpoints may take.";
    let budget =
        Number::new("Timeline", tip, preferences.timeline_megabytes.into(), 16.0..=allowed.end().min(16_000.0))
            .allowing(allowed);
    if let Some(megabytes) = budget.suffix(" MB").logarithmic().on_release().show(ui) {
        preferences.timeline_megabytes = megabytes as u32;
    }
    let status = session.shown.as_ref().map(|shown| &shown.status).filter(|status| status.playback_end.is_none());
    let (count, bytes) = status.map_or((0, 0), |status| (status.checkpoints.len(), status.checkpoint_bytes));
    let checkpoints = counted(count as u64, "checkpoint takes", "checkpoints take");
    let megabytes = significant(bytes as f64 / 1e6, 2);
    note(ui, format!("{checkpoints} {megabytes} MB. Older ones are thinned out; every moment can still be reached."));

    let tip = "While the picture moves, a slow GPU draws it with fewer pixels. A still picture is always sharp.";
    let adaptive = checkbox(ui, "Draw fewer pixels to stay smooth", tip, preferences.adaptive_resolution);
    preferences.adaptive_resolution = adaptive.unwrap_or(preferences.adaptive_resolution);
    note(ui, format!("These are kept in {}", place_name(&session.folders.preferences)));
    if preferences != session.preferences {
        actions.push(Action::Prefer(preferences));
    }
}
