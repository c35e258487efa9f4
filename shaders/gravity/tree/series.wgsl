// The Taylor series of the acceleration about one point, to second order, which gives it at any point close by.
//
// The derivatives are with respect to a node's offset, and so to minus a body's step from the point.

struct Series {
    acceleration: vec3f,
    // The gradient is this symmetric matrix plus `radial` times the identity.
    squares: vec3f,
    products: vec3f,
    radial: f32,
    // The second derivatives are a symmetric tensor: its rows xx, yy and zz, and its element xyz.
    xx: vec3f,
    yy: vec3f,
    zz: vec3f,
    xyz: f32,
    // Found only with POTENTIAL.
    potential: f32,
}

fn add_to_series(series: Series, node: Node, offset: vec3f, square: f32) -> Series {
    let terms = expand(node, offset, square);
    let inverse5 = terms.inverse2 * terms.inverse3;
    let slope = fma(terms.inverse2, fma(8.75, terms.along, -2.5 * terms.half_trace), -1.5 * node.mass);
    let partner = inverse5 * fma(terms.turned, vec3f(-5.0 * terms.inverse2), slope * offset);
    // The second derivatives are those of the mass alone: the moments add little at that order.
    let unit = offset * terms.inverse;
    let bend = node.mass * inverse5 * offset;
    let leaning = 15.0 * unit * unit;
    return Series(
        fma(offset, vec3f(terms.radial), fma(terms.turned, vec3f(inverse5), series.acceleration)),
        fma(partner, 2.0 * offset, fma(node.squares, vec3f(inverse5), series.squares)),
        fma(partner.xxy, offset.yzz, fma(offset.xxy, partner.yzz, fma(node.products, vec3f(inverse5), series.products))),
        series.radial + terms.radial,
        fma(bend, leaning.x - vec3f(9.0, 3.0, 3.0), series.xx),
        fma(bend, leaning.y - vec3f(3.0, 9.0, 3.0), series.yy),
        fma(bend, leaning.z - vec3f(3.0, 3.0, 9.0), series.zz),
        fma(bend.x, 15.0 * unit.y * unit.z, series.xyz),
        select(0.0, series.potential + potential_of(node, terms), POTENTIAL),
    );
}

// The acceleration, or with POTENTIAL the potential in x.
fn series_at(s: Series, step: vec3f) -> vec3f {
    let tide = symmetric_times(s.squares, s.products, step) + s.radial * step;
    let mixed = mat3x3f(s.xx.y, s.yy.x, s.xyz, s.xx.z, s.xyz, s.zz.x, s.xyz, s.yy.z, s.zz.y);
    let curvature = mat3x3f(s.xx, s.yy, s.zz) * (0.5 * step * step) + mixed * (step.xxy * step.yzz);
    if POTENTIAL {
        return vec3f(s.potential - dot(step, s.acceleration - tide / 2.0 + curvature / 3.0), 0.0, 0.0);
    }
    return s.acceleration - tide + curvature;
}
