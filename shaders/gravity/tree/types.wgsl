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
    // Its lowest five bits hold the node's `wariness`.
    opening_radius2: f32,
    child: u32,
    // The node that follows this one's whole subtree. After the last leaf it is the one that would come next.
    next: u32,
    first: u32,
    end: u32,
    // The second moments about the centre of mass, times -3: xx, yy, zz and then xy, xz, yz.
    squares: vec3f,
    half_softening: f32,
    products: vec3f,
    mass: f32,
}

// A `Node`, in the four loads that it should take. Drivers would load and store each of its fields apart.
struct NodeWords {
    sphere: vec4f,
    links: vec4u,
    squares: vec4f,
    products: vec4f,
}

fn node_of(words: NodeWords) -> Node {
    let links = words.links;
    return Node(
        words.sphere.xyz,
        words.sphere.w,
        links.x,
        links.y,
        links.z,
        links.w,
        words.squares.xyz,
        words.squares.w,
        words.products.xyz,
        words.products.w,
    );
}

// The tight box round a node's sources.
struct Extent {
    // In w, the standard deviation of the half softenings.
    low: vec4f,
    // In w, mass over size squared: the scale of the node's own pull, close by.
    high: vec4f,
}

// A factor on the square of the least distance at which a series may stand for the node.
fn wariness_of(node: Node) -> f32 {
    return exp2(0.25 * f32(bitcast<u32>(node.opening_radius2) & 31u) - 3.0);
}

fn with_wariness(radius2: f32, wariness: f32) -> f32 {
    return bitcast<f32>((bitcast<u32>(radius2) & ~31u) | u32(clamp(round(4.0 * log2(wariness) + 12.0), 0.0, 31.0)));
}

fn longest(sides: vec3f) -> f32 {
    return max(sides.x, max(sides.y, sides.z));
}

// How many leading bits two keys share. The sources' places break ties, so no two keys are equal.
fn shared_bits(a: vec3u, b: vec3u) -> i32 {
    let zeros = countLeadingZeros(a ^ b);
    return i32(zeros.x + select(0u, zeros.y + select(0u, zeros.z, zeros.y == 32u), zeros.x == 32u));
}
