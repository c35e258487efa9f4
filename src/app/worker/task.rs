//! The worker's loop: take every waiting command, do a slice of any long job, and report.

use std::time::Duration;

use futures_channel::mpsc::{TryRecvError, UnboundedReceiver};
use futures_util::StreamExt;
use web_time::Instant;

use super::timing::Stopwatch;
use super::{Command, CommandError, Event, Opening, Selection, Status, export, open};
use crate::app::background::give_way;
use crate::app::notices::Notice;
use crate::files::Files;
use crate::gpu::{AdapterClass, Gpu};
use crate::photograph::Photograph;
use crate::run::RunError;
use crate::scene::SceneError;
use crate::settings::Trace;
use crate::timeline::{Timeline, Watched, picture_of, score};

/// How long a seek works before it shows its progress and listens again.
const SEEK_SLICE: Duration = Duration::from_millis(120);
const SOFTWARE_PROGRESS: Duration = Duration::from_secs(2);
/// Play takes as long as drawing the last frame did, within these limits, so a slow picture cannot starve it.
const SHORTEST_SLICE: Duration = Duration::from_millis(16);
const LONGEST_SLICE: Duration = Duration::from_millis(500);
const MYSTERY_SIZE: [u32; 2] = [1024, 576];

pub struct Task {
    gpu: Gpu,
    tell: Box<dyn Fn(Event)>,
    timeline: Option<Timeline>,
    /// Where a seek is going.
    goal: Option<f64>,
    /// What to pick when it gets there, and where to go next.
    retracing: Option<(Box<Selection>, f64)>,
    is_playing: bool,
    stopwatch: Stopwatch,
    watched: Watched,
    budget: usize,
    devices_lost: u32,
    /// When the last slice of play ended.
    last_slice: Instant,
    last_status: Instant,
    /// How long the last turn of play took.
    last_turn: Duration,
}

/// Whether `later` makes `earlier` pointless. A dragged slider sends far more than a slow step can use.
fn supersedes(later: &Command, earlier: &Command) -> bool {
    use Command::{Configure, Open, Seek};
    use Opening::{Attempt, Variant};
    matches!(
        (later, earlier),
        (Configure(_), Configure(_))
            | (Seek(_), Seek(_))
            | (Open(Variant(_)), Open(Variant(_)))
            | (Open(Attempt(_)), Open(Attempt(_)))
    )
}

impl Task {
    pub fn new(gpu: Gpu, budget: usize, devices_lost: u32, tell: Box<dyn Fn(Event)>) -> Self {
        Self {
            gpu,
            tell,
            timeline: None,
            goal: None,
            retracing: None,
            is_playing: false,
            stopwatch: Stopwatch::default(),
            watched: Watched::default(),
            budget,
            devices_lost,
            last_slice: Instant::now(),
            last_status: Instant::now(),
            last_turn: LONGEST_SLICE,
        }
    }

    /// Returns when the session has gone.
    pub async fn serve(mut self, mut inbox: UnboundedReceiver<Command>) {
        loop {
            give_way().await;
            let has_job = self.goal.is_some() || self.stopwatch.is_running();
            let first = match if has_job { inbox.try_recv() } else { inbox.next().await.ok_or(TryRecvError::Closed) } {
                Ok(command) => Some(command),
                Err(TryRecvError::Empty) => None,
                Err(TryRecvError::Closed) => return,
            };
            self.take_turn(first.into_iter().chain(std::iter::from_fn(|| inbox.try_recv().ok())).collect()).await;
        }
    }

