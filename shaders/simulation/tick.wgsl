// Moves a block step's clock on by one tick, and decides what has to be done there.

struct Schedule {
    levels: u32,
    bodies: u32,
    is_start: u32,
    // The most active bodies that are few.
    few: u32,
    tick_length: f32,
}

@group(0) @binding(0) var<uniform> schedule: Schedule;
@group(0) @binding(1) var<storage, read_write> tick: Tick;
// The bodies on each level. The active ones are taken off here, and `kick.wgsl` puts them back.
@group(0) @binding(2) var<storage, read_write> counts: array<u32>;

// A refitted tree remembers where bodies were, so its errors follow their velocities and add up to a drift in the
// energy. It is also slow to walk. So it is rebuilt once it has served this share of the bodies, or so many substeps.
const SERVED_SHARE = 0.02;
const MOST_REFITS = 7u;

@compute @workgroup_size(1)
fn next_tick() {
    var next = Tick();
    next.count = 1u << (schedule.levels - 1u);
    next.length = schedule.tick_length;
    if schedule.is_start == 0u {
        next = tick;
        next.now++;
        next.lowest = schedule.levels - 1u - countTrailingZeros(next.now);
        next.conditions = 0u;
    }
    next.active_bodies = 0u;
    for (var level = next.lowest; level < schedule.levels; level++) {
        next.active_bodies += counts[level];
        counts[level] = 0u;
    }
    if schedule.is_start == 0u && next.active_bodies > 0u {
        next.drift = next.now - next.drifted_to;
        next.drifted_to = next.now;
        next.conditions = ANY_ACTIVE | REFIT;
        next.served += next.active_bodies;
        next.refits++;
        if f32(next.served) >= SERVED_SHARE * f32(schedule.bodies) || next.refits > MOST_REFITS {
            next.conditions = ANY_ACTIVE | REBUILD;
            next.served = 0u;
            next.refits = 0u;
        }
        next.conditions |= select(MANY_ACTIVE, FEW_ACTIVE, next.active_bodies <= schedule.few);
    }
    tick = next;
}
