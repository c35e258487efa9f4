// What the passes of the `telescope` look share.

struct Epoch {
    // The time as birth times count it, and what turns either into Myr or into a scale factor.
    now: f32,
    unit: f32,
    has_births: u32,
    counts_scale_factors: u32,
    shown: u32,
    // In Myr: the time, and how much of it has passed since the tracers of young stars were young.
    clock: f32,
    ageing: f32,
    // About a kiloparsec.
    length: f32,
    // A factor on the light of young stars.
    youth: f32,
    // The share of the youngest stars' light that their own bodies give. Where there is gas, its clouds give the rest.
    own_share: f32,
}

// Scenery that one body carries: a filament of dust, a group of young stars with their glowing gas, or a field of stars.
struct Feature {
    position: vec3f,
    size: f32,
    // The way that it is drawn out.
    along: vec3f,
    // Its light, or its dust's cross-section.
    flux: f32,
    // At right angles to that, in the plane of its orbit and away from its galaxy's centre.
    outward: vec3f,
    // In Myr. For dust it is negative, and its size is a factor on the filament's girth. A field is older than any group.
    age: f32,
    // One over the radius of its orbit.
    curvature: f32,
    seed: u32,
    // How far it stands for the stars that the gas around it should be forming, from 0 to 1.
    follows_gas: f32,
    // The look's factor on the dust in front of it.
    opacity: f32,
}

// The light of a burst of stars in red, green and blue, over the green light that it has after 5 Gyr.
//
// The mass-to-light ratios are those of the PARSEC models (Bressan et al. 2012, MNRAS 427, 127) in R, V and B.
fn starlight_at(age: f32) -> vec3f {
    var ratios = array(
        vec3f(0.019, 0.013, 0.0063),
        vec3f(0.042, 0.032, 0.018),
        vec3f(0.094, 0.082, 0.049),
        vec3f(0.21, 0.17, 0.11),
        vec3f(0.44, 0.37, 0.25),
        vec3f(0.91, 0.89, 0.78),
        vec3f(2.3, 2.6, 3.05),
        vec3f(5.7, 7.2, 9.3),
    );
    // The rows are half a power of ten apart, from 3.2 Myr.
    let place = clamp(log2(max(age, 1.0)) * 0.60206 - 1.0, 0.0, 6.999);
    return 3.9 * exp2(-mix(log2(ratios[u32(place)]), log2(ratios[u32(place) + 1u]), fract(place)));
}

// The same with a mean of 1.
fn color_at(age: f32) -> vec3f {
    let light = starlight_at(age);
    return 3.0 * light / (light.r + light.g + light.b);
}

// Pictures of galaxies are made with wider filters than these, which tell young from old more strongly.
fn vivid(light: vec3f) -> vec3f {
    let blueness = light.b / max(light.r, 1e-30);
    return light * pow(vec3f(max(blueness, 1.0)), vec3f(-0.42, 0.0, 0.05));
}

fn unit_vector(vector: vec3f) -> vec3f {
    return vector * inverseSqrt(dot(vector, vector) + 1e-30);
}

// A thick column has holes that no simulation resolves, so only this share of its dust is drawn.
fn porous_share(column: f32) -> f32 {
    return 1.0 / (1.0 + 0.07 * column);
}

// The little that a thick column leaves of each star adds up to a glow, which real lanes do not have.
fn without_leaks(behind: f32, column: f32) -> f32 {
    return 1.0 - (1.0 - behind) * mix(1.0, 1.0 - behind, smoothstep(2.0, 10.0, column));
}

// Stars take a few Myr to clear the cloud that they were born in.
fn emergence(age: f32) -> f32 {
    return smoothstep(0.0, 3.0, age);
}

// How much of their light is still in a group, and not spread through the disc.
fn grouped_share(age: f32) -> f32 {
    return 1.0 - smoothstep(0.0, GROUP_LIFE, age);
}

const GROUP_LIFE = 120.0;
// The share of the dust that is drawn as filaments.
const FILAMENT_SHARE = 0.75;
