//! Atoms' forces and steps in double precision, from every pair and every image in range, with no lists.

use glam::{BVec3, DVec3};

use super::{Driving, STEPS_BETWEEN_MOVES};
use crate::bodies::Bodies;
use crate::domain::Domain;
use crate::gpu::random::{hash, random};
use crate::interatomic::{Interatomic, Law};
use crate::settings::Barostat;

#[derive(Clone, Copy, Debug, Default)]
pub struct ExactAtom {
    pub force: DVec3,
    pub energy: f64,
    /// ½ Σ d ⊗ F, as xx, yy, zz, xy, xz, yz.
    pub virial: [f64; 6],
}

/// Each image within `cutoff` of an atom: whose it is, and the vector from it to the atom.
pub fn neighbors(positions: &[DVec3], domain: &Domain, cutoff: f64, row: usize) -> Vec<(usize, DVec3)> {
    let (inverse, periodic) = (domain.edges.inverse(), BVec3::from(domain.periodic));
    let range = DVec3::select(periodic, (cutoff / domain.widths() + 0.5).floor(), DVec3::ZERO).as_ivec3();
    let mut shifts = Vec::new();
    for (x, y) in (-range.x..=range.x).flat_map(|x| (-range.y..=range.y).map(move |y| (x, y))) {
        shifts.extend((-range.z..=range.z).map(|z| domain.edges * DVec3::new(x.into(), y.into(), z.into())));
    }
    let mut found = Vec::new();
    for (other, position) in positions.iter().enumerate() {
        let apart = positions[row] - *position;
        let nearest = apart - domain.edges * DVec3::select(periodic, (inverse * apart).round(), DVec3::ZERO);
        let images = shifts.iter().filter(|&&shift| other != row || shift != DVec3::ZERO).map(|shift| nearest + *shift);
        found.extend(images.filter(|apart| apart.length_squared() < cutoff * cutoff).map(|apart| (other, apart)));
    }
    found
}

pub fn exact(bodies: &Bodies, domain: &Domain, interatomic: &Interatomic) -> Vec<ExactAtom> {
    let Interatomic { law, element_of } = interatomic;
    let element = |row: usize| element_of[usize::from(bodies.population_of[row])];
    let lists = Vec::from_iter((0..bodies.len()).map(|row| neighbors(&bodies.positions, domain, law.cutoff(), row)));
    let embedding = |row: usize| {
        let Law::Eam(eam) = law else { return (0.0, 0.0) };
        let given = |&(other, apart): &(usize, DVec3)| {
            eam.elements[element(other)].densities[element(row)].at(apart.length()).0
        };
        eam.elements[element(row)].embedding.extended(lists[row].iter().map(given).sum())
    };
    let embeddings = Vec::from_iter((0..bodies.len()).map(embedding));
    // The pair's energy, and the slope of the whole energy with the pair's distance.
    let pair = |row: usize, other: usize, r: f64| match law {
        Law::LennardJones { epsilon, sigma, .. } => {
            let sixth = (sigma / r).powi(6);
            (4.0 * epsilon * sixth * (sixth - 1.0), -24.0 * epsilon * sixth * (2.0 * sixth - 1.0) / r)
        }
        Law::Eam(eam) => {
            let (scaled, slope) = eam.elements[element(row)].pairs[element(other)].at(r);
            let embedded = |taker: usize, giver: usize| {
                embeddings[taker].1 * eam.elements[element(giver)].densities[element(taker)].at(r).1
            };
            (scaled / r, (slope - scaled / r) / r + embedded(row, other) + embedded(other, row))
        }
    };
    let atom = |row: usize| {
        let mut atom = ExactAtom { energy: embeddings[row].0, ..ExactAtom::default() };
        for &(other, d) in &lists[row] {
            let (energy, slope) = pair(row, other, d.length());
            let f = -slope * d.normalize();
            (atom.force, atom.energy) = (atom.force + f, atom.energy + 0.5 * energy);
            atom.virial.iter_mut().zip(outer(d, f)).for_each(|(sum, term)| *sum += 0.5 * term);
        }
        atom
    };
    (0..bodies.len()).map(atom).collect()
}

fn outer(a: DVec3, b: DVec3) -> [f64; 6] {
    [a.x * b.x, a.y * b.y, a.z * b.z, a.x * b.y, a.x * b.z, a.y * b.z]
}

