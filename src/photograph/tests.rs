use std::io::Write;

use proptest::prelude::*;

use super::*;

/// Four pixels across and two up, of 16 bits, whose brightest is at the top left.
fn fits(cards: &[&str]) -> Vec<u8> {
    let first = ["SIMPLE  =                    T", "BITPIX  =                   16", "NAXIS   =                    2"];
    let sides = ["NAXIS1  =                    4", "NAXIS2  =                    2"];
    let header =
        String::from_iter([&first[..], &sides, cards, &["END"]].concat().iter().map(|card| format!("{card:80}")));
    let mut file = format!("{header:2880}").into_bytes();
    file.extend([10_i16, 10, 10, 10, 900, 10, 10, 10].iter().flat_map(|value| value.to_be_bytes()));
    file.resize(2 * 2880, 0);
    file
}

#[test]
fn a_fits_image_is_upright_and_has_its_header_s_scale() {
    let cases: [(&[&str], _); 6] = [
        (&["CDELT1  = -0.001", "CDELT2  = 0.001"], Some(14.4)),
        (&["CD1_1   = -0.0006", "CD1_2   = 0.0008", "CD2_1   = 0.0008", "CD2_2   = 0.0006"], Some(14.4)),
        (&["CDELT1  = 1.0", "CDELT2  = 1.0", "PC1_1   = -0.001", "PC2_2   = 0.001"], Some(14.4)),
        (&["CDELT1  = 1.0", "CDELT2  = 1.0", "PIXSCALE= 0.25"], Some(1.0)),
        (&["CDELT1  = 0.5", "CDELT2  = 0.5", "CUNIT1  = 'kpc'"], None),
        (&[], None),
    ];
    for (cards, angle) in cases {
        let mut packer = flate2::write::GzEncoder::new(Vec::new(), Default::default());
        packer.write_all(&fits(cards)).unwrap();
        let files = Files::in_memory([("plain", fits(cards)), ("packed", packer.finish().unwrap())]);
        for path in ["plain", "packed"].map(Path::new) {
            let photograph = Photograph::read(&files, path).unwrap();
            assert!(Photograph::is_at(&files, path) && photograph.bytes()[..8] == [255, 255, 255, 255, 0, 0, 0, 255]);
            assert_eq!(photograph.angle.map(|angle| (angle * 1e6).round() / 1e6), angle, "{cards:?}");
        }
    }
}

#[test]
fn a_table_of_particles_is_no_photograph() {
    let files = Files::in_memory([("table", include_bytes!("../../tests/program/faults/inputs/table.fits").to_vec())]);
    assert!(!Photograph::is_at(&files, Path::new("table")));
    assert!(matches!(Photograph::decode(b"GIF89a"), Err(PhotographError::Unknown)));
}

#[test]
fn a_large_picture_keeps_its_shape_and_turns_anticlockwise() {
    let wide = Photograph::of_pixels([4096, 1024], vec![200; 4 * 4096 * 1024]).to_png();
    let photograph = Arc::new(Photograph::decode(&wide).unwrap());
    assert_eq!(photograph.size(), [2048, 512]);
    let backdrop =
        Backdrop { name: String::new(), photograph, placement: Placement { turn: 90.0, ..Placement::across(8.0) } };
    // Its right edge is now at the top, and its bottom edge at the right.
    assert!((backdrop.to_scene() * DVec2::splat(0.5)).abs_diff_eq(DVec2::new(1.0, -4.0), 1e-12));
}

proptest! {
    #![proptest_config(crate::testing::seeded(200))]
    #[test]
    fn a_damaged_file_is_read_or_refused(is_fits: bool, place in 0_usize..640, byte: u8, length in 0_usize..12_000) {
        let mut file = if is_fits { fits(&["CDELT1  = 0.1"]) } else { Photograph::of_pixels([3, 2], vec![9; 24]).to_png() };
        let place = place % file.len();
        file[place] = byte;
        file.truncate(length);
        prop_assert!(Photograph::decode(&file).map_or(true, |it| it.size().iter().all(|&side| side > 0)));
    }
}
