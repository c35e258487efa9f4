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
    }
}

impl Plot {
    pub fn is_of_sweep(self) -> bool {
        matches!(self, Self::MergerTime | Self::MassLost)
    }

    pub fn is_over_time(self) -> bool {
        self != Self::RotationCurve && !self.is_of_sweep()
    }

    pub fn is_of_gas(self) -> bool {
        matches!(self, Self::StarFormationRate | Self::GasMass | Self::GasEnergies)
    }
}
