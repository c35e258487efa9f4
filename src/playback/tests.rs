use std::path::Path;

use glam::DVec3;

use super::*;
use crate::bodies::{Population, PopulationKind};
use crate::columns::Values;
use crate::formats::tests::columns::{HEAT, PHASE, SPIN, WANTED};
use crate::formats::{self, WriteOptions};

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
    Playback::open(&Loader::default(), path.to_str().unwrap(), &ReadOptions::default()).unwrap()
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
            let (shown, exact) = (playback.bodies_at(time).unwrap().0, circling(time, &[1, 2, 3]));
            // A straight line would be 0.09 inside the largest circle.
            assert!((0..3).all(|at| shown.positions[at].distance(exact.positions[at]) < 6e-4));
            assert!((0..3).all(|at| shown.velocities[at].distance(exact.velocities[at]) < 4e-3));
            assert!(playback.loaded.len() <= 2);
        }
        assert_eq!(playback.bodies_at(f64::NAN).unwrap().0, circling(0.0, &[1, 2, 3]));
    }
}

#[test]
fn bodies_may_come_and_go() {
    let folder = tempfile::tempdir().unwrap();
    save(folder.path(), "a0.gadget", &circling(0.0, &[1, 2]));
    save(folder.path(), "a1.gadget", &circling(1.0, &[2, 5]));
    save(folder.path(), "a2.gadget", &circling(2.0, &[7]));
    let mut playback = open(folder.path());
    assert_eq!(playback.bodies_at(1.0).unwrap().0.masses, [0.0, 1.0]);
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
    assert_eq!(unlisted.bodies_at(0.0).unwrap().0.positions, circling(0.2, &[1]).positions);
    index.write_beside(&folder.path().join("run_9.csv")).unwrap();
    let listed = open(folder.path());
    assert_eq!((unlisted.span(), listed.span()), (0.0..=1.0, 0.2..=0.4));
    assert_eq!(listed.first().bodies.units, crate::units::Units::GALACTIC);
}

#[test]
fn the_first_index_format_is_still_read() {
    let frozen = r#"{"file-series-version":"1.0","units":"solar","files":[{"name":"s_0001.csv","time":1.5}]}"#;
    let files = Files::in_memory([("s.csv.series", frozen.as_bytes().to_vec())]);
    let index = SeriesIndex::beside(&files, Path::new("s_0001.csv")).unwrap();
    assert_eq!((index.time_of(Path::new("s_0001.csv")), index.units), (Some(1.5), Some(crate::units::Units::SOLAR)));
}

#[test]
fn a_scene_lends_its_populations_by_id() {
    let folder = tempfile::tempdir().unwrap();
    save(folder.path(), "snap_0.gadget", &circling(0.0, &[2, 1]));
    let mut labelled = Bodies { ids: None, ..circling(0.0, &[1, 2]) };
    labelled.population_of[0] = labelled.add_population(Population::new("dust", PopulationKind::Dust));
    let mut playback = open(folder.path());
    assert!(playback.label_like(&labelled) && !playback.label_like(&circling(0.0, &[1, 3])));
    assert_eq!(playback.bodies_at(0.0).unwrap().0.population(1).name, "dust");
}

#[test]
fn a_series_plays_the_same_from_memory() {
    let folder = tempfile::tempdir().unwrap();
    let mut index = SeriesIndex::new(crate::units::Units::GALACTIC);
    for (number, time) in [0.2, 0.4, 0.9].into_iter().enumerate() {
        std::fs::create_dir_all(folder.path().join(format!("cluster/snapdir_{number}"))).unwrap();
        save(folder.path(), &format!("cluster/snapdir_{number}/snap_{number}.hdf5"), &circling(time, &[1, 2]));
        save(folder.path(), &format!("run_{number}.csv"), &circling(time, &[1, 2]));
        index.add(Path::new(&format!("run_{number}.csv")), time);
    }
    index.write_beside(&folder.path().join("run_0.csv")).unwrap();
    let loader = Loader { files: Files::copied_from(folder.path()), wanted: &[] };
    for input in [".", "run_*", "cluster", "cluster/snapdir_*"] {
        assert!(Playback::is_series(&loader.files, input) && !Playback::is_series(&loader.files, "run_0.csv"));
        let mut from_memory = Playback::open(&loader, input, &ReadOptions::default()).unwrap();
        assert_eq!(from_memory.times(), [0.2, 0.4, 0.9], "{input}");
        assert_eq!(from_memory.bodies_at(0.5).unwrap(), open(&folder.path().join(input)).bodies_at(0.5).unwrap());
    }
}

