//! A scene of atoms: its potential, the element of each type, and the keys that do not go with it.

use std::path::Path;
use std::sync::Arc;

use super::{Scene, SceneError, Setup};
use crate::atoms::{Model, Room};
use crate::bodies::Bodies;
use crate::choice::closest;
use crate::columns::Columns;
use crate::domain::Domain;
use crate::gpu::Gpu;
use crate::interatomic::{self, Eam, Interatomic, LARGEST_FILE, Law, METALS, MOST_ELEMENTS, elements};
use crate::settings::{AtomSettings, SettingError};
use crate::simulation::{HOST_BYTES_A_BODY, SimulationError, check_memory};
use crate::units::{Dimension, Units, grouped, significant};

const LENNARD_JONES: &str = "lennard-jones";
const POTENTIALS: &str = "`lennard-jones`, `copper`, `iron`, `tungsten`, `tungsten-fs` or the path of an EAM table";

fn is_file(potential: &str) -> bool {
    !(potential.is_empty() || potential == LENNARD_JONES || METALS.contains(&potential))
}

impl Scene {
    /// Refuses gravity's keys in a scene of atoms, and the reverse.
    pub(super) fn check_atoms(&self) -> Result<(), SettingError> {
        let Some(atoms) = &self.atoms else {
            return match &self.lattice {
                Some(_) => Err(SettingError::new("lattice", "makes atoms; add [atoms] with their `potential`")),
                None if self.units.is_atomic() && self.origin.particles.is_none() => Err(SettingError::new(
                    "units",
                    format!("is `{}`, which is for atoms and has no gravity; add [atoms] and a [lattice]", self.units),
                )),
                None => Ok(()),
            };
        };
        if !self.units.is_atomic() {
            let problem =
                format!("is for `metal` or `lj` units, and these bodies are in `{}`, under gravity", self.units);
            return Err(SettingError::new("atoms", problem));
        }
        let of_gravity = [
            ("restricted", self.restricted),
            ("lookback_time", self.lookback_time.is_some()),
            ("gas", !self.gas.is_default()),
            ("potential", !self.potentials.is_empty()),
            ("galaxy", !self.galaxies.is_empty()),
            ("sphere", !self.spheres.is_empty()),
            ("cloud", !self.clouds.is_empty()),
            ("body", !self.listed.is_empty()),
            ("event.throw", self.events.iter().any(|event| event.throw.is_some())),
        ];
        if let Some((key, _)) = of_gravity.into_iter().find(|(_, is_set)| *is_set) {
            return Err(AtomSettings::refusal_of(key));
        }
        let from_file = self.origin.particles.as_deref();
        match (&self.lattice, from_file) {
            (None, None) => {
                return Err(SettingError::new("atoms", "has no atoms to act on; add a [lattice] or a [file]"));
            }
            (Some(_), Some(file)) if !file.is_snapshot => {
                return Err(SettingError::new("lattice", "and [file] would each fill the box; remove one"));
            }
            (None, Some(file)) if self.bodies.is_some_and(|count| count < file.bodies.len()) => {
                return Err(SettingError::new("bodies", "would leave holes, since one atom cannot stand for several"));
            }
            (lattice, _) => lattice.iter().try_for_each(|lattice| lattice.validate())?,
        }
        let periodic = atoms.periodic.or(from_file.and_then(|it| Some(Domain::of(&it.columns)?.periodic)));
        self.simulation.check_box(periodic.unwrap_or([from_file.is_none(); 3]))
    }

    /// The box that its atoms start in; `None` if its bodies are not atoms.
    pub(crate) fn domain(&self, bodies: &Bodies) -> Option<Domain> {
        let mut domain = match (&self.origin.particles, &self.lattice) {
            _ if !self.units.is_atomic() => return None,
            (None, Some(lattice)) => lattice.domain(self.bodies),
            (file, _) => Domain::of(&file.as_ref()?.columns).unwrap_or_else(|| Domain::around(&bodies.positions)),
        };
        domain.periodic = self.atoms.as_ref().and_then(|atoms| atoms.periodic).unwrap_or(domain.periodic);
        Some(domain)
    }

    /// The distance between Lennard-Jones atoms that touch.
    pub(super) fn atoms_diameter(&self) -> Option<f64> {
        let atoms = self.atoms.as_ref().filter(|atoms| atoms.potential == LENNARD_JONES)?;
        Some(1.1 * atoms.sigma.unwrap_or(1.0))
    }

    /// Makes a potential's path one that holds from anywhere, since snapshots carry it.
    pub(super) fn anchor_potential(&mut self, folder: &Path) {
        let is_typed = self.origin.given.iter().any(|(key, _)| key == "atoms.potential");
        if let Some(atoms) = self.atoms.as_mut().filter(|atoms| is_file(&atoms.potential)) {
            let path = if is_typed { atoms.potential.clone().into() } else { folder.join(&atoms.potential) };
            atoms.potential = self.origin.files.absolute(&path).to_string_lossy().into_owned();
        }
    }

