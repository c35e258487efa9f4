//! Particle files, checkpoints and series as scenes.

use std::path::Path;

use proptest::prelude::*;
use tempfile::TempDir;

use super::{open, try_open};
use crate::bodies::{Bodies, PopulationKind};
use crate::formats::{self, WriteOptions};
use crate::scene::subsample::subsample;
use crate::scene::{Overrides, Scene};

fn text(path: &Path) -> &str {
    path.to_str().unwrap()
}

fn bodies_of(scene: &Scene) -> Bodies {
    Bodies::clone(&scene.build().unwrap().bodies)
}

/// A folder with `pair.gadget`: 400 halo bodies and then two discs of 300, as GADGET's own example has them.
fn folder_with_pair() -> TempDir {
    let parts = ["disc.share=0.6", "halo.share=0.4", "bulge.mass=0", "young_stars.share=0", "dust.share=0"]
        .map(|part| format!("galaxy.{part}"));
    let changes: Vec<&str> = parts.iter().map(String::as_str).chain(["bodies=1000"]).collect();
    let mut bodies = bodies_of(&open("two-discs", &changes)).converted_to(crate::units::Units::GADGET).unwrap();
    let mut rows: Vec<usize> = (0..1000).collect();
    rows.sort_by_key(|&row| bodies.population(row).kind != PopulationKind::Halo);
    bodies = bodies.select(&rows);
    let folder = tempfile::tempdir().unwrap();
    formats::write(&folder.path().join("pair.gadget"), &bodies, &WriteOptions::default()).unwrap();
    folder
}

fn census(bodies: &Bodies) -> Vec<(&str, usize)> {
    let count = |index: usize| bodies.population_of.iter().filter(|&&of| usize::from(of) == index).count();
    bodies.populations.iter().enumerate().map(|(index, population)| (population.name.as_str(), count(index))).collect()
}

#[test]
fn a_scene_names_a_file_s_galaxies_by_type_row_or_id() {
    let folder = folder_with_pair();
    let path = folder.path().join("named.toml");
    let scene = r#"
        units = "gadget"
        camera.width = "0.2 Mpc"
        file.path = "pair.gadget"
        file.population = [
            { type = "disk", rows = [0, 699], galaxy = "A" },
            { type = 2, ids = [701, 1000], galaxy = "B" },
            { type = 1, name = "dark", softening = "1000 pc" },
        ]"#;
    std::fs::write(&path, scene).unwrap();
    let scene = open(text(&path), &[]);
    let bodies = bodies_of(&scene);
    assert_eq!(census(&bodies), [("A disc", 300), ("B disc", 300), ("dark", 400)]);
    assert_eq!((bodies.galaxies(), bodies.population(0).softening), (vec!["A", "B"], Some(1.0)));
    assert_eq!(bodies_of(&scene.with(&[]).unwrap()), bodies);
    assert_eq!(bodies_of(&open(text(&path), &["uniform_softening=true"])).population(0).softening, None);

    let overrides = Overrides { scene: Some(text(&path).into()), ..Overrides::default() };
    let lent = crate::scene::open(text(&folder.path().join("pair.gadget")), &overrides).unwrap();
    assert_eq!((bodies_of(&lent), lent.camera.width), (bodies, Some(200.0)));

    let message = try_open(text(&path), &["file.population.2.ids=[5000, 6000]"]).unwrap_err().to_string();
    assert!(
        message.contains("line 7: `file.population.2` picks no bodies; the file has rows 0 to 999, ids 1 to 1000"),
        "{message}"
    );
}

#[test]
fn an_estimated_softening_and_step_keep_the_energy() {
    let folder = folder_with_pair();
    let planets = folder.path().join("planets.hdf5");
    formats::write(&planets, &bodies_of(&open("solar-system", &[])), &WriteOptions::default()).unwrap();
    for (path, bound) in [(folder.path().join("pair.gadget"), 1e-3), (planets, 1e-7)] {
        let setup = open(text(&path), &[]).build().unwrap();
        assert_eq!(setup.notices.iter().filter(|notice| notice.contains("estimated")).count(), 2);
        let mut simulation = setup.start_without_gpu().unwrap();
        simulation.step(100).unwrap();
        let error = simulation.diagnostics().unwrap().energy_error.abs();
        assert!((1e-4 * bound..bound).contains(&error), "{error} with {:?}", setup.scene.simulation);
    }
}

