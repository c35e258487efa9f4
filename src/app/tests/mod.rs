//! The window without a desktop: the session by its actions, and the panels through egui_kittest.

mod atoms;
mod classes;
mod faults;
mod layout;
mod lessons;
mod matching;
mod measuring;
mod panels;
mod reports;
mod scenes;
mod sharing;
mod soak;
mod stored;
mod studio;
mod timeline;
mod unsaved;

use std::ops::{Deref, DerefMut};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};

use super::action::Action;
use super::session::{Session, Shown};
use super::store::Folders;
use super::{App, Input, Start, Tone};
use crate::gpu::Gpu;
use crate::scene::Overrides;
use crate::settings::{Keyframe, SimulationSettings, Track};

/// Two small clusters, which are quick to step and to draw.
const CLUSTERS: &str = r#"
version = 1
title = "Clusters"
units = "nbody"
bodies = 300
time_per_second = 0.5

[simulation]
softening = 0.05
dt = 0.01

[[sphere]]
name = "West"
model = "plummer"
mass = 0.5
scale_radius = 0.3
position = [-2, 0, 0]

[[sphere]]
name = "East"
model = "plummer"
mass = 0.5
scale_radius = 0.3
position = [2, 0, 0]

[look]
style = "points"

[camera]
view = "z"
width = 12
"#;

fn start(name: &str, assignments: &[&str]) -> Start {
    let assignments = assignments.iter().map(|text| text.parse().unwrap()).collect();
    let input = Input { name: name.into(), overrides: Overrides { assignments, ..Overrides::default() } };
    Start { input, scene: None, echo: |_| {} }
}

/// A folder for the scene, the preferences, the bookmarks and the captures.
struct Home(tempfile::TempDir);

impl Home {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn folders(&self) -> Folders {
        Folders::under(self.0.path())
    }

    /// Returns the file's path.
    fn write(&self, name: &str, text: &str) -> String {
        let path = self.0.path().join(name);
        // Writing the same text again would make a session that has it open reload.
        if std::fs::read_to_string(&path).ok().as_deref() != Some(text) {
            std::fs::write(&path, text).unwrap();
        }
        path.to_string_lossy().into_owned()
    }

    fn captures(&self) -> Vec<PathBuf> {
        let mut paths: Vec<_> =
            std::fs::read_dir(self.folders().captures).unwrap().map(|it| it.unwrap().path()).collect();
        paths.sort();
        paths
    }

    /// A session that is paused at the start of its input.
    fn session_on(&self, gpu: &Gpu, start: Start) -> Session {
        let mut session = Session::new(gpu, self.folders(), start, Arc::new(|| {}));
        session.apply(Action::Resize([64, 36]));
        session.settle();
        session.act(Action::Play(false));
        session
    }

    fn session(&self, scene: &str) -> Session {
        self.session_on(&crate::testing::gpu(), start(&self.write("scene.toml", scene), &[]))
    }
}

impl Session {
    /// Waits for the worker to finish what it has been asked, and lets no time pass in the run.
    fn settle(&mut self) {
        while self.is_busy() {
            assert!(self.hear(Duration::from_secs(120)), "the worker has stopped answering");
        }
        self.listen();
    }

    fn act(&mut self, action: Action) {
        self.apply(action);
        self.settle();
    }

    /// Runs frames until `done`, as a window would.
    fn run_until(&mut self, done: impl Fn(&Session) -> bool) {
        let started = Instant::now();
        while !done(self) {
            assert!(started.elapsed() < Duration::from_secs(120), "it never happened; {:?}", self.told());
            self.finish_frame();
            self.hear(Duration::from_millis(20));
            self.settle();
        }
    }

    fn seen(&self) -> &Shown {
        self.shown.as_ref().unwrap_or_else(|| panic!("no scene is open: {:?}", self.told()))
    }

    fn change(&mut self, edit: impl FnOnce(&mut SimulationSettings)) {
        let mut settings = self.seen().scene.simulation.clone();
        edit(&mut settings);
        self.act(Action::Configure(settings));
    }

    /// Without opening the editor, and so without moving the clock.
    fn add_keyframe(&mut self, second: f64) {
        let mut film = self.seen().scene.film.clone();
        film.put_key(Track::Time, Keyframe { time: Some(self.seen().status.clock), ..Keyframe::at(second) });
        self.act(Action::SetFilm(Box::new(film)));
    }

