// Velocity Verlet's kick and drift. With a thermostat it is BAOAB (Leimkuhler and Matthews 2013).

@group(0) @binding(0) var<uniform> sizes: Layout;
@group(0) @binding(1) var<uniform> grid: Grid;
@group(0) @binding(2) var<uniform> drive: Drive;
@group(0) @binding(3) var<uniform> steps: u32;
// The fourth words are the element, the heat that the thermostat has given, and the inverse mass.
@group(0) @binding(4) var<storage, read_write> places: array<vec4u>;
@group(0) @binding(5) var<storage, read_write> velocities: array<vec4f>;
@group(0) @binding(6) var<storage, read> anchors: array<vec4u>;
@group(0) @binding(7) var<storage, read_write> images: array<vec4i>;
@group(0) @binding(8) var<storage, read> slots: array<u32>;
@group(0) @binding(9) var<storage, read> forces: array<vec4f>;
@group(0) @binding(10) var<storage, read_write> sorted: array<vec4u>;
@group(0) @binding(11) var<storage, read_write> flags: Flags;

@compute @workgroup_size(256)
fn move_atoms(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let row = group_index(group) * 256u + thread;
    if row >= sizes.atoms {
        return;
    }
    let anchor = anchors[row];
    let inverse_mass = bitcast<f32>(anchor.w);
    let slot = slots[row];
    let kicked = velocities[row].xyz + (drive.owed + 0.5 * drive.dt) * inverse_mass * forces[slot].xyz;
    var velocity = vec4f(kicked, velocities[row].w);
    if drive.lost > 0.0 {
        let noise = sqrt(drive.lost * drive.warmth * inverse_mass) * normals(hash(hash(drive.seed) + steps) ^ hash(row));
        let change = drive.slowed * kicked + noise;
        velocity += vec4f(change, dot(change, kicked + 0.5 * change) / inverse_mass);
    }
    let way = 0.5 * drive.dt * (kicked + velocity.xyz);
    if !is_within(way, LONGEST_STRIDE * sizes.reach) {
        atomicMax(&flags.runaway, ~row);
        return;
    }
    velocities[row] = velocity;

    let before = places[row];
    let place = before.xyz + bitcast<vec3u>(vec3i(round(grid.to_place * way)));
    places[row] = vec4u(place, before.w);
    let crossed = crossings(place, before.xyz);
    if any(crossed != vec3i()) {
        images[row] += vec4i(crossed, 0);
    }
    if grid.entries == sizes.atoms {
        sorted[slot] = vec4u(place, before.w);
    } else {
        for (var copy = 0u; copy < grid.entries / sizes.atoms; copy++) {
            sorted[slots[row + copy * sizes.atoms]] = vec4u(widened(place, images[row].xyz, copy, grid.doublings), before.w);
        }
    }
    let gone = grid.to_length * nearest(place, anchor.xyz);
    let skin = sizes.reach - sizes.cutoff;
    if 4.0 * dot(gone, gone) > skin * skin {
        atomicStore(&flags.rebuild, 1u);
    }
}
