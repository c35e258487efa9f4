// Sums the conserved quantities over each workgroup's bodies, in a fixed order. The CPU adds the
// workgroups' totals in double precision.

struct Sizes {
    count: u32,
    slots: u32,
}

struct Totals {
    momentum: vec3f,
    kinetic_energy: f32,
    angular_momentum: vec3f,
    // Σ m φ, of one force.
    mass_potential: f32,
    // Σ x F: xx, yy, zz and then xy, xz, yz.
    virial_squares: vec3f,
    virial_products: vec3f,
    net_force: vec3f,
}

@group(0) @binding(0) var<uniform> sizes: Sizes;
@group(0) @binding(1) var<storage, read> partial_sums: array<vec4f>;
@group(0) @binding(2) var<storage, read> positions: array<vec4f>;
@group(0) @binding(3) var<storage, read> velocities: array<vec4f>;
@group(0) @binding(4) var<storage, read> potentials: array<vec4f>;
@group(0) @binding(5) var<storage, read_write> totals: array<Totals>;

var<workgroup> shares: array<Totals, THREADS>;

fn totals_of(body: u32) -> Totals {
    let position = positions[body].xyz;
    let mass = positions[body].w;
    let velocity = velocities[body].xyz;
    let force = mass * total_of(body, sizes.count, sizes.slots);
    return Totals(
        mass * velocity,
        0.5 * mass * dot(velocity, velocity),
        mass * cross(position, velocity),
        mass * potentials[body].x,
        position * force,
        position.xxy * force.yzz,
        force,
    );
}

fn added(a: Totals, b: Totals) -> Totals {
    return Totals(
        a.momentum + b.momentum,
        a.kinetic_energy + b.kinetic_energy,
        a.angular_momentum + b.angular_momentum,
        a.mass_potential + b.mass_potential,
        a.virial_squares + b.virial_squares,
        a.virial_products + b.virial_products,
        a.net_force + b.net_force,
    );
}

@compute @workgroup_size(THREADS)
fn sum_totals(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let first = group_index(group) * THREADS * PER_THREAD;
    var own = Totals();
    for (var body = first + thread; body < min(first + THREADS * PER_THREAD, sizes.count); body += THREADS) {
        own = added(own, totals_of(body));
    }
    shares[thread] = own;
    for (var half = THREADS / 2u; half > 0u; half /= 2u) {
        workgroupBarrier();
        if thread < half {
            shares[thread] = added(shares[thread], shares[thread + half]);
        }
    }
    if thread == 0u && first < sizes.count {
        totals[group_index(group)] = shares[0];
    }
}
