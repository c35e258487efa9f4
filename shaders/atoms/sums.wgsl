// Sums over atoms, in a fixed order and in pairs.

struct Sums {
    // The virial's xx, yy and zz, and the potential energy; its xy, xz and yz, and the heat.
    squares: vec4f,
    products: vec4f,
    // The same of m v ⊗ v, and then m v, with m in units of energy. The last word has the jumps at the cutoff.
    moving_squares: vec4f,
    moving_products: vec4f,
    momentum: vec4f,
}

var<workgroup> of_threads: array<Sums, 128>;

fn added(a: Sums, b: Sums) -> Sums {
    return Sums(a.squares + b.squares, a.products + b.products, a.moving_squares + b.moving_squares,
        a.moving_products + b.moving_products, a.momentum + b.momentum);
}

fn of_group(own: Sums, thread: u32) -> Sums {
    of_threads[thread] = own;
    for (var half = 64u; half > 0u; half /= 2u) {
        workgroupBarrier();
        if thread < half {
            of_threads[thread] = added(of_threads[thread], of_threads[thread + half]);
        }
    }
    workgroupBarrier();
    return of_threads[0];
}
