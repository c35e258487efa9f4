//! A slider with a text field beside it. Whatever is typed is taken, or refused with a reason.

use std::ops::RangeInclusive;

use egui::Ui;

use super::{refusal, row, text_field};
use crate::units::{Dimension, UnitLabels, grouped, parse_count, significant};

/// Room for `7.25e11 Msun`.
const FIELD_WIDTH: f32 = 98.0;

enum Notation {
    Plain {
        suffix: &'static str,
    },
    Count,
    PowerOfTwo,
    Measured(UnitLabels, Dimension),
    /// A time on the clock.
    Moment(UnitLabels),
}

#[must_use]
pub struct Number<'a> {
    name: &'a str,
    tip: &'a str,
    value: f64,
    slider: RangeInclusive<f64>,
    allowed: RangeInclusive<f64>,
    logarithmic: bool,
    on_release: bool,
    notation: Notation,
}

impl<'a> Number<'a> {
    /// A number that the slider and the field both keep within `range`.
    pub fn new(name: &'a str, tip: &'a str, value: f64, range: RangeInclusive<f64>) -> Self {
        let (slider, notation) = (range.clone(), Notation::Plain { suffix: "" });
        Self { name, tip, value, slider, allowed: range, logarithmic: false, on_release: false, notation }
    }

    /// Lets the field take values past the slider's ends.
    pub fn allowing(self, allowed: RangeInclusive<f64>) -> Self {
        Self { allowed, ..self }
    }

    pub fn logarithmic(self) -> Self {
        Self { logarithmic: true, ..self }
    }

    /// Reports a drag only when it ends, for a change that starts the run again.
    pub fn on_release(self) -> Self {
        Self { on_release: true, ..self }
    }

    pub fn suffix(self, suffix: &'static str) -> Self {
        Self { notation: Notation::Plain { suffix }, ..self }
    }

    pub fn count(self) -> Self {
        Self { notation: Notation::Count, ..self }
    }

    /// The slider and the field both round to one.
    pub fn power_of_two(self) -> Self {
        Self { notation: Notation::PowerOfTwo, logarithmic: true, ..self }
    }

    pub fn measured(self, units: impl Into<UnitLabels>, dimension: Dimension) -> Self {
        Self { notation: Notation::Measured(units.into(), dimension), ..self }
    }

    pub fn moment(self, units: UnitLabels) -> Self {
        Self { notation: Notation::Moment(units), ..self }
    }

    /// Returns a new value, which is always within the allowed range.
    pub fn show(self, ui: &mut Ui) -> Option<f64> {
        let refusal_id = ui.make_persistent_id(("refusal", self.name));
        let outcome = row(ui, self.name, self.tip, |ui| {
            let (held, slid) = self.slider(ui);
            self.field(ui, held).or(slid.map(Ok))
        });
        ui.data_mut(|data| match &outcome {
            Some(Ok(_)) => data.remove::<(f64, String)>(refusal_id),
            Some(Err(reason)) => _ = data.insert_temp(refusal_id, (self.value, reason.clone())),
            None => {}
        });
        // A refusal stays in view for as long as the value that it kept.
        let refused = ui.data(|data| data.get_temp::<(f64, String)>(refusal_id));
        if let Some((_, reason)) = refused.filter(|(kept, _)| *kept == self.value) {
            refusal(ui, reason);
        }
        outcome.and_then(Result::ok)
    }

    /// As [`Self::show`], but puts a new value in its place.
    pub fn edit(self, ui: &mut Ui, value: &mut f64) {
        *value = self.show(ui).unwrap_or(*value);
    }

    /// The text field alone, showing `value`. Returns what was typed, or why it is refused.
    pub fn field(&self, ui: &mut Ui, value: f64) -> Option<Result<f64, String>> {
        text_field(ui, self.name, self.tip, &self.written(value), "").map(|text| self.read(&text))
    }

    /// The value under the handle, and the value to report.
    fn slider(&self, ui: &mut Ui) -> (f64, Option<f64>) {
        let held_id = ui.make_persistent_id("held");
        let mut held = ui.data(|data| data.get_temp(held_id)).unwrap_or(self.value);
        ui.spacing_mut().slider_width = (ui.available_width() - FIELD_WIDTH - ui.spacing().item_spacing.x).max(20.0);
        let slider = egui::Slider::new(&mut held, self.slider.clone())
            .logarithmic(self.logarithmic)
            .smallest_positive(1e-3 * self.slider.end())
            .clamping(egui::SliderClamping::Never)
            .show_value(false);
        let response = ui.add(slider).accessible_name(format!("{} slider", self.name)).on_hover_text(self.tip);
        if response.changed() {
            held = self.rounded(held).clamp(*self.allowed.start(), *self.allowed.end());
        }
        let dragging = response.is_pointer_button_down_on();
        ui.data_mut(|data| if dragging { _ = data.insert_temp(held_id, held) } else { data.remove::<f64>(held_id) });
        let report = if self.on_release { !dragging } else { response.changed() };
        (held, (report && held != self.value).then_some(held))
    }

