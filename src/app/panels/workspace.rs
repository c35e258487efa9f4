//! What is open in the window. Any panel may change it, so none has to know the others.

use egui::{Context, ViewportCommand};

use super::file_dialog::FileDialog;
use super::gallery::Gallery;
use crate::app::action::Instrument;
use crate::app::session::Session;
pub use crate::app::store::Section;
use crate::settings::Plot;
use crate::timeline::Watched;

/// What takes the whole window's attention.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sheet {
    Gallery,
    Keys,
    Preferences,
    Notices,
    Share,
    Report,
}

#[derive(Default)]
pub struct Workspace {
    /// The part of the side panel that is open, beyond its three controls.
    pub section: Option<Section>,
    pub sheet: Option<Sheet>,
    /// The plot under the picture.
    pub plot: Option<Plot>,
    /// Of the energy error; `None` leaves it to the number of runs.
    pub is_logarithmic: Option<bool>,
    /// The one that a click on the picture works.
    pub instrument: Option<Instrument>,
    /// Asks the designer to show its restricted model.
    pub wants_preview: bool,
    /// Whether the photograph and the run take turns.
    pub is_blinking: bool,
    pub presenting: bool,
    /// What of a lesson lies over the picture then.
    pub presents_question: bool,
    pub presents_controls: bool,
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

    /// Whether the designer's drawing takes the picture's place.
    pub fn shows_sketch(&self, session: &Session) -> bool {
        self.section == Some(Section::Design) && !session.lab.is_previewing_design()
    }

    pub fn toggle_plot(&mut self) {
        self.plot = if self.plot.is_some() { None } else { Some(Plot::Energies) };
    }
}
