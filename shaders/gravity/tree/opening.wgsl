// Sets each node's opening radius: about l/θ + 2s (after Barnes 1994), where l is the longest side of
// its box and s is the distance from the middle of the box to the centre of mass.
//
// A node whose pull is a small part of that of the cells around it adds little to the error, so it
// gets a wider angle, and may join a series from nearer. In a disc or a cusp, where small cells pull
// as hard as large ones, it does not. The numbers here gave the quickest walk for a given error on a
// Plummer sphere, a thin disc and a collision of galaxies.

@group(0) @binding(0) var<uniform> tree: Tree;
@group(0) @binding(1) var<storage, read> leaf_count: u32;
@group(0) @binding(2) var<storage, read> extents: array<Extent>;
@group(0) @binding(3) var<storage, read> parents: array<vec2u>;
@group(0) @binding(4) var<storage, read_write> nodes: array<NodeWords>;

// A key has 96 bits with its tie-break, and each level of the tree takes at least one.
const DEEPEST = 97u;
// Summing this few sources is cheaper than their multipole.
const FEW = 2u;
// The angle of a node that pulls as hard as any around it, over θ.
const NARROWEST = 0.78;

// From the second moments: 0 for a ball, 1/4 for a disc and 1 for a line.
fn linearity(node: Node) -> f32 {
    let trace = min(node.squares.x + node.squares.y + node.squares.z, -1e-36);
    let squares = node.squares / trace;
    let products = node.products / trace;
    return clamp(1.5 * (dot(squares, squares) + 2.0 * dot(products, products)) - 0.5, 1e-3, 1.0);
}

@compute @workgroup_size(128)
fn opening(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let index = group_index(group) * 128u + thread;
    if index >= max(2u * leaf_count - 1u, 2u) {
        return;
    }
    let extent = extents[index];
    let node = node_of(nodes[index]);
    var ambient_pull = extent.high.w;
    var ancestor = index;
    for (var depth = 0u; depth < DEEPEST && ancestor != ROOT; depth++) {
        let parent = parents[ancestor];
        ancestor = parent.x;
        ambient_pull = max(ambient_pull, bitcast<f32>(parent.y));
    }
    let weakness = clamp(ambient_pull / max(extent.high.w, 1e-30), 1.0, 1e6);
    let widening = min(pow(weakness, 0.22), 3.0);

    let sides = extent.high.xyz - extent.low.xyz;
    let lopsidedness = abs(node.center - 0.5 * (extent.low.xyz + extent.high.xyz));
    // The expansion does not converge nearer than the farthest source, and slowest along a line. Sources seldom
    // reach the very corner of their box.
    let farthest = length(0.5 * sides + lopsidedness);
    let angle = tree.theta * NARROWEST * widening;
    let by_angle = longest(sides) / angle + 2.0 * length(lopsidedness) / pow(widening, 0.8);
    let thinness = pow(linearity(node), 4.0);
    let radius = max(by_angle, 0.92 * farthest) * (1.0 + 2.0 * thinness);
    // Nor does one mean softening stand for several, nearer than they differ.
    let radius2 = radius * radius + 4.0 * extent.low.w / (tree.theta * tree.theta);
    // Along a line the pulls all but cancel, and leave a series' error standing.
    let wariness = 1.3 * pow(weakness, -0.4) + 15.0 * thinness;
    nodes[index].sphere.w = with_wariness(select(radius2, 1e38, node.end - node.first <= FEW), wariness);
}
