// Lists every entry within reach of each one. They are kept in fours, and a slot's own number fills the last.

@group(0) @binding(0) var<uniform> sizes: Layout;
@group(0) @binding(1) var<uniform> grid: Grid;
@group(0) @binding(2) var<storage, read> starts: array<u32>;
@group(0) @binding(3) var<storage, read> sorted_anchors: array<vec4u>;
@group(0) @binding(4) var<storage, read_write> neighbors: array<vec4u>;
@group(0) @binding(5) var<storage, read_write> quad_counts: array<u32>;
@group(0) @binding(6) var<storage, read_write> flags: Flags;

var<private> slot: u32;
var<private> own: vec4u;
var<private> quad: vec4u;
var<private> found: u32;
var<private> tried: u32;
var<private> closest: f32;
var<private> reach_squared: f32;

fn is_on_same_lap(other: vec4u) -> bool {
    return !HAS_OPEN_EDGES || own.w - other.w == dot(bitcast<vec3u>(crossings(own.xyz, other.xyz)), sizes.lap_weights);
}

fn keep(index: u32) {
    if index < sizes.quads {
        neighbors[index * sizes.slots + slot] = quad;
    }
    quad = vec4u(slot);
}

// Goes through the cells from `first` up to `end`, whose entries lie together.
fn search(first: u32, end: u32) {
    let stop = starts[end];
    tried += stop - starts[first];
    if tried > MOST_CANDIDATES {
        return;
    }
    for (var other = starts[first]; other < stop; other++) {
        let anchor = sorted_anchors[other];
        let apart = between(own.xyz, anchor.xyz);
        let squared = dot(apart, apart);
        if squared < reach_squared && other != slot && is_on_same_lap(anchor) {
            closest = min(closest, squared);
            quad = vec4u(quad.yzw, other);
            found++;
            if found % 4u == 0u {
                keep(found / 4u - 1u);
            }
        }
    }
}

@compute @workgroup_size(64)
fn list(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    slot = group_index(group) * 64u + thread;
    if slot >= grid.entries {
        return;
    }
    own = sorted_anchors[slot];
    quad = vec4u(slot);
    found = 0u;
    tried = 0u;
    to_length = grid.wide_to_length;
    reach_squared = sizes.reach * sizes.reach;
    closest = reach_squared;
    let cells = grid.cells;
    // Two cells each way, but none twice.
    let span = min(cells, vec3u(5u));
    let corner = (cell_at(own.xyz, cells) + 2u * cells - 2u) % cells;
    for (var z = corner.z; z < corner.z + span.z; z++) {
        for (var y = corner.y; y < corner.y + span.y; y++) {
            let wrapped = vec3u(0u, y, z) - select(vec3u(), cells, vec3u(0u, y, z) >= cells);
            let row = cell_number(wrapped, cells);
            search(row + corner.x, row + min(corner.x + span.x, cells.x));
            if corner.x + span.x > cells.x {
                search(row, row + corner.x + span.x - cells.x);
            }
        }
    }
    if found % 4u != 0u {
        keep(found / 4u);
    }
    quad_counts[slot] = min((found + 3u) / 4u, sizes.quads);
    if found > 4u * sizes.quads || tried > MOST_CANDIDATES {
        atomicMax(&flags.most_neighbors, select(found, 0xffffffffu, tried > MOST_CANDIDATES));
    }
    if closest < sizes.overlap * sizes.overlap {
        atomicMax(&flags.overlapping, ~slot);
    }
    if slot == 0u {
        atomicStore(&flags.rebuild, 0u);
    }
}
