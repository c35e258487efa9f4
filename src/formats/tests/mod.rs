//! What holds for every format, and helpers for each format's own tests.

pub(crate) mod columns;

use std::path::Path;

use glam::DVec3;
use proptest::prelude::*;

use super::*;
use crate::bodies::PopulationKind;
use crate::testing::seeded;

pub fn read_with(bytes: &[u8], options: &ReadOptions) -> Result<ParticleFile, FileError> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("input");
    std::fs::write(&path, bytes).unwrap();
    let from_disk = read(&path, options);
    // So every test of a format also shows that memory gives the same bodies, notices or error.
    let params = options.params.iter().map(|params| (params, std::fs::read(params).unwrap()));
    let files = Files::in_memory(params.chain([(&path, bytes.to_vec())]));
    folder.close().unwrap();
    let from_memory = Loader { files, wanted: &[] }.read(&path, options).map(|(file, _)| file);
    assert_eq!(format!("{from_memory:?}"), format!("{from_disk:?}"));
    from_disk
}

pub fn read_bytes(bytes: impl AsRef<[u8]>) -> ParticleFile {
    read_with(bytes.as_ref(), &ReadOptions::default()).unwrap()
}

#[track_caller]
pub fn assert_refused(bytes: impl AsRef<[u8]>, words: &[&str]) {
    let message = read_with(bytes.as_ref(), &ReadOptions::default()).unwrap_err().to_string();
    assert!(message.contains("input: ") && words.iter().all(|word| message.contains(word)), "{message}");
}

pub fn has_notice(file: &ParticleFile, words: &str) -> bool {
    file.notices.iter().any(|notice| notice.contains(words))
}

pub fn written(bodies: &Bodies, extension: &str, options: &WriteOptions) -> Vec<u8> {
    let mut bytes = Vec::new();
    write_to(&mut bytes, &Path::new("out").with_extension(extension), bodies, &Columns::default(), options).unwrap();
    bytes
}

pub fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// Gas, halo and stars in mixed order, with ids and a name.
pub fn mixture(count: usize) -> Bodies {
    let mut bodies = Bodies::new(Units::GADGET);
    bodies.time = 1.5;
    for (name, kind) in [("stars", PopulationKind::Stars), ("gas", PopulationKind::Gas), ("halo", PopulationKind::Halo)]
    {
        bodies.add_population(Population::new(name, kind));
    }
    for index in 0..count {
        let n = index as f64;
        bodies.push(1.0 + n, DVec3::new(n, -2.0 * n, 0.5), DVec3::new(-n, 0.25, 3.0 - n), (index % 3) as u16);
    }
    bodies.ids = Some((0..count as u64).map(|index| 100 - index).collect());
    bodies.names.insert(0, "Sol".into());
    bodies
}

/// Values that single precision holds exactly.
fn any_bodies() -> impl Strategy<Value = Bodies> {
    let real = || (-1e20_f32..1e20).prop_map(f64::from);
    let mass = prop_oneof![Just(0.0), Just(2.0), (1e-20_f32..1e20).prop_map(f64::from)];
    let body = (mass, [real(), real(), real()], [real(), real(), real()], 0..3_u16);
    let units = prop::sample::select(vec!["nbody", "gadget", "galactic", "solar", "si", "kg,au,au/day"]);
    (prop::collection::vec(body, 1..40), units, real(), any::<u64>()).prop_map(|(rows, units, time, first_id)| {
        let mut bodies =
            Bodies { units: units.parse().unwrap(), time, populations: mixture(0).populations, ..Bodies::default() };
        rows.iter().for_each(|&(mass, x, v, population)| bodies.push(mass, x.into(), v.into(), population));
        bodies.ids = Some((0..rows.len() as u64).map(|index| (first_id >> (1 + first_id % 60)) + index).collect());
        bodies
    })
}

fn rows(bodies: &Bodies) -> Vec<(f64, DVec3, DVec3, String)> {
    let row =
        |i: usize| (bodies.masses[i], bodies.positions[i], bodies.velocities[i], bodies.population(i).name.clone());
    (0..bodies.len()).map(row).collect()
}

