// What the passes that draw quads into a tile share.

struct Raster {
    // The whole picture's size, and the tile's corner and the texture's size, in pixels.
    picture: vec2f,
    origin: vec2f,
    texture: vec2f,
    // A sprite's radius in 1080p pixels.
    radius: f32,
    // Among a few bodies, the surface brightness of each; otherwise 0, and light is conserved.
    marker_light: f32,
    trail_light: f32,
    strokes: u32,
}

@group(0) @binding(7) var<uniform> raster: Raster;

// A vertex outside the clip volume, which draws nothing.
const NOWHERE = vec4f(2.0, 2.0, 2.0, 1.0);

// Where the picture wraps round, everything is drawn a second time beyond the seam.
const COPIES = 1u + u32(WRAPS);

fn copy_at(instance: u32, place: vec2f) -> vec2f {
    return select(place, across_seam(place), instance % COPIES == 1u);
}

fn to_pixels(place: vec2f) -> vec2f {
    return place * raster.picture.x + 0.5 * raster.picture;
}

fn to_clip(pixel: vec2f) -> vec4f {
    return vec4f(((pixel - raster.origin) / raster.texture * 2.0 - 1.0) * vec2f(1.0, -1.0), 0.0, 1.0);
}

// From (-1, -1) to (1, 1), for a strip of four vertices.
fn quad_corner(vertex: u32) -> vec2f {
    return vec2f(f32(vertex & 1u), f32(vertex >> 1u)) * 2.0 - 1.0;
}
