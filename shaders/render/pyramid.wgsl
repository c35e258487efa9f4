// The layout of an image pyramid over one tile of the picture.
//
// A texel of level l spans 2^l pixels. Each level reaches a few of its own texels past the tile,
// so wide blobs from outside still fall on it and tiles join without seams.

struct PyramidLevel {
    // The first texel, counted from the whole picture's corner.
    origin: vec2i,
    size: vec2u,
    // Its first place in the buffers, where the coarsest level comes first.
    start: u32,
    // Turns a flux into a fixed-point sum, and a sum into a surface brightness.
    to_quanta: f32,
    from_quanta: f32,
}

struct Pyramid {
    levels: array<PyramidLevel, 17>,
    // The whole picture's size in pixels.
    picture: vec2f,
    top: u32,
}

// The place of a texel, counted from the whole picture's corner. Those outside take the nearest.
fn texel_index(level: PyramidLevel, texel: vec2i) -> u32 {
    let inside = vec2u(clamp(texel - level.origin, vec2i(0), vec2i(level.size) - 1));
    return level.start + inside.y * level.size.x + inside.x;
}

// Dust is clumpy on scales that no picture resolves, so a thick column lets more through than a smooth one would.
fn clumpy(optical_depth: f32) -> f32 {
    return 2.0 * log(1.0 + 0.5 * optical_depth);
}
