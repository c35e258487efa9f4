//! The film editor, as a film maker uses it.

use std::path::Path;

use egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;
use glam::DVec2;

use super::{CLUSTERS, Home, Window};
use crate::app::action::{Action, CameraMove, Export, FilmAction, FilmFormat, FilmOrder, Lasso};
use crate::app::session::{Session, Studio};
use crate::render::{Encoding, PictureFormat, Renderer};
use crate::scene::Projectile;
use crate::settings::{Easing, FilmSettings, Projection, Track};

const SHORT: &str = "[film]\nseconds = 4\nuntil = 0.4\nfps = 5\nsize = [64, 36]\nclock = false\nscale_bar = false";

impl Session {
    fn studio(&self) -> &Studio {
        self.seen().studio.as_ref().unwrap()
    }

    /// Acts, and lets the bodies catch up with the playhead.
    fn direct(&mut self, action: FilmAction) {
        self.act(Action::Film(action));
        for _ in 0..3 {
            self.finish_frame();
            self.settle();
        }
    }

    fn film(&self) -> FilmSettings {
        self.seen().scene.film.clone()
    }

    fn seconds_of(&self, track: Track) -> Vec<f64> {
        self.film().keys(track).map(|key| key.second).collect()
    }

    fn render(&mut self, order: FilmOrder) -> std::path::PathBuf {
        self.act(Action::Save(Export::Film(order)));
        self.run_until(|session| session.captures.is_empty());
        assert_eq!(self.errors(), [""; 0]);
        self.films.last().unwrap().output.path.clone()
    }

    /// What the editor has in its frame, at the film's size.
    fn previewed(&self) -> Vec<u8> {
        let (shown, size) = (self.seen(), self.seen().film_size());
        let mut renderer = Renderer::new(&self.gpu, shown.first().subject.clone()).unwrap();
        renderer.highlight(shown.traced_in(0));
        let (format, camera) =
            (PictureFormat { size, supersample: 1, encoding: Encoding::EightBits }, shown.camera_for(0, size));
        let pixels: Vec<[u8; 4]> = pollster::block_on(renderer.read(&shown.shot(0, &camera), format)).unwrap();
        pixels.iter().flat_map(|pixel| &pixel[..3]).copied().collect()
    }
}

fn pixels(path: &Path) -> Vec<u8> {
    let mut reader = png::Decoder::new(std::io::Cursor::new(std::fs::read(path).unwrap())).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut bytes).unwrap();
    bytes
}

fn editor() -> Window {
    let mut window =
        Window::open([1280.0, 720.0], |home| super::start(&home.write("a.toml", &format!("{CLUSTERS}{SHORT}")), &[]));
    window.click("Make a film");
    window
}

impl Window {
    fn middle_of(&self, label: &str) -> [f32; 2] {
        self.get_by_label(label).rect().center().into()
    }

    fn undo(&mut self, modifiers: Modifiers) {
        self.key_press_modifiers(Modifiers::COMMAND | modifiers, Key::Z);
        self.settle();
    }
}

#[test]
fn keyframes_are_added_posed_dragged_eased_copied_and_deleted_and_each_is_undone() {
    let mut window = editor();
    let mut films = vec![window.session().film()];
    let mut step = |window: &mut Window, act: &dyn Fn(&mut Window)| {
        act(window);
        films.push(window.session().film());
    };
    step(&mut window, &|window| window.press(Key::K));
    window.enter("Second", "2");
    step(&mut window, &|window| window.drag(&[[400.0, 250.0], [420.0, 250.0], [460.0, 250.0], [500.0, 250.0]]));
    let turned = window.session().seen().camera.azimuth;
    assert!(turned < -15.0 && window.session().seconds_of(Track::Camera) == [0.0, 2.0], "{turned}");

    let ([start, _], [x, y]) = (window.middle_of("Camera keyframe at 0 s"), window.middle_of("Camera keyframe at 2 s"));
    step(&mut window, &|window| window.drag(&[[x, y], [x + 30.0, y], [x + 0.5 * (x - start), y]]));
    assert_eq!((window.session().seconds_of(Track::Camera), window.session().studio().second), (vec![0.0, 3.0], 3.0));
    step(&mut window, &|window| window.click("linear"));
    assert_eq!(window.session().film().key_at(Track::Camera, 3.0).unwrap().easing, Some(Easing::Linear));
    window.click("Copy");
    window.enter("Second", "1");
    assert!((window.session().seen().camera.azimuth - turned / 3.0).abs() < 1e-9);
    step(&mut window, &|window| window.click("Paste"));
    assert_eq!(window.session().seen().camera.azimuth, turned);
    window.click("Camera keyframe at 3 s");
    assert!((window.session().seen().status.clock - 0.3).abs() < 1e-9);
    step(&mut window, &|window| window.press(Key::Delete));
    assert_eq!(window.session().seconds_of(Track::Camera), [0.0, 1.0]);

    for film in films.iter().rev().skip(1) {
        window.undo(Modifiers::NONE);
        assert_eq!(&window.session().film(), film);
    }
    assert!(!window.session().seen().edits.can_undo());
    for film in &films[1..] {
        window.undo(Modifiers::SHIFT);
        assert_eq!(&window.session().film(), film);
    }
}

