//! What is done in the window becomes the scene's events, which a link, a file and a picture replay.

use super::timeline::run_eventfully;
use super::*;
use crate::app::action::{CameraMove, Export};
use crate::scene::{Link, PanelView};
use crate::settings::{CompareSettings, Plot};

fn link_of(session: &Session) -> String {
    let shown = session.seen();
    Link::to("http://localhost/", &shown.as_seen(), Some(shown.status.clock), PanelView::default()).unwrap()
}

fn opened(home: &Home, input: &str) -> Session {
    home.session_on(&crate::testing::gpu(), start(input, &[]))
}

#[test]
fn a_link_a_picture_and_a_saved_scene_give_the_same_bits_as_the_window() {
    let home = Home::new();
    let mut session = home.session(CLUSTERS);
    run_eventfully(&mut session);
    session.act(Action::Camera(CameraMove::Zoom(2.0)));
    session.act(Action::SaveSceneCopy);
    session.act(Action::Save(Export::Screenshot));
    session.run_until(|session| session.told().iter().any(|told| told.ends_with(".png")));
    let (captures, state) = (home.captures(), session.state());
    let [picture, scene] = [0, 1].map(|index| captures[index].to_string_lossy().into_owned());
    for input in [link_of(&session), picture] {
        let mut other = opened(&home, &input);
        assert!(other.state() == state, "{input}");
        assert_eq!(other.seen().status.changes().len(), 4);
    }
    assert_eq!(opened(&home, &link_of(&session)).seen().camera.width, 24.0);
    let mut saved = opened(&home, &scene);
    saved.act(Action::Seek(0.6));
    assert!(saved.state() == state);
}

#[test]
fn a_link_replays_a_restart_and_both_runs_of_a_comparison() {
    let home = Home::new();
    let mut session = home.session(CLUSTERS);
    let mut compare = CompareSettings::default();
    compare.set.set("simulation.dt", 0.007);
    session.act(Action::Compare(Some(compare)));
    session.act(Action::Seek(0.05));
    session.change(|settings| settings.softening = 0.2);
    session.act(Action::Restart);
    session.act(Action::Seek(0.106));
    for softening in [0.1, 0.11, 0.12] {
        session.change(|settings| (settings.softening, settings.dt) = (softening, 0.02));
    }
    assert_eq!(session.seen().status.changes().len(), 1, "a drag in a pause is one event");
    session.act(Action::Seek(0.3));
    let other = opened(&home, &link_of(&session));
    assert!((0..2).all(|run| other.bits(run) == session.bits(run)));
    assert_eq!(other.seen().status.runs[1].stepping.as_ref().unwrap().settings.dt, 0.007);
}

#[test]
fn a_scenes_own_events_outlive_a_change_and_a_restart() {
    let home = Home::new();
    let events = "[[event]]\ntime = 0.2\nsimulation.dt = 0.02\nthrow = { mass = 0.1, position = [0, 3, 0] }";
    let mut session = home.session(&format!("{CLUSTERS}{events}"));
    let now = |session: &Session| {
        let shown = session.seen();
        (shown.first().bodies.len(), shown.scene.simulation.dt, shown.scene.simulation.softening)
    };
    session.act(Action::Seek(0.1));
    session.change(|settings| settings.softening = 0.1);
    session.act(Action::Seek(0.3));
    assert_eq!(now(&session), (301, 0.02, 0.1));
    session.act(Action::Restart);
    assert_eq!(now(&session), (300, 0.01, 0.1));
    session.act(Action::Seek(0.3));
    session.act(Action::SetBodies(200));
    assert_eq!((now(&session), session.seen().status.changes()), ((200, 0.01, 0.1), vec![0.2]));
    session.act(Action::RemoveEvents);
    session.act(Action::Seek(0.3));
    assert_eq!(now(&session), (200, 0.01, 0.1));
}

#[test]
fn a_slow_machine_gets_rigid_galaxies_and_a_switch_and_saves_the_scene_as_written() {
    let home = Home::new();
    // No adapter runs live galaxies at this pace.
    let mut session = home.session_on(&crate::testing::gpu(), start("antennae", &["time_per_second=1e9"]));
    let (seen, saved) = (session.seen().as_seen(), session.seen().to_save());
    assert!(seen.restricted && session.told().iter().any(|told| told.contains("rigid galaxies")));
    assert_eq!((saved.restricted, saved.bodies), (false, Some(1_000_000)));
    session.act(Action::SetRestricted(false));
    assert!(!session.seen().first().bodies.has_rigid_galaxies() && session.seen().first().bodies.len() == 3000);
}

#[test]
fn a_link_gets_no_more_bodies_than_leave_the_window_usable() {
    let session = opened(&Home::new(), "http://localhost/?scene=shell&set=bodies=1e9&set=simulation.solver=tree");
    assert!(session.seen().first().bodies.len() <= crate::simulation::sensible_bodies(&session.gpu));
}

#[test]
fn share_copies_a_link_that_opens_when_it_is_pasted() {
    let mut window = Window::on_clusters();
    window.session().act(Action::Seek(0.1));
    window.click("Plots");
    window.click("Share");
    let link = window.get_by_role_and_label(egui::Role::TextInput, "Link").value().unwrap();
    window.click("Close");
    window.click("Plots");
    window.session().act(Action::Open("kepler".into()));
    window.event(egui::Event::Paste(link));
    window.settle();
    assert_eq!(window.state().as_ref().unwrap().panels.workspace.plot, Some(Plot::Energies));
    let shown = window.session().seen();
    assert_eq!((shown.scene.title.as_str(), shown.status.clock), ("Clusters", 0.1));
}
