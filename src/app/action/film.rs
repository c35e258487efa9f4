//! What only the film editor asks for.

use std::path::PathBuf;

use crate::settings::{Projection, Track};

/// While the editor is open, the camera and the look edit the film too.
#[derive(Clone, Debug, PartialEq)]
pub enum FilmAction {
    Open(bool),
    /// Moves the playhead to this second.
    GoTo(f64),
    /// Holds a track's present values at the playhead.
    AddKey(Track),
    /// Keys this simulated time at the playhead.
    SetTime(f64),
    /// A preset: the size, the dots an inch of a print, and the lens if it is a sphere.
    Shape([u32; 2], Option<f64>, Option<Projection>),
    Choose(Prop, PathBuf),
    Undo,
    Redo,
    /// Goes on with the film that was stopped on its way to this file.
    Resume(PathBuf),
}

/// A file that a film uses.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Prop {
    Font,
    Logo,
    Sound,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FilmFormat {
    Mp4,
    Gif,
    ProRes,
    /// Numbered PNGs, in a folder.
    Frames,
    /// The frame at the playhead.
    Still,
}

/// How a film is to be made.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FilmOrder {
    pub format: FilmFormat,
    /// An MP4's, from 1 to 100, if not the usual.
    pub quality: Option<u32>,
    /// If not those on screen.
    pub bodies: Option<usize>,
    /// Whether only its scene is written, for another machine to render.
    pub is_elsewhere: bool,
}

impl FilmOrder {
    pub fn new(format: FilmFormat) -> Self {
        Self { format, quality: None, bodies: None, is_elsewhere: false }
    }
}
