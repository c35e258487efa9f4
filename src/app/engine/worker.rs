//! The worker's loop: take every waiting command, do a slice of any long job, and report.

use std::sync::mpsc::{Receiver, TryRecvError};
use std::time::{Duration, Instant};

use super::stage::Stage;
use super::timing::Stopwatch;
use super::{Command, EngineError, Opening, Report, Watched, export, is_lost, open};
use crate::app::notices::Notice;
use crate::gpu::{AdapterClass, Gpu};
use crate::scene::SceneError;

/// How long a seek works before it shows its progress and listens again.
const SEEK_SLICE: Duration = Duration::from_millis(120);
const SOFTWARE_PROGRESS: Duration = Duration::from_secs(2);
/// Play takes as long as drawing the last frame did, within these limits, so a slow picture cannot starve it.
const SHORTEST_SLICE: Duration = Duration::from_millis(12);
const LONGEST_SLICE: Duration = Duration::from_millis(500);

pub struct Worker {
    gpu: Gpu,
    report: Box<dyn Fn(Report)>,
    stage: Option<Stage>,
    /// Where a seek is going.
    goal: Option<f64>,
    stopwatch: Stopwatch,
    watched: Watched,
    budget: usize,
    devices_lost: u32,
    /// When the last slice of play ended.
    last_slice: Instant,
    last_status: Instant,
}

/// Whether `later` makes `earlier` pointless. A dragged slider sends far more than a slow step can use.
fn supersedes(later: &Command, earlier: &Command) -> bool {
    use Command::{Configure, Open, Seek};
    use Opening::Variant;
    matches!((later, earlier), (Configure(_), Configure(_)) | (Seek(_), Seek(_)) | (Open(Variant(_)), Open(Variant(_))))
}

impl Worker {
    pub fn new(gpu: Gpu, budget: usize, report: Box<dyn Fn(Report)>) -> Self {
        Self {
            gpu,
            report,
            stage: None,
            goal: None,
            stopwatch: Stopwatch::default(),
            watched: Watched::default(),
            budget,
            devices_lost: 0,
            last_slice: Instant::now(),
            last_status: Instant::now(),
        }
    }

    /// Returns when the session has gone.
    pub fn serve(mut self, orders: &Receiver<Command>) {
        loop {
            let has_job = self.goal.is_some() || self.stopwatch.is_running();
            let first = match if has_job { orders.try_recv() } else { orders.recv().map_err(TryRecvError::from) } {
                Ok(command) => Some(command),
                Err(TryRecvError::Empty) => None,
                Err(TryRecvError::Disconnected) => return,
            };
            self.take_turn(first.into_iter().chain(orders.try_iter()).collect());
        }
    }

    fn take_turn(&mut self, commands: Vec<Command>) {
        let (count, playing) = (commands.len(), matches!(commands.last(), Some(Command::Advance(_))));
        let mut commands = commands.into_iter().peekable();
        while let Some(command) = commands.next() {
            if !commands.peek().is_some_and(|later| supersedes(later, &command)) {
                let outcome = match command {
                    Command::Recover(gpu) => self.recover(gpu),
                    command => self.surviving(|worker| worker.carry_out(command)),
                };
                self.tell_of(outcome, |message| Report::Notice(Notice::error(message)));
            }
        }
        let outcome = self.surviving(Self::work_on_job);
        // On the CPU each picture of a seek's progress would take longer than the steps between them.
        let is_too_soon = self.gpu.class() == AdapterClass::Software && self.last_status.elapsed() < SOFTWARE_PROGRESS;
        if self.goal.is_some() && count == 0 && is_too_soon {
            return;
        }
        let outcome = outcome.and_then(|()| self.surviving(|worker| worker.publish(playing)));
        self.last_status = Instant::now();
        self.tell_of(outcome, Report::Halted);
        (self.report)(Report::Done(count));
    }

    /// wgpu may panic on a lost device. That becomes an error, and the window sends a new one.
    fn surviving(&mut self, work: impl FnOnce(&mut Self) -> Result<(), EngineError>) -> Result<(), EngineError> {
        self.gpu.clone().surviving(|| work(self))?
    }

    fn recover(&mut self, gpu: Gpu) -> Result<(), EngineError> {
        (self.gpu, self.goal) = (gpu, None);
        self.devices_lost += 1;
        self.surviving(|worker| worker.stage.as_mut().map_or(Ok(()), |stage| stage.recover(&worker.gpu)))
    }

