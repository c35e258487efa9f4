//! Taking in what the worker, the captures and the scene's file have to tell.

use std::time::Duration;

use super::{Question, Session, Shown};
use crate::app::action::Action;
use crate::app::notices::{Notice, Tone};
use crate::app::store::place_name;
use crate::app::worker::{Command, Event, Opened, Opening, Status, Worker};
use crate::settings::Trace;

impl Session {
    /// Takes every event that is waiting.
    pub fn listen(&mut self) {
        while self.hear(Duration::ZERO) {}
        self.was_idle = self.worker.is_idle();
        let mut outcomes = Vec::new();
        self.captures.retain(|job| job.outcome().map(|notices| outcomes.extend(notices)).is_none());
        outcomes.into_iter().for_each(|notice| self.post_lasting(notice));
        if self.watcher.has_changed() {
            self.apply(Action::Reload);
        }
    }

    /// Takes one event, if it comes within `timeout`.
    pub(in crate::app) fn hear(&mut self, timeout: Duration) -> bool {
        let Some(event) = self.worker.receive(timeout) else { return false };
        match event {
            Event::Opened(opening, opened) => self.show_opened(opening, *opened),
            Event::Refused { opening, message, remedy } => match (opening, remedy) {
                (Opening::Input(input, _) | Opening::Reload(input), Some(remedy)) => {
                    (self.echo)(&Notice::error(&message));
                    self.question = Some(Question { input, message, remedy });
                }
                (Opening::Reload(_), None) => {
                    self.shown.iter_mut().for_each(|shown| shown.saved.is_file_ahead = true);
                    self.post_lasting(Notice::error(message));
                }
                _ => self.post(Notice::error(message)),
            },
            Event::Status(status) => self.update(*status),
            Event::Halted(message) => {
                self.playing = false;
                self.post(Notice::error(format!("Paused: {message}")));
            }
            Event::Selected(rows, new) => self.take_selection(rows, new),
            Event::Bookmarked => {
                self.bookmarks.refresh();
                self.at_bookmark = None;
                let name = self.bookmarks.list.last().map_or("", |bookmark| &bookmark.name);
                self.post(Notice::done(format!("Bookmarked “{name}” in {}", place_name(&self.folders.bookmarks))));
            }
            Event::Notice(notice) => self.post(notice),
            Event::Done(_) if self.worker.is_idle() => {
                self.opening = None;
                // The panel ran ahead of the worker while a slider moved; now the run has the last word.
                self.shown.iter_mut().for_each(Shown::take_settings_of_run);
            }
            Event::Done(_) => {}
            Event::Panicked(reason) => self.replace_worker(&reason),
        }
        true
    }

    /// The last picture stays, and its scene can still be saved.
    fn replace_worker(&mut self, reason: &str) {
        self.worker = Worker::start(&self.gpu, self.preferences.timeline_bytes(), self.devices_lost, self.wake.clone());
        self.worker.send(Command::Watch(self.watched));
        (self.playing, self.opening) = (false, None);
        if let Some(shown) = &mut self.shown {
            (shown.status.goal, shown.status.timings) = Default::default();
        }
        self.post_lasting(Notice::error(format!(
            "The run has stopped through a fault in Holmberg itself: {reason}. Please report it. Open a scene to go on."
        )));
    }

    fn update(&mut self, status: Status) {
        let Some(shown) = &mut self.shown else { return };
        let has_stopped = shown.studio.is_none() && shown.next_stop().is_some_and(|stop| status.clock >= stop);
        shown.update(status);
        if has_stopped && self.playing {
            self.play(false);
        }
    }

