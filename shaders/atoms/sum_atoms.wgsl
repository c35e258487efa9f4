// Adds up the tallies and motions of each batch of atoms.

@group(0) @binding(0) var<uniform> sizes: Layout;
@group(0) @binding(1) var<uniform> drive: Drive;
@group(0) @binding(2) var<storage, read> velocities: array<vec4f>;
@group(0) @binding(3) var<storage, read> anchors: array<vec4u>;
@group(0) @binding(4) var<storage, read> slots: array<u32>;
@group(0) @binding(5) var<storage, read> forces: array<vec4f>;
@group(0) @binding(6) var<storage, read> tallies: array<array<vec4f, 2>>;
@group(0) @binding(7) var<storage, read_write> of_batches: array<Sums>;

@compute @workgroup_size(128)
fn sum_atoms(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let batch = group_index(group);
    var sums = Sums();
    for (var row = batch * BATCH + thread; row < min((batch + 1u) * BATCH, sizes.atoms); row += 128u) {
        let inverse_mass = bitcast<f32>(anchors[row].w);
        let v = velocities[row].xyz + drive.owed * inverse_mass * forces[slots[row]].xyz;
        let p = v / inverse_mass;
        let tally = tallies[slots[row]];
        let products = vec4f(tally[1].xyz, velocities[row].w);
        sums = added(sums, Sums(tally[0], products, vec4f(p * v, 0.0), vec4f(p.xxy * v.yzz, 0.0), vec4f(p, tally[1].w)));
    }
    sums = of_group(sums, thread);
    if thread == 0u && batch * BATCH < sizes.atoms {
        of_batches[batch] = sums;
    }
}
