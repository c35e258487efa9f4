use pollster::FutureExt;

use super::*;
use crate::atoms::Packing;
use crate::checks::verify::atoms::Sample;
use crate::checks::verify::spheres::{SIZE, orders, view};
use crate::testing::gpu;

#[test]
fn structs_match_their_wgsl_layouts() {
    crate::gpu::layout::assert_layout!(
        shaders(Projection::Perspective)[0],
        Spheres {
            edges,
            origin,
            radius,
            slice_from,
            slice_at,
            grid_corner,
            cell,
            ramp,
            low,
            high,
            color_by,
            hidden,
            atoms,
            beads,
            bead_radius,
            layers,
            exposure,
            has_traced
        }
    );
}

#[test]
fn spheres_are_shaded_alike_in_any_tiles() {
    let picture = |tile_budget| {
        let mut view = view(&gpu(), &Sample::new(true, [4, 4, 4], [true; 3], 1)).unwrap();
        view.renderer.tile_budget = tile_budget;
        (view.look.atoms.slice, view.look.atoms.slice_from) = (0.3, DVec3::Z);
        view.light(SIZE).block_on().unwrap()
    };
    let found = picture(1 << 20);
    let lit = Vec::from_iter(found.iter().filter(|color| color.max_position() < 2).map(|color| color.max_element()));
    assert!(lit.len() > 3000, "{}", lit.len());
    assert!(lit.iter().any(|&light| light < 0.08) && lit.iter().any(|&light| light > 0.8), "there is no shading");
    assert!(picture(3000) == found);
}

#[test]
fn hiding_the_crystal_leaves_the_atoms_round_a_vacancy() {
    let mut sample = Sample::new(true, [4, 4, 4], [true; 3], 1);
    let covered = |sample: &Sample| {
        let mut view = view(&gpu(), sample).unwrap();
        view.look.atoms.hide_crystal = true;
        view.light(SIZE).block_on().unwrap().iter().filter(|color| color.max_position() < 2).count()
    };
    assert_eq!(covered(&sample), 0);
    sample.bodies = sample.bodies.select(&Vec::from_iter((0..256).filter(|&row| row != 90)));
    assert!((200..2000).contains(&covered(&sample)), "{}", covered(&sample));
}

mod real_data {
    use super::*;
    use crate::formats::Loader;

    #[test]
    #[ignore = "needs the public files in the folder that HOLMBERG_TEST_DATA names"]
    fn structures_and_centrosymmetry_are_those_that_lammps_found() {
        let data = std::path::PathBuf::from(std::env::var_os("HOLMBERG_TEST_DATA").expect("see docs/test-data.md"));
        for (case, bond, first_shell) in [("cu-funcfl", 3.134, 12), ("cu-slab", 3.117, 12), ("fe-fs", 3.459, 8)] {
            let folder = data.join("atoms").join(case);
            let (file, columns) = Loader::default().read(&folder.join("atoms.data"), &Default::default()).unwrap();
            let domain = Domain { periodic: [true, true, case != "cu-slab"], ..Domain::of(&columns).unwrap() };
            let packing = Packing::of(&file.bodies.positions, &domain);
            assert!(
                packing.first_shell == first_shell && (packing.bond / bond - 1.0).abs() < 0.02,
                "{case}: {packing:?}"
            );
            let table = std::fs::read_to_string(folder.join("structure.csv")).unwrap();
            let found = orders(&gpu(), &file.bodies, &domain, Packing { bond, ..packing }).block_on().unwrap();
            assert_eq!(table.lines().count(), found.len() + 1);
            for (line, order) in table.lines().skip(1).zip(found) {
                let expected = Vec::from_iter(line.split(',').map(|cell| cell.parse::<f32>().unwrap()));
                assert!(
                    order.x + 1.0 == expected[1] && (order.y - expected[2]).abs() < 1e-3,
                    "{case}: {order} for {line}"
                );
            }
        }
    }
}
