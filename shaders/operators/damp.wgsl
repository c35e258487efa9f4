// Slows every body by the same factor.

struct Decay {
    count: u32,
    factor: f32,
}

@group(0) @binding(0) var<uniform> decay: Decay;
@group(0) @binding(1) var<storage, read_write> velocities: array<vec4f>;

@compute @workgroup_size(64)
fn damp(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let body = group_index(group) * 64u + thread;
    if body < decay.count {
        velocities[body] = vec4f(velocities[body].xyz * decay.factor, 0.0);
    }
}
