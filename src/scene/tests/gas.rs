//! Scenes with gas: what they make, and what they fall back to.

use super::{open, try_open};
use crate::bodies::{Bodies, PopulationKind};
use crate::formats::{self, WriteOptions};
use crate::scene::{Overrides, built_in};
use crate::units::Units;

fn mass_of(bodies: &Bodies, kind: PopulationKind) -> f64 {
    (0..bodies.len()).filter(|&row| bodies.population(row).kind == kind).map(|row| bodies.masses[row]).sum()
}

#[test]
fn gas_takes_its_fraction_from_the_disc_and_a_quarter_of_the_bodies() {
    let setup = open("antennae", &["bodies=2000"]).build().unwrap();
    let [gas, stars] = [PopulationKind::Gas, PopulationKind::Disc].map(|kind| mass_of(&setup.bodies, kind));
    assert!((gas / 2.4e10 - 1.0).abs() < 1e-9 && (stars / 5.6e10 - 1.0).abs() < 1e-9, "{gas} {stars}");
    assert!(crate::gas::rows_of_gas(&setup.bodies).count() >= 500 && setup.notices.is_empty());
}

#[test]
fn where_gas_cannot_run_it_falls_back_to_tracers_and_says_so() {
    let changes = ["restricted=true", "simulation.precision=double", "simulation.integrator=rk4", "gas.model=none"];
    for change in changes {
        let setup = open("mice", &["bodies=300", change]).build().unwrap();
        assert!(setup.notices.iter().any(|notice| notice.contains("tracers stand for its dust")), "{change}");
        assert_eq!(setup.scene.simulation.step_levels, 1);
        assert_eq!(setup.bodies, open("mice-v1", &["bodies=300", change]).build().unwrap().bodies, "{change}");
    }
}

#[test]
fn fitting_to_rigid_galaxies_drops_the_levels_and_gives_them_back() {
    let (written, mut fitted) = (open("antennae", &[]), open("antennae", &[]));
    fitted.restrict_to_fit();
    assert_eq!((fitted.simulation.step_levels, fitted.unfitted()), (1, written));
    assert!(!open("lesson-starburst", &[]).may_restrict);
}

#[test]
fn mistakes_name_their_key() {
    for (scene, change, said) in [
        ("evrard", "gas.model=interstellar", "needs real densities"),
        ("evrard", "gas.model=isothermal", "gas.sound_speed"),
        ("evrard", "gas.star_formation=true", "needs real densities"),
        ("evrard", "gas.gamma=1", "gas.gamma"),
        ("evrard", "cloud.size=[1, 1, 1]", "is for a `gas-box`"),
        ("shell", "cloud.internal_energy=1", "is for gas"),
        ("mice", "galaxy.gas.fraction=20", "0 to 0.8"),
    ] {
        let message = try_open(scene, &[change]).unwrap_err().to_string();
        assert!(message.contains(said), "{message}");
    }
}

#[test]
fn an_export_is_known_by_the_version_that_made_it() {
    let versions =
        built_in::EARLIER.iter().map(|earlier| (earlier.name, earlier.name.trim_end_matches("-v1"), "seed=1"));
    for (made_by, name, change) in versions.chain([("mice", "mice", "seed=1"), ("mice", "mice", "gas.model=none")]) {
        let exporter = open(made_by, &["bodies=300", change]);
        let bodies = Bodies::clone(&exporter.build().unwrap().bodies).converted_to(Units::GADGET).unwrap();
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("snap.gadget");
        formats::write(&path, &bodies, &WriteOptions::default()).unwrap();
        let overrides = Overrides { scene: Some(name.into()), ..Overrides::default() };
        let found = crate::scene::open(path.to_str().unwrap(), &overrides).unwrap().build().unwrap().bodies;
        let rows = found.row_of_id().unwrap();
        let is_right = |row: usize| found.population(rows[&(row as u64 + 1)]).name == bodies.population(row).name;
        assert!((0..bodies.len()).all(is_right), "{made_by} {change}");
    }
}
