//! What goes wrong minutes before a lecture.

use std::sync::atomic::{AtomicBool, Ordering};

use super::*;
use crate::app::action::Export;
use crate::testing::own_gpu;

#[test]
fn a_run_that_blows_up_pauses_at_its_last_good_state() {
    let home = Home::new();
    let mut session = home.session(CLUSTERS);
    session.act(Action::Seek(0.1));
    let good = session.bits(0);
    session.change(|settings| settings.dt = 1e50);
    session.playing = true;
    session.act(Action::Step { forward: true });
    assert!(session.errors()[0].contains("NaN in step 11"), "{:?}", session.errors());
    assert!(!session.playing && session.seen().status.clock == 0.1 && session.bits(0) == good);
    session.change(|settings| settings.dt = 0.01);
    session.act(Action::Seek(0.2));
    assert_eq!(session.seen().status.clock, 0.2);
}

#[test]
fn a_lost_device_is_replaced_and_the_run_goes_on_from_its_checkpoint() {
    let (home, doomed) = (Home::new(), own_gpu());
    let mut session = home.session_on(&doomed, start(&home.write("scene.toml", CLUSTERS), &[]));
    session.act(Action::Seek(0.4));
    session.finish_frame();
    let (expected, checkpoint) = (session.bits(0), *session.seen().status.checkpoints.last().unwrap());
    doomed.device().destroy();
    session.act(Action::Seek(0.5));
    session.act(Action::Camera(crate::app::action::CameraMove::Zoom(2.0)));
    session.finish_frame();
    assert!(doomed.is_lost());

    session.recover(&crate::testing::gpu());
    session.finish_frame();
    session.settle();
    assert_eq!(session.seen().status.clock, checkpoint);
    session.act(Action::Seek(0.4));
    session.finish_frame();
    assert!(session.bits(0) == expected && session.pictures.textures().count() == 1);
    assert!(
        session.errors().is_empty() && session.told().iter().any(|text| text.contains("GPU was lost")),
        "{:?}",
        session.told()
    );
}

#[test]
fn a_panic_in_the_worker_is_not_blamed_on_the_gpu_and_another_scene_can_be_opened() {
    static IS_DUE: AtomicBool = AtomicBool::new(false);
    // The worker calls this after each event.
    let wake = Arc::new(|| assert!(!IS_DUE.swap(false, Ordering::Relaxed), "a fault of ours"));
    let (home, gpu) = (Home::new(), crate::testing::gpu());
    let mut session = Session::new(&gpu, home.folders(), start(&home.write("scene.toml", CLUSTERS), &[]), wake);
    session.settle();
    IS_DUE.store(true, Ordering::Relaxed);
    session.act(Action::Seek(0.1));
    assert!(session.errors()[0].contains("Holmberg itself: a fault of ours"), "{:?}", session.errors());
    assert!(!gpu.is_lost() && !session.playing);

    session.act(Action::Open("figure-eight".into()));
    session.act(Action::Seek(0.5));
    assert_eq!((session.seen().status.clock, session.seen().first().bodies.len()), (0.5, 3));
}

#[test]
fn no_size_of_window_does_harm() {
    let mut window = Window::on_clusters();
    window.click("Plots");
    for size in [[0.0, 0.0], [1.0, 1.0], [40.0, 2000.0], [2000.0, 40.0], [70_000.0, 50_000.0], [1280.0, 720.0]] {
        window.set_size(size.into());
        window.settle();
        assert_eq!(window.session().errors(), [""; 0], "{size:?}");
    }
    assert!(window.shows("Softening"));
}

#[test]
fn values_that_no_run_could_use_are_refused_with_a_reason() {
    let home = Home::new();
    let mut session = home.session(CLUSTERS);
    let settings = session.seen().scene.simulation.clone();
    let refused = [
        (Action::Configure(SimulationSettings { dt: f64::NAN, ..settings.clone() }), "`simulation.dt` is NaN"),
        (Action::Configure(SimulationSettings { softening: -1.0, ..settings.clone() }), "`simulation.softening` is -1"),
        (Action::SetBodies(0), "bodies"),
        (Action::SetBodies(900_000_000), "at most"),
        (Action::SetSpeed(1e308), "`speed`"),
        (Action::Seek(f64::INFINITY), "`time`"),
        (Action::SetFilm(Box::new(crate::settings::FilmSettings { fps: -1.0, ..Default::default() })), "`film.fps`"),
        (Action::Open("antenae".into()), "did you mean `antennae`"),
    ];
    for (action, reason) in refused {
        session.act(action);
        assert!(session.errors().last().unwrap().contains(reason), "{:?}", session.errors());
        assert_eq!((&session.seen().scene.simulation, session.seen().first().bodies.len()), (&settings, 300));
    }
}

#[test]
fn a_capture_folder_that_cannot_be_made_is_named() {
    let home = Home::new();
    let mut session = home.session(CLUSTERS);
    session.act(Action::SetCaptureFolder(PathBuf::from(home.write("a file", "")).join("captures")));
    session.act(Action::Save(Export::Screenshot));
    session.run_until(|session| !session.errors().is_empty());
    assert!(session.errors()[0].contains("a file"));
}

#[test]
fn an_input_that_cannot_be_read_is_explained_in_the_window() {
    let mut window = Window::open([1280.0, 720.0], |home| start(&home.write("scene.toml", "titel = 3"), &[]));
    assert!(window.shows("did you mean `title`"), "{:?}", window.session().told());
    window.click("Pick a scene from the gallery");
    assert!(window.shows("The Antennae"));
}
