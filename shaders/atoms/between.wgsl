// The vector between two places in the supercell, which is most of the work of a pair.

// The including shader sets this to `grid.wide_to_length`, which a software driver would otherwise fetch for every pair.
var<private> to_length: mat3x3f;

fn between(to: vec3u, origin: vec3u) -> vec3f {
    if IS_TILTED {
        return to_length * nearest(to, origin);
    }
    return vec3f(to_length[0].x, to_length[1].y, to_length[2].z) * nearest(to, origin);
}