#[test]
fn columns_follow_their_bodies_and_integers_are_held() {
    let columns = |numbers: &[f64], phases: &[u32]| -> Columns {
        let spins = Values::Vectors(numbers.iter().map(|&number| number * DVec3::Y).collect());
        let heats = Values::Scalars(numbers.to_vec());
        [(&HEAT, heats), (&SPIN, spins), (&PHASE, Values::Integers(phases.to_vec()))].into_iter().collect()
    };
    // Body 3 misses the second snapshot, and the last has no columns.
    let snapshots = [
        (circling(0.0, &[1, 2, 3]), columns(&[10.0, 20.0, 30.0], &[1, 2, 3])),
        (circling(1.0, &[2, 1]), columns(&[60.0, 14.0], &[5, 4])),
        (circling(2.0, &[3, 2, 1]), columns(&[8.0, 60.0, 14.0], &[6, 7, 8])),
        (circling(3.0, &[1, 2, 3]), Columns::default()),
    ];
    for extension in ["hdf5", "csv"] {
        let files = snapshots.iter().enumerate().map(|(number, (bodies, columns))| {
            let (name, mut bytes) = (format!("snap_{number}.{extension}"), Vec::new());
            formats::write_to(&mut bytes, Path::new(&name), bodies, columns, &WriteOptions::default()).unwrap();
            (name, bytes)
        });
        let loader = Loader { files: Files::in_memory(files), wanted: WANTED };
        let mut playback = Playback::open(&loader, "snap_*", &ReadOptions::default()).unwrap();
        assert_eq!(playback.first_columns(), &snapshots[0].1);
        assert_eq!(playback.snapshot(1).unwrap().1, snapshots[1].1, "a lone snapshot keeps its own order");
        for (time, expected) in [
            (0.75, columns(&[13.0, 50.0, 30.0], &[1, 2, 3])),
            (1.0, columns(&[14.0, 60.0, 0.0], &[4, 5, 0])),
            (1.5, columns(&[14.0, 60.0, 8.0], &[4, 5, 6])),
            (2.5, columns(&[7.0, 30.0, 4.0], &[8, 7, 6])),
        ] {
            assert_eq!(playback.bodies_at(time).unwrap().1, expected, "{extension} at {time}");
        }
    }
}

#[test]
fn gas_turns_into_stars_and_bodies_appear_when_they_are_born() {
    let folder = tempfile::tempdir().unwrap();
    for (time, ids, births) in [(1.0, &[1, 2][..], &[0.0, 0.0][..]), (2.0, &[1, 2, 7], &[0.0, 1.3, 1.6])] {
        let mut bodies = circling(time, ids);
        let gas = bodies.add_population(Population::new("gas", PopulationKind::Gas));
        (0..ids.len()).filter(|&row| births[row] == 0.0).for_each(|row| bodies.population_of[row] = gas);
        let columns = Columns::from_iter([(&BIRTH_TIME, Values::Scalars(births.to_vec()))]);
        let path = folder.path().join(format!("snap_{time}.hdf5"));
        formats::write_columns(&path, &bodies, &columns, &WriteOptions::default()).unwrap();
    }
    let mut playback = open(folder.path());
    let mut census = |time: f64| {
        let (bodies, _) = playback.bodies_at(time).unwrap();
        let names = (0..3).filter(|&row| bodies.masses[row] > 0.0).map(|row| bodies.population(row).name.clone());
        names.collect::<Vec<_>>().join(", ")
    };
    assert_eq!([1.0, 1.2, 1.4].map(&mut census), ["gas, gas", "gas, gas", "gas, new stars"]);
    assert_eq!([1.7, 2.0].map(&mut census), ["gas, new stars, later stars"; 2]);
    assert!(playback.notices().iter().all(|notice| !notice.contains("not shown") && !notice.contains("leave")));
}
