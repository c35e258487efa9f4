//! Gas from the command line: files, restarts, and the checks of docs/gas.md with few particles.

use crate::support::{Sandbox, passes_checks, real_data};

const BURST: &str = "lesson-starburst --bodies 1200 --set gas.star_efficiency=0.5";

/// The sum of one column of a table.
fn sum_of(sandbox: &Sandbox, file: &str, column: &str) -> f64 {
    let table = String::from_utf8(sandbox.read(file)).unwrap();
    let mut rows = table.lines().map(|row| row.split(',').collect::<Vec<_>>());
    let at = rows.next().unwrap().iter().position(|name| *name == column);
    at.map_or(0.0, |at| rows.map(|row| row[at].parse::<f64>().unwrap()).sum())
}

#[test]
fn a_snapshot_with_new_stars_carries_on_bit_for_bit() {
    let sandbox = Sandbox::new();
    let whole = sandbox.json(&format!("run {BURST} --steps 6 --out whole.csv --json"));
    sandbox.succeeds(&format!("run {BURST} --steps 3 --out half.hdf5"));
    sandbox.succeeds("run half.hdf5 --steps 3 --out rest.csv");
    assert!(sandbox.read("whole.csv") == sandbox.read("rest.csv"));
    assert!(sum_of(&sandbox, "whole.csv", "birth_time") > 0.0);
    assert!(["thermal_energy", "gas_mass", "star_formation_rate"].iter().all(|key| whole[key].as_f64().unwrap() > 0.0));
}

#[test]
fn every_format_keeps_the_energies_and_birth_times_that_it_can_hold() {
    let sandbox = Sandbox::new();
    sandbox.succeeds(&format!("run {BURST} --steps 3 --out first.hdf5"));
    sandbox.succeeds("convert first.hdf5 first.csv");
    let [energy, births] = ["internal_energy", "birth_time"].map(|column| sum_of(&sandbox, "first.csv", column));
    for extension in ["hdf5", "csv", "gadget", "tipsy"] {
        let said = sandbox.succeeds(&format!("convert first.hdf5 out.{extension}")).stderr;
        // The notice gives the units to read it back in.
        let units = said.split("--units ").nth(1).filter(|_| ["csv", "tipsy"].contains(&extension));
        let units = units.map(|rest| ["--units", rest.lines().next().unwrap().trim_matches(['"', '\''])]);
        let mut reading = sandbox.command(&format!("convert out.{extension} back.csv"));
        assert!(reading.args(units.into_iter().flatten()).output().unwrap().status.success(), "{said}");
        assert!((sum_of(&sandbox, "back.csv", "internal_energy") / energy - 1.0).abs() < 1e-5, "{extension}");
        let kept = sum_of(&sandbox, "back.csv", "birth_time") / births;
        assert!(if extension == "gadget" { said.contains("no birth_time") } else { (kept - 1.0).abs() < 1e-5 });
    }
}

#[test]
fn gas_that_was_not_asked_for_feels_gravity_alone_and_the_key_is_named() {
    let sandbox = Sandbox::new();
    sandbox.succeeds("convert evrard ball.gadget --bodies 200");
    let run = "run ball.gadget --softening 0.05 --dt 0.01 --steps 2";
    assert!(sandbox.succeeds(run).stderr.contains("--set gas.model=adiabatic"));
    let thermal = |flags: &str| sandbox.json(&format!("{run} {flags} --json"))["thermal_energy"].as_f64().unwrap();
    assert!(thermal("") == 0.0 && (thermal("--set gas.model=adiabatic") - 0.05).abs() < 1e-3);
    let backwards = sandbox.succeeds("run mice --bodies 200 --backwards --until -1").stderr;
    assert!(backwards.contains("going backwards, gas has no pressure"), "{backwards}");
}

#[test]
#[ignore = "takes minutes, and needs Python with numpy and h5py"]
fn shocks_match_their_exact_solutions() {
    passes_checks("check_gas.py", &["sod", "sedov", "evrard"]);
}

#[test]
#[ignore = "takes minutes, and needs Python with numpy and h5py"]
fn a_disc_alone_keeps_its_size_and_follows_kennicutt() {
    passes_checks("check_gas.py", &["disc"]);
}

#[test]
#[ignore = "takes minutes, and needs Python with numpy and h5py"]
fn the_lessons_merger_bursts() {
    passes_checks("check_gas.py", &["starburst"]);
}

#[test]
#[ignore = "needs the public files in the folder that HOLMBERG_TEST_DATA names, and Python with numpy and h5py"]
fn real_data_the_gas_sphere_follows_gadget() {
    let [particles, energies] = ["gadget1/gassphere_bigendian.dat", "gas/evrard_gadget2_1472.csv"].map(real_data);
    passes_checks(
        "check_gas.py",
        &["gas-sphere", "--gas-sphere", particles.to_str().unwrap(), energies.to_str().unwrap()],
    );
}

#[test]
fn measuring_a_snapshot_or_a_series_finds_the_heat_that_the_run_left() {
    let sandbox = Sandbox::new();
    let end = sandbox.json("run evrard --bodies 200 --until 0.1 --every 0.05 --out ball.hdf5 --json");
    for input in ["ball_0002.hdf5", "ball_*.hdf5"] {
        let measured = sandbox.json(&format!("measure {input} --json"));
        let [found, expected] = [&measured, &end].map(|summary| summary["thermal_energy"].as_f64().unwrap());
        assert!((found / expected - 1.0).abs() < 1e-4, "{input}: {found} for {expected}");
    }
}
