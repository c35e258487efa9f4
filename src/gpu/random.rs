//! The shaders' random numbers, as in `shaders/gpu/random.wgsl`, for the references to draw too.

pub fn hash(seed: u32) -> u32 {
    let state = seed.wrapping_mul(747_796_405).wrapping_add(2_891_336_453);
    let word = (state >> ((state >> 28) + 4) ^ state).wrapping_mul(277_803_737);
    word >> 22 ^ word
}

pub fn random(seed: u32, stream: u32) -> f64 {
    (f64::from(hash(hash(seed).wrapping_add(stream)) >> 9) + 0.5) / 8_388_608.0
}
