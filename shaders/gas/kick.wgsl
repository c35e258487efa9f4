// Follows `simulation/kick.wgsl`: kicks the active gas's energy as that did its velocity, and wakes sleepers.
//
// A particle whose neighbour takes far shorter steps would sleep through a shock. So its step is cut short, and what
// it has not used of its opening kick is taken back (Saitoh and Makino 2009, ApJ 697, L99).

struct Halves {
    closes: u32,
    opens: u32,
}

@group(0) @binding(0) var<uniform> law: Law;
@group(0) @binding(1) var<uniform> tick: Tick;
@group(0) @binding(2) var<uniform> halves: Halves;
@group(0) @binding(3) var<storage, read_write> slots: array<Slot>;
@group(0) @binding(4) var<storage, read_write> alarms: array<u32>;
@group(0) @binding(5) var<storage, read> totals: array<vec4f>;
@group(0) @binding(6) var<storage, read_write> velocities: array<vec4f>;
@group(0) @binding(7) var<storage, read_write> energies: array<f32>;
@group(0) @binding(8) var<storage, read_write> levels: array<u32>;
// The bodies on each level.
@group(0) @binding(9) var<storage, read_write> counts: array<atomic<u32>>;

fn half_of(ticks: u32) -> f32 {
    return 0.5 * f32(ticks) * tick.length;
}

fn kick_active(index: u32, slot: Slot) {
    let acceleration = totals[slot.row].xyz;
    var energy = energies[slot.row];
    if halves.closes != 0u {
        let taken = slot.ends - slot.begins;
        let usual = tick.count >> slot.level;
        energy += half_of(taken) * slot.heating;
        energy = select(energy, max(energy, 0.0), ADIABATIC);
        // A step that was cut short is no level's length.
        if taken != usual {
            velocities[slot.row] += vec4f((half_of(taken) - half_of(usual)) * acceleration, 0.0);
        }
    }
    if halves.opens != 0u {
        let level = levels[slot.row];
        energy += half_of(tick.count >> level) * slot.heating;
        slots[index].acceleration = acceleration;
        slots[index].begins = tick.now;
        slots[index].ends = tick.now + (tick.count >> level);
        slots[index].level = level;
    }
    energies[slot.row] = energy;
}

fn wake(index: u32, slot: Slot, level: u32) {
    let step = tick.count >> level;
    let ends = (tick.now / step + 1u) * step;
    let unspent = half_of(slot.ends - ends);
    velocities[slot.row] -= vec4f(unspent * slot.acceleration, 0.0);
    energies[slot.row] -= unspent * slot.heating;
    slots[index].ends = ends;
    slots[index].level = level;
    levels[slot.row] = level;
    atomicSub(&counts[slot.level], 1u);
    atomicAdd(&counts[level], 1u);
}

@compute @workgroup_size(256)
fn kick(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let index = group_index(group) * 256u + thread;
    if index >= law.count {
        return;
    }
    let slot = slots[index];
    if halves.closes == 0u || slot.ends == tick.now {
        kick_active(index, slot);
    } else if alarms[index] > slot.level {
        wake(index, slot, alarms[index]);
    }
    alarms[index] = 0u;
}
