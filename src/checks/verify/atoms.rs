//! Atoms' lists, forces, virials and steps against double precision.

use std::sync::Arc;

use glam::{DMat3, DVec3};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Trial, Trouble, worst};
use crate::atoms::{Driving, reference};
use crate::bodies::{Bodies, Population};
use crate::columns::{Columns, ENERGY, FORCE, VIRIAL_PRODUCTS, VIRIAL_SQUARES, Values};
use crate::domain::Domain;
use crate::gpu::Gpu;
use crate::interatomic::{self, Interatomic, Law};
use crate::models::{Crystal, Lattice, Shape};
use crate::settings::{AtomSettings, Barostat, Loaded, Physics, SimulationSettings, Thermostat};
use crate::simulation::{SimulationError, System};
use crate::units::Units;

/// A warm, shaken crystal of two types of atom in a sheared box.
#[derive(Clone)]
pub(crate) struct Sample {
    pub bodies: Bodies,
    pub domain: Domain,
    pub interatomic: Arc<Interatomic>,
    pub physics: Physics,
}

/// Copper, and a made-up element that gives it less density than it gets, so that mixing the two up shows.
fn alloy() -> Law {
    let mut eam = interatomic::copper().select(&[0, 0]);
    let weaker = &mut eam.elements[1].densities[0];
    weaker.cubics = weaker.cubics.iter().map(|cubic| cubic.map(|term| 0.8 * term)).collect();
    Law::Eam(eam)
}

impl Sample {
    pub fn new(is_metal: bool, cells: [u32; 3], periodic: [bool; 3], seed: u64) -> Self {
        let (law, units, constant, temperature, mass, dt) = match is_metal {
            true => (alloy(), Units::METAL, 3.65, 900.0, 63.5, 0.002),
            false => (Law::LennardJones { epsilon: 1.0, sigma: 1.0, cutoff: 2.5 }, Units::LJ, 1.68, 1.0, 1.0, 0.004),
        };
        let lattice = Lattice {
            crystal: Crystal::Fcc,
            constant,
            cells,
            shape: Shape::Block,
            vacuum: DVec3::ZERO,
            temperature,
            recoil: 0.0,
        };
        let ((mut bodies, domain), mut random) =
            ((lattice.draw(None, units, "a", mass, seed), lattice.domain(None)), ChaCha8Rng::seed_from_u64(seed));
        let other = bodies.add_population(Population::new("b", Default::default()));
        let shear = DMat3::from_cols_array(&[1.0, 0.0, 0.0, 0.08, 1.0, 0.0, -0.05, 0.06, 1.0]);
        for row in 0..bodies.len() {
            bodies.positions[row] =
                shear * bodies.positions[row] + 0.06 * constant * (DVec3::from(random.random::<[f64; 3]>()) - 0.5);
            if random.random_bool(0.3) {
                (bodies.population_of[row], bodies.masses[row]) = (other, 0.7 * mass);
            }
        }
        let interatomic = Arc::new(Interatomic { law, element_of: vec![0, usize::from(is_metal)] });
        let atoms = AtomSettings { loaded: Loaded(Some(interatomic.clone())), ..AtomSettings::default() };
        let mut physics = Physics { atoms: Some(atoms), seed: Some(seed), ..Physics::default() };
        physics.settings.dt = dt;
        Self {
            bodies,
            domain: Domain { origin: shear * domain.origin, edges: shear * domain.edges, periodic },
            interatomic,
            physics,
        }
    }

    pub fn with(mut self, change: impl Fn(&mut SimulationSettings)) -> Self {
        change(&mut self.physics.settings);
        self
    }

    /// With a thermostat, a barostat, and a strain along z.
    pub fn driven(self, barostat: Barostat) -> Self {
        self.with(|it| {
            (it.thermostat, it.temperature, it.thermostat_time) = (Thermostat::Langevin, Some(600.0), 0.2);
            (it.barostat, it.pressure, it.barostat_time, it.strain_rate[2]) = (barostat, 2e4, 0.5, 0.05);
        })
    }

