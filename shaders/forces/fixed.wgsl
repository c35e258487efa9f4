// Sums the terms of the fixed potentials at each body: its acceleration, or if POTENTIAL its potential.

struct Placement {
    // Where the user's origin is.
    origin: vec3f,
    count: u32,
    terms: u32,
}

// The arguments of one of the functions in fixed_terms.wgsl.
struct PackedTerm {
    form: u32,
    strength: f32,
    scale: f32,
    shape: f32,
    constants: vec2f,
}

@group(0) @binding(0) var<uniform> placement: Placement;
@group(0) @binding(1) var<storage, read> terms: array<PackedTerm>;
@group(0) @binding(2) var<storage, read> positions: array<vec4f>;
@group(0) @binding(3) var<storage, read_write> sums: array<vec4f>;

fn term_at(term: PackedTerm, position: vec3f) -> vec4f {
    var value = vec4f();
    switch term.form {
        case MIYAMOTO_NAGAI: {
            value = miyamoto_nagai(position, term.strength, term.scale, term.shape);
        }
        case HERNQUIST: {
            value = hernquist(position, term.strength, term.scale);
        }
        case NFW: {
            value = nfw(position, term.strength, term.scale);
        }
        case LOGARITHMIC: {
            value = logarithmic(position, term.strength, term.scale, term.shape, term.constants.x);
        }
        case CUT_OFF_POWER_LAW: {
            value = cut_off_power_law(position, term.strength, term.scale, term.shape, term.constants);
        }
        default: {}
    }
    return value;
}

@compute @workgroup_size(64)
fn sum_terms(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let body = group_index(group) * 64u + thread;
    if body >= placement.count {
        return;
    }
    let position = positions[body].xyz - placement.origin;
    var sum = vec4f();
    for (var index = 0u; index < placement.terms; index++) {
        sum += term_at(terms[index], position);
    }
    sums[body] = select(vec4f(sum.xyz, 0.0), vec4f(sum.w, 0.0, 0.0, 0.0), POTENTIAL);
}
