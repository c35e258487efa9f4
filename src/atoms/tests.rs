use glam::DVec3;
use pollster::FutureExt;

use super::*;
use crate::checks::verify::atoms::Sample;
use crate::domain::Domain;
use crate::interatomic::Law;
use crate::settings::{Barostat, Loaded, Thermostat};
use crate::simulation::{Checkpoint, System};
use crate::testing::gpu;

fn after(sample: &Sample, steps: u64) -> System {
    let mut system = sample.start(&gpu()).block_on().unwrap();
    system.step(steps).block_on().unwrap();
    system
}

fn bits(system: &System) -> Vec<u8> {
    system.checkpoint().block_on().unwrap().to_bytes()
}

fn assert_exact(sample: &Sample, system: &System) {
    let error = sample.tally_error(system).block_on().unwrap();
    assert!(error < 1e-4, "{error} in {:?} after {} steps", sample.domain, system.steps());
}

#[test]
fn no_pair_is_missed_in_any_shape_of_box() {
    for seed in 0..16 {
        let cells = [[1, 2, 9], [7, 4, 3], [3, 1, 4], [4, 4, 4], [2, 8, 2]][seed % 5];
        let sample = Sample::new(seed > 11, cells, [1, 2, 4].map(|bit| seed & bit == 0), seed as u64);
        let mut system = sample.start(&gpu().with_runtime_checks()).block_on().unwrap();
        for steps in [0, 37, 80] {
            system.step(steps).block_on().unwrap();
            assert_exact(&sample, &system);
        }
    }
}

#[test]
fn atoms_that_leave_by_an_open_face_do_not_come_back_by_the_other() {
    let mut sample = Sample::new(false, [4, 4, 7], [true, true, false], 1);
    let length = sample.domain.edges.z_axis;
    // These lie a whole box from where they were, and so on top of the rest once their places have wrapped.
    (0..100).for_each(|row| sample.bodies.positions[row] = sample.bodies.positions[row + 200] - 2.0 * length);
    assert_exact(&sample, &after(&sample, 50));
}

#[test]
fn several_lanes_give_the_forces_of_one() {
    let (gpu, sample) = (gpu(), Sample::new(true, [4, 4, 4], [true; 3], 3));
    let (model, count) = (Model::new(sample.interatomic.clone(), None), sample.bodies.len());
    let (geometry, state) = (Geometry::new(sample.domain, model.reach()), AtomBuffers::empty(&gpu, count).unwrap());
    state.write(&gpu, &AtomRows::new(&sample.bodies, &geometry, &model), Default::default()).unwrap();
    let plan =
        Plan::with_lanes(&gpu, &state, &geometry, &model, Room { entries: count as u32, neighbors: 160 }, 4).unwrap();
    assert_eq!(plan.room().grown(&plan.refresh(&gpu).block_on().unwrap()), None);
    let (forces, tallies) = (plan.forces(&gpu).block_on().unwrap(), plan.tallies(&gpu).block_on().unwrap());
    for (row, exact) in reference::exact(&sample.bodies, &sample.domain, &sample.interatomic).iter().enumerate() {
        assert!(
            exact.force.distance(forces[row].as_dvec3()) < 1e-4
                && (exact.energy - f64::from(tallies[row][0].w)).abs() < 1e-5
        );
    }
}

#[test]
fn looking_batching_and_restarting_change_no_bit() {
    let sample = Sample::new(true, [2, 4, 4], [true; 3], 4).driven(Barostat::Anisotropic);
    let (whole, mut watched) = (after(&sample, 70), after(&sample, 0));
    let mut halfway = None;
    for steps in [1, 18, 1, 13, 37] {
        watched.step(steps).block_on().unwrap();
        let forces = watched.forces().block_on().unwrap().accelerations;
        watched.diagnostics().block_on().unwrap();
        watched.force_columns().block_on().unwrap();
        assert!(watched.forces().block_on().unwrap().accelerations == forces, "the virial changed a force");
        watched.visit(watched.time() + 0.0007).block_on().unwrap();
        watched.leave().block_on().unwrap();
        halfway = halfway.or((steps == 13).then(|| bits(&watched)));
    }
    assert!(bits(&watched) == bits(&whole));

    let mut resumed = after(&sample, 0);
    resumed.restore(&Checkpoint::from_bytes(&halfway.unwrap()).unwrap()).block_on().unwrap();
    resumed.step(37).block_on().unwrap();
    assert!(bits(&resumed) == bits(&whole));
}