    pub(super) fn potential_file(&self) -> Option<&Path> {
        self.atoms.as_ref().filter(|atoms| is_file(&atoms.potential)).map(|atoms| Path::new(&atoms.potential))
    }

    /// The step of a scene of atoms that gives none.
    pub(super) fn choose_atoms_step(&mut self) {
        let own = self.origin.particles.as_ref().and_then(|particles| particles.dt);
        self.simulation.dt = own.unwrap_or(if self.units == Units::METAL { 0.002 } else { 0.005 });
        let step = self.units.format(self.simulation.dt, Dimension::Time);
        self.origin.step_notice = Some(format!("the time step is {step}, as is usual for atoms; --dt sets it"));
        self.origin.notices.extend(self.origin.step_notice.clone());
    }

    fn law(&self, atoms: &AtomSettings) -> Result<Law, SceneError> {
        let refuse = |key: &str, problem: String| Err(self.locate(SettingError::new(format!("atoms.{key}"), problem)));
        let own_keys = [("epsilon", atoms.epsilon), ("sigma", atoms.sigma), ("cutoff", atoms.cutoff)];
        if atoms.potential == LENNARD_JONES {
            if let Some((key, _)) = own_keys[..2].iter().find(|(_, value)| value.is_none() && self.units != Units::LJ) {
                return refuse(key, "is missing; argon has `epsilon = 0.0103` and `sigma = 3.405`".into());
            }
            let [epsilon, sigma] = [atoms.epsilon, atoms.sigma].map(|value| value.unwrap_or(1.0));
            return Ok(Law::LennardJones { epsilon, sigma, cutoff: atoms.cutoff.unwrap_or(2.5 * sigma) });
        }
        if atoms.potential.is_empty() {
            return refuse("potential", format!("is missing; give {POTENTIALS}"));
        }
        if let Some((key, _)) = own_keys.iter().find(|(_, value)| value.is_some()) {
            return refuse(key, "is for `lennard-jones`; an embedded-atom potential brings its own".into());
        }
        if self.units != Units::METAL {
            return refuse("potential", "is in eV and Å, so it needs `metal` units".into());
        }
        if let Some(eam) = interatomic::built_in(&atoms.potential) {
            return Ok(Law::Eam(eam));
        }
        let (files, path) = (&self.origin.files, Path::new(&atoms.potential));
        if !files.is_file(path) {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let near = closest(&name, METALS.into_iter().chain([LENNARD_JONES]));
            let advice = near.map_or(format!("give {POTENTIALS}"), |near| format!("did you mean `{near}`?"));
            return refuse("potential", format!("is not built in, and there is no file {}; {advice}", path.display()));
        }
        let within = |problem: String| SceneError::within(&atoms.potential, problem);
        let bytes = files.open(path).and_then(|file| match file.len() {
            ..=LARGEST_FILE => files.read(path),
            _ => Err(std::io::Error::other("it is over the limit of 256 MiB for a potential")),
        });
        let bytes = bytes.map_err(|error| within(format!("cannot read it: {error}")))?;
        Eam::parse(&crate::text::decode(&bytes)).map(Law::Eam).map_err(|error| within(error.to_string()))
    }

    /// Refuses a lattice whose neighbour lists would not fit on `gpu`, before it is made.
    pub(super) fn check_room_for_lattice(&self, gpu: &Gpu) -> Result<(), SceneError> {
        let (Some(lattice), Some(atoms), None) = (&self.lattice, &self.atoms, &self.origin.particles) else {
            return Ok(());
        };
        self.validate()?;
        let model = Model::new(Arc::new(Interatomic { law: self.law(atoms)?, element_of: vec![0] }), atoms.skin);
        let count = lattice.count(self.bodies);
        let (count, limit) = (count as u64, Room::guess(count, &lattice.domain(self.bodies), &model).most_entries(gpu));
        let refusal = SimulationError::TooManyBodies { count, limit, holder: gpu.name() };
        if count > limit { Err(SceneError::TooLarge(refusal.to_string())) } else { Ok(()) }
    }

