//! The measurements behind the plots and read-outs. They never change a run, and never take much of its time.

use std::sync::Arc;

use web_time::Instant;

use super::run_bodies::RunBodies;
use super::throttle::Throttle;
use super::{Measured, Watched};
use crate::analysis::{AtomSample, Audit, Binding, Chart, Sample, Structure};
use crate::bodies::Bodies;
use crate::run::{Run, RunError};
use crate::settings::Physics;

const SAMPLES_IN_SPAN: f64 = 600.0;
/// Past this many, every other sample is dropped.
const MOST_SAMPLES: usize = 4000;
/// The pulls that the check on orbits may sum with each sample, which take a few milliseconds.
const AUDIT_WORK: u64 = 200_000;
const FORCE_SAMPLES: usize = 128;
/// More cells than this would hide the bodies.
const MOST_CELLS: usize = 1000;

/// Radii and centres from this many bodies are good to about one per cent, and take a few milliseconds. A page measures
/// on its only thread.
const MOST_MEASURED: usize = if cfg!(target_family = "wasm") { 8192 } else { 16_384 };

/// Fewer again give the bound fractions, which are then good to about one per cent too.
const MOST_WEIGHED: usize = 6000;

/// A sample of a large run, so that measuring it drops no frames.
async fn bodies_to_measure(run: &Run, all: &RunBodies) -> Result<Bodies, RunError> {
    // A sample would miss the few bodies that stand for whole galaxies.
    let has_cores = all.bodies.has_rigid_galaxies();
    if !has_cores && all.sources >= MOST_MEASURED {
        return run.bodies_sampled(MOST_MEASURED).await;
    }
    let bodies = run.bodies().await?;
    Ok(if cfg!(target_family = "wasm") { with_fewer_tracers(&bodies, MOST_MEASURED) } else { bodies })
}

/// Every body with mass or a name, and about `most` of the others.
fn with_fewer_tracers(bodies: &Bodies, most: usize) -> Bodies {
    let stride = bodies.len().div_ceil(most);
    let is_kept =
        |row: &usize| row.is_multiple_of(stride) || bodies.masses[*row] > 0.0 || bodies.names.contains_key(row);
    bodies.select(&Vec::from_iter((0..bodies.len()).filter(is_kept)))
}

pub(super) struct Instruments {
    measured: Measured,
    audit: Option<Audit>,
    spacing: f64,
    sampling: Throttle,
    watching: Throttle,
    /// The time of the state that was last sampled.
    sampled: Option<f64>,
    /// The time of the state that the watched measurements are of, and which they were.
    watched: Option<(f64, Watched)>,
}

impl Instruments {
    pub fn new(span: f64) -> Self {
        Self {
            measured: Measured::default(),
            audit: None,
            spacing: span / SAMPLES_IN_SPAN,
            sampling: Throttle::default(),
            watching: Throttle::default(),
            sampled: None,
            watched: None,
        }
    }

    /// The simulated time between samples, if there is wall time for one now.
    pub fn wanted_spacing(&self) -> Option<f64> {
        self.sampling.is_ready().then_some(self.spacing)
    }

    pub fn samples(&self) -> &[Sample] {
        &self.measured.samples
    }

    pub fn forget_after(&mut self, time: f64) {
        Arc::make_mut(&mut self.measured.samples).retain(|sample| sample.time <= time);
        (self.sampled, self.watched, self.audit) = (None, None, None);
    }

    /// Returns whether it took one.
    pub async fn sample_if_due(&mut self, run: &Run, all: &RunBodies, physics: &Physics) -> Result<bool, RunError> {
        let is_due = self.sampled.is_none_or(|last| (run.time() - last).abs() >= 0.999 * self.spacing);
        if is_due && self.sampling.is_ready() { self.sample(run, all, physics).await.map(|()| true) } else { Ok(false) }
    }

    async fn sample(&mut self, run: &Run, all: &RunBodies, physics: &Physics) -> Result<(), RunError> {
        let started = Instant::now();
        if let Some(system) = run.system().filter(|system| system.physics().atoms.is_some()) {
            let diagnostics = system.diagnostics().await?;
            self.measured.warning = Audit::new(system, &all.bodies).warnings(&diagnostics, &all.bodies).pop();
            self.insert(Sample {
                atoms: AtomSample::of(system, &diagnostics).await?,
                ..Sample::new(&diagnostics, None)
            });
        } else {
            self.sample_bodies(run, all, physics).await?;
        }
        self.sampled = Some(run.time());
        self.sampling.ran_since(started);
        Ok(())
    }

