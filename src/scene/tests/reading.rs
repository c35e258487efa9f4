//! Reading, changing and saving a scene's text.

use glam::DVec3;
use proptest::prelude::*;

use super::{open, try_open};
use crate::models::Preset;
use crate::scene::{Assignment, Scene, built_in, from_toml};

const FROZEN: &str = include_str!("version-1.toml");

fn refusal(text: &str) -> String {
    from_toml(text).and_then(|scene| scene.build()).unwrap_err().to_string()
}

#[test]
fn every_built_in_scene_is_described_and_survives_saving() {
    for built_in in built_in::all().chain(built_in::EARLIER) {
        let scene = built_in.scene().unwrap_or_else(|error| panic!("{error}"));
        assert!(
            ![&scene.title, &scene.description, &scene.source].iter().any(|text| text.is_empty()),
            "{}",
            built_in.name
        );
        assert_eq!(scene.notices(), [""; 0], "{} leaves something to be guessed", built_in.name);
        assert_eq!(from_toml(&scene.to_toml().unwrap()).unwrap(), scene);
        assert_eq!(scene.with(&[]).unwrap(), scene);
        let small = Scene { bodies: scene.body_range().map(|_| 501), ..scene };
        assert_eq!(small.build().unwrap().bodies.len(), small.body_count(), "{}", built_in.name);
    }
}

#[test]
fn every_file_in_the_scenes_folder_is_built_in() {
    let files = glob::glob(concat!(env!("CARGO_MANIFEST_DIR"), "/scenes/**/*.toml")).unwrap();
    assert_eq!(files.count(), built_in::all().chain(built_in::EARLIER).count());
}

#[test]
fn a_version_1_scene_keeps_its_meaning() {
    let scene = from_toml(FROZEN).unwrap();
    assert_eq!((scene.simulation.dt, scene.time_per_second, scene.camera.width), (0.5, Some(50.0), Some(120.0)));
    assert_eq!(scene.compared().unwrap().remove(0).galaxies[0].inclination, Some(150.0));
    let bodies = scene.build().unwrap().bodies;
    assert_eq!(bodies.len(), 3000);
    assert_eq!(bodies.galaxies(), ["First", "Second", "Cluster", "Sphere 2", "Cloud 1"]);
    assert_eq!(bodies.names.values().collect::<Vec<_>>(), ["Sun", "Probe"]);
    assert!((bodies.total_mass() / 1.254e12 - 1.0).abs() < 1e-9);
    assert_eq!((0..3000).filter(|&row| bodies.population(row).name == "First disc").count(), 600);
    assert_eq!(from_toml(&scene.to_toml().unwrap()).unwrap().build().unwrap().bodies, bodies);
}

