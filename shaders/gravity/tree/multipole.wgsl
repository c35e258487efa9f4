// How a whole node pulls. The moments are not traceless, so the expansion holds for the softened law too.

// A symmetric matrix, given as xx, yy, zz and xy, xz, yz, times a vector.
fn symmetric_times(squares: vec3f, products: vec3f, vector: vec3f) -> vec3f {
    return fma(squares, vector, fma(products.xxy, vector.yxx, products.yzz * vector.zzy));
}

// Adds a node's acceleration to `sum`, or with POTENTIAL its potential to `sum.x`.
fn add_multipole(sum: vec3f, node: Node, offset: vec3f, square: f32) -> vec3f {
    let inverse = inverseSqrt(square);
    let inverse2 = inverse * inverse;
    let inverse3 = inverse * inverse2;
    let half_trace = 0.5 * (node.squares.x + node.squares.y + node.squares.z);
    let turned = symmetric_times(node.squares, node.products, offset);
    let along = dot(offset, turned) * inverse2;
    if POTENTIAL {
        return vec3f(sum.x - node.mass * inverse + inverse3 * (0.5 * along - half_trace / 3.0), 0.0, 0.0);
    }
    let inverse5 = inverse3 * inverse2;
    let radial = fma(inverse5, fma(-2.5, along, half_trace), node.mass * inverse3);
    return fma(offset, vec3f(radial), fma(turned, vec3f(inverse5), sum));
}

// The acceleration at one point and its gradient, which give it at any point close by.
struct FarField {
    acceleration: vec3f,
    tide_squares: vec3f,
    tide_products: vec3f,
    compression: f32,
}

fn add_far_node(field: FarField, node: Node, offset: vec3f, square: f32) -> FarField {
    let inverse = inverseSqrt(square);
    let compression = node.mass * (inverse * (inverse * inverse));
    let stretched = (compression * (inverse * inverse)) * offset;
    return FarField(
        add_multipole(field.acceleration, node, offset, square),
        fma(stretched, offset, field.tide_squares),
        fma(stretched.xxy, offset.yzz, field.tide_products),
        field.compression + compression,
    );
}

fn far_field_at(field: FarField, step: vec3f) -> vec3f {
    return field.acceleration + 3.0 * symmetric_times(field.tide_squares, field.tide_products, step) - field.compression * step;
}
