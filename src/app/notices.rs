//! What the program has to tell the user. Started from an icon it has no terminal, so all of it is shown here.

use std::fmt::Display;
use std::time::Duration;

use web_time::Instant;

const MOST_KEPT: usize = 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    /// A guess or a warning.
    Note,
    /// Something is saved or done.
    Done,
    /// Something was refused or has failed. It stays until it is dismissed, or the user does something else.
    Error,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    pub tone: Tone,
    pub text: String,
}

impl Notice {
    pub fn note(text: impl Display) -> Self {
        Self { tone: Tone::Note, text: text.to_string() }
    }

    pub fn done(text: impl Display) -> Self {
        Self { tone: Tone::Done, text: text.to_string() }
    }

    pub fn error(text: impl Display) -> Self {
        Self { tone: Tone::Error, text: text.to_string() }
    }

    pub fn saved(path: &std::path::Path) -> Self {
        match path.file_name().filter(|_| super::IS_PAGE) {
            Some(name) => Self::done(format!("Downloaded {}", name.display())),
            None => Self::done(format!("Saved {}", path.display())),
        }
    }

    /// Long enough to read it twice.
    fn reading_time(&self) -> Option<Duration> {
        (self.tone != Tone::Error).then(|| Duration::from_millis(4000 + 45 * self.text.len() as u64))
    }
}

pub struct Posted {
    pub notice: Notice,
    posted: Instant,
    dismissed: bool,
    /// Whether it is an error that goes only when it is dismissed or a scene is opened.
    stays: bool,
}

impl Posted {
    /// When it leaves the picture, if it leaves by itself.
    pub fn expiry(&self) -> Option<Instant> {
        self.notice.reading_time().map(|time| self.posted + time)
    }

    pub fn is_showing(&self) -> bool {
        !self.dismissed && self.expiry().is_none_or(|expiry| Instant::now() < expiry)
    }
}

/// The recent notices, oldest first.
#[derive(Default)]
pub struct Notices(Vec<Posted>);

impl Notices {
    pub fn post(&mut self, notice: Notice) {
        self.0.retain(|earlier| earlier.notice != notice);
        self.0.push(Posted { notice, posted: Instant::now(), dismissed: false, stays: false });
        self.0.drain(..self.0.len().saturating_sub(MOST_KEPT));
    }

    pub fn make_last_one_stay(&mut self) {
        self.0.last_mut().into_iter().for_each(|posted| posted.stays = true);
    }

    /// Takes off the errors of earlier actions.
    pub fn dismiss_old_errors(&mut self) {
        self.0
            .iter_mut()
            .filter(|posted| posted.notice.tone == Tone::Error)
            .for_each(|posted| posted.dismissed |= !posted.stays);
    }

    pub fn all(&self) -> &[Posted] {
        &self.0
    }

    /// Takes notices off the picture. They stay in the list.
    pub fn dismiss(&mut self, which: impl Fn(&Notice) -> bool) {
        self.0.iter_mut().filter(|posted| which(&posted.notice)).for_each(|posted| posted.dismissed = true);
    }
}
