//! How a picture is to be looked at, and telling players so.

#[cfg(not(target_family = "wasm"))]
use std::path::Path;

use crate::settings::{CameraSettings, Projection, Stereo};

/// Google's photo sphere properties, by which viewers know a panorama.
const PHOTO_SPHERE: &str = r#"<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description rdf:about="" xmlns:GPano="http://ns.google.com/photos/1.0/panorama/"
 GPano:ProjectionType="equirectangular" GPano:UsePanoramaViewer="True"
 GPano:FullPanoWidthPixels="WIDTH" GPano:FullPanoHeightPixels="HEIGHT"
 GPano:CroppedAreaImageWidthPixels="WIDTH" GPano:CroppedAreaImageHeightPixels="HEIGHT"
 GPano:CroppedAreaLeftPixels="0" GPano:CroppedAreaTopPixels="0"/></rdf:RDF></x:xmpmeta>"#;

/// The lens and the eyes of a whole frame. A map's and a comparison's are the default.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Viewing {
    projection: Projection,
    stereo: Stereo,
    /// Of one eye's picture.
    size: [u32; 2],
}

impl Viewing {
    pub fn new(camera: &CameraSettings, size: [u32; 2]) -> Self {
        let size = [0, 1].map(|axis| size[axis] / camera.stereo.grid()[axis]);
        Self { projection: camera.projection, stereo: camera.stereo, size }
    }

    /// Whether it is one flat picture.
    pub fn is_plain(self) -> bool {
        !self.projection.is_spherical() && self.stereo == Stereo::None
    }

    fn is_panorama(self) -> bool {
        self.projection == Projection::Equirectangular && self.size[0] == 2 * self.size[1]
    }

    /// If the size does not suit the lens.
    pub fn notice(self) -> Option<String> {
        let wanted = self.projection.picture_size(self.size[0].next_multiple_of(4), self.stereo)?;
        let why = match self.projection {
            Projection::Fisheye if self.size[0] != self.size[1] => "a dome master is square",
            Projection::Equirectangular if !self.is_panorama() => {
                "360° players need a picture twice as wide as it is high"
            }
            _ => return None,
        };
        Some(format!("this size leaves black margins: {why}, such as {}x{}", wanted[0], wanted[1]))
    }

    /// For a PNG.
    pub fn xmp(self) -> Option<String> {
        let [width, height] = self.size.map(|side| side.to_string());
        (self.is_panorama() && self.stereo.grid() == [1, 1])
            .then(|| PHOTO_SPHERE.replace("WIDTH", &width).replace("HEIGHT", &height))
    }

    /// Gives an MP4 or a QuickTime file the boxes of Spherical Video V2 that it calls for.
    #[cfg(not(target_family = "wasm"))]
    pub fn mark_video(self, path: &Path) -> std::io::Result<()> {
        use super::encoders::boxes::{add_to_video, packed};
        // Each innermost box starts with a version and flags of 0.
        let mut boxes = match self.stereo {
            Stereo::TopBottom => packed(b"st3d", &[0, 0, 0, 0, 1]),
            Stereo::SideBySide => packed(b"st3d", &[0, 0, 0, 0, 2]),
            Stereo::None | Stereo::Anaglyph => Vec::new(),
        };
        if self.is_panorama() {
            // It is neither turned nor cropped.
            let projection = packed(b"proj", &[packed(b"prhd", &[0; 16]), packed(b"equi", &[0; 20])].concat());
            boxes.extend(packed(b"sv3d", &[packed(b"svhd", b"\0\0\0\0Holmberg\0"), projection].concat()));
        }
        if boxes.is_empty() { Ok(()) } else { add_to_video(path, &boxes) }
    }
}
