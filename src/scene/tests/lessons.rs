//! The claim that each lesson makes, with fewer bodies.

use glam::DVec3;

use super::open;
use super::physics::{offsets, run_to, start, unbound_fraction};
use crate::analysis::{Binding, Chart, Passages, RegionFacts, Structure};
use crate::bodies::{Bodies, PopulationKind, quantile};
use crate::scene::{Scene, built_in};
use crate::settings::{Experiment, Kernel, Solver, TILE_SIZES};
use crate::simulation::Simulation;

fn until(scene: &Scene) -> f64 {
    scene.lesson.as_ref().unwrap().until.unwrap()
}

fn experiments(scene: &Scene) -> Vec<Experiment> {
    scene.lesson.iter().flat_map(|lesson| &lesson.pages).flat_map(|page| page.experiments.clone()).collect()
}

/// The scene as the button with this label changes it.
fn pressed(scene: &Scene, label: &str) -> Scene {
    let experiment = experiments(scene).into_iter().find(|experiment| experiment.label == label).unwrap();
    scene.with_experiment(&experiment).unwrap()
}

/// Fails unless the lesson takes this number for its question that starts so.
pub(super) fn assert_right(scene: &Scene, question: &str, measured: f64) {
    let ask = scene.lesson.as_ref().unwrap().asks().find(|ask| ask.question.starts_with(question)).unwrap();
    assert_eq!(ask.is_right(&measured.to_string()), Some(true), "{}: {measured}", ask.question);
}

/// In per cent, as the plot has it. It must agree with the sum for a lone point mass.
fn lost(run: &mut Simulation, until: f64) -> f64 {
    let bodies = run_to(run, until);
    let lost = 1.0 - Binding::of(&bodies, run.settings(), usize::MAX).fractions[0].unwrap();
    assert!((lost - unbound_fraction(&bodies)).abs() < 0.005, "{lost}");
    100.0 * lost
}

/// Measures the left run and the right. `measure` is given the time at which the answer shows.
fn both<T>(scene: &Scene, measure: impl Fn(&mut Simulation, f64) -> T) -> [T; 2] {
    [scene.clone(), scene.compared().unwrap().remove(0)].map(|side| measure(&mut start(&side), until(scene)))
}

/// The largest energy error in each of `parts` equal spans of a run.
fn energy_errors(simulation: &mut Simulation, until: f64, parts: usize) -> Vec<f64> {
    let steps = simulation.steps_until(until) as usize / parts;
    let mut step = || {
        simulation.step(1).unwrap();
        simulation.diagnostics().unwrap().energy_error.abs()
    };
    (0..parts).map(|_| (0..steps).map(|_| step()).fold(0.0, f64::max)).collect()
}

#[test]
fn every_lesson_and_experiment_ends_within_a_minute_on_an_integrated_gpu() {
    const BUDGET: f64 = 60.0 * 30e9;
    assert!(built_in::LESSONS.len() >= 10);
    for lesson in built_in::LESSONS {
        let scene = lesson.scene().unwrap();
        let own = scene.lesson.as_ref().unwrap();
        assert!(
            own.asks().count() > 1
                && own.teacher.as_ref().is_some_and(|note| note.minutes > 0 && note.expected.len() > 40)
        );
        // A mystery is shown at one moment, and never played.
        if own.pages.iter().all(|page| page.mystery.is_some()) {
            continue;
        }
        let variants = experiments(&scene).into_iter().map(|experiment| pressed(&scene, &experiment.label));
        for variant in variants.chain([scene.clone()]) {
            let interactions = |side: Scene| {
                let bodies = side.build().unwrap().bodies;
                // A step of an atom costs no more than 2,000 pairs.
                let sources =
                    if side.atoms.is_some() { 2000 } else { bodies.masses.iter().filter(|&&mass| mass > 0.0).count() };
                let evaluations =
                    until(&variant) / side.simulation.dt * side.simulation.integrator.force_evaluations() as f64;
                evaluations * (sources * bodies.len()) as f64
            };
            let cost: f64 = variant.compared().unwrap().into_iter().chain([variant.clone()]).map(interactions).sum();
            // The rest of the minute is for drawing.
            assert!(cost < 0.6 * BUDGET, "{}: {cost:e}", lesson.name);
            assert!(until(&variant) / variant.time_per_second.unwrap() <= 30.0, "{}", lesson.name);
        }
    }
}

#[test]
fn only_a_prograde_disc_makes_tails() {
    let scene = open("lesson-tails", &["bodies=1000"]);
    let [prograde, retrograde] = both(&scene, lost);
    assert!(prograde > 15.0 && retrograde < 0.1, "{prograde} {retrograde}");
    assert_right(&scene, "At the end", prograde);
    let end = run_to(&mut start(&scene), until(&scene));
    let center = end.positions[*end.names.keys().next().unwrap()];
    // The tail is on the side away from the companion.
    let away = center - end.positions[*end.names.keys().next_back().unwrap()];
    let reach = end.positions.iter().map(|at| *at - center).filter(|offset| offset.dot(away) > 0.0).map(DVec3::length);
    assert_right(&scene, "How far", reach.fold(0.0, f64::max));
}

