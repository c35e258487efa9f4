//! All pairs: the chosen kernel for the sources, and the portable one for the tracers.

use super::{Field, Roster, SolverChoice, Summed, pair_once, portable};
use crate::gpu::{Gpu, GpuError};
use crate::settings::Kernel;

pub(super) fn field(gpu: &Gpu, roster: &Roster, choice: &SolverChoice, summed: Summed) -> Result<Field, GpuError> {
    if roster.sources == 0 {
        return Field::empty(gpu, roster.count, 1);
    }
    // Potentials are for diagnostics, which should not change with the tile size.
    let tile = if summed == Summed::Potential { portable::usual_tile(roster.count) } else { choice.tile_size };
    let among_sources = match (choice.kernel, summed) {
        (Kernel::PairOnce, Summed::Acceleration) => pair_once::field(gpu, roster, tile)?,
        _ => portable::field(gpu, roster, 0..roster.sources, tile, summed)?,
    };
    if !roster.form.tracers {
        return Ok(among_sources);
    }
    let on_tracers = portable::field(gpu, roster, roster.sources..roster.count, tile, summed)?;
    let mut whole = Field::empty(gpu, roster.count, 1)?;
    whole.absorb(gpu, among_sources, 0, Some(&roster.order))?;
    whole.absorb(gpu, on_tracers, roster.sources, Some(&roster.order))?;
    Ok(whole)
}
