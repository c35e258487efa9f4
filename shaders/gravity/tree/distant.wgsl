// Takes the nodes that are far from a whole workgroup out of its walk.
//
// Each thread looks at a different node, and adds it to a series about the workgroup's middle. A node
// then costs one thread's work and not every thread's. What is too near for the series is left to
// the walk, as a list of subtrees.

// Distant nodes are so cheap that their opening radii, squared, are taken this much larger.
const STRICTNESS = 2.0;
// Workgroup memory limits how many walks run at once, so the lists are short.
const MOST_PENDING = 4u * THREADS;
const MOST_SUBTREES = 256u;

// The first of each two siblings that wait their turn. Before and after, room for a vector from each thread.
var<workgroup> pending: array<u32, MOST_PENDING>;
var<workgroup> subtrees: array<u32, MOST_SUBTREES>;
// A bit for each of the 64 threads that splits its node, and then for each that leaves its node to the walk.
var<workgroup> votes: array<atomic<u32>, 4>;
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
    return Series(a.xyz, b.xyz, c.xyz, a.w, d.xyz, e.xyz, vec3f(c.w, d.w, e.w), b.w);
}

// Thread 0 does this between rounds, while the others wait.
fn prepare_round(has_work: bool) {
    for (var word = 0u; word < 4u; word++) {
        atomicStore(&votes[word], 0u);
    }
    is_searching = u32(has_work);
}

// The votes to split and to walk: those of the threads before this one, and then those of all.
fn count_votes(thread: u32) -> vec4u {
    let low = vec2u(atomicLoad(&votes[0]), atomicLoad(&votes[2]));
    let high = vec2u(atomicLoad(&votes[1]), atomicLoad(&votes[3]));
    let earlier = countOneBits(select(low, high, thread >= 32u) & vec2u((1u << (thread % 32u)) - 1u));
    return vec4u(earlier + thread / 32u * countOneBits(low), countOneBits(low) + countOneBits(high));
}

struct Distant {
    series: Series,
    middle: vec3f,
    // How many of `subtrees` are left to walk.
    subtree_count: u32,
}

// Takes nothing out.
fn nothing_distant(thread: u32) -> Distant {
    if thread == 0u {
        subtrees[0] = ROOT;
    }
    return Distant(Series(), vec3f(), 1u);
}

// All of the workgroup must call this, each thread with the box round its own bodies.
fn take_distant_nodes(thread: u32, group_ranks: vec2u, own_low: vec4f, own_high: vec4f) -> Distant {
    let low = least_of_all(thread, own_low);
    let high = -least_of_all(thread, -own_high);
    let middle = 0.5 * (low + high);
    let spread = 0.5 * (high - low);
    let far2 = stretch.far_ratio2 * (dot(spread.xyz, spread.xyz) + 4.0 * spread.w);
    workgroupBarrier();
    if thread == 0u {
        pending[0] = ROOT;
        prepare_round(true);
    }

    var series = Series();
    var waiting = 1u;
    var listed = 0u;
    var has_room = true;
    while workgroupUniformLoad(&is_searching) != 0u {
        let taken = min(waiting, THREADS / 2u);
        waiting -= taken;
        var index = NONE;
        if thread / 2u < taken {
            index = pending[waiting + thread / 2u];
            if thread % 2u == 1u {
                index = nodes[index].next;
            }
        }
        let node = nodes[select(index, ROOT, index == NONE)];
        let offset = node.center - middle.xyz;
        let square = softened_square(offset, softening2_between(middle, node.half_softening));
        let gap = max(abs(offset) - spread.xyz, vec3f());
        let opening2 = STRICTNESS * node.opening_radius2;
        // Along a line the pulls all but cancel, and leave the series' error standing.
        let least2 = far2 * (1.0 + 15.0 * pow(linearity(node), 4.0));
        let is_distant = square >= least2 && !holds_any(node, group_ranks)
            && softened_square(gap, softening2_between(low, node.half_softening)) >= opening2;
        let is_voting = index != NONE && !is_distant;
        // A node that is small beside that distance has few distant parts to find.
        let splits = node.child != NONE && opening2 > least2;
        if is_voting {
            atomicOr(&votes[select(2u, 0u, splits) + thread / 32u], 1u << (thread % 32u));
        } else if index != NONE {
            series = add_to_series(series, node, offset, square);
        }

        // Places follow the threads' order, so that the sums do not depend on their timing.
        workgroupBarrier();
        let counted = count_votes(thread);
        has_room = waiting + counted.z <= MOST_PENDING && listed + counted.w <= MOST_SUBTREES;
        if is_voting && has_room {
            if splits {
                pending[waiting + counted.x] = node.child;
            } else {
                subtrees[listed + counted.y] = index;
            }
        }
        waiting += counted.z;
        listed += counted.w;
        workgroupBarrier();
        if thread == 0u {
            prepare_round(waiting > 0u && has_room);
        }
    }

    var distant = Distant(series_of_all(thread, series), middle.xyz, listed);
    // A search that ran out of room is dropped.
    if !has_room || waiting > 0u {
        distant = nothing_distant(thread);
    }
    return distant;
}