#[test]
fn a_look_changes_throughout_until_it_is_keyed_and_then_fades() {
    let mut window = editor();
    window.click("Look");
    window.enter("Bloom", "0.2");
    assert!(window.session().seen().scene.look.bloom == 0.2 && window.session().film().keyframes.is_empty());
    for second in ["1", "3"] {
        window.enter("Second", second);
        window.click("Add a look keyframe");
    }
    window.enter("Bloom", "0.4");
    window.enter("Saturation", "0");
    let mut at = |second| {
        window.enter("Second", second);
        let look = window.session().seen().look().clone();
        [look.bloom, look.saturation].map(|value| (value * 1e9).round() / 1e9)
    };
    assert_eq!(["0.6", "2", "4"].map(&mut at), [[0.2, 1.0], [0.3, 0.5], [0.4, 0.0]]);
}

#[test]
fn a_caption_is_typed_placed_and_dragged_along_its_track() {
    let mut window = editor();
    window.click("Add a caption");
    window.get_by_label("Words").focus();
    window.run_steps(2);
    window.key_press_modifiers(Modifiers::COMMAND, Key::A);
    for letter in ["T", "wo"] {
        window.event(egui::Event::Text(letter.into()));
        window.settle();
    }
    window.enter("To", "2");
    let [x, y] = window.middle_of("Picture");
    window.drag(&[[x + 50.0, y + 50.0], [x + 20.0, y], [x, y]]);
    let clip = window.get_by_label("Caption 1").rect();
    let ([x, y], second) = (<[f32; 2]>::from(clip.center()), 0.5 * clip.width());
    window.drag(&[[x, y], [x + 30.0, y], [x + second, y]]);
    let caption = window.session().film().captions.remove(0);
    assert_eq!((caption.text.as_str(), caption.from, caption.to), ("Two", 1.0, 3.0));
    assert!(DVec2::from(caption.place.unwrap()).abs_diff_eq(DVec2::splat(0.5), 0.005), "{caption:?}");
    window.click("Save SRT");
    assert!(
        std::fs::read_to_string(&window.home.captures()[0]).unwrap().contains("00:00:01,000 --> 00:00:03,000\nTwo")
    );
    (0..4).for_each(|_| window.click("Undo"));
    assert_eq!(window.session().film().captions[0].text, "A new caption", "a spell of typing is one step");
}

#[test]
fn it_warns_of_a_frozen_end_and_of_a_lost_subject_and_has_presets() {
    let mut window = editor();
    window.click("Time");
    for (second, time) in [("2", "0.1"), ("4", "0.1")] {
        assert!(!window.shows("ends frozen"));
        window.enter("Second", second);
        window.enter("Simulated", time);
    }
    assert!(window.shows("The film ends frozen: nothing moves after 2 s") && !window.shows("out of frame"));
    window.session().act(Action::Camera(CameraMove::Pan(DVec2::X * 5.0)));
    window.settle();
    assert!(window.shows("out of frame at 0 s"));

    window.click("Render");
    for (preset, size, projection) in
        [("Dome", [4096; 2], Projection::Fisheye), ("Vertical", [1080, 1920], Projection::Perspective)]
    {
        window.click(preset);
        assert_eq!(
            (window.session().seen().film_size(), window.session().seen().camera.projection),
            (size, projection)
        );
    }
    let [across, down] = window.session().pictures.size().map(f64::from);
    assert!((across / down - 9.0 / 16.0).abs() < 0.01);
    window.click("Poster");
    assert!(window.shows("42 × 59.4 cm"));
}

