//! Rewinding, branching, bookmarks, comparisons and tracing.

use glam::{DVec2, DVec3};

use super::*;
use crate::app::action::CameraMove;
use crate::app::action::Lasso;
use crate::app::store::Preferences;
use crate::integrators::Integrator;
use crate::scene::Projectile;
use crate::settings::{CompareSettings, Plot, Precision, Solver};

fn point_mass() -> Action {
    Action::Throw(Projectile { mass: 0.5, position: DVec3::Y, velocity: -DVec3::Y, ..Projectile::default() })
}

/// Goes to time 0.6 by way of every kind of change.
pub fn run_eventfully(session: &mut Session) {
    session.act(Action::Seek(0.1));
    session.change(|settings| (settings.softening, settings.solver) = (0.1, Solver::Tree));
    session.act(Action::Seek(0.2));
    session.change(|settings| (settings.dt, settings.integrator) = (0.013, "yoshida4".parse().unwrap()));
    session.act(Action::Seek(0.3));
    session.act(point_mass());
    session.act(Action::Seek(0.45));
    session.change(|settings| settings.precision = Precision::Double);
    session.act(Action::Seek(0.6));
    assert_eq!(session.errors(), [""; 0]);
}

#[test]
fn a_replay_gives_the_same_bits_through_every_change() {
    let home = Home::new();
    // Playing takes every step again, where a seek would jump to a checkpoint. The lesson stops it.
    let mut session =
        home.session(&format!("{CLUSTERS}[lesson]\nquestion = '?'\nuntil = 0.6\npages = [{{ text = '.' }}]"));
    run_eventfully(&mut session);
    session.act(Action::SetSpeed(1000.0));
    let first = session.state();
    for (time, bodies, softening) in [(0.0, 300, 0.05), (0.25, 300, 0.1), (0.5, 301, 0.1)] {
        session.act(Action::Seek(time));
        let shown = session.seen();
        assert_eq!(
            (shown.status.clock, shown.first().bodies.len(), shown.scene.simulation.softening),
            (time, bodies, softening)
        );
        session.act(Action::Play(true));
        session.run_until(|session| !session.playing);
        assert!(session.state() == first, "the replay from {time} differs");
    }
}

#[test]
fn playing_and_looking_change_no_bit_of_a_run() {
    let home = Home::new();
    let (mut watched, mut unwatched) = (home.session(CLUSTERS), home.session(CLUSTERS));
    watched.act(Action::Watch(crate::timeline::Watched {
        force_error: true,
        tree_cells: true,
        profile: true,
        step_levels: true,
    }));
    watched.act(Action::Play(true));
    watched.run_until(|session| session.seen().status.clock > 0.1);
    let later = watched.seen().status.clock + 0.05;
    watched.act(Action::Seek(later));
    unwatched.act(Action::Seek(later));
    assert!(watched.bits(0) == unwatched.bits(0));
}

#[test]
fn a_change_after_a_rewind_starts_another_future() {
    let home = Home::new();
    let mut session = home.session(CLUSTERS);
    session.act(Action::Seek(0.5));
    let before = session.bits(0);
    session.act(Action::Seek(0.2));
    assert_eq!(session.seen().status.reached, 0.5);
    session.change(|settings| settings.softening = 0.3);
    let shown = session.seen();
    assert_eq!((shown.status.reached, &shown.status.changes()[..]), (0.2, &[0.2][..]));
    assert!(shown.first().measured.samples.iter().all(|sample| sample.time <= 0.2));
    session.act(Action::Seek(0.5));
    assert!(session.bits(0) != before);
    session.act(Action::Restart);
    let shown = session.seen();
    assert_eq!((shown.status.clock, shown.status.changes().len(), shown.scene.simulation.softening), (0.0, 0, 0.3));
}

#[test]
fn with_no_room_for_a_checkpoint_a_rewind_replays_from_the_start() {
    let home = Home::new();
    // Tracers make a large state that is cheap to step.
    let mut session = home.session_on(&crate::testing::gpu(), start("toomre-prograde", &["bodies=60000"]));
    session.act(Action::Seek(2.0));
    assert!(session.seen().status.checkpoint_bytes > 1_000_000);
    let early = session.bits(0);
    session.act(Action::Prefer(Preferences { timeline_megabytes: 1, ..Preferences::default() }));
    session.act(Action::Seek(5.0));
    session.act(Action::Seek(2.0));
    assert!(session.bits(0) == early);
    assert_eq!(session.seen().status.checkpoint_bytes, 0);
}

