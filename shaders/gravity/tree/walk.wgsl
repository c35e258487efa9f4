// Sums the tree's pull on each body (Barnes and Hut 1986, Nature 324, 446).
//
// A node that is far enough acts through its mass and second moments, and the walk skips its subtree.
// A nearer one is entered, and a near leaf's sources are summed one by one. A thread holds a few bodies
// of a group, which `distant.wgsl` has spared most nodes.

@group(0) @binding(5) var<storage, read> groups: array<Group>;
@group(0) @binding(6) var<storage, read> sources: array<vec4f>;
@group(0) @binding(7) var<storage, read> order: array<u32>;
// w is 1 where the walk did not reach the end.
@group(0) @binding(8) var<storage, read_write> totals: array<vec4f>;

// The thread's bodies: position and half softening. As a private variable, NVIDIA's compiler would keep two copies,
// and passed by value, SwiftShader would copy them at every call.
alias Own = ptr<function, array<vec4f, PER_THREAD>>;
// Their ranks among the sources, and their sums so far.
var<private> own_rank: array<u32, PER_THREAD>;
var<private> sum: array<vec3f, PER_THREAD>;

// Adds the node's multipole to each body, unless one is too near.
fn try_multipole(own: Own, node: Node, own_ranks: vec2u) -> bool {
    var offset: array<vec3f, PER_THREAD>;
    var square: array<f32, PER_THREAD>;
    var is_near = holds_any(node, own_ranks);
    for (var b = 0u; b < PER_THREAD; b++) {
        offset[b] = node.center - (*own)[b].xyz;
        square[b] = softened_square(offset[b], softening2_between((*own)[b], node.half_softening));
        is_near |= square[b] < CAUTION * node.opening_radius2;
    }
    let is_accepted = !any_thread(is_near);
    if is_accepted {
        for (var b = 0u; b < PER_THREAD; b++) {
            sum[b] = add_multipole(sum[b], node, offset[b], square[b]);
        }
    }
    return is_accepted;
}

fn add_source_at(own: Own, rank: u32) {
    let source = sources[rank];
    var half_softening = 0.0;
    if MIXED_SOFTENING {
        half_softening = half_softenings[u32(TRACERS) * stretch.bodies + rank];
    }
    for (var b = 0u; b < PER_THREAD; b++) {
        let softening2 = softening2_between((*own)[b], half_softening);
        sum[b] = add_source(sum[b], source.xyz - (*own)[b].xyz, source.w, softening2, rank == own_rank[b]);
    }
}

fn add_leaf(own: Own, leaf: Node) {
    for (var rank = leaf.first; rank < leaf.end; rank++) {
        add_source_at(own, rank);
    }
}

// Says whether it reached the subtree's end. Mesa's software driver silently ends a thread's loops after 65,535 rounds.
fn add_subtree(own: Own, root: u32, own_ranks: vec2u) -> bool {
    let after = nodes[root].links.y;
    var index = root;
    while index != after {
        let node = node_of(nodes[index]);
        let is_done = try_multipole(own, node, own_ranks);
        if !is_done && node.child == NONE {
            add_leaf(own, node);
        }
        index = select(node.child, node.next, is_done | (node.child == NONE));
    }
    return index == after;
}

// Every branch here is the same for a whole subgroup, in a way that a compiler can see. Where it cannot, it spends
// a fifth of the walk on finding out which threads are still together.
@compute @workgroup_size(THREADS)
fn walk(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
    const PARTS = GROUP / (THREADS * PER_THREAD);
    let group = stretch.first + group_index(id) / PARTS;
    let first = (group_index(id) % PARTS * THREADS + thread) * PER_THREAD;
    let count = count_of(group);
    if count == 0u || !any_thread(first < count) {
        return;
    }
    // Threads past the end repeat the last body, because they still have to vote.
    let series = groups[group].series;
    var own: array<vec4f, PER_THREAD>;
    var places: array<u32, PER_THREAD>;
    for (var b = 0u; b < PER_THREAD; b++) {
        places[b] = place_of(group, min(first + b, count - 1u));
        own[b] = target_at(places[b]);
        own_rank[b] = select(NONE, rank_at(places[b]), sorted_positions[places[b]].w > 0.0);
        sum[b] = series_at(series, own[b].xyz - groups[group].middle);
    }
    let own_ranks = vec2u(rank_at(places[0]), rank_at(places[PER_THREAD - 1u]));
    for (var k = MOST_SUBTREES - groups[group].whole; k < MOST_SUBTREES; k++) {
        let node = node_of(nodes[groups[group].subtrees[k]]);
        for (var b = 0u; b < PER_THREAD; b++) {
            let offset = node.center - own[b].xyz;
            let square = softened_square(offset, softening2_between(own[b], node.half_softening));
            sum[b] = add_multipole(sum[b], node, offset, square);
        }
    }
    let subtree_count = groups[group].walked;
    var walked = 0u;
    for (var k = 0u; k < subtree_count; k++) {
        walked += u32(add_subtree(&own, groups[group].subtrees[k], own_ranks));
    }
    for (var b = 0u; b < PER_THREAD; b++) {
        if first + b < count {
            totals[order[place_of(group, first + b)]] = vec4f(sum[b], f32(walked != subtree_count));
        }
    }
}
