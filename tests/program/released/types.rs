//! Every released field and variant, with its type. Exhaustive types are built and matched in full, so that a new
//! field or variant fails to compile here as it would for a caller.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::PathBuf;
use std::sync::Arc;

use holmberg::*;

/// Builds a struct from a literal of exactly these fields, and takes it apart again.
macro_rules! exhaustive {
    ($name:ident $(<$life:lifetime>)? { $($field:ident: $type:ty),* $(,)? }) => {
        #[allow(dead_code, reason = "it only has to compile")]
        const _: () = {
            fn rebuild<$($life)?>($name { $($field),* }: $name<$($life)?>) -> $name<$($life)?> {
                $(let $field: $type = $field;)*
                $name { $($field),* }
            }
        };
    };
}

/// Moves these fields out of a struct that may have more.
macro_rules! at_least {
    ($name:ident { $($field:ident: $type:ty),* $(,)? }) => {
        const _: fn($name) -> ($($type,)*) = |$name { $($field,)* .. }| ($($field,)*);
    };
}

/// Matches an enum without a catch-all, and holds each variant to the number that `as` gives.
macro_rules! variants {
    ($name:ident { $($variant:ident = $number:literal),* $(,)? }) => {
        const _: fn($name) -> u8 = |value| match value { $($name::$variant => $number),* };
        $(const _: () = assert!($name::$variant as u8 == $number);)*
    };
}

/// Builds one variant of an enum that may gain others.
macro_rules! variant {
    ($name:ident::$variant:ident { $($field:ident: $type:ty),* }) => {
        const _: fn($($type),*) -> $name = |$($field),*| $name::$variant { $($field),* };
    };
    ($name:ident::$variant:ident($type:ty)) => {
        const _: fn($type) -> $name = $name::$variant;
    };
    ($name:ident::$variant:ident) => {
        const _: fn() -> $name = || $name::$variant;
    };
}

const _: fn(DVec3) -> glam::DVec3 = |vector| vector;

exhaustive!(Bodies {
    units: Units,
    time: f64,
    masses: Vec<f64>,
    positions: Vec<DVec3>,
    velocities: Vec<DVec3>,
    population_of: Vec<u16>,
    populations: Vec<Population>,
    ids: Option<Vec<u64>>,
    names: BTreeMap<usize, String>,
});
exhaustive!(Population { name: String, kind: PopulationKind, galaxy: Option<String>, softening: Option<f64> });
exhaustive!(ParticleFile {
    bodies: Bodies,
    format: String,
    notices: Vec<String>,
    softening: Option<f64>,
    dt: Option<f64>,
    end_time: Option<f64>,
    scene: Option<String>,
    restart: Option<Vec<u8>>,
    columns: Option<String>,
    parts: Vec<PathBuf>,
    periodic_box: Option<f64>,
    cosmological: bool,
});
exhaustive!(ReadOptions {
    units: Option<Units>,
    columns: Option<String>,
    epoch: Option<String>,
    params: Option<PathBuf>,
});
exhaustive!(WriteOptions<'a> {
    forces: Option<(&'a [DVec3], &'a [f64])>,
    settings: Option<&'a SimulationSettings>,
    scene: Option<&'a str>,
    restart: Option<&'a [u8]>,
});
exhaustive!(Forces { accelerations: Vec<DVec3>, potentials: Vec<f64> });
exhaustive!(Structure { separation: Option<f64>, lagrangian_radii: [f64; 3] });
exhaustive!(GpuOptions { adapter: Option<String> });
exhaustive!(SettingError { key: String, problem: String });

variants!(PopulationKind {
    Halo = 0,
    Disc = 1,
    Bulge = 2,
    YoungStars = 3,
    Dust = 4,
    Gas = 5,
    Stars = 6,
    BlackHole = 7,
    Rigid = 8,
});
variants!(Solver { Auto = 0, Direct = 1, Tree = 2 });
variants!(Kernel { Auto = 0, Portable = 1, PairOnce = 2 });
variants!(Precision { Single = 0, Double = 1 });
variants!(Dimension { Mass = 0, Length = 1, Speed = 2, Time = 3 });

