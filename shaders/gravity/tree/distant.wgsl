// Takes the nodes that are far from a whole group out of its walk.
//
// Each thread looks at a different node, and adds it to a series about the group's middle. A node
// then costs one thread's work and not every body's. What is too near for the series is left to
// the walk, as a list of subtrees.

@group(0) @binding(5) var<storage, read_write> groups: array<Group>;

// Distant nodes are so cheap that their opening radii, squared, are taken this much larger.
const STRICTNESS = 2.0;
// What becomes of a node: it is split, walked, taken whole by every body, or added to the series.
const SPLIT = 0u;
const WALKED = 1u;
const WHOLE = 2u;
const DISTANT = 3u;
// Workgroup memory limits how many searches run at once, so the list is short.
const MOST_PENDING = 4u * THREADS;

// Pairs of siblings that wait their turn. Before and after, room for a vector from each thread.
var<workgroup> pending: array<u32, MOST_PENDING>;
// For each verdict but the last, a bit for each of the 64 threads.
var<workgroup> votes: array<atomic<u32>, 6>;
var<workgroup> is_searching: u32;

fn partners_value(thread: u32, stride: u32, value: vec4f) -> vec4f {
    workgroupBarrier();
    for (var part = 0u; part < 4u; part++) {
        pending[part * THREADS + thread] = bitcast<u32>(value[part]);
    }
    workgroupBarrier();
    let at = (thread ^ stride) + vec4u(0u, 1u, 2u, 3u) * THREADS;
    return bitcast<vec4f>(vec4u(pending[at.x], pending[at.y], pending[at.z], pending[at.w]));
}

fn least_of_all(thread: u32, own_value: vec4f) -> vec4f {
    var value = own_value;
    for (var stride = 1u; stride < THREADS; stride *= 2u) {
        value = min(value, partners_value(thread, stride, value));
    }
    return value;
}

fn sum_of_all(thread: u32, own_value: vec4f) -> vec4f {
    var value = own_value;
    for (var stride = 1u; stride < THREADS; stride *= 2u) {
        value += partners_value(thread, stride, value);
    }
    return value;
}

fn series_of_all(thread: u32, part: Series) -> Series {
    let a = sum_of_all(thread, vec4f(part.acceleration, part.radial));
    let b = sum_of_all(thread, vec4f(part.squares, part.xyz));
    let c = sum_of_all(thread, vec4f(part.products, part.zz.x));
    let d = sum_of_all(thread, vec4f(part.xx, part.zz.y));
    let e = sum_of_all(thread, vec4f(part.yy, part.zz.z));
    var potential = 0.0;
    if POTENTIAL {
        potential = sum_of_all(thread, vec4f(part.potential)).x;
    }
    return Series(a.xyz, b.xyz, c.xyz, a.w, d.xyz, e.xyz, vec3f(c.w, d.w, e.w), b.w, potential);
}

// Thread 0 does this between rounds, while the others wait.
fn prepare_round(has_work: bool) {
    for (var word = 0u; word < 6u; word++) {
        atomicStore(&votes[word], 0u);
    }
    is_searching = u32(has_work);
}

struct Counted {
    // The threads before this one that gave the same verdict.
    earlier: u32,
    // All that gave each verdict.
    totals: vec3u,
}

fn count_votes(thread: u32, verdict: u32) -> Counted {
    let low = vec3u(atomicLoad(&votes[0]), atomicLoad(&votes[2]), atomicLoad(&votes[4]));
    let high = vec3u(atomicLoad(&votes[1]), atomicLoad(&votes[3]), atomicLoad(&votes[5]));
    let of_listed = select(vec2u(low.z, high.z), vec2u(low.y, high.y), verdict == WALKED);
    let own = select(of_listed, vec2u(low.x, high.x), verdict == SPLIT);
    let before = (1u << (thread % 32u)) - 1u;
    let earlier = countOneBits(own & select(vec2u(before, 0u), vec2u(0xffffffffu, before), thread >= 32u));
    return Counted(earlier.x + earlier.y, countOneBits(low) + countOneBits(high));
}

// Both children in one word: the first, and then whether the second is an inner node.
fn children_of(node: Node) -> u32 {
    return 2u * node.child + u32(node.next / 2u != node.child / 2u + 2u);
}

fn child_among(children: u32, is_second: bool) -> u32 {
    return select(children / 2u, 2u * (children / 4u + 1u) + children % 2u, is_second);
}

