// Finds each active particle's density, with the smoothing length that goes with it, and the flow's divergence and curl.

@group(0) @binding(0) var<uniform> law: Law;
@group(0) @binding(1) var<uniform> tick: Tick;
@group(0) @binding(2) var<storage, read> order: array<u32>;
@group(0) @binding(3) var<storage, read_write> slots: array<Slot>;
@group(0) @binding(4) var<storage, read> particles: array<vec4f>;
@group(0) @binding(5) var<storage, read> boxes: array<Bounds>;
@group(0) @binding(6) var<storage, read_write> totals: array<vec4f>;

// A change of the smoothing length that is this small is made along a parabola, with no further search.
const SMALL_CHANGE = 0.01;
// A run's start is searched only once, so it can afford more care.
const SMALL_FIRST_CHANGE = 0.002;
const MOST_TRIES = 60u;

struct Sums {
    // Σ m w and its first two derivatives by the logarithm of the smoothing length, and the searches that were cut short.
    weight: vec4f,
    // Σ m w′ times the relative velocity's parts across and along the line between the two.
    flow: vec4f,
}

// The search for a smoothing length.
struct Root {
    // The last that was tried, its sums, and the logarithm of the factor by which it is wrong.
    smoothing: f32,
    sums: Sums,
    change: f32,
    bracket: vec2f,
    is_at_limit: bool,
    is_solved: bool,
}

fn sums_within(is_needed: bool, position: vec3f, velocity: vec3f, smoothing: f32, thread: u32) -> Sums {
    var sums = Sums();
    var search = new_search(is_needed, position, smoothing, false, thread);
    while next_round(&search) {
        while next_neighbor(&search) {
            let offset = position - particles[search.found].xyz;
            let other = particles[motion_at(search.found)];
            let distance2 = dot(offset, offset);
            let nearness = inverseSqrt(max(distance2, 1e-30));
            let q = distance2 * nearness / smoothing;
            let w = other.w * spline(q);
            let relative = velocity - other.xyz;
            sums.weight += vec4f(w.x, -q * w.y, q * (w.y + q * w.z), 0.0);
            sums.flow += w.y * nearness * vec4f(cross(relative, offset), dot(relative, offset));
        }
    }
    sums.weight.w = f32(!search.is_finished);
    return Sums(team_sum(thread, sums.weight), team_sum(thread, sums.flow));
}

// From the size of the particle's own leaf.
fn first_guess(place: u32) -> f32 {
    let leaf = boxes[law.first_leaf + place / 8u];
    return length(leaf.high - leaf.low) * 0.5;
}

fn improved(last_bracket: vec2f, smoothing: f32, sums: Sums, wanted: f32, widest: f32, small: f32) -> Root {
    let miss = wanted - sums.weight.x;
    let slope = max(sums.weight.y, 1e-6 * wanted);
    let bracket = select(vec2f(last_bracket.x, smoothing), vec2f(smoothing, last_bracket.y), miss > 0.0);
    let is_at_limit = select(smoothing <= law.least_smoothing, smoothing >= widest, miss > 0.0);
    // Halley's method when near, and otherwise Newton's on the logarithms.
    let straight = miss / slope;
    let is_near = abs(straight) < small && abs(straight * sums.weight.z) < 0.2 * slope;
    var change = clamp(log(wanted / sums.weight.x) * sums.weight.x / slope, -2.0, 0.7);
    change = select(change, miss / (slope + 0.5 * straight * sums.weight.z), is_near);
    let next = smoothing * exp(change);
    let is_solved = is_at_limit || (is_near && next >= law.least_smoothing && next <= widest);
    if !is_solved && (next <= bracket.x || next >= bracket.y) && bracket.x > 0.0 && bracket.y < FAR {
        change = 0.5 * log(bracket.x / smoothing * (bracket.y / smoothing));
    }
    return Root(smoothing, sums, change, bracket, is_at_limit, is_solved);
}

fn store(index: u32, root: Root, wanted: f32) {
    let found = root.sums.weight;
    let is_root = root.is_solved && !root.is_at_limit;
    let change = select(0.0, root.change, is_root);
    let weight = select(found.x, wanted, is_root);
    let omega = select(max((found.y + change * found.z) / (3.0 * weight), LEAST_OMEGA), 1.0, root.is_at_limit);
    let flow = root.sums.flow / (found.x * root.smoothing);
    let smoothing = root.smoothing * exp(change);
    slots[index].density = weight * 8.0 / (PI * smoothing * smoothing * smoothing);
    slots[index].omega = omega;
    slots[index].divergence = -flow.w / omega;
    // The next pass, which knows the speed of sound, turns the curl into Balsara's switch.
    slots[index].balsara = length(flow.xyz) / omega;
    if found.w != 0.0 {
        totals[slots[index].row].w = 1.0;
    }
}

@compute @workgroup_size(THREADS)
fn density(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let place = place_of(group, thread);
    let is_mine = is_wanted(place);
    if !any_team(thread, is_mine) {
        return;
    }
    let own = particles[place];
    let motion = particles[motion_at(place)];
    let wanted = motion.w * KERNEL_SPACINGS * KERNEL_SPACINGS * KERNEL_SPACINGS * PI / 8.0;
    let widest = widest_for(motion.w);
    var root = Root(select(first_guess(place), own.w, own.w > 0.0), Sums(), 0.0, vec2f(0.0, FAR), false, !is_mine);
    for (var tries = 0u; tries < MOST_TRIES && any_team(thread, !root.is_solved); tries++) {
        let smoothing = clamp(root.smoothing * exp(root.change), law.least_smoothing, widest);
        let sums = sums_within(!root.is_solved, own.xyz, motion.xyz, smoothing, thread);
        if !root.is_solved {
            root = improved(root.bracket, smoothing, sums, wanted, widest, select(SMALL_FIRST_CHANGE, SMALL_CHANGE, own.w > 0.0));
        }
    }
    if is_mine && thread % LANES == 0u {
        store(order[place], root, wanted);
    }
}
