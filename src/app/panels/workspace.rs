//! What is open in the window. Any panel may change it, so none has to know the others.

use egui::{Context, ViewportCommand};

use super::file_dialog::FileDialog;
use super::gallery::Gallery;
use crate::settings::Plot;
use crate::timeline::Watched;

/// A part of the side panel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Section {
    Physics,
    Look,
    Camera,
    Capture,
    Design,
    Compare,
    Trace,
    Throw,
}

/// What takes the whole window's attention.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sheet {
    Gallery,
    Keys,
    Preferences,
    Notices,
    Share,
}

#[derive(Default)]
pub struct Workspace {
    /// The part of the side panel that is open, beyond its three controls.
    pub section: Option<Section>,
    pub sheet: Option<Sheet>,
    /// The plot under the picture.
    pub plot: Option<Plot>,
    pub presenting: bool,
    /// Whether it is a picture and a timeline inside another page.
    pub is_embedded: bool,
    /// Whether the side panel, where it lies under the picture, is folded away.
    pub is_side_folded: bool,
    pub shows_cells: bool,
    /// What this frame's panels have asked to be measured.
    pub watched: Watched,
    pub gallery: Gallery,
    pub dialog: FileDialog,
}

impl Workspace {
    pub fn present(&mut self, context: &Context, presenting: bool) {
        self.presenting = presenting;
        self.section.take_if(|section| *section == Section::Design);
        context.send_viewport_cmd(ViewportCommand::Fullscreen(presenting));
    }

    pub fn toggle_plot(&mut self) {
        self.plot = if self.plot.is_some() { None } else { Some(Plot::Energies) };
    }
}
