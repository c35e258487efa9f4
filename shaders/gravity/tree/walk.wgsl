// Sums the tree's pull on each body (Barnes and Hut 1986, Nature 324, 446).
//
// A distant node acts through its mass and second moments, and the walk skips its subtree. A near
// one is entered, and a near leaf's sources are summed one by one. A thread holds a few bodies that
// are neighbours in Hilbert order, and the most distant nodes are worked out once for all of them.

struct Stretch {
    first: u32,
    end: u32,
    softening2: f32,
    // A node is far from a thread beyond this many times the spread of the thread's bodies.
    far_ratio: f32,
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

fn softening2_between(body: vec4f, half_softening: f32) -> f32 {
    return select(stretch.softening2, body.w + half_softening, MIXED_SOFTENING);
}

// Adds the node's multipole to each body, unless one is too near.
fn try_multipole(node: Node) -> bool {
    var offset: array<vec3f, PER_THREAD>;
    var square: array<f32, PER_THREAD>;
    var nearest = 1e38;
    for (var b = 0u; b < PER_THREAD; b++) {
        offset[b] = node.center - own[b].xyz;
        square[b] = softened_square(offset[b], softening2_between(own[b], node.half_softening));
        nearest = min(nearest, square[b]);
    }
    let is_accepted = !any_thread(nearest < node.opening_radius2);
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

@compute @workgroup_size(THREADS)
fn walk(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let group_first = stretch.first + group_index(group) * THREADS * PER_THREAD;
    if group_first >= stretch.end {
        return;
    }
    // Threads past the end repeat the last body, because they still have to vote.
    let first = group_first + thread * PER_THREAD;
    let lowest_rank = rank_at(min(first, stretch.end - 1u));
    let highest_rank = rank_at(min(first + PER_THREAD - 1u, stretch.end - 1u));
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
    let middle = 0.5 * (low + high);
    let spread = 0.5 * (high - low);
    let far2 = stretch.far_ratio * stretch.far_ratio * (dot(spread.xyz, spread.xyz) + 4.0 * spread.w);

    var far_field = FarField();
    var index = ROOT;
    while index != NONE {
        let node = nodes[index];
        let offset = node.center - middle.xyz;
        let square = softened_square(offset, softening2_between(middle, node.half_softening));
        // However soft the law, a body must not feel its own mass through a multipole.
        let holds_own = (node.first <= highest_rank) & (lowest_rank < node.end);
        var is_done = !any_thread(holds_own | (square < node.opening_radius2));
        if is_done {
            if POTENTIAL || any_thread(square < far2) {
                is_done = try_multipole(node);
            } else {
                far_field = add_far_node(far_field, node, offset, square);
            }
        }
        if !is_done && node.child == NONE {
            add_leaf(node);
        }
        index = select(node.child, node.next, is_done | (node.child == NONE));
    }

    // Mesa's software driver silently ends a thread's loops after 65,535 rounds.
    let unfinished = f32(index != NONE);
    for (var b = 0u; b < PER_THREAD; b++) {
        if first + b < stretch.end {
            totals[order[first + b]] = vec4f(sum[b] + far_field_at(far_field, own[b].xyz - middle.xyz), unfinished);
        }
    }
}
