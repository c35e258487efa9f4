//! From a model to its bodies.

use std::f64::consts::SQRT_2;

use glam::DVec3;

use super::model::{Component, Model, Shape};
use super::radial::{Grid, RadialForce, Shells, invert};
use super::random::ComponentSeed;
use super::rows::Rows;
use super::shapes::disc::{DiscField, DiscShape, GasDiscShape};
use super::shapes::eddington::SpeedDistribution;
use super::shapes::profile::Profile;
use super::shapes::sphere;
use super::shares::apportion;
use super::{recent, rigid};
use crate::bodies::{Bodies, Population, PopulationKind};
use crate::gas::GasLaw;
use crate::settings::{SettingError, SimulationSettings};

/// What a model needs to know of its scene.
#[derive(Clone, Copy)]
pub(crate) struct DrawOptions<'a> {
    pub seed: u64,
    /// The model's place in the scene, which gives it random numbers of its own.
    pub index: usize,
    pub settings: &'a SimulationSettings,
    /// Whether every population takes the simulation's softening.
    pub uniform_softening: bool,
    pub gas: GasLaw,
}

/// All of a model's mass, as the source of its gravity.
struct MassModel {
    /// Newton's constant.
    gravity: f64,
    grid: Grid,
    /// Everything but live discs.
    spherical: Vec<Shells>,
    /// The live discs of stars and gas, each with its softening and its average over spheres.
    discs: Vec<(DiscShape, f64, Shells)>,
}

impl MassModel {
    fn radial_force(&self, softening: f64) -> RadialForce<'_> {
        let sources: Vec<&Shells> = self.spherical.iter().chain(self.discs.iter().map(|(.., disc)| disc)).collect();
        RadialForce::new(&self.grid, &sources, softening)
    }

    fn around_disc(&self, disc: &DiscShape, softening: f64) -> DiscField {
        let spheres = RadialForce::new(&self.grid, &self.spherical.iter().collect::<Vec<_>>(), softening);
        let sources = Vec::from_iter(self.discs.iter().map(|(source, softening, _)| (source, *softening)));
        DiscField::new(disc, self.gravity, &spheres, &sources)
    }
}

impl Model {
    /// Whether it is of the kind that an encounter is fitted with by hand.
    pub fn follows_sliders(&self, count: usize) -> bool {
        self.restricted && count <= recent::MOST_BODIES
    }

    /// Adds `count` bodies to `bodies`, in their units.
    pub fn draw(&self, count: usize, options: DrawOptions, bodies: &mut Bodies) -> Result<(), SettingError> {
        let first = bodies.len();
        match self.follows_sliders(count) {
            true => bodies.append(recent::drawn(self, count, options, bodies.units, |alone| {
                self.draw_at_rest(count, options, alone)
            })?),
            false => self.draw_at_rest(count, options, bodies)?,
        }
        for index in first..bodies.len() {
            bodies.positions[index] = self.position + self.orientation * bodies.positions[index];
            bodies.velocities[index] = self.velocity + self.orientation * bodies.velocities[index];
        }
        Ok(())
    }

    /// The same at the origin, and in its own axes.
    fn draw_at_rest(&self, count: usize, options: DrawOptions, bodies: &mut Bodies) -> Result<(), SettingError> {
        let masses = self.mass_model(options, bodies);
        let mut disc_field = None;
        for (index, (component, count)) in self.components.iter().zip(apportion(count, &self.shares())).enumerate() {
            let population = self.population(component, options);
            let softening = options.settings.softening_of(&population);
            let is_tracer = self.restricted && !matches!(component.shape, Shape::Point);
            let mass = if is_tracer { 0.0 } else { component.mass };
            let seed = ComponentSeed { seed: options.seed, model: options.index as u64, component: index as u64 };
            let Some(mut rows) = add_rows(bodies, population, mass, count, seed) else { continue };
            match &component.shape {
                Shape::Sphere(profile) => draw_sphere(component, profile, &masses.radial_force(softening), &mut rows)?,
                Shape::Uniform { radius, virial_ratio } => {
                    sphere::draw_uniform(*radius, virial_ratio * masses.gravity * mass / radius, &mut rows)
                }
                Shape::Disc(disc) => {
                    let field = disc_field.insert(masses.around_disc(disc, softening));
                    let named = disc.draw(&component.key, field, &mut rows)?;
                    let start = bodies.len() - count;
                    bodies.names.extend(named.into_iter().map(|(offset, name)| (start + offset, name)));
                }
                Shape::Layer(layer) => disc_field.iter().for_each(|field| layer.draw(field, &mut rows)),
                Shape::GasDisc(gas) => disc_field.iter().for_each(|field| gas.draw(field, &options.gas, &mut rows)),
                Shape::GasCloud(cloud) => cloud.draw(&mut rows),
                Shape::Rings(rings) => {
                    rings.draw(&masses.radial_force(softening), masses.gravity * mass, softening, &mut rows)
                }
                Shape::Cloud(cloud) => cloud.draw(&mut rows),
                // With nothing but tracers around it, the point is the galaxy, and bears its name.
                Shape::Point if component.mass == self.mass() => {
                    bodies.names.insert(bodies.masses.len() - 1, self.name.clone());
                }
                Shape::Point => {}
            }
        }
        Ok(())
    }

