//! The window drops no work without asking, and brings back all of a bookmark.

use egui::{Key, Modifiers};

use super::{CLUSTERS, Home, Window, start};
use crate::app::action::Lasso;
use crate::app::action::{Action, Decision, Export, FilmFormat, FilmOrder};
use crate::settings::Plot;

const LESSON: &str = "\n[lesson]\nquestion = 'Why?'\nplot = 'energies'\npages = [{ text = 'One' }, { text = 'Two' }]\n";

fn command(window: &mut Window, key: Key) {
    window.key_press_modifiers(Modifiers::COMMAND, key);
    window.settle();
}

#[test]
fn keyframes_are_asked_about_and_ctrl_s_saves_them_in_place() {
    let mut window = Window::on_clusters();
    window.session().act(Action::Seek(0.1));
    window.session().add_keyframe(2.0);
    command(&mut window, Key::Q);
    assert!(window.shows("keyframes or settings have not been saved") && !window.session().is_over);
    window.click("Cancel");
    window.session().act(Action::Open("kepler".into()));
    assert!(window.session().pending.is_some() && window.session().seen().scene.title == "Clusters");
    window.settle();
    window.click("Cancel");

    command(&mut window, Key::S);
    let text = std::fs::read_to_string(window.home.0.path().join("scene.toml")).unwrap();
    assert!(text.starts_with(CLUSTERS) && text.contains("second = 2.0"), "{text}");
    command(&mut window, Key::Q);
    assert!(window.session().is_over && window.session().seen().status.clock == 0.1);
}

#[test]
fn an_edit_to_the_file_and_keyframes_in_the_window_both_survive() {
    let home = Home::new();
    let mut session = home.session(CLUSTERS);
    session.add_keyframe(2.0);
    home.write("scene.toml", &CLUSTERS.replace("Clusters", "Edited title"));
    session.run_until(|session| session.pending.is_some());
    session.act(Action::Decide(Decision::SaveFirst));
    assert_eq!((session.seen().scene.title.as_str(), session.seen().scene.film.keyframes.len()), ("Edited title", 1));
}

#[test]
fn a_film_in_progress_is_asked_about() {
    let home = Home::new();
    let mut session = home.session(&format!("{CLUSTERS}\n[film]\nseconds = 9000\nsize = [64, 36]"));
    session.act(Action::Save(Export::Film(FilmOrder::new(FilmFormat::Gif))));
    session.act(Action::Quit);
    assert!(!session.is_over && session.pending.as_ref().unwrap().losses[0].starts_with("Making clusters-001.gif"));
    session.act(Action::Decide(Decision::Drop));
    assert!(session.is_over);
}

#[test]
fn a_teachers_lesson_is_fitted_to_a_slow_gpu_and_saved_with_its_own_count() {
    let home = Home::new();
    let text =
        CLUSTERS.replace("bodies = 300", "bodies = 1_000_000").replace("= 0.5\n\n[sim", "= 1e6\n\n[sim") + LESSON;
    let mut session = home.session(&text);
    assert_eq!(session.seen().scene.body_count(), 5000);
    session.change(|settings| settings.softening = 0.1);
    session.act(Action::SaveScene);
    session.act(Action::SaveSceneCopy);
    assert_eq!(
        std::fs::read_to_string(home.0.path().join("scene.toml")).unwrap(),
        text.replace("softening = 0.05", "softening = 0.1")
    );
    assert!(std::fs::read_to_string(&home.captures()[0]).unwrap().contains("bodies = 1000000"));
}

#[test]
fn a_bookmark_brings_back_its_plot_its_traced_stars_and_its_page() {
    let mut window =
        Window::open([1280.0, 720.0], |home| start(&home.write("scene.toml", &(CLUSTERS.to_owned() + LESSON)), &[]));
    window.press(Key::PageDown);
    window.session().act(Action::Seek(0.3));
    let outline = [[0.0, 0.0], [32.0, 0.0], [32.0, 36.0], [0.0, 36.0]].map(Into::into).to_vec();
    window.session().act(Action::Select(Lasso { run: 0, outline, size: [64, 36] }));
    window.state_mut().as_mut().unwrap().panels.workspace.plot = Some(Plot::Separation);
    window.press(Key::M);
    let seen = |window: &mut Window| {
        (window.session().seen().traced.clone(), window.session().seen().charts(Plot::Separation))
    };
    let before = seen(&mut window);
    assert!(before.0.len() > 100 && before.1[0].curves[0].points.len() > 1);

    window.session().act(Action::Open("kepler".into()));
    window.settle();
    window.state_mut().as_mut().unwrap().panels.workspace.plot = Some(Plot::VirialRatio);
    window.session().act(Action::GoToBookmark(0));
    window.settle();
    assert!(seen(&mut window) == before && window.shows("2 of 2") && window.shows("Separation plot"));
}

#[test]
fn an_error_leaves_with_the_next_thing_that_works() {
    let home = Home::new();
    let mut session = home.session(CLUSTERS);
    session.act(Action::SetSpeed(0.0));
    session.act(Action::Resize([32, 32]));
    assert_eq!(session.errors().len(), 1);
    session.act(Action::SetSpeed(2.0));
    assert_eq!(session.errors().len(), 0);
}

#[test]
fn a_plots_file_has_the_numbers_and_units_of_its_axes() {
    let home = Home::new();
    let mut session = home.session(&CLUSTERS.replace("nbody", "gadget"));
    session.act(Action::Save(Export::Plot(Plot::Energies)));
    let text = std::fs::read_to_string(&home.captures()[0]).unwrap();
    assert!(text.starts_with("time (Gyr),kinetic_energy (Msun (km/s)²),"), "{text}");
    let kinetic: f64 = text.lines().nth(1).unwrap().split(',').nth(1).unwrap().parse().unwrap();
    assert!((kinetic / session.seen().first().bodies.kinetic_energy() / 1e10 - 1.0).abs() < 1e-5);
}
