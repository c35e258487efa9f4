//! What is written means the same to the tool that reads it. `other_tools.py` opens it with those tools.

use super::assert_says;
use crate::files::{column, listing, text};
use crate::support::Sandbox;

#[test]
fn a_file_that_a_reader_would_mistake_says_so_with_the_cure() {
    let sandbox = Sandbox::new();
    for command in ["convert mice x.hdf5", "run mice --steps 0 --precision double --out x.gadget"] {
        let said = |flags: &str| sandbox.succeeds(&format!("{command} --bodies 100 {flags}")).stderr;
        assert_says(&said(""), &["yt", "--to-units gadget", "--into-box"]);
        assert!(!said("--to-units gadget --into-box").contains("yt"));
        let is_mistaken = |flags| said(flags).contains("pynbody");
        let for_pynbody = ["--to-units gadget", "--to-units 1e10Msun,Mpc,km/s"].map(is_mistaken);
        assert_eq!(for_pynbody, [command.ends_with(".gadget"), false]);
        assert_says(&said("--into-box=1kpc"), &["outside the box"]);
    }
}

#[test]
fn a_series_has_one_box_and_its_times_in_the_new_units() {
    let sandbox = Sandbox::new();
    let run = "run solar-system --until 20 --every 10";
    sandbox.succeeds(&format!("{run} --out plain.csv"));
    sandbox.succeeds(&format!("{run} --out s.csv --to-units si --into-box=100"));
    let [plain, moved] = ["plain_0002.csv", "s_0002.csv"].map(|name| column(&sandbox, name, "x"));
    assert!(plain.iter().zip(moved).all(|(au, meters)| (meters / 149_597_870_700.0 - 50.0 - au).abs() < 1e-9));
    let series = sandbox.json("info s_*.csv --json");
    let length = series["snapshot_times"][2].as_f64().unwrap() - series["time"].as_f64().unwrap();
    assert!(series["units"] == "si" && (length - 20.0 * 86_400.0).abs() < 1e-6, "{series}");
    assert_says(&sandbox.fails(2, "run kepler --steps 1 --out x.csv --to-units gadget"), &["no physical scale"]);
}

#[test]
fn swifts_parameters_describe_the_file_beside_them() {
    let sandbox = Sandbox::new();
    sandbox.succeeds("convert mice ics.hdf5 --bodies 300 --swift-params run.yml --until 1Gyr --every 5Myr");
    assert_says(
        &text(&sandbox, "run.yml"),
        &["file_name: ./ics.hdf5", "periodic: 0", "time_end: 1000.0", "delta_time: 5.0"],
    );
    let read_back = sandbox.json("info ics.hdf5 --params run.yml --json");
    assert_eq!((&read_back["units"], &read_back["end_time"]), (&"galactic".into(), &1000.0.into()));
}

#[test]
fn a_name_that_a_parameter_file_cannot_hold_is_refused() {
    let sandbox = Sandbox::new();
    for flag in ["--gadget-params", "--swift-params"] {
        for name in ["my ics.hdf5", "two\nlines.hdf5", "ics.h5", "100%.hdf5", "ics.csv"] {
            let output = sandbox.command(&format!("convert kepler {flag} p.txt")).arg(name).output().unwrap();
            assert_eq!((output.status.code(), listing(&sandbox).len()), (Some(2), 0), "{name}");
        }
    }
    sandbox.succeeds("convert kepler ics.hdf5 --gadget-params p.txt");
    assert_says(&text(&sandbox, "p.txt"), &["EVALPOTENTIAL", "OUTPUT_NON_SYNCHRONIZED_ALLOWED"]);
}
