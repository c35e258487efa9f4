//! A force and an operator that the core knows nothing of, with every kind of column.

use super::super::laws::Laws;
use super::*;
use crate::columns::{Column, Columns, Element, Extent, POPULATION, Powers, Values};
use crate::forces::{self, Force, ForceSum, Plan, Pull, Target};
use crate::gpu::{BodyBuffers, Dispatch, Field, Gpu, Groups, Shader};
use crate::operators::{self, GpuClock, Operator, StepTime};
use crate::state::State;

const AGE: Column = Column::unlisted("age", Element::Scalar, Powers { mass: 0, length: 1, speed: -1 });
const LAST_PLACE: Column = Column::unlisted("last place", Element::Vector, Powers { mass: 0, length: 1, speed: 0 });
const TURNS: Column = Column {
    extent: Extent::WholeRun,
    ..Column::unlisted("turns", Element::Integer, Powers { mass: 0, length: 0, speed: 0 })
};
const DRAG_RATE: f64 = 0.7;

/// A force that depends on the velocity.
struct Drag;

impl Force for Drag {
    fn plan(&self, gpu: &Gpu, Target { buffers, .. }: Target) -> Result<Plan, GpuError> {
        let source = "
            @group(0) @binding(0) var<uniform> rate: f32;
            @group(0) @binding(1) var<storage, read> velocities: array<vec4f>;
            @group(0) @binding(2) var<storage, read_write> pulls: array<vec4f>;
            @compute @workgroup_size(1) fn drag(@builtin(workgroup_id) group: vec3u) {
                pulls[group.x] = -rate * velocities[group.x];
            }";
        let mut accelerations = Field::empty(gpu, buffers.count, 1)?;
        let rate = gpu.uniform("rate", &((DRAG_RATE * buffers.frame.time()) as f32))?;
        let bound = [&rate, &buffers.velocities, &accelerations.partial_sums];
        let drag =
            gpu.kernel(&Shader::new("drag", source))?.dispatch(gpu, &bound, Groups::covering(buffers.count, 1))?;
        accelerations.work.push(drag);
        Ok(Plan::new(accelerations))
    }

    fn reference(&self, state: &State, rows: &[usize]) -> Vec<Pull> {
        rows.iter().map(|&row| Pull { acceleration: -DRAG_RATE * state.velocities[row], ..Pull::default() }).collect()
    }

    fn is_external(&self) -> bool {
        true
    }

    fn is_positional(&self) -> bool {
        false
    }
}

/// Ages every body, notes where it was, and moves one more into the first population each step.
struct Ageing;

impl Operator for Ageing {
    fn plan(&self, gpu: &Gpu, buffers: &BodyBuffers, _: &GpuClock, dt: f64) -> Result<Vec<Dispatch>, GpuError> {
        let source = "
            @group(0) @binding(0) var<uniform> dt: f32;
            @group(0) @binding(1) var<storage, read> positions: array<vec4f>;
            @group(0) @binding(2) var<storage, read_write> ages: array<f32>;
            @group(0) @binding(3) var<storage, read_write> places: array<vec4f>;
            @group(0) @binding(4) var<storage, read_write> turns: u32;
            @group(0) @binding(5) var<storage, read_write> populations: array<u32>;
            @compute @workgroup_size(1) fn age() {
                for (var body = 0u; body < arrayLength(&positions); body++) {
                    ages[body] += dt;
                    places[body] = vec4f(positions[body].xyz - positions[0].xyz, 0.0);
                }
                populations[turns] = 0u;
                turns += 1u;
            }";
        let dt = gpu.uniform("dt", &((dt / buffers.frame.time()) as f32))?;
        let mut bound = vec![&dt, &buffers.positions];
        bound.extend(self.columns().iter().map(|column| buffers.column(column).unwrap()));
        Ok(vec![gpu.kernel(&Shader::new("age", source))?.dispatch(gpu, &bound, Groups([1; 3]))?])
    }

    fn apply(&self, state: &mut State, _: StepTime, dt: f64) {
        let Some(Values::Integers(turns)) = state.columns.get_mut(&TURNS) else { panic!() };
        let turn = turns[0] as usize;
        turns[0] += 1;
        let Some(Values::Integers(populations)) = state.columns.get_mut(&POPULATION) else { panic!() };
        populations[turn] = 0;
        let Some(Values::Scalars(ages)) = state.columns.get_mut(&AGE) else { panic!() };
        ages.iter_mut().for_each(|age| *age += dt);
        let places = state.positions.iter().map(|position| position - state.positions[0]).collect();
        state.columns.set(&LAST_PLACE, Values::Vectors(places));
    }

    fn columns(&self) -> &'static [&'static Column] {
        &[&AGE, &LAST_PLACE, &TURNS, &POPULATION]
    }
}

