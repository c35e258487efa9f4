//! Named columns, of which the formats know nothing beforehand.

use std::path::Path;

use glam::DVec3;

use super::{has_notice, mixture, written};
use crate::columns::{ACCELERATION, Column, Columns, Element, Extent, POTENTIAL, Powers, Values};
use crate::files::Files;
use crate::formats::{FileError, Loader, ParticleFile, ReadOptions, WriteOptions, convert_columns, write_to};
use crate::units::Units;

const fn column(
    headings: &'static [&'static str],
    dataset: &'static str,
    element: Element,
    powers: [i32; 3],
) -> Column {
    let powers = Powers { mass: powers[0], length: powers[1], speed: powers[2] };
    Column { name: dataset, headings, dataset, element, powers, extent: Extent::EachBody }
}

pub const HEAT: Column = column(&["internal_energy"], "InternalEnergy", Element::Scalar, [0, 0, 2]);
pub const SPIN: Column = column(&["sx", "sy", "sz"], "Spin", Element::Vector, [1, 1, 1]);
pub const PHASE: Column = column(&["phase"], "Phase", Element::Integer, [0; 3]);
const REACH: Column = column(&["reach"], "Reach", Element::Scalar, [0, 1, 0]);
const PRIVATE: Column = column(&[], "Private", Element::Scalar, [0; 3]);
const GLOBAL: Column = Column { extent: Extent::WholeRun, ..column(&["global"], "Global", Element::Scalar, [0; 3]) };
pub const WANTED: &[&Column] = &[&HEAT, &SPIN, &PHASE, &REACH, &PRIVATE, &GLOBAL];

/// A scalar, a vector and an integer, each of which tells its row.
pub fn numbered(count: usize) -> Columns {
    let heats = Values::Scalars((0..count).map(|row| row as f64 + 0.1).collect());
    let spins = Values::Vectors((0..count).map(|row| DVec3::new(row as f64, -1.0 / 3.0, 1e200)).collect());
    let phases = Values::Integers((0..count).map(|row| u32::MAX - row as u32).collect());
    [(&HEAT, heats), (&SPIN, spins), (&PHASE, phases)].into_iter().collect()
}

fn with_columns(name: &str, columns: &Columns, options: &WriteOptions) -> (Vec<u8>, Vec<String>) {
    let mut bytes = Vec::new();
    let notices = write_to(&mut bytes, Path::new(name), &mixture(7), columns, options).unwrap();
    (bytes, notices)
}

fn load_with(bytes: impl Into<Vec<u8>>, options: &ReadOptions) -> Result<(ParticleFile, Columns), FileError> {
    Loader { files: Files::in_memory([("input", bytes.into())]), wanted: WANTED }.read(Path::new("input"), options)
}

fn load(bytes: impl Into<Vec<u8>>) -> Result<(ParticleFile, Columns), FileError> {
    load_with(bytes, &ReadOptions::default())
}

#[test]
fn tables_and_hdf5_give_back_the_per_body_columns_that_have_headings() {
    let mut columns = numbered(7);
    columns.set(&PRIVATE, Values::Scalars(vec![1.0; 7]));
    columns.set(&GLOBAL, Values::Scalars(vec![1.0]));
    for name in ["out.csv", "out.hdf5"] {
        let (bytes, _) = with_columns(name, &columns, &WriteOptions::default());
        let (file, found) = load(bytes.clone()).unwrap();
        assert_eq!((&file.bodies.masses, &found), (&mixture(7).masses, &numbered(7)), "{name}");
        assert!(!has_notice(&file, "not used"));
        let options = ReadOptions { columns: file.columns, ..ReadOptions::default() };
        assert_eq!(load_with(bytes, &options).unwrap().1, found, "{name}");
    }
}

#[test]
fn forces_are_two_more_columns() {
    let (accelerations, potentials) = (mixture(7).positions, mixture(7).masses);
    let options = WriteOptions { forces: Some((&accelerations, &potentials)), ..WriteOptions::default() };
    let mut columns = Columns::default();
    columns.set(&ACCELERATION, Values::Vectors(accelerations.clone()));
    columns.set(&POTENTIAL, Values::Scalars(potentials.clone()));
    for name in ["out.csv", "out.hdf5", "out.gadget", "out.tipsy"] {
        let expected = with_columns(name, &Columns::default(), &options);
        assert_eq!(with_columns(name, &columns, &WriteOptions::default()), expected, "{name}");
        assert_eq!(with_columns(name, &columns, &options), expected, "{name}");
    }
    let table = String::from_utf8(with_columns("out.csv", &numbered(7), &options).0).unwrap();
    assert!(
        table.starts_with("mass,x,y,z,vx,vy,vz,population,id,name,internal_energy,sx,sy,sz,phase,ax,ay,az,potential\n")
    );
    let error = write_to(&mut Vec::new(), Path::new("out.csv"), &mixture(8), &columns, &options).unwrap_err();
    assert!(error.to_string().contains("8 bodies, but 7 values of acceleration"), "{error}");
}

