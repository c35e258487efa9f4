// What the passes of the `spheres` look share. Lengths are in the units of the bodies' buffers.

struct Spheres {
    // The box: a corner, and the edges in columns.
    edges: mat3x3f,
    origin: vec3f,
    radius: f32,
    // Atoms are cut away where their position along this is over `slice_at`.
    slice_from: vec3f,
    slice_at: f32,
    // The corner of a grid that says how full of atoms space is, and the side of its cells.
    grid_corner: vec3f,
    cell: f32,
    // The colours of a quantity or of the structures, in linear light.
    ramp: array<vec4f, 16>,
    low: f32,
    high: f32,
    color_by: u32,
    // A structure that is left out, or none of them.
    hidden: u32,
    // The atoms come first, and then the beads that the box's edges are strung from.
    atoms: u32,
    beads: u32,
    bead_radius: f32,
    // So many threads share the rows of each sphere's pixels.
    layers: u32,
    exposure: f32,
    has_traced: u32,
}

struct Sphere {
    center: vec3f,
    // The roots of its colour's channels, a byte each; zero if it is not drawn.
    color: u32,
}

// What a whole atom adds to the grid.
const WHOLE_ATOM = 256.0;

// A point in cells, counted from the middle of the first.
fn grid_spot(corner: vec3f, cell: f32, point: vec3f) -> vec3f {
    return (point - corner) / cell - 0.5;
}

fn is_in_grid(spot: vec3f) -> bool {
    return all(spot >= vec3f()) && all(spot < vec3f(f32(GRID_SIDE - 1u)));
}

// The index and the weight of one of the eight cells round a spot.
fn corner_index(spot: vec3f, corner: u32) -> u32 {
    return dot(vec3u(spot) + ((vec3u(corner) >> vec3u(0u, 1u, 2u)) & vec3u(1u)), vec3u(1u, GRID_SIDE, GRID_SIDE * GRID_SIDE));
}

fn corner_weight(spot: vec3f, corner: u32) -> f32 {
    let weights = select(1.0 - fract(spot), fract(spot), (vec3u(corner) & vec3u(1u, 2u, 4u)) != vec3u());
    return weights.x * weights.y * weights.z;
}
