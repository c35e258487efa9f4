// Turns dense gas into stars, a whole particle at a time.

struct Formation {
    count: u32,
    seed: u32,
    dt: f32,
}

@group(0) @binding(0) var<uniform> law: Law;
@group(0) @binding(1) var<uniform> formation: Formation;
@group(0) @binding(2) var<storage, read> clock: Now;
// For each population, the one that its stars join.
@group(0) @binding(3) var<storage, read> offspring: array<u32>;
@group(0) @binding(4) var<storage, read_write> densities: array<f32>;
@group(0) @binding(5) var<storage, read_write> births: array<f32>;
@group(0) @binding(6) var<storage, read_write> populations: array<u32>;

@compute @workgroup_size(256)
fn form_stars(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let body = group_index(group) * 256u + thread;
    if body >= formation.count {
        return;
    }
    let expected = formation_rate(densities[body]) * formation.dt;
    // 1 - exp(-x) loses its digits near zero.
    let chance = select(1.0 - exp(-expected), expected * (1.0 - 0.5 * expected), expected < 0.01);
    let key = hash(hash(formation.seed) + clock.steps) + body;
    if random(key, 0u) < chance {
        let birth = clock.origin + f32(clock.steps_on_grid) * clock.dt + random(key, 1u) * formation.dt;
        // Zero stands for no birth time.
        births[body] = select(birth, 1e-30, birth == 0.0);
        densities[body] = 0.0;
        populations[body] = offspring[min(populations[body], arrayLength(&offspring) - 1u)];
    }
}
