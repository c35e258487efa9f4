// Copies every `stride`th body, moved on by a fraction of a step along its parabola. This gives
// a film its frames between steps without a force sum and without touching the run.

struct Preview {
    count: u32,
    slots: u32,
    stride: u32,
    ahead: f32,
}

@group(0) @binding(0) var<uniform> preview: Preview;
@group(0) @binding(1) var<storage, read> partial_sums: array<vec4f>;
@group(0) @binding(2) var<storage, read> positions: array<vec4f>;
@group(0) @binding(3) var<storage, read> velocities: array<vec4f>;
@group(0) @binding(4) var<storage, read_write> copied_positions: array<vec4f>;
@group(0) @binding(5) var<storage, read_write> copied_velocities: array<vec4f>;

@compute @workgroup_size(256)
fn copy_ahead(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let index = group_index(group) * 256u + thread;
    let body = index * preview.stride;
    if body >= preview.count {
        return;
    }
    let gain = vec4f(preview.ahead * total_of(body, preview.count, preview.slots), 0.0);
    copied_positions[index] = positions[body] + preview.ahead * (velocities[body] + 0.5 * gain);
    copied_velocities[index] = velocities[body] + gain;
}
