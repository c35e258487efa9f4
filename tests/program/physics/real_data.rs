//! Public initial conditions whose energies and forces are known.

use crate::support::Sandbox;

#[test]
#[ignore = "needs the public files in the folder that HOLMBERG_TEST_DATA names"]
fn the_gadget_collision_starts_with_the_known_energies_and_force() {
    let sandbox = Sandbox::new();
    for (solver, tolerance, force_tolerance) in [("direct", 1e-5, 1e-5), ("tree", 5e-4, 1e-2)] {
        let run = "run DATA/gadget1/galaxy_littleendian.dat --units gadget --softening 0.4 --dt 0.001 --steps 0";
        let end = sandbox.json(&format!("{run} --solver {solver} --forces --out start.csv --json"));
        for (key, expected) in [("kinetic_energy", 420_817.03), ("potential_energy", -737_103.32)] {
            assert!((end[key].as_f64().unwrap() / expected - 1.0).abs() < tolerance, "{solver}: {end}");
        }
        let table = String::from_utf8(sandbox.read("start.csv")).unwrap();
        let mut rows = table.lines().map(|row| row.split(','));
        let first: Vec<(&str, &str)> = rows.next().unwrap().zip(rows.next().unwrap()).collect();
        for (column, expected) in [("ax", 22.3539), ("ay", -575.0355), ("az", 221.0174)] {
            let found: f64 = first.iter().find(|(name, _)| *name == column).unwrap().1.parse().unwrap();
            assert!((found - expected).abs() < 616.0 * force_tolerance, "{solver}: {column} = {found}");
        }
    }
}