    /// Reports a failure, unless it comes of a lost device: the window sees that for itself, and recovers.
    fn tell_of(&mut self, outcome: Result<(), EngineError>, report: impl FnOnce(String) -> Report) {
        if let Err(error) = outcome {
            self.goal = None;
            self.stopwatch.stop();
            if !is_lost(&self.gpu) {
                (self.report)(report(error.to_string()));
            }
        }
    }

    fn carry_out(&mut self, command: Command) -> Result<(), EngineError> {
        match command {
            Command::Open(opening) => self.open(opening),
            Command::Watch(watched) => self.watched = watched,
            Command::SetBudget(budget) => {
                self.budget = budget;
                self.stage.iter_mut().for_each(|stage| stage.set_budget(budget));
            }
            Command::Advance(time) => self.advance(time),
            command => return self.direct_stage(command),
        }
        Ok(())
    }

    fn direct_stage(&mut self, command: Command) -> Result<(), EngineError> {
        let Some(stage) = &mut self.stage else { return Ok(()) };
        match command {
            Command::Seek(time) => self.goal = Some(stage.rewind_for(time)?),
            Command::Step { forward } => self.goal = Some(stage.rewind_for(stage.neighbor(forward))?),
            Command::SetTrails(length) => stage.set_trails(length),
            Command::Rest => self.goal = None,
            Command::Restart => {
                self.goal = None;
                stage.restart()?;
            }
            Command::Configure(settings) => {
                stage
                    .configure(settings)?
                    .into_iter()
                    .for_each(|text| (self.report)(Report::Notice(Notice::note(text))));
            }
            Command::Throw(projectile) => stage.throw(&projectile)?,
            Command::Select { lasso, camera, look } => {
                (self.report)(Report::Selected(stage.select(&lasso, &camera, &look)?))
            }
            Command::TimeSolvers => self.stopwatch = Stopwatch::start(&self.gpu, stage)?,
            Command::Bookmark { bookmark, scene } => {
                export::bookmark(stage, *bookmark, *scene)?;
                (self.report)(Report::Bookmarked);
            }
            Command::Snapshot { folder, extension, scene } => {
                export::snapshot(stage, &folder, extension, &scene)?
                    .into_iter()
                    .map(Report::Notice)
                    .for_each(&self.report);
            }
            Command::Open(_)
            | Command::Watch(_)
            | Command::SetBudget(_)
            | Command::Recover(_)
            | Command::Advance(_) => {}
        }
        Ok(())
    }

    fn open(&mut self, opening: Opening) {
        match open::open(&self.gpu, &opening, self.budget, &mut self.stage) {
            Ok(mut opened) => {
                opened.status.devices_lost = self.devices_lost;
                (self.goal, self.stopwatch) = (opened.status.goal, Stopwatch::default());
                (self.report)(Report::Opened(opening, Box::new(opened)));
            }
            Err(error) => {
                let remedy = match &error {
                    EngineError::Scene(SceneError::File(error)) => error.remedy().cloned(),
                    _ => None,
                };
                (self.report)(Report::Refused { opening, message: error.to_string(), remedy });
            }
        }
    }

    fn advance(&mut self, time: f64) {
        let Some(stage) = self.stage.as_mut().filter(|_| self.goal.is_none()) else { return };
        let outcome = self
            .gpu
            .wait()
            .map_err(EngineError::from)
            .and_then(|()| stage.advance(time, self.last_slice.elapsed().clamp(SHORTEST_SLICE, LONGEST_SLICE)));
        self.last_slice = Instant::now();
        self.tell_of(outcome.map(drop), Report::Halted);
    }

    fn work_on_job(&mut self) -> Result<(), EngineError> {
        let Some(stage) = &mut self.stage else { return Ok(()) };
        let Some(goal) = self.goal else { return self.stopwatch.time_next(&self.gpu) };
        let outcome = stage.advance(goal, SEEK_SLICE);
        self.goal = self.goal.filter(|_| matches!(outcome, Ok(false)));
        self.tell_of(outcome.map(drop), Report::Halted);
        Ok(())
    }

    fn publish(&mut self, playing: bool) -> Result<(), EngineError> {
        let Some(stage) = &mut self.stage else { return Ok(()) };
        let mut status = stage.status(self.watched, !playing && self.goal.is_none())?;
        (status.goal, status.timings, status.devices_lost) =
            (self.goal, self.stopwatch.timings().to_vec(), self.devices_lost);
        (self.report)(Report::Status(Box::new(status)));
        Ok(())
    }
}