    async fn sample_bodies(&mut self, run: &Run, all: &RunBodies, physics: &Physics) -> Result<(), RunError> {
        let bodies = bodies_to_measure(run, all).await?;
        let binding = || Binding::of(&bodies, &physics.settings, MOST_WEIGHED);
        match run.system() {
            Some(system) => {
                self.audit.take_if(|audit| audit.physics != *system.physics());
                let on_the_cpu = || {
                    let audit = self.audit.get_or_insert_with(|| Audit::new(system, &bodies));
                    audit.follow(system, &bodies, AUDIT_WORK);
                    rayon::join(|| Structure::of(&bodies), binding)
                };
                let (diagnostics, (structure, binding)) = system.diagnostics_during(on_the_cpu).await?;
                self.measured.warning = self.audit.iter().flat_map(|it| it.warnings(&diagnostics, &all.bodies)).next();
                self.insert(Sample { structure: Some(structure), binding, ..Sample::new(&diagnostics, None) });
            }
            None => self.insert(Sample { binding: binding(), ..Sample::without_forces(&bodies) }),
        }
        Ok(())
    }

    /// Puts a sample in its place, so that a replay fills gaps and repeats nothing.
    pub fn insert(&mut self, sample: Sample) {
        let samples = Arc::make_mut(&mut self.measured.samples);
        let place = samples.partition_point(|earlier| earlier.time < sample.time);
        match samples.get_mut(place) {
            Some(same) if same.time == sample.time => *same = sample,
            _ => samples.insert(place, sample),
        }
        if samples.len() > MOST_SAMPLES {
            *samples = samples.iter().step_by(2).cloned().collect();
            self.spacing = self.spacing.max((samples[samples.len() - 1].time - samples[0].time) / samples.len() as f64);
        }
    }

    /// The latest measurements. For a run at rest they are of its present state.
    pub async fn read(
        &mut self,
        run: &Run,
        all: &RunBodies,
        physics: &Physics,
        watched: Watched,
        at_rest: bool,
    ) -> Result<Measured, RunError> {
        let now = run.time();
        if at_rest && self.sampled != Some(now) {
            self.sample(run, all, physics).await?;
        }
        if self.watched != Some((now, watched)) && (at_rest || self.watching.is_ready()) {
            let started = Instant::now();
            let Measured { force_error, tree_cells, profile, level_counts, .. } = &mut self.measured;
            (*force_error, *tree_cells, *profile, *level_counts) = Default::default();
            if let Some(system) = run.system().filter(|it| watched.force_error && it.physics().atoms.is_none()) {
                *force_error = Some(system.force_error(FORCE_SAMPLES).await?);
            }
            if let Some(system) = run.system().filter(|_| watched.tree_cells) {
                *tree_cells = Arc::new(system.tree_cells(MOST_CELLS).await?);
            }
            if let Some(system) = run.system().filter(|_| watched.step_levels) {
                *level_counts = system.level_counts().await?;
            }
            if let Some(domain) = run.domain().filter(|_| watched.profile) {
                *profile = Some(Arc::new(Chart::radial_distribution(&run.bodies().await?, &domain)));
            } else if watched.profile {
                let bodies = bodies_to_measure(run, all).await?;
                *profile = Some(Arc::new(Chart::plain_rotation_curve(&bodies, physics)));
            }
            self.watched = Some((now, watched));
            self.watching.ran_since(started);
        }
        Ok(self.measured.clone())
    }
}

#[test]
fn a_page_measures_a_restricted_run_nearly_as_the_desktop_does() {
    let all = crate::scene::open("toomre-prograde", &Default::default()).unwrap().build().unwrap().bodies;
    let few = with_fewer_tracers(&all, 8192);
    assert!(few.len() < 8300 && few.total_mass() == all.total_mass());
    let radius = |bodies| {
        Chart::history(crate::settings::Plot::LagrangianRadii, &[Sample::without_forces(bodies)], &[]).curves[1].points
            [0][1]
    };
    assert!((radius(&few) / radius(&all) - 1.0).abs() < 0.01);
}
