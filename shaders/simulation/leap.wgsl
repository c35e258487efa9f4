// One stage of a splitting integrator: kick, then drift.
//
// The kick that closes one step is fused with the one that opens the next. They stay two separate
// operations, so the bits are the same however the steps are batched.

struct Leap {
    count: u32,
    slots: u32,
    closing_kick: f32,
    kick: f32,
    drift: f32,
}

@group(0) @binding(0) var<uniform> stage: Leap;
@group(0) @binding(1) var<storage, read> partial_sums: array<vec4f>;
@group(0) @binding(2) var<storage, read_write> positions: array<vec4f>;
@group(0) @binding(3) var<storage, read_write> velocities: array<vec4f>;

@compute @workgroup_size(64)
fn leap(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let body = group_index(group) * 64u + thread;
    if body >= stage.count {
        return;
    }
    let position = positions[body];
    var velocity = velocities[body].xyz;
    let acceleration = total_of(body, stage.count, stage.slots);
    if stage.closing_kick != 0.0 {
        velocity = fma(acceleration, vec3f(stage.closing_kick), velocity);
    }
    if stage.drift != 0.0 {
        velocity = fma(acceleration, vec3f(stage.kick), velocity);
        positions[body] = vec4f(fma(velocity, vec3f(stage.drift), position.xyz), position.w);
    }
    velocities[body] = vec4f(velocity, 0.0);
}
