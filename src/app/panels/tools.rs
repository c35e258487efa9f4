//! What is done by dragging or clicking on the picture: selecting stars, throwing a galaxy, and measuring.

use egui::{Align2, Painter, Pos2, Rect, Response, Stroke, Ui};

use super::drawing::{arrow, caption};
use super::measure::trace_line;
use super::panes::{size_in_points, to_dvec};
use super::pointing::Pointing;
use crate::app::action::{Action, Actions, Instrument, LabAction, Lasso};
use crate::app::session::Shown;
use crate::app::widgets::{Number, Offer, button, dropdown, main_button, note, offers, theme};
use crate::models::Preset;
use crate::scene::Projectile;
use crate::units::{Dimension, grouped};

/// An arrow across this share of the picture gives the speed of a circular orbit of the picture's width.
const ORBITAL_ARROW: f64 = 0.25;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tool {
    Trace,
    Throw,
    Measure(Instrument),
}

impl Tool {
    /// How many clicks work it. One that takes two is worked by a drag too.
    pub fn clicks(self) -> usize {
        match self {
            Self::Measure(Instrument::Body) => 1,
            Self::Measure(Instrument::Protractor) => 3,
            _ => 2,
        }
    }

    /// The points that matter to it, of those that the pointer has been through.
    fn shape(self, path: &[Pos2]) -> Vec<Pos2> {
        match (self, path) {
            (Self::Trace | Self::Measure(Instrument::Region), _) => outline(path),
            (Self::Measure(Instrument::Ruler), [start, .., end]) => vec![*start, *end],
            _ => path.to_vec(),
        }
    }
}

pub struct Tools {
    /// `None` for a point mass.
    preset: Option<Preset>,
    /// The thrown mass over the scene's own.
    mass_share: f64,
    pointing: Pointing,
}

impl Default for Tools {
    fn default() -> Self {
        Self { preset: Some(Preset::Spiral), mass_share: 0.25, pointing: Pointing::default() }
    }
}

pub fn trace(ui: &mut Ui, shown: &Shown, actions: &mut Actions) {
    if shown.traced.is_empty() {
        ui.label(
            "Draw a loop round some stars in the picture, such as a tail. Then rewind to see where they came from.",
        );
        let tip = "Runs to the moment of the last outline, and marks the stars that are inside it now.";
        actions.extend(
            (shown.scene.film.trace.is_some() && button(ui, "Use the last outline", tip)).then_some(Action::Retrace),
        );
        return;
    }
    ui.label(format!(
        "{} bodies are marked. Drag the timeline to follow them back.",
        grouped(shown.traced.len() as u64)
    ));
    ui.horizontal_wrapped(|ui| {
        actions.extend(main_button(ui, "Rewind to the start", "").then_some(Action::Seek(shown.status.start)));
        actions.extend(button(ui, "Clear", "Unmarks them.").then_some(Action::ClearSelection));
    });
}

impl Tools {
    pub fn throw(&mut self, ui: &mut Ui, shown: &Shown) {
        ui.label("Press in the picture where it starts, drag the way that it should go, and let go. A longer arrow is faster.");
        let galaxies = offers!(Preset).map(|offer| Offer::new(Some(offer.value), offer.name, offer.tip));
        let kinds = galaxies.chain([Offer::new(None, "point mass", "A single heavy body, like a black hole.")]);
        self.preset = dropdown(ui, "What", "What is thrown.", &self.preset, kinds).unwrap_or(self.preset);
        let whole = shown.total_mass;
        let mass = Number::new(
            "Mass",
            "Its whole mass, dark halo included.",
            self.mass_share * whole,
            0.01 * whole..=3.0 * whole,
        );
        let mass = mass
            .allowing(1e-9 * whole..=1e3 * whole)
            .logarithmic()
            .measured(shown.scene.unit_labels(), Dimension::Mass);
        self.mass_share = mass.show(ui).map_or(self.mass_share, |mass| mass / whole);
        note(
            ui,
            "It starts in the plane of the picture. To take a throw back, rewind to before it and throw again, or restart.",
        );
    }

    /// Follows the pointer and the keys on the picture, and returns what a finished drag or set of clicks asks for.
    pub fn follow(
        &mut self,
        ui: &Ui,
        response: &Response,
        tool: Option<Tool>,
        panes: &[Rect],
        shown: &Shown,
    ) -> Option<Action> {
        let (run, path) = self.pointing.follow(ui, response, tool.map(Tool::clicks), panes)?;
        let outline = tool?.shape(&path).iter().map(|&at| to_dvec(at - panes[run].min)).collect();
        let lasso = Lasso { run, outline, size: size_in_points(panes[run]) };
        Some(match tool? {
            Tool::Throw => Action::Throw(self.projectile(run, &path, panes[run], shown)?),
            Tool::Trace => Action::Select(lasso),
            Tool::Measure(instrument) => Action::Lab(LabAction::Measure(instrument, lasso)),
        })
    }

    fn projectile(&self, run: usize, path: &[Pos2], pane: Rect, shown: &Shown) -> Option<Projectile> {
        let camera = shown.camera_for(run, size_in_points(pane));
        let [start, end] = [path.first()?, path.last()?]
            .map(|&point| camera.unproject(to_dvec(point - pane.min), size_in_points(pane)));
        let orbital_speed = (shown.scene.units.gravity() * shown.total_mass / camera.width).sqrt();
        Some(Projectile {
            preset: self.preset,
            mass: self.mass_share * shown.total_mass,
            position: start,
            velocity: (end - start) / (ORBITAL_ARROW * camera.width) * orbital_speed,
            ..Projectile::default()
        })
    }

    pub fn paint(&self, painter: &Painter, tool: Option<Tool>, panes: &[Rect], shown: &Shown) {
        self.pointing.paint_crosshair(painter);
        let Some((tool, (run, path))) = tool.zip(self.pointing.so_far().filter(|(run, _)| *run < panes.len())) else {
            return;
        };
        let stroke = Stroke::new(2.0, theme::WARM);
        if tool != Tool::Throw {
            let mut shape = tool.shape(&path);
            shape.extend(
                shape.first().copied().filter(|_| matches!(tool, Tool::Trace | Tool::Measure(Instrument::Region))),
            );
            trace_line(painter, shape);
        } else if let (Some(projectile), [start, .., end]) = (self.projectile(run, &path, panes[run], shown), &path[..])
        {
            painter.circle_stroke(*start, 9.0, stroke);
            arrow(painter, *start, *end, stroke);
            let speed = shown.scene.unit_labels().format(projectile.velocity.length(), Dimension::Speed);
            caption(painter, *end + egui::vec2(12.0, -8.0), Align2::LEFT_BOTTOM, &speed, 15.0, theme::WARM);
        }
    }
}

/// The shape that a drag selects: the loop that it made or, if it was nearly straight, the box that it spans.
fn outline(path: &[Pos2]) -> Vec<Pos2> {
    let (Some(&start), Some(&end)) = (path.first(), path.last()) else { return Vec::new() };
    let length: f32 = path.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
    match length < 1.1 * start.distance(end) {
        true => vec![start, Pos2::new(end.x, start.y), end, Pos2::new(start.x, end.y)],
        false => path.to_vec(),
    }
}
