use std::fmt::Write;

use proptest::prelude::*;

use super::*;

/// The energy of an atom in a perfect crystal.
fn crystal_energy(eam: &Eam, basis: &[[f64; 3]], constant: f64) -> f64 {
    let cells = (0..343).map(|cell: i32| [cell % 7, cell / 7 % 7, cell / 49].map(|along| f64::from(along - 3)));
    let sites = cells.flat_map(|cell| basis.iter().map(move |&site| glam::DVec3::from(cell) + glam::DVec3::from(site)));
    let distances = Vec::from_iter(sites.map(|site| constant * site.length()).filter(|&r| r > 0.0 && r < eam.cutoff));
    let element = &eam.elements[0];
    let pairs: f64 = distances.iter().map(|&r| 0.5 * element.pairs[0].at(r).0 / r).sum();
    pairs + element.embedding.extended(distances.iter().map(|&r| element.densities[0].at(r).0).sum()).0
}

#[test]
fn the_built_in_metals_have_the_lattice_constants_and_cohesion_that_lammps_finds() {
    let (fcc, bcc) = (&[[0.0; 3], [0.5, 0.5, 0.0], [0.5, 0.0, 0.5], [0.0, 0.5, 0.5]][..], &[[0.0; 3], [0.5; 3]][..]);
    let known = [(fcc, 3.61498, 3.53998), (bcc, 2.86595, 4.29), (bcc, 3.16485, 8.75999), (bcc, 3.1652, 8.9)];
    for (name, (basis, constant, cohesion)) in METALS.into_iter().zip(known) {
        let eam = built_in(name).unwrap();
        let tried = (-50..=50).map(|step| constant + 1e-4 * f64::from(step));
        let (best, energy) =
            tried.map(|a| (a, crystal_energy(&eam, basis, a))).min_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
        assert!((best - constant).abs() < 1.5e-4 && (energy + cohesion).abs() < 1e-4, "{name}: {best} Å, {energy} eV");
    }
}

#[test]
fn the_hard_core_is_zbl_and_falls_all_the_way_out() {
    for name in METALS {
        let pair = &built_in(name).unwrap().elements[0].pairs[0];
        let energies = Vec::from_iter((10..220).map(|step| 0.01 * f64::from(step)).map(|r| pair.at(r).0 / r));
        assert!(energies.is_sorted_by(|near, far| near > far), "{name}");
        assert!(!name.starts_with("tungsten") || (pair.at(0.8).0 / 0.8 - 1_124.955_586).abs() < 1e-3);
    }
}

/// Two elements, whose every table is a constant that tells which it is.
fn table(densities: usize) -> String {
    let (mut text, mut next) = ("one\n\nthree\n2 Ni Cu\n5 0.5 6 1.0 4.5\n".to_owned(), 1..);
    let mut values =
        |text: &mut String, count| writeln!(text, "{}", format!("{}.0D0 ", next.next().unwrap()).repeat(count));
    for heading in ["28 58.7 3.52 fcc\n", "29 63.5\n"] {
        text += heading;
        values(&mut text, 5).unwrap();
        (0..densities).for_each(|_| values(&mut text, 6).unwrap());
    }
    (0..3).for_each(|_| values(&mut text, 6).unwrap());
    text
}

#[test]
fn setfl_and_fs_are_told_apart_and_their_tables_land_in_order() {
    let read = |text: &str| {
        let (eam, value) = (Eam::parse(text).unwrap().select(&[1, 0]), |spline: &Spline| spline.at(1.3).0 as u32);
        Vec::from_iter(
            eam.elements
                .iter()
                .flat_map(|it| [&it.embedding].into_iter().chain(&it.densities).chain(&it.pairs))
                .map(value),
        )
    };
    assert_eq!(read(&table(1)), [3, 4, 4, 7, 6, 1, 2, 2, 6, 5]);
    for ending in ["\n", "\r\n", "\r"] {
        assert_eq!(read(&table(2).replace('\n', ending)), [4, 6, 5, 9, 8, 1, 3, 2, 8, 7]);
    }
}

#[test]
fn a_damaged_table_is_refused_at_its_line() {
    for (right, wrong, message) in [
        ("7.0D0 7.0D0 \n", "", "line 14: the file ends after 4 of the 6 values of the pair Cu–Cu"),
        ("2.0D0 ", "nan ", "line 8: `nan` in the density of Ni is not a number"),
        ("2.0D0 ", "2.0 2.0 ", "line 8: a table has more or fewer values"),
        ("5 0.5", "5 -0.5", "line 5: the grid line"),
        ("2 Ni Cu", "3 Ni Cu", "line 4: it should give the count and the names"),
        ("2 Ni Cu", &*format!("201{}", " Cu".repeat(201)), "line 4: it names over 200 elements"),
        ("7.0D0 \n", "7 7\n", "line 14: more values follow"),
    ] {
        let found = Eam::parse(&table(1).replacen(right, wrong, 1)).unwrap_err().to_string();
        assert!(found.starts_with(message), "{found}");
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(128))]

    #[test]
    fn a_spline_gives_back_a_cubic_and_its_slope(terms in prop::array::uniform4(-3.0..3.0), x in 0.2..1.8) {
        let [a, b, c, d]: [f64; 4] = terms;
        let spline = Spline::sampling(|x| a + x * (b + x * (c + x * d)), 2.0, 21);
        let (value, slope) = spline.at(x);
        prop_assert!((value - (a + x * (b + x * (c + x * d)))).abs() < 1e-9);
        prop_assert!((slope - (b + x * (2.0 * c + 3.0 * x * d))).abs() < 1e-9);
        prop_assert!((spline.extended(2.0 + x).0 - spline.at(2.0).0 - x * spline.at(2.0).1).abs() < 1e-9);
    }

    #[test]
    fn no_change_to_a_table_causes_a_panic(at in 0..330_usize, cut in 0..20_usize, put in "[-0-9e .\n#]{0,6}") {
        let mut text = table(2);
        text.replace_range(at..at + cut, &put);
        prop_assert!(Eam::parse(&text).map_or_else(|error| error.line > 0, |eam| eam.cutoff > 0.0));
    }
}
