// Works out what the forces need of each particle, from its new density or, if it is not active, a predicted one.

@group(0) @binding(0) var<uniform> law: Law;
@group(0) @binding(1) var<uniform> tick: Tick;
@group(0) @binding(2) var<storage, read> order: array<u32>;
@group(0) @binding(3) var<storage, read_write> slots: array<Slot>;
@group(0) @binding(4) var<storage, read_write> particles: array<vec4f>;
@group(0) @binding(5) var<storage, read_write> densities: array<f32>;
@group(0) @binding(6) var<storage, read_write> energies: array<f32>;

@compute @workgroup_size(256)
fn pressure(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let place = group_index(group) * 256u + thread;
    if place >= law.count {
        return;
    }
    let mass = particles[motion_at(place)].w;
    if mass == 0.0 {
        return;
    }
    let slot = slots[order[place]];
    let density = select(predicted_density(slot, tick), slot.density, is_active(slot, tick));
    let smoothing = smoothing_of(mass, density);
    let state = pressure_of(density, particles[fluid_at(place)].x);
    var balsara = slot.balsara;
    if is_active(slot, tick) {
        balsara = abs(slot.divergence) / (abs(slot.divergence) + slot.balsara + 1e-4 * state.y / smoothing + 1e-20);
        slots[order[place]].balsara = balsara;
        // Between steps the columns stay as they are, so that finding the forces again gives the same bits.
        let is_first = densities[slot.row] == 0.0;
        if tick.length != 0.0 || is_first {
            densities[slot.row] = density;
        }
        if is_first {
            energies[slot.row] = internal_energy(density, energies[slot.row]);
        }
    }
    // At the end of a whole step no one is asleep.
    let level = select(0.0, f32(slot.level), tick.lowest > 0u);
    particles[place].w = smoothing;
    particles[fluid_at(place)] = vec4f(density, state.x / (slot.omega * density), state.y, balsara + 2.0 * level);
}
