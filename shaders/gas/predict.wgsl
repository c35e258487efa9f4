// Lays the particles out in order, with their velocities, energies and smoothing lengths predicted for the present.

@group(0) @binding(0) var<uniform> law: Law;
@group(0) @binding(1) var<uniform> tick: Tick;
@group(0) @binding(2) var<storage, read> order: array<u32>;
@group(0) @binding(3) var<storage, read_write> slots: array<Slot>;
@group(0) @binding(4) var<storage, read> positions: array<vec4f>;
@group(0) @binding(5) var<storage, read> velocities: array<vec4f>;
@group(0) @binding(6) var<storage, read> energies: array<f32>;
// Read only if FORMS_STARS.
@group(0) @binding(7) var<storage, read> births: array<f32>;
@group(0) @binding(8) var<storage, read_write> particles: array<vec4f>;

@compute @workgroup_size(256)
fn predict(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let place = group_index(group) * 256u + thread;
    if place >= law.padded {
        return;
    }
    var particle = vec4f(FAR, FAR, FAR, 0.0);
    var motion = vec4f();
    if place < law.count {
        let slot = slots[order[place]];
        // A particle that has blown up would be near every box. The check of the run's health will find it.
        if (FORMS_STARS && births[slot.row] != 0.0) || !is_within(positions[slot.row].xyz, 1e15) {
            slots[order[place]].heating = 0.0;
        } else {
            // Between steps there is no density to predict a smoothing length from.
            particle = vec4f(positions[slot.row].xyz, 0.0);
            motion = vec4f(velocities[slot.row].xyz, positions[slot.row].w);
            var energy = energies[slot.row];
            if tick.length != 0.0 {
                particle.w = smoothing_of(motion.w, predicted_density(slot, tick));
                motion += vec4f(lag_of(slot, tick) * slot.acceleration, 0.0);
                energy += lag_of(slot, tick) * slot.heating;
            }
            particles[fluid_at(place)].x = energy;
        }
    }
    particles[place] = particle;
    particles[motion_at(place)] = motion;
}
