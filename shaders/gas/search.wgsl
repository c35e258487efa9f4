// Finds a particle's neighbours. The including shader binds `boxes`, `particles`, `slots`, `order` and `tick`.
//
// A leaf is eight particles in a row along the curve, and each box above bounds eight of the level below. A search
// goes in rounds: it lists some near runs of particles, marks the neighbours in them, and hands those out. The threads
// that run in step then stay on the same one of those jobs, and no list can overflow. Neighbours come in the curve's
// order, whatever the boxes are, which keeps every sum the same to the bit.
//
// LANES threads share a particle, and each takes every LANES-th of the boxes and particles that are to be tested.
// So a run is eight particles for each of them.

struct Search {
    position: vec3f,
    radius: f32,
    // Whether it also finds the particles whose own smoothing length reaches `position`.
    is_mutual: bool,
    thread: u32,
    // The box to open next, and for each box above it a byte with a bit for each near child that is still to come.
    node: u32,
    pending: vec2u,
    has_more: bool,
    // False in the end if the driver has cut a loop short, as Mesa's software driver does with long ones.
    is_finished: bool,
    // The round's entries, those that are taken, and what is left of the last.
    count: u32,
    taken: u32,
    entry: u32,
    found: u32,
}

const ROOM = 24u;
const THREADS = 64u;

// Each is a run's number, and in the low byte a bit for each neighbour.
var<private> entries: array<u32, ROOM>;

fn place_of(group: vec3u, thread: u32) -> u32 {
    return (group_index(group) * THREADS + thread) / LANES;
}

fn is_wanted(place: u32) -> bool {
    return place < law.count && particles[motion_at(place)].w != 0.0 && is_active(slots[order[place]], tick);
}

// A thread that has nothing to look for must still take part in every round.
fn new_search(is_needed: bool, position: vec3f, radius: f32, is_mutual: bool, thread: u32) -> Search {
    return Search(position, radius, is_mutual, thread, 0u, vec2u(), is_needed, false, 0u, 0u, 0u, 0u);
}

fn is_reached(search: ptr<function, Search>, offset: vec3f, its_reach: f32) -> bool {
    let reach = select((*search).radius, max((*search).radius, its_reach), (*search).is_mutual);
    return dot(offset, offset) < reach * reach;
}

// A bit for each of this thread's share of the next box's children that is near.
fn near_children(search: ptr<function, Search>) -> u32 {
    var near = 0u;
    for (var turn = 0u; turn < 8u / LANES; turn++) {
        let child = turn * LANES + (*search).thread % LANES;
        let bounds = boxes[8u * (*search).node + 1u + child];
        let gap = max(max(bounds.low - (*search).position, (*search).position - bounds.high), vec3f());
        near |= select(0u, 1u << child, is_reached(search, gap, bounds.reach));
    }
    return near;
}

// Lists the box's near children if they are runs, and goes on to the next box.
fn open_box(search: ptr<function, Search>, children: u32) {
    let first_run = select(law.first_leaf, law.first_leaf / 8u, LANES > 1u);
    var node = (*search).node;
    var pending = (*search).pending;
    var near = children;
    for (; near != 0u && 8u * node + 1u >= first_run; near &= near - 1u) {
        entries[(*search).count] = 8u * node + 1u - first_run + firstTrailingBit(near);
        (*search).count++;
    }
    for (; near == 0u && node != 0u; node = (node - 1u) / 8u) {
        near = pending.x & 255u;
        pending = vec2u((pending.x >> 8u) | (pending.y << 24u), pending.y >> 8u);
    }
    (*search).has_more = near != 0u;
    (*search).pending = vec2u((pending.x << 8u) | (near & (near - 1u)), (pending.y << 8u) | (pending.x >> 24u));
    (*search).node = 8u * node + 1u + firstTrailingBit(near);
}

// Returns false if no search of the workgroup had anything left.
fn list_runs(search: ptr<function, Search>) -> bool {
    (*search).count = 0u;
    var has_any = false;
    loop {
        let goes_on = (*search).has_more && (*search).count + 8u <= ROOM;
        var near = 0u;
        if goes_on {
            near = near_children(search);
        }
        if !any_team((*search).thread, goes_on) {
            break;
        }
        has_any = true;
        near = team_bits((*search).thread, near);
        if goes_on {
            open_box(search, near);
        }
    }
    return has_any;
}

fn next_round(search: ptr<function, Search>) -> bool {
    let has_any = list_runs(search);
    (*search).is_finished = !has_any;
    var count = 0u;
    for (var index = 0u; index < (*search).count; index++) {
        let run = entries[index];
        var near = 0u;
        for (var k = 0u; k < 8u; k++) {
            let other = particles[(8u * run + k) * LANES + (*search).thread % LANES];
            near |= select(0u, 1u << k, is_reached(search, (*search).position - other.xyz, other.w));
        }
        entries[count] = (run << 8u) | near;
        count += u32(near != 0u);
    }
    (*search).count = count;
    (*search).taken = 0u;
    return has_any;
}

// Leaves its place in `found`.
fn next_neighbor(search: ptr<function, Search>) -> bool {
    var entry = (*search).entry;
    if (entry & 255u) == 0u {
        if (*search).taken == (*search).count {
            return false;
        }
        entry = entries[(*search).taken];
        (*search).taken++;
    }
    (*search).found = (8u * (entry >> 8u) + firstTrailingBit(entry)) * LANES + (*search).thread % LANES;
    (*search).entry = entry & (entry - 1u);
    return true;
}
