// The part of the picture that is being drawn, in finished pixels.

struct Tile {
    picture: vec2u,
    origin: vec2u,
    size: vec2u,
    // Each finished pixel is the mean of this many squared.
    supersample: u32,
    // Pixels from one row of the output to the next.
    stride: u32,
}
