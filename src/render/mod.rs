//! Pictures of bodies, drawn straight from the simulation's buffers.
//!
//! Every look first gathers linear light, in units of the subject's typical surface brightness, so
//! brightness depends on neither the number of bodies nor the number of pixels. `photo`, `telescope`
//! and `map` splat it with compute shaders, and `sprites` and `points` draw instanced quads. The same bloom
//! and stretch then finish them all, but for `spheres`, whose atoms are lit and do not shine.

mod annotations;
mod camera;
mod canvas;
mod color;
mod develop;
mod lens;
mod map;
mod palette;
mod provenance;
mod pyramid;
mod renderer;
mod smoothing;
mod spheres;
mod splatter;
mod sprites;
mod stereo;
mod subject;
mod survey;
mod telescope;
#[cfg(test)]
mod tests;
mod tiles;
mod tracing;
mod trails;
mod youth;

pub use annotations::{Label, Legend, labels, scale_bar};
pub(crate) use annotations::{linear_ticks, round_down, tick_text, ticks_within};
pub use camera::Camera;
pub use color::level_color;
pub use develop::Encoding;
pub(crate) use lens::Sphere;
pub use map::{Cut, MapScale};
pub(crate) use provenance::{Provenance, ProvenanceError, StartingFile};
pub use renderer::{PictureFormat, Renderer, Shot};
pub use subject::Subject;
pub use survey::Survey;
pub use tiles::MOST_SUPERSAMPLING;
pub(crate) use tiles::Tile;

pub use crate::settings::LARGEST_SIDE;
pub use trails::Trails;

/// Every variant of this module's shaders.
#[cfg(test)]
pub fn shader_variants() -> Vec<crate::gpu::Shader> {
    let mut shaders = [
        &pyramid::shaders(1)[..],
        &pyramid::shaders(2),
        &smoothing::shaders(),
        &develop::shaders(false),
        &develop::shaders(true),
    ]
    .concat();
    for &projection in crate::settings::Projection::ALL {
        use crate::gpu::AdapterClass::{Discrete, Software};
        let splats = [Discrete, Software].map(|class| splatter::shaders(projection, class));
        shaders.extend([Discrete, Software].into_iter().flat_map(|class| telescope::shaders(projection, class)));
        shaders.extend(
            splats.into_iter().flatten().chain(sprites::shaders(projection)).chain(spheres::shaders(projection)),
        );
    }
    shaders
}
