// For each active body: closes its step with a kick, chooses its next level, and opens that step with a kick.

struct Kick {
    count: u32,
    slots: u32,
    levels: u32,
    dt: f32,
    // Half of dt, or zero to leave that kick out.
    closing: f32,
    opening: f32,
}

// `tick.wgsl` says what the counts are.
struct Tally {
    counts: array<atomic<u32>, MOST_LEVELS>,
    unfinished_walks: atomic<u32>,
}

@group(0) @binding(0) var<uniform> stage: Kick;
@group(0) @binding(1) var<storage, read> partial_sums: array<vec4f>;
@group(0) @binding(2) var<storage, read> tick: Tick;
@group(0) @binding(3) var<storage, read> populations: array<u32>;
// For each population, the most that acceleration × step² may be.
@group(0) @binding(4) var<storage, read> allowances: array<f32>;
@group(0) @binding(5) var<storage, read_write> velocities: array<vec4f>;
@group(0) @binding(6) var<storage, read_write> levels: array<u32>;
@group(0) @binding(7) var<storage, read_write> tally: Tally;

var<workgroup> counts: array<atomic<u32>, MOST_LEVELS>;

// The share of dt that a step on this level is, exactly.
fn share_of(level: u32) -> f32 {
    return bitcast<f32>((127u - level) << 23u);
}

fn kick_body(body: u32) {
    let acceleration = total_of(body, stage.count, stage.slots);
    let pull = length(acceleration);
    // Within a whole step, the fourth word of a velocity is the last pull.
    let last = select(0.0, velocities[body].w, stage.closing != 0.0 && stage.opening != 0.0);
    let demand = select(pull, last, pull < SHARP_FALL * last) * stage.dt * stage.dt;
    let allowance = allowances[population_of(body)];
    var crossings = 0.0;
    if GAS {
        crossings = -partial_sums[body].w * stage.dt;
    }
    var level = tick.lowest;
    while level + 1u < stage.levels && (demand * share_of(2u * level) >= allowance || crossings * share_of(level) > 1.0) {
        level++;
    }
    var velocity = velocities[body].xyz;
    if stage.closing != 0.0 {
        velocity = fma(acceleration, vec3f(stage.closing * share_of(levels[body])), velocity);
    }
    if stage.opening != 0.0 {
        velocity = fma(acceleration, vec3f(stage.opening * share_of(level)), velocity);
    }
    velocities[body] = vec4f(velocity, select(0.0, pull, stage.opening != 0.0));
    levels[body] = level;
    atomicAdd(&counts[level], 1u);
    if partial_sums[body].w > 0.0 {
        atomicStore(&tally.unfinished_walks, 1u);
    }
}

@compute @workgroup_size(256)
fn kick(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    if thread < MOST_LEVELS {
        atomicStore(&counts[thread], 0u);
    }
    workgroupBarrier();
    for (var k = 0u; k < PER_THREAD; k++) {
        let body = (group_index(group) * PER_THREAD + k) * 256u + thread;
        if body < stage.count && levels[body] >= tick.lowest {
            kick_body(body);
        }
    }
    workgroupBarrier();
    if thread < MOST_LEVELS && atomicLoad(&counts[thread]) > 0u {
        atomicAdd(&tally.counts[thread], atomicLoad(&counts[thread]));
    }
}
