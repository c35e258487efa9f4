// Each atom's crystal structure, by common neighbour analysis (Honeycutt and Andersen 1987), and its centrosymmetry
// (Kelchner, Plimpton and Hamilton 1998), both as LAMMPS finds them. Atoms within the cutoff are bonded.

@group(0) @binding(0) var<uniform> sizes: Layout;
@group(0) @binding(1) var<uniform> grid: Grid;
@group(0) @binding(2) var<storage, read> slots: array<u32>;
@group(0) @binding(3) var<storage, read> sorted: array<vec4u>;
@group(0) @binding(4) var<storage, read> neighbors: array<vec4u>;
@group(0) @binding(5) var<storage, read> quad_counts: array<u32>;
@group(0) @binding(6) var<storage, read_write> orders: array<vec2f>;

// The nearest neighbours, nearest first: the way to each, and its length squared.
var<private> near: array<vec4f, 14>;

fn centrosymmetry() -> f32 {
    var least = array<f32, 6>(1e30, 1e30, 1e30, 1e30, 1e30, 1e30);
    for (var first = 1u; first < FIRST_SHELL; first++) {
        for (var second = 0u; second < first; second++) {
            let both = near[first].xyz + near[second].xyz;
            var value = dot(both, both);
            for (var at = 0u; at < FIRST_SHELL / 2u; at++) {
                let larger = max(value, least[at]);
                least[at] = min(value, least[at]);
                value = larger;
            }
        }
    }
    var sum = 0.0;
    for (var at = 0u; at < FIRST_SHELL / 2u; at++) {
        sum += least[at];
    }
    return sum;
}

fn structure(bonded: u32) -> u32 {
    var bonds = array<u32, 14>();
    for (var first = 1u; first < bonded; first++) {
        for (var second = 0u; second < first; second++) {
            let apart = near[first].xyz - near[second].xyz;
            let is_bond = u32(dot(apart, apart) < sizes.cutoff * sizes.cutoff);
            bonds[first] |= is_bond << second;
            bonds[second] |= is_bond << first;
        }
    }
    // How many neighbours are like those of fcc, like the other half of hcp's, and like an icosahedron's; then bcc's two.
    var close_packed = vec3u();
    var centred = vec2u();
    for (var neighbor = 0u; neighbor < bonded; neighbor++) {
        // The neighbours in common, twice the bonds among those, and the most and the fewest that one of them has.
        var signature = vec4u(countOneBits(bonds[neighbor]), 0u, 0u, 99u);
        for (var left = bonds[neighbor]; left != 0u; left &= left - 1u) {
            let own = countOneBits(bonds[firstTrailingBit(left)] & bonds[neighbor]);
            signature = vec4u(signature.x, signature.y + own, max(signature.z, own), min(signature.w, own));
        }
        close_packed += vec3u(vec3(
            all(signature == vec4u(4u, 4u, 1u, 1u)), all(signature == vec4u(4u, 4u, 2u, 0u)), all(signature == vec4u(5u, 10u, 2u, 2u))));
        centred += vec2u(vec2(all(signature == vec4u(4u, 8u, 2u, 2u)), all(signature == vec4u(6u, 12u, 2u, 2u))));
    }
    if bonded == 14u {
        return select(OTHER, BCC, all(centred == vec2u(6u, 8u)));
    }
    return select(select(select(OTHER, ICOSAHEDRAL, close_packed.z == 12u), HCP, all(close_packed.xy == vec2u(6u))), FCC, close_packed.x == 12u);
}

@compute @workgroup_size(64)
fn classify(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let row = group_index(group) * 64u + thread;
    if row >= sizes.atoms {
        return;
    }
    let slot = slots[row];
    var found = 0u;
    var bonded = 0u;
    for (var index = 0u; index < 4u * quad_counts[slot]; index++) {
        let other = neighbors[index / 4u * sizes.slots + slot][index % 4u];
        if other == slot {
            continue;
        }
        let apart = grid.wide_to_length * nearest(sorted[other].xyz, sorted[slot].xyz);
        let squared = dot(apart, apart);
        bonded += u32(squared < sizes.cutoff * sizes.cutoff);
        var at = min(found, 14u);
        found++;
        for (; at > 0u && near[at - 1u].w > squared; at--) {
            if at < 14u {
                near[at] = near[at - 1u];
            }
        }
        if at < 14u {
            near[at] = vec4f(apart, squared);
        }
    }
    // An atom with too few neighbours is as far from symmetry as can be.
    var order = vec2f(f32(OTHER), 4.0 * sizes.reach * sizes.reach);
    if bonded == 12u || bonded == 14u {
        order.x = f32(structure(bonded));
    }
    if found >= FIRST_SHELL {
        order.y = centrosymmetry();
    }
    orders[row] = order;
}
