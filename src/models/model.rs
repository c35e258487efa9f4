//! A recipe once it is checked: a list of components, and where they go.

use glam::{DQuat, DVec3};

use super::checked::checked;
use super::rigid;
use super::shapes::cloud::CloudShape;
use super::shapes::disc::{DiscShape, GasDiscShape, LayerShape};
use super::shapes::gas_cloud::GasCloudShape;
use super::shapes::profile::Profile;
use super::shapes::rings::RingShape;
use super::shares::Share;
use crate::bodies::PopulationKind;
use crate::settings::SettingError;

/// One galaxy, sphere or cloud.
#[derive(Clone, Debug)]
pub(crate) struct Model {
    /// Its path in the scene, such as `galaxy.2`.
    pub key: String,
    pub name: String,
    pub position: DVec3,
    pub velocity: DVec3,
    /// Turns the model's own axes, in which a disc spins about z, into the scene's.
    pub(super) orientation: DQuat,
    pub(super) components: Vec<Component>,
    /// Its fraction of the scene's bodies, if the scene gives one.
    pub(super) share: Option<f64>,
    /// Whether a rigid potential takes the place of its bodies' own gravity.
    pub(super) restricted: bool,
}

/// What becomes one population.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Component {
    pub key: String,
    pub name: String,
    pub kind: PopulationKind,
    pub mass: f64,
    pub softening: Option<f64>,
    pub share: Share,
    pub shape: Shape,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Shape {
    Sphere(Profile),
    Uniform { radius: f64, virial_ratio: f64 },
    Disc(DiscShape),
    Layer(LayerShape),
    Rings(RingShape),
    Point,
    Cloud(CloudShape),
    GasDisc(GasDiscShape),
    GasCloud(GasCloudShape),
}

impl Component {
    /// A component with the usual weight of its kind in the body count.
    pub fn new(key: &str, name: String, kind: PopulationKind, mass: f64, shape: Shape) -> Self {
        let weight = match kind {
            PopulationKind::Halo => 0.4,
            PopulationKind::Bulge => 0.08,
            PopulationKind::YoungStars | PopulationKind::Dust => 0.11,
            _ => 0.3,
        };
        let share = Share { given: None, weight, least: usize::from(mass > 0.0) };
        Self { key: key.to_owned(), name, kind, mass, softening: None, share, shape }
    }

    /// The same with the softening and the share that its recipe gives.
    pub fn with(mut self, softening: Option<f64>, share: Option<f64>) -> Result<Self, SettingError> {
        self.softening = softening.map(|e| checked(format!("{}.softening", self.key), e, 0.0..=1e30)).transpose()?;
        // A mass needs bodies to carry it.
        let least = if self.mass > 0.0 { 1e-6 } else { 0.0 };
        self.share.given = share.map(|s| checked(format!("{}.share", self.key), s, least..=1.0)).transpose()?;
        Ok(self)
    }

    /// The innermost and outermost radii that matter to it.
    pub fn extent(&self) -> Option<(f64, f64)> {
        match &self.shape {
            Shape::Sphere(profile) => Some((profile.scale_radius.min(profile.outer_radius()), profile.outer_radius())),
            Shape::Disc(disc) => Some((disc.scale_radius, 20.0 * disc.scale_radius.max(disc.scale_height))),
            Shape::Rings(rings) => Some((rings.outer_radius, 2.0 * rings.outer_radius)),
            _ => None,
        }
    }
}

impl Model {
    /// A model at rest at the origin, unless a position or velocity is given.
    pub(super) fn new(
        key: &str,
        name: String,
        components: Vec<Component>,
        [position, velocity]: [Option<DVec3>; 2],
        share: Option<f64>,
    ) -> Result<Self, SettingError> {
        let [position, velocity] = [position, velocity].map(Option::unwrap_or_default);
        checked(format!("{key}.position"), position.abs().max_element(), 0.0..=1e30)?;
        checked(format!("{key}.velocity"), velocity.abs().max_element(), 0.0..=1e30)?;
        let share = share.map(|share| checked(format!("{key}.share"), share, 1e-6..=1.0)).transpose()?;
        let (key, orientation) = (key.to_owned(), DQuat::IDENTITY);
        Ok(Self { key, name, position, velocity, orientation, components, share, restricted: false })
    }

