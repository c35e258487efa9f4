// Fills one level of the boxes, from the particles or from the level below.

struct Level {
    start: u32,
    // How many of its boxes have anything below them. Empty ones make it up to a multiple of eight.
    filled: u32,
}

@group(0) @binding(0) var<uniform> law: Law;
@group(0) @binding(1) var<uniform> level: Level;
@group(0) @binding(2) var<storage, read> particles: array<vec4f>;
@group(0) @binding(3) var<storage, read_write> boxes: array<Bounds>;

@compute @workgroup_size(64)
fn bound(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let index = group_index(group) * 64u + thread;
    if index >= (level.filled + 7u) / 8u * 8u {
        return;
    }
    var all = Bounds(vec3f(FAR), 0.0, vec3f(-FAR));
    for (var child = 8u * index; child < 8u * index + 8u && index < level.filled; child++) {
        var part: Bounds;
        if level.start == law.first_leaf {
            let particle = particles[child];
            part = Bounds(particle.xyz, particle.w, select(particle.xyz, vec3f(-FAR), particle.x == FAR));
        } else {
            part = boxes[8u * level.start + 1u + child];
        }
        all = Bounds(min(all.low, part.low), max(all.reach, part.reach), max(all.high, part.high));
    }
    boxes[level.start + index] = all;
}