/// In the order that GADGET and TIPSY both impose on these populations.
fn by_type(bodies: &Bodies) -> Bodies {
    let mut order: Vec<usize> = (0..bodies.len()).collect();
    order.sort_by_key(|&index| gadget_types::type_of(bodies.population(index)));
    bodies.select(&order)
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn hdf5_gives_back_everything(mut bodies in any_bodies(), name in "\\PC{1,12}", keeps_ids: bool) {
        bodies.names.insert(0, name);
        bodies.ids = bodies.ids.filter(|_| keeps_ids);
        let options = WriteOptions { scene: Some("version = 1"), restart: Some(&[1, 2, 3]), ..WriteOptions::default() };
        let file = read_bytes(written(&bodies, "hdf5", &options));
        prop_assert_eq!((file.scene.as_deref(), file.restart.as_deref()), (options.scene, options.restart));
        prop_assert_eq!(file.bodies, bodies);
    }

    #[test]
    fn csv_gives_back_every_digit_and_name(
        mut bodies in any_bodies(),
        name in "[-=+@'\" ,;#\na-zé0-9]{1,8}",
        scale in 0.1..10.0,
    ) {
        bodies.masses.iter_mut().for_each(|mass| *mass *= scale);
        bodies.names.insert(0, name);
        let options = ReadOptions { units: Some(bodies.units), ..ReadOptions::default() };
        let back = read_with(&written(&bodies, "csv", &WriteOptions::default()), &options).unwrap().bodies;
        prop_assert_eq!((rows(&back), back.ids, back.names), (rows(&bodies), bodies.ids, bodies.names));
    }

    #[test]
    fn gadget_gives_back_values_ids_time_and_units(bodies in any_bodies()) {
        let back = read_bytes(written(&bodies, "gadget", &WriteOptions::default())).bodies;
        let sorted = by_type(&bodies);
        prop_assert_eq!((rows(&back), back.ids), (rows(&sorted), sorted.ids));
        prop_assert_eq!((back.time, back.units), (bodies.time, bodies.units));
    }

    #[test]
    fn tipsy_gives_back_values_and_time(bodies in any_bodies()) {
        let bodies = Bodies { units: Units::NBODY, ..bodies };
        let back = read_bytes(written(&bodies, "tipsy", &WriteOptions::default())).bodies;
        prop_assert_eq!((rows(&back), back.time), (rows(&by_type(&bodies)), bodies.time));
    }
}

fn samples() -> &'static [Vec<u8>] {
    static SAMPLES: std::sync::LazyLock<Vec<Vec<u8>>> = std::sync::LazyLock::new(|| {
        let options = WriteOptions { scene: Some("version = 1"), ..WriteOptions::default() };
        let mut samples: Vec<_> = output_extensions().iter().map(|kind| written(&mixture(7), kind, &options)).collect();
        samples.extend([gzipped(&samples[1]), gadget::tests::labelled_sample(), hdf5::tests::packed_sample()]);
        samples.push(b"2\n1e11\n1e11 0 0 3e4 6e24 earth.gif\n0 0 0 0 2e30 sun.gif\nprose".to_vec());
        samples.push("Title\n\"Name\";x (km);y (km);Mass\r\nÉ;1,5;2;3\n".as_bytes().to_vec());
        samples
    });
    &SAMPLES
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn a_damaged_file_is_refused_or_gives_sound_bodies(
        sample: prop::sample::Index,
        edits in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 0..4),
        cut in prop::option::weighted(0.2, any::<prop::sample::Index>()),
    ) {
        let mut bytes = sample.get(samples()).clone();
        edits.iter().for_each(|(place, byte)| *place.get_mut(&mut bytes) = *byte);
        bytes.truncate(cut.map_or(bytes.len(), |cut| cut.index(bytes.len())));
        if let Ok(ParticleFile { bodies, .. }) = read_with(&bytes, &ReadOptions::default()) {
            prop_assert!((1..=bytes.len()).contains(&bodies.len()));
            prop_assert!(rows(&bodies).iter().all(|row| row.0 >= 0.0 && row.1.is_finite() && row.2.is_finite()));
        }
    }
}

