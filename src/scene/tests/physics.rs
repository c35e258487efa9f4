//! Small versions of scripts/check_models.py, in double precision on the CPU.

use glam::DVec3;

use super::open;
use crate::bodies::{Bodies, PopulationKind, median_point, quantile};
use crate::scene::{Scene, from_toml};
use crate::simulation::Simulation;

pub(super) fn start(scene: &Scene) -> Simulation {
    scene.build().unwrap().start_without_gpu().unwrap()
}

pub(super) fn run_to(simulation: &mut Simulation, time: f64) -> Bodies {
    simulation.at(time, Simulation::bodies).unwrap()
}

/// The positions of one kind of body, about their median.
pub(super) fn offsets(bodies: &Bodies, kind: PopulationKind) -> Vec<DVec3> {
    let of_kind = (0..bodies.len()).filter(|&row| bodies.population(row).kind == kind);
    let positions: Vec<DVec3> = of_kind.map(|row| bodies.positions[row]).collect();
    let center = median_point(&positions);
    positions.iter().map(|position| *position - center).collect()
}

fn radii(bodies: &Bodies, kind: PopulationKind) -> DVec3 {
    let mut radii: Vec<f64> = offsets(bodies, kind).iter().map(|offset| offset.length()).collect();
    [0.1, 0.5, 0.9].map(|fraction| quantile(&mut radii, fraction)).into()
}

/// The fraction of the tracers that are no longer bound to the first massive body.
pub(super) fn unbound_fraction(bodies: &Bodies) -> f64 {
    let center = bodies.masses.iter().position(|&mass| mass > 0.0).unwrap();
    let gm = bodies.units.gravity() * bodies.masses[center];
    let is_free = |row: &&usize| {
        bodies.velocities[**row].distance_squared(bodies.velocities[center])
            > 2.0 * gm / bodies.positions[**row].distance(bodies.positions[center])
    };
    let tracers: Vec<usize> = (0..bodies.len()).filter(|&row| bodies.masses[row] == 0.0).collect();
    tracers.iter().filter(is_free).count() as f64 / tracers.len() as f64
}

/// How far each kind's radii, averaged over five moments up to `until`, are from their first values.
fn drifts<const N: usize>(simulation: &mut Simulation, until: f64, kinds: [PopulationKind; N]) -> [f64; N] {
    let moments: Vec<Bodies> = (0..=5).map(|fifth| run_to(simulation, until * f64::from(fifth) / 5.0)).collect();
    kinds.map(|kind| {
        let later = moments[1..].iter().map(|bodies| radii(bodies, kind)).sum::<DVec3>() / 5.0;
        (later / radii(&moments[0], kind) - 1.0).abs().max_element()
    })
}

#[test]
fn spheres_hold_still() {
    for (recipe, step) in
        [("model = 'plummer'", 0.1), ("model = 'hernquist'", 0.1), ("model = 'king'", 0.2), ("model = 'nfw'", 0.3)]
    {
        let sphere = format!("[[sphere]]\nkind = 'stars'\nmass = 1\nscale_radius = 1\n{recipe}");
        let scene =
            from_toml(&format!("bodies = 1500\nsimulation = {{ softening = 0.3, dt = {step} }}\n{sphere}")).unwrap();
        let [drift] = drifts(&mut start(&scene), 100.0 * step, [PopulationKind::Stars]);
        assert!(drift < 0.07, "{recipe}: {drift}");
    }
}

#[test]
fn an_isolated_disc_holds_still() {
    let changes = [
        "bodies=2500",
        "simulation.dt=2",
        "simulation.softening=1",
        "galaxy.halo.softening=3",
        "galaxy.halo.share=0.5",
    ];
    let mut simulation =
        start(&open("isolated-disc", &[&changes[..], &["galaxy.young_stars.share=0", "galaxy.dust.share=0"]].concat()));
    let drifts = drifts(&mut simulation, 100.0, [PopulationKind::Disc, PopulationKind::Halo]);
    let end = simulation.diagnostics().unwrap();
    assert!(drifts.iter().all(|&drift| drift < 0.1), "{drifts:?}");
    assert!(end.energy_error.abs() < 1e-3 && (end.virial_ratio - 1.0).abs() < 0.05, "{end:?}");
}

