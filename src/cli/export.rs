//! The flags that fit a particle file to the tool that will read it, and notices of where that would mistake it.

use super::Failure;
use crate::formats::roomy_box;
use crate::run::Snapshot;
use crate::units::{Dimension, Units, significant};

#[derive(clap::Args, Clone, Default)]
pub struct ExportOptions {
    /// Convert the written numbers into these units; yt needs gadget
    #[arg(long, value_name = "UNITS")]
    pub to_units: Option<Units>,
    /// Shift the written bodies to the middle of a box that starts at zero, as yt needs [default side: 8 times their reach]
    #[arg(long, value_name = "SIDE", num_args = 0..=1, require_equals = true)]
    pub into_box: Option<Option<String>>,
}

/// Those flags, for the snapshots of one run.
#[derive(Clone, Copy, Default)]
pub struct Export {
    pub units: Units,
    /// The factor on times.
    pub time_factor: f64,
    /// In those units. The first snapshot sets a side that is not given, so that a series has one origin.
    box_side: Option<Option<f64>>,
}

impl ExportOptions {
    /// For bodies in the units `from`, in which a bare side is.
    pub fn checked(&self, from: Units) -> Result<Export, Failure> {
        let units = self.to_units.unwrap_or(from);
        if (from.is_atomic() || units.is_atomic()) && (units != from || self.into_box.is_some()) {
            return Err(Failure::input(
                "atoms keep their own units and their box, so --to-units and --into-box do not apply",
            ));
        }
        let [length, time] = [Dimension::Length, Dimension::Time].map(|dimension| from.factor_to(units, dimension));
        let (length, time_factor) = length.zip(time).ok_or_else(|| {
            Failure::input(format!(
                "{from} cannot be converted to {units}, as nbody units have no physical scale; say \
                 what the input's units are with --units"
            ))
        })?;
        let side = |text: &str| match from.parse(text, Dimension::Length) {
            Ok(side) if (side * length).is_normal() && side > 0.0 => Ok(side * length),
            Ok(side) => Err(Failure::input(format!("--into-box is {side}, but must be a length above zero"))),
            Err(error) => Err(Failure::input(format!("--into-box: {error}"))),
        };
        let box_side = self.into_box.as_ref().map(|text| text.as_deref().map(side).transpose()).transpose()?;
        Ok(Export { units, time_factor, box_side })
    }
}

impl Export {
    /// Makes a snapshot ready for a file with this extension.
    pub fn prepare(&mut self, snapshot: Snapshot, extension: &str) -> Result<Snapshot, Failure> {
        let mut snapshot =
            snapshot.converted_to(self.units).ok_or_else(|| Failure::input("the units cannot be converted"))?;
        if let Some(side) = &mut self.box_side {
            let side = *side
                .get_or_insert_with(|| Some(roomy_box(&snapshot.bodies)).filter(|it| it.is_normal()).unwrap_or(1.0));
            snapshot.move_into_box(side);
            snapshot.notices.push(format!(
                "the origin is moved to {} on each axis, the middle of the box",
                significant(0.5 * side, 8)
            ));
        }
        let mistakes = mistakes(&snapshot, extension);
        snapshot.notices.extend(mistakes);
        Ok(snapshot)
    }
}

/// How other tools would misread a snapshot.
fn mistakes(snapshot: &Snapshot, extension: &str) -> Vec<String> {
    if !matches!(extension, "hdf5" | "gadget") || snapshot.bodies.units.is_atomic() {
        return Vec::new();
    }
    let (bodies, mut notices) = (&snapshot.bodies, Vec::new());
    let factors =
        [Dimension::Mass, Dimension::Length, Dimension::Speed].map(|it| bodies.units.factor_to(Units::GADGET, it));
    let is_near = |factor: f64, wanted: f64| (factor / wanted - 1.0).abs() <= 1e-3;
    if factors.iter().flatten().any(|&factor| !is_near(factor, 1.0)) {
        notices.push(format!(
            "yt takes this file to be in gadget units and not {}; --to-units gadget cures that",
            bodies.units
        ));
    }
    let is_for_pynbody =
        factors.iter().zip([1.0, 1e3, 1.0]).all(|(factor, its)| factor.is_none_or(|it| is_near(it, its)));
    if extension == "gadget" && !is_for_pynbody {
        notices.push(
            "pynbody takes a .gadget file to be in 1e10 Msun, Mpc and km/s; it reads the units of an .hdf5".into(),
        );
    }
    let side = snapshot.box_side.unwrap_or(f64::INFINITY);
    if bodies.positions.iter().any(|x| x.min_element() < 0.0 || x.max_element() >= side) {
        notices.push(String::from(match snapshot.box_side {
            Some(_) => "some bodies are outside the box; give it a larger side, as in --into-box=2000kpc",
            None => "yt takes this file for a periodic box from zero, and misplaces what lies below that; --into-box cures it",
        }));
    }
    notices
}
