// Sums a term over each entry's neighbours. Another file says what the term is, with `Sum`, `add`, `add_pair` and `finish`.
// Several LANES may share an entry, since a small run would otherwise leave most of the GPU idle.

@group(0) @binding(0) var<uniform> sizes: Layout;
@group(0) @binding(1) var<uniform> grid: Grid;
@group(0) @binding(2) var<storage, read> sorted: array<vec4u>;
@group(0) @binding(3) var<storage, read> neighbors: array<vec4u>;
@group(0) @binding(4) var<storage, read> quad_counts: array<u32>;

const SLOTS_IN_GROUP = 128u / LANES;
var<workgroup> of_lanes: array<Sum, 128>;

var<private> cutoff_squared: f32;

fn visit(sum: ptr<function, Sum>, own: vec4u, other: vec4u, is_neighbor: bool) {
    let apart = between(own.xyz, other.xyz);
    let squared = dot(apart, apart);
    if is_neighbor && squared < cutoff_squared {
        add_pair(sum, own.w, other.w, apart, squared);
    }
}

@compute @workgroup_size(128)
fn walk(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let slot = group_index(group) * SLOTS_IN_GROUP + thread % SLOTS_IN_GROUP;
    let lane = thread / SLOTS_IN_GROUP;
    to_length = grid.wide_to_length;
    cutoff_squared = sizes.cutoff * sizes.cutoff;
    var sum = Sum();
    var own = vec4u();
    if slot < grid.entries {
        own = sorted[slot];
        let count = quad_counts[slot];
        for (var index = lane; index < count; index += LANES) {
            let quad = neighbors[index * sizes.slots + slot];
            // All four are asked for before the first is needed.
            let a = sorted[quad.x];
            let b = sorted[quad.y];
            let c = sorted[quad.z];
            let d = sorted[quad.w];
            visit(&sum, own, a, quad.x != slot);
            visit(&sum, own, b, quad.y != slot);
            visit(&sum, own, c, quad.z != slot);
            visit(&sum, own, d, quad.w != slot);
        }
    }
    if LANES > 1u {
        of_lanes[thread] = sum;
        workgroupBarrier();
        for (var other = 1u; other < LANES && lane == 0u; other++) {
            sum = add(sum, of_lanes[thread + other * SLOTS_IN_GROUP]);
        }
    }
    if lane == 0u && slot < grid.entries {
        finish(slot, own, sum);
    }
}
