//! A small sample of the bodies at one moment, from which the camera and exposure are set.
//!
//! The same bodies are read back each time and everything here is a smooth function of them, so
//! a film neither shakes nor flickers, and any frame can be made without those before it.

use std::sync::Arc;

use glam::{DMat3, DVec3, Vec4};

use super::smoothing::gather;
use super::subject::{BodySample, SampledBody, Subject, robust_center};
use crate::bodies::{Bodies, quantile};
use crate::domain::Domain;
use crate::gpu::{BodyBuffers, Gpu, GpuError};
use crate::settings::Follow;

/// The sampled bodies at one moment. Clones are cheap.
#[derive(Clone, Debug)]
pub struct Survey(Arc<SurveyData>);

#[derive(Clone, Debug)]
struct SurveyData {
    sample: Arc<BodySample>,
    time: f64,
    positions: Vec<DVec3>,
    velocities: Vec<DVec3>,
    /// Each group's centre and its share of the light.
    centers: Vec<(DVec3, f64)>,
    /// Each group's mean velocity.
    drifts: Vec<DVec3>,
    /// The mean logarithm of the light's distance from its group's centre.
    log_size: f64,
    /// The box of atoms and the largest that it is planned to be.
    boxes: Option<[Domain; 2]>,
    /// Each atom's energy and stress, as two half floats.
    tallies: Vec<u32>,
}

impl Subject {
    /// Reads the sample back from bodies that are at `time`.
    pub async fn survey(&self, gpu: &Gpu, bodies: &BodyBuffers, time: f64) -> Result<Survey, GpuError> {
        let count = self.sample.bodies.len();
        let rows: Vec<u32> = self.sample.bodies.iter().map(|body| body.row as u32).collect();
        let (rows, count_uniform) = (gpu.upload("sampled rows", &rows)?, gpu.uniform("sample size", &(count as u32))?);
        let chosen = gpu.buffer::<Vec4>("sample", count)?;
        let staging = gpu.staging(2 * chosen.size())?;
        // One submission for both, since each wait for the GPU costs as much as the work.
        let mut encoder = gpu.encoder();
        for (all, offset) in [(&bodies.positions, 0), (&bodies.velocities, chosen.size())] {
            let pass = gather(gpu, [&count_uniform, &rows, all, &chosen], count as u32)?;
            pass.record(&mut encoder.begin_compute_pass(&Default::default()));
            encoder.copy_buffer_to_buffer(&chosen, 0, &staging, offset, chosen.size());
        }
        let both: Vec<Vec4> = gpu
            .read_mapped(&staging, gpu.submit_filling(encoder, Some(&staging)), bytemuck::pod_collect_to_vec)
            .await?;
        let (frame, (positions, velocities)) = (bodies.frame, both.split_at(both.len() / 2));
        let positions =
            positions[..count].iter().map(|position| frame.position_from_gpu(position.truncate())).collect();
        let tallies = bodies.domain.map(|_| velocities[..count].iter().map(|velocity| velocity.w.to_bits()).collect());
        let velocities =
            velocities[..count].iter().map(|velocity| frame.velocity_from_gpu(velocity.truncate())).collect();
        let mut survey = Survey::new(self.sample.clone(), time, positions, velocities);
        let data = Arc::make_mut(&mut survey.0);
        data.boxes = bodies.domain.map(|now| [now, self.atoms.as_ref().map_or(now, |atoms| atoms.largest)]);
        data.tallies = tallies.unwrap_or_default();
        Ok(survey)
    }
}

impl Survey {
    pub(super) fn of_bodies(sample: Arc<BodySample>, bodies: &Bodies) -> Self {
        let [positions, velocities] =
            [&bodies.positions, &bodies.velocities].map(|all| sample.bodies.iter().map(|body| all[body.row]).collect());
        Self::new(sample, bodies.time, positions, velocities)
    }

