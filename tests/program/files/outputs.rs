//! What `run`, `info` and `convert` write.

use super::{ON_CPU, column, listing, text, with_trio};
use crate::support::Sandbox;

#[test]
fn no_steps_writes_the_initial_state_with_its_forces() {
    let sandbox = with_trio();
    let end = sandbox.json("run trio.csv --steps 0 --softening 0 --out start.csv --forces --json");
    let written = text(&sandbox, "start.csv");
    assert!(
        written.starts_with(
            "mass,x,y,z,vx,vy,vz,population,name,ax,ay,az,potential\n1.0,-1.0,0.0,0.0,0.0,-0.5,0.0,stars,A,"
        )
    );
    assert!(written.contains(",0.4,0.0,0.0,stars,'=C,"), "{written}");
    assert!((column(&sandbox, "start.csv", "ax")[0] - 0.25).abs() < 1e-6);
    assert!((column(&sandbox, "start.csv", "potential")[1] + 0.5).abs() < 1e-6);
    for (key, value) in [
        ("bodies", 3.0),
        ("steps", 0.0),
        ("time", 0.0),
        ("kinetic_energy", 0.25),
        ("potential_energy", -0.5),
        ("energy_error", 0.0),
    ] {
        assert!((end[key].as_f64().unwrap() - value).abs() < 1e-6, "{key} in {end}");
    }
    assert_eq!(
        ["momentum", "angular_momentum", "virial_tensor"].map(|key| end[key].as_array().unwrap().len()),
        [3, 3, 6]
    );
}

#[test]
fn output_between_steps_does_not_change_the_run() {
    let sandbox = Sandbox::new();
    let run = "run plummer --bodies 200 --dt 0.01 --until 0.1";
    sandbox.succeeds(&format!("{run} --out quiet.csv"));
    sandbox.succeeds(&format!("{run} --out busy.csv --every 0.033 --log log.csv --log-every 0.025"));
    assert_eq!(text(&sandbox, "quiet.csv"), text(&sandbox, "busy.csv"));
    assert_eq!(column(&sandbox, "log.csv", "steps"), [0.0, 2.0, 5.0, 7.0, 10.0]);
    let series = sandbox.json("info busy_*.csv --json");
    assert_eq!(series["snapshot_times"], serde_json::json!([0.0, 0.033, 0.066, 0.099]));
}

#[test]
fn a_series_is_numbered_from_zero_to_the_end() {
    let sandbox = with_trio();
    sandbox.succeeds(&format!("run trio.csv {ON_CPU} --until 0.3 --every 0.1 --out s.tipsy"));
    assert_eq!(listing(&sandbox), ["s_0000.tipsy", "s_0001.tipsy", "s_0002.tipsy", "s_0003.tipsy", "trio.csv"]);
}

#[test]
fn the_plots_of_a_circular_orbit_are_exported() {
    let sandbox = with_trio();
    let plots = [
        "energy-error",
        "energies",
        "virial-ratio",
        "angular-momentum",
        "separation",
        "lagrangian-radii",
        "rotation-curve",
    ];
    let flags = plots.map(|plot| format!("--plot {plot}={plot}.csv")).join(" ");
    sandbox.succeeds(&format!("run trio.csv {ON_CPU} --steps 10 {flags}"));
    for (plot, name, value) in [
        ("energy-error", "energy_error", 0.0),
        ("energies", "total_energy", -0.25),
        ("virial-ratio", "virial_ratio", 1.0),
        ("angular-momentum", "angular_momentum_z", 1.0),
        ("separation", "separation", 2.0),
        ("lagrangian-radii", "radius_50", 1.0),
    ] {
        let values = column(&sandbox, &format!("{plot}.csv"), name);
        assert!(values.len() == 11 && values.iter().all(|found| (found - value).abs() < 1e-5), "{plot}: {values:?}");
    }
    let [radius, speed] = ["radius", "total"].map(|name| *column(&sandbox, "rotation-curve.csv", name).last().unwrap());
    assert!((speed / (2.0 / radius).sqrt() - 1.0).abs() < 0.01);
}

#[test]
fn a_large_energy_error_is_explained_with_flags_that_fix_it() {
    let sandbox = with_trio();
    let run = "run trio.csv --precision double --softening 0 --until 40";
    let warning = sandbox.succeeds(&format!("{run} --dt 3")).stderr;
    let fix =
        &warning.lines().find(|line| line.contains("time step is too long")).unwrap().rsplit_once(": ").unwrap().1;
    assert!(sandbox.json(&format!("{run} {fix} --json"))["energy_error"].as_f64().unwrap().abs() < 0.01);
}

#[test]
fn a_chain_of_conversions_keeps_the_numbers() {
    let sandbox = with_trio();
    for step in ["trio.csv a.hdf5", "a.hdf5 b.gadget", "b.gadget c.tipsy", "c.tipsy d.CSV"] {
        sandbox.succeeds(&format!("convert {step}"));
        let info = sandbox.json(&format!("info {} --json", step.split_once(' ').unwrap().1));
        assert_eq!(
            (&info["bodies"], &info["total_mass"], &info["kinetic_energy"]),
            (&3.into(), &2.0.into(), &0.25.into())
        );
    }
    sandbox.succeeds("convert trio.csv km.csv --units si --to-units kg,km,km/s");
    assert_eq!(column(&sandbox, "km.csv", "x"), [-1e-3, 1e-3, 0.0]);
}

#[test]
fn a_scene_is_exported_with_its_gadget4_parameters() {
    let sandbox = Sandbox::new();
    sandbox.succeeds(
        "convert isolated-disc ics.gadget --bodies 2000 --to-units gadget --gadget-params param.txt --until 977.792Myr",
    );
    let info = sandbox.json("info ics.gadget --params param.txt --json");
    assert_eq!((&info["bodies"], &info["units"]), (&2000.into(), &"gadget".into()));
    assert!((info["end_time"].as_f64().unwrap() - 1.0).abs() < 1e-6);
}
