//! The buffers for one size of picture in one style.

use super::Subject;
use super::develop::PostProcessor;
use super::pyramid::Splats;
use super::spheres::SphereCanvas;
use super::splatter::Photo;
use super::telescope::Telescope;
use super::tiles::Tile;
use crate::gpu::{Gpu, GpuError};
use crate::settings::Style;

/// All that a canvas depends on.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Purpose {
    pub style: Style,
    pub size: [u32; 2],
    pub supersample: u32,
    /// Whether the picture's left edge joins its right.
    pub wraps: bool,
}

pub(super) struct Canvas {
    pub made_for: Purpose,
    pub post: PostProcessor,
    pub splatter: Splatter,
    pub quad_texture: Option<wgpu::TextureView>,
}

pub(super) enum Splatter {
    Photo(Box<Photo>),
    Map(Box<Splats>),
    Spheres(Box<SphereCanvas>),
    None,
}

impl Canvas {
    pub fn new(gpu: &Gpu, subject: &Subject, made_for: Purpose, largest: &Tile) -> Result<Self, GpuError> {
        let photo = |telescope| Photo::new(gpu, largest, telescope).map(|photo| Splatter::Photo(Box::new(photo)));
        let splatter = match made_for.style {
            Style::Photo => photo(None)?,
            Style::Telescope => photo(Some(Telescope::new(gpu, subject)?))?,
            Style::Map => Splatter::Map(Box::new(Splats::new(gpu, largest.samples(), 1)?)),
            Style::Spheres => Splatter::Spheres(Box::new(SphereCanvas::new(gpu, subject, largest)?)),
            Style::Auto | Style::Sprites | Style::Points => Splatter::None,
        };
        Ok(Self { made_for, post: PostProcessor::new(gpu, largest, made_for.wraps)?, splatter, quad_texture: None })
    }
}
