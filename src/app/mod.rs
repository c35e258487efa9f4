//! The window, on a desktop or in a browser's page: the only module that knows winit and egui.
//!
//! Work flows one way. Panels and keys read the session and make typed actions; the session checks
//! and applies them; a worker owns the simulations and reports back. So the panels run
//! without a window, the session runs without panels, and a slow step holds up neither.

mod action;
mod background;
#[cfg(not(target_family = "wasm"))]
mod bench;
#[cfg(not(target_family = "wasm"))]
mod display;
#[cfg(not(target_family = "wasm"))]
mod launch;
mod notices;
#[cfg(not(target_family = "wasm"))]
mod painter;
mod panels;
mod picture;
mod picture_watch;
mod recoveries;
mod session;
#[cfg(not(target_family = "wasm"))]
mod shell;
mod store;
#[cfg(test)]
mod tests;
#[cfg(target_family = "wasm")]
mod web;
mod widgets;
mod worker;

use std::sync::{Arc, Mutex};

#[cfg(not(target_family = "wasm"))]
pub use bench::{WindowTiming, time_window, usual_window_bodies};
#[cfg(not(target_family = "wasm"))]
pub use launch::{alert, is_from_icon};
pub use notices::{Notice, Tone};
pub use store::is_class;
pub use worker::Input;

use crate::gpu::{Gpu, GpuError, GpuOptions};
use crate::scene::Scene;
use action::Actions;
use panels::Panels;
use session::Session;
use store::Folders;

/// Whether this is the window in a browser, which offers a few things otherwise.
const IS_PAGE: bool = cfg!(target_family = "wasm");

/// Why there is no window.
#[derive(Debug, thiserror::Error)]
pub enum WindowError {
    /// There is no desktop to open it on.
    #[error(
        "cannot open a window: {0}.\nOn a desktop, check DISPLAY or WAYLAND_DISPLAY, and that its libraries are installed \
        (Debian and Ubuntu: sudo apt install libxcursor1 libxi6 libx11-xcb1 libxkbcommon-x11-0).\n\
        Without a display, `holmberg render antennae --out antennae.png` makes a picture and `holmberg run` simulates"
    )]
    NoDisplay(String),
    /// The desktop refused it, or went away.
    #[error("the desktop has failed the window: {0}")]
    Desktop(String),
    /// No driver can draw in it.
    #[error(
        "cannot draw in the window: {0}.\nInstall your graphics card's driver or, on Linux, Mesa's \
        (Debian and Ubuntu: sudo apt install libvulkan1 mesa-vulkan-drivers), or choose another with --adapter"
    )]
    NoSurface(String),
    /// The run that was to be timed has stopped.
    #[error("the window could not be timed: {0}")]
    Stopped(String),
    /// The GPU is missing or has failed.
    #[error(transparent)]
    Gpu(#[from] GpuError),
}

/// What the window opens with.
pub struct Start {
    /// What the user named.
    pub input: Input,
    /// Its scene, if that has been read already.
    pub scene: Option<Scene>,
    /// Hears each notice that the window shows.
    pub echo: fn(&Notice),
}

/// Opens the window, and returns when it is closed.
#[cfg(not(target_family = "wasm"))]
pub fn run(start: Start, gpu_options: GpuOptions) -> Result<(), WindowError> {
    shell::run(start, gpu_options)
}

/// Everything inside the window.
struct App {
    session: Session,
    panels: Panels,
    /// The control that had the keyboard in the last frame.
    focus: Option<egui::Id>,
    /// The one to wake. A page starts another after it has lost its device.
    #[cfg(target_family = "wasm")]
    context: Arc<Mutex<egui::Context>>,
}

impl App {
    fn new(context: &egui::Context, gpu: &Gpu, folders: Folders, start: Start) -> Self {
        widgets::theme::install(context);
        let context = Arc::new(Mutex::new(context.clone()));
        let to_wake = context.clone();
        // Without a delay egui would draw two frames for each request.
        let wake =
            move || to_wake.lock().iter().for_each(|it| it.request_repaint_after(std::time::Duration::from_nanos(1)));
        Self {
            session: Session::new(gpu, folders, start, Arc::new(wake)),
            panels: Panels::default(),
            focus: None,
            #[cfg(target_family = "wasm")]
            context,
        }
    }

    /// Lays out one frame. `pictures` name the textures in which the session draws the runs.
    fn show(&mut self, ui: &mut egui::Ui, pictures: picture::PictureIds) {
        self.session.listen();
        let mut actions = Actions::new();
        let area = self.panels.show(ui, &self.session, &mut actions);
        (self.session.panel_view, self.session.screen) = self.panels.view(&self.session);
        if !actions.is_empty() {
            ui.ctx().request_repaint();
        }
        let (begins, goes_on) = ui.input(|input| {
            let is_steering = !input.keys_down.is_empty() || input.smooth_scroll_delta != egui::Vec2::ZERO;
            (input.pointer.any_pressed(), input.pointer.any_down() || is_steering)
        });
        let focus = ui.memory(|memory| memory.focused());
        let begins = (std::mem::replace(&mut self.focus, focus) != focus) || begins;
        self.session.apply_all(actions, begins, goes_on || ui.ctx().text_edit_focused());
        if self.session.is_over {
            ui.ctx().send_viewport_cmd(egui::ViewportCommand::Close);
        }
        if self.session.finish_frame() {
            ui.ctx().request_repaint_after(picture::SETTLING);
        }
        // This comes last so that names and outlines are placed by the camera that drew the picture.
        self.panels.paint_picture(&ui.painter_at(area), &self.session, pictures);
        if !ui.input(|input| input.pointer.any_down()) {
            self.session.store_preferences();
        }
    }
}
