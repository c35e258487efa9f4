//! Choosing a file.

use std::path::PathBuf;

use crate::app::action::{Action, FilmAction, LabAction, Prop};

cfg_select! {
    target_family = "wasm" => {
        mod in_page;
        pub use in_page::FileDialog;
    }
    _ => {
        mod desktop;
        pub use desktop::FileDialog;
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Purpose {
    Open,
    /// A folder of snapshots, to play back.
    OpenSeries,
    /// A GADGET parameter file for the particle file that is open.
    Parameters,
    CaptureFolder,
    Photograph,
    Film(Prop),
}

impl Purpose {
    fn title(&self) -> &'static str {
        match self {
            Self::Open => "Open a scene, a particle file, a picture or a class",
            Self::Photograph => "Choose a PNG, JPEG or FITS picture",
            Self::OpenSeries => "Open a folder of snapshots",
            Self::Parameters => "Choose a GADGET parameter file",
            Self::CaptureFolder => "Choose a folder for captures",
            Self::Film(Prop::Font) => "Choose a TrueType or OpenType font",
            Self::Film(Prop::Logo) => "Choose a PNG for the logo",
            Self::Film(Prop::Sound) => "Choose a sound file",
        }
    }

    fn wants_folder(&self) -> bool {
        matches!(self, Self::OpenSeries | Self::CaptureFolder)
    }

    fn action(&self, path: PathBuf) -> Action {
        match self {
            Self::Open | Self::OpenSeries => Action::open_path(&path),
            Self::Parameters => Action::Reread(crate::app::action::Reading::Parameters(path)),
            Self::Photograph => Action::Lab(LabAction::OpenPhotograph(path)),
            Self::CaptureFolder => Action::SetCaptureFolder(path),
            Self::Film(prop) => Action::Film(FilmAction::Choose(*prop, path)),
        }
    }
}
