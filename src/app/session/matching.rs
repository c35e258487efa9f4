//! Setting a run against a picture: a photograph of the sky, or a lesson's mystery.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Session;
use super::refusal::Refusal;
use crate::app::action::{Action, LabAction};
use crate::app::notices::Notice;
use crate::app::store::Section;
use crate::app::worker::{Command, Opening};
use crate::files::Files;
use crate::photograph::{Backdrop, Photograph, Placement};
use crate::render::Provenance;
use crate::scene::{Attempt, Scene};
use crate::settings::{Mystery, Unknown, within};
use crate::units::{Dimension, significant};

/// Each of a mystery's unknowns by name, with its value in an attempt.
pub fn describe_unknowns(mystery: &Mystery, attempt: &Attempt) -> Vec<[String; 2]> {
    let describe = |&unknown: &Unknown| {
        let (value, units) = (attempt.get(unknown), attempt.scene.units);
        let words = match unknown {
            Unknown::Time => units.format(value, Dimension::Time),
            Unknown::Pericenter => units.format(value, Dimension::Length),
            Unknown::MassRatio => format!("{} : 1", significant(value, 3)),
            Unknown::Inclination | Unknown::Argument | Unknown::SecondInclination => format!("{value:.0}°"),
        };
        [unknown.label().to_owned(), words]
    };
    mystery.unknowns.iter().map(describe).collect()
}

impl Session {
    /// A picture that holds no scene is a photograph to match, and so is any while that section is open.
    pub(super) fn sort_out_file(&self, action: Action) -> Action {
        let (files, is_matching) = (Files::default(), self.screen.section == Some(Section::Match));
        let is_photograph =
            |path: &Path| Photograph::is_at(&files, path) && (is_matching || !Provenance::is_in(&files, path));
        match action {
            Action::Open(name) if self.shown.is_some() && is_photograph(name.as_ref()) => {
                Action::Lab(LabAction::OpenPhotograph(name.into()))
            }
            other => other,
        }
    }

    pub(super) fn read_photograph(&mut self, path: PathBuf) -> Result<(), Refusal> {
        self.shown()?;
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        self.worker.send(Command::ReadPhotograph(path, name, None));
        Ok(())
    }

    pub(super) fn take_photograph(&mut self, photograph: Photograph, name: String, placement: Option<Placement>) {
        let Some(shown) = &self.shown else { return };
        let [across, down] = photograph.size().map(f64::from);
        let fitted = Placement::across(shown.camera.width * (across / down * 9.0 / 16.0).min(1.0));
        let (photograph, is_new) = (Arc::new(photograph), placement.is_none());
        self.lab.backdrop = Some(Backdrop {
            name: name.clone(),
            photograph,
            placement: placement.filter(Placement::is_usable).unwrap_or(fitted),
        });
        if is_new {
            self.lab.mystery = None;
            self.lab.photographs_opened += 1;
            self.scale_photograph();
            let why = if self.screen.section == Some(Section::Match) { "" } else { " has no scene in it, so it" };
            self.post(Notice::done(format!("{name}{why} lies behind the run, as a photograph to match.")));
        }
    }

    /// Takes the photograph's width from the angle that its file gives, if the distance is known too.
    pub(super) fn scale_photograph(&mut self) {
        let Some((shown, backdrop)) = self.shown.as_mut().zip(self.lab.backdrop.as_mut()) else { return };
        if let Some((angle, factor)) = backdrop.photograph.angle.zip(shown.scene.look.arcseconds_a_length()) {
            backdrop.placement.width = angle / factor;
        }
    }

    /// A design is of the object in the photograph, and so as far away.
    pub(super) fn lend_distance(&self, design: &mut Scene) {
        let shown =
            self.shown.as_ref().filter(|shown| shown.scene.units == design.units && self.lab.backdrop.is_some());
        design.look.distance = shown.and_then(|shown| shown.scene.look.distance).or(design.look.distance);
    }

    pub(super) fn attempt(&mut self, mut attempt: Attempt) -> Result<(), Refusal> {
        within("time after pericentre", attempt.after, 0.0..=1e5 * attempt.scene.simulation.dt)?;
        // The look is the user's, who may have changed it since the first attempt.
        if let Some(shown) =
            self.shown.as_ref().filter(|shown| shown.is_attempt && shown.scene.title == attempt.scene.title)
        {
            attempt.scene.look = shown.scene.look.clone();
        }
        self.lend_distance(&mut attempt.scene);
        if attempt.scene.lesson.is_none() && self.lab.mystery.take().is_some() {
            self.lab.backdrop = None;
        }
        (self.lab.attempt, self.playing) = (Some(attempt.clone()), false);
        self.open(Opening::Attempt(Box::new(attempt)));
        Ok(())
    }

    /// The mystery that is up, and the settings that it hides.
    pub fn hidden(&self) -> Option<(&Mystery, Attempt)> {
        let mystery = self.lab.mystery.as_ref()?;
        Some((mystery, Attempt::hidden(&self.shown.as_ref()?.original, mystery)))
    }

    pub(super) fn show_mystery(&mut self, mystery: Option<Mystery>) -> Result<(), Refusal> {
        (self.lab.mystery, self.lab.backdrop, self.lab.attempt) = (mystery, None, None);
        let Some((&Mystery { seed, after, .. }, hidden)) = self.hidden() else { return Ok(()) };
        self.shown_mut()?.reset_camera();
        self.attempt(Attempt { scene: self.shown()?.original.clone(), after })?;
        self.worker.send(Command::DrawMystery(seed, Box::new(hidden)));
        Ok(())
    }

    pub(super) fn take_mystery(&mut self, seed: u32, photograph: Photograph) {
        let width =
            self.hidden().filter(|(mystery, _)| mystery.seed == seed).and_then(|(_, hidden)| hidden.scene.camera.width);
        if let Some(placement) = width.map(Placement::across) {
            self.lab.backdrop =
                Some(Backdrop { name: "The mystery".into(), photograph: Arc::new(photograph), placement });
        }
    }

    pub(super) fn score_mystery(&mut self) -> Result<(), Refusal> {
        let ((mystery, hidden), tried) = self.hidden().zip(self.lab.attempt.as_ref()).ok_or(Refusal::NoScene)?;
        // Only the unknowns count, and not how the student chose to look at them.
        let mut attempt = Attempt { after: tried.after, ..hidden.clone() };
        mystery.unknowns.iter().for_each(|&unknown| attempt.set(unknown, tried.get(unknown)));
        self.worker.send(Command::Score(mystery.seed, Box::new([attempt, hidden])));
        Ok(())
    }

    pub(super) fn take_score(&mut self, seed: u32, attempt: &Attempt, points: u32) -> Result<(), Refusal> {
        let mystery = self.lab.mystery.as_ref().filter(|mystery| mystery.seed == seed).ok_or(Refusal::NoScene)?;
        let score = self.lab.notebook.score_mut(seed);
        (score.last, score.tries) = (points, score.tries.saturating_add((!score.is_revealed).into()));
        if points >= score.best && !score.is_revealed {
            (score.best, score.settings) = (points, describe_unknowns(mystery, attempt));
        }
        Ok(self.lab.notebook.write()?)
    }

    pub(super) fn reveal_mystery(&mut self) -> Result<(), Refusal> {
        let seed = self.lab.mystery.as_ref().ok_or(Refusal::NoScene)?.seed;
        self.lab.notebook.score_mut(seed).is_revealed = true;
        Ok(self.lab.notebook.write()?)
    }
}