    pub fn mass(&self) -> f64 {
        self.components.iter().map(|component| component.mass).sum()
    }

    pub fn has_gas(&self) -> bool {
        self.components.iter().any(|component| component.kind == PopulationKind::Gas)
    }

    /// Makes it a rigid potential with tracers for stars. A lone point mass is one already.
    pub(super) fn restrict(&mut self) {
        self.restricted =
            self.components.iter().any(|c| c.mass > 0.0 && matches!(c.shape, Shape::Sphere(_) | Shape::Disc(_)));
    }

    /// Whether its mass is all in bodies at its centre: a rigid potential, or a lone point mass.
    pub fn is_made_of_points(&self) -> bool {
        self.restricted || self.components.iter().all(|c| c.mass == 0.0 || matches!(c.shape, Shape::Point))
    }

    /// At most how many points stand for it when only its orbit matters.
    pub fn point_count(&self) -> usize {
        if self.restricted { rigid::SPHERES + 1 } else { 1 }
    }

    /// Each component's claim on the model's bodies, and last the rigid potential's.
    pub(super) fn shares(&self) -> Vec<Share> {
        let is_hidden = |component: &Component| self.restricted && component.kind == PopulationKind::Halo;
        let share = |component: &Component| if is_hidden(component) { Share::fixed(0) } else { component.share };
        let rigid = Share::fixed(if self.restricted { rigid::SPHERES } else { 0 });
        self.components.iter().map(share).chain([rigid]).collect()
    }

    /// Its claim on the scene's bodies: by default its mass, so that bodies of a kind weigh alike.
    pub fn share(&self) -> Share {
        let shares = self.shares();
        let least = shares.iter().map(|share| share.least).sum();
        match shares.iter().any(Share::is_flexible) {
            true => Share { given: self.share, weight: self.mass(), least },
            false => Share::fixed(least),
        }
    }

    /// Refuses models that share a name, or whose shares ask for more than all the bodies.
    pub fn check_together(models: &[Model]) -> Result<(), SettingError> {
        for (index, model) in models.iter().enumerate() {
            let shares = model.components.iter().zip(model.shares());
            check_shares(shares.filter_map(|(component, share)| Some((component.key.as_str(), share.given?))))?;
            if let Some(other) = models[..index].iter().find(|other| other.name == model.name) {
                let problem = format!("is also the name of `{}`; give each its own", other.key);
                return Err(SettingError::new(format!("{}.name", model.key), problem));
            }
        }
        check_shares(models.iter().filter_map(|model| Some((model.key.as_str(), model.share?))))
    }

    /// A warning if two models start at one place, since each is balanced without the other.
    pub fn overlap(models: &[Model]) -> Option<String> {
        let mut pairs =
            models.iter().enumerate().flat_map(|(index, one)| models[..index].iter().map(move |other| (other, one)));
        let (first, second) = pairs.find(|(first, second)| first.position == second.position)?;
        Some(format!(
            "{} and {} start at the same place; give one a `position`, or add an [encounter]",
            first.name, second.name
        ))
    }

    /// How far out its light reaches, roughly.
    pub(super) fn visible_radius(&self) -> f64 {
        let radius = |component: &Component| match &component.shape {
            Shape::Disc(disc) => 4.0 * disc.scale_radius,
            Shape::Rings(rings) => rings.outer_radius,
            Shape::Sphere(profile) if component.kind != PopulationKind::Halo => 3.0 * profile.scale_radius,
            Shape::Uniform { radius, .. } => *radius,
            _ => 0.0,
        };
        self.components.iter().map(radius).fold(0.0, f64::max)
    }
}

fn check_shares<'a>(shares: impl Iterator<Item = (&'a str, f64)>) -> Result<(), SettingError> {
    let mut sum = 0.0;
    for (key, share) in shares {
        sum += share;
        if sum > 1.0 + 1e-9 {
            let problem = format!("brings the shares to {sum:.3}, but they are fractions and may sum to 1 at most");
            return Err(SettingError::new(format!("{key}.share"), problem));
        }
    }
    Ok(())
}