#[test]
fn a_mistake_is_shown_at_its_line_with_a_way_out() {
    let sphere = "units = 'galactic'\n[[sphere]]\nmass = 1\nscale_radius = 1\n";
    let cases = [
        ("scale_radiu = 2", "line 5: unknown key `scale_radiu`; did you mean `scale_radius`?"),
        ("model = 'plumer'", "did you mean `plummer`?"),
        ("kind = 'hallo'", "line 5: unknown value `hallo`; did you mean `halo`?"),
        ("bodies = 100", "line 5: unknown key `bodies`; it belongs at the top"),
        ("dt = 1", "it belongs under [simulation]"),
        ("softening = '2 Myr'", "line 5: `sphere.1.softening`: `2 Myr` is a time, but a length is needed"),
        ("softening = 2 kpc", "straight quotes"),
        ("softening = -1", "line 5: `sphere.1.softening` is -1, but must be from 0"),
        ("w0 = 5", "line 5: `sphere.1.w0` belongs to the `king` model"),
        ("position = [1, 2]", "line 5: `sphere.1.position`: found a list of 2, expected a list of 3 values"),
        ("position = [1, 2, 3, 4]", "line 5: this list takes 3 values"),
        ("[compare]\nset.simulation.dtt = 1", "line 6: `compare.set` is refused: simulation.dtt = 1: unknown key"),
        ("mass = 2", "line 5: duplicate key; each key is given once"),
        ("[film]\n[film]", "; each key is given once"),
        ("name = \"C:\\Users\\me\"", "write a Windows path in single quotes"),
        ("name = “Pal 5”", "straight quotes"),
        ("kind = 3", "`sphere.1.kind`: found the number 3, expected one of "),
        ("taper = 'far'", "`sphere.1.taper`: found the text \"far\", expected a number"),
        ("[simulation]\ntile_size = -1", "found the number -1, expected a whole number, 0 or more"),
        ("[[galaxy]]\ndisc = 1", "line 6: `galaxy.1.disc`: found the number 1, expected a table of keys"),
        ("[encounter]\neccentricity = 1", "line 5: `encounter`: missing key `pericenter`"),
        ("[film.keyframes]\nsecond = 1", "as in [[film.keyframes]]"),
        ("[galaxy]\npreset = 'dwarf'", "double brackets"),
        ("[[sphere]]\nmass = 2", "line 5: `sphere.2.scale_radius` is missing"),
        ("[simulation]\n\ntheta = nan", "line 7: `simulation.theta` is NaN"),
        ("[encounter]\npericenter = 1", "line 5: `encounter` needs two galaxies"),
        ("[[galaxy]]\npreset = 'dwarf'\ndisc.toomre_q = 90", "line 7: `galaxy.1.disc.toomre_q` is 90"),
    ];
    for (mistake, expected) in cases {
        let message = refusal(&format!("{sphere}{mistake}"));
        assert!(message.contains(expected), "{message}");
    }
    assert!(refusal("\nunits = 'galatic'").contains("line 2: `units`"));
    assert!(refusal("version = 2\nwormholes = 3").contains("needs a newer Holmberg"));
    assert!(refusal("[[galaxy]]\npreset = 'dwarf'").contains("units = \"galactic\""));
    assert!(refusal("title = 'Nothing'").contains("has no bodies"));
}

#[test]
fn limits_are_stated() {
    assert!(refusal(&format!("a = {}1{}", "[".repeat(30), "]".repeat(30))).contains("16 deep at most"));
    assert!(refusal(&format!("a = {}", "[{a=".repeat(100_000))).contains("16 deep at most"));
    let long_key = refusal(&format!("{}a = 1", "a.".repeat(100)));
    assert!(long_key.contains("16 deep at most"), "{long_key}");
    assert!(refusal(&"#".repeat(5 << 20)).contains("4 MiB at most"));
    assert!(refusal(&"[[sphere]]\n".repeat(1001)).contains("limit of 1000"));
    assert!(refusal("bodies = 1e12").contains("from 1 to 1,000,000,000"));
    assert!(try_open("antennae", &["bodies=3"]).unwrap_err().to_string().contains("at least 8"));
    assert!(try_open("antennae", &["simulation.precision=double"]).unwrap_err().to_string().contains("20,000"));
}

#[test]
fn a_list_s_item_is_set_by_place_by_name_or_all_at_once() {
    let inclinations =
        |change| open("mice", &[change]).galaxies.iter().map(|galaxy| galaxy.inclination.unwrap()).collect::<Vec<_>>();
    assert_eq!(inclinations("galaxy.2.inclination=180"), [25.0, 180.0]);
    assert_eq!(inclinations("galaxy[1].inclination = .5"), [0.5, 40.0]);
    assert_eq!(inclinations("galaxy.NGC 4676B.inclination=7"), [25.0, 7.0]);
    assert_eq!(inclinations("galaxy.inclination=0"), [0.0, 0.0]);
    let scene = open("mice", &["encounter.pericenter=5000 pc"]);
    assert_eq!(scene.get("encounter.pericenter"), Some(5.0.into()));
    assert_eq!(scene.get("galaxy.inclination"), Some(25.0.into()));

    let message = |change| try_open("mice", &[change]).unwrap_err().to_string();
    assert_eq!(
        message("galaxy.0.mass=1"),
        "--set galaxy.0.mass=1: `galaxy` has no item 0; its items count from 1 to 2"
    );
    assert_eq!(message("camera.widht=1"), "--set camera.widht=1: unknown key `widht`; did you mean `width`?");
    assert!(message("simulation.dt=-1").starts_with("--set simulation.dt=-1: `simulation.dt` is -1"));
}

