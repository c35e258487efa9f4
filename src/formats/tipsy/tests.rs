//! Files built byte by byte from the format's description, in each of its variations.

use glam::DVec3;

use crate::formats::WriteOptions;
use crate::formats::tests::{assert_refused, mixture, read_bytes, written};

/// One dark body and two stars. `doubles` is how many of position and velocity are in double precision.
fn file(is_big_endian: bool, pad: Option<u32>, doubles: usize, last_fields: [[u32; 2]; 3]) -> Vec<u8> {
    let mut fields = vec![4.5_f64.to_le_bytes().to_vec()];
    fields.extend([3, 3, 0, 1, 2].into_iter().chain(pad).map(|word: u32| word.to_le_bytes().to_vec()));
    for (body, last) in last_fields.into_iter().enumerate() {
        fields.push((body as f32 + 1.0).to_le_bytes().to_vec());
        for at in 0..6 {
            let value = (10 * body + at) as f64;
            fields.push(if at / 3 < doubles {
                value.to_le_bytes().to_vec()
            } else {
                (value as f32).to_le_bytes().to_vec()
            });
        }
        let stellar = if body > 0 { &[0, 0][..] } else { &[] };
        fields.extend(stellar.iter().chain(&last).map(|word: &u32| word.to_le_bytes().to_vec()));
    }
    fields.iter_mut().filter(|_| is_big_endian).for_each(|field| field.reverse());
    fields.concat()
}

const PLAIN: [[u32; 2]; 3] = [[0.25_f32.to_bits(), (-1.0_f32).to_bits()]; 3];

#[test]
fn every_variation_gives_the_same_bodies() {
    for (is_big_endian, doubles) in [true, false].into_iter().flat_map(|big| (0..3).map(move |doubles| (big, doubles)))
    {
        for pad in [None, Some(0), Some(0x7ff6)] {
            let file = read_bytes(file(is_big_endian, pad, doubles, PLAIN));
            assert_eq!((file.bodies.masses, file.bodies.time, file.softening), (vec![1.0, 2.0, 3.0], 4.5, Some(0.25)));
            assert_eq!((file.bodies.velocities[2], file.bodies.ids), (DVec3::new(23.0, 24.0, 25.0), None));
        }
    }
}

#[test]
fn bonsai_ids_tell_disc_from_bulge() {
    let long = |id: u64| [id as u32, (id >> 32) as u32];
    let first = ([200_000_000, 100_000_007, 5], 9, (|id| [0, id as u32]) as fn(u64) -> [u32; 2]);
    for (ids, pad, fields) in [first, ([3_000_000_000_000_000_000, 2_000_000_000_000_000_007, 5], 2, long)] {
        let file = read_bytes(file(false, Some(pad), 0, ids.map(fields)));
        assert_eq!([0, 1, 2].map(|index| file.bodies.population(index).name.as_str()), ["halo", "bulge", "disc"]);
        assert_eq!((file.bodies.ids, file.softening), (Some(ids.to_vec()), None));
    }
}

#[test]
fn masses_are_written_for_g_of_one() {
    let back = read_bytes(written(&mixture(1), "tipsy", &WriteOptions::default())).bodies;
    assert_eq!((back.masses[0] as f32, back.units.gravity()), (43007.1, 1.0));
}

#[test]
fn faults_name_their_record() {
    let mut bytes = file(true, Some(0), 0, PLAIN);
    assert_refused(&bytes[..80], &["record 2", "truncated"]);
    bytes[11] = 9;
    assert_refused(bytes, &["counts 9 bodies", "2 stars"]);
}
