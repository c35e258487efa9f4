// Gives all the rigid bodies of a galaxy their mass-weighted mean acceleration, so they move as one.

@group(0) @binding(0) var<uniform> galaxies: u32;
// Where each galaxy's members start in `members`, and where the last ones end.
@group(0) @binding(1) var<storage, read> starts: array<u32>;
@group(0) @binding(2) var<storage, read> members: array<u32>;
@group(0) @binding(3) var<storage, read> positions: array<vec4f>;
@group(0) @binding(4) var<storage, read_write> accelerations: array<vec4f>;

@compute @workgroup_size(64)
fn rigid(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let galaxy = group_index(group) * 64u + thread;
    if galaxy >= galaxies {
        return;
    }
    var force = vec3f();
    var mass = 0.0;
    for (var k = starts[galaxy]; k < starts[galaxy + 1u]; k++) {
        force += positions[members[k]].w * accelerations[members[k]].xyz;
        mass += positions[members[k]].w;
    }
    for (var k = starts[galaxy]; k < starts[galaxy + 1u] && mass > 0.0; k++) {
        accelerations[members[k]] = vec4f(force / mass, 0.0);
    }
}
