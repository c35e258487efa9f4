//! Bookmarks, and the classes that they are kept in.

use std::path::Path;

use super::refusal::Refusal;
use super::{Lab, SPEEDS, Session};
use crate::app::action::{Action, ClassAction};
use crate::app::notices::Notice;
use crate::app::store::{Bookmark, CLASS_EXTENSION, Screen, Seen};
use crate::app::worker::{Command, Opening};
use crate::units::counted;

impl Session {
    pub(super) fn add_bookmark(&mut self, name: &str) -> Result<(), Refusal> {
        let shown = self.shown()?;
        let name = if name.is_empty() { shown.moment_name() } else { name.to_owned() };
        let mut scene = shown.scene.clone();
        (scene.camera, scene.look) = (shown.camera.settings(), shown.look().clone());
        let Lab { backdrop, pinned, measurement, mystery, .. } = &self.lab;
        // A mystery's page puts its own picture up.
        let backdrop = backdrop.as_ref().filter(|_| mystery.is_none());
        let placed = backdrop.map(|backdrop| (backdrop.name.clone(), backdrop.placement));
        let screen = Screen { speed: Some(self.speed), photograph: placed, ..self.screen.clone() };
        let bookmark = Box::new(self.bookmarks.draft(name, scene.title.clone(), self.panel_view, screen));
        let seen = Box::new(Seen::new(shown.traced.to_vec(), pinned.clone(), measurement.clone()));
        let photograph = backdrop.map(|backdrop| backdrop.photograph.clone());
        self.worker.send(Command::Bookmark { bookmark, scene: Box::new(scene), seen, photograph });
        Ok(())
    }

    pub(super) fn go_to_bookmark(&mut self, index: usize) {
        if let Some(bookmark) = self.bookmarks.list.get(index).cloned() {
            self.at_bookmark = Some(index);
            self.open(Opening::Bookmark(Box::new(bookmark)));
        }
    }

    pub(super) fn step_bookmark(&mut self, forward: bool) {
        let last = self.bookmarks.list.len().saturating_sub(1);
        match self.at_bookmark {
            _ if self.bookmarks.list.is_empty() => self.post(Notice::note("There are no bookmarks yet; M makes one.")),
            Some(index) if forward && index == last => self.post(Notice::note("That was the last bookmark.")),
            Some(index) if forward => self.apply(Action::GoToBookmark(index + 1)),
            Some(index) => self.apply(Action::GoToBookmark(index.saturating_sub(1))),
            None => self.apply(Action::GoToBookmark(if forward { 0 } else { last })),
        }
    }

    /// Puts back what the session holds of a bookmark's screen.
    pub(super) fn restore_screen(&mut self, bookmark: &Bookmark) {
        let (Some(screen), seen) = (&bookmark.screen, bookmark.seen().unwrap_or_default()) else { return };
        self.speed = screen.speed.filter(|speed| SPEEDS.contains(speed)).unwrap_or(self.speed);
        (self.lab.pinned, self.lab.measurement) = (seen.pinned, seen.measurement);
        if let Some((name, placement)) = screen.photograph.clone() {
            self.worker.send(Command::ReadPhotograph(bookmark.photograph_path(), name, Some(placement)));
        }
    }

    pub(super) fn apply_to_class(&mut self, action: ClassAction) -> Result<(), Refusal> {
        self.at_bookmark = None;
        match action {
            ClassAction::Choose(name) => self.choose_class(name.trim()),
            ClassAction::Rename(name) => {
                self.bookmarks.rename_class(name.trim()).map(|()| self.choose_class(name.trim()))?
            }
            ClassAction::RenameBookmark(_, name) if name.trim().is_empty() => {
                return Err(Refusal::Because("A bookmark needs a name."));
            }
            ClassAction::RenameBookmark(index, name) => self.bookmarks.rename(index, name.trim())?,
            ClassAction::MoveBookmarkUp(index) => self.bookmarks.move_up(index)?,
            ClassAction::RemoveBookmark(index) => self.bookmarks.remove(index)?,
        }
        Ok(())
    }

    fn choose_class(&mut self, name: &str) {
        (self.bookmarks.class, self.preferences.class, self.at_bookmark) = (name.to_owned(), name.to_owned(), None);
        self.bookmarks.refresh();
    }

    pub(super) fn open_class(&mut self, path: &Path) -> Result<(), Refusal> {
        let name = self.bookmarks.import(path)?;
        self.choose_class(&name);
        let count = counted(self.bookmarks.list.len() as u64, "bookmark", "bookmarks");
        self.post(Notice::done(format!("Opened the class “{name}”, of {count}. Page Down steps through them.")));
        self.go_to_bookmark(0);
        Ok(())
    }

    pub(super) fn save_class(&mut self) -> Result<(), Refusal> {
        if self.bookmarks.list.is_empty() {
            return Err(Refusal::Because("This class has no bookmarks yet; M makes one."));
        }
        let path = self
            .new_path(if self.bookmarks.class.is_empty() { "class" } else { &self.bookmarks.class }, CLASS_EXTENSION)?;
        if let left_out @ 1.. = self.bookmarks.export(&path)? {
            let states = counted(left_out as u64, "saved state", "saved states");
            self.post(Notice::note(format!(
                "There was no room for {states}. Those runs are replayed when they are opened."
            )));
        }
        let needs_file =
            |bookmark: &&Bookmark| bookmark.scene.parse::<toml::Table>().is_ok_and(|scene| scene.contains_key("file"));
        if let Some(Bookmark { name, .. }) = self.bookmarks.list.iter().find(needs_file) {
            self.post(Notice::note(format!(
                "“{name}” needs its particle file, which must be in the same place on the other machine."
            )));
        }
        self.post(Notice::saved(&path));
        Ok(())
    }
}