    fn show_opened(&mut self, opening: Opening, opened: Opened) {
        // The old scene's notices are no longer true, and its errors have been put right.
        self.notices.dismiss(|notice| notice.tone != Tone::Done);
        // The switch to all pairs has a notice of its own.
        let is_tiled = matches!(opening, Opening::Tiled(_));
        opened.notices.iter().filter(|_| !is_tiled).for_each(|notice| self.post(Notice::note(notice)));
        let (mut before, is_new_run, says_traced) = (self.shown.take(), opened.is_new_run, opened.traced.is_some());
        let number = before.as_ref().map_or(0, |before| before.opening_number + 1);
        let mut shown = Shown::new(opened, None, number);
        let is_same_film =
            matches!(opening, Opening::Variant(_) | Opening::Refit(_) | Opening::Tiled(_) | Opening::Reload(_));
        let mut studio = None;
        if let Some(before) = before.as_mut().filter(|_| is_same_film) {
            (studio, shown.edits) = (before.studio.take(), std::mem::take(&mut before.edits));
        }
        let is_input = matches!(opening, Opening::Input(..));
        match (opening, before) {
            (opening @ (Opening::Variant(_) | Opening::Refit(_) | Opening::Tiled(_)), Some(before)) => {
                shown.inherit_view(&before, &before.scene);
                (shown.original, shown.input, shown.saved) = (before.original, before.input, before.saved);
                shown.way_back = before.way_back.filter(|_| shown.is_tiled());
                shown.way_back.iter().filter(|_| is_tiled).for_each(|way_back| self.post(way_back.notice(&shown)));
                if matches!(opening, Opening::Refit(_)) {
                    shown.original.restricted = shown.scene.restricted;
                }
                self.playing |= shown.scene.lesson.is_some();
            }
            (Opening::Reload(input), Some(before)) => {
                if input.is_scene_file() {
                    shown.inherit_view(&before, &before.original);
                }
                if !is_new_run {
                    (shown.guesses, shown.traced, shown.traced_by) = (before.guesses, before.traced, before.traced_by);
                }
                self.post(Notice::done(format!("Read {} again", input.short_name())));
                shown.take_input(input);
            }
            (Opening::Bookmark(bookmark), before) => {
                self.bookmarks_reached += 1;
                shown.bookmarked_view = Some((self.bookmarks_reached, bookmark.view));
                // Changes that were not saved stay so, if the bookmark has them too.
                if let Some(before) =
                    before.as_ref().filter(|before| !is_new_run && before.scene.film == shown.scene.film)
                {
                    shown.saved = before.saved.clone();
                }
                if let Some(before) = before.filter(|_| !is_new_run) {
                    (shown.original, shown.input, shown.guesses) = (before.original, before.input, before.guesses);
                    (shown.opening_number, shown.extent, shown.saved.file) =
                        (before.opening_number, before.extent, before.saved.file);
                    shown.traced = if says_traced { shown.traced } else { before.traced };
                }
                shown.traced_by = shown.scene.film.trace.as_ref().filter(|_| says_traced).map(Trace::untimed);
                self.playing = false;
            }
            (opening, _) => {
                match opening {
                    Opening::Input(input, _) | Opening::Reload(input) => shown.take_input(input),
                    _ => shown.saved.scene = None,
                }
                if let Some(view) = shown.input.as_ref().and_then(|input| input.link()?.view()) {
                    self.bookmarks_reached += 1;
                    shown.bookmarked_view = Some((self.bookmarks_reached, view));
                }
                // A lesson waits for its reader, and a picture for whoever wanted that moment. A cosmological
                // snapshot would only be spoilt by running.
                let is_spoilt = shown.scene.unit_labels().cosmology.is_some() && shown.stepping().is_some();
                self.playing = shown.scene.lesson.is_none() && shown.status.goal.is_none() && !is_spoilt;
                self.speed = 1.0;
            }
        }
        self.watcher.watch(shown.input.as_ref().filter(|input| input.is_scene_file()).map(|input| input.name.as_ref()));
        self.pictures.forget_scene();
        (self.shown, self.question, self.last_advance) = (Some(shown), None, None);
        match studio {
            Some(studio) => self.reopen_studio(studio),
            None if is_input => self.retrace(),
            None => {}
        }
    }
}
