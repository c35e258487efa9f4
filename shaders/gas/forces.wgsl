// Adds pressure and shock viscosity to each active particle's acceleration, and finds its heating and its longest step.
//
// The equations are those of Springel and Hernquist (2002, MNRAS 333, 649), with Monaghan's signal speed.

@group(0) @binding(0) var<uniform> law: Law;
@group(0) @binding(1) var<uniform> tick: Tick;
@group(0) @binding(2) var<storage, read> order: array<u32>;
@group(0) @binding(3) var<storage, read_write> slots: array<Slot>;
@group(0) @binding(4) var<storage, read> particles: array<vec4f>;
@group(0) @binding(5) var<storage, read> boxes: array<Bounds>;
@group(0) @binding(6) var<storage, read_write> totals: array<vec4f>;
// For each slot, the level that a neighbour needs it on.
@group(0) @binding(7) var<storage, read_write> alarms: array<atomic<u32>>;

const STEPS_A_RADIAN = 2.5;

// The kernel's slope at this distance.
fn slope_at(distance: f32, smoothing: f32) -> f32 {
    let inverse = 1.0 / smoothing;
    return spline(distance * inverse).y * (8.0 / PI) * (inverse * inverse) * (inverse * inverse);
}

struct Push {
    // The acceleration and the heating.
    sums: vec4f,
    // The fastest signal, the deepest level, one over the least distance, and 1 if the search was cut short.
    most: vec4f,
}

fn push_on(is_needed: bool, place: u32, thread: u32) -> Push {
    let own = particles[place];
    let motion = particles[motion_at(place)];
    let fluid = particles[fluid_at(place)];
    let level = floor(0.5 * fluid.w);
    let balsara = fluid.w - 2.0 * level;
    var sums = vec4f();
    var most = vec3f(2.0 * fluid.z, 0.0, 1.0 / own.w);
    var search = new_search(is_needed, own.xyz, own.w, true, thread);
    while next_round(&search) {
        while next_neighbor(&search) {
            let other = particles[search.found];
            let its_motion = particles[motion_at(search.found)];
            let its_fluid = particles[fluid_at(search.found)];
            let its_level = floor(0.5 * its_fluid.w);
            let offset = own.xyz - other.xyz;
            let distance2 = dot(offset, offset);
            // A particle does not push itself, nor one in the same place.
            let nearness = select(0.0, inverseSqrt(distance2), distance2 > 1e-30);
            let slopes = its_motion.w * vec2f(slope_at(distance2 * nearness, own.w), slope_at(distance2 * nearness, other.w));
            let parting = dot(motion.xyz - its_motion.xyz, offset) * nearness;
            let closing = min(parting, 0.0);
            let signal = fluid.z + its_fluid.z - 3.0 * closing;
            let switched = law.viscosity * (balsara + its_fluid.w - 2.0 * its_level);
            let viscous = -0.25 * switched * signal * closing * ((slopes.x + slopes.y) / (fluid.x + its_fluid.x));
            let pull = (fluid.y * slopes.x + its_fluid.y * slopes.y + viscous) * nearness;
            sums += vec4f(-pull * offset, (fluid.y * slopes.x + 0.5 * viscous) * parting);
            most = max(most, vec3f(signal, its_level, nearness));
            if its_level + WAKING_LEVELS < level {
                atomicMax(&alarms[order[search.found]], u32(level - WAKING_LEVELS));
            }
        }
    }
    return Push(team_sum(thread, sums), team_max(thread, vec4f(most, f32(!search.is_finished))));
}

// One over the longest step that the particle may take.
fn step_rate(place: u32, fastest: f32, deepest: f32, nearness: f32) -> f32 {
    var rate = fastest / (law.courant * particles[place].w);
    // Under fine softening, pairs bind and swing through each other. Their pull is then too weak to ask for short steps.
    let closeness = inverseSqrt(1.0 / (nearness * nearness) + law.softening * law.softening);
    rate = max(rate, STEPS_A_RADIAN * closeness * sqrt(2.0 * particles[motion_at(place)].w * closeness));
    if deepest > WAKING_LEVELS {
        // Between the rates of the level that its neighbours need it on and of the one above.
        rate = max(rate, 0.75 * exp2(deepest - WAKING_LEVELS) / (tick.length * f32(tick.count)));
    }
    return rate;
}

@compute @workgroup_size(THREADS)
fn forces(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let place = place_of(group, thread);
    let is_mine = is_wanted(place);
    if !any_team(thread, is_mine) {
        return;
    }
    let push = push_on(is_mine, place, thread);
    if is_mine && thread % LANES == 0u {
        let row = slots[order[place]].row;
        let rate = step_rate(place, push.most.x, push.most.y, push.most.z);
        slots[order[place]].heating = push.sums.w;
        let unfinished = totals[row].w + push.most.w;
        totals[row] = vec4f(totals[row].xyz + push.sums.xyz, select(-rate, unfinished, unfinished > 0.0));
    }
}
