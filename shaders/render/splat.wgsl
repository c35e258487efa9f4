// What the passes that splat bodies into a pyramid share.

@group(0) @binding(7) var<storage, read> spacings: array<f32>;
@group(0) @binding(8) var<uniform> pyramid: Pyramid;
@group(0) @binding(9) var<storage, read_write> sums: Sums;

// The width of a body's Gaussian, in picture widths at the picture's centre.
fn smoothing_length(member: u32, body: Body) -> f32 {
    return spacings[member] * body.paint.smoothing * lens.scale;
}

// Depth from 0 to 1, with the finest steps near the picture's centre.
fn depth_of(seen: Seen) -> f32 {
    return 0.5 - 0.5 * seen.height / (1.0 + abs(seen.height));
}
