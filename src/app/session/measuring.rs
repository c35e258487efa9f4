//! The ruler and the protractor, which need only the camera, and the way to the worker for the rest.

use glam::DVec2;

use super::refusal::Refusal;
use super::{Session, Shown};
use crate::app::action::{Instrument, Lasso};
use crate::app::notices::Notice;
use crate::app::store::Measurement;
use crate::app::worker::{Command, Probe};
use crate::units::{Dimension, significant};

/// A click takes the nearest body within this many points.
const REACH: f64 = 12.0;

fn degrees(radians: f64) -> String {
    format!("{:.1}°", radians.to_degrees())
}

/// A small box round a point.
fn around(point: DVec2) -> Vec<DVec2> {
    [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(|corner| point + REACH * DVec2::from(corner)).into()
}

impl Shown {
    /// The rows of a ruler between two points, or of a protractor whose corner is the second of three.
    fn read_off(&self, Lasso { run, outline, size }: &Lasso) -> Option<Vec<[String; 2]>> {
        let camera = self.camera_for(*run, *size);
        let rows = match outline[..] {
            [from, to] if camera.has_scale() => {
                let length = camera.unproject(from, *size).distance(camera.unproject(to, *size));
                let on_sky = self
                    .scene
                    .look
                    .arcseconds_a_length()
                    .map(|factor| format!("{} arcsec", significant(factor * length, 3)));
                let heading = (from.x - to.x).atan2(from.y - to.y).rem_euclid(std::f64::consts::TAU);
                vec![
                    ("Length", Some(self.scene.unit_labels().format(length, Dimension::Length))),
                    ("On the sky", on_sky),
                    ("Position angle", Some(degrees(heading))),
                ]
            }
            [from, to] => {
                let [from, to] = [from, to].map(|pixel| camera.unproject(pixel, *size) - camera.position());
                vec![("On the sky", Some(degrees(from.angle_between(to))))]
            }
            [from, corner, to] => vec![("Angle", Some(degrees((from - corner).angle_to(to - corner).abs())))],
            _ => return None,
        };
        Some(rows.into_iter().filter_map(|(name, value)| Some([name.to_owned(), value?])).collect())
    }
}

impl Session {
    pub(super) fn measure(&mut self, instrument: Instrument, mut lasso: Lasso) -> Result<(), Refusal> {
        let shown = self.shown()?;
        if shown.scene.look.is_cut() {
            return Err(Refusal::Because(
                "In a position–velocity cut, height is a speed. Choose another look to measure in.",
            ));
        }
        if let (Instrument::Body, [point]) = (instrument, &lasso.outline[..]) {
            lasso.outline = around(*point);
        }
        if matches!(instrument, Instrument::Body | Instrument::Region) {
            let probe = Probe { instrument, selection: shown.selection(&lasso), body: None };
            self.play(false);
            self.worker.send(Command::Measure(Box::new(probe)));
            return Ok(());
        }
        let (camera, run, time) = (shown.camera_for(lasso.run, lasso.size), lasso.run, shown.status.clock);
        let points = lasso.outline.iter().map(|&pixel| camera.unproject(pixel, lasso.size)).collect();
        self.lab.measurement = shown.read_off(&lasso).map(|rows| Measurement {
            instrument,
            run,
            time,
            rows,
            points,
            path: Vec::new(),
            body: None,
        });
        self.play(false);
        Ok(())
    }

    pub(super) fn take_measurement(&mut self, measurement: Option<Box<Measurement>>) {
        if measurement.is_none() {
            self.post(Notice::note("There is no body there."));
        }
        self.lab.measurement = measurement.map(|measurement| *measurement);
    }

    /// Measures the picked body again once the run has come to rest at another moment.
    pub(super) fn follow_body(&mut self) {
        let Some(shown) = self.shown.as_ref().filter(|shown| !self.playing && shown.studio.is_none()) else { return };
        let Some(last) = self.lab.measurement.take_if(|last| last.body.is_some() && last.time != shown.status.clock)
        else {
            return;
        };
        let selection =
            shown.selection(&Lasso { run: last.run, outline: around(DVec2::ZERO), size: self.pictures.size() });
        self.worker.send(Command::Measure(Box::new(Probe {
            instrument: Instrument::Body,
            selection,
            body: last.body,
        })));
    }
}
