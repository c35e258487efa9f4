// Each entry's energy and virial, for `walk.wgsl`. It is a pass of its own, so asking cannot change a force.

struct Sum {
    // xx, yy, zz and the energy; then xy, xz, yz and the part of the energy that pairs gain or lose at the cutoff.
    squares: vec4f,
    products: vec4f,
}

@group(0) @binding(5) var<storage, read_write> tallies: array<Sum>;

fn add(first: Sum, second: Sum) -> Sum {
    return Sum(first.squares + second.squares, first.products + second.products);
}

fn add_pair(sum: ptr<function, Sum>, own: u32, other: u32, apart: vec3f, squared: f32) {
    let half = 0.5 * pair(own, other, squared);
    *sum = add(*sum, Sum(vec4f(half.x * apart * apart, half.y), vec4f(half.x * apart.xxy * apart.yzz, 0.5 * JUMP)));
}

fn finish(slot: u32, own: vec4u, sum: Sum) {
    tallies[slot] = Sum(sum.squares + vec4f(0.0, 0.0, 0.0, own_energy(slot)), sum.products);
}