/// The pressure tensor, in the user's unit of pressure.
pub fn pressure(bodies: &Bodies, domain: &Domain, atoms: &[ExactAtom]) -> [f64; 6] {
    let constants = bodies.units.atomic();
    let of_atom = |row: usize, part: usize| {
        let velocity = bodies.velocities[row];
        atoms[row].virial[part] + outer(bodies.masses[row] * constants.inertia * velocity, velocity)[part]
    };
    std::array::from_fn(|part| {
        (0..bodies.len()).map(|row| of_atom(row, part)).sum::<f64>() * constants.pressure / domain.volume()
    })
}

/// The shaders' own deviates, since only with those can two runs be compared.
fn normals(seed: u32) -> DVec3 {
    let [first, second] = [0, 1].map(|stream| (-2.0 * random(seed, stream).ln()).sqrt());
    let [one, other] = [2, 3].map(|stream| std::f64::consts::TAU * (random(seed, stream) - 0.5));
    DVec3::new(first * one.cos(), second * other.cos(), first * one.sin())
}

/// The true strain of the move of the box that follows `steps` steps of `dt`.
fn box_move(driving: &Driving, law: &Law, pressure: DVec3, volume: f64, steps: u32, dt: f64) -> DVec3 {
    let (settings, time) = (&driving.settings, STEPS_BETWEEN_MOVES as f64 * dt);
    let free = DVec3::from(driving.free_axes());
    let (axes, compliance) = (free.element_sum().max(1.0), driving.compliance(law, time));
    let (excess, noise) = (
        (pressure - settings.pressure) / driving.units.atomic().pressure,
        normals(hash(hash(!driving.short_seed()).wrapping_add(steps))),
    );
    let spread = (2.0 * driving.warmth() * compliance / volume).sqrt();
    let yielding = match settings.barostat {
        Barostat::Isotropic => DVec3::splat((compliance * excess.dot(free) / axes + spread * noise.x) / axes),
        _ => compliance * excess / axes + spread * noise / axes.sqrt(),
    };
    DVec3::from(settings.strain_rate) * time + (free * yielding).clamp(DVec3::splat(-0.005), DVec3::splat(0.005))
}

/// Takes a run's first `count` steps.
pub fn step(
    bodies: &mut Bodies,
    domain: &mut Domain,
    interatomic: &Interatomic,
    driving: &Driving,
    dt: f64,
    count: u64,
) {
    let (inertia, kept) = (bodies.units.atomic().inertia, (-driving.friction() * dt).exp());
    let kicked = |bodies: &Bodies, atoms: &[ExactAtom]| {
        let kick = |row: usize| bodies.velocities[row] + 0.5 * dt * atoms[row].force / (bodies.masses[row] * inertia);
        Bodies { velocities: (0..bodies.len()).map(kick).collect(), ..bodies.clone() }
    };
    let mut atoms = exact(bodies, domain, interatomic);
    for number in 0..count as u32 {
        *bodies = kicked(bodies, &atoms);
        for (row, (position, velocity)) in bodies.positions.iter_mut().zip(&mut bodies.velocities).enumerate() {
            let spread = ((1.0 - kept * kept) * driving.warmth() / (bodies.masses[row] * inertia)).sqrt();
            *position += 0.5 * dt * *velocity;
            *velocity = kept * *velocity
                + spread * normals(hash(hash(driving.short_seed()).wrapping_add(number)) ^ hash(row as u32));
            *position += 0.5 * dt * *velocity;
        }
        atoms = exact(bodies, domain, interatomic);
        if driving.settings.drives_box() && u64::from(number + 1).is_multiple_of(STEPS_BETWEEN_MOVES) {
            let now = DVec3::from_slice(&pressure(&kicked(bodies, &atoms), domain, &atoms));
            let (factors, center) =
                (box_move(driving, &interatomic.law, now, domain.volume(), number + 1, dt).exp(), domain.center());
            bodies.positions.iter_mut().for_each(|position| *position = center + factors * (*position - center));
            *domain = domain.scaled(factors);
            atoms = exact(bodies, domain, interatomic);
        }
        *bodies = kicked(bodies, &atoms);
    }
}
