//! The claims of the lessons about atoms, with fewer atoms, and what is measured of them.

use pollster::FutureExt;

use super::lessons::assert_right;
use super::open;
use crate::analysis::{AtomSample, Chart};
use crate::scene::Scene;
use crate::simulation::Direction;
use crate::testing::gpu;

/// `count` samples, evenly spaced up to the lesson's end.
fn samples(scene: &Scene, count: u32) -> Vec<AtomSample> {
    let mut system = scene.build().unwrap().system(Some(&gpu()), Direction::Forwards).block_on().unwrap();
    let until = scene.lesson.as_ref().unwrap().until.unwrap();
    let sample = |number| {
        system.step(system.steps_until(until * f64::from(number) / f64::from(count))).block_on().unwrap();
        let now = system.diagnostics().block_on().unwrap();
        assert!(now.energy_error.abs() < 0.01, "{now:?}");
        AtomSample::of(&system, &now).block_on().unwrap().unwrap()
    };
    (1..=count).map(sample).collect()
}

fn mean(samples: &[AtomSample], of: impl Fn(&AtomSample) -> f64) -> f64 {
    samples.iter().map(of).sum::<f64>() / samples.len() as f64
}

#[test]
fn a_squeezed_gas_first_attracts_and_then_repels() {
    let scene = open("lesson-pressure", &["bodies=256"]);
    let samples = samples(&scene, 180);
    let (thin, dense) = (&samples[40..120], &samples[164..]);
    assert!(mean(thin, |it| it.virial_pressure) < 0.0);
    let of_motion = mean(dense, |it| it.pressure() - it.virial_pressure);
    assert_right(&scene, "What is the pressure", of_motion);
    assert!(mean(dense, |it| it.virial_pressure) > of_motion);
    assert!((dense[0].strain.x + 1.0).abs() < 1e-4);
}

#[test]
#[ignore = "takes a minute on a software driver"]
fn the_temperature_stalls_while_copper_melts() {
    let scene = open("lesson-latent-heat", &["lattice.cells=[12, 4, 4]"]);
    let samples = samples(&scene, 140);
    let temperatures = Vec::from_iter(samples.chunks(10).map(|part| mean(part, |it| it.temperature)));
    let rises = Vec::from_iter(temperatures.windows(4).map(|span| span[3] - span[0]));
    let (stall, least) = rises.iter().enumerate().min_by(|a, b| a.1.total_cmp(b.1)).unwrap();
    assert!(*least < 0.3 * rises[0] && rises[rises.len() - 1] > 0.5 * rises[0], "{temperatures:?}");
    assert_right(&scene, "At what temperature", temperatures[stall + 1]);
    assert!(samples[20].mean_square_displacement < 1.0 && samples[139].mean_square_displacement > 20.0);
}

#[test]
fn the_radial_distribution_counts_the_shells_of_a_crystal() {
    let scene = open("argon", &["bodies=500", "lattice.vacuum=[0, 0, 0]"]);
    let bodies = scene.build().unwrap().bodies;
    let domain = scene.domain(&bodies).unwrap();
    let points = Chart::radial_distribution(&bodies, &domain).curves.remove(0).points;
    let shell =
        |[r, g]: &[f64; 2]| 4.0 * std::f64::consts::PI * r * r * 2.0 * points[0][0] * g * 500.0 / domain.volume();
    let within = |cells: f64| points.iter().filter(|point| point[0] < 5.34 * cells).map(shell).sum::<f64>().round();
    assert_eq!([0.6, 0.85, 1.1, 1.3].map(within), [0.0, 12.0, 18.0, 42.0]);
}

#[test]
fn an_ordered_alloy_has_a_radial_distribution_for_each_pair() {
    let scene = open("argon", &["bodies=500", "lattice.vacuum=[0, 0, 0]"]);
    let mut bodies = std::sync::Arc::unwrap_or_clone(scene.build().unwrap().bodies);
    let (domain, corner) = (scene.domain(&bodies).unwrap(), bodies.positions[0]);
    // As in Cu₃Au, the second element takes the corners of the cells.
    let gold = bodies.add_population(crate::bodies::Population::new("Au", Default::default()));
    for (kind, position) in bodies.population_of.iter_mut().zip(&bodies.positions) {
        let cells = (*position - corner) / 5.34;
        *kind = if cells.distance(cells.round()) < 0.1 { gold } else { *kind };
    }
    let curves = Chart::radial_distribution(&bodies, &domain).curves;
    assert_eq!(Vec::from_iter(curves.iter().map(|curve| &curve.name)), ["all", "Ar–Ar", "Ar–Au", "Au–Au"]);
    let nearest = curves.iter().zip([500.0, 375.0, 125.0, 125.0]).map(|(curve, count)| {
        let shell = |[r, g]: &[f64; 2]| 8.0 * std::f64::consts::PI * r * r * curve.points[0][0] * g;
        let within = curve.points.iter().filter(|point| point[0] < 5.34 * 0.85).map(shell).sum::<f64>();
        (within * count / domain.volume()).round()
    });
    assert_eq!(Vec::from_iter(nearest), [12.0, 8.0, 4.0, 0.0]);
}

#[test]
fn a_lattice_whose_lists_cannot_fit_is_refused_before_it_is_made() {
    // Copper lists about a hundred neighbours, in 400 bytes.
    let most = gpu().largest_buffer() / 400;
    for count in [2 * most, 400 * most] {
        let error = open("melting-copper", &[&format!("bodies={count}")]).build_for(&gpu()).err().unwrap().to_string();
        assert!(error.contains(&format!("holds at most {}", crate::units::grouped(most))), "{error}");
    }
}
