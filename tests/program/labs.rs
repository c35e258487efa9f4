//! Pericentres, mergers and sweeps, without a window.

use crate::support::Sandbox;

/// Two small clusters that pass once and then merge.
const PAIR: &str = r#"
bodies = 400
simulation = { softening = 0.1, dt = 0.05, precision = "double" }
encounter = { pericenter = 1.0, eccentricity = 0.7, separation = 4 }
sphere = [
    { name = "=A", model = "plummer", mass = 1, scale_radius = 0.4 },
    { name = "B", model = "plummer", mass = 1, scale_radius = 0.4 },
]
"#;

fn pair() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("pair.toml", PAIR);
    sandbox
}

fn rows(sandbox: &Sandbox, name: &str) -> Vec<Vec<String>> {
    let text = String::from_utf8(sandbox.read(name)).unwrap();
    text.lines().map(|line| line.split(',').map(str::to_owned).collect()).collect()
}

#[test]
fn a_kepler_orbit_has_a_pericentre_in_each_period() {
    let end = Sandbox::new().json("run lesson-integrators --until 20 --json");
    let passes = end["pericenters"].as_array().unwrap();
    assert!(passes.len() == 3 && end["merger_time"].is_null());
    for (pass, turn) in passes.iter().zip([1.0, 2.0, 3.0]) {
        let [time, separation] = ["time", "separation"].map(|key| pass[key].as_f64().unwrap());
        assert!((time - turn * std::f64::consts::TAU).abs() < 0.01 && (separation - 0.5).abs() < 1e-4, "{pass}");
    }
}

#[test]
fn a_run_stops_at_its_merger_with_the_bits_that_it_would_have_had() {
    let sandbox = pair();
    let end = sandbox
        .json("run pair.toml --stop-at merger --json --out stopped.csv --plot bound-fraction=bound.csv --log log.csv");
    assert!(end["merger_time"] == end["time"] && !end["pericenters"].as_array().unwrap().is_empty(), "{end}");
    sandbox.succeeds(&format!("run pair.toml --steps {} --out plain.csv", end["steps"]));
    assert!(sandbox.read("stopped.csv") == sandbox.read("plain.csv"));
    assert_eq!(sandbox.json("run pair.toml --until 60 --json")["merger_time"], end["merger_time"]);
    let bound = rows(&sandbox, "bound.csv");
    assert_eq!(bound[0], ["time", "bound_fraction_1", "bound_fraction_2"]);
    assert_eq!(bound[bound.len() - 1][2].parse::<f64>().ok(), end["bound_fractions"][1].as_f64());

    sandbox.succeeds("run pair.toml --until 40 --every 0.25 --out snap.hdf5");
    let measured = sandbox.json("measure snap_*.hdf5 --json");
    assert!((measured["merger_time"].as_f64().unwrap() - end["time"].as_f64().unwrap()).abs() < 0.6, "{measured}");
    assert!(sandbox.succeeds("run pair.toml --stop-at merger --until 1").stderr.contains("have not merged"));
    assert!(sandbox.fails(2, "run kepler --stop-at merger").contains("two galaxies"));
}

#[test]
fn a_grid_numbers_its_outputs_and_each_is_the_run_that_set_gives() {
    let sandbox = pair();
    let flags = "--vary encounter.pericenter=0.8,1,1.2 --vary seed=1,2 --out end.csv --plot mass-lost=lost.csv";
    let runs = sandbox.json(&format!("run pair.toml --until 5 --json {flags}"));
    let mut alone = sandbox.json("run pair.toml --until 5 --json --seed 2 --out alone.csv");
    alone["vary"] = serde_json::json!({ "encounter.pericenter": 1.0, "seed": 2 });
    assert!(
        runs.as_array().unwrap().len() == 6
            && runs[3] == alone
            && sandbox.read("end-004.csv") == sandbox.read("alone.csv")
    );
    let lost = rows(&sandbox, "lost.csv");
    assert_eq!(lost[0], ["encounter.pericenter", "seed", "mass_lost_1", "mass_lost_2"]);
    assert_eq!(lost[4][2].parse::<f64>().unwrap(), 1.0 - alone["bound_fractions"][0].as_f64().unwrap());
    let table = sandbox.succeeds("run pair.toml --stop-at merger --vary encounter.pericenter=0.8,1.2").stdout;
    assert!(table.lines().count() == 3 && table.contains("Merger"), "{table}");
}

#[test]
fn a_mistake_in_any_run_of_a_sweep_is_found_before_the_first() {
    let sandbox = pair();
    let many = Vec::from_iter((1..200).map(|seed| seed.to_string())).join(",");
    for (flags, cause) in [
        ("--vary encounter.pericenter=1,-1", "--vary encounter.pericenter=-1"),
        ("--vary encounter.pericentre=1,2", "pericenter"),
        ("--vary seed=1,,2", "such as"),
        ("--vary seed=1 --vary seed=2", "twice"),
        (&format!("--vary seed={many} --vary bodies={many}"), "limit is 10,000"),
        ("--vary seed=1,2 --plot merger-time=pair.toml", "is an input"),
        ("--plot merger-time=times.csv", "--vary"),
    ] {
        let message = sandbox.fails(2, &format!("run pair.toml --until 1 --out end.csv {flags}"));
        assert!(message.contains(cause) && !sandbox.path("end-001.csv").exists(), "{message}");
    }
}
