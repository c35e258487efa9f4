//! The two things that are done by dragging on the picture: selecting stars, and throwing a galaxy.

use egui::{Align2, Painter, PointerButton, Pos2, Rect, Response, Stroke, Ui};

use super::drawing::{arrow, caption};
use super::panes::{size_in_points, to_dvec};
use crate::app::action::{Action, Actions, Lasso};
use crate::app::session::Shown;
use crate::app::widgets::{Number, Offer, button, dropdown, main_button, note, offers, theme};
use crate::models::Preset;
use crate::scene::Projectile;
use crate::units::{Dimension, grouped};

/// An arrow across this share of the picture gives the speed of a circular orbit of the picture's width.
const ORBITAL_ARROW: f64 = 0.25;
/// Points of an outline that are closer than this add nothing.
const OUTLINE_STEP: f32 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tool {
    Trace,
    Throw,
}

pub struct Tools {
    /// `None` for a point mass.
    preset: Option<Preset>,
    /// The thrown mass over the scene's own.
    mass_share: f64,
    /// The run that a drag began on, and its path so far.
    stroke: Option<(usize, Vec<Pos2>)>,
}

impl Default for Tools {
    fn default() -> Self {
        Self { preset: Some(Preset::Spiral), mass_share: 0.25, stroke: None }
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

    /// Follows a drag with the left button, and returns what its end asks for.
    pub fn follow_drag(
        &mut self,
        ui: &Ui,
        response: &Response,
        tool: Option<Tool>,
        panes: &[Rect],
        shown: &Shown,
    ) -> Option<Action> {
        let (origin, escaped) = ui.input(|input| (input.pointer.press_origin(), input.key_pressed(egui::Key::Escape)));
        if response.drag_started_by(PointerButton::Primary) {
            self.stroke =
                origin.and_then(|start| Some((panes.iter().position(|pane| pane.contains(start))?, vec![start])));
        }
        self.stroke.take_if(|(run, _)| tool.is_none() || escaped || *run >= panes.len());
        let (_, path) = self.stroke.as_mut()?;
        // On a slow GPU many movements come in one frame.
        let moved = ui.input(|input| {
            let place = |event: &egui::Event| if let egui::Event::PointerMoved(to) = event { Some(*to) } else { None };
            input.events.iter().filter_map(place).collect::<Vec<_>>()
        });
        for point in moved {
            if path.last().is_none_or(|last| last.distance(point) >= OUTLINE_STEP) {
                path.push(point);
            }
        }
        if response.dragged() {
            return None;
        }
        let (run, path) = self.stroke.take()?;
        Some(match tool? {
            Tool::Throw => Action::Throw(self.projectile(run, &path, panes[run], shown)?),
            Tool::Trace => Action::Select(Lasso {
                run,
                outline: outline(&path).iter().map(|&at| to_dvec(at - panes[run].min)).collect(),
                size: size_in_points(panes[run]),
            }),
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
        let Some((run, path)) = self.stroke.as_ref().filter(|(run, _)| *run < panes.len()) else { return };
        let stroke = Stroke::new(2.0, theme::WARM);
        if tool != Some(Tool::Throw) {
            painter.add(egui::Shape::closed_line(outline(path), stroke));
        } else if let (Some(projectile), [start, .., end]) =
            (self.projectile(*run, path, panes[*run], shown), &path[..])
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
