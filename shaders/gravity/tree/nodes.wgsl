// Makes every node at once from the leaves' keys (Karras 2012, High Performance Graphics), with a
// link past each subtree so that the walk needs no stack.

@group(0) @binding(0) var<uniform> tree: Tree;
@group(0) @binding(1) var<storage, read> leaf_count: u32;
@group(0) @binding(2) var<storage, read> leaves: array<vec4u>;
@group(0) @binding(3) var<storage, read> summaries: array<SummaryWords>;
@group(0) @binding(4) var<storage, read_write> nodes: array<NodeWords>;
@group(0) @binding(5) var<storage, read_write> extents: array<Extent>;
// Each node's parent, and the bits of that parent's pull.
@group(0) @binding(6) var<storage, read_write> parents: array<vec2u>;

fn depth_between(a: i32, b: i32) -> i32 {
    if b < 0 || max(a, b) >= i32(leaf_count) {
        return -1;
    }
    return shared_bits(leaves[a].xyz, leaves[b].xyz);
}

// The farthest leaf from `start` in `direction` that shares more than `depth` bits with it.
fn farthest_deeper(start: i32, direction: i32, depth: i32) -> i32 {
    var stride = 2;
    while depth_between(start, start + stride * direction) > depth {
        stride *= 2;
    }
    var found = start;
    for (stride /= 2; stride > 0; stride /= 2) {
        if depth_between(start, found + stride * direction) > depth {
            found += stride * direction;
        }
    }
    return found;
}

fn summary_of_leaves(first: u32, last: u32) -> Summary {
    var summary = summary_at(first);
    var low = first + 1u;
    var high = last + 1u;
    var level_start = 0u;
    for (var level_length = tree.slots; low < high; level_length /= FAN) {
        for (; low < high && low % FAN != 0u; low++) {
            summary = merged(summary, summary_at(level_start + low));
        }
        for (; low < high && high % FAN != 0u; high--) {
            summary = merged(summary, summary_at(level_start + high - 1u));
        }
        low /= FAN;
        high /= FAN;
        level_start += level_length;
    }
    return summary;
}

// The largest subtree that starts just after the leaf `last`.
fn node_after(last: i32) -> u32 {
    let start = last + 1;
    return 2u * u32(start) + u32(depth_between(start, start + 1) > depth_between(start, last));
}

// Gives what the node's children are to know of it.
fn store_node(index: u32, first: i32, last: i32, child: u32) -> vec2u {
    let summary = summary_of_leaves(u32(first), u32(last));
    nodes[index] = NodeWords(
        vec4f(summary.center, 0.0),
        vec4u(child, node_after(last), leaves[first].z, leaves[last].w),
        vec4f(-3.0 * summary.squares, summary.half_softening),
        vec4f(-3.0 * summary.products, summary.mass),
    );
    let size = longest(summary.high - summary.low);
    let pull = summary.mass / max(size * size, LEAST_SOFTENING2);
    extents[index] = Extent(vec4f(summary.low, sqrt(summary.softening_scatter / summary.mass)), vec4f(summary.high, pull));
    return vec2u(index, bitcast<u32>(pull));
}

@compute @workgroup_size(64)
fn make_nodes(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let index = group_index(group) * 64u + thread;
    if index >= leaf_count {
        return;
    }
    let k = i32(index);
    store_node(2u * index, k, k, NONE);
    if leaf_count == 1u {
        parents[0] = store_node(ROOT, 0, 0, NONE);
    } else if index + 1u < leaf_count {
        // Inner node k has leaf k at one end, and reaches towards the neighbour that is more like it.
        let direction = select(-1, 1, depth_between(k, k + 1) > depth_between(k, k - 1));
        let other_end = farthest_deeper(k, direction, depth_between(k, k - direction));
        let first = min(k, other_end);
        let last = max(k, other_end);
        let split = farthest_deeper(first, 1, depth_between(first, last));
        let left = 2u * u32(split) + u32(split > first);
        let right = 2u * u32(split + 1) + u32(split + 1 < last);
        let parent = store_node(2u * index + 1u, first, last, left);
        parents[left] = parent;
        parents[right] = parent;
    }
}
