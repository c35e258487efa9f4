// Builds one level of the pyramid of summaries.
//
// Any run of leaves is then a few pieces of the pyramid, so every node can be summed at once.
// Climbing the tree itself would need one workgroup to see another's writes, which WGSL does not promise.

struct Level {
    // Where the level below starts in `summaries`, and where this one does.
    below: u32,
    start: u32,
    // The leaves under each summary of this level.
    span: u32,
}

@group(0) @binding(0) var<uniform> level: Level;
@group(0) @binding(1) var<storage, read> leaf_count: u32;
@group(0) @binding(2) var<storage, read_write> summaries: array<SummaryWords>;

@compute @workgroup_size(64)
fn pyramid(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let index = group_index(group) * 64u + thread;
    if index >= leaf_count / level.span {
        return;
    }
    var summary = summary_at(level.below + index * FAN);
    for (var k = 1u; k < FAN; k++) {
        summary = merged(summary, summary_at(level.below + index * FAN + k));
    }
    summaries[level.start + index] = words_of(summary);
}