#[test]
fn a_checkpoint_opens_as_its_scene_and_carries_on() {
    let setup = open("two-discs", &["bodies=60", "simulation.precision=double"]).build().unwrap();
    let mut whole = setup.start_without_gpu().unwrap();
    whole.step(5).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("checkpoint.hdf5");
    let (scene, restart) = (setup.scene.to_toml().unwrap(), whole.checkpoint().unwrap().to_bytes());
    let options = WriteOptions { scene: Some(&scene), restart: Some(&restart), ..WriteOptions::default() };
    formats::write(&path, &whole.bodies().unwrap(), &options).unwrap();

    let reopened = open(text(&path), &[]);
    assert_eq!(reopened, setup.scene);
    let mut resumed = reopened.build().unwrap().start_without_gpu().unwrap();
    [&mut whole, &mut resumed].into_iter().for_each(|simulation| simulation.step(5).unwrap());
    assert_eq!((resumed.steps(), resumed.bodies().unwrap().positions), (10, whole.bodies().unwrap().positions));
    assert_eq!(
        open(text(&path), &["simulation.dt=0.25"]).build().unwrap().start_without_gpu().unwrap().settings().dt,
        0.25
    );
}

#[test]
fn snapshots_from_another_code_play_back_as_the_scene_that_they_came_from() {
    let mut bodies = bodies_of(&open("mice", &["bodies=200"])).converted_to(crate::units::Units::GADGET).unwrap();
    let folder = tempfile::tempdir().unwrap();
    for number in 0..2 {
        bodies.time = number.into();
        formats::write(
            &folder.path().join(format!("snap_{number:03}")).with_extension("gadget"),
            &bodies,
            &WriteOptions::default(),
        )
        .unwrap();
    }
    let overrides = Overrides { scene: Some("mice".into()), units: Some(bodies.units), ..Overrides::default() };
    let scene = crate::scene::open(text(folder.path()), &overrides).unwrap();
    assert_eq!(scene.camera, open("mice", &[]).camera);
    assert_eq!(census(&scene.playback().unwrap().bodies_at(0.5).unwrap().0), census(&bodies));
}

proptest! {
    #![proptest_config(crate::testing::seeded(64))]

    #[test]
    fn thinning_keeps_the_mass_of_the_whole_and_of_each_population(count in 1..600usize, seed in 0..9u64) {
        static BODIES: std::sync::LazyLock<Bodies> = std::sync::LazyLock::new(|| {
            bodies_of(&open("milky-way-andromeda", &["bodies=600", "galaxy.black_hole.mass=2e10"]))
        });
        let (thinned, _) = subsample(&BODIES, count, seed);
        let mass = |bodies: &Bodies, name: &str| -> f64 {
            (0..bodies.len()).filter(|&row| bodies.population(row).name.contains(name)).map(|row| bodies.masses[row]).sum()
        };
        prop_assert_eq!(thinned.len(), count);
        for name in if count < 30 { &[""][..] } else { &["Milky Way disc", "Andromeda halo", "black hole"] } {
            prop_assert!((mass(&thinned, name) / mass(&BODIES, name) - 1.0).abs() < 1e-9);
        }
        prop_assert!(count < 30 || thinned.names.values().any(|name| name == "Sun"));
    }
}

#[test]
fn a_lending_scene_gives_its_exported_bodies_their_populations_again() {
    let (folder, exported) = (TempDir::new().unwrap(), bodies_of(&open("two-discs", &["bodies=1000"])));
    let path = folder.path().join("snapshot.gadget");
    formats::write(&path, &exported, &WriteOptions::default()).unwrap();
    let populations = |lender: &str| {
        let overrides = Overrides { scene: Some(lender.into()), ..Overrides::default() };
        bodies_of(&crate::scene::open(text(&path), &overrides).unwrap()).populations
    };
    assert_eq!(populations("two-discs"), exported.populations);
    assert_eq!(populations("bar").len(), 3, "another scene's bodies are not these");
}

#[test]
fn a_scene_and_its_particles_open_from_memory() {
    let files = crate::files::Files::in_memory([
        ("lab/pair.toml", b"units = 'nbody'\nfile.path = 'pair.csv'".to_vec()),
        ("lab/pair.csv", b"mass,x,y,z,vx,vy,vz\n1,0,0,0,0,0,0\n2,1,0,0,0,1,0\n".to_vec()),
        ("lab/other.csv", b"mass,x,y,z,vx,vy,vz\n5,0,0,0,0,0,0\n".to_vec()),
    ]);
    let scene = crate::scene::open::open_in(&files, "lab/pair.toml", &Default::default()).unwrap();
    assert_eq!(scene.build().unwrap().bodies.masses, [1.0, 2.0]);
    let other = scene.with(&["file.path=lab/other.csv".parse().unwrap()]).unwrap();
    assert_eq!(other.build().unwrap().bodies.masses, [5.0]);
}
