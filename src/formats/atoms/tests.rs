use std::path::Path;

use glam::{DMat3, DVec3};
use proptest::prelude::*;

use crate::bodies::Bodies;
use crate::columns::Columns;
use crate::domain::Domain;
use crate::files::Files;
use crate::formats::{FileError, Loader, ReadOptions, WriteOptions, write_to};
use crate::units::Units;

const DATA: &str = "Any words at all\n\n3 atoms\n2 atom types\n0 bonds\n\n-1 9 xlo xhi\n0 8 ylo yhi\n0 7 zlo zhi\n\
    2 -1 0.5 xy xz yz\n\nMasses\n\n1 63.546\n2 58.6934\n\nAtoms # atomic\n\n9 2 4 4 4 0 0 0\n2 1 1 1 1 1 0 0\n5 1 12.5 2 -3 0 0 0\n\n\
    Velocities\n\n5 0 1 0\n9 0 0 -2.5\n2 3 0 0\n";

fn read(bytes: impl Into<Vec<u8>>, epoch: Option<&str>) -> Result<(Bodies, Domain), FileError> {
    let loader = Loader { files: Files::in_memory([("atoms", bytes.into())]), ..Loader::default() };
    let options = ReadOptions { epoch: epoch.map(String::from), ..ReadOptions::default() };
    let (file, columns) = loader.read(Path::new("atoms"), &options)?;
    let domain = Domain::of(&columns).unwrap_or_else(|| Domain::around(&file.bodies.positions));
    Ok((file.bodies, domain))
}

fn written(extension: &str, bodies: &Bodies, domain: &Domain) -> Vec<u8> {
    let (mut bytes, mut columns) = (Vec::new(), Columns::default());
    domain.store(&mut columns);
    write_to(&mut bytes, Path::new(&format!("a.{extension}")), bodies, &columns, &WriteOptions::default()).unwrap();
    bytes
}

#[test]
fn a_data_file_gives_its_atoms_in_order_of_id_with_their_elements() {
    let (bodies, domain) = read(DATA, None).unwrap();
    assert_eq!((bodies.units, bodies.ids.as_deref()), (Units::METAL, Some(&[2, 5, 9][..])));
    assert_eq!([0, 1, 2].map(|row| bodies.population(row).name.as_str()), ["Cu", "Cu", "Ni"]);
    assert_eq!((bodies.positions[2], bodies.velocities[2]), (DVec3::splat(4.0), -2.5 * DVec3::Z));
    assert_eq!(domain.edges, DMat3::from_cols_array(&[10.0, 0.0, 0.0, 2.0, 8.0, 0.0, -1.0, 0.5, 7.0]));
}

#[test]
fn a_data_file_gives_its_masses_without_naming_an_element() {
    for title in ["Any words", "units = lj,"] {
        let (bodies, _) = read(DATA.replacen("Any words", title, 1), None).unwrap();
        assert_eq!(bodies.masses, [63.546, 63.546, 58.6934], "{title}");
    }
}

#[test]
fn every_format_gives_back_what_was_written() {
    let (mut bodies, mut domain) = read(DATA, None).unwrap();
    (bodies.time, domain.periodic[2]) = (1.25, false);
    for extension in ["data", "dump", "extxyz", "hdf5"] {
        let (mut back, back_domain) = read(written(extension, &bodies, &domain), None).unwrap();
        assert_eq!(back_domain, domain, "{extension}");
        for (back, &position) in back.positions.iter_mut().zip(&bodies.positions) {
            let expected = if extension == "data" { domain.wrapper()(position).0 } else { position };
            assert!(std::mem::replace(back, position).distance(expected) < 1e-12, "{extension}");
        }
        assert_eq!(back, bodies, "{extension}");
    }
}

#[test]
fn a_format_for_gravity_keeps_the_masses_of_atoms_and_names_their_units() {
    let (bodies, _) = read(DATA, None).unwrap();
    for name in ["a.tipsy", "a.gadget"] {
        let mut bytes = Vec::new();
        let notices = write_to(&mut bytes, Path::new(name), &bodies, &Columns::default(), &WriteOptions::default());
        assert!(notices.unwrap().concat().contains("--units metal"), "{name}");
        let (back, _) = read(bytes, None).unwrap();
        assert!((back.total_mass() / bodies.total_mass() - 1.0).abs() < 1e-6, "{name}");
    }
}

#[test]
fn a_frame_is_chosen_by_its_place() {
    let (bodies, domain) = read(DATA, None).unwrap();
    for extension in ["dump", "extxyz"] {
        let frames =
            [0.5, 1.5, 2.5].map(|time| written(extension, &Bodies { time, ..bodies.clone() }, &domain)).concat();
        let times = [None, Some("2"), Some("last")].map(|epoch| read(frames.clone(), epoch).unwrap().0.time);
        assert_eq!(times, [0.5, 1.5, 2.5]);
        assert!(read(frames, Some("4")).unwrap_err().to_string().contains("ends after frame 3"));
    }
}

#[test]
fn plain_xyz_is_a_cluster_with_standard_masses() {
    let (bodies, domain) = read("2\nan argon dimer\nAr 0 0 0\nAr 3.8 0 0\n", None).unwrap();
    assert_eq!((bodies.masses, domain.periodic), (vec![39.948; 2], [false; 3]));
}

#[test]
fn damage_is_named_with_its_place() {
    for (right, wrong, message) in [
        ("3 atoms", "4 atoms", "the header has 4 atoms, and the file ends with 3 atoms"),
        ("9 2 4", "9 3 4", "line 19: its type is not one of the header's 2"),
        ("9 2 4 4", "9 2 4 x", "line 19: `x` is not a finite number"),
        ("9 2 4", "9 2 0.1 4", "line 19: an atom is `id type x y z`"),
        ("9 2 4", "5 2 4", "atom 5: two atoms have this id"),
        ("9 0 0 -2.5", "8 0 0 -2.5", "Velocities: the ids are not those of the atoms"),
        ("0 bonds", "2 bonds", "line 5: it has molecules"),
        ("0 8 ylo yhi\n", "", "it needs `xlo xhi`"),
        ("Any words", "units = real,", "line 1: its units are `real`"),
    ] {
        let found = read(DATA.replacen(right, wrong, 1), None).unwrap_err().to_string();
        assert!(found.contains(message), "{found}");
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(600))]

    #[test]
    fn no_change_to_a_file_causes_a_panic(
        format in 0..3_usize, at in 0.0..1.0, cut in 0..30_usize, put in "[-0-9e .\n#=\":Aé]{0,8}",
    ) {
        let (bodies, domain) = read(DATA, None).unwrap();
        let mut bytes = written(["data", "dump", "extxyz"][format], &bodies, &domain);
        let at = (at * (bytes.len() - cut) as f64) as usize;
        bytes.splice(at..at + cut, put.bytes());
        prop_assert!(read(bytes, None).map_or(true, |(bodies, _)| bodies.positions.iter().all(|it| it.is_finite())));
    }
}
