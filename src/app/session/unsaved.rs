//! Work that exists only in the window: asking before it is dropped, and saving it.

use std::path::{Path, PathBuf};

use super::refusal::Refusal;
use super::{Session, Shown};
use crate::app::action::{Action, Decision};
use crate::app::notices::Notice;
use crate::app::store::{StoreError, write_bytes};
use crate::files::{self, Files};
use crate::scene::Scene;
use crate::settings::FilmSettings;

/// What is on disk of the scene on screen.
#[derive(Clone)]
pub struct Saved {
    /// The file that its changes are saved into, and the scene as that file has it.
    pub file: Option<(PathBuf, Scene)>,
    /// The scene as it was last opened or saved; `None` for a design that never was.
    pub scene: Option<Scene>,
    /// Whether the file has edits that have not been read.
    pub is_file_ahead: bool,
}

impl Saved {
    pub fn of(scene: &Scene, file: Option<&Path>) -> Self {
        let scene = scene.unfitted();
        Self { file: file.map(|path| (path.to_owned(), scene.clone())), scene: Some(scene), is_file_ahead: false }
    }
}

/// An action that waits for the user's word.
pub struct Pending {
    action: Action,
    /// What it would cost.
    pub losses: Vec<String>,
    pub can_save: bool,
}

impl Pending {
    /// Such as `Quit`, for the buttons.
    pub fn verb(&self) -> &'static str {
        match self.action {
            Action::Quit => "quit",
            Action::Reload | Action::Reread(_) => "read the file again",
            _ => "go on",
        }
    }
}

impl Shown {
    /// What would be lost with this scene. Turning the camera, marking stars or trying a setting is not work.
    fn unsaved(&self) -> Option<&'static str> {
        let untraced = |scene: &Scene| FilmSettings { trace: None, ..scene.film.clone() };
        match &self.saved.scene {
            None => Some("This design has not been saved."),
            Some(saved) if untraced(saved) != untraced(&self.scene) => {
                Some("The film's keyframes or settings have not been saved.")
            }
            Some(saved) if saved.look != self.scene.look && self.saved.file.is_some() => {
                Some("The look has not been saved.")
            }
            Some(_) => None,
        }
    }
}

impl Session {
    /// Returns the action, unless it would drop work; then it waits for [`Action::Decide`].
    pub(super) fn unless_it_drops_work(&mut self, action: Action) -> Option<Action> {
        let shown = self.shown.as_ref().filter(|shown| shown.unsaved().is_some());
        let replaces_scene = match &action {
            Action::Open(_) | Action::Reload | Action::Reread(_) | Action::Quit => true,
            // A design is launched again and again while it is tuned.
            Action::Attempt(attempt) if attempt.scene.lesson.is_some() => false,
            Action::Launch(_) | Action::Attempt(_) => {
                shown.is_some_and(|shown| shown.saved.scene.is_some() || shown.scene.film != shown.original.film)
            }
            Action::GoToBookmark(index) => {
                self.bookmarks.list.get(*index).zip(shown).is_some_and(|(bookmark, shown)| {
                    bookmark.title != shown.scene.title
                        || !bookmark.scene().is_ok_and(|scene| scene.film == shown.scene.film)
                })
            }
            _ => false,
        };
        let unsaved = shown.filter(|_| replaces_scene).and_then(Shown::unsaved);
        let captures =
            self.captures.iter().filter(|_| action == Action::Quit).map(|job| format!("{}.", job.description()));
        let cause =
            unsaved.filter(|_| action == Action::Reload).map(|_| "The scene's file has been changed elsewhere.");
        let losses: Vec<String> = cause.into_iter().chain(unsaved).map(str::to_owned).chain(captures).collect();
        if losses.is_empty() {
            return Some(action);
        }
        self.shown.iter_mut().for_each(|shown| shown.saved.is_file_ahead |= action == Action::Reload);
        self.pending = Some(Pending { action, losses, can_save: unsaved.is_some() });
        None
    }

    /// Returns the action that waited, if it is to be carried out.
    pub(super) fn decide(&mut self, decision: Decision) -> Result<Option<Action>, Refusal> {
        let Some(Pending { action, .. }) = self.pending.take().filter(|_| decision != Decision::Stay) else {
            return Ok(None);
        };
        if decision == Decision::SaveFirst {
            self.save_scene()?;
        }
        Ok(Some(action))
    }

    pub(super) fn save_scene(&mut self) -> Result<(), Refusal> {
        let shown = self.shown()?;
        let (scene, is_file_ahead) = (shown.to_save(), shown.saved.is_file_ahead);
        let path = match shown.saved.file.clone() {
            Some((path, base)) => match merge(&scene, &base, &path) {
                Ok(()) => {
                    self.tell_of_events(&scene);
                    path
                }
                // The work is safe either way, and so is the user's file.
                Err(refusal) => {
                    self.post(Notice::note(format!("{refusal}\nThe scene is saved as a new file instead.")));
                    return self.save_scene_copy(scene).map(drop);
                }
            },
            None => self.save_scene_copy(scene.clone())?,
        };
        // Reading the file back would start the run again, which only an edit made elsewhere is worth.
        if !is_file_ahead {
            self.watcher.acknowledge();
        }
        self.shown_mut()?.saved = Saved { is_file_ahead, ..Saved::of(&scene, Some(&path)) };
        self.post(Notice::saved(&path));
        Ok(())
    }

    fn tell_of_events(&mut self, saved: &Scene) {
        if self.shown.as_ref().is_some_and(|shown| saved.events.iter().any(|it| !shown.scene.events.contains(it))) {
            self.post(Notice::note(
                "What you threw or changed on the way is saved as timed events. To save only the settings, restart first.",
            ));
        }
    }

    /// Whether closing the window would lose anything.
    #[cfg(target_family = "wasm")]
    pub fn has_unsaved_work(&self) -> bool {
        !self.captures.is_empty() || self.shown.as_ref().is_some_and(|shown| shown.unsaved().is_some())
    }

    /// Writes the scene on screen to the capture folder.
    pub(super) fn save_scene_copy(&mut self, scene: Scene) -> Result<PathBuf, Refusal> {
        let path = self.new_path(&scene.title, "toml")?;
        write_bytes(&path, scene.to_toml()?.as_bytes())?;
        self.tell_of_events(&scene);
        self.shown_mut()?.saved.scene = Some(scene);
        self.post(Notice::saved(&path));
        Ok(path)
    }
}

fn merge(scene: &Scene, base: &Scene, path: &Path) -> Result<(), Refusal> {
    let bytes = Files::default().read(path).map_err(StoreError::at(path))?;
    let merged = scene.merged_into(base, &path.display().to_string(), &bytes)?;
    Ok(files::rewrite(path, merged.as_bytes()).map_err(StoreError::at(path))?)
}
