//! Populations from the labels in a table's rows.

use std::collections::HashMap;

use crate::bodies::{Population, PopulationKind};

/// More labels than this are names, and not populations.
pub const MOST_POPULATIONS: usize = 1000;

/// Words that say what a population is. The first that a label has decides.
const KINDS: [(&[&str], PopulationKind); 9] = [
    (&["young stars", "young"], PopulationKind::YoungStars),
    (&["new stars"], PopulationKind::Stars),
    (&["dust"], PopulationKind::Dust),
    (&["gas"], PopulationKind::Gas),
    (&["black hole", "black holes", "bh"], PopulationKind::BlackHole),
    (&["halo", "dark", "dm", "rigid"], PopulationKind::Halo),
    (&["disc", "disk"], PopulationKind::Disc),
    (&["bulge"], PopulationKind::Bulge),
    (&["stars"], PopulationKind::Stars),
];

#[derive(Default)]
pub struct Populations {
    found: Vec<Population>,
    by_name: HashMap<String, u16>,
}

impl Populations {
    /// `None` if there are too many.
    pub fn index(&mut self, galaxy: &str, label: &str) -> Option<u16> {
        let label = if label.is_empty() { "stars" } else { label };
        let name = if label.starts_with(galaxy) { label } else { &format!("{galaxy} {label}") };
        if let Some(&index) = self.by_name.get(name) {
            return Some(index);
        }
        let index = (self.found.len() < MOST_POPULATIONS).then_some(self.found.len() as u16)?;
        let words = format!(" {} ", label.to_lowercase().replace(|c: char| !c.is_alphabetic(), " "));
        let kind = KINDS.iter().find(|(names, _)| names.iter().any(|name| words.contains(&format!(" {name} "))));
        let galaxy = (!galaxy.is_empty()).then(|| galaxy.to_owned());
        self.found
            .push(Population { galaxy, ..Population::new(name, kind.map_or(PopulationKind::Stars, |kind| kind.1)) });
        self.by_name.insert(name.to_owned(), index);
        Some(index)
    }

    /// Labels such as `Andromeda disc`, which our own tables have, name their galaxy too.
    pub fn finish(mut self) -> Vec<Population> {
        let galaxy_of = |name: &str| {
            let mut endings = KINDS.iter().map(|(names, _)| names[0]);
            endings.find_map(|ending| Some(name.strip_suffix(ending)?.strip_suffix(' ')?.to_owned()))
        };
        let galaxies: Option<Vec<String>> = self.found.iter().map(|population| galaxy_of(&population.name)).collect();
        for (population, galaxy) in self.found.iter_mut().zip(galaxies.unwrap_or_default()) {
            population.galaxy.get_or_insert(galaxy);
        }
        self.found
    }
}
