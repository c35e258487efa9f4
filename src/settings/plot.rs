//! The graphs that can be made of a run.

use crate::choice::choice;

choice! {
    /// A graph of a run.
    pub enum Plot {
        /// The change in total energy, which exact steps would keep at zero.
        EnergyError = "energy-error",
        /// Kinetic, potential and total energy.
        Energies = "energies",
        /// Twice the kinetic energy over the virial: one in equilibrium.
        VirialRatio = "virial-ratio",
        /// The total angular momentum, which gravity conserves.
        AngularMomentum = "angular-momentum",
        /// The distance between the centres of the first two galaxies.
        Separation = "separation",
        /// The radii that hold 10, 50 and 90% of the mass.
        LagrangianRadii = "lagrangian-radii",
        /// The speed of a circular orbit at each radius, and each component's part in it.
        RotationCurve = "rotation-curve",
        /// The mass of gas that turns into stars in a unit of time.
        StarFormationRate = "star-formation-rate",
        /// The mass that is still gas.
        GasMass = "gas-mass",
        /// The energies with the gas's heat, and the heat that it has lost.
        GasEnergies = "gas-energies",
        /// The share of each galaxy's stars that its own gravity still holds.
        BoundFraction = "bound-fraction",
        /// When each run of a sweep merged, against the setting.
        MergerTime = "merger-time",
        /// The share of its stars that each galaxy has lost in each run of a sweep, against the setting.
        MassLost = "mass-lost",
        /// The temperature of atoms, from their speeds.
        Temperature = "temperature",
        /// Their pressure, and the parts of it that come from their motion and from their forces.
        Pressure = "pressure",
        /// How crowded it is at each distance from an atom, against the mean: peaks for a crystal, and 1 for a gas.
        RadialDistribution = "radial-distribution",
        /// How far the atoms have wandered. It levels off in a solid, and keeps growing in a liquid.
        MeanSquareDisplacement = "mean-square-displacement",
        /// The tension along the axis that is strained most, against that strain.
        StressStrain = "stress-strain",
    }
}

impl Plot {
    pub fn is_of_sweep(self) -> bool {
        matches!(self, Self::MergerTime | Self::MassLost)
    }

    pub fn is_over_time(self) -> bool {
        !self.is_of_one_moment() && !self.is_of_sweep() && self != Self::StressStrain
    }

    pub fn is_of_one_moment(self) -> bool {
        matches!(self, Self::RotationCurve | Self::RadialDistribution)
    }

    /// Whether it can be made of atoms, or of bodies under gravity.
    pub fn suits(self, are_atoms: bool) -> bool {
        use Plot::{MeanSquareDisplacement, Pressure, RadialDistribution, StressStrain, Temperature};
        let is_of_atoms =
            matches!(self, Temperature | Pressure | RadialDistribution | MeanSquareDisplacement | StressStrain);
        is_of_atoms == are_atoms || matches!(self, Self::EnergyError | Self::Energies)
    }

    pub fn is_of_gas(self) -> bool {
        matches!(self, Self::StarFormationRate | Self::GasMass | Self::GasEnergies)
    }
}
