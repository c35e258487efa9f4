//! What is done to a video once its frames are made: its sound, and telling players how to show it.

use std::path::PathBuf;

use super::encoders::sound;
use super::viewing::Viewing;
use super::{CaptureError, Captured, Output, OutputKind};
use crate::settings::FilmSettings;

pub(super) struct Finish {
    kind: OutputKind,
    viewing: Viewing,
    sound: Option<PathBuf>,
    fps: f64,
    length: f64,
}

impl Finish {
    fn has_tracks(&self) -> bool {
        matches!(self.kind, OutputKind::Mp4 | OutputKind::ProRes)
    }

    /// Refuses now a sound that could not be used after a long render.
    pub fn new(
        film: &FilmSettings,
        output: &Output,
        viewing: Viewing,
        notices: &mut Vec<String>,
    ) -> Result<Self, CaptureError> {
        let length = film.frame_count() as f64 / film.fps;
        let finish = Self { kind: output.kind()?, viewing, sound: film.sound.clone(), fps: film.fps, length };
        match &finish.sound {
            Some(path) if finish.has_tracks() => sound::check(path)?,
            Some(_) => notices.push("`film.sound` has no effect: only .mp4 and .mov files hold sound".into()),
            None => {}
        }
        Ok(finish)
    }

    pub fn apply(&self, mut captured: Captured) -> Result<Captured, CaptureError> {
        let Some((path, frames)) = captured.kept.as_ref().filter(|_| self.has_tracks() && !captured.was_cancelled)
        else {
            return Ok(captured);
        };
        if let Some(sound) = &self.sound {
            let seconds = frames.start as f64 / self.fps..frames.end as f64 / self.fps;
            sound::lay_under(path, self.kind, sound, seconds, self.length)
                .map_err(|cause| CaptureError::CutShort { cause: Box::new(cause), path: path.clone() })?;
        }
        if let Err(error) = self.viewing.mark_video(path) {
            captured.notices.push(format!("players will take {} for a flat film: {error}", path.display()));
        }
        Ok(captured)
    }
}