    async fn take_turn(&mut self, commands: Vec<Command>) {
        let (count, has_moved) = (commands.len(), matches!(commands.last(), Some(Command::Advance(_))));
        let started = Instant::now();
        let mut commands = commands.into_iter().peekable();
        while let Some(command) = commands.next() {
            if !commands.peek().is_some_and(|later| supersedes(later, &command)) {
                self.is_playing = match command {
                    Command::Advance(_) => true,
                    Command::Configure(_) | Command::Watch(_) | Command::SetTrails(_) => self.is_playing,
                    _ => false,
                };
                let outcome = self.carry_out(command).await;
                self.report_failure(outcome, |message| Event::Notice(Notice::error(message)));
            }
        }
        let outcome = self.work_on_job().await;
        self.report_failure(outcome, Event::Halted);
        // On the CPU each picture of a seek's progress would take longer than the steps between them.
        let is_too_soon = self.gpu.class() == AdapterClass::Software && self.last_status.elapsed() < SOFTWARE_PROGRESS;
        if self.goal.is_some() && count == 0 && is_too_soon {
            return;
        }
        let outcome = self.publish().await;
        self.last_status = Instant::now();
        self.report_failure(outcome, Event::Halted);
        (self.tell)(Event::Done(count));
        // Frames take unequal numbers of steps, and the longer ones have no time to spare.
        let took = started.elapsed();
        let is_short = has_moved && took < std::mem::replace(&mut self.last_turn, took).mul_f64(1.2);
        if let Some(timeline) = self.timeline.as_mut().filter(|_| is_short && self.is_playing) {
            let outcome = timeline.catch_up().await;
            self.report_failure(outcome.map_err(CommandError::from), Event::Halted);
        }
    }

    /// Ends any job, and says why, unless the device is lost: the window sees that for itself, and recovers.
    fn report_failure(&mut self, outcome: Result<(), CommandError>, event: impl FnOnce(String) -> Event) {
        if let Err(error) = outcome {
            (self.goal, self.is_playing) = (None, false);
            self.stopwatch.stop();
            if !self.gpu.proves_lost() {
                (self.tell)(event(error.to_string()));
            }
        }
    }

    async fn carry_out(&mut self, command: Command) -> Result<(), CommandError> {
        if matches!(
            command,
            Command::Open(_) | Command::Seek(_) | Command::Step { .. } | Command::Rest | Command::Restart
        ) {
            self.retracing = None;
        }
        let tell = &self.tell;
        match (command, &mut self.timeline) {
            (Command::Open(opening), _) => self.open(opening).await,
            (Command::Watch(watched), _) => self.watched = watched,
            (Command::SetBudget(budget), timeline) => {
                self.budget = budget;
                timeline.iter_mut().for_each(|timeline| timeline.set_budget(budget));
            }
            (Command::ReadPhotograph(path, name, placement), _) => match Photograph::read(&Files::default(), &path) {
                Ok(photograph) => tell(Event::Photograph(photograph, name, placement)),
                Err(error) => return Err(CommandError::Photograph(name, error)),
            },
            (Command::DrawMystery(seed, hidden), _) => {
                tell(Event::Mystery(seed, picture_of(&self.gpu, &hidden, MYSTERY_SIZE).await?.tinted()));
            }
            (Command::Score(seed, attempts), _) => {
                let [attempt, hidden] = *attempts;
                let score = score(&self.gpu, &attempt, &hidden).await?;
                tell(Event::Scored(seed, Box::new(attempt), score));
            }
            (Command::Recover(gpu), timeline) => {
                (self.gpu, self.goal) = (gpu, None);
                self.devices_lost += 1;
                if let Some(timeline) = timeline {
                    timeline.recover(&self.gpu).await?;
                }
            }
            // The rest need a scene to be open.
            (_, None) => {}
            (Command::Advance(time), Some(_)) => {
                let outcome = self.play_to(time).await;
                self.report_failure(outcome, Event::Halted);
            }
            (Command::Seek(time), Some(timeline)) => self.goal = Some(timeline.rewind_for(time).await?),
            (Command::Step { forward }, Some(timeline)) => {
                self.goal = Some(timeline.rewind_for(timeline.neighbor(forward)).await?);
            }
            (Command::SetTrails(length), Some(timeline)) => timeline.set_trails(length),
            (Command::Rest, Some(_)) => self.goal = None,
            (Command::Restart, Some(timeline)) => {
                self.goal = None;
                timeline.restart().await?;
            }
            (Command::Configure(settings), Some(timeline)) => {
                timeline.configure(settings).await?.into_iter().map(Notice::note).map(Event::Notice).for_each(tell);
            }
            (Command::Throw(projectile), Some(timeline)) => timeline.throw(&projectile).await?,
            (Command::Select(selection), Some(timeline)) => {
                let rows = selection.rows(timeline).await?;
                tell(Event::Selected(rows, Some(Box::new(Trace { time: timeline.clock, ..selection.trace }))));
            }
            (Command::Retrace(selection, then), Some(timeline)) => {
                self.goal = Some(timeline.rewind_for(selection.trace.time).await?);
                self.retracing = Some((selection, then));
            }
            (Command::Measure(probe), Some(timeline)) => {
                tell(Event::Measured(probe.measure(timeline).await?.map(Box::new)))
            }
            (Command::TimeSolvers, Some(timeline)) => {
                self.stopwatch = Stopwatch::start(&self.gpu, timeline.first()).await?
            }
            (Command::Bookmark { bookmark, scene, seen, photograph }, Some(timeline)) => {
                export::bookmark(timeline, *bookmark, *scene, *seen, photograph.as_deref()).await?;
                tell(Event::Bookmarked);
            }
            (Command::Snapshot { folder, extension, scene }, Some(timeline)) => {
                let notices = export::snapshot(timeline, &folder, extension, *scene).await?;
                notices.into_iter().map(Event::Notice).for_each(tell);
            }
        }
        Ok(())
    }

