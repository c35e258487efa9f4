//! All pairs: the chosen kernel for the sources, and the portable one for the tracers.

use super::{BodyTable, Field, SolverChoice, Summed, pair_once, portable};
use crate::gpu::{Gpu, GpuError};
use crate::settings::Kernel;

pub(super) fn field(gpu: &Gpu, table: &BodyTable, choice: &SolverChoice, summed: Summed) -> Result<Field, GpuError> {
    if table.sources == 0 {
        return Field::empty(gpu, table.count, 1);
    }
    // Potentials are for diagnostics, which should not change with the tile size.
    let tile = if summed == Summed::Potential { portable::usual_tile(table.count) } else { choice.tile_size };
    let among_sources = match (choice.kernel, summed) {
        (Kernel::PairOnce, Summed::Acceleration) => pair_once::field(gpu, table, tile)?,
        _ => portable::field(gpu, table, 0..table.sources, tile, summed)?,
    };
    if !table.features.tracers {
        return Ok(among_sources);
    }
    let on_tracers = portable::field(gpu, table, table.sources..table.count, tile, summed)?;
    let mut whole = Field::empty(gpu, table.count, 1)?;
    whole.absorb(gpu, among_sources, 0, Some(&table.order))?;
    whole.absorb(gpu, on_tracers, table.sources, Some(&table.order))?;
    Ok(whole)
}
