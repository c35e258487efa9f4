//! Taking in what the worker, the captures and the scene's file have to tell.

use std::time::Duration;

use super::{Question, Session, Shown};
use crate::app::action::Action;
use crate::app::notices::{Notice, Tone};
use crate::app::store::place_name;
use crate::app::worker::{Command, Event, Opening, Status, Worker};

impl Session {
    /// Takes every event that is waiting.
    pub fn listen(&mut self) {
        while self.hear(Duration::ZERO) {}
        self.was_idle = self.worker.is_idle();
        let mut outcomes = Vec::new();
        self.captures.retain(|job| {
            // A pinned picture has been told of already.
            let is_news = |notice: &Notice| notice.tone != Tone::Done || !job.path.starts_with(&self.folders.notebooks);
            job.outcome().map(|notices| outcomes.extend(notices.into_iter().filter(is_news))).is_none()
        });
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
            Event::Measured(measurement) => self.take_measurement(measurement),
            Event::Photograph(photograph, name, placement) => self.take_photograph(photograph, name, placement),
            Event::Mystery(seed, photograph) => self.take_mystery(seed, photograph),
            Event::Scored(seed, attempt, score) => {
                let outcome = self.take_score(seed, &attempt, score);
                self.tell_of(outcome);
            }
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
}
