// Joins the results of the LANES threads that share a particle. The whole workgroup must call each function.

var<workgroup> shares: array<vec4f, THREADS>;
var<workgroup> ballots: array<u32, THREADS>;
var<workgroup> votes: array<u32, THREADS / LANES>;

// Returns the team's first thread.
fn share(thread: u32, value: vec4f) -> u32 {
    workgroupBarrier();
    shares[thread] = value;
    workgroupBarrier();
    return thread / LANES * LANES;
}

fn team_sum(thread: u32, value: vec4f) -> vec4f {
    let first = share(thread, value);
    var sum = shares[first];
    for (var lane = 1u; lane < LANES; lane++) {
        sum += shares[first + lane];
    }
    return sum;
}

fn team_max(thread: u32, value: vec4f) -> vec4f {
    let first = share(thread, value);
    var most = shares[first];
    for (var lane = 1u; lane < LANES; lane++) {
        most = max(most, shares[first + lane]);
    }
    return most;
}

// A call of `any_team` must come between two of these.
fn team_bits(thread: u32, bits: u32) -> u32 {
    ballots[thread] = bits;
    workgroupBarrier();
    var all = 0u;
    for (var lane = 0u; lane < LANES; lane++) {
        all |= ballots[thread / LANES * LANES + lane];
    }
    return all;
}

// A team's threads must agree on `flag`.
fn any_team(thread: u32, flag: bool) -> bool {
    if thread % LANES == 0u {
        votes[thread / LANES] = u32(flag);
    }
    let all = workgroupUniformLoad(&votes);
    var any = 0u;
    for (var team = 0u; team < THREADS / LANES; team++) {
        any |= all[team];
    }
    return any != 0u;
}
