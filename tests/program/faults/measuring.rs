//! Looking at data never simulates it.

use super::assert_says;
use crate::files::column;
use crate::support::Sandbox;

const PAIR: &str = r#"
units = "gadget"
bodies = 200
simulation = { softening = 0.3, dt = 0.002, precision = "double" }
sphere = [{ name = "A", mass = 1, scale_radius = 1, position = [-5, 0, 0] }, { name = "B", mass = 1, scale_radius = 1, position = [5, 0, 0] }]
film.still_at = 0.3
"#;

/// A series with no scene in it, as another code's has none.
fn foreign_series() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("pair.toml", PAIR);
    std::fs::create_dir(sandbox.path("out")).unwrap();
    sandbox.succeeds("run pair.toml --until 0.1 --every 0.025 --out out/s.gadget --log run.csv --integrator euler");
    sandbox
}

#[test]
fn a_series_gives_the_log_of_the_run_that_made_it() {
    let sandbox = foreign_series();
    let measure =
        "measure out --scene pair.toml --softening 0.3 --log measured.csv --plot rotation-curve=curve.csv --json";
    let outcome = sandbox.succeeds(measure);
    assert!(!outcome.stderr.contains("time step"), "{}", outcome.stderr);
    for name in
        ["time", "kinetic_energy", "potential_energy", "energy_error", "virial_ratio", "separation", "radius_50"]
    {
        let [measured, run] = ["measured.csv", "run.csv"].map(|file| column(&sandbox, file, name));
        assert!(
            measured.len() == 5 && measured.iter().zip(&run).all(|(a, b)| (a - b).abs() <= 1e-4 * b.abs() + 1e-5),
            "{name}: {measured:?} {run:?}"
        );
    }
    let last: serde_json::Value = serde_json::from_str(&outcome.stdout).unwrap();
    assert_eq!((&last["time"], &last["steps"], &last["snapshots"]), (&0.1.into(), &0.into(), &5.into()));
    assert!(sandbox.path("curve.csv").exists());
}

#[test]
fn positions_are_measured_without_a_gpu() {
    let sandbox = foreign_series();
    sandbox.succeeds("measure out --scene pair.toml --plot separation=s.csv --adapter none-at-all");
    assert_eq!(column(&sandbox, "s.csv", "separation").len(), 5);
}

#[test]
fn stepping_a_snapshot_onward_is_said_plainly() {
    let sandbox = foreign_series();
    let said = |command: &str| sandbox.succeeds(command).stderr;
    assert_says(
        &said("run out --steps 1 --plot separation=s.csv"),
        &["simulates afresh", "none of the 4", "holmberg measure"],
    );
    assert_says(&said("render out/s_0001.gadget --at 0.03 --size 8x8 --out x.png"), &["steps the snapshot onward"]);
    let still = sandbox.succeeds("render out/s_0001.gadget --scene pair.toml --size 8x8 --out x.png");
    assert!(
        still.stdout.contains("at time 24.4 Myr") && !still.stderr.contains("onward"),
        "{}{}",
        still.stdout,
        still.stderr
    );
}
