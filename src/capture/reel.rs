//! Where a film's frames are kept while it is unfinished, so that no interruption or failure costs any.
//!
//! A video's new frames go to a hidden part, which is then put after those that were kept. An unfinished video never
//! takes the place of an older film: it stands beside it, as `STEM.unfinished.EXT`.

use std::ops::Range;
use std::path::PathBuf;

use super::encoders::{Codec, Part};
use super::progress::{Progress, ProgressFile};
use super::{CaptureError, Captured, Output, Resuming};

pub(super) struct Reel {
    output: Output,
    codec: Codec,
    progress: Progress,
    /// The frame that the film stops short of.
    end: u64,
    /// Some of a film's numbered frames have none, since other machines may be making the rest.
    file: Option<ProgressFile>,
}

impl Reel {
    /// For the `wanted` frames of a film of `count`. `fresh` says which film that is.
    pub fn open(
        output: &Output,
        codec: Codec,
        wanted: Range<u64>,
        count: u64,
        fresh: Progress,
        notices: &mut Vec<String>,
    ) -> Result<Self, CaptureError> {
        let (is_video, resumes) = (codec != Codec::Files, output.resuming == Resuming::Now);
        let has_record = is_video || wanted == (0..count);
        let (file, found) = has_record.then(|| ProgressFile::open(&output.path)).transpose()?.unzip();
        let fresh = Progress { first: wanted.start, ..fresh };
        let mut reel = Self { output: output.clone(), codec, progress: fresh.clone(), end: wanted.end, file };
        let found = found.flatten();
        let name = output.path.display();
        if let Some(found) = found.as_ref().filter(|_| resumes) {
            if found.film != fresh.film {
                return Err(CaptureError::Refused(format!(
                    "{name} was begun with another scene, size or encoder; give the same flags, or start again without --resume"
                )));
            }
            let is_other = found.adapter != fresh.adapter;
            notices.extend(
                is_other.then(|| {
                    format!("{name} was begun on {}, so its details may jump where it goes on", found.adapter)
                }),
            );
        }
        if !is_video {
            let since = found.as_ref().and(reel.file.as_ref()).and_then(ProgressFile::written_at);
            let is_made =
                |&frame: &u64| output.frame_path(frame).metadata().is_ok_and(|file| file.modified().ok() >= since);
            reel.progress.frames = if resumes { wanted.take_while(is_made).count() as u64 } else { 0 };
            // Only the record's date tells this film's frames from an older one's.
            if !(resumes && (found.is_some() || reel.progress.frames > 0)) {
                reel.write_record()?;
            }
            return Ok(reel);
        }
        let is_rest = wanted.start > 0 && wanted.end == count;
        match found {
            Some(found) => reel.carry_on(found, fresh)?,
            None if resumes || is_rest => reel.adopt(notices),
            None => {}
        }
        reel.remove_part();
        reel.write_record().map(|()| reel)
    }

    /// Keeps the frames of an interrupted video, if the new ones follow them.
    fn carry_on(&mut self, found: Progress, fresh: Progress) -> Result<(), CaptureError> {
        self.progress = found;
        let counted = self.count(&self.kept_path()) * u64::from(self.progress.frames > 0);
        let is_as_recorded = std::mem::replace(&mut self.progress.frames, counted) == counted;
        self.progress.is_clean &= is_as_recorded;
        // A part is left if the program was killed. It may have been joined already.
        if is_as_recorded {
            self.take_part(None)?;
        }
        let (kept, start) = (&self.progress, fresh.first);
        let follows = start == kept.next() && kept.film == fresh.film;
        if kept.frames == 0
            || (start == kept.first && self.output.resuming != Resuming::Now)
            || (start == 0 && kept.film != fresh.film)
        {
            self.progress = fresh;
        } else if !(follows || start == kept.first) {
            return Err(CaptureError::Refused(format!(
                "{} holds frames {}..{} of an unfinished film, and these would not follow them; finish it with --resume, or give another --out",
                self.kept_path().display(),
                kept.first,
                kept.next()
            )));
        }
        Ok(())
    }

    /// Keeps the frames of a video that has no record, if they fit.
    fn adopt(&mut self, notices: &mut Vec<String>) {
        let (frames, start) = (self.count(&self.output.path), self.progress.first);
        if frames > 0 && (frames == start || self.output.resuming == Resuming::Now) {
            self.progress = Progress {
                first: if frames == start { 0 } else { start },
                frames,
                is_clean: false,
                ..self.progress.clone()
            };
            notices.push(format!(
                "{} has {frames} frames, which are taken to be this film's and are kept",
                self.output.path.display()
            ));
        }
    }

    fn count(&self, path: &std::path::Path) -> u64 {
        if path.exists() { self.codec.count_frames(path, self.output.size) } else { 0 }
    }