    /// Makes the atoms and their box, and loads their potential into the scene that comes with them.
    pub(super) fn build_atoms(&self) -> Result<Setup, SceneError> {
        let (mut scene, mut notices, mut columns) = (self.clone(), self.origin.notices.clone(), Columns::default());
        let law = self.atoms.as_ref().map(|atoms| self.law(atoms)).transpose()?;
        let (mut bodies, restart) = match (&self.origin.particles, &self.lattice, &self.atoms, &law) {
            (None, Some(lattice), Some(atoms), Some(law)) => {
                let count = lattice.count(self.bodies);
                check_memory(count, HOST_BYTES_A_BODY).map_err(|error| SceneError::TooLarge(error.to_string()))?;
                let whole_cells = format!("whole cells of the lattice make {} atoms", grouped(count as u64));
                notices.extend(self.bodies.is_some_and(|asked| asked != count).then_some(whole_cells));
                let (name, mass) = lattice_element(atoms, law, self.units).map_err(|error| self.locate(error))?;
                (Arc::new(lattice.draw(self.bodies, self.units, &name, mass, self.seed)), None)
            }
            (Some(file), ..) => {
                let is_open = Domain::of(&file.columns).is_none();
                notices.extend(is_open.then(|| "the file has no box, so the atoms are in open space".into()));
                (file.bodies.clone(), file.restart.clone().filter(|_| file.is_snapshot))
            }
            _ => return Err(SceneError::within("the scene", "it has no atoms; add [atoms] and a [lattice]")),
        };
        if let Some((atoms, law)) = scene.atoms.as_mut().zip(law) {
            let interatomic = assign(law, atoms, &mut bodies, &mut notices).map_err(|error| self.locate(error))?;
            atoms.loaded.0 = Some(Arc::new(interatomic));
        }
        self.domain(&bodies).iter().for_each(|domain| domain.store(&mut columns));
        let interventions = self.interventions(&bodies)?;
        Ok(Setup { scene, bodies, notices, columns: Arc::new(columns), restart, interventions })
    }
}

/// The name and the mass of a lattice's atoms.
fn lattice_element(atoms: &AtomSettings, law: &Law, units: Units) -> Result<(String, f64), SettingError> {
    let named = atoms.elements.first().cloned();
    match law {
        Law::Eam(eam) => {
            let own = eam.elements.iter().find(|it| Some(&it.symbol) == named.as_ref()).unwrap_or(&eam.elements[0]);
            Ok((named.unwrap_or(own.symbol.clone()), own.mass))
        }
        Law::LennardJones { .. } if units == Units::LJ => Ok((named.unwrap_or("type 1".into()), 1.0)),
        Law::LennardJones { .. } => (named.and_then(|name| Some((name.clone(), elements::mass(&name)?))))
            .ok_or_else(|| SettingError::new("atoms.elements", "must name the lattice's element, such as [\"Ar\"]")),
    }
}

/// Matches each population, which is one type of atom, to an element of a table, whose name and mass it then takes.
fn assign(
    law: Law,
    atoms: &AtomSettings,
    bodies: &mut Arc<Bodies>,
    notices: &mut Vec<String>,
) -> Result<Interatomic, SettingError> {
    let refuse = |problem: String| SettingError::new("atoms.elements", problem);
    let (types, named) = (bodies.populations.len(), atoms.elements.len());
    if named != 0 && named != types {
        return Err(refuse(format!("names {named}, and there are {types} types of atom; name one for each, in order")));
    }
    let Law::Eam(eam) = &law else { return Ok(Interatomic { law, element_of: vec![0; types] }) };
    let offered = Vec::from_iter(eam.elements.iter().map(|element| element.symbol.as_str()));
    let (mut used, mut element_of, bodies) = (Vec::new(), Vec::new(), Arc::make_mut(bodies));
    for (index, population) in bodies.populations.iter().enumerate() {
        let own = elements::in_name(&population.name);
        let wanted =
            atoms.elements.get(index).map(String::as_str).or(own).or((offered.len() == 1).then_some(offered[0]));
        let found = wanted.and_then(|wanted| offered.iter().position(|it| it.eq_ignore_ascii_case(wanted)));
        let found = found.ok_or_else(|| {
            let what = wanted.map_or("is of no known element".into(), |wanted| format!("is {wanted}"));
            let (kind, offered) = (index + 1, offered.join(", "));
            refuse(format!("must name an element of the potential for each type: type {kind} {what}, and the potential has {offered}"))
        })?;
        used.extend((!used.contains(&found)).then_some(found));
        element_of.extend(used.iter().position(|&element| element == found));
    }
    if used.len() > MOST_ELEMENTS {
        return Err(refuse(format!("has {} elements, and a run takes up to {MOST_ELEMENTS}", used.len())));
    }
    let eam = eam.select(&used);
    let mut changed = None;
    for (mass, &population) in bodies.masses.iter_mut().zip(&bodies.population_of) {
        let element = &eam.elements[element_of[usize::from(population)]];
        changed = changed.or(((*mass / element.mass - 1.0).abs() > 1e-3).then_some(element));
        *mass = element.mass;
    }
    notices.extend(changed.map(|it| format!("{} takes the potential's mass, {}", it.symbol, significant(it.mass, 6))));
    let names = elements::names(element_of.iter().map(|&element| Some(eam.elements[element].symbol.as_str())));
    bodies.populations.iter_mut().zip(names).for_each(|(population, name)| population.name = name);
    Ok(Interatomic { law: Law::Eam(eam), element_of })
}
