//! A file is read as it was written, or refused with the true cause.

use serde_json::Value;

use super::{assert_says, with};
use crate::support::Sandbox;

#[test]
fn each_input_gives_its_expected_sums() {
    let cases: Vec<Value> = serde_json::from_str(include_str!("inputs/expected.json")).unwrap();
    let with_sums = Vec::from_iter(cases.iter().filter(|case| case.get("bodies").is_some()));
    assert_eq!((cases.len(), with_sums.len()), (22, 18));
    for case in with_sums {
        let name = case["file"].as_str().unwrap();
        let found = with(&[name]).json(&format!("info {name} --json"));
        for key in ["bodies", "units", "time"].into_iter().filter(|&key| case.get(key).is_some()) {
            assert_eq!(found[key], case[key], "{name}: {key}");
        }
        for pointer in ["/total_mass", "/kinetic_energy", "/center_of_mass/0", "/center_of_mass/1", "/center_of_mass/2"]
        {
            let [found, expected] = [&found, case].map(|sums| sums.pointer(pointer).unwrap().as_f64().unwrap());
            assert!((found / expected - 1.0).abs() < 1e-9, "{name}: {pointer} is {found}, and not {expected}");
        }
    }
}

#[test]
fn what_cannot_be_read_is_named() {
    let sandbox = with(&["sky_catalogue.ecsv", "units_comment.csv", "arepo_tracers.hdf5"]);
    assert_says(&sandbox.fails(2, "info sky_catalogue.ecsv"), &["names no x and y"]);
    assert_says(&sandbox.fails(2, "run units_comment.csv --steps 0"), &["`solr`", "--units"]);
    let notices = sandbox.succeeds("info arepo_tracers.hdf5").stderr;
    assert!(notices.contains("/PartType3 has no Coordinates") && !notices.contains("header counts"), "{notices}");
}

#[test]
fn no_damage_to_these_inputs_causes_a_panic() {
    for name in
        ["table.fits", "swift_nbit.hdf5", "swift_dscale.hdf5", "gizmo_format1.dat", "blocks.data", "amuse_own.txt"]
    {
        let sandbox = with(&[name]);
        let (whole, path) = (sandbox.read(name), sandbox.path(name));
        let mut refused = 0;
        for case in 1..400_usize {
            let (mut bytes, place) = (whole.clone(), case * 7919 % whole.len().min(6000));
            match case % 4 {
                0 => bytes.truncate(case * whole.len() / 400),
                kind => bytes[place] = [b'9', 0xff, 0][kind - 1],
            }
            sandbox.write(name, bytes);
            refused += usize::from(holmberg::read_particles(&path, &Default::default()).is_err());
        }
        assert!(refused > 90, "{name}: only {refused} were refused");
    }
}

/// A square grid's rows.
fn grid(sandbox: &Sandbox, name: &str) -> Vec<Vec<f64>> {
    let values =
        Vec::from_iter(sandbox.read(name)[128..].as_chunks::<8>().0.iter().map(|&bytes| f64::from_le_bytes(bytes)));
    values.chunks(values.len().isqrt()).map(<[f64]>::to_vec).collect()
}

#[test]
fn a_cosmological_snapshot_shows_its_redshift_and_honest_units() {
    let sandbox = with(&["scale_factor.hdf5", "across_box_edge.hdf5"]);
    let still = sandbox.succeeds("render scale_factor.hdf5 --annotate --size 96x54 --out x.png");
    assert!(still.stdout.contains("a = 0.5, z = 1") && !still.stdout.contains("Myr"), "{}", still.stdout);
    assert_eq!(sandbox.json("info scale_factor.hdf5 --json")["redshift"], 1.0);
    assert_says(&sandbox.succeeds("render scale_factor.hdf5 --size 8x8 --out x.npy").stderr, &["Msun/h per (ckpc/h)²"]);

    let notices = sandbox.succeeds("render across_box_edge.hdf5 --size 16x16 --out x.npy").stderr;
    let width: f64 = notices.split("the grid is ").nth(1).unwrap().split(' ').next().unwrap().parse().unwrap();
    let mass = grid(&sandbox, "x.npy").iter().flatten().sum::<f64>() * (width / 16.0).powi(2);
    assert!(notices.contains("across the edge") && width < 300.0 && mass > 6.0, "{mass} in view\n{notices}");
}

#[test]
fn playback_follows_bodies_through_repeated_ids_and_new_stars() {
    let sandbox = with(&["repeated_id", "tipsy_new_stars"]);
    let map = "--map density --view z --center 0,0,0 --width 40 --size 80x80 --set look.smoothing=0 --out x.npy";
    sandbox.succeeds(&format!("render repeated_id --at 0.01 {map}"));
    let grid = grid(&sandbox, "x.npy");
    let within = |radius: f64| -> f64 {
        let cells = (0..80).flat_map(|y| (0..80).map(move |x| (x, y)));
        cells.filter(|&(x, y)| 0.5 * (x as f64 - 39.5).hypot(y as f64 - 39.5) < radius).map(|(x, y)| grid[y][x]).sum()
    };
    assert!(within(7.0) < 0.02 * within(99.0));
    for input in ["tipsy_new_stars", "tipsy_new_stars/run.*"] {
        let film = sandbox.succeeds(&format!("render {input} --seconds 0.4 --fps 10 --size 96x64 --out x.gif"));
        assert!(film.stdout.contains("4 frames") && !film.stderr.contains("not shown"), "{}", film.stderr);
    }
}

#[test]
fn our_own_box_is_not_periodic() {
    let sandbox = with(&["wrap.toml"]);
    std::fs::create_dir(sandbox.path("out")).unwrap();
    sandbox.succeeds("run wrap.toml --until 4 --every 0.5 --out out/s.hdf5");
    let map = "--at 3.25 --view z --center 0,0,0 --width 4 --size 16x16 --set look.smoothing=0";
    let [played, live] = ["out", "wrap.toml"].map(|input| {
        sandbox.succeeds(&format!("render {input} {map} --out x.npy"));
        grid(&sandbox, "x.npy").concat()
    });
    let difference: f64 = played.iter().zip(&live).map(|(a, b)| (a - b).abs()).sum();
    assert!(difference < 0.01 * live.iter().sum::<f64>());
}

#[test]
fn two_runs_in_one_folder_are_two_series() {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.path("out")).unwrap();
    sandbox.succeeds("run kepler --until 1 --every 0.25 --out out/run1.hdf5");
    sandbox.succeeds("run kepler --until 0.9 --every 0.3 --out out/run2.hdf5");
    assert_says(&sandbox.succeeds("info out").stderr, &["run1_0000.hdf5 is played", "run2_0000.hdf5"]);
    assert_eq!(sandbox.json("info out --json")["snapshot_times"], serde_json::json!([0.0, 0.25, 0.5, 0.75, 1.0]));
}
