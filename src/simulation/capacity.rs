//! Refusing bodies that cannot be run, before anything is allocated for them.

use super::SimulationError;
use crate::bodies::Bodies;
use crate::gpu::{AdapterClass, Gpu};

/// The CPU sums every pair, which at this count already takes about a second a step.
/// A page does that on its only thread.
pub const MOST_IN_DOUBLE_PRECISION: usize = if cfg!(target_family = "wasm") { 4000 } else { 20_000 };
/// The bodies in double precision, and a copy to be saved.
pub const HOST_BYTES_A_BODY: u64 = 140;
/// The tree, which is the larger solver, and the renderer.
const GPU_BYTES_A_BODY: u64 = 250;

const MEMORY: &str = "this computer's memory";

#[cfg(target_family = "wasm")]
fn host_memory() -> u64 {
    crate::page::memory() as u64
}

#[cfg(not(target_family = "wasm"))]
fn host_memory() -> u64 {
    static BYTES: std::sync::OnceLock<u64> = std::sync::OnceLock::new();
    *BYTES.get_or_init(|| {
        let Ok(mut system) = sysinfo::System::new() else {
            return u64::MAX;
        };
        system.refresh_memory();
        let known = [Some(system.total_memory()), system.cgroup_limits().map(|limits| limits.total_memory)];
        known.into_iter().flatten().filter(|&bytes| bytes > 0).min().unwrap_or(u64::MAX)
    })
}

/// The limit and what sets it. wgpu cannot tell a graphics card's memory, so that shows when it runs out.
fn limit(gpu: &Gpu) -> (u64, String) {
    // The largest buffers take 16 bytes a body, and the tree's nodes round up a little.
    let by_buffer = (gpu.largest_buffer() / 16).saturating_sub(16).min(1 << 28);
    let shared = if gpu.class() == AdapterClass::Discrete { 0 } else { GPU_BYTES_A_BODY };
    let by_memory = host_memory() / (HOST_BYTES_A_BODY + shared);
    if by_buffer <= by_memory { (by_buffer, gpu.name()) } else { (by_memory, MEMORY.to_owned()) }
}

/// The most bodies that `gpu` and this computer's memory can hold.
pub fn most_bodies(gpu: &Gpu) -> usize {
    limit(gpu).0 as usize
}

/// The most bodies that leave the window usable, which is where a slider ends and what a link may ask for.
pub fn sensible_bodies(gpu: &Gpu) -> usize {
    most_bodies(gpu).min(match gpu.class() {
        AdapterClass::Software => 200_000,
        AdapterClass::Integrated => 4_000_000,
        AdapterClass::Discrete => 20_000_000,
    })
}

/// Refuses more bodies than `gpu` or this computer's memory can hold.
pub fn check_capacity(gpu: &Gpu, count: usize) -> Result<(), SimulationError> {
    match limit(gpu) {
        (limit, holder) if count as u64 > limit => {
            Err(SimulationError::TooManyBodies { count: count as u64, limit, holder })
        }
        _ => Ok(()),
    }
}

/// Refuses more bodies than this computer's memory can hold. It would promise the memory, and then run out.
pub fn check_memory(count: usize, bytes_a_body: u64) -> Result<(), SimulationError> {
    let (count, limit) = (count as u64, host_memory() / bytes_a_body);
    if count > limit { Err(SimulationError::TooManyBodies { count, limit, holder: MEMORY.to_owned() }) } else { Ok(()) }
}

/// `Bodies` has public fields, so a program can hand over anything.
pub(super) fn check_bodies(bodies: &Bodies) -> Result<(), SimulationError> {
    let refuse = |problem: String| Err(SimulationError::BadBodies(problem));
    let count = bodies.len();
    let lengths = [bodies.positions.len(), bodies.velocities.len(), bodies.population_of.len()];
    if count == 0 {
        return refuse("there are none".to_owned());
    }
    if lengths != [count; 3] || bodies.ids.as_ref().is_some_and(|ids| ids.len() != count) {
        return refuse("their masses, positions, velocities, populations and ids differ in number".to_owned());
    }
    let is_amount = |value: f64| value.is_finite() && value >= 0.0;
    if let Some(population) = bodies.populations.iter().find(|p| p.softening.is_some_and(|length| !is_amount(length))) {
        return refuse(format!("the softening of `{}` must be a finite number, zero or more", population.name));
    }
    let is_sound = |body: usize| {
        is_amount(bodies.masses[body])
            && bodies.positions[body].length_squared().is_finite()
            && bodies.velocities[body].length_squared().is_finite()
            && usize::from(bodies.population_of[body]) < bodies.populations.len()
    };
    match (0..count).find(|&body| !is_sound(body)) {
        Some(body) => refuse(format!(
            "body {} needs a population, a mass of zero or more, and a position and velocity under 1e154",
            body + 1
        )),
        None if !bodies.time.is_finite() || !(bodies.total_mass() * bodies.units.gravity()).is_finite() => {
            refuse("their time and total mass must be finite".to_owned())
        }
        None => Ok(()),
    }
}
