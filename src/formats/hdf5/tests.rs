//! Snapshots as other codes lay them out.

use glam::DVec3;
use hdf5_pure::{AttrValue, FileBuilder};

use crate::files::Files;
use crate::formats::tests::{assert_refused, has_notice, mixture, read_bytes, written};
use crate::formats::{Loader, ReadOptions, WriteOptions, read};
use crate::units::Units;

/// Two bodies of one type, packed as SWIFT packs them, with masses in the header's table alone.
fn snapshot(number: usize, attributes: &[(&str, &str, AttrValue)]) -> Vec<u8> {
    let mut file = FileBuilder::new();
    file.with_userblock(512);
    for name in ["Header", "Parameters", "Units"] {
        let mut group = file.create_group(name);
        attributes
            .iter()
            .filter(|(owner, ..)| *owner == name)
            .for_each(|(_, key, value)| group.set_attr(key, value.clone()));
        file.add_group(group.finish());
    }
    let mut group = file.create_group(&format!("PartType{number}"));
    let positions = group.create_dataset("Coordinates").with_f64_data(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]);
    positions.with_shape(&[2, 3]).with_chunks(&[1, 3]).with_shuffle().with_deflate(4).with_fletcher32();
    group.create_dataset("Velocity").with_f32_data(&[0.0, 0.0, 0.0, -4.0, 5.0, 6.0]).with_shape(&[2, 3]);
    group.create_dataset("ParticleIDs").with_i64_data(&[1 << 40, number as i64]);
    file.add_group(group.finish());
    file.finish().unwrap()
}

fn masses() -> (&'static str, &'static str, AttrValue) {
    ("Header", "MassTable", AttrValue::F32Array(vec![0.0, 3.0, 5.0]))
}

pub fn packed_sample() -> Vec<u8> {
    snapshot(1, &[masses()])
}

#[test]
fn units_and_softening_come_from_the_file() {
    let real = |group, name, value| (group, name, AttrValue::F64(value));
    let gadget = [
        masses(),
        ("Header", "Time", AttrValue::I32Array(vec![2])),
        real("Parameters", "UnitLength_in_cm", 3.085678e21),
        real("Parameters", "UnitMass_in_g", 1.989e43),
        real("Parameters", "UnitVelocity_in_cm_per_s", 1e5),
        ("Parameters", "SofteningClassOfPartType2", AttrValue::I32(0)),
        real("Parameters", "SofteningComovingClass0", 0.4),
    ];
    let file = read_bytes(snapshot(2, &gadget));
    assert_eq!((file.bodies.units, file.softening, file.bodies.time), (Units::GADGET, Some(0.4), 2.0));
    assert_eq!((file.bodies.masses, file.bodies.velocities[1]), (vec![5.0; 2], DVec3::new(-4.0, 5.0, 6.0)));
    assert_eq!((file.bodies.ids, file.notices), (Some(vec![1 << 40, 2]), vec![]));

    let swift = [
        masses(),
        real("Units", "Unit length in cgs (U_L)", 3.08567758e24),
        real("Units", "Unit mass in cgs (U_M)", 1.98841e43),
        real("Units", "Unit time in cgs (U_t)", 3.08567758e19),
        ("Parameters", "Gravity:max_physical_DM_softening", AttrValue::String("0.002".into())),
    ];
    let file = read_bytes(snapshot(1, &swift));
    assert_eq!((file.bodies.units.to_string().as_str(), file.softening), ("1e10 Msun,Mpc,km/s", Some(0.002)));
}

#[test]
fn a_type_may_be_missing_from_the_first_part() {
    let folder = tempfile::tempdir().unwrap();
    let header = [masses(), ("Header", "NumFilesPerSnapshot", AttrValue::I32(2))];
    std::fs::write(folder.path().join("snap.0.hdf5"), snapshot(2, &header)).unwrap();
    std::fs::write(folder.path().join("snap.1.hdf5"), snapshot(1, &header)).unwrap();
    for name in ["snap.0.hdf5", "snap.1.hdf5", "snap.hdf5"] {
        assert_eq!(
            read(&folder.path().join(name), &ReadOptions::default()).unwrap().bodies.masses,
            [3.0, 3.0, 5.0, 5.0]
        );
        let loader = Loader { files: Files::copied_from(folder.path()), wanted: &[] };
        assert_eq!(loader.read(name.as_ref(), &ReadOptions::default()).unwrap().0.bodies.masses, [3.0, 3.0, 5.0, 5.0]);
    }
}

#[test]
fn a_cosmological_box_gets_a_warning_and_no_masses_an_error() {
    let header =
        [masses(), ("Header", "BoxSize", AttrValue::F64Array(vec![9.0; 3])), ("Header", "Omega0", AttrValue::F64(0.3))];
    assert!(has_notice(&read_bytes(snapshot(1, &header)), "cosmological"));
    assert_refused(snapshot(1, &[]), &["/PartType1", "no Masses"]);
}

#[test]
fn an_edited_snapshot_drops_its_stale_checkpoint() {
    let mut bytes = written(&mixture(3), "hdf5", &WriteOptions { restart: Some(&[1]), ..WriteOptions::default() });
    let place = bytes.windows(8).position(|window| window == (-4.0_f64).to_le_bytes()).unwrap();
    bytes[place..place + 8].copy_from_slice(&9.0_f64.to_le_bytes());
    let file = read_bytes(bytes);
    assert!(has_notice(&file, "was changed"));
    assert_eq!((file.restart, file.bodies.positions[2].y), (None, 9.0));
}
