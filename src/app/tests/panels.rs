//! The panels, worked as a user works them.

use egui::{Key, Role};

use super::*;
use crate::app::action::CameraMove;
use crate::settings::{Kernel, Solver, Style};

#[test]
fn the_first_view_has_three_controls_and_the_timeline() {
    let window = Window::on_clusters();
    for label in
        ["Bodies slider", "Softening slider", "Tile size slider", "Timeline", "Play", "Energy error", "steps/s"]
    {
        assert!(window.shows(label), "{label}");
    }
    assert_eq!(window.query_all_by_role(Role::Slider).count(), 4);
    assert!(!window.shows("Integrator"));
}

#[test]
fn the_three_controls_steer_the_run() {
    let mut window = Window::on_clusters();
    window.enter("Softening", "0.2");
    window.click("Physics");
    window.click("portable");
    window.enter("Tile size", "70");
    window.enter("Bodies", "0.5k");
    let settings = window.settings();
    assert_eq!((settings.softening, settings.kernel, settings.tile_size), (0.2, Kernel::Portable, Some(64)));
    assert_eq!(window.session().seen().first().bodies.len(), 500);
    assert!(window.shows("portable kernel, tiles of 64"));

    let slider = window.get_by_label("Softening slider").rect();
    window.drag(&[slider.center().into(), slider.left_center().into()]);
    assert_eq!(window.settings().softening, 0.0);
}

#[test]
fn under_the_tree_the_tile_size_switches_to_all_pairs_and_back() {
    let mut window = Window::on_clusters();
    window.click("Physics");
    window.click("tree");
    window.click("Draw the tree's cells");
    assert!(window.shows("The tree is running") && window.shows("99% under"));
    assert!(window.session().seen().first().measured.tree_cells.len() > 1);
    window.enter("Time", "0.05");
    let on_the_tree = window.settings();

    let slider = window.get_by_label("Tile size slider").rect();
    window.drag(&[slider.center().into(), slider.left_center().into()]);
    assert_eq!((window.settings().solver, window.settings().tile_size), (Solver::Direct, Some(32)));
    assert!(window.shows("Switched to all pairs") && window.shows("tiles of 32"));
    window.click("Back to the tree");
    assert!(window.settings() == on_the_tree && window.session().seen().status.clock == 0.05);
    assert!(!window.shows("Back to the tree"));
}

#[test]
fn the_tile_size_leaves_as_many_bodies_as_all_pairs_can_run() {
    // No adapter could keep this pace.
    let flags = ["bodies=150000", "time_per_second=1e6", "simulation.solver=tree", "simulation.theta=1.5"];
    let mut window = Window::open([1280.0, 720.0], |home| start(&home.write("scene.toml", CLUSTERS), &flags));
    window.enter("Tile size", "32");
    assert!(window.shows("3,000 of the 150,000 bodies") && window.shows("tiles of 32"));
    window.enter("Tile size", "64");
    window.enter("Softening", "0.2");
    window.click("Back to the tree, with 150,000");
    let (settings, shown) = (window.settings(), window.session().seen());
    assert_eq!((settings.solver, settings.tile_size, settings.softening), (Solver::Tree, None, 0.2));
    assert_eq!((shown.first().bodies.len(), shown.to_save().bodies), (150_000, Some(150_000)));
}

#[test]
fn step_levels_are_counted_and_can_colour_the_bodies() {
    let mut window = Window::on_clusters();
    window.click("Physics");
    window.enter("Time step", "0.2");
    window.enter("Step levels", "4");
    let counts = window.session().seen().first().measured.level_counts.clone();
    assert!(counts.len() == 4 && counts.iter().sum::<usize>() == 300 && counts[3] > 0, "{counts:?}");
    assert!(window.shows(&format!("0.025: {}", counts[3])));
    window.click("Colour by step");
    assert_eq!(window.session().seen().scene.look.color_by, crate::settings::ColorBy::StepLevel);
}

