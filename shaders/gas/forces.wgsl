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
// For each body, one over the longest step that it may take.
@group(0) @binding(7) var<storage, read_write> step_rates: array<f32>;
// For each slot, the level that a neighbour needs it on.
@group(0) @binding(8) var<storage, read_write> alarms: array<atomic<u32>>;

const STEPS_A_RADIAN = 2.5;

// The kernel's slope at this distance.
fn slope_at(distance: f32, smoothing: f32) -> f32 {
    let inverse = 1.0 / smoothing;
    return spline(distance * inverse).y * (8.0 / PI) * (inverse * inverse) * (inverse * inverse);
}

@compute @workgroup_size(64)
fn forces(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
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
    let fluid = particles[fluid_at(place)];
    let level = floor(0.5 * fluid.w);
    let balsara = fluid.w - 2.0 * level;
    var acceleration = vec3f();
    var heating = 0.0;
    var fastest = 2.0 * fluid.z;
    var deepest = 0.0;
    var nearest2 = own.w * own.w;
    var search = new_search();
    while find_leaf(&search, own.xyz, own.w, true) {
        for (var k = 0u; k < 8u; k++) {
            let other = particles[search.found + k];
            let offset = own.xyz - other.xyz;
            let distance2 = dot(offset, offset);
            let reach = max(own.w, other.w);
            if distance2 < reach * reach && distance2 > 1e-30 {
                let its_motion = particles[motion_at(search.found + k)];
                let its_fluid = particles[fluid_at(search.found + k)];
                let its_level = floor(0.5 * its_fluid.w);
                let nearness = inverseSqrt(distance2);
                let slopes = its_motion.w * vec2f(slope_at(distance2 * nearness, own.w), slope_at(distance2 * nearness, other.w));
                let parting = dot(motion.xyz - its_motion.xyz, offset) * nearness;
                let closing = min(parting, 0.0);
                let signal = fluid.z + its_fluid.z - 3.0 * closing;
                let switched = law.viscosity * (balsara + its_fluid.w - 2.0 * its_level);
                let viscous = -0.25 * switched * signal * closing * ((slopes.x + slopes.y) / (fluid.x + its_fluid.x));
                acceleration -= (fluid.y * slopes.x + its_fluid.y * slopes.y + viscous) * nearness * offset;
                heating += (fluid.y * slopes.x + 0.5 * viscous) * parting;
                fastest = max(fastest, signal);
                nearest2 = min(nearest2, distance2);
                deepest = max(deepest, its_level);
                if its_level + WAKING_LEVELS < level {
                    atomicMax(&alarms[order[search.found + k]], u32(level - WAKING_LEVELS));
                }
            }
        }
    }
    let row = slots[index].row;
    var rate = fastest / (law.courant * own.w);
    // Under fine softening, pairs bind and swing through each other. Their pull is then too weak to ask for short steps.
    let closeness = inverseSqrt(nearest2 + law.softening * law.softening);
    rate = max(rate, STEPS_A_RADIAN * closeness * sqrt(2.0 * motion.w * closeness));
    if deepest > WAKING_LEVELS {
        // Between the rates of the level that its neighbours need it on and of the one above.
        rate = max(rate, 0.75 * exp2(deepest - WAKING_LEVELS) / (tick.length * f32(tick.count)));
    }
    step_rates[row] = rate;
    slots[index].heating = heating;
    totals[row] += vec4f(acceleration, select(1.0, 0.0, search.level == 0u));
}
