//! One picture, or one for each eye.

use super::tiles::{Tile, cut};
use super::{PictureFormat, Renderer, Shot};
use crate::gpu::{Dispatch, GpuError};
use crate::settings::Stereo;

/// Those of a finished pixel that an eye's picture fills.
#[derive(Clone, Copy)]
pub(super) enum Channels {
    All,
    Red,
    Cyan,
}

impl Renderer {
    /// As [`Renderer::draw_tiles`], with the compute passes going to `submit`, which may time them.
    pub(crate) fn draw_through<E: From<GpuError>>(
        &mut self,
        shot: &Shot,
        format: PictureFormat,
        mut submit: impl FnMut(&[Dispatch]) -> Result<(), GpuError>,
        mut take: impl FnMut(&Tile, &wgpu::Buffer) -> Result<(), E>,
    ) -> Result<(), E> {
        let camera = shot.camera.for_style(shot.look.style).placed();
        let eyes = camera.eyes(format.size);
        let format = PictureFormat { size: eyes[0].2.into(), ..format };
        let tiles = cut(eyes[0].2, format.supersample, self.tile_budget);
        let mut draw = |eye: usize, channels, wanted: &[Tile]| {
            let (camera, corner, _) = &eyes[eye];
            let take = |tile: &Tile, pixels: &wgpu::Buffer| match channels {
                Channels::Red => Ok(()),
                Channels::All | Channels::Cyan => take(&Tile { origin: tile.origin + corner, ..*tile }, pixels),
            };
            self.draw_for_an_eye(&Shot { camera, ..*shot }, (format, channels), (&tiles, wanted), &mut submit, take)
        };
        match camera.stereo {
            // The two are mixed in the tile's own pixels.
            Stereo::Anaglyph => tiles
                .chunks(1)
                .try_for_each(|tile| draw(0, Channels::Red, tile).and_then(|()| draw(1, Channels::Cyan, tile))),
            _ => (0..eyes.len()).try_for_each(|eye| draw(eye, Channels::All, &tiles)),
        }
    }
}