    fn write_record(&mut self) -> Result<(), CaptureError> {
        self.file.iter_mut().try_for_each(|file| file.write(&self.progress))
    }

    fn kept_path(&self) -> PathBuf {
        let path = &self.output.path;
        let beside = || path.with_extension("unfinished").with_added_extension(path.extension().unwrap_or_default());
        if self.progress.is_beside { beside() } else { path.clone() }
    }

    /// The frames that are still to be made.
    pub fn remaining(&self) -> Range<u64> {
        self.progress.next()..self.end
    }

    /// Where the encoder is to write them.
    pub fn part(&self) -> Output {
        let mut name = std::ffi::OsString::from(".new-");
        name.push(self.output.path.file_name().unwrap_or_default());
        let path =
            if self.codec == Codec::Files { self.output.path.clone() } else { self.output.path.with_file_name(name) };
        Output { path, ..self.output.clone() }
    }

    /// The part, and what an encoder leaves of it when it is killed.
    fn part_paths(&self) -> [PathBuf; 2] {
        [self.part().path, self.part().path.with_added_extension("partial")]
    }

    fn remove_part(&self) {
        self.part_paths().iter().for_each(|path| drop(std::fs::remove_file(path)));
    }

    /// Puts the part after the kept frames. Its frames are `known` if it ended well.
    fn take_part(&mut self, known: Option<u64>) -> Result<(), CaptureError> {
        let Some(path) = self.part_paths().into_iter().find(|path| path.exists()) else { return Ok(()) };
        let new = Part { path: &path, frames: known.unwrap_or_else(|| self.count(&path)), is_clean: known.is_some() };
        let (before, kept_path) = (self.progress.clone(), self.kept_path());
        if new.frames > 0 {
            self.progress.frames += new.frames;
            let is_complete = new.is_clean && self.remaining().is_empty();
            self.progress.is_beside =
                !is_complete && if before.frames > 0 { before.is_beside } else { self.output.path.exists() };
            self.progress.is_clean = before.frames > 0 || new.is_clean;
            let place = self.kept_path();
            let moved = match before.frames {
                0 => std::fs::rename(&path, &place).map_err(CaptureError::writing(&place)),
                frames => self.codec.join(&[Part { path: &kept_path, frames, is_clean: before.is_clean }, new], &place),
            };
            moved.inspect_err(|_| self.progress = before.clone())?;
            self.write_record()?;
            if before.frames > 0 && place != kept_path {
                let _ = std::fs::remove_file(&kept_path);
            }
        }
        self.remove_part();
        Ok(())
    }

    /// Takes in what came of making the remaining frames, and says what there now is of the film.
    pub fn close(mut self, outcome: Result<Captured, CaptureError>) -> Result<Captured, CaptureError> {
        let made = outcome.as_ref().ok().map(|captured| captured.frames);
        let mut is_cut_short = matches!(outcome, Err(CaptureError::CutShort { .. }));
        if self.codec == Codec::Files {
            self.progress.frames += made.unwrap_or(0);
            is_cut_short |= self.progress.frames > 0;
        } else {
            self.take_part(made)?;
            self.finish_beside()?;
            is_cut_short = self.progress.frames > 0;
        }
        let is_unfinished = is_cut_short && (outcome.is_err() || !self.remaining().is_empty());
        let is_resumable = self.output.resuming != Resuming::No;
        self.file.iter_mut().for_each(|file| file.is_needed = is_unfinished && is_resumable);
        let (path, frames) = (self.kept_path(), self.progress.first..self.progress.next());
        let cause = match outcome {
            Ok(captured) => return Ok(Captured { kept: Some((path, frames)), ..captured }),
            Err(CaptureError::Cancelled) if is_cut_short => {
                return Ok(Captured { kept: Some((path, frames)), was_cancelled: true, ..Captured::default() });
            }
            Err(CaptureError::CutShort { cause, .. }) => *cause,
            Err(cause) => cause,
        };
        let cause = match cause {
            CaptureError::Write { path, source } if path == self.part().path => {
                CaptureError::writing(&self.output.path)(source)
            }
            cause => cause,
        };
        Err(if is_cut_short { CaptureError::CutShort { cause: Box::new(cause), path } } else { cause })
    }

    /// Gives the film its name, if all its frames had been made before.
    fn finish_beside(&mut self) -> Result<(), CaptureError> {
        if self.progress.is_beside && self.progress.frames > 0 && self.remaining().is_empty() {
            let kept = self.kept_path();
            self.codec
                .join(&[Part { path: &kept, frames: self.progress.frames, is_clean: false }], &self.output.path)?;
            self.progress.is_beside = false;
            let _ = std::fs::remove_file(kept);
        }
        Ok(())
    }
}
