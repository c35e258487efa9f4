//! The `scenes` command: list the built-in scenes, or print one.

use super::{Failure, console};
use crate::scene::built_in::{self, BuiltIn};
use crate::scene::{self, Overrides};

#[derive(clap::Args)]
pub struct ScenesArgs {
    /// A built-in scene to print, or any other input, such as a picture or a checkpoint, to print the scene of
    name: Option<String>,
}

pub fn run(args: ScenesArgs) -> Result<(), Failure> {
    let Some(name) = args.name else { return list() };
    if let Some(scene) = built_in::find(&name) {
        return console::print(scene.text.trim_end());
    }
    let scene = scene::open(&name, &Overrides::default())?;
    console::notices(scene.notices());
    console::print(scene.to_toml()?.trim_end())
}

fn list() -> Result<(), Failure> {
    let width = built_in::all().map(|scene| scene.name.len()).max().unwrap_or(0);
    let line = |built_in: &BuiltIn| -> Result<String, Failure> {
        let description = built_in.scene()?.description;
        let first_sentence = description.split(". ").next().unwrap_or_default().trim_end_matches(['.', '\n']);
        Ok(format!("  {:width$}  {first_sentence}", built_in.name))
    };
    for (heading, scenes) in
        [("Scenes", built_in::SCENES), ("\nAtoms", built_in::ATOMS), ("\nLessons", built_in::LESSONS)]
    {
        console::print(heading)?;
        scenes.iter().try_for_each(|scene| console::print(line(scene)?))?;
    }
    let earlier = Vec::from_iter(built_in::EARLIER.iter().map(|scene| scene.name));
    console::print(format!("\nAs the first release had them: {}", earlier.join(", ")))?;
    console::print("\n`holmberg NAME` opens one. `holmberg scenes NAME > mine.toml` gives a copy to edit.")
}
