//! Files built byte by byte from the format's description, in each of its variations.

use glam::DVec3;

use crate::files::Files;
use crate::formats::tests::{assert_refused, has_notice, read_bytes};
use crate::formats::{Loader, ReadOptions, read};

#[derive(Clone, Copy)]
struct Variant {
    is_big_endian: bool,
    is_labelled: bool,
    is_double: bool,
    has_long_ids: bool,
    counts: [u32; 6],
    files: u32,
    first_id: u64,
}

impl Variant {
    fn ordered<const N: usize>(self, mut little: [u8; N]) -> Vec<u8> {
        if self.is_big_endian {
            little.reverse();
        }
        little.to_vec()
    }

    fn real(self, value: f64) -> Vec<u8> {
        if self.is_double { self.ordered(value.to_le_bytes()) } else { self.ordered((value as f32).to_le_bytes()) }
    }

    fn record(self, payload: &[u8]) -> Vec<u8> {
        let length = self.ordered((payload.len() as u32).to_le_bytes());
        [&length, payload, &length].concat()
    }

    fn block(self, label: &str, payload: Vec<u8>) -> Vec<u8> {
        let label = self.record(&[label.as_bytes(), &self.ordered((payload.len() as u32 + 8).to_le_bytes())].concat());
        [if self.is_labelled { label } else { Vec::new() }, self.record(&payload)].concat()
    }

    /// Body `id` is at (id, -id, 0.5) and moves at twice that. The halo's mass is 7, and any other is its id.
    fn bytes(self) -> Vec<u8> {
        let mut header: Vec<u8> = self.counts.iter().flat_map(|count| self.ordered(count.to_le_bytes())).collect();
        header
            .extend([0.0, 7.0, 0.0, 0.0, 0.0, 0.0, 2.5_f64].iter().flat_map(|value| self.ordered(value.to_le_bytes())));
        header.resize(124, 0);
        header.extend(self.ordered(self.files.to_le_bytes()));
        header.resize(256, 0);
        let types: Vec<usize> = (0..6).flat_map(|number| vec![number; self.counts[number] as usize]).collect();
        let ids = || (self.first_id..).take(types.len());
        let vectors =
            |k: f64| ids().flat_map(|id| [id as f64, -(id as f64), 0.5]).flat_map(|x| self.real(k * x)).collect();
        let id_bytes = |id: u64| {
            if self.has_long_ids { self.ordered(id.to_le_bytes()) } else { self.ordered((id as u32).to_le_bytes()) }
        };
        let masses: Vec<u8> =
            ids().zip(&types).filter(|(_, number)| **number != 1).flat_map(|(id, _)| self.real(id as f64)).collect();
        let blocks = [
            ("HEAD", header),
            ("POS ", vectors(1.0)),
            ("VEL ", vectors(2.0)),
            ("ID  ", ids().flat_map(id_bytes).collect()),
            ("MASS", masses),
            ("U   ", self.real(99.0).repeat(self.counts[0] as usize)),
        ];
        blocks
            .into_iter()
            .filter(|(_, payload)| !payload.is_empty())
            .flat_map(|(label, payload)| self.block(label, payload))
            .collect()
    }
}

const MIXED: Variant = Variant {
    is_big_endian: false,
    is_labelled: false,
    is_double: false,
    has_long_ids: false,
    counts: [2, 1, 0, 0, 1, 0],
    files: 0,
    first_id: 1,
};

pub fn labelled_sample() -> Vec<u8> {
    Variant { is_labelled: true, is_big_endian: true, ..MIXED }.bytes()
}

#[test]
fn every_variation_gives_the_same_bodies() {
    for bits in 0..16 {
        let [is_big_endian, is_labelled, is_double, has_long_ids] = [1, 2, 4, 8].map(|bit| bits & bit != 0);
        let mut bytes = Variant { is_big_endian, is_labelled, is_double, has_long_ids, ..MIXED }.bytes();
        bytes.extend(b"\nstray bytes");
        let file = read_bytes(bytes);
        let bodies = &file.bodies;
        assert_eq!(file.format, if is_labelled { "gadget-2" } else { "gadget-1" });
        assert_eq!((&bodies.masses[..], bodies.time), (&[1.0, 2.0, 7.0, 4.0][..], 2.5));
        assert_eq!((bodies.velocities[3], &bodies.ids), (DVec3::new(8.0, -8.0, 1.0), &Some(vec![1, 2, 3, 4])));
        assert_eq!(bodies.population(3).name, "stars");
        assert!(has_notice(&file, "--units"));
    }
}

#[test]
fn any_part_opens_the_whole_set() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    std::fs::write(path("snap.0"), Variant { counts: [0, 2, 0, 0, 0, 0], files: 3, ..MIXED }.bytes()).unwrap();
    std::fs::write(path("snap.1"), Variant { counts: [0; 6], files: 3, ..MIXED }.bytes()).unwrap();
    let missing = read(&path("snap.0"), &ReadOptions::default()).unwrap_err().to_string();
    assert!(missing.contains("snap.2 is missing"), "{missing}");
    std::fs::write(path("snap.2"), Variant { files: 3, first_id: 11, ..MIXED }.bytes()).unwrap();
    for name in ["snap.0", "snap.1", "snap.2", "snap"] {
        let bodies = read(&path(name), &ReadOptions::default()).unwrap().bodies;
        let loader = Loader { files: Files::copied_from(folder.path()), wanted: &[] };
        assert_eq!(loader.read(name.as_ref(), &ReadOptions::default()).unwrap().0.bodies, bodies);
        assert_eq!(
            (bodies.ids, bodies.masses),
            (Some(vec![11, 12, 1, 2, 13, 14]), vec![11.0, 12.0, 7.0, 7.0, 7.0, 14.0])
        );
    }
    std::fs::write(path("alone.11"), MIXED.bytes()).unwrap();
    assert_eq!(read(&path("alone.11"), &ReadOptions::default()).unwrap().bodies.len(), 4);
}

#[test]
fn faults_name_their_record() {
    let bytes = MIXED.bytes();
    assert_refused(&bytes[..340], &["record 3 (VEL)", "truncated"]);
    assert_refused(&bytes[..bytes.len() - 6], &["record 6", "truncated"]);
    let mut inflated = bytes.clone();
    inflated[8..12].copy_from_slice(&2_000_000_000_u32.to_le_bytes());
    assert_refused(inflated, &["record 2 (POS)", "2,000,000,003 bodies"]);
    assert_refused([MIXED.record(&[0; 168]), bytes].concat(), &["168", "GADGET2_HEADER"]);
}
