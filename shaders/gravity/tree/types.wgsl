// The tree is the binary radix tree of the sources' Hilbert keys, so each node is a run of sources.
// Leaf k is node 2k, and inner node k is node 2k + 1.

const ROOT = 1u;
const NONE = 0xffffffffu;

struct Tree {
    bodies: u32,
    sources: u32,
    // The sources are cut into slots of SLOT, and at most one leaf starts in each.
    slots: u32,
    theta: f32,
}

struct Node {
    center: vec3f,
    // A body nearer than the root of this to the centre of mass must look inside.
    opening_radius2: f32,
    child: u32,
    // The node that follows this one's whole subtree.
    next: u32,
    first: u32,
    end: u32,
    // The second moments about the centre of mass, times -3: xx, yy, zz and then xy, xz, yz.
    squares: vec3f,
    half_softening: f32,
    products: vec3f,
    mass: f32,
}

// The tight box round a node's sources.
struct Extent {
    low: vec3f,
    // The standard deviation of the half softenings.
    softening_spread: f32,
    high: vec3f,
    // Mass over size squared: the scale of the node's own pull, close by.
    pull: f32,
}

fn longest(sides: vec3f) -> f32 {
    return max(sides.x, max(sides.y, sides.z));
}

// From the second moments: 0 for a ball, 1/4 for a disc and 1 for a line.
fn linearity(node: Node) -> f32 {
    let trace = min(node.squares.x + node.squares.y + node.squares.z, -1e-36);
    let squares = node.squares / trace;
    let products = node.products / trace;
    return clamp(1.5 * (dot(squares, squares) + 2.0 * dot(products, products)) - 0.5, 1e-3, 1.0);
}

// How many leading bits two keys share. The sources' places break ties, so no two keys are equal.
fn shared_bits(a: vec3u, b: vec3u) -> i32 {
    let zeros = countLeadingZeros(a ^ b);
    return i32(zeros.x + select(0u, zeros.y + select(0u, zeros.z, zeros.y == 32u), zeros.x == 32u));
}
