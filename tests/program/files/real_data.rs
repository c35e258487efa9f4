//! Public files from other codes, against the values in their manifest.

use serde_json::Value;

use super::column;
use crate::support::{Sandbox, real_data};

fn manifest() -> Vec<Value> {
    let manifest: Value = serde_json::from_slice(&std::fs::read(real_data("manifest.json")).unwrap()).unwrap();
    manifest["files"].as_array().unwrap().clone()
}

fn numbers(list: &Value) -> Vec<f64> {
    list.as_array().unwrap().iter().map(|number| number.as_f64().unwrap()).collect()
}

#[test]
#[ignore = "needs the public files in the folder that HOLMBERG_TEST_DATA names"]
fn every_file_gives_its_count_mass_centre_and_energy() {
    let (sandbox, entries) = (Sandbox::new(), manifest());
    let whole_set = entries.iter().find_map(|entry| entry.get("expected_whole_snapshot")).unwrap();
    for entry in &entries {
        let name = entry["file"].as_str().unwrap();
        let mut command = format!("info DATA/{name} --json");
        if entry["expected"].get("epochs").is_some() || entry["details"].get("expected_is_for_rows_with_date").is_some()
        {
            assert!(sandbox.fails(2, &command).contains("many epochs"), "{name}");
            let Some(date) = entry["details"]["expected_is_for_rows_with_date"].as_str() else { continue };
            command += &format!(" --epoch {date}");
        }
        let found = sandbox.json(&command);
        let expected = if entry["details"]["header"]["num_files"] == 2 { whole_set } else { &entry["expected"] };
        assert_eq!(found["bodies"], expected["n"], "{name}");
        for key in ["total_mass", "kinetic_energy"] {
            let (found, expected) = (found[key].as_f64().unwrap(), expected[key].as_f64().unwrap());
            assert!((found - expected).abs() <= 1e-10 * expected, "{name}: {key} is {found}");
        }
        let size = numbers(&expected["bbox_max"])[0] - numbers(&expected["bbox_min"])[0];
        for (found, expected) in numbers(&found["center_of_mass"]).into_iter().zip(numbers(&expected["centre_of_mass"]))
        {
            assert!((found - expected).abs() < 1e-10 * size, "{name}: centre at {found}");
        }
    }
}

#[test]
#[ignore = "needs the public files in the folder that HOLMBERG_TEST_DATA names"]
fn the_outer_solar_system_matches_rebound_after_a_thousand_years() {
    let sandbox = Sandbox::new();
    let entry = manifest().into_iter().find(|entry| entry["expected"].get("rebound_ias15").is_some()).unwrap();
    let flags = "--precision double --units solar --softening 0 --integrator yoshida4 --dt 5 --until 365250";
    sandbox.succeeds(&format!("run DATA/{} {flags} --out end.csv", entry["file"].as_str().unwrap()));
    let found = ["x", "y", "z"].map(|axis| column(&sandbox, "end.csv", axis));
    for (body, expected) in entry["expected"]["rebound_ias15"]["positions"].as_array().unwrap().iter().enumerate() {
        let squares =
            numbers(expected).into_iter().zip(&found).map(|(expected, found)| (found[body] - expected).powi(2));
        let miss = squares.sum::<f64>().sqrt();
        assert!(miss < 1e-4, "body {body} is {miss} AU off");
    }
}