    async fn open(&mut self, opening: Opening) {
        match open::open(&self.gpu, &opening, self.budget, &mut self.timeline).await {
            Ok(mut opened) => {
                opened.status.devices_lost = self.devices_lost;
                (self.goal, self.stopwatch) = (opened.status.goal, Stopwatch::default());
                (self.tell)(Event::Opened(opening, Box::new(opened)));
            }
            Err(error) => {
                let remedy = match &error {
                    CommandError::Run(RunError::Scene(SceneError::File(error))) => error.remedy().cloned(),
                    _ => None,
                };
                (self.tell)(Event::Refused { opening, message: error.to_string(), remedy });
            }
        }
    }

    async fn play_to(&mut self, time: f64) -> Result<(), CommandError> {
        let Some(timeline) = self.timeline.as_mut().filter(|_| self.goal.is_none()) else { return Ok(()) };
        // The slice is for steps, and not for the last picture. In a page this wait would itself take a part of a frame.
        if !crate::app::IS_PAGE || self.gpu.class() == AdapterClass::Software {
            self.gpu.idle().await?;
        }
        let outcome = timeline.play(time, self.last_slice.elapsed().clamp(SHORTEST_SLICE, LONGEST_SLICE)).await;
        self.last_slice = Instant::now();
        Ok(outcome?)
    }

    async fn work_on_job(&mut self) -> Result<(), CommandError> {
        let Some(timeline) = &mut self.timeline else { return Ok(()) };
        let Some(goal) = self.goal else { return Ok(self.stopwatch.time_next(&self.gpu).await?) };
        if timeline.advance(goal, SEEK_SLICE).await? {
            self.goal = None;
            if let Some((selection, then)) = self.retracing.take() {
                (self.tell)(Event::Selected(selection.rows(timeline).await?, None));
                self.goal = Some(timeline.rewind_for(then).await?);
            }
        }
        Ok(())
    }

    async fn publish(&mut self) -> Result<(), CommandError> {
        let Some(timeline) = &mut self.timeline else { return Ok(()) };
        (self.tell)(Event::Status(Box::new(Status {
            timeline: timeline.status(self.watched, !self.is_playing && self.goal.is_none()).await?,
            goal: self.goal,
            timings: self.stopwatch.timings().to_vec(),
            devices_lost: self.devices_lost,
        })));
        Ok(())
    }
}
