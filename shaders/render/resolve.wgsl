// Turns a pyramid's sums into surface brightness: a level's own sums, blurred, plus everything
// coarser, enlarged.

@group(0) @binding(0) var<uniform> pyramid: Pyramid;
@group(0) @binding(1) var<storage, read> sums: array<vec4u>;
// The resolved levels above the finest.
@group(0) @binding(2) var<storage, read_write> resolved: array<vec4f>;

fn row_of_sums(level: PyramidLevel, texel: vec2i, plane: u32, middle: f32) -> vec4f {
    let left = vec4f(sums[PLANES * texel_index(level, texel - vec2i(1, 0)) + plane]);
    let right = vec4f(sums[PLANES * texel_index(level, texel + vec2i(1, 0)) + plane]);
    return left + middle * vec4f(sums[PLANES * texel_index(level, texel) + plane]) + right;
}

fn resolve(index: u32, texel: vec2i, plane: u32) -> vec4f {
    let level = pyramid.levels[index];
    // The finest level is not enlarged, so a lighter blur hides its texels.
    let middle = select(2.0, 8.0, index == 0u);
    let blurred = row_of_sums(level, texel - vec2i(0, 1), plane, middle) + middle * row_of_sums(level, texel, plane, middle)
        + row_of_sums(level, texel + vec2i(0, 1), plane, middle);
    let own = blurred * (level.from_quanta / ((middle + 2.0) * (middle + 2.0)));
    if index == pyramid.top {
        return own;
    }
    let coarser = pyramid.levels[index + 1u];
    let parent = texel >> vec2u(1u);
    let beside = parent + 2 * (texel & vec2i(1)) - 1;
    return own
        + 0.5625 * resolved[PLANES * texel_index(coarser, parent) + plane]
        + 0.1875 * resolved[PLANES * texel_index(coarser, vec2i(beside.x, parent.y)) + plane]
        + 0.1875 * resolved[PLANES * texel_index(coarser, vec2i(parent.x, beside.y)) + plane]
        + 0.0625 * resolved[PLANES * texel_index(coarser, beside) + plane];
}