    fn new(sample: Arc<BodySample>, time: f64, positions: Vec<DVec3>, velocities: Vec<DVec3>) -> Self {
        let drift_of =
            |core: &Vec<usize>| core.iter().map(|&place| velocities[place]).sum::<DVec3>() / core.len().max(1) as f64;
        let drifts = sample.cores.iter().map(drift_of).collect();
        let mut data = SurveyData {
            sample,
            time,
            positions,
            velocities,
            centers: Vec::new(),
            drifts,
            log_size: 0.0,
            boxes: None,
            tallies: Vec::new(),
        };
        let mut centers: Vec<_> = data.sample.cores.iter().map(|core| (data.middle_of(core), 0.0)).collect();
        let lit = data.sample.bodies.iter().filter(|body| body.is_light).count() as f64;
        for (body, position) in data.sample.bodies.iter().zip(&data.positions).filter(|(body, _)| body.is_light) {
            if let Some(((center, share), group)) = centers.get_mut(body.group).zip(data.sample.groups.get(body.group))
            {
                *share += 1.0 / lit;
                data.log_size += (position.distance(*center) + 0.05 * group.radius).ln() / lit;
            }
        }
        Self(Arc::new(SurveyData { centers, ..data }))
    }

    /// The same, of atoms in this box.
    pub(super) fn in_box(&self, domain: Domain, largest: Domain) -> Self {
        Self(Arc::new(SurveyData { boxes: Some([domain, largest]), ..SurveyData::clone(&self.0) }))
    }

    /// The energy of each sampled atom, and its shear stress times its volume.
    pub(super) fn tallies(&self) -> impl Iterator<Item = [f64; 2]> {
        self.0.tallies.iter().map(|&bits| bytemuck::cast::<u32, [half::f16; 2]>(bits).map(f64::from))
    }

    /// The simulated time.
    pub fn time(&self) -> f64 {
        self.0.time
    }

    /// Where something is. What is not there is taken to be the centre.
    pub fn locate(&self, follow: &Follow) -> DVec3 {
        let SurveyData { sample, centers, .. } = &*self.0;
        let group = if let Follow::Named(name) = follow { sample.group_named(name) } else { None };
        match (follow, group) {
            (Follow::None, _) => DVec3::ZERO,
            (Follow::Center, _) if let Some([domain, _]) = self.0.boxes => domain.center(),
            (_, Some(group)) => centers[group].0,
            (Follow::Center, _) if sample.is_few => self.0.middle_of(&Vec::from_iter(0..sample.bodies.len())),
            (Follow::Center, _) => centers.iter().map(|(center, share)| *center * *share).sum(),
            _ => match sample.members(follow) {
                members if members.is_empty() => self.locate(&Follow::Center),
                members => self.0.middle_of(&members),
            },
        }
    }

    /// The places of what is followed, or of all the light if that is too few bodies to have a shape.
    fn extent_of(&self, follow: &Follow) -> Vec<usize> {
        let members = self.0.sample.members(follow);
        if members.len() > 1 { members } else { self.0.sample.members(&Follow::Center) }
    }

    /// The width of a picture about `target`, seen along `axes`, that holds nearly all that is followed.
    pub(super) fn width_to_frame(&self, follow: &Follow, target: DVec3, axes: DMat3, aspect: f64) -> f64 {
        if let Some(boxes) = &self.0.boxes {
            // The nearer corners look larger.
            let seen =
                boxes.iter().flat_map(Domain::corners).map(|corner| (axes.transpose() * (corner - target)).abs());
            return seen.map(|seen| 2.3 * seen.x.max(seen.y * aspect) + 0.5 * seen.z).fold(0.0, f64::max);
        }
        let is_few = self.0.sample.is_few;
        let needed = |place: usize| {
            let seen = axes.transpose() * (self.0.positions[place] - target);
            // A few bodies will swing round to every side.
            2.0 * if is_few { seen.length() * aspect.max(1.0) } else { seen.x.abs().max(seen.y.abs() * aspect) }
        };
        let mut widths: Vec<f64> = self.extent_of(follow).into_iter().map(needed).collect();
        let width = match is_few {
            true => 1.25 * quantile(&mut widths, 1.0),
            // The second keeps a cluster's far-flung halo from shrinking its body to a dot.
            false => (1.35 * quantile(&mut widths, 0.97)).min(5.0 * quantile(&mut widths, 0.6)),
        };
        [width, 1e-3 * target.length()].into_iter().find(|width| width.is_normal()).unwrap_or(1.0)
    }