#[test]
fn a_binary_file_that_is_cut_anywhere_is_refused() {
    // Without gas, since a GADGET file that ends just before its gas blocks is a whole one.
    let bodies = mixture(7).select(&[0, 2, 3, 5]);
    for extension in ["gadget", "tipsy", "hdf5"] {
        let bytes = written(&bodies, extension, &WriteOptions::default());
        for length in (0..bytes.len()).step_by(1 + bytes.len() / 500) {
            assert!(read_with(&bytes[..length], &ReadOptions::default()).is_err(), "{extension} cut to {length}");
        }
    }
}

#[test]
fn nan_and_negative_masses_are_refused_with_their_record() {
    let mut bodies = mixture(4);
    bodies.masses[3] = -1.0;
    for extension in ["gadget", "tipsy", "hdf5"] {
        assert_refused(written(&bodies, extension, &WriteOptions::default()), &["body 4", "negative"]);
    }
    bodies.velocities[0].y = f64::NAN;
    assert_refused(written(&bodies, "hdf5", &WriteOptions::default()), &["body 1", "velocity", "NaN"]);
}

#[test]
fn gzip_is_unpacked_up_to_its_limit() {
    let bytes = gzipped(&written(&mixture(5), "gadget", &WriteOptions::default()));
    assert_eq!(read_bytes(&bytes).bodies.total_mass(), 15.0);
    assert_refused(&bytes[..bytes.len() - 20], &["gzip", "cut short"]);
    assert_refused(gzipped(&vec![b'\n'; 24 << 20]), &["limit of 16 MiB"]);
}

#[test]
fn a_value_beyond_single_precision_is_refused_and_nothing_is_written() {
    let (folder, mut bodies) = (tempfile::tempdir().unwrap(), mixture(5));
    bodies.masses[0] = 2e41;
    for name in ["big.gadget", "big.tipsy"] {
        let error = write(&folder.path().join(name), &bodies, &WriteOptions::default()).unwrap_err();
        assert!(error.to_string().contains("single precision") && !error.is_failed_write());
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

fn with_parameters(text: &str) -> Result<ParticleFile, FileError> {
    let folder = tempfile::tempdir().unwrap();
    let params = folder.path().join("run.param");
    std::fs::write(&params, text).unwrap();
    let bytes = written(&mixture(6), "gadget", &WriteOptions::default());
    read_with(&bytes, &ReadOptions { params: Some(params), ..ReadOptions::default() })
}

#[test]
fn a_parameter_file_gives_units_softenings_and_the_end() {
    let file = with_parameters(
        "% comment\r\nTimeMax\t3.0 % end\r\nUnitLength_in_cm 3.085678e24 ; 1 Mpc\nUnitMass_in_g 1.989e43\n\
         UnitVelocity_in_cm_per_s 1e5\nGravityConstantInternal 0\nSofteningGas 0\nSofteningHalo \
         1.0\nSofteningStars 0.4\n",
    )
    .unwrap();
    assert!((file.bodies.units.gravity() - 43.0071).abs() < 1e-4);
    let own: Vec<_> = file.bodies.populations.iter().map(|population| population.softening).collect();
    assert_eq!((own, file.softening, file.end_time), (vec![None, Some(1.0), Some(0.4)], Some(0.4), Some(3.0)));
    assert!(with_parameters("TimeMax 1\nUnitMass_in_g lots\n").unwrap_err().to_string().contains("run.param: line 2"));
}

#[test]
fn the_gadget4_parameter_file_reads_back() {
    let (folder, mut bodies) = (tempfile::tempdir().unwrap(), mixture(6));
    (bodies.units, bodies.populations[2].softening) = (Units::GALACTIC, Some(0.5));
    let settings = SimulationSettings { softening: 0.1, ..SimulationSettings::default() };
    let initial_conditions = Path::new("ics/start.hdf5");
    let run = ClusterRun {
        initial_conditions,
        bodies: &bodies,
        box_side: None,
        settings: &settings,
        end_time: 9.0,
        snapshot_interval: 1.0,
    };
    Code::Gadget4.write_parameters(&folder.path().join("param.txt"), &run).unwrap();
    let text = std::fs::read_to_string(folder.path().join("param.txt")).unwrap();
    assert!(text.contains(" ./start\n"));
    let file = with_parameters(&text).unwrap();
    assert_eq!((file.bodies.units, file.end_time), (Units::GALACTIC, Some(9.0)));
    assert_eq!(file.bodies.populations[1].softening, Some(0.5));
}
