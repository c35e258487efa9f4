// In place of `team.wgsl`, where each particle has one thread.

fn team_sum(thread: u32, value: vec4f) -> vec4f {
    return value;
}

fn team_max(thread: u32, value: vec4f) -> vec4f {
    return value;
}

fn team_bits(thread: u32, bits: u32) -> u32 {
    return bits;
}

fn any_team(thread: u32, flag: bool) -> bool {
    return flag;
}
