// Packs the active bodies of each window of the sorted order into that window's first groups.
//
// Packing across windows would fill every group, but a few scattered bodies would then each drag
// the others through their own part of the tree.

@group(0) @binding(0) var<uniform> tree: Tree;
@group(0) @binding(1) var<storage, read> tick: Tick;
@group(0) @binding(2) var<storage, read> levels: array<u32>;
@group(0) @binding(3) var<storage, read> order: array<u32>;
@group(0) @binding(4) var<storage, read_write> groups: array<Group>;

const SHARE = (WINDOW * GROUP + 255u) / 256u;

var<workgroup> scratch: array<atomic<u32>, 512>;

@compute @workgroup_size(256)
fn select_active(@builtin(workgroup_id) window: vec3u, @builtin(local_invocation_index) thread: u32) {
    let first_group = group_index(window) * WINDOW;
    let first = first_group * GROUP + thread * SHARE;
    let end = min((first_group + WINDOW) * GROUP, tree.bodies);
    var marks = 0u;
    for (var k = 0u; k < SHARE; k++) {
        let level = levels[order[min(first + k, tree.bodies - 1u)]];
        marks |= u32(level >= tick.lowest && first + k < end) << k;
    }
    let scanned = workgroup_scan(thread, countOneBits(marks));
    for (var member = scanned.before; marks != 0u; member++) {
        groups[first_group + member / GROUP].places[member % GROUP] = first + firstTrailingBit(marks);
        marks &= marks - 1u;
    }
    if thread < WINDOW && (first_group + thread) * GROUP < tree.bodies {
        groups[first_group + thread].count = min(scanned.total - min(thread * GROUP, scanned.total), GROUP);
    }
}
