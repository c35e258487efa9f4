//! What a scene file says of a galaxy, sphere or cloud, and how that is checked and made a model.

mod cloud;
mod disc;
mod encounter;
mod galaxy;
mod presets;
mod rings;
mod sphere;

pub use cloud::Cloud;
pub use encounter::{Encounter, EncounterPlan, GalaxyPlan};
pub(crate) use galaxy::Mode;
pub use galaxy::{BlackHole, Galaxy};
pub use presets::Preset;
pub use sphere::Sphere;