#[test]
fn a_restricted_disc_holds_still() {
    let mut simulation = start(&open("isolated-disc", &["bodies=20000", "restricted=true"]));
    let height =
        |bodies: &Bodies| offsets(bodies, PopulationKind::Disc).iter().map(|offset| offset.z.abs()).sum::<f64>();
    let first = height(&simulation.bodies().unwrap());
    let drifts = drifts(&mut simulation, 300.0, [PopulationKind::Disc, PopulationKind::Bulge]);
    assert!(drifts.iter().all(|&drift| drift < 0.04), "{drifts:?}");
    assert!((height(&simulation.bodies().unwrap()) / first - 1.0).abs() < 0.07);
}

#[test]
fn no_ring_spreads_from_a_disc_s_centre() {
    let changes = ["restricted=true", "galaxy.disc.share=0.99", "galaxy.bulge.share=0.001", "simulation.dt=2"];
    let counts = |seed: u32| {
        let scene = open("isolated-disc", &[&changes[..], &["bodies=20000", &format!("seed={seed}")]].concat());
        let mut simulation = start(&scene);
        // With Gaussian velocities, a trough a tenth deep is passing here at this time.
        let is_there = |offset: &&DVec3| (3.2..4.3).contains(&offset.truncate().length());
        [0.0, 100.0].map(|time| {
            offsets(&run_to(&mut simulation, time), PopulationKind::Disc).iter().filter(is_there).count() as f64
        })
    };
    let [before, after] = (0..5).map(counts).fold([0.0; 2], |sum, counts| [sum[0] + counts[0], sum[1] + counts[1]]);
    assert!((after / before - 1.0).abs() < 0.035, "{before} {after}");
}

#[test]
fn a_cold_sphere_halves_on_time() {
    let mut simulation =
        start(&open("cold-collapse", &["bodies=2000", "simulation.dt=0.02", "simulation.softening=0.05"]));
    let [first, before, after] =
        [0.0, 0.98 * 0.909, 1.02 * 0.909].map(|time| radii(&run_to(&mut simulation, time), PopulationKind::Stars).y);
    assert!(before > 0.5 * first && after < 0.5 * first, "{first} {before} {after}");
}

#[test]
fn toomre_s_prograde_passage_strips_the_disc_and_the_retrograde_does_not() {
    let [prograde, retrograde] = ["toomre-prograde", "toomre-retrograde"]
        .map(|name| unbound_fraction(&run_to(&mut start(&open(name, &["bodies=1000"])), 1100.0)));
    assert!(prograde > 0.15 && retrograde < 0.02, "{prograde} {retrograde}");
}

#[test]
fn andromeda_arrives_in_about_four_billion_years() {
    let mut simulation = start(&open("milky-way-andromeda", &["bodies=60", "restricted=true", "simulation.dt=5"]));
    let first = simulation.bodies().unwrap();
    let sun = *first.names.keys().next().unwrap();
    assert!(
        (first.positions[sun] - first.positions[0]).abs_diff_eq(-8.29 * DVec3::X, 1e-9)
            && first.velocities[sun].y > 0.2
    );
    let [early, closest, late] = [3600.0, 3900.0, 4300.0]
        .map(|time| crate::analysis::Structure::of(&run_to(&mut simulation, time)).separation.unwrap());
    assert!(closest < 0.7 * early.min(late), "{early} {closest} {late}");
}

#[test]
fn the_figure_eight_returns_after_one_period() {
    let mut simulation = start(&open("figure-eight", &[]));
    let (first, last) = (run_to(&mut simulation, 0.0), run_to(&mut simulation, 6.325_913_98));
    assert!((0..3).all(|body| last.positions[body].abs_diff_eq(first.positions[body], 1e-5)));
    let end = simulation.diagnostics().unwrap();
    assert!((end.kinetic_energy + end.potential_energy + 1.287_141_99).abs() < 1e-6);
}

#[test]
fn the_earth_takes_a_year() {
    let mut simulation = start(&open("solar-system", &[]));
    let [first, last] =
        [0.0, 365.256].map(|day| run_to(&mut simulation, day)).map(|bodies| bodies.positions[3] - bodies.positions[0]);
    assert!(last.distance(first) < 2e-3, "{first} {last}");
}
