//! From a model to its bodies.

use std::f64::consts::SQRT_2;

use glam::DVec3;
use rayon::prelude::*;

use super::disc::{DiscField, DiscShape};
use super::eddington::Speeds;
use super::field::{Grid, Pull, Source, invert};
use super::model::{Component, Model, Shape};
use super::profile::Profile;
use super::random::{Random, Stream};
use super::{apportion, rigid, sphere};
use crate::bodies::{Bodies, Population, PopulationKind};
use crate::settings::{SettingError, SimulationSettings};

/// What a model needs to know of its scene.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub seed: u64,
    /// The model's place in the scene, which gives it random numbers of its own.
    pub index: usize,
    pub settings: &'a SimulationSettings,
    /// Whether every population takes the simulation's softening.
    pub uniform_softening: bool,
}

/// A position and a velocity.
pub(super) type Phase = (DVec3, DVec3);

/// The bodies of one component, waiting for their positions and velocities.
pub(super) struct Batch<'a> {
    pub positions: &'a mut [DVec3],
    pub velocities: &'a mut [DVec3],
    pub stream: Stream,
}

impl Batch<'_> {
    /// Bodies to a generator. It is even, so that a pair of bodies never straddles two blocks.
    const BLOCK: usize = 4096;

    pub fn len(&self) -> usize {
        self.positions.len()
    }

    /// Fills the batch in parallel. `body` gets the body's index, and the position of the one before.
    pub fn fill(&mut self, body: impl Fn(usize, DVec3, &mut Random) -> Phase + Sync) {
        let blocks = self.positions.par_chunks_mut(Self::BLOCK).zip(self.velocities.par_chunks_mut(Self::BLOCK));
        blocks.enumerate().for_each(|(block, (positions, velocities))| {
            let mut random = self.stream.block(block as u64);
            let mut previous = DVec3::ZERO;
            for (offset, (position, velocity)) in positions.iter_mut().zip(velocities).enumerate() {
                (*position, *velocity) = body(block * Self::BLOCK + offset, previous, &mut random);
                previous = *position;
            }
        });
    }

    /// Takes out the drift and the offset that sampling leaves.
    pub fn recenter(&mut self) {
        for vectors in [&mut *self.positions, &mut *self.velocities] {
            let mean = vectors.iter().sum::<DVec3>() / vectors.len() as f64;
            vectors.iter_mut().for_each(|vector| *vector -= mean);
        }
    }
}

/// The gravity of a whole model.
struct Gravity {
    constant: f64,
    grid: Grid,
    /// Everything but a live disc.
    spherical: Vec<Source>,
    /// A live disc, its softening, and its average over spheres.
    disc: Option<(DiscShape, f64, Source)>,
}

impl Gravity {
    fn pull(&self, softening: f64) -> Pull<'_> {
        let sources: Vec<&Source> = self.spherical.iter().chain(self.disc.iter().map(|(.., disc)| disc)).collect();
        Pull::new(&self.grid, &sources, softening)
    }

    fn around_disc(&self, disc: &DiscShape, softening: f64) -> DiscField {
        let spheres = Pull::new(&self.grid, &self.spherical.iter().collect::<Vec<_>>(), softening);
        DiscField::new(disc, self.constant, &spheres, self.disc.as_ref().map(|(_, softening, _)| *softening))
    }
}

impl Model {
    /// Adds `count` bodies to `bodies`, in their units.
    pub fn draw(&self, count: usize, context: Context, bodies: &mut Bodies) -> Result<(), SettingError> {
        let first = bodies.len();
        let gravity = self.gravity(context, bodies);
        let mut disc_field = None;
        for (index, (component, count)) in self.components.iter().zip(apportion(count, &self.shares())).enumerate() {
            let population = self.population(component, context);
            let softening = context.settings.softening_of(&population);
            let is_tracer = self.restricted && !matches!(component.shape, Shape::Point);
            let mass = if is_tracer { 0.0 } else { component.mass };
            let stream = Stream { seed: context.seed, model: context.index as u64, component: index as u64 };
            let Some(mut batch) = add_batch(bodies, population, mass, count, stream) else { continue };
            match &component.shape {
                Shape::Sphere(profile) => draw_sphere(component, profile, &gravity.pull(softening), &mut batch)?,
                Shape::Uniform { radius, virial_ratio } => {
                    sphere::draw_uniform(*radius, virial_ratio * gravity.constant * mass / radius, &mut batch)
                }
                Shape::Disc(disc) => {
                    let field = disc_field.insert(gravity.around_disc(disc, softening));
                    let named = disc.draw(&component.key, field, &mut batch)?;
                    let start = bodies.len() - count;
                    bodies.names.extend(named.into_iter().map(|(offset, name)| (start + offset, name)));
                }
                Shape::Layer(layer) => disc_field.iter().for_each(|field| layer.draw(field, &mut batch)),
                Shape::Rings(rings) => {
                    rings.draw(&gravity.pull(softening), gravity.constant * mass, softening, &mut batch)
                }
                Shape::Cloud(cloud) => cloud.draw(&mut batch),
                // With nothing but tracers around it, the point is the galaxy, and bears its name.
                Shape::Point if component.mass == self.mass() => {
                    bodies.names.insert(bodies.masses.len() - 1, self.name.clone());
                }
                Shape::Point => {}
            }
        }
        for index in first..bodies.len() {
            bodies.positions[index] = self.position + self.orientation * bodies.positions[index];
            bodies.velocities[index] = self.velocity + self.orientation * bodies.velocities[index];
        }
        Ok(())
    }

