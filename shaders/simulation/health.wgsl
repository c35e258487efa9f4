// Looks for a state that cannot be stepped any further. Such states stay bad, so one look after a
// batch of steps is enough.

struct Sizes {
    count: u32,
    slots: u32,
}

@group(0) @binding(0) var<uniform> sizes: Sizes;
@group(0) @binding(1) var<storage, read> partial_sums: array<vec4f>;
@group(0) @binding(2) var<storage, read> positions: array<vec4f>;
@group(0) @binding(3) var<storage, read> velocities: array<vec4f>;
@group(0) @binding(4) var<storage, read_write> faults: atomic<u32>;

// Beyond this, squares come close to overflowing.
const LARGEST = 1e15;

@compute @workgroup_size(256)
fn health(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let body = group_index(group) * 256u + thread;
    if body >= sizes.count {
        return;
    }
    let is_finite = is_within(positions[body].xyz, LARGEST)
        && is_within(velocities[body].xyz, LARGEST)
        && is_within(total_of(body, sizes.count, sizes.slots), 1e38);
    if !is_finite {
        atomicOr(&faults, NOT_FINITE);
    }
    if partial_sums[body].w > 0.0 {
        atomicOr(&faults, UNFINISHED_WALK);
    }
}
