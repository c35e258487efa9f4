// The embedded-atom method's first pass, for `walk.wgsl`: each entry's density, and from that F and its slope.

// A copy of the places, whose fourth word has the slope above the element. So the second pass fetches one vector a pair.
@group(0) @binding(5) var<storage, read_write> embedded: array<vec4u>;
@group(0) @binding(7) var<storage, read_write> embedding_energies: array<f32>;

alias Sum = f32;

fn add(first: Sum, second: Sum) -> Sum {
    return first + second;
}

fn add_pair(sum: ptr<function, Sum>, own: u32, other: u32, apart: vec3f, squared: f32) {
    let spot = spot_of(sqrt(squared) * PER_DISTANCE, DISTANCE_INTERVALS);
    *sum += evaluate(cubics[pair_index(element_in(other), element_in(own), spot)], spot.across).x;
}

fn finish(slot: u32, own: vec4u, density: Sum) {
    let steps = density * PER_DENSITY;
    let spot = spot_of(steps, DENSITY_INTERVALS);
    let embedding = evaluate(cubics[element_in(own.w) * DENSITY_INTERVALS + spot.interval], spot.across);
    embedding_energies[slot] = embedding.x + embedding.y * max(steps - f32(DENSITY_INTERVALS), 0.0);
    embedded[slot] = vec4u(own.xyz, (bitcast<u32>(embedding.y * PER_DENSITY) & ~ELEMENT_BITS) | own.w);
}
