// What every pass of the hydrodynamics shares. The including shader binds `law`.

struct Law {
    // The slots, and the same rounded up to a multiple of 64.
    count: u32,
    padded: u32,
    // Where the leaves start among the boxes.
    first_leaf: u32,
    gamma: f32,
    // Unless ADIABATIC: pressure over density in thin gas, and the inverse of the density from which that rises.
    thin_pressure: f32,
    stiffness: f32,
    least_smoothing: f32,
    // Below this density the smoothing length grows no more.
    thinnest: f32,
    viscosity: f32,
    courant: f32,
    // Stars form above the threshold, at this times the root of the density, and faster still above `burst`.
    formation: f32,
    threshold: f32,
    burst: f32,
    // Of gravity; endless if there is none.
    softening: f32,
}

// One body that started as gas. Each evaluation between two whole steps fills it anew, so no checkpoint holds it.
struct Slot {
    // As it was when the body's step began.
    acceleration: vec3f,
    // The rate of change of its internal energy.
    heating: f32,
    row: u32,
    // The ticks at which its step begins and ends, and its level.
    begins: u32,
    ends: u32,
    level: u32,
    density: f32,
    // The correction for a smoothing length that follows the density.
    omega: f32,
    balsara: f32,
    divergence: f32,
}

// The bounds of a run of particles, and their largest smoothing length.
struct Bounds {
    low: vec3f,
    reach: f32,
    high: vec3f,
}

// Where what is no longer gas is put. Its squared distance from anything is still finite.
const FAR = 1e18;
const WIDEST = 1e4;
const PI = 3.14159265;

// `particles` has three parts, each in the order of a Hilbert curve, and begins with position and smoothing length.
// The second holds velocity and mass.
fn motion_at(place: u32) -> u32 {
    return law.padded + place;
}

// The third holds density, P/Ωρ², the speed of sound, and Balsara's switch plus twice the level. Until the density
// is found, the predicted internal energy is in its place.
fn fluid_at(place: u32) -> u32 {
    return 2u * law.padded + place;
}

// A tick's `length` is zero between whole steps, where everything is active.
fn is_active(slot: Slot, tick: Tick) -> bool {
    return tick.length == 0.0 || slot.ends == tick.now;
}

// Leapfrog's velocities and energies belong to the middle of a step. This is how far now is past that.
fn lag_of(slot: Slot, tick: Tick) -> f32 {
    return (f32(tick.now) - 0.5 * f32(slot.begins + slot.ends)) * tick.length;
}

fn predicted_density(slot: Slot, tick: Tick) -> f32 {
    let elapsed = (f32(tick.now) - f32(slot.begins)) * tick.length;
    return slot.density * exp(clamp(-slot.divergence * elapsed, -1.0, 1.0));
}

fn widest_for(mass: f32) -> f32 {
    return max(min(KERNEL_SPACINGS * pow(mass / law.thinnest, 1.0 / 3.0), WIDEST), law.least_smoothing);
}

fn smoothing_of(mass: f32, density: f32) -> f32 {
    return clamp(KERNEL_SPACINGS * pow(mass / density, 1.0 / 3.0), law.least_smoothing, widest_for(mass));
}

// Pressure over density, and the speed of sound.
fn pressure_of(density: f32, energy: f32) -> vec2f {
    if ADIABATIC {
        let pressure = (law.gamma - 1.0) * max(energy, 0.0);
        return vec2f(pressure, sqrt(law.gamma * pressure));
    }
    let excess = density * law.stiffness;
    let pressure = law.thin_pressure * pow(max(excess, 1.0), 1.0 / 3.0);
    return vec2f(pressure, sqrt(pressure * select(1.0, 4.0 / 3.0, excess > 1.0)));
}

fn internal_energy(density: f32, energy: f32) -> f32 {
    return select(1.5 * pressure_of(density, 0.0).x, energy, ADIABATIC);
}

// The chance of becoming a star in a unit of time.
fn formation_rate(density: f32) -> f32 {
    return select(0.0, law.formation * sqrt(density) * sqrt(max(density / law.burst, 1.0)), density > law.threshold);
}

// The cubic spline at q smoothing lengths, without its factor of 8/πH³, and its first two derivatives.
fn spline(q: f32) -> vec3f {
    let outer = max(1.0 - q, 0.0);
    let inner = max(0.5 - q, 0.0);
    return vec3f(
        2.0 * outer * outer * outer - 8.0 * inner * inner * inner,
        24.0 * inner * inner - 6.0 * outer * outer,
        12.0 * outer - 48.0 * inner,
    );
}
