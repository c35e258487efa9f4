// Sums over each workgroup's bodies, in a fixed order: the gas's mass, its thermal energy, all the energy that gas
// has ever taken in, and the rate at which it forms stars.

@group(0) @binding(0) var<uniform> law: Law;
@group(0) @binding(1) var<storage, read> positions: array<vec4f>;
@group(0) @binding(2) var<storage, read> densities: array<f32>;
@group(0) @binding(3) var<storage, read> energies: array<f32>;
@group(0) @binding(4) var<storage, read_write> totals: array<vec4f>;

var<workgroup> shares: array<vec4f, 256>;

@compute @workgroup_size(256)
fn totals_of_gas(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let body = group_index(group) * 256u + thread;
    var own = vec4f();
    if body < arrayLength(&positions) {
        let density = densities[body];
        let of_gas = vec4f(1.0, internal_energy(density, energies[body]), energies[body], formation_rate(density));
        own = positions[body].w * select(vec4f(0.0, 0.0, energies[body], 0.0), of_gas, density > 0.0);
    }
    shares[thread] = own;
    for (var half = 128u; half > 0u; half /= 2u) {
        workgroupBarrier();
        if thread < half {
            shares[thread] += shares[thread + half];
        }
    }
    if thread == 0u && body < arrayLength(&positions) {
        totals[group_index(group)] = shares[0];
    }
}
