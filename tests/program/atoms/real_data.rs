//! Runs and files that LAMMPS made.

use std::collections::HashMap;

use serde_json::Value;

use crate::support::{Sandbox, real_data};

type Table = HashMap<String, Vec<f64>>;

fn table(bytes: &[u8]) -> Table {
    let mut rows = str::from_utf8(bytes).unwrap().lines().map(|row| Vec::from_iter(row.split(',')));
    let (headings, rows) = (rows.next().unwrap(), Vec::from_iter(rows));
    let column = |at: usize| rows.iter().map(|row| row[at].parse().unwrap_or(f64::NAN)).collect();
    headings.iter().enumerate().map(|(at, heading)| (heading.to_string(), column(at))).collect()
}

fn largest(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().map(f64::abs).max_by(f64::total_cmp).unwrap()
}

/// The largest difference in these columns, and their largest expected value.
fn compare(found: &Table, expected: &Table, columns: &str) -> (f64, f64) {
    assert_eq!(found["id"], expected["id"]);
    let pairs = Vec::from_iter(columns.split(' ').flat_map(|name| found[name].iter().zip(&expected[name])));
    (largest(pairs.iter().map(|(found, expected)| *found - *expected)), largest(pairs.iter().map(|pair| *pair.1)))
}

fn check_totals(found: &Value, expected: &Value, case: &str) {
    for (key, tolerance) in [("potential_energy", 1e-5), ("temperature", 1e-4)] {
        let error = found[key].as_f64().unwrap() / expected[key].as_f64().unwrap() - 1.0;
        assert!(error.abs() < tolerance, "{case}: {key} is off by {error}");
    }
    let exact = ["xx", "yy", "zz", "xy", "xz", "yz"].map(|part| expected["pressure"][part].as_f64().unwrap());
    let error = largest((0..6).map(|at| found["pressure"][at].as_f64().unwrap() - exact[at])) / largest(exact);
    assert!(error < 1e-3, "{case}: the pressure is off by {error}");
}

#[test]
#[ignore = "needs the public files in the folder that HOLMBERG_TEST_DATA names"]
fn every_case_has_the_forces_virials_and_path_that_lammps_found() {
    for case in "lj-liquid cu-funcfl cu-narrow cu-slab cuni-triclinic fe-fs fs-asymmetric w-cascade".split(' ') {
        let (sandbox, folder) = (Sandbox::new(), real_data(&format!("atoms/{case}")));
        let given = |name: &str| std::fs::read(folder.join(name)).unwrap();
        let expected: Value = serde_json::from_slice(&given("expected.json")).unwrap();
        let (pair, atoms) = (&expected["pair"], folder.join("atoms.data"));
        let potential = match pair["potential_file"].as_str() {
            Some(file) => format!("{:?}\nelements = {}", folder.join(file), pair["elements_by_type"]),
            None => "'lennard-jones'".into(),
        };
        let (dt, periodic) = (&expected["nve"]["timestep"], &expected["periodic"]);
        let scene = format!("version = 1\nsimulation.dt = {dt}\nfile.path = {atoms:?}\n[atoms]\nperiodic = {periodic}");
        sandbox.write("case.toml", format!("{scene}\npotential = {potential}\n"));

        check_totals(&sandbox.json("run case.toml --steps 0 --forces --out start.csv --json"), &expected, case);
        for columns in ["fx fy fz", "energy", "wxx wyy wzz wxy wxz wyz"] {
            let (error, size) = compare(&table(&sandbox.read("start.csv")), &table(&given("atoms.csv")), columns);
            println!("{case}: {columns} within {:.1e} of the largest", error / size);
            assert!(error < 1e-4 * size, "{case}: {columns} are off by {error} in {size}");
        }
        check_totals(&sandbox.json("run case.toml --steps 100 --out end.csv --json"), &expected["nve"], case);
        let (error, _) = compare(&table(&sandbox.read("end.csv")), &table(&given("after.csv")), "x y z");
        println!("{case}: positions within {error:.1e}");
        assert!(error < 1e-3, "{case}: positions are off by {error}");
    }
}

#[test]
#[ignore = "needs the public files in the folder that HOLMBERG_TEST_DATA names"]
fn dumps_and_xyz_from_real_writers_hold_the_same_atoms() {
    let sandbox = Sandbox::new();
    let start = |input: &str, potential: &str| {
        sandbox.write("table.eam", std::fs::read(real_data(&format!("atoms/potentials/{potential}"))).unwrap());
        sandbox.json(&format!("run DATA/atoms/{input} --set atoms.potential=table.eam --steps 0 --json"))
    };
    let known = |case: &str| -> Value {
        serde_json::from_slice(&std::fs::read(real_data(&format!("atoms/{case}/expected.json"))).unwrap()).unwrap()
    };
    check_totals(&start("formats/ase.extxyz", "Cu_u3.eam"), &known("cu-slab"), "ASE's");
    let alloy = known("cuni-triclinic");
    for file in ["custom.dump", "lammps.extxyz"] {
        check_totals(&start(&format!("formats/{file}"), "CuNi.eam.alloy"), &alloy, file);
        check_totals(&start(&format!("formats/{file} --epoch last"), "CuNi.eam.alloy"), &alloy["nve"], file);
    }
    let scaled = start("formats/scaled.dump --set atoms.elements=[\"Cu\",\"Ni\"]", "CuNi.eam.alloy");
    let [found, expected] = [&scaled, &alloy].map(|it| it["potential_energy"].as_f64().unwrap());
    assert!((found / expected - 1.0).abs() < 1e-5, "{found}");
}
