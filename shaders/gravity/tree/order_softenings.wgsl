// Lays the sources' softenings out in the tree's order.

@group(0) @binding(0) var<uniform> tree: Tree;
@group(0) @binding(1) var<storage, read> source_order: array<u32>;
@group(0) @binding(2) var<storage, read> half_softenings: array<f32>;
@group(0) @binding(3) var<storage, read_write> source_half_softenings: array<f32>;

@compute @workgroup_size(256)
fn order_softenings(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let rank = group_index(group) * 256u + thread;
    if rank < tree.sources {
        source_half_softenings[rank] = half_softenings[source_order[rank]];
    }
}
