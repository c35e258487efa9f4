// Finds each active particle's density, with the smoothing length that goes with it, and the flow's divergence and curl.

@group(0) @binding(0) var<uniform> law: Law;
@group(0) @binding(1) var<uniform> tick: Tick;
@group(0) @binding(2) var<storage, read> order: array<u32>;
@group(0) @binding(3) var<storage, read_write> slots: array<Slot>;
@group(0) @binding(4) var<storage, read> particles: array<vec4f>;
@group(0) @binding(5) var<storage, read> boxes: array<Bounds>;
@group(0) @binding(6) var<storage, read_write> totals: array<vec4f>;

// A change of the smoothing length that is this small is made along a parabola, with no further search.
const SMALL_CHANGE = 0.03;
const MOST_TRIES = 60u;

struct Sums {
    // Σ m w, and its first two derivatives by the logarithm of the smoothing length.
    weight: vec3f,
    // Σ m w′ times the relative velocity's parts across and along the line between the two.
    flow: vec4f,
    is_finished: bool,
}

fn sums_within(position: vec3f, velocity: vec3f, smoothing: f32) -> Sums {
    var sums = Sums();
    var search = new_search();
    while find_leaf(&search, position, smoothing, false) {
        for (var k = 0u; k < 8u; k++) {
            let offset = position - particles[search.found + k].xyz;
            let distance2 = dot(offset, offset);
            if distance2 < smoothing * smoothing {
                let other = particles[motion_at(search.found + k)];
                let nearness = inverseSqrt(max(distance2, 1e-30));
                let q = distance2 * nearness / smoothing;
                let w = other.w * spline(q);
                let relative = velocity - other.xyz;
                sums.weight += vec3f(w.x, -q * w.y, q * (w.y + q * w.z));
                sums.flow += w.y * nearness * vec4f(cross(relative, offset), dot(relative, offset));
            }
        }
    }
    sums.is_finished = search.level == 0u;
    return sums;
}

// From the size of the particle's own leaf.
fn first_guess(place: u32) -> f32 {
    let leaf = boxes[law.first_leaf + place / 8u];
    return length(leaf.high - leaf.low) * 0.5;
}

@compute @workgroup_size(64)
fn density(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let place = group_index(group) * 64u + thread;
    if place >= law.count {
        return;
    }
    let index = order[place];
    let own = particles[place];
    let motion = particles[motion_at(place)];
    if motion.w == 0.0 || !is_active(slots[index], tick) {
        return;
    }
    let wanted = motion.w * KERNEL_SPACINGS * KERNEL_SPACINGS * KERNEL_SPACINGS * PI / 8.0;
    let widest = widest_for(motion.w);
    var smoothing = clamp(select(first_guess(place), own.w, own.w > 0.0), law.least_smoothing, widest);
    var bracket = vec2f(0.0, FAR);
    var sums = Sums();
    var change = 0.0;
    var is_at_limit = false;
    var is_solved = false;
    for (var tries = 0u; tries < MOST_TRIES && !is_solved; tries++) {
        smoothing = clamp(smoothing * exp(change), law.least_smoothing, widest);
        sums = sums_within(own.xyz, motion.xyz, smoothing);
        let miss = wanted - sums.weight.x;
        let slope = max(sums.weight.y, 1e-6 * wanted);
        bracket = select(vec2f(bracket.x, smoothing), vec2f(smoothing, bracket.y), miss > 0.0);
        is_at_limit = select(smoothing <= law.least_smoothing, smoothing >= widest, miss > 0.0);
        // Halley's method when near, and otherwise Newton's on the logarithms.
        let straight = miss / slope;
        let is_near = abs(straight) < SMALL_CHANGE && abs(straight * sums.weight.z) < 0.2 * slope;
        change = clamp(log(wanted / sums.weight.x) * sums.weight.x / slope, -2.0, 0.7);
        change = select(change, miss / (slope + 0.5 * straight * sums.weight.z), is_near);
        let next = smoothing * exp(change);
        is_solved = is_at_limit || (is_near && next >= law.least_smoothing && next <= widest);
        if !is_solved && (next <= bracket.x || next >= bracket.y) && bracket.x > 0.0 && bracket.y < FAR {
            change = 0.5 * log(bracket.x / smoothing * (bracket.y / smoothing));
        }
    }
    change = select(0.0, change, is_solved && !is_at_limit);
    let weight = select(sums.weight.x, wanted, is_solved && !is_at_limit);
    let omega = select(max((sums.weight.y + change * sums.weight.z) / (3.0 * weight), LEAST_OMEGA), 1.0, is_at_limit);
    let flow = sums.flow / (sums.weight.x * smoothing);
    smoothing *= exp(change);
    slots[index].density = weight * 8.0 / (PI * smoothing * smoothing * smoothing);
    slots[index].omega = omega;
    slots[index].divergence = -flow.w / omega;
    // The next pass, which knows the speed of sound, turns the curl into Balsara's switch.
    slots[index].balsara = length(flow.xyz) / omega;
    if !sums.is_finished {
        totals[slots[index].row].w = 1.0;
    }
}
