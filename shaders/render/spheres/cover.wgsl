// Finds the nearest sphere at each sample. There are no atomics of 64 bits, so it runs twice: for the depth, and then for
// the sphere that has it. A card for computing draws triangles far more slowly than this.

// For each sample, how near the nearest surface is, and one more than its sphere's index.
@group(0) @binding(4) var<storage, read_write> nearest: array<array<atomic<u32>, 2>>;
@group(0) @binding(5) var<uniform> is_second: u32;

// No thread goes through more samples than this. A sphere that would need it is so near that it is left out.
const MOST_SAMPLES = 60000.0;

// Bits that have the order of the numbers.
fn in_order(value: f32) -> u32 {
    return select(bitcast<u32>(value) | 0x80000000u, ~bitcast<u32>(value), value < 0.0);
}

@compute @workgroup_size(64)
fn cover(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let index = group_index(group) * 64u + thread;
    if index >= scene.atoms + scene.beads {
        return;
    }
    let disc = disc_of(index);
    if disc.radius == 0.0 || 4.0 * disc.radius * disc.radius > MOST_SAMPLES * f32(scene.layers) {
        return;
    }
    let size = tile.size * tile.supersample;
    let center = disc.center - vec2f(tile.origin * tile.supersample);
    let first = vec2u(clamp(center - disc.radius + 0.5, vec2f(), vec2f(size)));
    let end = vec2u(clamp(center + disc.radius + 0.5, vec2f(), vec2f(size)));
    for (var y = first.y + group.z; y < end.y; y += scene.layers) {
        for (var x = first.x; x < end.x; x++) {
            let offset = offset_in(disc, vec2u(x, y));
            let inside = 1.0 - dot(offset, offset);
            if inside < 0.0 {
                continue;
            }
            let nearness = in_order(disc.height + disc.bulge * sqrt(inside));
            let known = atomicLoad(&nearest[y * size.x + x][0]);
            // The pass is a uniform, so that both run the same arithmetic.
            if is_second == 1u && nearness == known {
                atomicMax(&nearest[y * size.x + x][1], index + 1u);
            } else if nearness > known {
                atomicMax(&nearest[y * size.x + x][0], nearness);
            }
        }
    }
}