#[test]
fn any_typed_number_is_taken_or_refused_with_a_reason() {
    let mut window = Window::on_clusters();
    window.click("Physics");
    let before = window.settings();
    for field in ["Bodies", "Softening", "Time step", "Damping", "Time"] {
        for (text, reason) in [("-3", "must be from"), ("1e308", "must be from"), ("NaN", "not a finite number")] {
            window.enter(field, text);
            assert!(window.shows(reason) && window.shows(text), "{field} = {text}");
        }
    }
    window.enter("Time step", "0");
    assert!(window.shows("Time step cannot be 0"));
    assert_eq!((window.settings(), window.session().seen().first().bodies.len()), (before, 300));
}

#[test]
fn keys_and_the_pointer_move_time_and_the_camera() {
    let mut window = Window::on_clusters();
    window.press(Key::Period);
    assert_eq!(window.session().seen().status.clock, 0.01);
    window.enter("Time", "0.3");
    let track = window.get_by_label("Timeline").rect();
    window.drag(&[
        (track.left_center() + egui::vec2(22.0, 0.0)).into(),
        (track.left_center() + egui::vec2(1.0, 0.0)).into(),
    ]);
    let status = &window.session().seen().status;
    assert_eq!((status.clock, status.reached), (0.0, 0.3));

    window.drag(&[[400.0, 300.0], [450.0, 300.0], [500.0, 300.0]]);
    window.press(Key::Plus);
    let camera = window.session().seen().camera.clone();
    assert!(camera.azimuth < -10.0 && camera.width < 12.0, "{camera:?}");
    window.press(Key::Home);
    assert_eq!(window.session().seen().camera.azimuth, 0.0);

    window.press(Key::Questionmark);
    assert!(window.shows("Save a screenshot"));
    window.press(Key::Escape);
    window.press(Key::F5);
    assert!(!window.shows("Softening") && !window.shows("Timeline"));
    window.press(Key::Escape);
    window.press(Key::Space);
    assert!(window.shows("Softening") && window.session().playing);
}

#[test]
fn an_empty_picture_offers_to_frame_the_bodies() {
    let mut window = Window::on_clusters();
    assert!(!window.shows("out of view"));
    window.session().act(Action::Camera(CameraMove::Pan([30.0, 0.0].into())));
    window.settle();
    window.click("The bodies are out of view Frame them");
    assert!(!window.shows("out of view"));

    // Bodies that are not in the sample may fill a close-up.
    window.session().act(Action::Camera(CameraMove::Zoom(1e-5)));
    window.settle();
    assert!(!window.shows("out of view"));
}

#[test]
fn a_plus_that_is_released_as_another_key_zooms_only_once() {
    let mut window = Window::on_clusters();
    window.key_down(Key::Plus);
    window.key_up(Key::Equals);
    (0..3).for_each(|_| window.settle());
    assert!((window.session().seen().camera.width * 1.1 - 12.0).abs() < 1e-9);
}

#[test]
fn a_paused_still_window_asks_for_no_frames() {
    let mut window = Window::on_clusters();
    window.session().preferences.adaptive_resolution = false;
    window.click("Plots");
    window.press(Key::Period);
    window.run_steps(20);
    assert_eq!(window.output().viewport_output[&egui::ViewportId::ROOT].repaint_delay, Duration::MAX);
}

#[test]
fn dragging_traces_stars_and_throws_a_mass() {
    let mut window = Window::on_clusters();
    window.click("Trace");
    window.drag(&[[500.0, 150.0], [850.0, 150.0], [850.0, 550.0], [500.0, 550.0]]);
    assert!(window.shows("bodies are marked"));
    window.click("Throw");
    window.click("What");
    window.click("point mass");
    window.drag(&[[466.0, 100.0], [466.0, 150.0], [466.0, 200.0]]);
    let bodies = &window.session().seen().first().bodies;
    assert!(bodies.len() == 301 && bodies.positions[300].y > 2.0 && bodies.velocities[300].y < 0.0);
}

