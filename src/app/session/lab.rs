//! What a lab keeps beside the run, and the way back from a change that erased a future.

use super::refusal::Refusal;
use super::{Session, Shown};
use crate::analysis::{PinnedCurve, main_curve};
use crate::app::action::{Action, LabAction};
use crate::app::notices::Notice;
use crate::app::store::{Measurement, Notebook};
use crate::app::worker::{Erased, Opening};
use crate::photograph::Backdrop;
use crate::scene::{Attempt, Scene};
use crate::settings::{Lesson, Mystery, Plot};

/// Of one plot. More would have no symbols of their own.
const MOST_PINNED: usize = 6;

#[derive(Default)]
pub struct Lab {
    pub measurement: Option<Measurement>,
    pub pinned: Vec<PinnedCurve>,
    pub backdrop: Option<Backdrop>,
    /// Rises with each that the user brings, so that the panel can offer its controls.
    pub photographs_opened: u64,
    /// The last that was asked for, while the sliders of the designer or of a mystery steer the run.
    pub attempt: Option<Attempt>,
    /// The one whose picture is the backdrop.
    pub mystery: Option<Mystery>,
    pub erased: Option<Erased>,
    /// Those of the scene that was last opened. They stay while the designer makes others.
    pub notebook: Notebook,
    pub lesson: Option<Lesson>,
}

impl Lab {
    pub fn is_previewing_design(&self) -> bool {
        self.attempt.as_ref().is_some_and(|attempt| attempt.scene.lesson.is_none())
    }
}

impl Session {
    pub(super) fn apply_in_lab(&mut self, action: LabAction) -> Result<(), Refusal> {
        match action {
            LabAction::Measure(instrument, lasso) => self.measure(instrument, lasso)?,
            LabAction::PinCurves(plot) => self.pin_curves(plot)?,
            LabAction::UnpinCurves(plot) => self.lab.pinned.retain(|curve| curve.plot != plot),
            LabAction::OpenPhotograph(path) => self.read_photograph(path)?,
            LabAction::Place(placement) if placement.is_usable() => {
                self.lab.backdrop.iter_mut().for_each(|it| it.placement = placement)
            }
            LabAction::Place(_) => return Err(Refusal::Because("A photograph cannot be placed so.")),
            LabAction::RemovePhotograph => self.lab.backdrop = None,
            LabAction::EndAttempts => self.lab.attempt = None,
            LabAction::ShowMystery(mystery) => self.show_mystery(mystery)?,
            LabAction::ScoreMystery => self.score_mystery()?,
            LabAction::RevealMystery => self.reveal_mystery()?,
        }
        Ok(())
    }

    /// Drops what belonged to the run before this opening.
    pub(super) fn follow_opening(&mut self, opening: &Opening, shown: &Shown) {
        let lab = &mut self.lab;
        (lab.measurement, lab.attempt) = (None, lab.attempt.take().filter(|_| matches!(opening, Opening::Attempt(_))));
        if matches!(opening, Opening::Input(..) | Opening::Bookmark(_)) {
            (lab.pinned, lab.backdrop) = Default::default();
        }
        if !matches!(opening, Opening::Input(..) | Opening::Bookmark(_) | Opening::Reload(_)) {
            return;
        }
        (lab.erased, lab.mystery, lab.lesson) = (None, None, shown.scene.lesson.clone());
        let folder = Notebook::folder_for(&self.folders.notebooks, &shown.scene);
        if folder != lab.notebook.folder() {
            let (notebook, problem) = Notebook::open(folder, &shown.scene.title);
            lab.notebook = notebook;
            problem.into_iter().for_each(|problem| {
                self.post_lasting(Notice::error(format!(
                    "{problem}. Until it is mended or removed, new answers last only until you quit."
                )));
            });
        }
    }

    fn pin_curves(&mut self, plot: Plot) -> Result<(), Refusal> {
        let (shown, mut pinned) = (self.shown()?, self.lab.pinned.clone());
        for (run, chart) in shown.charts(plot).iter().enumerate() {
            let Some(curve) = main_curve(plot, chart) else { continue };
            let count = pinned.iter().filter(|other| other.plot == plot).count();
            if pinned.iter().any(|other| other.plot == plot && other.points == curve.points) {
                continue;
            } else if count == MOST_PINNED {
                return Err(Refusal::Because("A plot keeps six pinned curves at most. Unpin them to pin others."));
            }
            let whose = shown
                .label(run)
                .filter(|_| !plot.is_of_sweep())
                .map_or_else(|| shown.changes_in_words(), str::to_owned);
            pinned.push(PinnedCurve {
                plot,
                name: format!("Pinned {}: {whose}", count + 1),
                points: curve.points.clone(),
            });
        }
        self.lab.pinned = pinned;
        Ok(())
    }

    /// Keeps what is needed to undo `action`, if it is about to erase anything that has been simulated.
    pub(super) fn note_what_is_erased(&mut self, action: &Action) {
        use Action::{
            Compare, Configure, Experiment, RemoveEvents, Restart, SetBodies, SetRestricted, Sweep, Throw, Vary,
        };
        let Some(shown) =
            self.shown.as_ref().filter(|it| it.stepping().is_some() && it.studio.is_none() && self.opening.is_none())
        else {
            return;
        };
        let status = &shown.status;
        let kept_until = match action {
            Configure(_) | Throw(_) => status.clock,
            Compare(_) | Experiment(_) | RemoveEvents | Restart | SetBodies(_) | SetRestricted(_) | Sweep(_)
            | Vary(_) => status.start,
            _ => return,
        };
        if status.reached > kept_until + shown.scene.simulation.dt {
            let samples = status.runs.iter().map(|run| run.measured.samples.clone()).collect();
            let (scene, own_events) = (shown.as_seen(), shown.scene.events.clone());
            self.lab.erased = Some(Erased { scene, own_events, clock: status.clock, reached: status.reached, samples });
        }
    }

    pub(super) fn undo(&mut self) -> Result<(), Refusal> {
        let Scene { look, camera, film, .. } = self.shown()?.scene.clone();
        let mut erased = self
            .lab
            .erased
            .take()
            .ok_or(Refusal::Because("No change has erased any of the run, so there is none to undo."))?;
        (erased.scene.look, erased.scene.camera, erased.scene.film) = (look, camera, film);
        self.open(Opening::Undo(Box::new(erased)));
        Ok(())
    }
}