    fn population(&self, component: &Component, context: Context) -> Population {
        let own = component.softening.filter(|_| !context.uniform_softening);
        let (kind, softening) = match component.shape {
            Shape::Point if self.restricted => (PopulationKind::Rigid, own.or(Some(context.settings.softening))),
            _ => (component.kind, own),
        };
        Population { name: component.name.clone(), kind, galaxy: Some(self.name.clone()), softening }
    }

    /// Finds the model's gravity. In the restricted mode, this adds the rigid bodies that exert it.
    fn gravity(&self, context: Context, bodies: &mut Bodies) -> Gravity {
        let constant = bodies.units.gravity();
        let extents = self.components.iter().filter_map(Component::extent);
        let (smallest, largest) = extents.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((1.0, 2.0));
        let grid = Grid::spanning(1e-3 * smallest, largest);
        let (mut spherical, mut live_disc) = (Vec::new(), None);
        let mut rigid_mass = vec![0.0; grid.radii.len()];
        for component in &self.components {
            let softening = context.settings.softening_of(&self.population(component, context));
            let enclosed = match &component.shape {
                Shape::Sphere(profile) => grid.enclosed(|radius| profile.density(radius)),
                Shape::Disc(disc) => grid.radii.iter().map(|&radius| disc.fraction_within(radius)).collect(),
                Shape::Point => {
                    spherical.push(Source::point(constant * component.mass, softening));
                    continue;
                }
                _ => continue,
            };
            let source = Source::extended(&grid, constant * component.mass, &enclosed, softening);
            match &component.shape {
                _ if self.restricted => rigid_mass.iter_mut().zip(enclosed).for_each(|(m, f)| *m += component.mass * f),
                Shape::Disc(disc) => live_disc = Some((disc.clone(), softening, source)),
                _ => spherical.push(source),
            }
        }
        if self.restricted {
            for (index, (scale, mass)) in rigid::fit(&grid, &rigid_mass, smallest).into_iter().enumerate() {
                // Against an unsoftened tracer, the mean of the two ε² is then the scale squared.
                let softening = SQRT_2 * scale;
                let population = bodies.add_population(Population {
                    name: format!("{} potential {}", self.name, index + 1),
                    kind: PopulationKind::Rigid,
                    galaxy: Some(self.name.clone()),
                    softening: Some(softening),
                });
                bodies.push(mass, DVec3::ZERO, DVec3::ZERO, population);
                spherical.push(Source::point(constant * mass, softening));
            }
        }
        Gravity { constant, grid, spherical, disc: live_disc }
    }
}

/// Adds a population of `count` bodies at rest at the origin, if that is any.
fn add_batch(
    bodies: &mut Bodies,
    population: Population,
    mass: f64,
    count: usize,
    stream: Stream,
) -> Option<Batch<'_>> {
    if count == 0 {
        return None;
    }
    let (start, end) = (bodies.len(), bodies.len() + count);
    let population = bodies.add_population(population);
    bodies.population_of.resize(end, population);
    bodies.masses.resize(end, mass / count as f64);
    bodies.positions.resize(end, DVec3::ZERO);
    bodies.velocities.resize(end, DVec3::ZERO);
    Some(Batch { positions: &mut bodies.positions[start..], velocities: &mut bodies.velocities[start..], stream })
}

fn draw_sphere(component: &Component, profile: &Profile, pull: &Pull, batch: &mut Batch) -> Result<(), SettingError> {
    let density = |radius| profile.density(radius);
    let enclosed = pull.grid.enclosed(density);
    let speeds = Speeds::new(pull, density, &enclosed).ok_or_else(|| {
        SettingError::new(
            &component.key,
            "has no equilibrium: no isotropic velocities hold this density still in the model's potential. \
             A core cannot sit around a much denser mass, so choose a cusp (`model = \"hernquist\"`), a smaller \
             `scale_radius`, a lighter centre, or a softening nearer the model's size",
        )
    })?;
    sphere::draw_shells(batch, |[inside, slower], random| {
        let place = invert(&enclosed, inside);
        (pull.grid.radius_at(place), speeds.draw(place, slower, random))
    });
    Ok(())
}
