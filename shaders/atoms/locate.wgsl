// Turns positions that are drawn into places, so that any atoms can have their neighbours listed.

struct Locating {
    // From a position, measured from `origin`, to fractions of the box.
    to_fractions: mat3x3f,
    origin: vec3f,
    atoms: u32,
}

@group(0) @binding(0) var<uniform> locating: Locating;
@group(0) @binding(1) var<storage, read> positions: array<vec4f>;
@group(0) @binding(2) var<storage, read_write> places: array<vec4u>;
@group(0) @binding(3) var<storage, read_write> images: array<vec4i>;

@compute @workgroup_size(256)
fn locate(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let row = group_index(group) * 256u + thread;
    if row < locating.atoms {
        let fractions = clamp(locating.to_fractions * (positions[row].xyz - locating.origin), vec3f(-1e6), vec3f(1e6));
        places[row] = vec4u(vec3u(min(fract(fractions), vec3f(0.99999994)) * WHOLE_EDGE), 0u);
        images[row] = vec4i(vec3i(floor(fractions)), 0);
    }
}