#[test]
fn a_format_names_the_columns_that_it_cannot_hold() {
    for name in ["out.gadget", "out.tipsy"] {
        let (bytes, notices) = with_columns(name, &numbered(7), &WriteOptions::default());
        assert!(["InternalEnergy", "Spin", "Phase"].iter().all(|lost| notices.concat().contains(lost)), "{notices:?}");
        assert_eq!(load(bytes).unwrap().1, Columns::default());
    }
}

#[test]
fn bodies_that_lack_a_column_get_zero() {
    let (_, columns) = load("m,x,y,SY,Internal Energy\n1,0,0,2,\n1,1,0,,5\n").unwrap();
    let expected =
        [(&HEAT, Values::Scalars(vec![0.0, 5.0])), (&SPIN, Values::Vectors(vec![2.0 * DVec3::Y, DVec3::ZERO]))];
    assert_eq!(columns, expected.into_iter().collect());

    let mut file = hdf5_pure::FileBuilder::new();
    for number in [0, 4] {
        let mut group = file.create_group(&format!("PartType{number}"));
        group.create_dataset("Coordinates").with_f64_data(&[f64::from(number); 3]).with_shape(&[1, 3]);
        group.create_dataset("Masses").with_f64_data(&[1.0]);
        group.create_dataset(if number == 0 { "Phase" } else { "InternalEnergy" }).with_i64_data(&[7]);
        group.create_dataset("Spin").with_f32_data(&[1.0]);
        file.add_group(group.finish());
    }
    let (file, columns) = load(file.finish().unwrap()).unwrap();
    let expected = [(&HEAT, Values::Scalars(vec![0.0, 7.0])), (&PHASE, Values::Integers(vec![7, 0]))];
    assert_eq!(columns, expected.into_iter().collect());
    assert!(has_notice(&file, "/PartType4/Spin has the shape [1]"));
}

#[test]
fn columns_are_in_the_units_of_their_bodies() {
    let header = "m (kg),x (km),y (km),vx (km/s),vy (km/s),reach (m),internal_energy (erg/g)";
    let (file, columns) = load(format!("{header}\n1,2,3,4,5,6000,7\n")).unwrap();
    assert_eq!(columns.get(&REACH), Some(&Values::Scalars(vec![6.0])));
    assert!(has_notice(&file, "`internal_energy (erg/g)` is not converted"));

    let converted = convert_columns(&numbered(2), file.bodies.units, Units::SI).unwrap();
    assert_eq!(converted.get(&HEAT), Some(&Values::Scalars(vec![0.1 * 1e6, 1.1 * 1e6])));
    assert_eq!(converted.get(&PHASE), numbered(2).get(&PHASE));
    assert!(matches!(converted.get(&SPIN), Some(Values::Vectors(spins)) if spins[1].x == 1e6));
    assert_eq!(convert_columns(&numbered(2), Units::NBODY, Units::SI), None);
}

#[test]
fn a_bad_value_is_refused_with_its_place() {
    let mut columns = numbered(7);
    columns.set(&HEAT, Values::Scalars(vec![f64::NAN; 7]));
    for (bytes, words) in [
        (b"m,x,y,phase\n1,0,0,1.5\n".to_vec(), "line 2: its phase is not a whole number"),
        (b"m,x,y,sx\n1,0,0,hot\n".to_vec(), "line 2: its sx is `hot`"),
        (with_columns("out.hdf5", &columns, &WriteOptions::default()).0, "body 1 (stars, id 100): its InternalEnergy"),
    ] {
        let message = load(bytes).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn an_edited_column_drops_the_stale_checkpoint() {
    let options = WriteOptions { restart: Some(&[1]), ..WriteOptions::default() };
    assert!(load(written(&mixture(7), "hdf5", &options)).unwrap().0.restart.is_some());
    let (mut bytes, _) = with_columns("out.hdf5", &numbered(7), &options);
    assert!(load(bytes.clone()).unwrap().0.restart.is_some());
    let place = bytes.windows(8).position(|window| window == 5.1_f64.to_le_bytes()).unwrap();
    bytes[place..place + 8].copy_from_slice(&9.0_f64.to_le_bytes());
    let (file, _) = load(bytes).unwrap();
    assert!(has_notice(&file, "was changed") && file.restart.is_none());
}
