// Lays the softenings out in the tree's order: all bodies', and with TRACERS the sources' after them.

@group(0) @binding(0) var<uniform> tree: Tree;
@group(0) @binding(1) var<storage, read> order: array<u32>;
@group(0) @binding(2) var<storage, read> populations: array<u32>;
@group(0) @binding(3) var<storage, read> of_populations: array<f32>;
@group(0) @binding(4) var<storage, read> sorted_positions: array<vec4f>;
@group(0) @binding(5) var<storage, read> ranks: array<u32>;
@group(0) @binding(6) var<storage, read_write> half_softenings: array<f32>;

@compute @workgroup_size(256)
fn order_softenings(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let place = group_index(group) * 256u + thread;
    if place < tree.bodies {
        let half_softening = of_populations[population_of(order[place])];
        half_softenings[place] = half_softening;
        if TRACERS && sorted_positions[place].w > 0.0 {
            half_softenings[tree.bodies + ranks[place]] = half_softening;
        }
    }
}
