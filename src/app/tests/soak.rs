//! Two thousand random actions, as a long and restless class would make them.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::app::action::{CameraMove, Decision, FilmAction, Instrument, LabAction, Lasso};
use crate::scene::Projectile;
use crate::settings::{
    Caption, ColorBy, CompareSettings, Easing, FilmSettings, Follow, Kernel, Keyframe, Projection, Solver, Stereo,
    Style, Sweep, Track,
};
use crate::timeline::Watched;

const ROUNDS: usize = 4;
const ACTIONS_A_ROUND: usize = 500;
/// Set in the process that the soak starts for itself.
const ALONE: &str = "HOLMBERG_SOAK_IS_ALONE";

fn random_edit(random: &mut ChaCha8Rng, shown: &Shown) -> Action {
    let (mut film, mut look, track) =
        (shown.scene.film.clone(), shown.look().clone(), *Track::ALL.choose(random).unwrap());
    let soon = shown.status.start + random.random_range(0.0..20.0) * shown.scene.simulation.dt;
    let second = (random.random_range(0.0..1.0) * film.length()).round();
    Action::Film(match random.random_range(0..12) {
        0 => FilmAction::AddKey(track),
        1 => FilmAction::SetTime(soon),
        2 => FilmAction::Undo,
        3 => FilmAction::Redo,
        4 => FilmAction::Shape([512, 256], None, [None, Some(Projection::Equirectangular)][random.random_range(0..2)]),
        5 => {
            let key = Vec::from_iter(film.keys(track)).choose(random).cloned().unwrap_or_default();
            film.remove_key(track, key.second);
            film.put_key(track, Keyframe { second, easing: Easing::ALL.choose(random).copied(), ..key });
            film.captions.push(Caption { to: second, text: "Words".into(), ..Caption::default() });
            return Action::SetFilm(Box::new(film));
        }
        6 => {
            (look.bloom, look.visibility) = (random.random(), [("halo".into(), random.random())].into());
            return Action::Look(Box::new(look));
        }
        7 => return Action::Camera(CameraMove::Zoom(random.random_range(0.5..2.0))),
        _ => FilmAction::GoTo(second),
    })
}

/// Opens the editor on a film of a few steps, so that its playhead can go anywhere.
fn edit_a_film(session: &mut Session, random: &mut ChaCha8Rng) {
    let shown = session.seen();
    let until = Some(shown.status.start + 20.0 * shown.scene.simulation.dt);
    session.act(Action::SetFilm(Box::new(FilmSettings { until, ..FilmSettings::default() })));
    session.act(Action::Film(FilmAction::Open(true)));
    for _ in 0..ACTIONS_A_ROUND / 5 {
        let action = random_edit(random, session.seen());
        let told = format!("{action:?}");
        session.act(action);
        session.finish_frame();
        session.settle();
        assert_eq!(session.errors(), [""; 0], "after {told}");
    }
}

fn random_action(random: &mut ChaCha8Rng, session: &Session, scenes: &[String], gpu: &Gpu) -> Action {
    let (shown, can_undo) = (session.seen(), session.lab.erased.is_some());
    let (mut settings, mut look, status) =
        (shown.scene.simulation.clone(), Box::new(shown.scene.look.clone()), &shown.status);
    match random.random_range(0..23) {
        0 => return Action::Open(scenes.choose(random).unwrap().clone()),
        1 => return Action::SetBodies(random.random_range(200..600)),
        2 => settings.solver = *Solver::ALL.choose(random).unwrap(),
        3 if shown.way_back.is_some() => return Action::LeaveAllPairs,
        3 => return Action::SetTileSize(*crate::gravity::tile_sizes(gpu).choose(random).unwrap()),
        4 => (settings.step_levels, settings.integrator) = (random.random_range(1..4), Default::default()),
        5 => settings.kernel = *Kernel::ALL.choose(random).unwrap(),
        6 => {
            (settings.step_levels, settings.integrator) =
                (1, *crate::integrators::Integrator::ALL.choose(random).unwrap())
        }
        7 => settings.softening_scale = random.random_range(0.5..2.0),
        8 | 9 => return Action::Seek(random.random_range(status.start..=status.reached)),
        10 | 11 => return Action::Seek(status.reached + random.random_range(0.0..6.0) * settings.dt),
        12 => return Action::Resize([random.random_range(0..96), random.random_range(0..64)]),
        13 => {
            return [Action::Restart, Action::Step { forward: false }, Action::Step { forward: true }]
                .choose(random)
                .unwrap()
                .clone();
        }
        14 => return Action::Play(random.random()),
        15 => {
            let moves = [
                CameraMove::Orbit(glam::DVec2::splat(random.random_range(-90.0..90.0))),
                CameraMove::Project(*Projection::ALL.choose(random).unwrap()),
                CameraMove::Stereo(*Stereo::ALL.choose(random).unwrap()),
                CameraMove::StandAt(random.random_bool(0.5).then_some(Follow::Center)),
                CameraMove::FieldOfView(random.random_range(0.0..400.0)),
            ];
            return Action::Camera(moves.choose(random).unwrap().clone());
        }
        16 => {
            return Action::Watch(Watched {
                step_levels: random.random(),
                force_error: random.random(),
                tree_cells: random.random(),
                profile: random.random(),
            });
        }
        17 => {
            (look.style, look.color_by) = (*Style::ALL.choose(random).unwrap(), *ColorBy::ALL.choose(random).unwrap());
            return Action::Look(look);
        }
        18 => {
            let mut compare = CompareSettings::default();
            compare.set.set("simulation.theta", 0.5);
            return Action::Compare(random.random_bool(0.3).then_some(compare));
        }
        19 => {
            let size = [64, 36];
            let (instrument, outline) = match random.random() {
                true => (Instrument::Body, vec![glam::DVec2::new(random.random_range(0.0..64.0), 18.0)]),
                false => (Instrument::Region, [[0.0, 0.0], [64.0, 9.0], [20.0, 36.0]].map(Into::into).into()),
            };
            if !look.is_cut() {
                return Action::Lab(LabAction::Measure(instrument, Lasso { run: 0, outline, size }));
            }
        }
        20 if can_undo => return Action::Undo,
        20 | 21 => {
            return Action::Sweep(Sweep {
                key: "simulation.softening_scale".into(),
                values: [1.0, 1.5, 2.0].map(Into::into).into(),
            });
        }
        _ => {
            let (position, mass) = (glam::DVec3::new(random.random(), 0.3, 0.1) * shown.extent, 0.1 * shown.total_mass);
            return Action::Throw(Projectile { mass, position, ..Projectile::default() });
        }
    }
    Action::Configure(settings)
}

