//! The tree's boxes, read back to be drawn.

use std::collections::VecDeque;

use glam::DVec3;

use super::wgsl::{Extent, Node};
use super::{NONE, ROOT, Tree};
use crate::gpu::{Gpu, GpuError};

/// The tight box round one node of the tree.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cell {
    /// The corner with the least coordinates.
    pub low: DVec3,
    /// The opposite corner.
    pub high: DVec3,
    /// Halvings below the root.
    pub depth: u32,
    /// The sources inside.
    pub bodies: u32,
    /// Whether no other cell in the list lies within this one.
    pub is_innermost: bool,
}

impl Tree {
    /// Up to `most` cells: all those that hold more than some number of sources, and their halves.
    pub async fn cells(&self, gpu: &Gpu, most: usize) -> Result<Vec<Cell>, GpuError> {
        let count = 2 * gpu.read::<u32>(&self.built.leaf_count, 1).await?[0] as usize;
        let nodes = gpu.read::<Node>(&self.built.nodes, count).await?;
        let extents = gpu.read::<Extent>(&self.built.extents, count).await?;
        let Some(root) = nodes.get(ROOT as usize) else {
            return Ok(Vec::new());
        };
        // Cut down to a fixed share, a binary tree has about three cells for each share.
        let fullest = 4 * u64::from(root.end) / most.max(1) as u64;

        let mut cells = Vec::new();
        let mut waiting = VecDeque::from([(if count == 2 { 0 } else { ROOT }, 0)]);
        while let Some((index, depth)) = waiting.pop_front().filter(|_| cells.len() < most) {
            let (node, extent) = (nodes[index as usize], extents[index as usize]);
            let bodies = node.end - node.first;
            let is_split = node.child != NONE && u64::from(bodies) > fullest && cells.len() + waiting.len() + 3 <= most;
            if is_split {
                waiting.extend([node.child, nodes[node.child as usize].next].map(|half| (half, depth + 1)));
            }
            let (low, high) = (extent.low.truncate().as_dvec3(), extent.high.truncate().as_dvec3());
            cells.push(Cell { low, high, depth, bodies, is_innermost: !is_split });
        }
        Ok(cells)
    }
}