    /// The exact positions and velocities that a run's picture is drawn from.
    fn bits(&self, run: usize) -> Vec<u32> {
        let buffers = &self.seen().status.runs[run].buffers;
        let read = |buffer| pollster::block_on(self.gpu.read::<u32>(buffer, 4 * buffers.count as usize)).unwrap();
        [read(&buffers.positions), read(&buffers.velocities)].concat()
    }

    /// The first run's state with every digit, in whichever precision it has.
    fn state(&mut self) -> String {
        self.act(Action::Save(super::action::Export::Snapshot("csv")));
        std::fs::read_to_string(self.told().last().unwrap().strip_prefix("Saved ").unwrap()).unwrap()
    }

    fn told(&self) -> Vec<&str> {
        self.notices.all().iter().map(|posted| posted.notice.text.as_str()).collect()
    }

    fn errors(&self) -> Vec<&str> {
        let showing =
            self.notices.all().iter().filter(|posted| posted.is_showing() && posted.notice.tone == Tone::Error);
        showing.map(|posted| posted.notice.text.as_str()).collect()
    }
}

/// The whole app in a window that is never drawn.
struct Window {
    harness: Harness<'static, Option<App>>,
    home: Home,
}

impl Window {
    fn open(size: [f32; 2], start: impl FnOnce(&Home) -> Start) -> Self {
        let home = Home::new();
        let show = |ui: &mut egui::Ui, app: &mut Option<App>| {
            // kittest puts a margin round its `Ui`, which a real window does not have.
            let whole = egui::UiBuilder::new().max_rect(ui.ctx().content_rect());
            let mut ui = egui::Ui::new(ui.ctx().clone(), egui::Id::unique("window"), whole);
            app.iter_mut().for_each(|app| app.show(&mut ui, Default::default()));
        };
        let mut harness = Harness::builder().with_size(size).with_step_dt(0.05).build_ui_state(show, None);
        let mut app = App::new(&harness.ctx, &crate::testing::gpu(), home.folders(), start(&home));
        app.panels.workspace.dialog.plain = true;
        app.session.pictures.largest_side = 64;
        app.session.settle();
        app.session.act(Action::Play(false));
        *harness.state_mut() = Some(app);
        let mut window = Self { harness, home };
        window.settle();
        window
    }

    fn on_clusters() -> Self {
        Self::open([1280.0, 720.0], |home| start(&home.write("scene.toml", CLUSTERS), &[]))
    }

    fn session(&mut self) -> &mut Session {
        &mut self.harness.state_mut().as_mut().unwrap().session
    }

    fn settings(&mut self) -> SimulationSettings {
        self.session().seen().stepping().unwrap().settings.clone()
    }

    /// Runs enough frames for an event, its action and the worker's answer.
    fn settle(&mut self) {
        for _ in 0..4 {
            self.harness.step();
            self.session().settle();
        }
    }

    /// Clicks a button, wherever it has been scrolled to.
    fn click(&mut self, label: &str) {
        self.harness.get_all_by_label(label).last().unwrap().click_accesskit();
        self.settle();
    }

    fn press(&mut self, key: egui::Key) {
        self.harness.key_press(key);
        self.settle();
    }

    fn enter(&mut self, field: &str, text: &str) {
        let is_field = |node: &egui_kittest::Node| {
            matches!(node.accesskit_node().role(), egui::Role::TextInput | egui::Role::MultilineTextInput)
        };
        self.harness.get_all_by_label(field).find(is_field).expect(field).focus();
        self.harness.run_steps(2);
        self.harness.key_press_modifiers(egui::Modifiers::COMMAND, egui::Key::A);
        self.harness.key_press(egui::Key::Backspace);
        self.harness.event(egui::Event::Text(text.into()));
        self.press(egui::Key::Enter);
    }

    fn drag(&mut self, path: &[[f32; 2]]) {
        self.harness.hover_at(path[0].into());
        self.harness.drag_at(path[0].into());
        path[1..].iter().for_each(|&point| self.harness.hover_at(point.into()));
        self.harness.drop_at(path[path.len() - 1].into());
        self.settle();
    }

    /// Waits for every picture that has been asked for.
    fn finish_captures(&mut self) {
        self.settle();
        self.session().run_until(|session| session.captures.is_empty());
        self.settle();
    }

    fn shows(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }
}

impl Deref for Window {
    type Target = Harness<'static, Option<App>>;

    fn deref(&self) -> &Self::Target {
        &self.harness
    }
}

impl DerefMut for Window {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.harness
    }
}
