use super::*;

fn pair(name: &str) -> Bodies {
    let mut bodies = Bodies::new(Units::GADGET);
    let stars = bodies.add_population(Population::new(name, PopulationKind::Stars));
    bodies.push(1.0, DVec3::X, DVec3::Y, stars);
    bodies.push(3.0, -DVec3::X, DVec3::ZERO, stars);
    bodies.names.insert(1, name.into());
    bodies
}

#[test]
fn appending_and_selecting_keep_names_and_populations_with_their_bodies() {
    let mut bodies = pair("first");
    bodies.ids = Some(vec![9, 4]);
    bodies.append(pair("second"));
    assert_eq!(bodies.ids, Some(vec![9, 4, 10, 11]));
    let picked = bodies.select(&[3, 0]);
    assert_eq!(picked.names, BTreeMap::from([(0, "second".to_owned())]));
    assert_eq!(picked.population(0).name, "second");
    assert_eq!(picked.masses, [3.0, 1.0]);
}

#[test]
fn converting_units_rescales_every_column() {
    let bodies = pair("stars").converted_to(Units::GALACTIC).unwrap();
    assert!((bodies.masses[1] / 3e10 - 1.0).abs() < 1e-14);
    assert!((bodies.velocities[0].y * 977.792 - 1.0).abs() < 1e-6);
    assert_eq!(pair("stars").converted_to(Units::NBODY), None);
}

#[test]
fn quantiles_interpolate() {
    assert_eq!(quantile(&mut [4.0, 1.0, 3.0, 2.0], 0.5), 2.5);
    assert_eq!(quantile(&mut [4.0, 1.0, 3.0], 1.0), 4.0);
    assert_eq!(quantile(&mut [], 0.5), 0.0);
}
