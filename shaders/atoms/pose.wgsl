// Copies the atoms for drawing, each a little ahead on its parabola, and inside the periodic faces.

struct Pose {
    // The middle of the box, in fractions of its lengthened edges.
    middle: vec3f,
    ahead: f32,
    owed: f32,
    // The sizes of the drawing's units.
    length: f32,
    mass: f32,
}

@group(0) @binding(0) var<uniform> sizes: Layout;
@group(0) @binding(1) var<uniform> grid: Grid;
@group(0) @binding(2) var<uniform> pose: Pose;
@group(0) @binding(3) var<storage, read> places: array<vec4u>;
@group(0) @binding(4) var<storage, read> velocities: array<vec4f>;
@group(0) @binding(5) var<storage, read> anchors: array<vec4u>;
@group(0) @binding(6) var<storage, read> images: array<vec4i>;
@group(0) @binding(7) var<storage, read> slots: array<u32>;
@group(0) @binding(8) var<storage, read> forces: array<vec4f>;
@group(0) @binding(9) var<storage, read_write> drawn_positions: array<vec4f>;
@group(0) @binding(10) var<storage, read_write> drawn_velocities: array<vec4f>;

@compute @workgroup_size(256)
fn pose_atoms(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let row = group_index(group) * 256u + thread;
    if row >= sizes.atoms {
        return;
    }
    let inverse_mass = bitcast<f32>(anchors[row].w);
    let acceleration = inverse_mass * forces[slots[row]].xyz;
    let velocity = velocities[row].xyz + pose.owed * acceleration;
    let laps = select(vec3f(images[row].xyz), vec3f(), sizes.lap_weights == vec3u());
    let position = grid.to_length * (vec3f(places[row].xyz) + (laps - pose.middle) * WHOLE_EDGE);
    let way = pose.ahead * (velocity + 0.5 * pose.ahead * acceleration);
    drawn_positions[row] = vec4f((position + way) / pose.length, 1.0 / (inverse_mass * pose.mass));
    drawn_velocities[row] = vec4f(velocity + pose.ahead * acceleration, 0.0);
}
