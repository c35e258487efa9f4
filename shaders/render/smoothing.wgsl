// Finds the distance from each body to its neighbours, from those beside it in Hilbert order.
//
// A geometric mean of the distances on each side changes little when bodies change places, which
// keeps films steady. Where the curve jumps over empty space, the nearer side prevails.

@group(0) @binding(0) var<uniform> count: u32;
@group(0) @binding(1) var<storage, read> order: array<u32>;
@group(0) @binding(2) var<storage, read> sorted_positions: array<vec4f>;
@group(0) @binding(3) var<storage, read_write> spacings: array<f32>;

// The workgroup's bodies, with REACH more on each side.
var<workgroup> nearby: array<vec3f, 256u + 2u * REACH>;

// The inverse square of the geometric mean distance to the bodies on one side; 0 if there are none.
fn closeness(here: u32, direction: i32, available: u32) -> f32 {
    var logs = 0.0;
    var taken = 0.0;
    for (var step = STRIDE; step <= REACH; step += STRIDE) {
        if step <= available {
            let offset = nearby[i32(here) + direction * i32(step)] - nearby[here];
            logs += log2(clamp(dot(offset, offset), 1e-30, 1e30));
            taken += 1.0;
        }
    }
    return select(0.0, exp2(-logs / max(taken, 1.0)), taken > 0.0);
}

@compute @workgroup_size(256)
fn smoothing(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let first = group_index(group) * 256u;
    for (var slot = thread; slot < 256u + 2u * REACH; slot += 256u) {
        nearby[slot] = sorted_positions[min(max(first + slot, REACH) - REACH, count - 1u)].xyz;
    }
    workgroupBarrier();
    let place = first + thread;
    if place < count {
        let both = closeness(thread + REACH, -1, place) + closeness(thread + REACH, 1, count - 1u - place);
        spacings[order[place]] = select(0.0, inverseSqrt(0.5 * both), both > 0.0);
    }
}
