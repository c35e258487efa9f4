// Starts a spatial sort: finds each body's key, and sets the low words up to be sorted first.

@group(0) @binding(0) var<uniform> count: u32;
@group(0) @binding(1) var<storage, read> positions: array<vec4f>;
// Read only if TIERED: each body's population, and each population's tier.
@group(0) @binding(2) var<storage, read> populations: array<u32>;
@group(0) @binding(3) var<storage, read> tiers: array<u32>;
@group(0) @binding(4) var<storage, read_write> high_words: array<u32>;
@group(0) @binding(5) var<storage, read_write> sort_keys: array<u32>;
@group(0) @binding(6) var<storage, read_write> order: array<u32>;

@compute @workgroup_size(256)
fn spatial_keys(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let body = group_index(group) * 256u + thread;
    if body >= count {
        return;
    }
    var tier = 0u;
    if TIERED {
        tier = tiers[population_of(body)];
    }
    let key = key_of(tier, positions[body].xyz);
    high_words[body] = key.x;
    sort_keys[body] = key.y;
    order[body] = body;
}
