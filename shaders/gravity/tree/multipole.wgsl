// How a whole node pulls. The moments are not traceless, so the expansion holds for the softened law too.

// A symmetric matrix, given as xx, yy, zz and xy, xz, yz, times a vector.
fn symmetric_times(squares: vec3f, products: vec3f, vector: vec3f) -> vec3f {
    return fma(squares, vector, fma(products.xxy, vector.yxx, products.yzz * vector.zzy));
}

// With d the offset and Q the node's moments, the acceleration is radial·d + Qd/r⁵.
struct Terms {
    inverse: f32,
    inverse2: f32,
    inverse3: f32,
    half_trace: f32,
    // Qd, and d·Qd/r².
    turned: vec3f,
    along: f32,
    radial: f32,
}

fn expand(node: Node, offset: vec3f, square: f32) -> Terms {
    let inverse = inverseSqrt(square);
    let inverse2 = inverse * inverse;
    let inverse3 = inverse * inverse2;
    let half_trace = 0.5 * (node.squares.x + node.squares.y + node.squares.z);
    let turned = symmetric_times(node.squares, node.products, offset);
    let along = dot(offset, turned) * inverse2;
    let radial = fma(inverse2 * inverse3, fma(-2.5, along, half_trace), node.mass * inverse3);
    return Terms(inverse, inverse2, inverse3, half_trace, turned, along, radial);
}

fn potential_of(node: Node, terms: Terms) -> f32 {
    return terms.inverse3 * (0.5 * terms.along - terms.half_trace / 3.0) - node.mass * terms.inverse;
}

// Adds a node's acceleration to `sum`, or with POTENTIAL its potential to `sum.x`.
fn add_multipole(sum: vec3f, node: Node, offset: vec3f, square: f32) -> vec3f {
    let terms = expand(node, offset, square);
    if POTENTIAL {
        return vec3f(sum.x + potential_of(node, terms), 0.0, 0.0);
    }
    return fma(offset, vec3f(terms.radial), fma(terms.turned, vec3f(terms.inverse2 * terms.inverse3), sum));
}
