//! What the encounter designer needs: a scene to start from, its predicted orbit, and things to throw.

use super::{Projectile, Scene, SceneError};
use crate::bodies::Bodies;
use crate::models::{BlackHole, Encounter, EncounterPlan, Galaxy, Preset};
use crate::settings::GasModel;
use crate::units::{Dimension, Units};

impl Scene {
    /// Two equal spirals about to pass, for a designer to start from.
    pub(crate) fn designer() -> Scene {
        let galaxy = |name: &str, inclination| Galaxy {
            name: Some(name.into()),
            preset: Some(Preset::Spiral),
            inclination: Some(inclination),
            argument: Some(0.0),
            ..Galaxy::default()
        };
        let mut scene = Scene {
            title: "My encounter".into(),
            units: Units::GALACTIC,
            bodies: Some(200_000),
            time_per_second: Some(60.0),
            encounter: Some(Encounter { mass_ratio: Some(1.0), pericenter: 12.0, eccentricity: 1.0, separation: None }),
            galaxies: vec![galaxy("A", 0.0), galaxy("B", 60.0)],
            ..Scene::default()
        };
        (scene.simulation.softening, scene.simulation.dt) = (0.25, 0.5);
        scene
    }

    /// Sets the share of a galaxy's disc that is gas. The scene's gas is on for as long as any galaxy has some.
    pub(crate) fn set_gas_fraction(&mut self, galaxy: usize, fraction: f64) {
        self.change_gas(|scene| {
            scene.galaxies[galaxy].gas.get_or_insert_default().fraction = Some(fraction);
            let has_gas = scene.galaxies.iter().any(|galaxy| galaxy.gas_fraction() > 0.0);
            if has_gas != scene.gas.is_on() {
                scene.gas.model = if has_gas { GasModel::Interstellar } else { GasModel::None };
            }
        });
    }

    /// The encounter as it would go between point masses, if the scene has one. It makes no bodies.
    pub(crate) fn encounter_plan(&self) -> Result<Option<EncounterPlan>, SceneError> {
        Ok(self.models()?.1)
    }

    /// The bodies of a throw, of which a galaxy has `count`.
    pub(super) fn projectile(&self, throw: &Projectile, count: usize) -> Result<Bodies, SceneError> {
        let Projectile { preset, mass, position, velocity, .. } = *throw;
        // A preset needs a physical scale, so a scene without one is lent that of a large spiral.
        let units = match self.units.unit(Dimension::Mass) {
            Some(_) => self.units,
            None => "3.5e11 Msun,25 kpc,km/s".parse().unwrap_or(self.units).with_gravity(self.units.gravity()),
        };
        let galaxy = Galaxy {
            name: Some(preset.map_or("Thrown mass".into(), |preset| format!("Thrown {preset}"))),
            preset,
            mass: Some(mass),
            black_hole: preset.is_none().then_some(BlackHole { mass: Some(mass), softening: None }),
            position: Some(position),
            velocity: Some(velocity),
            ..Galaxy::default()
        };
        let mut alone =
            Scene { units, seed: self.seed ^ position.x.to_bits() >> 1, galaxies: vec![galaxy], ..Scene::default() };
        (alone.restricted, alone.simulation) = (self.restricted, throw.made_for.applied_to(&self.simulation));
        alone.bodies = alone.body_range().map(|range| count.max(*range.start()));
        Ok(Bodies { units: self.units, ..Bodies::clone(&alone.build()?.bodies) })
    }
}
