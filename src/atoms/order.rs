//! How crystalline the surroundings of each atom are. It works on atoms that are drawn, so a recording has it too.

use bytemuck::{Pod, Zeroable};
use glam::{DMat3, Vec2, Vec3, Vec4};
use wgpu::Buffer;

use super::lists::{Lists, Ranges};
use super::{AtomBuffers, Geometry, Room, typed};
use crate::domain::{Domain, Nearby};
use crate::gpu::{BodyBuffers, Dispatch, Gpu, GpuError, Groups, Shader, shader};

/// The structures that are told apart, by the numbers that the GPU gives them.
pub const STRUCTURES: [&str; 5] = ["fcc", "hcp", "bcc", "icosahedral", "other"];
/// More than lie within reach in any solid. Where there are more still, the structure is `other`.
const LISTED: u32 = 48;

/// What the atoms would be like as a perfect crystal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Packing {
    /// The distance between nearest neighbours.
    pub spacing: f64,
    /// How many of those an atom has: 8 in bcc, and otherwise 12.
    pub first_shell: u32,
    /// Atoms within this are bonded. It lies half way from the 12 nearest, or bcc's 14, to the next.
    pub bond: f64,
}

impl Packing {
    /// Judged from the distances to a sample's neighbours.
    pub fn of(positions: &[glam::DVec3], domain: &Domain) -> Self {
        let roomy = (domain.volume() / positions.len() as f64).cbrt();
        let (nearby, mut ranks) = (Nearby::new(positions, domain, 2.2 * roomy), [const { Vec::new() }; 15]);
        for row in (0..positions.len()).step_by(positions.len().div_ceil(200) | 1) {
            let mut distances = Vec::from_iter(nearby.distances(row).into_iter().map(|(_, distance)| distance));
            distances.sort_by(f64::total_cmp);
            ranks.iter_mut().zip(distances).for_each(|(rank, distance)| rank.push(distance));
        }
        let typical = ranks.map(|mut rank| crate::bodies::quantile(&mut rank, 0.5));
        let is_bcc = typical[14] - typical[13] > typical[12] - typical[11];
        let shell = &typical[..if is_bcc { 8 } else { 12 }];
        // A few atoms have no shells to speak of.
        let mean = if typical[14] > 0.0 { shell.iter().sum::<f64>() / shell.len() as f64 } else { typical[0] };
        let spacing = if mean > 1e-3 * roomy { mean } else { roomy };
        Self { spacing, first_shell: shell.len() as u32, bond: spacing * if is_bcc { 1.394 } else { 1.207 } }
    }

    fn ranges(&self) -> Ranges {
        Ranges { cutoff: self.bond, reach: 1.6 * self.spacing, overlap: 0.0 }
    }
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Locating {
    to_fractions: [Vec4; 3],
    origin: Vec3,
    atoms: u32,
}

pub struct Classifier {
    state: AtomBuffers,
    lists: Lists,
    packing: Packing,
    periodic: [bool; 3],
    /// A `vec2f` for each atom: its place in [`STRUCTURES`], and its centrosymmetry.
    pub orders: Buffer,
}

fn classify_shader(first_shell: u32) -> Shader {
    let shader = typed(shader!("atoms/classify")).constant("FIRST_SHELL", first_shell);
    (0_u32..).zip(STRUCTURES).fold(shader, |shader, (number, name)| shader.constant(&name.to_uppercase(), number))
}

#[cfg(test)]
pub(super) fn shaders() -> Vec<Shader> {
    vec![typed(shader!("atoms/locate")), classify_shader(12)]
}

/// No fewer than `fit.wgsl` will ask for.
fn entries(atoms: u32, domain: &Domain, reach: f64) -> u32 {
    let copies =
        |axis: usize| if domain.periodic[axis] { (2.01 * reach / domain.widths()[axis]).ceil().min(8.0) } else { 1.0 };
    (0..3).fold(atoms, |entries, axis| entries.saturating_mul((copies(axis) as u32).next_power_of_two()))
}

impl Classifier {
    pub fn new(gpu: &Gpu, atoms: u32, domain: &Domain, packing: Packing) -> Result<Self, GpuError> {
        let ranges = packing.ranges();
        let room = Room { entries: entries(atoms, domain, ranges.reach), neighbors: LISTED };
        let state = AtomBuffers::empty(gpu, atoms as usize)?;
        let lists = Lists::new(gpu, &state, &Geometry::new(*domain, ranges.reach), ranges, room)?;
        Ok(Self {
            state,
            lists,
            packing,
            periodic: domain.periodic,
            orders: gpu.buffer::<Vec2>("order", atoms as usize)?,
        })
    }

    pub fn suits(&self, domain: &Domain) -> bool {
        self.periodic == domain.periodic
            && self.lists.is_tilted == domain.is_tilted()
            && entries(self.state.count, domain, self.packing.ranges().reach) <= self.lists.room.entries
    }

    /// The work that fills `orders` for these atoms.
    pub fn plan(&self, gpu: &Gpu, drawn: &BodyBuffers, domain: &Domain) -> Result<Vec<Dispatch>, GpuError> {
        let (lists, atoms, ranges) = (&self.lists, self.state.count, self.packing.ranges());
        let geometry = Geometry::new(*domain, ranges.reach);
        lists.reshape(gpu, atoms, &geometry, ranges)?;
        let inverse: DMat3 = geometry.edges().inverse() * drawn.frame.length;
        let to_fractions = [0, 1, 2].map(|axis| inverse.col(axis).as_vec3().extend(0.0));
        let locating = gpu.uniform(
            "locating",
            &Locating { to_fractions, origin: drawn.frame.position_to_gpu(domain.origin), atoms },
        )?;
        let located = [&locating, &drawn.positions, &self.state.places, &self.state.images];
        let locate =
            gpu.kernel(&typed(shader!("atoms/locate")))?.dispatch(gpu, &located, Groups::covering(atoms, 256))?;
        let listed = [
            &lists.layout,
            &lists.grid,
            &lists.slots,
            &lists.sorted,
            &lists.neighbors,
            &lists.quad_counts,
            &self.orders,
        ];
        let classify = gpu.kernel(&classify_shader(self.packing.first_shell))?.dispatch(
            gpu,
            &listed,
            Groups::covering(atoms, 64),
        )?;
        let work = [locate, lists.fit.clone()].into_iter().chain(lists.build.iter().cloned()).chain([classify]);
        Ok(work.map(|dispatch| dispatch.in_stage("structure")).collect())
    }
}

#[test]
fn locating_matches_its_wgsl_layout() {
    crate::gpu::layout::assert_layout!(shaders()[0], Locating { to_fractions, origin, atoms });
}