#[test]
fn a_designed_encounter_saves_as_a_few_lines() {
    let mut scene = Scene::designer();
    scene.galaxies[0].mass = Some(1.2e12);
    let text = scene.to_toml().unwrap();
    assert!(text.lines().count() < 30 && text.contains("mass = 1.2e12"), "{text}");
    assert_eq!(from_toml(&text).unwrap(), scene);
    let plan = scene.encounter_plan().unwrap().unwrap();
    assert!((plan.galaxies[1].mass / 1.2e12 - 1.0).abs() < 1e-12);
}

#[test]
fn a_galaxy_or_a_point_mass_can_be_thrown_into_any_scene() {
    for (name, mass) in [("antennae", 1e11), ("plummer", 0.5)] {
        for (preset, count) in [(Some(Preset::Spiral), 500), (None, 1)] {
            let scene = open(name, &[]);
            let thrown =
                crate::scene::Projectile { preset, mass, position: DVec3::X, velocity: DVec3::Y, ..Default::default() };
            let thrown = scene.projectile(&thrown, 500).unwrap();
            assert_eq!((thrown.len(), thrown.units), (count, scene.units));
            assert!(
                (thrown.momentum() / mass).abs_diff_eq(DVec3::Y, 1e-9)
                    && thrown.center_of_mass().abs_diff_eq(DVec3::X, 1e-9)
            );
        }
    }
}

#[test]
fn the_schema_describes_every_key_of_a_scene() {
    fn check(value: &serde_json::Value, schema: &serde_json::Value, root: &serde_json::Value) {
        let schema = schema["anyOf"].get(0).unwrap_or(schema);
        let schema = schema["$ref"].as_str().map_or(schema, |name| root.pointer(&name[1..]).unwrap());
        value.as_array().into_iter().flatten().for_each(|item| check(item, &schema["items"], root));
        for (key, inner) in value.as_object().into_iter().flatten().filter(|_| schema.get("properties").is_some()) {
            assert!(schema["properties"][key]["description"].is_string(), "{key}");
            check(inner, &schema["properties"][key], root);
        }
    }
    let schema = Scene::schema();
    check(&toml::from_str(FROZEN).unwrap(), &schema, &schema);
    assert!(!schema.to_string().contains("null"));
}

/// The dotted keys of the numbers in a table.
fn number_keys(prefix: &str, value: &toml::Value) -> Vec<String> {
    match value {
        toml::Value::Table(table) => {
            table.iter().flat_map(|(key, inner)| number_keys(&format!("{prefix}{key}."), inner)).collect()
        }
        toml::Value::Array(items) => {
            (1..).zip(items).flat_map(|(key, inner)| number_keys(&format!("{prefix}{key}."), inner)).collect()
        }
        toml::Value::Float(_) => vec![prefix.trim_end_matches('.').to_owned()],
        _ => Vec::new(),
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(100))]

    #[test]
    fn any_number_for_any_key_gives_finite_bodies_or_a_refusal(
        key in any::<prop::sample::Index>(),
        number in prop::sample::select(vec![0.0, -1.0, 1e-300, 1e-29, 1e-4, 1e4, 1e29, 1e59, 1e308, f64::NAN, f64::INFINITY]),
    ) {
        let scene = Scene { bodies: Some(200), ..from_toml(FROZEN).unwrap() };
        let keys = number_keys("", &toml::Value::try_from(&scene).unwrap());
        if let Ok(setup) = scene.with(&[Assignment::new(&keys[key.index(keys.len())], number)]).and_then(|scene| scene.build()) {
            prop_assert!(setup.bodies.kinetic_energy().is_finite() && setup.bodies.center_of_mass().is_finite());
        }
    }

    #[test]
    fn damaged_text_is_read_or_refused_with_its_line(start in 0..FROZEN.len(), cut in 0..40usize, inserted in "\\PC{0,3}") {
        let text = format!("{}{inserted}{}", &FROZEN[..start], &FROZEN[FROZEN.len().min(start + cut)..]);
        if let Err(error) = from_toml(&text) {
            prop_assert!(error.to_string().starts_with("the scene"), "{error}");
        }
    }
}
