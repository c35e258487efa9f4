//! Potentials between atoms: Lennard-Jones, and embedded-atom tables from files or from formulas.

pub mod elements;
mod metals;
mod spline;
mod table_file;
#[cfg(test)]
mod tests;

pub use metals::{METALS, built_in, copper};
pub use spline::Spline;
pub use table_file::LARGEST_FILE;

/// The most elements in one run, since the GPU keeps an atom's in three bits.
pub const MOST_ELEMENTS: usize = 8;

/// E = Σ F(ρᵢ) + ½ ΣΣ φ(r), where ρᵢ sums the density f(r) of each neighbour. In eV and Å.
#[derive(Clone, Debug, PartialEq)]
pub struct Eam {
    pub cutoff: f64,
    pub elements: Vec<EamElement>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct EamElement {
    pub symbol: String,
    /// In g/mol.
    pub mass: f64,
    /// F.
    pub embedding: Spline,
    /// The f that it gives to each element.
    pub densities: Vec<Spline>,
    /// r·φ with each element.
    pub pairs: Vec<Spline>,
}

impl Eam {
    /// The same potential for just the elements at `indices`.
    pub fn select(&self, indices: &[usize]) -> Self {
        let pick = |splines: &[Spline]| indices.iter().map(|&index| splines[index].clone()).collect();
        let element = |&index: &usize| {
            let all = &self.elements[index];
            let (symbol, embedding) = (all.symbol.clone(), all.embedding.clone());
            EamElement { symbol, mass: all.mass, embedding, densities: pick(&all.densities), pairs: pick(&all.pairs) }
        };
        Self { cutoff: self.cutoff, elements: indices.iter().map(element).collect() }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Law {
    /// 4ε((σ/r)¹² − (σ/r)⁶) between all atoms. It is not shifted, so it jumps at the cutoff.
    LennardJones {
        epsilon: f64,
        sigma: f64,
        cutoff: f64,
    },
    Eam(Eam),
}

/// How the atoms of one run act on each other.
#[derive(Clone, Debug, PartialEq)]
pub struct Interatomic {
    pub law: Law,
    /// Each population's place among the law's elements.
    pub element_of: Vec<usize>,
}

impl Law {
    pub fn cutoff(&self) -> f64 {
        match self {
            Self::LennardJones { cutoff, .. } | Self::Eam(Eam { cutoff, .. }) => *cutoff,
        }
    }

    /// A pair's energy just inside the cutoff. Tables go to zero there.
    pub fn jump(&self) -> f64 {
        let Self::LennardJones { epsilon, sigma, cutoff } = self else { return 0.0 };
        4.0 * epsilon * ((sigma / cutoff).powi(12) - (sigma / cutoff).powi(6))
    }

    /// LAMMPS's margin for neighbour lists.
    pub fn usual_skin(&self) -> f64 {
        match self {
            Self::LennardJones { sigma, .. } => 0.3 * sigma,
            Self::Eam(_) => 0.6,
        }
    }

    /// Two atoms that start closer than this are a mistake. A cascade's come far closer than a crystal's.
    pub fn overlap(&self) -> f64 {
        match self {
            Self::LennardJones { sigma, .. } => 0.5 * sigma,
            Self::Eam(_) => 0.1,
        }
    }
}
