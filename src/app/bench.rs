//! Times the window's own loop, with its worker, history, plots, renderer and panels, against a texture at 60 Hz.

use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use pollster::FutureExt;
use serde::Serialize;

use super::action::Action;
use super::painter::Painter;
use super::picture::blank_texture;
use super::session::Shown;
use super::store::Folders;
use super::{App, Input, Start, Tone, WindowError};
use crate::bodies::quantile;
use crate::gpu::{AdapterClass, Gpu};
use crate::scene::Scene;
use crate::units::Dimension;

const SIZE: [u32; 2] = [1920, 1080];
const REFRESH: Duration = Duration::from_nanos(1_000_000_000 / 60);
/// Each lasts for at least this long and this many pictures.
const WARM_UP: (Duration, usize) = (Duration::from_millis(1500), 3);
const TIMED: (Duration, usize) = (Duration::from_secs(10), 5);
const BETWEEN_MOVES: (Duration, usize) = (Duration::from_millis(200), 1);
const SLIDER_MOVES: u32 = 9;

#[derive(Clone, Debug, Serialize)]
pub struct WindowTiming {
    pub bodies: usize,
    /// From one picture of a new moment to the next.
    pub median_frame_ms: f64,
    pub p99_frame_ms: f64,
    /// The simulated time that a second showed, and what the scene asks for.
    pub myr_per_second: f64,
    pub full_myr_per_second: f64,
    /// From a move of the softening slider to the finished frame that shows the run with it.
    pub median_slider_ms: f64,
    pub longest_slider_ms: f64,
    /// Taken while the frames were timed, and still kept.
    pub checkpoints: usize,
    pub plotted_samples: usize,
}

pub fn usual_window_bodies(class: AdapterClass) -> usize {
    match class {
        AdapterClass::Software => 16_384,
        AdapterClass::Integrated => 100_000,
        AdapterClass::Discrete => 4_000_000,
    }
}

struct Offscreen {
    app: App,
    context: egui::Context,
    painter: Painter,
    target: wgpu::Texture,
    repaints: Receiver<()>,
    opened: Instant,
    /// The soonest that the screen takes another frame.
    next_refresh: Instant,
}

impl Offscreen {
    fn open(gpu: &Gpu, scene: Scene, folders: Folders) -> Result<Self, WindowError> {
        let (context, (wake, repaints)) = (egui::Context::default(), channel());
        // Animations ask for later frames, which would add no pictures.
        context.set_request_repaint_callback(move |request| {
            (request.delay < REFRESH).then(|| wake.send(()));
        });
        let input = Input { name: scene.title.clone(), ..Input::default() };
        let mut app = App::new(&context, gpu, folders, Start { input, scene: Some(scene), echo: |_| {} });
        app.session.preferences.adaptive_resolution = false;
        let target = gpu.checked(|_| blank_texture(gpu, SIZE))?;
        let (painter, now) = (Painter::new(gpu, target.format())?, Instant::now());
        Ok(Self { app, context, painter, target, repaints, opened: now, next_refresh: now })
    }