/// Draws every look through every lens. Their shaders are kept, and chance would take many rounds to come to them all.
fn compile_every_look(session: &mut Session) {
    for (&projection, &style) in
        Projection::ALL.iter().flat_map(|lens| Style::ALL.iter().map(move |style| (lens, style)))
    {
        session.act(Action::Camera(CameraMove::Project(projection)));
        session
            .act(Action::Look(Box::new(crate::settings::LookSettings { style, ..session.seen().scene.look.clone() })));
        let shown = session.seen();
        let mut renderer = crate::render::Renderer::new(&session.gpu, shown.first().subject.clone()).unwrap();
        renderer
            .draw(
                &shown.shot(0, &shown.camera_for(0, [64, 36])),
                &crate::app::picture::blank_texture(&session.gpu, [64, 36]),
            )
            .unwrap();
        pollster::block_on(session.gpu.idle()).unwrap();
    }
}

/// The GPU objects that are alive, and the megabytes that the process holds.
fn footprint(gpu: &Gpu) -> ([usize; 3], u64) {
    pollster::block_on(gpu.idle()).unwrap();
    let hub = gpu.instance().generate_report().unwrap().hub;
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let kilobytes = status.lines().find_map(|line| line.strip_prefix("RssAnon:")).unwrap().trim_end_matches("kB");
    (
        [hub.buffers, hub.textures, hub.bind_groups].map(|kind| kind.num_allocated),
        kilobytes.trim().parse::<u64>().unwrap() / 1000,
    )
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "takes a minute or two on a software driver"]
fn a_seeded_soak_ends_with_no_error_and_no_growth_in_memory() {
    // Other tests' memory must not be counted, so the soak runs in a process of its own.
    if std::env::var_os(ALONE).is_none() {
        let mut this_test = std::process::Command::new(std::env::current_exe().unwrap());
        let output = this_test.args(["--ignored", "--nocapture", "a_seeded_soak"]).env(ALONE, "1").output().unwrap();
        let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        println!("{said}");
        return assert!(output.status.success() && said.contains("1 passed"));
    }
    let (home, gpu, mut random) = (Home::new(), crate::testing::gpu(), ChaCha8Rng::seed_from_u64(1941));
    let mut discs = crate::scene::Scene::designer();
    discs.bodies = Some(400);
    let scenes = [
        home.write("clusters.toml", CLUSTERS),
        home.write("discs.toml", &discs.to_toml().unwrap()),
        "figure-eight".into(),
    ];
    let mut session = home.session_on(&gpu, start(&scenes[1], &[]));
    compile_every_look(&mut session);
    let mut footprints = Vec::new();
    for _ in 0..ROUNDS {
        for _ in 0..ACTIONS_A_ROUND {
            let action = random_action(&mut random, &session, &scenes, &gpu);
            let told = format!("{action:?}");
            session.act(action);
            // Opening a scene asks about a look that has not been saved.
            session.act(Action::Decide(Decision::Drop));
            session.finish_frame();
            session.settle();
            assert_eq!(session.errors(), [""; 0], "after {told}");
        }
        edit_a_film(&mut session, &mut random);
        // The same state each time, so that whatever is left over has leaked.
        for action in [
            Action::Watch(Watched::default()),
            Action::Resize([64, 36]),
            Action::Open(scenes[0].clone()),
            Action::Play(false),
        ] {
            session.act(action);
            session.act(Action::Decide(Decision::Drop));
        }
        session.finish_frame();
        footprints.push(footprint(&gpu));
    }
    println!("GPU objects and megabytes after each round: {footprints:?}");
    assert!(footprints.iter().all(|(objects, _)| *objects == footprints[0].0));
    // The first half compiles the shaders, which are kept.
    assert!(footprints[ROUNDS - 1].1 <= footprints[ROUNDS / 2 - 1].1 + 32);
}
