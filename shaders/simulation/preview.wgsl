// Copies every `stride`th body, moved on by a fraction of a step along its parabola. This gives
// a film its frames between steps without a force sum and without touching the run.
//
// A body on a deep level may go round a whole orbit within a block step, where its parabola would fling it
// out of the galaxy. With LEVELS, each follows an arc that starts like its parabola.

struct Preview {
    count: u32,
    slots: u32,
    stride: u32,
    ahead: f32,
    // MOST_TURN over the whole step.
    most_rate: f32,
}

@group(0) @binding(0) var<uniform> preview: Preview;
@group(0) @binding(1) var<storage, read> partial_sums: array<vec4f>;
@group(0) @binding(2) var<storage, read> positions: array<vec4f>;
@group(0) @binding(3) var<storage, read> velocities: array<vec4f>;
@group(0) @binding(4) var<storage, read_write> copied_positions: array<vec4f>;
@group(0) @binding(5) var<storage, read_write> copied_velocities: array<vec4f>;
// Read only if LEVELS.
@group(0) @binding(6) var<storage, read> levels: array<u32>;

@compute @workgroup_size(256)
fn copy_ahead(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let index = group_index(group) * 256u + thread;
    let body = index * preview.stride;
    if body >= preview.count {
        return;
    }
    let acceleration = vec4f(total_of(body, preview.count, preview.slots), 0.0);
    let velocity = velocities[body];
    let gain = preview.ahead * acceleration;
    var position = positions[body] + preview.ahead * (velocity + 0.5 * gain);
    var new_velocity = velocity + gain;
    if LEVELS {
        let most_rate = preview.most_rate * f32(1u << levels[body]);
        let rate = min(length(acceleration) / max(length(velocity), 1e-18), most_rate);
        let turn = rate * preview.ahead;
        if abs(turn) >= LEAST_TURN {
            let inward = acceleration / rate;
            position = positions[body] + (velocity * sin(turn) + inward * (1.0 - cos(turn))) / rate;
            new_velocity = velocity * cos(turn) + inward * sin(turn);
        }
        new_velocity.w = f32(levels[body]);
    }
    copied_positions[index] = position;
    copied_velocities[index] = new_velocity;
}
