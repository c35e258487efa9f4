// The force on each entry, for `walk.wgsl`.

@group(0) @binding(5) var<storage, read_write> forces: array<vec4f>;

alias Sum = vec3f;

fn add(first: Sum, second: Sum) -> Sum {
    return first + second;
}

fn add_pair(sum: ptr<function, Sum>, own: u32, other: u32, apart: vec3f, squared: f32) {
    *sum += pair(own, other, squared).x * apart;
}

fn finish(slot: u32, own: vec4u, sum: Sum) {
    forces[slot] = vec4f(sum, 0.0);
}
