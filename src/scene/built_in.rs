//! The scenes and lessons that are embedded in the program.
//!
//! To add one, write its file in scenes/ or scenes/lessons/ and name it below.

use super::document::Document;
use super::{Overrides, Scene, SceneError, open};
use crate::files::Files;

/// An embedded scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BuiltIn {
    /// What the command line calls it.
    pub name: &'static str,
    /// Its file, comments and all.
    pub text: &'static str,
}

macro_rules! embed {
    ($folder:literal, $prefix:literal: $($name:literal),* $(,)?) => {
        &[$(BuiltIn { name: concat!($prefix, $name), text: include_str!(concat!("../../", $folder, "/", $name, ".toml")) }),*]
    };
}

/// The scenes, in the order of the gallery.
pub const SCENES: &[BuiltIn] = embed!("scenes", "":
    "antennae",
    "mice",
    "cartwheel",
    "whirlpool",
    "milky-way-andromeda",
    "night-sky",
    "palomar-5",
    "minor-merger",
    "two-discs",
    "toomre-prograde",
    "toomre-retrograde",
    "holmberg-1941",
    "isolated-disc",
    "bar",
    "king-cluster",
    "plummer",
    "cold-collapse",
    "shell",
    "random-cloud",
    "expanding-cloud",
    "sod",
    "sedov",
    "evrard",
    "figure-eight",
    "kepler",
    "solar-system",
);

/// The scenes of atoms, which have a shelf of their own.
pub const ATOMS: &[BuiltIn] = embed!("scenes", "": "melting-copper", "nanowire", "cascade", "argon");

/// The lessons, in the order of a course.
pub const LESSONS: &[BuiltIn] = embed!("scenes/lessons", "lesson-":
    "tails",
    "mass-ratio",
    "friction",
    "dark-halo",
    "elliptical",
    "ring",
    "starburst",
    "mystery",
    "integrators",
    "softening",
    "virial",
    "gpu",
    "latent-heat",
    "pressure",
);

/// Scenes as the first release had them, where their bodies have changed since. These never change.
pub const EARLIER: &[BuiltIn] =
    embed!("scenes/v1", "": "antennae-v1", "mice-v1", "cartwheel-v1", "whirlpool-v1", "milky-way-andromeda-v1");

impl BuiltIn {
    /// Reads it.
    pub fn scene(&self) -> Result<Scene, SceneError> {
        open::read(&Files::default(), Document::parse(self.name, self.text)?, &Overrides::default(), None)
    }
}

/// The scenes, those of atoms, and then the lessons.
pub fn all() -> impl Iterator<Item = &'static BuiltIn> {
    SCENES.iter().chain(ATOMS).chain(LESSONS)
}

/// The scene or lesson of that name, in any letter case.
pub fn find(name: &str) -> Option<&'static BuiltIn> {
    all().chain(EARLIER).find(|scene| scene.name.eq_ignore_ascii_case(name))
}

/// The earlier versions of the scene of that name.
pub fn earlier(name: &str) -> impl Iterator<Item = &'static BuiltIn> {
    EARLIER
        .iter()
        .filter(move |scene| scene.name.rsplit_once("-v").is_some_and(|(own, _)| own.eq_ignore_ascii_case(name)))
}
