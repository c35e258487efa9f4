// One stage of a Runge-Kutta integrator: adds the slope here to the step's weighted sum, then moves
// to the next trial point or, after the last slope, to the end of the step.

struct Slope {
    count: u32,
    slots: u32,
    is_first: u32,
    weight: f32,
    // How far along this slope the next trial point lies; zero after the last.
    trial: f32,
}

@group(0) @binding(0) var<uniform> stage: Slope;
@group(0) @binding(1) var<storage, read> partial_sums: array<vec4f>;
@group(0) @binding(2) var<storage, read_write> positions: array<vec4f>;
@group(0) @binding(3) var<storage, read_write> velocities: array<vec4f>;
@group(0) @binding(4) var<storage, read_write> start_positions: array<vec3f>;
@group(0) @binding(5) var<storage, read_write> start_velocities: array<vec3f>;
@group(0) @binding(6) var<storage, read_write> position_changes: array<vec3f>;
@group(0) @binding(7) var<storage, read_write> velocity_changes: array<vec3f>;

@compute @workgroup_size(64)
fn slope(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let body = group_index(group) * 64u + thread;
    if body >= stage.count {
        return;
    }
    let acceleration = total_of(body, stage.count, stage.slots);
    let velocity = velocities[body].xyz;
    if stage.is_first != 0u {
        start_positions[body] = positions[body].xyz;
        start_velocities[body] = velocity;
        position_changes[body] = vec3f();
        velocity_changes[body] = vec3f();
    }
    position_changes[body] += stage.weight * velocity;
    velocity_changes[body] += stage.weight * acceleration;

    let is_last = stage.trial == 0.0;
    let position_change = select(stage.trial * velocity, position_changes[body], is_last);
    let velocity_change = select(stage.trial * acceleration, velocity_changes[body], is_last);
    positions[body] = vec4f(start_positions[body] + position_change, positions[body].w);
    velocities[body] = vec4f(start_velocities[body] + velocity_change, 0.0);
}