    fn rounded(&self, value: f64) -> f64 {
        match self.notation {
            Notation::Count => value.round(),
            Notation::PowerOfTwo if value > 0.0 => value.log2().round().exp2(),
            _ => value,
        }
    }

    pub fn written(&self, value: f64) -> String {
        match &self.notation {
            Notation::Plain { suffix } => format!("{}{suffix}", significant(value, 3)),
            Notation::Count | Notation::PowerOfTwo => grouped(value as u64),
            Notation::Measured(units, dimension) => units.format(value, *dimension),
            Notation::Moment(units) => units.moment(value),
        }
    }

    /// A bare number is in the unit on show, unless only the next smaller one brings it near the slider's range:
    /// with a clock in Gyr, 900 means Myr.
    fn in_likely_unit(&self, number: f64, units: &UnitLabels, dimension: Dimension) -> f64 {
        let factor = |size| units.readable_unit(size, dimension).map_or(1.0, |(_, factor)| factor);
        let [shown, smaller] = [factor(self.value), factor(0.5 / factor(self.value))].map(|factor| number / factor);
        let is_near = |value: f64| value.abs() <= 10.0 * self.slider.end().abs().max(self.slider.start().abs());
        if !is_near(shown) && is_near(smaller) { smaller } else { shown }
    }

    fn read(&self, text: &str) -> Result<f64, String> {
        let text = text.trim();
        let no_number = || format!("“{text}” is not a finite number; write one like {}.", self.written(self.value));
        let bare = |digits: &str| digits.trim().parse::<f64>().ok().filter(|n| n.is_finite()).ok_or_else(no_number);
        let measured = |units: &UnitLabels, dimension| match text.parse::<f64>() {
            Ok(_) => bare(text).map(|number| self.in_likely_unit(number, units, dimension)),
            Err(_) => units.parse(text, dimension).map_err(|error| format!("{error}.")),
        };
        let value = match &self.notation {
            Notation::Plain { suffix } => bare(text.trim_end_matches(suffix.trim()))?,
            Notation::Count | Notation::PowerOfTwo => self.rounded(parse_count(text).ok_or_else(no_number)?),
            Notation::Moment(units) if units.cosmology.is_some() => {
                units.parse(text, Dimension::Time).map_err(|error| format!("{error}."))?
            }
            Notation::Moment(units) => measured(units, Dimension::Time)?,
            Notation::Measured(units, dimension) => measured(units, *dimension)?,
        };
        if self.allowed.contains(&value) {
            return Ok(value);
        }
        let [least, most] = [self.allowed.start(), self.allowed.end()].map(|&end| self.written(end));
        Err(format!("{} cannot be {text}: it must be from {least} to {most}.", self.name))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::units::Units;

    fn step() -> Number<'static> {
        Number::new("Time step", "", 0.001, 1e-9..=10.0).measured(Units::GADGET, Dimension::Time)
    }

    #[test]
    fn a_bare_number_is_in_the_unit_on_show() {
        assert_eq!(step().written(0.001), "0.978 Myr");
        assert!((step().read("2").unwrap() * 977.792 - 2.0).abs() < 1e-5);
        assert!((step().read("1 Gyr").unwrap() * 0.977_792 - 1.0).abs() < 1e-5);
        assert!(step().read("2 kpc").unwrap_err().contains("a time is needed"));
    }

    #[test]
    fn a_bare_time_far_past_the_timeline_is_in_the_smaller_unit() {
        let clock = Number::new("Time", "", 1100.0, 0.0..=1200.0).allowing(0.0..=1e7).moment(Units::GALACTIC.into());
        assert_eq!(
            ["900", "0.9", "5", "900 Gyr"].map(|text| clock.read(text).unwrap().round()),
            [900.0, 900.0, 5e3, 9e5]
        );
    }

    #[test]
    fn counts_may_be_grouped_or_abbreviated() {
        let bodies = Number::new("Bodies", "", 100.0, 1.0..=1e7).count();
        assert_eq!(
            ["131,072", "50k", "1.5M", "2e4"].map(|text| bodies.read(text).unwrap()),
            [131072.0, 5e4, 1.5e6, 2e4]
        );
        assert_eq!(bodies.read("0").unwrap_err(), "Bodies cannot be 0: it must be from 1 to 10,000,000.");
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn nothing_typed_gets_past_the_range(text in "(-?[0-9]{0,3}(e-?[0-9]{1,3})?|NaN|inf|\\PC{0,5}) ?(Myr|k|°)?") {
            for number in [step(), step().count(), step().power_of_two(), step().suffix("°")] {
                match number.read(&text) {
                    Ok(value) => prop_assert!(number.allowed.contains(&value)),
                    Err(reason) => prop_assert!(reason.len() > 20),
                }
            }
        }
    }
}