    /// Sets the internal energies of its gas, which `draw` has added to `bodies`.
    pub fn heat_gas(&self, law: &GasLaw, bodies: &Bodies, energies: &mut [f64]) {
        for component in self.components.iter().filter(|component| component.kind == PopulationKind::Gas) {
            let is_own = |it: &Population| it.name == component.name && it.galaxy.as_ref() == Some(&self.name);
            let Some(own) = bodies.populations.iter().rposition(is_own) else { continue };
            let rows = Vec::from_iter((0..bodies.len()).filter(|&row| usize::from(bodies.population_of[row]) == own));
            let values = match &component.shape {
                Shape::GasCloud(cloud) => {
                    let distances = rows.iter().map(|&row| bodies.positions[row].distance(self.position));
                    cloud.energies(component.mass, &Vec::from_iter(distances))
                }
                _ => vec![law.first_energy().unwrap_or(0.0); rows.len()],
            };
            rows.into_iter().zip(values).for_each(|(row, value)| energies[row] = value);
        }
    }

    fn population(&self, component: &Component, options: DrawOptions) -> Population {
        let own = component.softening.filter(|_| !options.uniform_softening);
        let (kind, softening) = match component.shape {
            Shape::Point if self.restricted => (PopulationKind::Rigid, own.or(Some(options.settings.softening))),
            _ => (component.kind, own),
        };
        Population { name: component.name.clone(), kind, galaxy: Some(self.name.clone()), softening }
    }

    /// Finds the model's gravity. In the restricted mode, this adds the rigid bodies that exert it.
    fn mass_model(&self, options: DrawOptions, bodies: &mut Bodies) -> MassModel {
        let gravity = bodies.units.gravity();
        let extents = self.components.iter().filter_map(Component::extent);
        let (smallest, largest) = extents.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((1.0, 2.0));
        let grid = Grid::spanning(1e-3 * smallest, largest);
        let (mut spherical, mut discs) = (Vec::new(), Vec::new());
        let mut rigid_mass = vec![0.0; grid.radii.len()];
        for component in &self.components {
            let softening = options.settings.softening_of(&self.population(component, options));
            let enclosed = match &component.shape {
                Shape::Sphere(profile) => grid.enclosed(|radius| profile.density(radius)),
                Shape::Disc(disc) | Shape::GasDisc(GasDiscShape { source: disc, .. }) => {
                    grid.radii.iter().map(|&radius| disc.fraction_within(radius)).collect()
                }
                Shape::Point => {
                    spherical.push(Shells::point(gravity * component.mass, softening));
                    continue;
                }
                _ => continue,
            };
            let source = Shells::extended(&grid, gravity * component.mass, &enclosed, softening);
            match &component.shape {
                _ if self.restricted => rigid_mass.iter_mut().zip(enclosed).for_each(|(m, f)| *m += component.mass * f),
                Shape::Disc(disc) | Shape::GasDisc(GasDiscShape { source: disc, .. }) => {
                    discs.push((disc.clone(), softening, source))
                }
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
                spherical.push(Shells::point(gravity * mass, softening));
            }
        }
        MassModel { gravity, grid, spherical, discs }
    }
}

/// Adds a population of `count` bodies at rest at the origin, if that is any.
fn add_rows(
    bodies: &mut Bodies,
    population: Population,
    mass: f64,
    count: usize,
    seed: ComponentSeed,
) -> Option<Rows<'_>> {
    if count == 0 {
        return None;
    }
    let (start, end) = (bodies.len(), bodies.len() + count);
    let population = bodies.add_population(population);
    bodies.population_of.resize(end, population);
    bodies.masses.resize(end, mass / count as f64);
    bodies.positions.resize(end, DVec3::ZERO);
    bodies.velocities.resize(end, DVec3::ZERO);
    Some(Rows { positions: &mut bodies.positions[start..], velocities: &mut bodies.velocities[start..], seed })
}

fn draw_sphere(
    component: &Component,
    profile: &Profile,
    pull: &RadialForce,
    rows: &mut Rows,
) -> Result<(), SettingError> {
    let density = |radius| profile.density(radius);
    let enclosed = pull.grid.enclosed(density);
    let speeds = SpeedDistribution::new(pull, density, &enclosed).ok_or_else(|| {
        SettingError::new(
            &component.key,
            "has no equilibrium: no isotropic velocities hold this density still in the model's potential. \
             A core cannot sit around a much denser mass, so choose a cusp (`model = \"hernquist\"`), a smaller \
             `scale_radius`, a lighter centre, or a softening nearer the model's size",
        )
    })?;
    sphere::draw_shells(rows, |[inside, slower], random| {
        let place = invert(&enclosed, inside);
        (pull.grid.radius_at(place), speeds.draw(place, slower, random))
    });
    Ok(())
}
