//! Each kind of run, driven as the front ends drive it.

use std::pin::pin;
use std::task::{Context, Poll, Waker};

use pollster::FutureExt;

use super::*;
use crate::scene::{self, Overrides};
use crate::testing::gpu;

fn setup(input: &str, assignments: &[&str]) -> Setup {
    let assignments = assignments.iter().map(|text| text.parse().unwrap()).collect();
    scene::open(input, &Overrides { assignments, ..Overrides::default() }).unwrap().build().unwrap()
}

fn cluster() -> Setup {
    setup("plummer", &["bodies=300", "simulation.dt=0.01"])
}

async fn positions_at(run: &mut Run, time: f64, budget: Duration) -> Vec<glam::DVec3> {
    while !run.advance(time, budget).await.unwrap() {}
    run.at(time, async |run| run.bodies().await).await.unwrap().positions
}

#[test]
fn the_budget_changes_no_bit_of_the_run() {
    let [hurried, leisurely] = [Duration::ZERO, Duration::from_secs(60)].map(|budget| {
        let mut run = Run::open(&gpu(), &cluster()).block_on().unwrap();
        (positions_at(&mut run, 0.405, budget).block_on(), run.batch())
    });
    assert!(hurried.0 == leisurely.0 && hurried.1 == 1 && leisurely.1 > 8);
}

/// Runs `task` as a browser's event loop would, and counts how often it yields.
fn in_an_event_loop<T>(gpu: &Gpu, task: impl Future<Output = T>) -> (T, usize) {
    let mut task = pin!(task);
    for yields in 0.. {
        match task.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(outcome) => return (outcome, yields),
            Poll::Pending => drop(gpu.device().poll(wgpu::PollType::wait_indefinitely())),
        }
    }
    unreachable!()
}

#[test]
fn in_a_browser_a_run_yields_instead_of_waiting_and_gives_the_same_bits() {
    let whole = async |gpu: &Gpu| {
        let setup = setup("plummer", &["bodies=2000", "simulation.solver=tree", "simulation.dt=0.01"]);
        let mut run = Run::open(gpu, &setup).await.unwrap();
        let stepped = positions_at(&mut run, 0.085, Duration::from_secs(60)).await;
        let drawn = run.moment(0.087).await.unwrap().buffers.read_positions(gpu).await.unwrap();
        let system = run.system().unwrap();
        (stepped, drawn, system.diagnostics().await.unwrap(), system.checkpoint().await.unwrap())
    };
    // Another test's polls on a shared device would answer for the event loop.
    let browser = crate::testing::own_gpu().as_in_a_browser();
    let (found, yields) = in_an_event_loop(&browser, whole(&browser));
    assert!(yields > 10, "{yields}");
    assert!(found == whole(&gpu().without_subgroups()).block_on());
}

#[test]
fn a_recording_shows_what_the_live_run_wrote() {
    let (folder, setup) = (tempfile::tempdir().unwrap(), cluster());
    let mut live = Run::open(&gpu(), &setup).block_on().unwrap();
    let mut written = Vec::new();
    for number in 0..3 {
        let write = async |run: &Run| {
            run.snapshot(&setup.scene, "hdf5", false).await?.write(&folder.path().join(format!("s_{number}.hdf5")))?;
            run.bodies().await
        };
        written.push(live.at(0.055 * f64::from(number), write).block_on().unwrap().positions);
    }
    let mut recorded = Run::open(&gpu(), &self::setup(folder.path().to_str().unwrap(), &[])).block_on().unwrap();
    assert!(recorded.system().is_none() && recorded.recorded_times() == Some(&[0.0, 0.055, 0.11]));
    for number in [2, 0, 1] {
        assert!(positions_at(&mut recorded, 0.055 * number as f64, Duration::ZERO).block_on() == written[number]);
    }
    assert_eq!(recorded.moment(9.0).block_on().unwrap().time, 0.11);
    assert!(matches!(recorded.check_time(0.2), Err(RunError::OutsideRecording { .. })));
    assert_eq!(super::planned_end(&setup.scene, recorded.span(), 0.0), Some(0.11));
}

#[test]
fn a_frozen_moment_stays_where_it_is() {
    let mut live = Run::open(&gpu(), &cluster()).block_on().unwrap();
    let mut frozen = Run::frozen(live.first_bodies().clone(), live.moment(0.015).block_on().unwrap());
    assert!(frozen.advance(5.0, Duration::ZERO).block_on().unwrap());
    assert_eq!(frozen.moment(5.0).block_on().unwrap().time, 0.015);
    assert!(frozen.check_time(0.015).is_ok() && frozen.check_time(5.0).is_err());
}

#[test]
fn a_live_run_refuses_its_past_and_a_far_future() {
    let run = Run::open(&gpu(), &cluster()).block_on().unwrap();
    assert!(matches!(run.check_time(-1.0), Err(RunError::BeforeStart { .. })));
    assert!(matches!(run.check_time(1e8), Err(RunError::TooFar { .. })));
}

#[test]
fn keyframes_rank_before_the_films_end_and_that_before_the_lessons() {
    let run = Run::open(&gpu(), &cluster()).block_on().unwrap();
    let mut scene = setup("lesson-virial", &["bodies=300", "lesson.until=30", "film.until=20"]).scene;
    scene.film.keyframes = vec![crate::settings::Keyframe { second: 5.0, time: Some(10.0), ..Default::default() }];
    let ends = [0.0, 15.0, 25.0, 35.0].map(|from| super::planned_end(&scene, run.span(), from));
    assert_eq!(ends, [Some(10.0), Some(20.0), Some(30.0), None]);
}
