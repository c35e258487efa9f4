//! Initial conditions: spheres, disc galaxies and clouds, the orbits that bring them together, and crystals.
//!
//! A recipe ([`Galaxy`], [`Sphere`], [`Cloud`]) is what a scene file says. It resolves into a
//! [`Model`], a checked list of components, which is cheap enough for a slider. Drawing a model's
//! bodies finds the softened potential of all its components, and gives each the velocities that
//! hold it still there.
//!
//! `recipes` make a `model` out of `shapes`, and `draw` turns that into bodies. No file uses one that uses it.

mod checked;
mod draw;
mod lattice;
mod model;
mod radial;
mod random;
mod recent;
mod recipes;
mod rigid;
mod rows;
mod shapes;
mod shares;
#[cfg(test)]
mod tests;

pub(crate) use draw::DrawOptions;
pub(crate) use lattice::{Crystal, Lattice, Shape};
pub(crate) use model::Model;
pub(crate) use recipes::Mode;
pub use recipes::{BlackHole, Cloud, Encounter, EncounterPlan, Galaxy, GalaxyPlan, Preset, Sphere};
pub(crate) use shares::{Share, apportion};
#[cfg(test)]
pub(crate) use tests::plummer;
