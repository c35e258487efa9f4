use glam::{DVec2, DVec3};
use proptest::prelude::*;

use crate::checks::fixed_view::ball;
use crate::render::color::black_body;
use crate::render::map::given_range;
use crate::render::{Camera, Provenance, Subject, linear_ticks, scale_bar};
use crate::settings::{CameraSettings, LookSettings, MapLevel, View};
use crate::units::Units;

fn subject() -> Subject {
    let mut bodies = ball(50, DVec3::ZERO, DVec3::ZERO);
    bodies.units = Units::GADGET;
    Subject::new(&bodies, &Default::default(), &Default::default())
}

#[test]
fn named_views_put_the_axes_where_they_say() {
    for (view, right, up) in
        [(View::Z, DVec3::X, DVec3::Y), (View::Y, DVec3::X, DVec3::Z), (View::X, DVec3::Y, DVec3::Z)]
    {
        let axes =
            Camera::new(&CameraSettings { view: Some(view), ..Default::default() }, &subject().start(), 1.0).axes();
        assert!(axes.x_axis.abs_diff_eq(right, 1e-12) && axes.y_axis.abs_diff_eq(up, 1e-12), "{view}");
    }
}

#[test]
fn scale_bars_and_ticks_are_round() {
    let mut camera = Camera::new(&CameraSettings::default(), &subject().start(), 1.0);
    camera.width = 200.0;
    assert_eq!(scale_bar(&camera, &Units::GADGET.into()), (0.1, "20 kpc".to_owned()));
    let words = |range| linear_ticks(range).into_iter().map(|(_, words)| words).collect::<Vec<_>>();
    assert_eq!(words([-0.21, 0.25]), ["-0.2", "-0.1", "0", "0.1", "0.2"]);
    assert_eq!(words([1000.0, 1002.0]), ["1000", "1000.5", "1001", "1001.5", "1002"]);
}

#[test]
fn a_maps_range_takes_units() {
    let range = |levels: [&str; 2]| {
        let mut look = LookSettings::default();
        look.map.range = Some(levels.map(|level| MapLevel::WithUnit(level.into())));
        given_range(&subject(), &look)
    };
    let [low, high] = range(["1 Msun/pc^2", "1e10 Msun/kpc²"]).unwrap().unwrap();
    assert!((low / 1e-4 - 1.0).abs() < 1e-12 && (high - 1.0).abs() < 1e-12);
    assert!(range(["2", "1"]).is_err() && range(["0", "1"]).is_err() && range(["1 kpc", "2"]).is_err());
}

#[test]
fn cool_stars_are_red_and_hot_ones_blue() {
    let [cool, hot] = [4200.0, 15_000.0].map(black_body);
    assert!(cool.x > cool.y && cool.y > cool.z && hot.z > hot.y && hot.y > hot.x);
}

#[test]
fn the_first_picture_format_still_opens_and_a_later_one_is_refused() {
    let frozen = r#"{"version":1,"time":600.5,"scene":"version = 1\n"}"#;
    let expected = Provenance { time: 600.5, scene: "version = 1\n".into(), obstacle: None, start: None };
    assert_eq!(Provenance::from_text(Some(frozen)), Ok(expected));
    assert!(Provenance::from_text(Some(r#"{"version":2}"#)).unwrap_err().contains("newer"));
    assert!(
        Provenance::from_text(Some(&frozen.replace("{", r#"{"obstacle":"a throw","#))).unwrap_err().contains("a throw")
    );
}

proptest! {
    #![proptest_config(crate::testing::seeded(64))]

    #[test]
    fn projecting_undoes_unprojecting_and_settings_give_the_camera_again(
        angles in prop::array::uniform3(-400.0..400.0f64),
        pixel in prop::array::uniform2(0.0..500.0f64),
    ) {
        let survey = subject().start();
        let [azimuth, elevation, roll] = angles;
        let mut camera = Camera::new(&CameraSettings { azimuth, elevation, roll, ..Default::default() }, &survey, 1.6);
        camera.pan(DVec2::new(0.1, -0.2));
        let back = camera.project(camera.unproject(pixel.into(), [800, 500]), [800, 500]).unwrap();
        prop_assert!(back.abs_diff_eq(pixel.into(), 1e-6));
        prop_assert_eq!(Camera::new(&camera.settings(), &survey, 1.0), camera);
    }
}