    /// Waits until a frame is wanted and the screen can take it, and then until that frame is finished.
    fn frame(&mut self) -> Result<(), WindowError> {
        self.repaints.recv_timeout(6 * REFRESH).unwrap_or_default();
        self.next_refresh = self.next_refresh.max(Instant::now());
        std::thread::sleep(self.next_refresh.saturating_duration_since(Instant::now()));
        self.repaints.try_iter().for_each(drop);

        let screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, SIZE.map(|side| side as f32).into()));
        let input =
            egui::RawInput { screen_rect, time: Some(self.opened.elapsed().as_secs_f64()), ..Default::default() };
        let mut output = self.context.run_ui(input, |ui| self.app.show(ui, self.painter.picture_ids));
        let shapes = self.context.tessellate(output.shapes, output.pixels_per_point);
        self.painter.prepare(&mut output.textures_delta, self.app.session.pictures.textures());
        self.painter.draw(&self.target, &shapes, output.pixels_per_point);
        self.painter.finish(&mut output.textures_delta);
        self.app.session.gpu.idle().block_on()?;
        self.next_refresh += REFRESH;
        match self
            .app
            .session
            .notices
            .all()
            .iter()
            .map(|posted| &posted.notice)
            .find(|notice| notice.tone == Tone::Error)
        {
            Some(error) => Err(WindowError::Stopped(error.text.clone())),
            None => Ok(()),
        }
    }

    fn shown(&self) -> Result<&Shown, WindowError> {
        self.app.session.shown.as_ref().ok_or_else(|| WindowError::Stopped("no scene is open".into()))
    }

    /// Plays on, and gives the milliseconds between the pictures of new moments.
    fn play(&mut self, (length, fewest): (Duration, usize)) -> Result<Vec<f64>, WindowError> {
        let (started, mut times) = (Instant::now(), Vec::new());
        let mut last = (started, self.shown()?.status.clock);
        while started.elapsed() < length || times.len() < fewest {
            self.frame()?;
            let now = (Instant::now(), self.shown()?.status.clock);
            if now.1 != last.1 {
                times.push(1e3 * (now.0 - std::mem::replace(&mut last, now).0).as_secs_f64());
            }
        }
        Ok(times)
    }

    /// Moves the softening slider, `phase` of the way from one frame's start to the next. Gives the milliseconds to show it.
    fn move_slider(&mut self, scale: f64, phase: f64) -> Result<f64, WindowError> {
        let moved = self.next_refresh - REFRESH.mul_f64(1.0 - phase);
        let mut settings = self.shown()?.scene.simulation.clone();
        settings.softening_scale = scale;
        // The panel learns of it as the next frame starts.
        std::thread::sleep(self.next_refresh.saturating_duration_since(Instant::now()));
        self.app.session.apply(Action::Configure(settings.clone()));
        self.context.request_repaint();
        while self.shown()?.stepping().is_none_or(|stepping| stepping.settings != settings) {
            self.frame()?;
        }
        Ok(1e3 * moved.elapsed().as_secs_f64())
    }
}

/// Plays `scene`, which is in galactic units, with its energies plotted.
pub fn time_window(gpu: &Gpu, scene: Scene) -> Result<WindowTiming, WindowError> {
    let home = tempfile::tempdir().map_err(|error| WindowError::Stopped(format!("no temporary folder: {error}")))?;
    let myr = scene.units.parse("1 Myr", Dimension::Time).map_or(1.0, f64::recip);
    let mut window = Offscreen::open(gpu, scene, Folders::under(home.path()))?;
    while window.app.session.shown.is_none() {
        window.frame()?;
    }
    window.frame()?;
    window.app.panels.workspace.toggle_plot();
    window.play(WARM_UP)?;

    let (started, from) = (Instant::now(), window.shown()?.status.clock);
    let mut frames = window.play(TIMED)?;
    let shown = window.shown()?;
    let myr_per_second = myr * (shown.status.clock - from) / started.elapsed().as_secs_f64();
    let (bodies, full_myr_per_second) = (shown.first().bodies.len(), myr * shown.status.pace);
    let checkpoints = shown.status.checkpoints.iter().filter(|&&time| time > from).count();
    let plotted_samples = shown.first().measured.samples.iter().filter(|sample| sample.time > from).count();

    let mut delays = Vec::new();
    for turn in (0..SLIDER_MOVES).map(f64::from) {
        delays.push(window.move_slider(1.02 + 0.02 * turn, (turn + 0.5) / f64::from(SLIDER_MOVES))?);
        window.play(BETWEEN_MOVES)?;
    }
    Ok(WindowTiming {
        bodies,
        median_frame_ms: quantile(&mut frames, 0.5),
        p99_frame_ms: quantile(&mut frames, 0.99),
        myr_per_second,
        full_myr_per_second,
        median_slider_ms: quantile(&mut delays, 0.5),
        longest_slider_ms: quantile(&mut delays, 1.0),
        checkpoints,
        plotted_samples,
    })
}
