// Sums the tree's pull on each body (Barnes and Hut 1986, Nature 324, 446).
//
// A node that is far enough acts through its mass and second moments, and the walk skips its subtree.
// A nearer one is entered, and a near leaf's sources are summed one by one. A workgroup holds bodies
// that are neighbours in Hilbert order, a few to a thread, and `distant.wgsl` first spares it most nodes.

struct Stretch {
    first: u32,
    end: u32,
    softening2: f32,
    // The square of the least distance of a distant node, over that of the spread of a workgroup's bodies.
    far_ratio2: f32,
}

@group(0) @binding(0) var<uniform> stretch: Stretch;
@group(0) @binding(1) var<storage, read> nodes: array<Node>;
@group(0) @binding(2) var<storage, read> sources: array<vec4f>;
@group(0) @binding(3) var<storage, read> sorted_positions: array<vec4f>;
@group(0) @binding(4) var<storage, read> order: array<u32>;
// For each sorted body, how many sources come before it. Read only if TRACERS.
@group(0) @binding(5) var<storage, read> ranks: array<u32>;
// In input order, and in the tree's. Read only if MIXED_SOFTENING.
@group(0) @binding(6) var<storage, read> half_softenings: array<f32>;
@group(0) @binding(7) var<storage, read> source_half_softenings: array<f32>;
// w is 1 where the walk did not reach the end.
@group(0) @binding(8) var<storage, read_write> totals: array<vec4f>;

// The thread's bodies: position and half softening, rank among the sources, and sum so far.
var<private> own: array<vec4f, PER_THREAD>;
var<private> own_rank: array<u32, PER_THREAD>;
var<private> sum: array<vec3f, PER_THREAD>;

fn rank_at(place: u32) -> u32 {
    if TRACERS {
        return ranks[place];
    }
    return place;
}

// The ranks of the first and the last of so many bodies.
fn ranks_of(first: u32, count: u32) -> vec2u {
    return vec2u(rank_at(min(first, stretch.end - 1u)), rank_at(min(first + count, stretch.end) - 1u));
}

// However soft the law, a body must not feel its own mass through a multipole.
fn holds_any(node: Node, own_ranks: vec2u) -> bool {
    return (node.first <= own_ranks.y) & (own_ranks.x < node.end);
}

fn softening2_between(body: vec4f, half_softening: f32) -> f32 {
    return select(stretch.softening2, body.w + half_softening, MIXED_SOFTENING);
}

// Adds the node's multipole to each body, unless one is too near.
fn try_multipole(node: Node, own_ranks: vec2u) -> bool {
    var offset: array<vec3f, PER_THREAD>;
    var square: array<f32, PER_THREAD>;
    var nearest = 1e38;
    for (var b = 0u; b < PER_THREAD; b++) {
        offset[b] = node.center - own[b].xyz;
        square[b] = softened_square(offset[b], softening2_between(own[b], node.half_softening));
        nearest = min(nearest, square[b]);
    }
    let is_accepted = !any_thread(holds_any(node, own_ranks) | (nearest < node.opening_radius2));
    if is_accepted {
        for (var b = 0u; b < PER_THREAD; b++) {
            sum[b] = add_multipole(sum[b], node, offset[b], square[b]);
        }
    }
    return is_accepted;
}

fn add_leaf(leaf: Node) {
    for (var rank = leaf.first; rank < leaf.end; rank++) {
        let source = sources[rank];
        var half_softening = 0.0;
        if MIXED_SOFTENING {
            half_softening = source_half_softenings[rank];
        }
        for (var b = 0u; b < PER_THREAD; b++) {
            let softening2 = softening2_between(own[b], half_softening);
            sum[b] = add_source(sum[b], source.xyz - own[b].xyz, source.w, softening2, rank == own_rank[b]);
        }
    }
}

// Says whether it reached the subtree's end. Mesa's software driver silently ends a thread's loops after 65,535 rounds.
fn add_subtree(root: u32, own_ranks: vec2u) -> bool {
    let after = nodes[root].next;
    var index = root;
    while index != after {
        let node = nodes[index];
        let is_done = try_multipole(node, own_ranks);
        if !is_done && node.child == NONE {
            add_leaf(node);
        }
        index = select(node.child, node.next, is_done | (node.child == NONE));
    }
    return index == after;
}

@compute @workgroup_size(THREADS)
fn walk(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let group_first = stretch.first + group_index(group) * THREADS * PER_THREAD;
    if group_first >= stretch.end {
        return;
    }
    // Threads past the end repeat the last body, because they still have to vote.
    let first = group_first + thread * PER_THREAD;
    let own_ranks = ranks_of(first, PER_THREAD);
    var low = vec4f(1e38);
    var high = -low;
    for (var b = 0u; b < PER_THREAD; b++) {
        let place = min(first + b, stretch.end - 1u);
        own[b] = vec4f(sorted_positions[place].xyz, 0.0);
        if MIXED_SOFTENING {
            own[b].w = half_softenings[order[place]];
        }
        own_rank[b] = select(NONE, rank_at(place), sorted_positions[place].w > 0.0);
        low = min(low, own[b]);
        high = max(high, own[b]);
    }
    var distant = nothing_distant(thread);
    if !POTENTIAL {
        distant = take_distant_nodes(thread, ranks_of(group_first, THREADS * PER_THREAD), low, high);
    }
    for (var b = 0u; b < PER_THREAD; b++) {
        sum[b] = series_at(distant.series, own[b].xyz - distant.middle);
    }
    workgroupBarrier();

    var walked = 0u;
    for (var place = 0u; place < distant.subtree_count; place++) {
        walked += u32(add_subtree(subtrees[place], own_ranks));
    }
    for (var b = 0u; b < PER_THREAD; b++) {
        if first + b < stretch.end {
            totals[order[first + b]] = vec4f(sum[b], f32(walked != distant.subtree_count));
        }
    }
}
