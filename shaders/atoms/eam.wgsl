// The embedded-atom method's second pass, for `force.wgsl` and `tally.wgsl`.

@group(0) @binding(7) var<storage, read> embedding_energies: array<f32>;

// The force over the distance, which is positive for repulsion, and the pair energy.
fn pair(own: u32, other: u32, squared: f32) -> vec2f {
    let inverse = inverseSqrt(squared);
    let spot = spot_of(squared * inverse * PER_DISTANCE, DISTANCE_INTERVALS);
    let index = pair_index(element_in(other), element_in(own), spot);
    let taken = evaluate(cubics[index], spot.across).y;
    var given = taken;
    if ELEMENTS > 1u {
        given = evaluate(cubics[pair_index(element_in(own), element_in(other), spot)], spot.across).y;
    }
    let scaled = evaluate(cubics[index + 1u], spot.across);
    let energy = scaled.x * inverse;
    let of_embedding = bitcast<f32>(own) * taken + bitcast<f32>(other) * given;
    let slope = PER_DISTANCE * (of_embedding + scaled.y * inverse) - energy * inverse;
    return vec2f(-slope * inverse, energy);
}

fn own_energy(slot: u32) -> f32 {
    return embedding_energies[slot];
}
