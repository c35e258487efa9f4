// Lists each cell's entries together.

@group(0) @binding(0) var<uniform> grid: Grid;
@group(0) @binding(1) var<storage, read> ranks: array<vec2u>;
@group(0) @binding(2) var<storage, read> starts: array<u32>;
@group(0) @binding(3) var<storage, read_write> members: array<u32>;

@compute @workgroup_size(256)
fn scatter(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let entry = group_index(group) * 256u + thread;
    if entry < grid.entries {
        members[starts[ranks[entry].x] + ranks[entry].y] = entry;
    }
}
