//! Smoothed particle hydrodynamics on the GPU, and the same sums on the CPU to check it by.
//!
//! Gas always runs on block steps, if need be of one level. Between whole steps its forces follow from the positions
//! and columns alone, so a restart repeats them.

mod law;
mod plan;
mod populations;
mod reference;
#[cfg(test)]
mod tests;

pub use law::{GasLaw, KERNEL_SPACINGS};
#[cfg(test)]
pub use plan::shader_variants;
pub use plan::{GasTotals, Hydrodynamics};
pub use populations::{add_offspring, has_gas, offspring_of, rows_of_gas};
pub use reference::ExactGas;
