// The PCG hash (Jarzynski and Olano 2020). Shaders draw their random numbers from it alone, so a
// run repeats exactly, and a body keeps its looks from frame to frame.
fn hash(seed: u32) -> u32 {
    let state = seed * 747796405u + 2891336453u;
    let word = ((state >> ((state >> 28u) + 4u)) ^ state) * 277803737u;
    return (word >> 22u) ^ word;
}

// Uniform between 0 and 1, and never either. Each `stream` gives another number for the same seed.
fn random(seed: u32, stream: u32) -> f32 {
    return (f32(hash(hash(seed) + stream) >> 9u) + 0.5) / 8388608.0;
}