#[test]
fn a_design_is_saved_as_a_short_scene() {
    let mut window = Window::on_clusters();
    window.click("Design");
    window.enter("Pericentre", "20");
    window.enter("Mass ratio", "3");
    window.click("Save design");
    let text = std::fs::read_to_string(&window.home.captures()[0]).unwrap();
    let encounter = crate::scene::from_toml(&text).unwrap().encounter.unwrap();
    assert!((encounter.pericenter - 20.0).abs() < 1e-9 && encounter.mass_ratio == Some(3.0));
    assert!(text.lines().count() < 32, "{text}");
}

#[test]
fn a_comparison_is_two_clicks_and_a_large_error_offers_its_fix() {
    let mut window = Window::on_clusters();
    window.enter("Softening", "0.001");
    window.click("Physics");
    window.enter("Time step", "1");
    window.enter("Time", "30");
    assert!(window.shows("The energy is off by"));
    window.get_by_label_contains(", and restart").click_accesskit();
    window.settle();
    assert!(window.settings().dt < 0.5 && window.session().seen().status.changes().is_empty());

    window.click("Compare");
    window.click("Run both");
    let labels = window.session().seen().comparison.clone().unwrap().labels;
    assert!(labels[0].contains("leapfrog") && labels[1].contains("euler"), "{labels:?}");
}

#[test]
fn the_look_section_sets_the_style_and_hides_a_population() {
    let mut window = Window::on_clusters();
    window.click("Look");
    window.click("sprites");
    let name = window.session().seen().first().bodies.populations[0].name.clone();
    window.get_by_role_and_label(Role::Button, &name).click_accesskit();
    window.settle();
    let look = &window.session().seen().scene.look;
    assert_eq!((look.style, &look.hide[..]), (Style::Sprites, &[name][..]));
}

#[test]
fn a_scene_opens_from_the_gallery_and_a_file_from_the_dialog() {
    let mut window = Window::on_clusters();
    window.press(Key::G);
    let title = crate::scene::built_in::find("figure-eight").unwrap().scene().unwrap().title;
    window.click(&title);
    assert_eq!(window.session().seen().first().bodies.len(), 3);
    let path = window.home.write("pair.csv", "mass,x,y,z\n1,0,0,0\n1,1,0,0\n");
    window.press(Key::O);
    window.enter("Path", &path);
    assert_eq!(window.session().seen().scene.title, "pair.csv");
    assert!(window.shows("Exact units"));
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &std::path::Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        Err("the window reads it by its path".into())
    }
}

#[test]
fn a_dropped_file_that_is_ambiguous_asks_what_it_means() {
    let mut window = Window::on_clusters();
    let path =
        window.home.write("planets.csv", "mass,x,y,z,vx,vy,vz\n1.989e30,0,0,0,0,0,0\n5.97e24,1,0,0,0,0.0172,0\n");
    window.input_mut().dropped_files.push(Arc::new(Dropped(path.into())));
    window.settle();
    assert!(window.shows("Choose the units"), "{:?}", window.session().told());
    window.enter("Another answer", "kg,au,au/day");
    assert_eq!(window.session().seen().scene.units, "kg,au,au/day".parse().unwrap());
}

#[test]
fn every_built_in_scene_has_a_thumbnail() {
    let pictured = crate::app::panels::thumbnails().unwrap();
    for scene in crate::scene::built_in::all() {
        let picture = pictured.iter().find(|(name, _)| *name == scene.name);
        let is_lit = picture.is_some_and(|(_, picture)| picture.as_raw().chunks(4).any(|pixel| pixel[0] > 60));
        assert!(is_lit, "`{}` has no picture in the gallery; run scripts/thumbnails", scene.name);
    }
}
