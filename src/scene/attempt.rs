//! Fitting an encounter by hand: a restricted model, seen at a time after its pericentre.

use rand::{RngExt, SeedableRng};

use super::{Scene, SceneError};
use crate::settings::{Mystery, SettingError, Unknown};
use crate::units::significant;

/// An encounter's settings, and the time after its first pericentre at which it is shown.
#[derive(Clone, Debug, PartialEq)]
pub struct Attempt {
    pub scene: Scene,
    pub after: f64,
}

impl Attempt {
    /// With rigid galaxies and `count` bodies, and nothing else that would slow it.
    pub fn restricted(&self, count: usize) -> Scene {
        let mut scene = Scene { compare: None, events: Vec::new(), bodies: Some(count), ..self.scene.clone() };
        scene.change_gas(|scene| scene.restricted = true);
        scene
    }

    fn slot(&mut self, unknown: Unknown) -> Option<&mut f64> {
        let (encounter, [first, second]) = (self.scene.encounter.as_mut()?, self.scene.galaxies.first_chunk_mut()?);
        Some(match unknown {
            Unknown::Time => &mut self.after,
            Unknown::Pericenter => &mut encounter.pericenter,
            Unknown::MassRatio => encounter.mass_ratio.get_or_insert(1.0),
            Unknown::Inclination => first.inclination.get_or_insert(0.0),
            Unknown::Argument => first.argument.get_or_insert(0.0),
            Unknown::SecondInclination => second.inclination.get_or_insert(0.0),
        })
    }

    pub fn get(&self, unknown: Unknown) -> f64 {
        self.clone().slot(unknown).map_or(0.0, |value| *value)
    }

    pub fn set(&mut self, unknown: Unknown, value: f64) {
        self.slot(unknown).into_iter().for_each(|slot| *slot = value);
    }

    /// The settings that a mystery of `scene` hides. Lessons are handed out by their seeds, so this must never change.
    pub fn hidden(scene: &Scene, mystery: &Mystery) -> Self {
        let mut attempt = Self { scene: scene.clone(), after: mystery.after };
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(mystery.seed.into());
        for &unknown in &mystery.unknowns {
            let (usual, share) = (attempt.get(unknown), f64::from(random.random::<u32>()) / f64::from(u32::MAX));
            let value = match unknown {
                Unknown::Time => usual * (1.25 + 1.25 * share),
                Unknown::Pericenter => usual * (1.2 + 0.5 * share),
                Unknown::MassRatio => usual * (1.5 + 2.5 * share),
                Unknown::Inclination | Unknown::SecondInclination => 25.0 + 55.0 * share,
                Unknown::Argument => 160.0 * share - 80.0,
            };
            attempt.set(unknown, significant(value, 2).parse().unwrap_or(value));
        }
        attempt
    }
}

impl Scene {
    /// Refuses a mystery that could not be drawn.
    pub(super) fn check_mysteries(&self) -> Result<(), SceneError> {
        for (page, number) in self.lesson.iter().flat_map(|lesson| &lesson.pages).zip(1..) {
            let Some(mystery) = &page.mystery else { continue };
            let refusal =
                |problem: String| self.locate(SettingError::new(format!("lesson.pages.{number}.mystery"), problem));
            if self.encounter.is_none() || self.galaxies.len() != 2 || self.camera.width.is_none() {
                return Err(refusal("needs a scene with an [encounter] of two galaxies, and a `camera.width`".into()));
            }
            Attempt::hidden(self, mystery)
                .scene
                .models()
                .map_err(|error| refusal(format!("draws settings that are refused: {error}")))?;
        }
        Ok(())
    }
}
