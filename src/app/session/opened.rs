//! Taking up a scene that the worker has started, and what it keeps of the one before.

use super::{Session, Shown};
use crate::app::notices::{Notice, Tone};
use crate::app::worker::{Opened, Opening};
use crate::settings::Trace;

const FRICTION: &str = "These galaxies are live, so friction will shrink their orbit, and the tails will differ from the rigid \
                        model's. To keep your fit, try a wider pericentre or a higher eccentricity.";

impl Session {
    pub(super) fn show_opened(&mut self, opening: Opening, opened: Opened) {
        // The old scene's notices are no longer true, and its errors have been put right.
        self.notices.dismiss(|notice| notice.tone != Tone::Done);
        // The switch to all pairs has a notice of its own.
        let is_tiled = matches!(opening, Opening::Tiled(_));
        opened.notices.iter().filter(|_| !is_tiled).for_each(|notice| self.post(Notice::note(notice)));
        let (mut before, is_new_run, says_traced) = (self.shown.take(), opened.is_new_run, opened.traced.is_some());
        let number = before.as_ref().map_or(0, |before| before.opening_number + 1);
        let mut shown = Shown::new(opened, number);
        let has_left_attempts =
            matches!(opening, Opening::Design(_)) && self.lab.attempt.is_some() && !shown.scene.restricted;
        self.follow_opening(&opening, &shown);
        shown.is_attempt = matches!(opening, Opening::Attempt(_));
        // Each of these is the last scene with something changed. The designer's first attempt is a new one.
        let is_variant = match (&opening, &before) {
            (Opening::Attempt(_), Some(before)) if shown.scene.lesson.is_none() => {
                before.is_attempt && before.scene.lesson.is_none()
            }
            (
                Opening::Attempt(_) | Opening::Variant(_) | Opening::Refit(_) | Opening::Tiled(_) | Opening::Undo(_),
                _,
            ) => true,
            _ => false,
        };
        let is_same_film =
            matches!(opening, Opening::Variant(_) | Opening::Refit(_) | Opening::Tiled(_) | Opening::Reload(_));
        let mut studio = None;
        if let Some(before) = before.as_mut().filter(|_| is_same_film) {
            (studio, shown.edits) = (before.studio.take(), std::mem::take(&mut before.edits));
        }
        let is_input = matches!(opening, Opening::Input(..));
        match (opening, before) {
            (opening, Some(before)) if is_variant => {
                shown.inherit_view(&before, &before.scene);
                (shown.original, shown.input, shown.saved) = (before.original, before.input, before.saved);
                shown.way_back = before.way_back.filter(|_| shown.is_tiled());
                shown.way_back.iter().filter(|_| is_tiled).for_each(|way_back| self.post(way_back.notice(&shown)));
                if matches!(opening, Opening::Refit(_)) {
                    shown.original.restricted = shown.scene.restricted;
                }
                self.playing = (self.playing || shown.scene.lesson.is_some())
                    && !matches!(opening, Opening::Attempt(_) | Opening::Undo(_));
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
                shown.bookmarked_view = Some((self.bookmarks_reached, bookmark.view, bookmark.screen.clone()));
                self.restore_screen(&bookmark);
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
            (opening, before) => {
                // A photograph that is being matched keeps its size on screen, and a fit the side that it was seen from.
                match before {
                    Some(before) if has_left_attempts => {
                        shown.camera = before.camera;
                        shown.camera.track(&shown.status.runs[0].survey);
                        self.post(Notice::note(FRICTION));
                    }
                    Some(before) if self.lab.backdrop.is_some() => shown.camera.width = before.camera.width,
                    _ => {}
                }
                match opening {
                    Opening::Input(input, _) | Opening::Reload(input) => shown.take_input(input),
                    _ => shown.saved.scene = None,
                }
                if let Some(view) = shown.input.as_ref().and_then(|input| input.link()?.view()) {
                    self.bookmarks_reached += 1;
                    shown.bookmarked_view = Some((self.bookmarks_reached, view, None));
                }
                // A lesson waits for its reader, and a picture for whoever wanted that moment. A cosmological
                // snapshot would only be spoilt by running.
                let is_spoilt = shown.scene.unit_labels().cosmology.is_some() && shown.stepping().is_some();
                self.playing =
                    shown.scene.lesson.is_none() && shown.status.goal.is_none() && !is_spoilt && !shown.is_attempt;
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
