// Keeps the predictions that a whole step ends with, and brings them back when its forces have to be found again.

@group(0) @binding(0) var<uniform> law: Law;
@group(0) @binding(1) var<uniform> tick: Tick;
@group(0) @binding(2) var<storage, read> order: array<u32>;
@group(0) @binding(3) var<storage, read> slots: array<Slot>;
@group(0) @binding(4) var<storage, read_write> particles: array<vec4f>;
@group(0) @binding(5) var<storage, read_write> vx: array<f32>;
@group(0) @binding(6) var<storage, read_write> vy: array<f32>;
@group(0) @binding(7) var<storage, read_write> vz: array<f32>;
@group(0) @binding(8) var<storage, read_write> smoothings: array<f32>;
// Used only if ADIABATIC.
@group(0) @binding(9) var<storage, read_write> energies: array<f32>;

@compute @workgroup_size(256)
fn remember(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let place = group_index(group) * 256u + thread;
    if place >= law.count || particles[motion_at(place)].w == 0.0 {
        return;
    }
    let row = slots[order[place]].row;
    let motion = particles[motion_at(place)];
    if tick.length != 0.0 {
        vx[row] = motion.x;
        vy[row] = motion.y;
        vz[row] = motion.z;
        smoothings[row] = particles[place].w;
        if ADIABATIC {
            energies[row] = particles[fluid_at(place)].x;
        }
    } else if smoothings[row] > 0.0 {
        particles[motion_at(place)] = vec4f(vx[row], vy[row], vz[row], motion.w);
        particles[place].w = smoothings[row];
        if ADIABATIC {
            particles[fluid_at(place)].x = energies[row];
        }
    }
}
