//! The keyframe at the playhead, and the controls of the tracks that have no panel outside the editor.

use egui::Ui;

use super::{edit, go_to};
use crate::app::action::{Action, Actions, FilmAction};
use crate::app::session::{Shown, Studio};
use crate::app::widgets::{Number, button, heading, main_button, note, offers, switch};
use crate::settings::{Easing, FilmSettings, Keyframe, LONGEST_FILM, Track};
use crate::units::{Dimension, grouped};

/// A number of seconds into the film.
pub fn seconds<'a>(name: &'a str, tip: &'a str, value: f64, film: &FilmSettings) -> Number<'a> {
    Number::new(name, tip, value, 0.0..=film.length()).allowing(0.0..=LONGEST_FILM).suffix(" s")
}

/// Moves a key, and the playhead with it.
pub fn retime(film: &mut FilmSettings, track: Track, key: Keyframe, second: f64, actions: &mut Actions) {
    film.remove_key(track, key.second);
    film.put_key(track, Keyframe { second, ..key });
    actions.push(go_to(second));
}

pub fn show(
    ui: &mut Ui,
    track: Track,
    copied: &mut Option<(Track, Keyframe)>,
    shown: &Shown,
    studio: &Studio,
    actions: &mut Actions,
) {
    edit(shown, actions, |film, actions| {
        let (key, second) = (film.key_at(track, studio.second), studio.second);
        // The rows stay where they are when a drag on a slider below makes a keyframe.
        let or_new = key.clone().unwrap_or(Keyframe::at(second));
        ui.add_enabled_ui(key.is_some(), |ui| {
            let at = seconds("Keyframe at", "Drag it along its track, or type a second.", or_new.second, film);
            if let Some(to) = at.on_release().show(ui) {
                retime(film, track, or_new.clone(), to, actions);
            }
            let tip = "How this keyframe's values are reached from the ones before.";
            if let Some(easing) = switch(ui, "Easing", tip, &or_new.easing.unwrap_or_default(), offers!(Easing)) {
                film.put_key(track, Keyframe { easing: Some(easing).filter(|it| *it != Easing::Smooth), ..or_new });
            }
        });
        ui.horizontal_wrapped(|ui| {
            if let Some(key) = &key {
                if button(ui, "Delete", "Removes this keyframe (Delete).") {
                    film.remove_key(track, second);
                }
                if button(ui, "Copy", "Then go to another second, and paste it.") {
                    *copied = Some((track, key.clone()));
                }
            } else if main_button(ui, "Add keyframe", "Holds what this track has now, at the playhead (K).") {
                actions.push(Action::Film(FilmAction::AddKey(track)));
            }
            if let Some((_, key)) = copied.as_ref().filter(|(own, _)| *own == track)
                && button(ui, "Paste", "Puts the copied keyframe at the playhead.")
            {
                film.put_key(track, Keyframe { second, ..key.clone() });
            }
            let all = Vec::from_iter(film.keys(track));
            if !all.is_empty() && button(ui, "Clear all", "Removes every keyframe of this track.") {
                all.iter().for_each(|key| film.remove_key(track, key.second));
            }
        });
        let advice = match track {
            _ if key.is_some() => "Changes below update this keyframe.",
            Track::Camera if film.keys(track).next().is_none() => {
                "Until it has a keyframe, the camera is the same throughout."
            }
            Track::Camera => "Moving the camera adds a keyframe here.",
            Track::Time => "Changing the time adds a keyframe here.",
            Track::Look => "To fade something, add two keyframes and change one.",
        };
        note(ui, advice);
    });
}

pub fn time(ui: &mut Ui, shown: &Shown, studio: &Studio, actions: &mut Actions) {
    let (status, units, direction) = (&shown.status, shown.scene.unit_labels(), &studio.directions[0]);
    let end = status.playback_end.unwrap_or(status.horizon.max(direction.latest_time()));
    let furthest = status.playback_end.unwrap_or(status.start + 1e3 * (status.horizon - status.start)).max(end);
    let tip = "The moment of the simulation that this second of the film shows.";
    let time = Number::new("Simulated", tip, direction.time(studio.second), status.start..=end);
    let time = time.allowing(status.start..=furthest).moment(units.clone()).show(ui);
    actions.extend(time.map(|time| Action::Film(FilmAction::SetTime(time))));

    let film = &shown.scene.film;
    let from = studio.second.min(film.length() - 1.0 / film.fps).max(0.0);
    let pace = (direction.time(from + 1.0 / film.fps) - direction.time(from)) * film.fps;
    let each = units.format(pace.abs(), Dimension::Time);
    ui.label(match pace {
        0.0 => "Here time holds still.".into(),
        ..0.0 => format!("Here time runs backwards, at {each} a second."),
        _ => format!("Here time runs at {each} a second."),
    });
    note(ui, "Two keyframes with the same time hold it between them, and an earlier time runs it backwards.");
    if let Some(last) =
        film.keys(Track::Time).filter(|key| key.second < studio.second && !key.is_at(studio.second)).last()
        && button(ui, "Hold until here", "Keys the time of the last keyframe at the playhead.")
    {
        actions.extend(last.time.map(|time| Action::Film(FilmAction::SetTime(time))));
    }
}

pub fn turntable(ui: &mut Ui, shown: &Shown, actions: &mut Actions) {
    edit(shown, actions, |film, _| {
        let tip = "How far the camera circles over the whole film, on top of its keyframes.";
        let turntable = Number::new("Turntable", tip, film.turntable, -360.0..=360.0);
        turntable.allowing(-1e6..=1e6).suffix("°").edit(ui, &mut film.turntable);
    });
}

pub fn trace(ui: &mut Ui, shown: &Shown, actions: &mut Actions) {
    edit(shown, actions, |film, actions| {
        let Some(mut trace) = film.trace.clone() else { return };
        heading(ui, "Traced stars");
        let (count, moment) = (grouped(shown.traced.len() as u64), shown.scene.unit_labels().moment(trace.time));
        note(ui, format!("{count} bodies lie inside the outline that was drawn at {moment}."));
        let [from, to] = [trace.from.unwrap_or(0.0), trace.to.unwrap_or(film.length())];
        trace.from =
            seconds("Marked from", "When they light up.", from, film).show(ui).map(|it| it.min(to)).or(trace.from);
        trace.to = seconds("Marked to", "When that ends.", to, film).show(ui).map(|it| it.max(from)).or(trace.to);
        film.trace = Some(trace);
        actions.extend(button(ui, "Unmark them", "").then_some(Action::ClearSelection));
    });
}
