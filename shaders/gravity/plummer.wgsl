// Plummer's softened law, with G = 1.

// r² + ε², in three instructions.
fn softened_square(offset: vec3f, softening2: f32) -> f32 {
    return fma(offset.x, offset.x, fma(offset.y, offset.y, fma(offset.z, offset.z, softening2)));
}

// Adds a source's acceleration to `sum`, or with POTENTIAL its potential to `sum.x`.
// A body exerts no force on itself, because the offset is zero, but its own potential must be left out.
fn add_source(sum: vec3f, offset: vec3f, mass: f32, softening2: f32, is_self: bool) -> vec3f {
    let square = softened_square(offset, softening2);
    let inverse = inverseSqrt(square);
    if POTENTIAL {
        let coincides = square <= 1.5 * LEAST_SOFTENING2;
        return vec3f(fma(-mass, select(inverse, 0.0, is_self || coincides), sum.x), 0.0, 0.0);
    }
    return fma(offset, vec3f((mass * inverse) * (inverse * inverse)), sum);
}