// The nodes that hold the group must all be split, one round after another. So the search starts below them:
// each thread takes one of the branches that the way down passes, and the next takes the node at its end.
fn first_node(thread: u32, rank: u32) -> u32 {
    var index = ROOT;
    var links = nodes[ROOT].links;
    var own = NONE;
    var depth = 0u;
    for (; depth < THREADS - 1u && links.x != NONE && links.w - links.z > 4u * GROUP; depth++) {
        let first_child = nodes[links.x].links;
        let is_in_first = rank < first_child.w;
        own = select(own, select(links.x, first_child.y, is_in_first), depth == thread);
        index = select(first_child.y, links.x, is_in_first);
        links = nodes[index].links;
    }
    return select(own, index, depth == thread);
}

@compute @workgroup_size(THREADS)
fn distant(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
    let group = stretch.first + group_index(id);
    if thread == 0u {
        is_searching = count_of(group);
    }
    let count = workgroupUniformLoad(&is_searching);
    if count == 0u {
        return;
    }
    var low = vec4f(1e38);
    var high = -low;
    for (var member = 0u; member < GROUP; member += THREADS) {
        let body = target_at(place_of(group, min(member + thread, count - 1u)));
        low = min(low, body);
        high = max(high, body);
    }
    low = least_of_all(thread, low);
    high = -least_of_all(thread, -high);
    let own_ranks = vec2u(rank_at(place_of(group, 0u)), rank_at(place_of(group, count - 1u)));
    let middle = 0.5 * (low + high);
    let spread = 0.5 * (high - low);
    let far2 = stretch.far_ratio2 * (dot(spread.xyz, spread.xyz) + 4.0 * spread.w);
    if thread == 0u {
        prepare_round(true);
    }

    var series = Series();
    var index = first_node(thread, own_ranks.x);
    var waiting = 0u;
    var walked = 0u;
    var whole = 0u;
    var has_room = true;
    while workgroupUniformLoad(&is_searching) != 0u {
        let taken = min(waiting, THREADS / 2u);
        waiting -= taken;
        if thread / 2u < taken {
            index = child_among(pending[waiting + thread / 2u], thread % 2u == 1u);
        }
        var verdict = DISTANT;
        var children = 0u;
        if index != NONE {
            let node = node_of(nodes[index]);
            let offset = node.center - middle.xyz;
            let square = softened_square(offset, softening2_between(middle, node.half_softening));
            let gap = max(abs(offset) - spread.xyz, vec3f());
            let gap2 = softened_square(gap, softening2_between(low, node.half_softening));
            let opening2 = STRICTNESS * node.opening_radius2;
            let least2 = far2 * wariness_of(node);
            let is_apart = !holds_any(node, own_ranks);
            children = children_of(node);
            if is_apart && square >= least2 && gap2 >= opening2 {
                series = add_to_series(series, node, offset, square);
            } else {
                verdict = select(WALKED, WHOLE, is_apart && gap2 >= node.opening_radius2);
                // A node that is small beside that distance has few distant parts to find.
                if node.child != NONE && opening2 > least2 {
                    verdict = SPLIT;
                }
                atomicOr(&votes[2u * verdict + thread / 32u], 1u << (thread % 32u));
            }
        }

        // Places follow the threads' order, so that the sums do not depend on their timing.
        workgroupBarrier();
        let counted = count_votes(thread, verdict);
        let totals = counted.totals;
        has_room = waiting + totals.x <= MOST_PENDING && walked + totals.y + whole + totals.z <= MOST_SUBTREES;
        if has_room && verdict == SPLIT {
            pending[waiting + counted.earlier] = children;
        } else if has_room && verdict != DISTANT {
            let from_the_end = MOST_SUBTREES - 1u - whole - counted.earlier;
            let place = select(from_the_end, walked + counted.earlier, verdict == WALKED);
            groups[group].subtrees[place] = index;
        }
        waiting += totals.x;
        walked += totals.y;
        whole += totals.z;
        index = NONE;
        workgroupBarrier();
        if thread == 0u {
            prepare_round(waiting > 0u && has_room);
        }
    }

    series = series_of_all(thread, series);
    storageBarrier();
    if thread == 0u {
        // A search that ran out of room is dropped, which leaves the whole tree to the walk.
        if !has_room || waiting > 0u {
            series = Series();
            groups[group].subtrees[0] = ROOT;
            walked = 1u;
            whole = 0u;
        }
        groups[group].series = series;
        groups[group].middle = middle.xyz;
        groups[group].walked = walked;
        groups[group].whole = whole;
    }
}
