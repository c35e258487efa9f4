// What the shaders of a run of atoms share.
//
// A place is three 32-bit fractions of the box's edges, so it wraps by itself, and the difference of two is exact and
// is that of the nearest images. A box too narrow for nearest images is doubled until it is not, and forces are summed
// in that supercell, which holds copies of every atom. An edge that is not periodic wraps too, but atoms that are on
// different laps of it are never listed as neighbours.

// The box as it is now, and the cells that it is cut into.
struct Grid {
    // From a difference of places to a vector and back, in the box.
    to_length: mat3x3f,
    to_place: mat3x3f,
    // The same in the supercell.
    wide_to_length: mat3x3f,
    // How often each edge is doubled, and how many atoms the supercell then holds.
    doublings: vec3u,
    entries: u32,
    cells: vec3u,
    volume: f32,
}

struct Layout {
    // With no strain. Open edges are lengthened, so that they never need doubling.
    edges: mat3x3f,
    // Zero for a periodic edge, and otherwise an odd number, so that a sum of laps tells them apart.
    lap_weights: vec3u,
    atoms: u32,
    // The room for entries, and for each one's neighbours in fours.
    slots: u32,
    quads: u32,
    cutoff: f32,
    reach: f32,
    overlap: f32,
    // The box's own volume, without the lengthening.
    volume: f32,
}

// How far the box has been driven.
struct Strain {
    // True strain, in STRAIN_UNITs. Adding to an integer loses nothing.
    total: vec3i,
    // The work that this has done on the atoms.
    work: f32,
}

// One copy of one atom, in the supercell.
struct Entry {
    // Where it was anchored, and the weighted sum of its laps.
    anchor: vec4u,
    // Where it is, and its element.
    place: vec4u,
}

struct Flags {
    // Set when an atom has gone half the skin. The gate reads it.
    rebuild: atomic<u32>,
    most_neighbors: atomic<u32>,
    most_entries: atomic<u32>,
    // Each of these is the complement of the lowest such row or slot, and zero if there is none.
    runaway: atomic<u32>,
    overlapping: atomic<u32>,
    // The box has shrunk or grown past its limits.
    is_box_lost: atomic<u32>,
}

const WHOLE_EDGE = 4294967296.0;
const STRAIN_UNIT = 1.0 / 268435456.0;
// The low bits of a word that hold an element.
const ELEMENT_BITS = 7u;

fn nearest(to: vec3u, origin: vec3u) -> vec3f {
    return vec3f(bitcast<vec3i>(to - origin));
}

// The faces that the nearest way from `origin` to `to` crosses: 1 forwards, -1 backwards.
fn crossings(to: vec3u, origin: vec3u) -> vec3i {
    return vec3i(to < origin) - vec3i(bitcast<vec3i>(to - origin) < vec3i());
}

// The place in the supercell of one copy of an atom that is `image` boxes from home.
fn widened(place: vec3u, image: vec3i, copy: u32, doublings: vec3u) -> vec3u {
    // Only the low bits of each count are kept.
    let boxes = bitcast<vec3u>(image) + vec3u(copy, copy >> doublings.x, copy >> (doublings.x + doublings.y));
    return (place >> doublings) | ((boxes << (vec3u(31u) - doublings)) << vec3u(1u));
}

fn cell_at(place: vec3u, cells: vec3u) -> vec3u {
    return ((place >> vec3u(10u)) * cells) >> vec3u(22u);
}

fn cell_number(cell: vec3u, cells: vec3u) -> u32 {
    return cell.x + cells.x * (cell.y + cells.y * cell.z);
}