#[test]
fn bookmarks_bring_back_their_moment_and_camera_on_another_day() {
    let home = Home::new();
    let mut today = home.session(CLUSTERS);
    today.act(Action::AddBookmark("The start".into()));
    run_eventfully(&mut today);
    today.act(Action::Camera(CameraMove::Orbit(DVec2::new(30.0, -20.0))));
    today.act(Action::AddBookmark("After the throw".into()));
    let (bits, camera) = (today.state(), today.seen().camera.clone());
    today.act(Action::Seek(0.15));
    let earlier = today.state();
    drop(today);

    let mut tomorrow = home.session_on(&crate::testing::gpu(), start("figure-eight", &[]));
    tomorrow.act(Action::StepBookmark { forward: true });
    assert_eq!((tomorrow.seen().scene.title.as_str(), tomorrow.seen().status.clock), ("Clusters", 0.0));
    tomorrow.act(Action::StepBookmark { forward: true });
    assert!(tomorrow.state() == bits);
    assert_eq!(tomorrow.seen().camera.settings(), camera.settings());
    tomorrow.act(Action::Seek(0.15));
    assert!(tomorrow.state() == earlier, "the past of a bookmark differs");

    std::fs::write(tomorrow.bookmarks.list[1].state_path(0), "damaged").unwrap();
    tomorrow.act(Action::Open("figure-eight".into()));
    tomorrow.act(Action::GoToBookmark(1));
    assert!(tomorrow.state() == bits, "the replay to a bookmark differs");
    tomorrow.act(Action::Class(crate::app::action::ClassAction::MoveBookmarkUp(1)));
    tomorrow.act(Action::Class(crate::app::action::ClassAction::RemoveBookmark(1)));
    assert_eq!(std::fs::read_dir(home.folders().bookmarks).unwrap().count(), 3, "a bookmark, its state and its view");
    assert_eq!(home.session(CLUSTERS).bookmarks.list[0].name, "After the throw");
}

#[test]
fn a_bookmark_of_the_first_format_still_opens() {
    let home = Home::new();
    std::fs::create_dir(home.folders().bookmarks).unwrap();
    home.write("bookmarks/frozen-001.toml", include_str!("bookmark_format_1.toml"));
    home.write("bookmarks/newer-001.toml", "version = 2");
    let mut session = home.session(CLUSTERS);
    assert!(session.told()[0].contains("newer-001.toml is from a newer Holmberg"));
    session.act(Action::GoToBookmark(0));
    let shown = session.seen();
    assert_eq!((shown.status.clock, shown.first().bodies.len(), shown.scene.simulation.dt), (0.3, 3, 0.005));
}

#[test]
fn two_runs_share_a_seed_and_a_clock_and_differ_only_as_asked() {
    let home = Home::new();
    let mut session = home.session(CLUSTERS);
    let mut compare = CompareSettings::default();
    compare.set.set("simulation.dt", 0.007);
    session.act(Action::Compare(Some(compare)));
    assert!(session.bits(0) == session.bits(1));
    assert!(session.seen().label(1).unwrap().contains("0.007"));
    session.act(Action::Seek(0.1));
    session.change(|settings| (settings.dt, settings.integrator) = (0.02, Integrator::ALL[1]));
    session.act(Action::Seek(0.25));
    let shown = session.seen();
    for (run, dt) in shown.status.runs.iter().zip([0.02, 0.007]) {
        let settings = &run.stepping.as_ref().unwrap().settings;
        assert_eq!((run.survey.time(), settings.dt, settings.integrator), (0.25, dt, Integrator::ALL[1]));
    }
    assert_eq!(shown.charts(Plot::Separation).iter().filter(|chart| !chart.curves[0].points.is_empty()).count(), 2);
}

#[test]
fn a_selection_holds_the_bodies_inside_it_through_a_rewind() {
    let home = Home::new();
    let mut session = home.session(CLUSTERS);
    session.act(Action::Seek(0.1));
    let right_third = [[107.0, 0.0], [160.0, 0.0], [160.0, 90.0], [107.0, 90.0]].map(DVec2::from).to_vec();
    session.act(Action::Select(Lasso { run: 0, outline: right_third, size: [160, 90] }));
    session.act(Action::Seek(0.0));
    let (traced, bodies) = (&session.seen().traced, &session.seen().first().bodies);
    assert!((40..130).contains(&traced.len()), "{}", traced.len());
    assert!(traced.iter().all(|&row| bodies.positions[row].x > 0.5));
}
