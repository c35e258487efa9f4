//! A result that cannot be trusted says so, and its advice works.

use super::{assert_says, with};
use crate::support::Sandbox;

/// Expects one warning with these words, and none once its flags are given.
fn assert_warned_and_cured(sandbox: &Sandbox, run: &str, words: &[&str]) -> serde_json::Value {
    let (outcome, end) = (sandbox.succeeds(run), sandbox.json(&format!("{run} --json")));
    let warning = end["warnings"][0].as_str().unwrap_or_else(|| panic!("{run} gives no warning: {end}"));
    assert_says(warning, words);
    assert_eq!(outcome.stderr.matches(&format!("warning: {warning}")).count(), 1);
    let flags = warning.rsplit_once(": ").unwrap().1.replace("--dt ", "--set simulation.dt=");
    let flags = flags.replace("--precision ", "--set simulation.precision=");
    let cured = sandbox.json(&format!("{run} {flags} --json"));
    assert_eq!(cured["warnings"], serde_json::json!([]), "{flags}");
    end
}

#[test]
fn an_estimated_step_takes_a_comet_round_its_pericentre() {
    let sandbox = with(&["halley.toml"]);
    let end = sandbox.json("run halley.toml --until 76yr --precision double --json");
    assert!(
        (end["separation"].as_f64().unwrap() - 35.1).abs() < 0.1 && end["warnings"] == serde_json::json!([]),
        "{end}"
    );
    let leap =
        assert_warned_and_cured(&sandbox, "run halley.toml --until 76yr --precision double --dt 100", &["Halley"]);
    assert!(leap["energy_error"] == 0.0 && leap["orbit_error"].as_f64() > Some(0.1));
}

#[test]
fn a_cluster_beside_a_rigid_galaxy_is_checked_apart() {
    let sandbox = with(&["pal5.toml"]);
    let end = assert_warned_and_cured(
        &sandbox,
        "run pal5.toml --bodies 150 --precision double --dt 25Myr --until 400Myr",
        &["Pal 5"],
    );
    assert!(end["energy_error"].as_f64().unwrap().abs() < 1e-6);
}

#[test]
fn a_bulk_motion_hides_no_error() {
    let sandbox = Sandbox::new();
    let run = "run plummer --bodies 100 --precision double --dt 0.3 --until 6";
    let still = sandbox.json(&format!("{run} --json"))["energy_error"].as_f64().unwrap();
    let moving = sandbox.json(&format!("{run} --json --set sphere.velocity=[30,0,0]"));
    let [total, internal] = ["energy_error", "internal_energy_error"].map(|key| moving[key].as_f64().unwrap());
    assert!(total.abs() < 0.01 && (internal / still - 1.0).abs() < 1e-3, "{total} {internal} {still}");
    assert_says(moving["warnings"][0].as_str().unwrap(), &["about the centre of mass"]);
}

#[test]
fn single_precision_says_what_it_cannot_hold() {
    let sandbox = with(&["pluto.csv", "far.csv"]);
    assert_warned_and_cured(&sandbox, "run pluto.csv --until 1", &["Single precision", "--precision double"]);
    assert_warned_and_cured(
        &sandbox,
        "run far.csv --units nbody --softening 0.01 --dt 0.01 --steps 3",
        &["Single precision"],
    );
    assert_warned_and_cured(
        &sandbox,
        "run figure-eight --set simulation.precision=single --dt 1e-9 --steps 3",
        &["rounding decides"],
    );
    assert_says(
        &sandbox.succeeds("render pluto.csv --at 1 --size 16x16 --out x.png").stderr,
        &["warning: Single precision"],
    );
}

#[test]
fn a_setting_without_effect_is_named() {
    let sandbox = Sandbox::new();
    sandbox.succeeds("run figure-eight --steps 2 --out ck.hdf5");
    for (input, flags) in [
        ("run ck.hdf5 --steps 1", "--set body.1.mass=5"),
        ("run ck.hdf5 --steps 1", "--seed 3"),
        ("run ck.hdf5 --steps 1", "--set restricted=true"),
        ("run kepler --steps 1", "--theta 0.3"),
        ("run plummer --bodies 200 --steps 1 --solver tree", "--tile-size 64"),
        ("measure ck.hdf5", "--dt 0.1"),
        ("render ck.hdf5 --size 8x8 --out x.png", "--resume"),
    ] {
        assert_says(&sandbox.succeeds(&format!("{input} {flags}")).stderr, &[&format!("{flags} has no effect")]);
    }
    let effective = sandbox.succeeds("run plummer --bodies 200 --steps 1 --seed 3 --solver tree --theta 0.3").stderr;
    assert!(!effective.contains("no effect"), "{effective}");
}

#[test]
fn a_picture_of_a_changed_run_opens_at_its_own_state() {
    let sandbox = Sandbox::new();
    sandbox.succeeds("run figure-eight --until 1 --out first.hdf5");
    sandbox.succeeds("run first.hdf5 --until 1.5 --set simulation.damping=0.3 --out second.hdf5");
    sandbox.succeeds("render second.hdf5 --size 16x16 --out x.png");
    assert_eq!(sandbox.json("run x.png --json"), sandbox.json("run second.hdf5 --steps 0 --json"));
    std::fs::remove_file(sandbox.path("second.hdf5")).unwrap();
    assert_says(&sandbox.succeeds("run x.png").stderr, &["second.hdf5, which is gone"]);
}

#[test]
fn rigid_galaxies_are_missed_on_writing_and_on_reading() {
    let sandbox = with(&["pal5.toml"]);
    for name in ["x.csv", "x.gadget"] {
        assert_says(&sandbox.succeeds(&format!("convert pal5.toml {name}")).stderr, &["cannot hold rigid galaxies"]);
        assert_says(&sandbox.succeeds(&format!("info {name}")).stderr, &["written from rigid galaxies"]);
    }
}
