//! Writing the little of HDF5 that snapshots need.

use std::io::Write;

use hdf5_pure::{AttrValue, DatasetBuilder, FileBuilder, GroupBuilder, H5Element};

use crate::columns::Powers;
use crate::formats::Problem;

/// An HDF5 file that is being put together.
#[derive(Default)]
pub struct Draft(FileBuilder);

impl Draft {
    pub fn group(&mut self, name: &str, fill: impl FnOnce(&mut DraftGroup)) {
        let mut group = DraftGroup(self.0.create_group(name));
        fill(&mut group);
        self.0.add_group(group.0.finish());
    }

    pub fn write(self, out: &mut dyn Write) -> Result<(), Problem> {
        self.0.finish_to(out).map_err(|error| match error {
            hdf5_pure::Error::Io(error) => Problem::Write(error),
            other => Problem::Write(std::io::Error::other(other.to_string())),
        })
    }
}

pub struct DraftGroup(GroupBuilder);

impl DraftGroup {
    pub fn real(&mut self, name: &str, value: f64) {
        self.0.set_attr(name, AttrValue::F64(value));
    }

    pub fn integer(&mut self, name: &str, value: i32) {
        self.0.set_attr(name, AttrValue::I32(value));
    }

    pub fn reals(&mut self, name: &str, values: &[f64]) {
        self.0.set_attr(name, AttrValue::F64Array(values.to_vec()));
    }

    pub fn integers(&mut self, name: &str, values: &[i32]) {
        self.0.set_attr(name, AttrValue::I32Array(values.to_vec()));
    }

    pub fn counts(&mut self, name: &str, values: &[u32]) {
        self.0.set_attr(name, AttrValue::U32Array(values.to_vec()));
    }

    /// A contiguous dataset with `width` values in a row.
    pub fn array<T: H5Element>(&mut self, name: &str, values: &[T], width: usize) {
        self.dataset(name, values, width);
    }

    /// As `array`, with its dimension as SWIFT states it, and marked as GADGET-4 marks what scales with neither a nor h.
    pub fn physical_array<T: H5Element>(&mut self, name: &str, values: &[T], width: usize, powers: Powers) {
        let dataset = self.dataset(name, values, width);
        dataset.set_attr("a_scaling", AttrValue::F64(0.0)).set_attr("h_scaling", AttrValue::F64(0.0));
        let Powers { mass, length, speed } = powers;
        let exponents = [
            ("U_M", mass),
            ("U_L", length + speed),
            ("U_t", -speed),
            ("U_I", 0),
            ("U_T", 0),
            ("a-scale", 0),
            ("h-scale", 0),
        ];
        for (unit, exponent) in exponents {
            dataset.set_attr(&format!("{unit} exponent"), AttrValue::F32Array(vec![exponent as f32]));
        }
    }

    fn dataset<T: H5Element>(&mut self, name: &str, values: &[T], width: usize) -> &mut DatasetBuilder {
        let shape = [(values.len() / width) as u64, width as u64];
        self.0.create_dataset(name).with_data(values).with_shape(&shape[..width.min(2)])
    }
}
