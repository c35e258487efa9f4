// The closed forms that fixed potentials are made of. Each gives the acceleration in xyz and the potential
// in w. Lengths are divided out one at a time, so that no cube of one has to fit in a float.

// Nearer to the centre than this, a squared distance underflows.
const LEAST_RADIUS = 1e-18;

// At the very centre of a cusp there is no direction to pull in.
fn inward(position: vec3f, r: f32) -> vec3f {
    return select(vec3f(), -position / max(r, LEAST_RADIUS), r > LEAST_RADIUS);
}

// With a = 0 this is Plummer's sphere.
fn miyamoto_nagai(position: vec3f, gm: f32, a: f32, b: f32) -> vec4f {
    let height = max(length(vec2f(position.z, b)), LEAST_RADIUS);
    let inverse = 1.0 / length(vec3f(position.xy, a + height));
    let potential = -gm * inverse;
    let offset = vec3f(position.xy, position.z / height * (a + height));
    return vec4f((potential * inverse) * (offset * inverse), potential);
}

fn hernquist(position: vec3f, gm: f32, a: f32) -> vec4f {
    let r = length(position);
    let depth = gm / (r + a);
    return vec4f(depth / (r + a) * inward(position, r), -depth);
}

fn nfw(position: vec3f, gm: f32, a: f32) -> vec4f {
    let r = length(position);
    let x = r / a;
    if x > 2.0 {
        let logarithm = log(1.0 + x);
        return vec4f(gm / r * (logarithm - x / (1.0 + x)) / r * inward(position, r), -gm / r * logarithm);
    }
    // Here the two terms of the enclosed mass cancel, and a GPU's logarithm is poor near 1.
    // With t = x/(2 + x), ln(1 + x) = 2t + 2t³(1/3 + t²/5 + …), and x/(1 + x) = 2t/(1 + t).
    let t = x / (2.0 + x);
    var series = 0.0;
    for (var k = 23.0; k > 2.0; k -= 2.0) {
        series = 1.0 / k + t * t * series;
    }
    let depth = 2.0 * gm / (2.0 * a + r);
    let pull = depth / (2.0 * a + r) * (1.0 / (1.0 + t) + t * series);
    return vec4f(pull * inward(position, r), -depth * (1.0 + t * t * series));
}

// `log_unit` is the logarithm of the GPU's unit of length, as the potential's zero is in the user's units.
fn logarithmic(position: vec3f, speed_squared: f32, a: f32, q: f32, log_unit: f32) -> vec4f {
    let round_position = vec3f(position.xy, position.z / q);
    let distance = max(length(vec4f(round_position, a)), LEAST_RADIUS);
    let gradient = vec3f(position.xy, round_position.z / q) / distance;
    return vec4f(-speed_squared / distance * gradient, speed_squared * (log(distance) + log_unit));
}

// ρ ∝ r²ˢ⁻³ exp(−r²/a²). `gammas` holds Γ(s) and Γ(s − ½).
fn cut_off_power_law(position: vec3f, gm: f32, a: f32, s: f32, gammas: vec2f) -> vec4f {
    let r = length(position);
    let x = r / a;
    if x > 4.5 {
        return vec4f(gm / r / r * inward(position, r), -gm / r);
    }
    let depth = gm / (a * gammas.x);
    if r <= LEAST_RADIUS {
        return vec4f(vec3f(), -depth * gammas.y);
    }
    // The potentials of the mass inside and outside r, in units of `depth`: γ(s, y)/x and Γ(s − ½, y).
    let y = x * x;
    let factor = pow(x, 2.0 * s - 1.0) * exp(-y);
    var inside: f32;
    var outside: f32;
    if y < 1.0 {
        inside = factor * lower_gamma_series(s, y);
        outside = gammas.y - factor * lower_gamma_series(s - 0.5, y);
    } else {
        inside = gammas.x / x - factor * upper_gamma_fraction(s, y);
        outside = factor * upper_gamma_fraction(s - 0.5, y);
    }
    return vec4f(depth * inside / r * inward(position, r), -depth * (inside + outside));
}
