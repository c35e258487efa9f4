// Sets each node's opening radius: about l/θ + 2s (after Barnes 1994), where l is the longest side of
// its box and s is the distance from the middle of the box to the centre of mass.
//
// A node whose pull is a small part of that of the cells around it adds little to the error, so it
// gets a wider angle. In a disc or a cusp, where small cells pull as hard as large ones, it does not.
// The numbers here gave the quickest walk for a given error on a Plummer sphere.

@group(0) @binding(0) var<uniform> tree: Tree;
@group(0) @binding(1) var<storage, read> leaf_count: u32;
@group(0) @binding(2) var<storage, read> extents: array<Extent>;
@group(0) @binding(3) var<storage, read> parents: array<u32>;
@group(0) @binding(4) var<storage, read_write> nodes: array<Node>;

// A key has 96 bits with its tie-break, and each level of the tree takes at least one.
const DEEPEST = 97u;
// Summing this few sources is cheaper than their multipole.
const FEW = 2u;
// The angle of a node that pulls as hard as any around it, over θ.
const NARROWEST = 0.78;

@compute @workgroup_size(128)
fn opening(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let index = group_index(group) * 128u + thread;
    if index >= max(2u * leaf_count - 1u, 2u) {
        return;
    }
    let extent = extents[index];
    var ambient_pull = extent.pull;
    var ancestor = index;
    for (var depth = 0u; depth < DEEPEST && ancestor != ROOT; depth++) {
        ancestor = parents[ancestor];
        ambient_pull = max(ambient_pull, extents[ancestor].pull);
    }
    let weakness = clamp(ambient_pull / max(extent.pull, 1e-30), 1.0, 1e6);
    let theta = tree.theta * NARROWEST * min(pow(weakness, 0.25), 3.0);

    let sides = extent.high - extent.low;
    let lopsidedness = abs(nodes[index].center - 0.5 * (extent.low + extent.high));
    // The expansion does not converge nearer than the farthest source, and slowest along a line.
    let farthest = length(0.5 * sides + lopsidedness);
    let by_angle = longest(sides) / theta + 2.0 * length(lopsidedness);
    let radius = max(by_angle, 1.05 * farthest) * (1.0 + 2.0 * pow(linearity(nodes[index]), 4.0));
    // Nor does one mean softening stand for several, nearer than they differ.
    let radius2 = radius * radius + 4.0 * extent.softening_spread / (tree.theta * tree.theta);
    nodes[index].opening_radius2 = select(radius2, 1e38, nodes[index].end - nodes[index].first <= FEW);
}
