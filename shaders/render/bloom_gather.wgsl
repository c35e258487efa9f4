// Averages a whole picture's light into the finest level of the bloom that is in use.

@group(0) @binding(0) var<uniform> tile: Tile;
@group(0) @binding(1) var<storage, read> light: array<vec4f>;
@group(0) @binding(2) var<storage, read_write> glow: array<vec4f>;
@group(0) @binding(3) var<uniform> level: u32;

@compute @workgroup_size(16, 8)
fn bloom_gather(@builtin(global_invocation_id) id: vec3u) {
    let size = vec2i(tile.size * tile.supersample);
    let pixels_per_texel = f32(max(size.x, size.y)) / f32(glow_side(level));
    let corner = (vec2f(id.xy) - 0.5 * f32(glow_side(level))) * pixels_per_texel + 0.5 * vec2f(size);
    var first = vec2i(floor(corner));
    var end = max(vec2i(floor(corner + pixels_per_texel)), first + 1);
    if WRAPS {
        // Beyond a pole is more sky, and not black.
        first.y = clamp(first.y, 0, size.y - 1);
        end.y = clamp(end.y, first.y + 1, size.y);
    }
    var total = vec4f();
    for (var y = max(first.y, 0); y < min(end.y, size.y); y++) {
        for (var x = max(first.x, 0); x < min(end.x, size.x); x++) {
            total += light[y * size.x + x];
        }
    }
    glow[glow_index(level, vec2i(id.xy))] = total / f32((end.x - first.x) * (end.y - first.y));
}
