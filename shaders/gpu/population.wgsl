// The including shader binds `populations`, which holds two bodies in each word.

fn population_of(body: u32) -> u32 {
    return (populations[body / 2u] >> (16u * (body % 2u))) & 0xffffu;
}
