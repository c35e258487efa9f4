//! Saving a run of atoms and loading it again, bit for bit.
//!
//! The neighbour lists fix the order of every sum, but follow from the anchors, so only those are kept.

use glam::UVec4;

use super::AtomEngine;
use crate::atoms::{AtomRows, BoxState};
use crate::columns::{Column, Element, POSITION, VELOCITY};
use crate::simulation::Outcome;
use crate::simulation::saved::{Label, Saved};

const fn words(name: &'static str) -> Column {
    Column::unlisted(name, Element::Integer, POSITION.powers)
}

const PLACE: [Column; 3] = [words("place_a"), words("place_b"), words("place_c")];
const ANCHOR: [Column; 3] = [words("anchor_a"), words("anchor_b"), words("anchor_c")];
const IMAGE: [Column; 3] = [words("image_a"), words("image_b"), words("image_c")];
const HEAT: Column = Column::unlisted("thermostat_heat", Element::Scalar, POSITION.powers);

/// The rows that are integers, each with the columns of its first three words.
fn integers(rows: &mut AtomRows) -> [(&'static [Column; 3], &mut [UVec4]); 3] {
    [(&PLACE, &mut rows.places), (&ANCHOR, &mut rows.anchors), (&IMAGE, bytemuck::cast_slice_mut(&mut rows.images))]
}

impl AtomEngine {
    pub async fn save(&self, before_advance: bool) -> Outcome<Saved> {
        let (state, owed) =
            if before_advance { (&self.before_advance, self.owed_before) } else { (&self.live, self.owed) };
        let (mut rows, strain, frame) =
            (state.read(&self.gpu).await?, state.read_strain(&self.gpu).await?, self.drawn.frame);
        // Every checkpoint starts with positions, though the places are what a run carries on from.
        let positions = self.geometry.positions(strain, &rows.places, &rows.images);
        let mut columns: Vec<(Label, Vec<u32>)> = vec![
            (
                (&POSITION).into(),
                positions.iter().flat_map(|&it| frame.position_to_gpu(it).to_array().map(f32::to_bits)).collect(),
            ),
            (
                (&VELOCITY).into(),
                rows.velocities.iter().flat_map(|it| it.truncate().to_array().map(f32::to_bits)).collect(),
            ),
            ((&HEAT).into(), rows.velocities.iter().map(|velocity| velocity.w.to_bits()).collect()),
        ];
        for (names, rows) in integers(&mut rows) {
            columns.extend((0..3).map(|axis| ((&names[axis]).into(), rows.iter().map(|row| row[axis]).collect())));
        }
        let atoms = Some(BoxState { geometry: self.geometry, strain, owed });
        Ok(Saved { frame: Some(frame), count: self.bodies.len(), columns, atoms })
    }

    /// Returns false if the state is of another box, and so needs a new engine.
    pub async fn load(&mut self, saved: &Saved) -> Outcome<bool> {
        let Some(BoxState { strain, owed, .. }) = saved.atoms.filter(|it| it.geometry == self.geometry) else {
            return Ok(false);
        };
        // This brings the elements and masses.
        let mut rows = AtomRows::new(&self.bodies, &self.geometry, &self.model);
        let motions = saved.words(&VELOCITY)?.as_chunks().0.iter().zip(saved.words(&HEAT)?);
        rows.velocities = motions.map(|(&[x, y, z], &heat)| [x, y, z, heat].map(f32::from_bits).into()).collect();
        for (names, rows) in integers(&mut rows) {
            for (axis, name) in names.iter().enumerate() {
                rows.iter_mut().zip(saved.words(name)?).for_each(|(row, &word)| row[axis] = word);
            }
        }
        self.before_advance.write(&self.gpu, &rows, strain)?;
        self.owed_before = owed;
        self.undo().await.map(|()| true)
    }
}
