//! The traits of every released type, with those that the compiler gives it. This file only has to compile.

use std::error::Error;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::str::FromStr;

use holmberg::*;
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Each of the types has all of the traits.
macro_rules! have {
    ($([$($type:ty),+ $(,)?]: [$($bounds:tt)+];)*) => {
        $(const _: () = {
            const fn check<T: $($bounds)+>() {}
            $(check::<$type>();)+
        };)*
    };
}

have! {
    [Bodies, Structure, ReadOptions, Overrides]: [Clone + Debug + Default + PartialEq];
    [Population]: [Clone + Debug + Default + PartialEq + Serialize + DeserializeOwned];
    [ParticleFile, GpuOptions, WriteOptions]: [Clone + Debug + Default];
    [Assignment, Checkpoint, Forces, SolverChoice]: [Clone + Debug + PartialEq];
    [Diagnostics, ForceError]: [Copy + Debug + Default + PartialEq + Serialize];
    [Structure, WriteOptions]: [Copy];
    [Setup]: [Clone + Debug];
    [Gpu]: [Clone];
    [Dimension]: [Copy + Debug + Eq + Display];
    [SolverChoice]: [Display];

    [Scene, SimulationSettings, Units, Integrator, PopulationKind, Solver, Kernel, Precision]:
        [Clone + Debug + Default + PartialEq + Serialize + DeserializeOwned + JsonSchema];
    [PopulationKind, Solver, Kernel, Precision]: [Copy + Eq + Hash];
    [Solver, Kernel, Precision, Integrator]: [Copy + Display + FromStr<Err = UnknownChoice>];
    [Integrator]: [TryFrom<String, Error = UnknownChoice>];
    [Units]: [Copy + Display + FromStr<Err = UnitError> + TryFrom<String, Error = UnitError>];
    [String]: [From<Integrator> + From<Units>];
    [Assignment]: [FromStr<Err = String>];

    [FileError, SceneError, GpuError, SimulationError, UnitError, SettingError, UnknownChoice]: [Error + 'static];
    [GpuError, SimulationError, UnitError]: [Clone + PartialEq];
    [SettingError, UnknownChoice]: [Clone + Eq];
    [GpuError]: [From<wgpu::Error>];
    [SceneError]: [From<SettingError> + From<FileError>];
    [SimulationError]: [From<SettingError> + From<GpuError>];

    [
        Assignment, Bodies, Checkpoint, Diagnostics, Dimension, ForceError, Forces, GpuError, GpuOptions, Integrator,
        Kernel, Overrides, ParticleFile, Population, PopulationKind, Precision, ReadOptions, SettingError,
        SimulationError, SimulationSettings, Solver, SolverChoice, Structure, UnitError, Units, UnknownChoice,
        WriteOptions, Scene, Setup,
    ]: [Send + Sync + Unpin + UnwindSafe + RefUnwindSafe];
    [FileError, SceneError, Gpu]: [Send + Sync + Unpin];
    [Simulation]: [Send + Unpin];
}