#[test]
fn lists_and_copies_grow_as_a_box_is_squeezed() {
    // A gas, whose box ends under twice the reach.
    let mut sample = Sample::new(false, [3, 3, 3], [true; 3], 5).with(|it| {
        (it.thermostat, it.temperature, it.strain_rate) = (Thermostat::Langevin, Some(1.0), [-0.25; 3]);
    });
    sample.bodies.positions.iter_mut().for_each(|position| *position *= 2.0);
    sample.domain = sample.domain.scaled(DVec3::splat(2.0));
    let (whole, mut in_parts) = (after(&sample, 680), after(&sample, 0));
    (0..17).for_each(|_| in_parts.step(40).block_on().unwrap());
    assert!(bits(&whole) == bits(&in_parts));
    assert_exact(&sample, &whole);
    let volume = Domain::of(&whole.columns().block_on().unwrap()).unwrap().volume();
    assert!((volume / sample.domain.volume() / (-0.75 * whole.time()).exp() - 1.0).abs() < 1e-5);
}

#[test]
fn the_thermostat_and_barostat_hold_their_values_and_the_energy_is_accounted_for() {
    let sample = Sample::new(true, [4, 4, 4], [true; 3], 6)
        .driven(Barostat::Isotropic)
        .with(|it| (it.strain_rate[2], it.barostat_time) = (0.0, 0.06));
    let (mut system, mut temperature, mut pressure) = (after(&sample, 400), 0.0, 0.0);
    for _ in 0..70 {
        system.step(23).block_on().unwrap();
        let now = system.diagnostics().block_on().unwrap();
        temperature += now.temperature.unwrap() / 70.0;
        pressure += now.pressure.unwrap()[..3].iter().sum::<f64>() / 210.0;
        assert!(now.energy_error.abs() < 2e-4 && now.supplied_energy.unwrap().abs() > 0.0, "{now:?}");
    }
    // So few atoms swing by 30 K and 6,000 bar. Over this time, these are three standard errors of the means.
    assert!((temperature - 600.0).abs() < 25.0 && (pressure - 2e4).abs() < 3600.0, "{temperature} K, {pressure} bar");
}

#[test]
fn the_copy_for_drawing_has_each_atom_inside_the_periodic_faces() {
    let sample = Sample::new(false, [4, 4, 2], [true, true, false], 7).with(|it| it.strain_rate[0] = 0.1);
    let mut system = after(&sample, 200);
    let wrap = Domain::of(&system.columns().block_on().unwrap()).unwrap().wrapper();
    let (now, dt) = (system.bodies().block_on().unwrap(), 0.5 * sample.physics.settings.dt);
    let drawn = system.buffers_at(now.time + dt).block_on().unwrap().read_positions(&gpu()).block_on().unwrap();
    assert!(now.positions.iter().any(|&position| wrap(position).1 != DVec3::ZERO));
    for ((&position, velocity), drawn) in now.positions.iter().zip(&now.velocities).zip(drawn) {
        assert!(drawn.distance(wrap(position).0 + dt * *velocity) < 5e-4);
    }
}

#[test]
fn a_cutoff_within_which_atoms_overlap_is_refused() {
    // In single precision, the second's energy at the cutoff is infinite.
    for (sigma, cutoff) in [(1.0, 0.3), (100.0, 0.01)] {
        let mut sample = Sample::new(false, [3, 3, 3], [true; 3], 8);
        let short = Interatomic { law: Law::LennardJones { epsilon: 1.0, sigma, cutoff }, element_of: vec![0, 0] };
        sample.physics.atoms.as_mut().unwrap().loaded = Loaded(Some(Arc::new(short)));
        let refusal = sample.start(&gpu()).block_on().map(drop).unwrap_err().to_string();
        assert!(refusal.contains("lengthen its cutoff"), "{refusal}");
    }
}

#[test]
fn overlaps_explosions_and_lost_boxes_are_named() {
    let failure = |change: fn(&mut Sample)| {
        let mut sample = Sample::new(false, [3, 3, 3], [true; 3], 8);
        change(&mut sample);
        sample.start(&gpu()).block_on().and_then(|mut system| system.step(400).block_on()).unwrap_err().to_string()
    };
    let overlap = failure(|it| it.bodies.positions[40] = it.bodies.positions[6] + it.domain.edges.x_axis);
    assert!(overlap.contains("atoms 7 and 41 overlap"), "{overlap}");
    let explosion = failure(|it| it.physics.settings.dt = 0.04);
    assert!(explosion.contains("has exploded") && explosion.contains("--dt"), "{explosion}");
    let thin = failure(|it| it.domain.edges.x_axis.x = 0.5);
    assert!(thin.contains("periodic edge 1 spans"), "{thin}");
    let torn = failure(|it| it.physics.settings.strain_rate[1] = 5.0);
    assert!(torn.contains("changed its size 55-fold"), "{torn}");
}
