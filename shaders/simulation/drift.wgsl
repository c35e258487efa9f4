// Drifts every body on to the present tick of a block step.

struct Drift {
    count: u32,
    tick_length: f32,
}

@group(0) @binding(0) var<uniform> stage: Drift;
@group(0) @binding(1) var<storage, read> tick: Tick;
@group(0) @binding(2) var<storage, read_write> positions: array<vec4f>;
@group(0) @binding(3) var<storage, read> velocities: array<vec4f>;

@compute @workgroup_size(256)
fn drift(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let body = group_index(group) * 256u + thread;
    if body < stage.count {
        let position = positions[body];
        let time = f32(tick.drift) * stage.tick_length;
        positions[body] = vec4f(fma(velocities[body].xyz, vec3f(time), position.xyz), position.w);
    }
}