    /// The direction of the angular momentum of the inner part of what is followed; z if it has none.
    pub(super) fn spin(&self, follow: &Follow) -> DVec3 {
        let SurveyData { sample, positions, velocities, centers, .. } = &*self.0;
        let mut members = self.extent_of(follow);
        // Of several galaxies, the brightest decides, or their orbit would.
        if members.iter().any(|&place| sample.bodies[place].group != sample.bodies[members[0]].group) {
            let brightest = (0..centers.len()).rev().max_by(|&a, &b| centers[a].1.total_cmp(&centers[b].1));
            members.retain(|&place| Some(sample.bodies[place].group) == brightest);
        }
        let center = self.0.middle_of(&members);
        members.sort_by(|&a, &b| positions[a].distance(center).total_cmp(&positions[b].distance(center)));
        members.truncate(if sample.is_few { members.len() } else { members.len() * 4 / 5 });
        let drift = members.iter().map(|&place| velocities[place]).sum::<DVec3>() / members.len().max(1) as f64;
        let spin = |&place: &usize| (positions[place] - center).cross(velocities[place] - drift);
        members.iter().map(spin).sum::<DVec3>().normalize_or(DVec3::Z)
    }

    /// The velocities of what is followed.
    pub(super) fn velocities_of(&self, follow: &Follow) -> Vec<DVec3> {
        self.extent_of(follow).into_iter().map(|place| self.0.velocities[place]).collect()
    }

    /// The centre and the mean velocity of a group; zero if there is no such group.
    pub(super) fn motion_of(&self, group: usize) -> (DVec3, DVec3) {
        self.0.drifts.get(group).map_or(Default::default(), |&drift| (self.0.centers[group].0, drift))
    }

    /// Where the sampled light is.
    pub fn lights(&self) -> impl Iterator<Item = DVec3> {
        self.0.sample.bodies.iter().zip(&self.0.positions).filter(|(body, _)| body.is_light).map(|(_, &at)| at)
    }

    /// The largest speed in the sample.
    pub(super) fn top_speed(&self) -> f64 {
        self.0.velocities.iter().map(|velocity| velocity.length()).fold(0.0, f64::max)
    }

    /// How many times larger the galaxies are than they were in `earlier`.
    pub(super) fn growth_since(&self, earlier: &Survey) -> f64 {
        Some((self.0.log_size - earlier.0.log_size).exp()).filter(|growth| growth.is_normal()).unwrap_or(1.0)
    }

    pub(super) fn sample(&self) -> &Arc<BodySample> {
        &self.0.sample
    }

    /// The sampled body at a place, with its position and velocity.
    pub(super) fn body(&self, place: usize) -> (SampledBody, DVec3, DVec3) {
        (self.0.sample.bodies[place], self.0.positions[place], self.0.velocities[place])
    }

    /// Whether the two are clones of one survey.
    pub(super) fn is(&self, other: &Survey) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl SurveyData {
    /// The centre of mass of a few bodies, and the robust centre of many.
    fn middle_of(&self, places: &[usize]) -> DVec3 {
        let mass: f64 = places.iter().map(|&place| self.sample.bodies[place].mass).sum();
        if self.sample.is_few && mass > 0.0 {
            return places.iter().map(|&place| self.positions[place] * (self.sample.bodies[place].mass / mass)).sum();
        }
        robust_center(&places.iter().map(|&place| self.positions[place]).collect::<Vec<_>>())
    }
}