#[test]
fn distance_spares_a_disc_more_than_mass_does() {
    let scene = open("lesson-mass-ratio", &["bodies=1000"]);
    let ([equal, half_mass], [_, twice_as_far]) =
        (both(&scene, lost), both(&pressed(&scene, "Twice the pericentre"), lost));
    assert!(equal > half_mass && half_mass > 10.0 && twice_as_far < 2.0, "{equal} {half_mass} {twice_as_far}");
    assert_right(&scene, "What share", half_mass);
    assert_right(&scene, "And to the whole", twice_as_far);
}

fn merger_time(scene: &Scene) -> f64 {
    let (mut run, first) = (start(scene), scene.build().unwrap().bodies);
    let mut passages = Passages::new(Binding::of(&first, &scene.simulation, usize::MAX).merger_scale);
    let merged = |time: f64| {
        passages.add(time, Structure::of(&run_to(&mut run, time)).separation);
        passages.merger_time
    };
    (0..200).map(|step| 15.0 * f64::from(step)).find_map(merged).unwrap()
}

#[test]
fn a_heavier_satellite_sinks_sooner_and_none_sinks_in_a_rigid_halo() {
    let scene = open("lesson-friction", &["bodies=600", "simulation.dt=5", "simulation.softening=2"]);
    let time_to_sink = |run: &mut Simulation, until: f64| {
        let mut times = (1..=60).map(|step| until * f64::from(step) / 60.0);
        times.find(|&time| Structure::of(&run_to(run, time)).separation.unwrap() < 6.0)
    };
    let [heavy, light] = both(&scene, time_to_sink).map(Option::unwrap);
    assert!((0.4..0.7).contains(&(heavy / light)), "{heavy} {light}");
    assert_right(&scene, "When has", merger_time(&scene));
    let rigid = pressed(&scene, "Live against rigid").compared().unwrap().remove(0);
    assert_eq!(time_to_sink(&mut start(&rigid), until(&scene)), None);
}

#[test]
fn only_a_dark_halo_keeps_the_rotation_curve_flat() {
    let scene = open("lesson-dark-halo", &[]);
    let [with, without] = [scene.clone(), scene.compared().unwrap().remove(0)].map(|side| {
        let chart = Chart::rotation_curve(&side.build().unwrap().bodies, &side.physics());
        let speed = |radius: f64| chart.curves[0].points.iter().find(|point| point[0] >= radius).unwrap()[1];
        [speed(20.0) / speed(8.0), 977.8 * speed(20.0)]
    });
    assert_right(&scene, "With the halo", with[1]);
    assert_right(&scene, "And with", without[1]);
    let [with, without] = [with[0], without[0]];
    assert!((with - 1.0).abs() < 0.1 && without < 0.75, "{with} {without}");
}

/// The least width of some points over their greatest, among many directions.
fn roundness(offsets: &[DVec3]) -> f64 {
    let width = |direction: DVec3| {
        quantile(&mut offsets.iter().map(|offset| offset.dot(direction).abs()).collect::<Vec<_>>(), 0.5)
    };
    let widths: Vec<f64> =
        crate::models::plummer(2000, 1).positions.iter().map(|toward| width(toward.normalize())).collect();
    widths.iter().copied().fold(f64::INFINITY, f64::min) / widths.iter().copied().fold(0.0, f64::max)
}

#[test]
fn two_spirals_make_one_round_galaxy() {
    let lean = [
        "bodies=700",
        "simulation.dt=3",
        "simulation.softening=1",
        "galaxy.young_stars.share=0",
        "galaxy.dust.share=0",
    ];
    let scene = open("lesson-elliptical", &lean);
    let mut simulation = start(&scene);
    let first = simulation.bodies().unwrap();
    let one_disc = first.select(&(0..350).collect::<Vec<_>>());
    assert!(roundness(&offsets(&one_disc, PopulationKind::Disc)) < 0.2);
    let last = run_to(&mut simulation, until(&scene));
    // So few bodies make a poor dark halo, which brakes the pair late.
    let finer = [&["bodies=1500", "simulation.dt=2", "simulation.softening=0.7"], &lean[3..]].concat();
    assert_right(&scene, "When have", merger_time(&open("lesson-elliptical", &finer)));
    let stars = Vec::from_iter((0..last.len()).filter(|&row| last.population(row).kind != PopulationKind::Halo));
    let seen =
        |turn: u32| RegionFacts::of(&last, &stars, glam::DMat3::from_rotation_x(0.4 * f64::from(turn))).axis_ratio;
    assert_right(&scene, "What is the remnant", (0..8).map(seen).fold(1.0, f64::min));
    let roundness = roundness(&offsets(&last, PopulationKind::Disc));
    assert!(Structure::of(&last).separation.unwrap() < 2.5 && roundness > 0.5, "{roundness}");
}

