// All that the build knows of a run of sources. Moments are about the run's own centre of mass and
// merge by the parallel-axis rule, so no large numbers are ever subtracted.

struct Summary {
    center: vec3f,
    mass: f32,
    low: vec3f,
    half_softening: f32,
    high: vec3f,
    // Σ m (h - mean h)², where h is a half softening.
    softening_scatter: f32,
    squares: vec3f,
    products: vec3f,
}

fn summary_of_body(body: vec4f, half_softening: f32) -> Summary {
    return Summary(body.xyz, body.w, body.xyz, half_softening, body.xyz, 0.0, vec3f(), vec3f());
}

fn merged(a: Summary, b: Summary) -> Summary {
    let mass = a.mass + b.mass;
    let share = b.mass / mass;
    let reduced_mass = a.mass * share;
    let offset = b.center - a.center;
    let softening_offset = b.half_softening - a.half_softening;
    return Summary(
        // Measured from the heavier side, a dominant body's position stays exact.
        select(b.center - (a.mass / mass) * offset, a.center + share * offset, share <= 0.5),
        mass,
        min(a.low, b.low),
        a.half_softening + share * softening_offset,
        max(a.high, b.high),
        a.softening_scatter + b.softening_scatter + reduced_mass * softening_offset * softening_offset,
        a.squares + b.squares + reduced_mass * offset * offset,
        a.products + b.products + reduced_mass * offset.xxy * offset.yzz,
    );
}

// As it is stored: in whole vectors, like `NodeWords`.
alias SummaryWords = array<vec4f, 5>;

fn words_of(s: Summary) -> SummaryWords {
    return array(
        vec4f(s.center, s.mass),
        vec4f(s.low, s.half_softening),
        vec4f(s.high, s.softening_scatter),
        vec4f(s.squares, 0.0),
        vec4f(s.products, 0.0),
    );
}

// The including shader binds `summaries`.
fn summary_at(index: u32) -> Summary {
    let w = summaries[index];
    return Summary(w[0].xyz, w[0].w, w[1].xyz, w[1].w, w[2].xyz, w[2].w, w[3].xyz, w[4].xyz);
}
