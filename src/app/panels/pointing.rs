//! Giving a tool its points on the picture: by a drag, by clicks, or with a crosshair that the arrow keys move.

use egui::{Color32, EventFilter, Key, Painter, PointerButton, Pos2, Rect, Response, Stroke, Ui, Vec2, vec2};

/// Points of a drag that are closer than this add nothing.
const DRAG_STEP: f32 = 3.0;
/// How far an arrow key moves the crosshair, and how far with Shift.
const KEY_STEPS: [f32; 2] = [12.0, 1.0];

#[derive(Default)]
pub struct Pointing {
    /// The run that the first point is on, and the points so far.
    path: Option<(usize, Vec<Pos2>)>,
    is_dragging: bool,
    /// Where the next point would go.
    next: Option<Pos2>,
    /// There is one while the picture has the keyboard.
    crosshair: Option<Pos2>,
}

impl Pointing {
    /// `clicks` is how many points the tool takes, if one is in hand. Returns the run and the points once it has them.
    pub fn follow(
        &mut self,
        ui: &Ui,
        response: &Response,
        clicks: Option<usize>,
        panes: &[Rect],
    ) -> Option<(usize, Vec<Pos2>)> {
        let (origin, escaped) = ui.input(|input| (input.pointer.press_origin(), input.key_pressed(Key::Escape)));
        let Some(clicks) = clicks.filter(|_| !escaped && self.path.as_ref().is_none_or(|(run, _)| *run < panes.len()))
        else {
            *self = Self::default();
            return None;
        };
        self.move_crosshair(ui, response, panes[0].center());
        self.next = self.crosshair.or(response.hover_pos());
        let begun_at = |start: Pos2| Some((panes.iter().position(|pane| pane.contains(start))?, vec![start]));
        if response.drag_started_by(PointerButton::Primary) && clicks == 2 {
            (self.path, self.is_dragging) = (origin.and_then(begun_at), true);
        }
        if self.is_dragging {
            return self.follow_drag(ui, response);
        }
        let point = response.interact_pointer_pos().or(self.crosshair).filter(|_| response.clicked())?;
        match &mut self.path {
            Some((_, path)) => path.push(point),
            None => self.path = begun_at(point),
        }
        self.path.take_if(|(_, path)| path.len() >= clicks)
    }

    fn follow_drag(&mut self, ui: &Ui, response: &Response) -> Option<(usize, Vec<Pos2>)> {
        self.is_dragging = response.dragged();
        let (_, path) = self.path.as_mut()?;
        // On a slow GPU many movements come in one frame.
        let moved = ui.input(|input| {
            let place = |event: &egui::Event| if let egui::Event::PointerMoved(to) = event { Some(*to) } else { None };
            input.events.iter().filter_map(place).collect::<Vec<_>>()
        });
        for point in moved {
            path.extend(Some(point).filter(|&point| path.last().is_none_or(|last| last.distance(point) >= DRAG_STEP)));
        }
        self.path.take_if(|_| !self.is_dragging)
    }

    fn move_crosshair(&mut self, ui: &Ui, response: &Response, start: Pos2) {
        if !response.has_focus() {
            self.crosshair = None;
            return;
        }
        let arrows = EventFilter { horizontal_arrows: true, vertical_arrows: true, ..EventFilter::default() };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, arrows));
        let push = ui.input(|input| {
            let presses = |key| input.num_presses(key) as f32;
            let push = vec2(
                presses(Key::ArrowRight) - presses(Key::ArrowLeft),
                presses(Key::ArrowDown) - presses(Key::ArrowUp),
            );
            push * KEY_STEPS[usize::from(input.modifiers.shift)]
        });
        self.crosshair = Some(response.rect.clamp(self.crosshair.unwrap_or(start) + push));
    }

    /// The run and the points so far, with the one that would come next.
    pub fn so_far(&self) -> Option<(usize, Vec<Pos2>)> {
        let (run, path) = self.path.as_ref()?;
        Some((*run, path.iter().copied().chain(self.next.filter(|_| !self.is_dragging)).collect()))
    }

    pub fn paint_crosshair(&self, painter: &Painter) {
        let Some(middle) = self.crosshair else { return };
        for stroke in [Stroke::new(3.5, Color32::BLACK), Stroke::new(1.5, Color32::WHITE)] {
            for way in [Vec2::RIGHT, Vec2::DOWN, Vec2::LEFT, Vec2::UP] {
                painter.line_segment([middle + 4.0 * way, middle + 14.0 * way], stroke);
            }
        }
    }
}
