// Where a block step stands. A body is active if its level is `lowest` or more.

struct Tick {
    // ANY_ACTIVE, REBUILD or REFIT, and MANY_ACTIVE or FEW_ACTIVE.
    conditions: u32,
    lowest: u32,
    active_bodies: u32,
    // In ticks, which are the shortest steps: the time, that of the last drift, and the length of that drift.
    now: u32,
    drifted_to: u32,
    drift: u32,
    // Since the last rebuild: the substeps, and all of their active bodies.
    refits: u32,
    served: u32,
    // The ticks in a whole step, and the time that one lasts, which is zero between whole steps.
    count: u32,
    length: f32,
    padding: vec2u,
}
