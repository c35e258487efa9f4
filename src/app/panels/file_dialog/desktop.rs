//! Choosing a file: the desktop's own dialog, or a plain one in the window where the desktop has none.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use egui::{Button, Context, ScrollArea};

use super::Purpose;
use crate::app::action::Actions;
use crate::app::widgets::{button, main_button, modal, note, refusal};

/// Nobody dismisses a dialog this fast. A desktop without one answers at once, and gives no error.
const NEVER_SHOWN: Duration = Duration::from_millis(600);
/// A folder of snapshots can be very long; the rest can still be typed.
const MOST_ENTRIES: usize = 2000;

enum Answer {
    Chosen(PathBuf),
    Dismissed,
    NoDialog,
}

#[derive(Default)]
pub struct FileDialog {
    native: Option<(Purpose, Receiver<Answer>)>,
    browser: Option<Browser>,
    /// Set once the desktop has shown that it has no dialog.
    pub plain: bool,
}

impl FileDialog {
    pub fn ask(&mut self, context: &Context, purpose: Purpose) {
        if self.plain {
            self.browser = Some(Browser::new(purpose));
            return;
        }
        if self.native.is_some() {
            return;
        }
        // macOS wants the dialog made on this thread, though any thread may wait for it.
        let dialog = rfd::AsyncFileDialog::new().set_title(purpose.title());
        let choice: std::pin::Pin<Box<dyn Future<Output = _> + Send>> =
            if purpose.wants_folder() { Box::pin(dialog.pick_folder()) } else { Box::pin(dialog.pick_file()) };
        let (sender, receiver) = channel();
        let (context, asked) = (context.clone(), Instant::now());
        std::thread::spawn(move || {
            let answer = match pollster::block_on(choice) {
                Some(file) => Answer::Chosen(file.into()),
                None if asked.elapsed() < NEVER_SHOWN => Answer::NoDialog,
                None => Answer::Dismissed,
            };
            if sender.send(answer).is_ok() {
                context.request_repaint();
            }
        });
        self.native = Some((purpose, receiver));
    }

    pub fn is_open(&self) -> bool {
        self.browser.is_some()
    }

    pub fn show(&mut self, context: &Context, actions: &mut Actions) {
        if let Some(answer) = self.native.as_ref().and_then(|(_, answers)| answers.try_recv().ok())
            && let Some((purpose, _)) = self.native.take()
        {
            match answer {
                Answer::Chosen(path) => actions.push(purpose.action(path)),
                Answer::Dismissed => {}
                Answer::NoDialog => (self.plain, self.browser) = (true, Some(Browser::new(purpose))),
            }
        }
        if let Some(browser) = &mut self.browser
            && !modal(context, browser.purpose.title(), 560.0, |ui| browser.show(ui, actions))
        {
            self.browser = None;
        }
    }
}

struct Browser {
    purpose: Purpose,
    folder: PathBuf,
    /// Each name, and whether it is a folder; or why the folder cannot be listed.
    entries: Result<Vec<(String, bool)>, String>,
    typed: String,
    wants_focus: bool,
}

impl Browser {
    fn new(purpose: Purpose) -> Self {
        let mut browser =
            Self { purpose, folder: PathBuf::new(), entries: Ok(Vec::new()), typed: String::new(), wants_focus: true };
        browser.enter(&std::env::current_dir().unwrap_or_default());
        browser
    }

    fn enter(&mut self, folder: &Path) {
        self.folder = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
        let listing = std::fs::read_dir(&self.folder).map_err(|error| format!("This folder cannot be read: {error}"));
        self.entries = listing.map(|listing| {
            let named =
                listing.flatten().filter_map(|entry| Some((entry.file_name().into_string().ok()?, entry.path())));
            let shown = named.filter(|(name, _)| !name.starts_with('.')).take(MOST_ENTRIES);
            let mut entries: Vec<_> = shown.map(|(name, path)| (name, path.is_dir())).collect();
            entries.sort_by_key(|(name, is_folder)| (!is_folder, name.to_lowercase()));
            entries
        });
        (self.typed, self.wants_focus) = (String::new(), true);
    }

    fn show(&mut self, ui: &mut egui::Ui, actions: &mut Actions) {
        note(ui, self.folder.display().to_string());
        let mut picked = None;
        let height = (ui.ctx().content_rect().height() - 220.0).clamp(60.0, 320.0);
        ScrollArea::vertical().id_salt(&self.folder).max_height(height).auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let parent = self.folder.parent().map(|_| ("..".to_owned(), true));
            for (name, is_folder) in parent.iter().chain(self.entries.iter().flatten()) {
                let label = if *is_folder { format!("{name}/") } else { name.clone() };
                let entry = Button::selectable(false, label).right_text("").truncate();
                if ui.add_sized([ui.available_width(), 22.0], entry).clicked() {
                    picked = Some(self.folder.join(name));
                }
            }
            if let Err(problem) = &self.entries {
                refusal(ui, problem);
            }
        });
        let field = egui::TextEdit::singleline(&mut self.typed).hint_text("or type a path").margin(5);
        let field = ui.add(field.desired_width(f32::INFINITY)).accessible_name("Path");
        if std::mem::take(&mut self.wants_focus) {
            field.request_focus();
        }
        let entered = field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
        let mut chosen = None;
        ui.horizontal(|ui| {
            let typed = self.folder.join(self.typed.trim());
            if self.purpose.wants_folder() {
                chosen = (main_button(ui, "Use this folder", "") || entered).then_some(typed);
            } else if main_button(ui, "Open", "") || entered {
                picked = Some(typed);
            } else if self.purpose == Purpose::Open
                && button(ui, "Play this folder", "Opens its snapshots as a timeline.")
            {
                chosen = Some(typed);
            }
        });
        match picked {
            Some(path) if path.is_dir() => self.enter(&path),
            Some(path) if !self.purpose.wants_folder() => chosen = Some(path),
            _ => {}
        }
        if let Some(path) = chosen {
            actions.push(self.purpose.action(path));
            ui.close();
        }
    }
}