    pub async fn start(&self, gpu: &Gpu) -> Result<System, SimulationError> {
        let mut columns = Columns::default();
        self.domain.store(&mut columns);
        System::new(Some(gpu), Arc::new(self.bodies.clone()), Arc::new(columns), &self.physics).await
    }

    /// The worst error of any force, energy or virial of `system` now, each over the largest of its kind.
    pub async fn tally_error(&self, system: &System) -> Result<f64, Trouble> {
        let domain = Domain::of(&system.columns().await?).ok_or("there is no box")?;
        let (exact, found) =
            (reference::exact(&system.bodies().await?, &domain, &self.interatomic), system.force_columns().await?);
        let error = |column, of: fn(&reference::ExactAtom) -> DVec3| {
            let at = |row: usize| match found.get(column) {
                Some(Values::Vectors(values)) => values[row],
                Some(Values::Scalars(values)) => DVec3::splat(values[row]),
                _ => DVec3::NAN,
            };
            worst((0..exact.len()).map(|row| at(row).distance(of(&exact[row]))))
                / worst(exact.iter().map(|it| of(it).length()))
        };
        Ok(worst([
            error(&FORCE, |atom| atom.force),
            error(&ENERGY, |atom| DVec3::splat(atom.energy)),
            error(&VIRIAL_SQUARES, |atom| DVec3::from_slice(&atom.virial)),
            error(&VIRIAL_PRODUCTS, |atom| DVec3::from_slice(&atom.virial[3..])),
        ]))
    }

    /// The worst error of a position after some steps, and of the pressure over its largest part, and the energy's.
    async fn step_error(mut self, gpu: &Gpu, steps: u64) -> Result<f64, Trouble> {
        let mut system = self.start(gpu).await?;
        system.step(steps).await?;
        let settings = self.physics.settings.clone();
        let driving = Driving {
            settings,
            units: self.bodies.units,
            periodic: self.domain.periodic,
            seed: self.physics.seed.unwrap_or(0),
        };
        reference::step(
            &mut self.bodies,
            &mut self.domain,
            &self.interatomic,
            &driving,
            self.physics.settings.dt,
            steps,
        );
        let exact = reference::pressure(
            &self.bodies,
            &self.domain,
            &reference::exact(&self.bodies, &self.domain, &self.interatomic),
        );
        let (found, end) = (system.bodies().await?, system.diagnostics().await?);
        let of_pressure =
            end.pressure.ok_or("there is no pressure")?.into_iter().zip(exact).map(|(found, exact)| found - exact);
        let of_places = found.positions.iter().zip(&self.bodies.positions).map(|(found, exact)| found.distance(*exact));
        Ok(worst([worst(of_places), worst(of_pressure) / worst(exact), end.energy_error]))
    }
}

pub(super) fn trials(gpu: &Gpu) -> Vec<Trial> {
    let of_forces = |name: &str, is_metal, cells, periodic| {
        let gpu = gpu.clone();
        Trial::new(name, 1e-4, async move || {
            let sample = Sample::new(is_metal, cells, periodic, 1);
            let mut system = sample.start(&gpu).await?;
            // Long enough for the lists to have been made again.
            system.step(60).await?;
            sample.tally_error(&system).await
        })
    };
    let of_steps = |name: &str, barostat: Option<Barostat>| {
        let gpu = gpu.clone();
        Trial::new(name, 1e-3, async move || {
            let sample = Sample::new(true, [2, 2, 3], [true; 3], 2);
            barostat.into_iter().fold(sample, Sample::driven).step_error(&gpu, 45).await
        })
    };
    vec![
        of_forces("Lennard-Jones atoms", false, [4, 5, 6], [true; 3]),
        of_forces("embedded atoms, narrow and open", true, [1, 6, 3], [true, true, false]),
        of_steps("atoms' steps", None),
        of_steps("thermostat, barostat and strain", Some(Barostat::Anisotropic)),
        of_steps("isotropic barostat", Some(Barostat::Isotropic)),
    ]
}
