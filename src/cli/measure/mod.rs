//! `holmberg measure`: the plots and the log of a snapshot or a series, as it is. It takes no step.

mod outputs;
mod table;

use std::sync::Arc;

use pollster::FutureExt;

use super::destinations::Destinations;
use super::options::InputOptions;
use super::summary::{self, Summary};
use super::{Failure, console};
use crate::analysis::{AtomSample, Binding, Passages, Sample, Structure, separation};
use crate::domain::Domain;
use crate::gpu::Gpu;
use crate::scene::{Purpose, clear_softening};
use crate::settings::Precision;
use crate::simulation::{Diagnostics, System};
pub use outputs::{MeasureOptions, Measurements, PlotFile};
pub use table::failed_write;

/// The bound fractions come from about this many bodies, and are then good to a few parts in a thousand.
pub const MOST_WEIGHED: usize = 131_072;

#[derive(clap::Args)]
pub struct MeasureArgs {
    /// A particle file, a folder or pattern of snapshots, or a scene at its start
    input: String,
    #[command(flatten)]
    outputs: MeasureOptions,
    /// Print the last snapshot's measurements as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: InputOptions,
}

pub fn run(args: MeasureArgs) -> Result<(), Failure> {
    let scene = args.options.open(&args.input)?;
    args.outputs.claim(&mut Destinations::sparing(scene.input_files()))?;
    // Without a log or a plot of energies, a series of any size is measured without a GPU.
    let needs_forces = args.json || args.outputs.is_empty() || args.outputs.needs_forces();
    let needs_gpu = needs_forces && scene.simulation.precision == Precision::Single;
    let gpu = needs_gpu.then(|| Gpu::new(&args.options.gpu_options())).transpose()?;
    let (setup, playback) = (scene.build()?, scene.playback());
    let physics = setup.scene.physics();
    let count = playback.as_ref().map_or(1, |playback| playback.times().len());
    let mut measurements = args.outputs.open(&setup.bodies, false)?;
    let (mut passages, follows_passages) = (None, args.json && separation(&setup.bodies).is_some());
    let (progress, mut first) = (console::progress(count as u64, "snapshots"), None::<Diagnostics>);
    for number in 0..count {
        let is_last = number + 1 == count;
        let is_skipped = args.outputs.is_empty() && number > 0 && !is_last;
        if is_skipped && !follows_passages {
            continue;
        }
        let (mut bodies, mut columns) = match &playback {
            Some(playback) => playback.snapshot(number).map(|(bodies, own)| (Arc::new(bodies), Arc::new(own)))?,
            None => (setup.bodies.clone(), setup.columns.clone()),
        };
        let mut domain = Domain::of(&columns);
        if let Some(first) = Domain::of(&setup.columns) {
            let own = Domain { periodic: first.periodic, ..domain.unwrap_or(first) };
            domain.insert(own).store(Arc::make_mut(&mut columns));
            // A potential gives its own masses.
            if bodies.len() == setup.bodies.len() {
                Arc::make_mut(&mut bodies).masses.clone_from(&setup.bodies.masses);
            }
        }
        if scene.uniform_softening && playback.is_some() {
            clear_softening(Arc::make_mut(&mut bodies));
        }
        let binding = Binding::of(&bodies, &physics.settings, MOST_WEIGHED);
        let passages = passages.get_or_insert_with(|| Passages::new(binding.merger_scale));
        passages.add(bodies.time, separation(&bodies));
        if is_skipped {
            continue;
        }
        let system = needs_forces
            .then(|| System::new(gpu.as_ref(), bodies.clone(), columns, &physics).block_on())
            .transpose()?;
        if number == 0 {
            let purpose = system.as_ref().map_or(Purpose::Untouched, |system| Purpose::Measured(system.solver()));
            progress.suspend(|| console::notices(setup.notices_for(purpose, playback.is_some())));
            if needs_forces && scene.unit_labels().cosmology.is_some() {
                console::notices(["the energies are those of the comoving numbers, taken as an isolated system"]);
            }
            measurements.tables().try_for_each(|table| table.begin(|_| false))?;
        }
        let diagnostics = system.as_ref().map(|system| summary::finite_diagnostics(system).block_on()).transpose()?;
        let diagnostics = diagnostics.map(|now| now.since(first.get_or_insert(now), bodies.total_mass(), &physics));
        let sample =
            diagnostics.map_or_else(|| Sample::without_forces(&bodies), |now| Sample::new(&now, Some(&bodies)));
        let atoms = diagnostics.zip(Domain::of(&setup.columns).zip(domain)).and_then(|(now, boxes)| {
            // Dumps with wrapped positions, or with other atoms than the first, do not tell how far each has gone.
            AtomSample::new(&now, scene.units, boxes.into(), &[], &[])
        });
        measurements.add(&Sample { binding, atoms, ..sample })?;
        progress.inc(1);
        if is_last {
            progress.finish_and_clear();
            measurements.finish(&bodies, domain, &scene)?;
            let Some(diagnostics) = diagnostics else { return Ok(()) };
            let structure = sample.structure.unwrap_or_else(|| Structure::of(&bodies));
            let summary = Summary::new(diagnostics, structure, &bodies, binding, passages.clone());
            return Summary { snapshots: Some(count), ..summary }.print(args.json, &scene);
        }
    }
    Ok(())
}