#[test]
fn the_film_is_what_was_done_and_its_frames_are_those_of_the_preview() {
    let home = Home::new();
    let mut session = home.session(&format!("{CLUSTERS}{SHORT}"));
    session.act(Action::Seek(0.1));
    session.apply(Action::Throw(Projectile { mass: 2.0, position: glam::DVec3::Y, ..Projectile::default() }));
    session.act(Action::Play(false));
    session.change(|settings| settings.softening = 0.2);
    session.act(Action::Seek(0.3));
    let outline = [[32.0, 0.0], [64.0, 0.0], [64.0, 36.0], [32.0, 36.0]].map(DVec2::from).into();
    session.act(Action::Select(Lasso { run: 0, outline, size: [64, 36] }));
    session.direct(FilmAction::Open(true));
    // The thrown mass has a name, and `previewed` has no words.
    let mut look = session.seen().look().clone();
    look.names = false;
    session.act(Action::Look(Box::new(look)));
    session.direct(FilmAction::AddKey(Track::Camera));
    for (second, time) in [(2.0, 0.4), (4.0, 0.05)] {
        session.direct(FilmAction::GoTo(second));
        session.direct(FilmAction::SetTime(time));
        session.act(Action::Camera(CameraMove::Orbit(DVec2::new(40.0, -20.0))));
    }
    // Another count finds the stars again, and keeps the throw.
    session.act(Action::SetBodies(500));
    session.direct(FilmAction::GoTo(0.0));
    assert!((220..280).contains(&session.seen().traced.len()) && !session.seen().status.events.is_empty());

    let frames = session.render(FilmOrder::new(FilmFormat::Frames));
    for number in [18, 0, 7, 13] {
        session.direct(FilmAction::GoTo(f64::from(number) / 5.0));
        assert!(
            session.previewed() == pixels(&frames.with_file_name(format!("frame_{number:04}.png"))),
            "frame {number}"
        );
    }
    assert!(pixels(&session.render(FilmOrder::new(FilmFormat::Still))) == session.previewed());
    assert_eq!(session.films[0].command, "holmberg render clusters-001.png.toml --out clusters-001.png --second 2.6");

    // The scene beside the film has it all.
    let seen = session.previewed();
    session.act(Action::open_path(&frames.with_file_name("scene.toml")));
    session.act(Action::Decide(crate::app::action::Decision::Drop));
    session.direct(FilmAction::Open(true));
    session.direct(FilmAction::GoTo(2.6));
    assert!(session.previewed() == seen);
}

#[test]
fn it_plays_to_its_end_and_a_stopped_render_is_resumed() {
    let home = Home::new();
    let mut session = home.session(&format!("{CLUSTERS}{}", SHORT.replace("seconds = 4", "seconds = 0.5")));
    session.direct(FilmAction::Open(true));
    session.act(Action::Play(true));
    session.run_until(|session| !session.playing && session.seen().status.clock == 0.4);
    assert_eq!(session.studio().second, 0.5);

    session.act(Action::SetFilm(Box::new(FilmSettings { seconds: Some(80.0), ..session.film() })));
    let order = FilmOrder { bodies: Some(400), ..FilmOrder::new(FilmFormat::Gif) };
    session.act(Action::Save(Export::Film(order)));
    session.run_until(|session| session.captures[0].fraction() > 0.02);
    let path = session.captures[0].path.clone();
    session.act(Action::CancelCapture(path.clone()));
    session.run_until(|session| session.captures.is_empty());
    assert!(session.films[0].is_unfinished());
    session.act(Action::Film(FilmAction::Resume(path.clone())));
    session.run_until(|session| session.captures.is_empty());
    assert!(!session.films[0].is_unfinished() && session.errors().is_empty());
    assert!(std::fs::read(&path).unwrap() == std::fs::read(session.render(order)).unwrap());
    assert!(std::fs::read_to_string(path.with_added_extension("toml")).unwrap().contains("bodies = 400"));
}
