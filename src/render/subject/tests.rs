use glam::DVec3;

use super::*;
use crate::checks::fixed_view::ball;
use crate::render::Camera;
use crate::settings::View;

fn study(bodies: &Bodies) -> Subject {
    Subject::new(bodies, &CameraSettings::default(), &FilmSettings::default())
}

/// A spinning, flat ball about `center`, whose angular momentum is along `spin`.
fn disc(center: DVec3, spin: DVec3) -> Bodies {
    let mut bodies = ball(1000, DVec3::ZERO, DVec3::ZERO);
    for (position, velocity) in bodies.positions.iter_mut().zip(&mut bodies.velocities) {
        let flat = *position - 0.95 * spin * position.dot(spin);
        (*position, *velocity) = (center + flat, spin.cross(flat) + DVec3::X);
    }
    bodies
}

#[test]
fn discs_that_no_file_names_are_found_and_given_dust() {
    let mut bodies = disc(DVec3::X * 9.0, DVec3::Z);
    bodies.append(disc(DVec3::Y * 7.0, DVec3::X));
    bodies.append(disc(DVec3::ZERO, DVec3::Y));
    let subject = study(&bodies);
    assert_eq!(subject.sample.groups.len(), 3);
    assert!(
        subject
            .emissions
            .iter()
            .all(|emission| emission.dust > 0.0 && emission.stand_ins.as_ref().unwrap().counts[2] > 100)
    );

    let cluster = study(&crate::models::plummer(3000, 1));
    assert_eq!((cluster.sample.groups.len(), cluster.emissions[0].dust), (1, 0.0));
}

#[test]
fn face_on_looks_down_the_spin_and_edge_on_has_it_up() {
    let spin = DVec3::new(1.0, -2.0, -0.5).normalize();
    let survey = study(&disc(DVec3::splat(40.0), spin)).start();
    let axes = |view| Camera::new(&CameraSettings { view: Some(view), ..Default::default() }, &survey, 1.0).axes();
    assert!(axes(View::FaceOn).z_axis.dot(spin) > 0.999 && axes(View::EdgeOn).y_axis.dot(spin) > 0.999);
}

#[test]
fn an_escaper_moves_neither_the_centre_nor_the_exposure() {
    let mut bodies = ball(1000, DVec3::X, DVec3::ZERO);
    let before = study(&bodies);
    bodies.positions[0] = DVec3::splat(1e7);
    let after = study(&bodies);
    assert!(after.start().locate(&Follow::Center).distance(DVec3::X) < 0.02);
    assert!((after.sample.surface_brightness / before.sample.surface_brightness - 1.0).abs() < 0.1);
}

#[test]
fn dark_matter_is_hidden_unless_it_is_asked_for_or_is_all_there_is() {
    let mut halo = ball(500, DVec3::ZERO, DVec3::ZERO);
    halo.populations[0] =
        Population { galaxy: Some("M31".into()), ..Population::new("its halo", PopulationKind::Halo) };
    let mut look = LookSettings::default();
    assert!(study(&halo).is_shown(&look, 0));
    halo.append(ball(500, DVec3::ZERO, DVec3::ZERO));
    let subject = study(&halo);
    assert!(!subject.is_shown(&look, 0));
    look.show.push("dark matter".into());
    assert!(subject.is_shown(&look, 0) && subject.check(&look, &CameraSettings::default()).is_ok());
    look.hide.push("m31".into());
    assert!(!subject.is_shown(&look, 0));
    look.set_shown(&halo.populations[0], true);
    assert!(subject.is_shown(&look, 0));
    look.hide.push("its hallo".into());
    assert!(
        subject.check(&look, &CameraSettings::default()).unwrap_err().problem.ends_with("did you mean `its halo`?")
    );
}

#[test]
fn any_row_can_be_followed() {
    let bodies = ball(20_000, DVec3::ZERO, DVec3::ZERO);
    let camera = CameraSettings { follow: Some(Follow::Body(12_345)), ..Default::default() };
    let subject = Subject::new(&bodies, &camera, &FilmSettings::default());
    assert!(subject.start().locate(&Follow::Body(12_345)).abs_diff_eq(bodies.positions[12_345], 1e-12));
    assert!(subject.check_follow("camera.follow", &Follow::Body(20_000)).is_err());
}