at_least!(Scene {
    title: String,
    description: String,
    source: String,
    units: Units,
    seed: u64,
    bodies: Option<usize>,
    simulation: SimulationSettings,
});
at_least!(Setup { scene: Scene, bodies: Arc<Bodies>, notices: Vec<String> });
at_least!(Overrides {
    units: Option<Units>,
    columns: Option<String>,
    epoch: Option<String>,
    params: Option<PathBuf>,
    scene: Option<String>,
    assignments: Vec<Assignment>,
});
at_least!(SimulationSettings {
    softening: f64,
    softening_scale: f64,
    dt: f64,
    integrator: Integrator,
    damping: f64,
    solver: Solver,
    kernel: Kernel,
    tile_size: Option<u32>,
    theta: f64,
    precision: Precision,
});
at_least!(SolverChoice { solver: Solver, kernel: Kernel, tile_size: u32, note: Option<String> });
at_least!(Diagnostics {
    bodies: usize,
    steps: u64,
    time: f64,
    kinetic_energy: f64,
    potential_energy: f64,
    energy_error: f64,
    momentum: DVec3,
    angular_momentum: DVec3,
    virial_tensor: [f64; 6],
    virial_ratio: f64,
});
at_least!(ForceError { median: f64, p99: f64 });

variant!(GpuError::NoAdapter);
variant!(GpuError::UnknownAdapter { wanted: String, found: Vec<String> });
variant!(GpuError::Refused { adapter: String, reason: String });
variant!(GpuError::TooLarge { what: String, bytes: u64, limit: u64 });
variant!(GpuError::OutOfMemory);
variant!(GpuError::Lost(String));
variant!(GpuError::Rejected(String));

variant!(SceneError::AtLine { name: String, line: usize, message: String, excerpt: String });
variant!(SceneError::In { place: String, message: String });
variant!(SceneError::Setting(SettingError));
variant!(SceneError::NotFound { input: String, advice: String });
variant!(SceneError::Unreadable { path: PathBuf, source: std::io::Error });
variant!(SceneError::File(FileError));
variant!(SceneError::Unopenable(Box<dyn Error + Send + Sync>));
variant!(SceneError::TooLarge(String));
variant!(SceneError::Unwritable(String));

variant!(SimulationError::Gpu(GpuError));
variant!(SimulationError::Setting(SettingError));
variant!(SimulationError::BadBodies(String));
variant!(SimulationError::TooManyBodies { count: u64, limit: u64, holder: String });
variant!(SimulationError::BadCheckpoint(String));
variant!(SimulationError::OutOfReach { time: f64, now: f64 });
variant!(SimulationError::NoGpu);
variant!(SimulationError::NotFinite { step: u64, time: f64, likely_cause: &'static str });
variant!(SimulationError::UnfinishedWalk { step: u64 });

variant!(UnitError::Unknown { name: String, known: String });
variant!(UnitError::NotASpeed(String));
variant!(UnitError::NotFinite(String));
variant!(UnitError::WrongDimension { text: String, found: Dimension, expected: Dimension });
variant!(UnitError::NoScale(String));
variant!(UnitError::NotASystem(String));

#[test]
fn the_constants_and_defaults_keep_their_values() {
    const NAMED: [(&str, Units); 5] = Units::NAMED;
    let systems = [Units::NBODY, Units::GADGET, Units::GALACTIC, Units::SOLAR, Units::SI];
    assert_eq!(NAMED.map(|(name, _)| name), ["nbody", "gadget", "galactic", "solar", "si"]);
    assert_eq!(NAMED.map(|(_, units)| units), systems);
    assert_eq!((Units::default(), PopulationKind::default()), (Units::NBODY, PopulationKind::Stars));

    assert_eq!(Solver::ALL, [Solver::Auto, Solver::Direct, Solver::Tree]);
    assert_eq!(Kernel::ALL, [Kernel::Auto, Kernel::Portable, Kernel::PairOnce]);
    assert_eq!(Precision::ALL, [Precision::Single, Precision::Double]);
    let integrators: Vec<_> = Integrator::ALL.iter().map(|integrator| integrator.name()).collect();
    assert!(integrators.starts_with(&["leapfrog", "euler", "symplectic-euler", "rk4", "yoshida4"]));

    let usual = SimulationSettings::default();
    assert_eq!([usual.softening, usual.softening_scale, usual.dt, usual.damping], [0.01, 1.0, 0.01, 0.0]);
    assert_eq!((usual.integrator.name(), usual.theta, usual.tile_size), ("leapfrog", 0.75, None));
    assert_eq!((usual.solver, usual.kernel, usual.precision), (Solver::Auto, Kernel::Auto, Precision::Single));
}
