use std::path::Path;

use glam::DVec3;

use super::*;
use crate::bodies::{Population, PopulationKind};
use crate::formats::WriteOptions;

/// Body `id` circles at that radius, at one radian in unit time.
fn circling(time: f64, ids: &[u64]) -> Bodies {
    let mut bodies = Bodies { time, ..Bodies::default() };
    let stars = bodies.add_population(Population::new("stars", PopulationKind::Stars));
    for &id in ids {
        let position = id as f64 * DVec3::new(time.cos(), time.sin(), 0.0);
        bodies.push(1.0, position, DVec3::Z.cross(position), stars);
    }
    Bodies { ids: Some(ids.to_vec()), ..bodies }
}

fn save(folder: &Path, name: &str, bodies: &Bodies) {
    formats::write(&folder.join(name), bodies, &WriteOptions::default()).unwrap();
}

fn open(path: &Path) -> Playback {
    Playback::open(path.to_str().unwrap(), &ReadOptions::default()).unwrap()
}

#[test]
fn shuffled_bodies_stay_on_their_orbits_between_snapshots() {
    let folder = tempfile::tempdir().unwrap();
    for (number, ids) in [[1, 2, 3], [3, 1, 2], [2, 3, 1], [3, 2, 1]].iter().enumerate() {
        save(folder.path(), &format!("snap_{}.hdf5", 8 + number), &circling(0.5 * number as f64, ids));
    }
    save(folder.path(), "ics.gadget", &circling(0.25, &[9]));
    std::fs::write(folder.path().join("energy.txt"), "0 1 2 3 4 5 6\n").unwrap();
    for input in [folder.path().to_owned(), folder.path().join("snap_*")] {
        let mut playback = open(&input);
        assert_eq!(playback.times(), [0.0, 0.5, 1.0, 1.5]);
        for time in [1.2, 0.25, 0.5, 1.5, 0.8] {
            let (shown, exact) = (playback.bodies_at(time).unwrap(), circling(time, &[1, 2, 3]));
            // A straight line would be 0.09 inside the largest circle.
            assert!((0..3).all(|at| shown.positions[at].distance(exact.positions[at]) < 6e-4));
            assert!((0..3).all(|at| shown.velocities[at].distance(exact.velocities[at]) < 4e-3));
            assert!(playback.loaded.len() <= 2);
        }
        assert_eq!(playback.bodies_at(f64::NAN).unwrap(), circling(0.0, &[1, 2, 3]));
    }
}

#[test]
fn bodies_may_come_and_go() {
    let folder = tempfile::tempdir().unwrap();
    save(folder.path(), "a0.gadget", &circling(0.0, &[1, 2]));
    save(folder.path(), "a1.gadget", &circling(1.0, &[2, 5]));
    save(folder.path(), "a2.gadget", &circling(2.0, &[7]));
    let mut playback = open(folder.path());
    assert_eq!(playback.bodies_at(1.0).unwrap().masses, [0.0, 1.0]);
    assert_eq!(playback.notices().len(), 2);
    assert!(playback.bodies_at(2.0).unwrap_err().to_string().contains("a2.gadget: none of its ids"));
}

#[test]
fn tables_take_their_times_from_an_index_or_their_names() {
    let folder = tempfile::tempdir().unwrap();
    let mut index = SeriesIndex::new(crate::units::Units::GALACTIC);
    for (name, time) in [("run_10.csv", 0.4), ("run_9.csv", 0.2)] {
        save(folder.path(), name, &circling(time, &[1]));
        index.add(Path::new(name), time);
    }
    let mut unlisted = open(folder.path());
    assert_eq!(unlisted.bodies_at(0.0).unwrap().positions, circling(0.2, &[1]).positions);
    index.write_beside(&folder.path().join("run_9.csv")).unwrap();
    let listed = open(folder.path());
    assert_eq!((unlisted.span(), listed.span()), (0.0..=1.0, 0.2..=0.4));
    assert_eq!(listed.first().bodies.units, crate::units::Units::GALACTIC);
}

#[test]
fn a_scene_lends_its_populations_by_id() {
    let folder = tempfile::tempdir().unwrap();
    save(folder.path(), "snap_0.gadget", &circling(0.0, &[2, 1]));
    let mut labelled = Bodies { ids: None, ..circling(0.0, &[1, 2]) };
    labelled.population_of[0] = labelled.add_population(Population::new("dust", PopulationKind::Dust));
    let mut playback = open(folder.path());
    assert!(playback.label_like(&labelled) && !playback.label_like(&circling(0.0, &[1, 3])));
    assert_eq!(playback.bodies_at(0.0).unwrap().population(1).name, "dust");
}