fn with_drag_and_ageing(bodies: &Arc<Bodies>, physics: &Physics) -> Laws {
    let (mut forces, mut operators) = (forces::select(bodies, physics), operators::select(bodies, physics));
    forces.push(Box::new(Drag));
    operators.push(Box::new(Ageing));
    Laws { forces: ForceSum::new(bodies, forces), operators, levels: None }
}

/// Bodies that come with ages, and with none of the other columns.
fn start(settings: &SimulationSettings) -> Simulation {
    let ages = Columns::from_iter([(&AGE, Values::Scalars((0..301).map(f64::from).collect()))]);
    let (gpu, physics) = (gpu(), Physics::from(settings));
    let system = System::under(with_drag_and_ageing, Some(&gpu), Arc::new(medley(301)), Arc::new(ages), &physics);
    Simulation { system: system.block_on().unwrap() }
}

fn ages(system: &System) -> Vec<f64> {
    let Some(Values::Scalars(ages)) = system.columns().block_on().unwrap().get(&AGE).cloned() else { panic!() };
    ages
}

#[test]
fn both_engines_add_the_force_and_run_the_operator() {
    let ends = every_engine().map(|engine| {
        let mut simulation = start(&SimulationSettings { softening: 0.1, theta: 0.05, ..engine });
        assert_eq!(simulation.notices(), [""; 0], "the guard must not blame the driver for the drag");
        simulation.step(5).unwrap();
        assert!((ages(&simulation.system)[7] - 7.05).abs() < 1e-5);
        assert_eq!(simulation.bodies().unwrap().population_of[..6], [0, 0, 0, 0, 0, 1]);
        let columns = simulation.system.columns().block_on().unwrap();
        assert_eq!(columns.get(&TURNS), Some(&Values::Integers(vec![5])));
        let Some(Values::Vectors(places)) = columns.get(&LAST_PLACE).cloned() else { panic!() };
        (simulation.bodies().unwrap().velocities, places, simulation.diagnostics().unwrap())
    });
    let (velocities, places, totals) = &ends[3];
    for (found_velocities, found_places, found) in &ends[..3] {
        let pairs = found_velocities.iter().zip(velocities).chain(found_places.iter().zip(places));
        assert!(pairs.into_iter().all(|(found, exact)| found.distance(*exact) < 1e-5 * exact.length().max(1.0)));
        assert!(
            found.virial_tensor.iter().zip(totals.virial_tensor).all(|(found, exact)| (found - exact).abs() < 1e-5)
        );
    }
    let mut free = super::start(&SimulationSettings { softening: 0.1, ..every_engine()[3].clone() });
    free.step(5).unwrap();
    let slowing = totals.kinetic_energy / free.diagnostics().unwrap().kinetic_energy;
    assert!((slowing - (-2.0 * DRAG_RATE * 0.05).exp()).abs() < 2e-3, "{slowing}");
}

#[test]
fn looking_and_restarting_keep_every_column_to_the_bit() {
    for settings in every_engine_and_integrator() {
        let (mut left_alone, mut watched) = (start(&settings), start(&settings));
        left_alone.step(4).unwrap();
        let saved = watched.at(0.025, |between| between.diagnostics().map(|_| bits(between))).unwrap();
        watched.step(2).unwrap();
        assert!(bits(&left_alone) == bits(&watched), "{settings:?}");

        // Once into the same engine, and once into a new one.
        let checkpoint = Checkpoint::from_bytes(&saved).unwrap();
        for mut restarted in [watched, start(&SimulationSettings { softening: 0.3, ..settings.clone() })] {
            restarted.restore(&checkpoint).unwrap();
            restarted.step(2).unwrap();
            assert!(bits(&left_alone) == bits(&restarted), "{settings:?}");
        }
    }
}

#[test]
fn columns_outlive_a_throw_and_a_change_of_precision() {
    let mut simulation = start(&SimulationSettings::default());
    simulation.step(2).unwrap();
    simulation.configure(&SimulationSettings { precision: Precision::Double, ..Default::default() }).unwrap();
    let mut joined = simulation.system;
    joined.join(&binary(1.0)).block_on().unwrap();
    joined.step(1).block_on().unwrap();
    let ages = ages(&joined);
    assert!((ages[300] - 300.03).abs() < 1e-3 && ages[301..] == [0.01; 2], "{:?}", &ages[300..]);
    assert_eq!(joined.bodies().block_on().unwrap().population_of[..4], [0, 0, 0, 1]);
}

#[test]
fn a_checkpoint_that_lacks_a_column_is_refused_by_name() {
    for settings in every_engine() {
        let refusal = start(&settings).restore(&super::start(&settings).checkpoint().unwrap()).unwrap_err();
        assert!(refusal.to_string().contains("no `age`"), "{refusal}");
    }
}
