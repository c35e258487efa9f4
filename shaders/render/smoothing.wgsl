// Finds the distance from each body to its neighbours, from those beside it in Hilbert order.
//
// A geometric mean of the distances on each side changes little when bodies change places, which
// keeps films steady. Where the curve jumps over empty space, the nearer side prevails.
//
// That mean is larger on the faces of the curve's cells, which would show as stripes in a view along
// an axis. So it is then averaged along the curve.

// The average takes so many bodies on each side.
const BLEND = 12u;
// A stray body beside a crowd keeps at least this share of its own distance.
const OWN_SHARE = 0.7;
const MEASURED = 256u + 2u * BLEND;

@group(0) @binding(0) var<uniform> count: u32;
@group(0) @binding(1) var<storage, read> order: array<u32>;
@group(0) @binding(2) var<storage, read> sorted_positions: array<vec4f>;
@group(0) @binding(3) var<storage, read_write> spacings: array<f32>;

// The workgroup's bodies with BLEND more on each side, and then REACH more.
var<workgroup> log_spacings: array<f32, MEASURED>;
var<workgroup> nearby: array<vec3f, MEASURED + 2u * REACH>;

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

// The place in the sorted order of a slot in an array with `margin` slots before the workgroup's own.
fn place_of(slot: u32, margin: u32, first: u32) -> u32 {
    return min(max(first + slot, margin) - margin, count - 1u);
}

@compute @workgroup_size(256)
fn smoothing(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let first = group_index(group) * 256u;
    if first >= count {
        return;
    }
    for (var slot = thread; slot < MEASURED + 2u * REACH; slot += 256u) {
        nearby[slot] = sorted_positions[place_of(slot, BLEND + REACH, first)].xyz;
    }
    workgroupBarrier();
    for (var slot = thread; slot < MEASURED; slot += 256u) {
        let place = place_of(slot, BLEND, first);
        let here = place + BLEND + REACH - first;
        let both = closeness(here, -1, place) + closeness(here, 1, count - 1u - place);
        log_spacings[slot] = select(-100.0, -0.5 * log2(0.5 * both), both > 0.0);
    }
    workgroupBarrier();
    if first + thread < count {
        var total = 0.0;
        for (var step = 0u; step <= 2u * BLEND; step++) {
            total += log_spacings[thread + step];
        }
        let own = exp2(log_spacings[thread + BLEND]);
        spacings[order[first + thread]] = max(exp2(total / f32(2u * BLEND + 1u)), OWN_SHARE * own);
    }
}