/// The radius and the contrast of the brightest annulus against the faintest one inside it.
fn ring(bodies: &Bodies) -> (f64, f64) {
    let mut counts = [0.0_f64; 20];
    for offset in offsets(bodies, PopulationKind::YoungStars) {
        counts.get_mut((offset.truncate().length() / 2.0) as usize).into_iter().for_each(|count| *count += 1.0);
    }
    let density = |bin: usize| counts[bin] / (bin as f64 + 0.5);
    let contrast = |bin: usize| density(bin) / (1..bin).map(density).fold(density(bin), f64::min).max(1.0);
    (2..20).map(|bin| (2.0 * bin as f64, contrast(bin))).max_by(|a, b| a.1.total_cmp(&b.1)).unwrap()
}

#[test]
fn a_central_hit_makes_a_ring_that_spreads() {
    let scene = open("lesson-ring", &["bodies=8000", "galaxy.1.young_stars.share=0.8", "simulation.dt=1"]);
    let [hit, miss] = both(&scene, |run, _| [110.0, 150.0].map(|time| ring(&run_to(run, time))));
    assert!(hit[1].0 > hit[0].0 && hit.iter().all(|ring| ring.1 > 3.0), "{hit:?}");
    assert_right(&scene, "What is the ring", hit[1].0 + 1.0);
    assert!(miss.iter().all(|ring| ring.1 < 2.0), "{miss:?}");
}

#[test]
fn euler_drifts_at_once_rk4_in_the_end_and_leapfrog_never() {
    let scene = open("lesson-integrators", &[]);
    let worst = |scene: &Scene| both(scene, |run, until| energy_errors(run, until, 1)[0]);
    let ([leapfrog, euler], halved) = (worst(&scene), worst(&pressed(&scene, "Half the step")));
    assert!(euler > 0.5 && halved[1] > 0.5 * euler && (leapfrog / halved[0] - 4.0).abs() < 0.1);
    assert_right(&scene, "How large", euler);
    assert_right(&scene, "By what", leapfrog / halved[0]);
    let [leapfrog, rk4] = both(&pressed(&scene, "Leapfrog against RK4"), |run, until| energy_errors(run, until, 100));
    assert!(rk4[0] < leapfrog[0] && rk4[99] > leapfrog[99] && rk4.is_sorted(), "{rk4:?}");
    assert!(leapfrog.iter().all(|error| *error < 1.1 * leapfrog[0]), "{leapfrog:?}");
}

#[test]
fn less_softening_needs_a_shorter_step() {
    let scene = open("lesson-softening", &["bodies=250", "lesson.until=4"]);
    let worst = |run: &mut Simulation, until: f64| energy_errors(run, until, 1)[0];
    let [soft, hard] = both(&scene, worst);
    let shorter = worst(&mut start(&pressed(&scene, "A step 20 times shorter").compared().unwrap().remove(0)), 2.0);
    assert!(hard > 30.0 * soft && shorter < 0.1 * hard, "{soft} {hard} {shorter}");
}

#[test]
fn a_collapse_ends_near_virial_balance() {
    let scene = open("lesson-virial", &["bodies=400", "simulation.dt=0.02"]);
    let late_ratio = |run: &mut Simulation, until: f64| {
        let ratio = |step: u32| run.at(until * f64::from(step) / 20.0, Simulation::diagnostics).unwrap().virial_ratio;
        (11..=20).map(ratio).sum::<f64>() / 10.0
    };
    let [cool, warm] = both(&scene, late_ratio);
    let at_rest =
        late_ratio(&mut start(&pressed(&scene, "Start at rest").compared().unwrap().remove(0)), until(&scene));
    assert!((cool - 1.0).abs() < 0.1 && (warm - 1.0).abs() < 0.1 && at_rest > 1.15, "{cool} {warm} {at_rest}");
}

#[test]
fn only_the_tree_changes_the_forces() {
    let gpu = crate::testing::gpu();
    let mut setup = open("lesson-gpu", &["bodies=4096"]).build().unwrap();
    let mut error = |solver, kernel, tile_size| {
        let settings = &mut setup.scene.simulation;
        (settings.solver, settings.kernel, settings.tile_size) = (solver, kernel, tile_size);
        setup.start(&gpu).unwrap().force_error(256).unwrap().median
    };
    assert!(TILE_SIZES[..4].iter().all(|&size| error(Solver::Direct, Kernel::Portable, Some(size)) < 2e-6));
    assert!(error(Solver::Direct, Kernel::PairOnce, None) < 2e-6);
    assert!((3e-5..2e-3).contains(&error(Solver::Tree, Kernel::Auto, None)));
}
