//! The film's timeline: a ruler with the playhead, and a track each for the camera, the time, the look and the words.

use egui::{Align2, Color32, FontId, Id, Rangef, Rect, Response, Sense, Stroke, Ui, pos2, vec2};

use super::keyframes::retime;
use super::text::Item;
use super::{Editor, TABS, Tab, bar, edit, go_to, warnings};
use crate::app::action::{Action, Actions, FilmAction};
use crate::app::session::{Session, Shown, Studio};
use crate::app::widgets::theme;
use crate::render::linear_ticks;
use crate::settings::{Easing, FilmSettings, Track};
use crate::units::significant;

/// The column of the tracks' names and their buttons.
const NAMES: f32 = 92.0;
const RULER: f32 = 20.0;
/// The ends of a clip, by which it is made longer or shorter.
const GRIP: f32 = 7.0;

/// Between seconds and places along the tracks.
#[derive(Clone, Copy)]
struct Scale {
    across: Rangef,
    length: f64,
    fps: f64,
}

impl Scale {
    fn place(self, second: f64) -> f32 {
        egui::lerp(self.across, (second / self.length).clamp(0.0, 1.0) as f32)
    }

    /// The nearest frame's.
    fn second(self, x: f32) -> f64 {
        let second = self.length * f64::from(egui::remap_clamp(x, self.across, 0.0..=1.0));
        ((second * self.fps).round() / self.fps).min(self.length)
    }
}

fn name(response: &Response, name: String) {
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, &name));
}

/// How far right of its start a drag is, during it and as it ends.
fn dragged(ui: &Ui, response: &Response) -> Option<f32> {
    if let Some(origin) =
        ui.input(|input| input.pointer.press_origin()).filter(|_| response.is_pointer_button_down_on())
    {
        ui.data_mut(|data| data.insert_temp(response.id, origin.x));
    }
    let now =
        ui.input(|input| input.pointer.interact_pos()).filter(|_| response.dragged() || response.drag_stopped())?;
    Some(now.x - ui.data(|data| data.get_temp::<f32>(response.id))?)
}

impl Editor {
    pub fn timeline(&mut self, ui: &mut Ui, session: &Session, shown: &Shown, studio: &Studio, actions: &mut Actions) {
        bar::show(ui, session, shown, studio, actions);
        let height = if ui.ctx().content_rect().height() < 600.0 { 15.0 } else { 23.0 };
        let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), RULER + 5.0 * height), Sense::hover());
        let lanes = rect.with_min_x((rect.left() + NAMES).min(rect.right() - 30.0));
        let scale = Scale {
            across: lanes.x_range().shrink(10.0),
            length: shown.scene.film.length(),
            fps: shown.scene.film.fps,
        };
        let scrub = ui.interact(lanes, Id::unique("playhead"), Sense::click_and_drag());
        scrub.widget_info(|| egui::WidgetInfo::slider(true, studio.second, "Playhead"));
        let held = scrub.interact_pointer_pos().map(|pointer| scale.second(pointer.x));
        actions.extend(held.filter(|&second| second != studio.second).map(go_to));
        ruler(ui, lanes.with_max_y(lanes.top() + RULER), scale);

        let row = |index: usize| {
            Rect::from_min_size(rect.min + vec2(0.0, RULER + index as f32 * height), vec2(rect.width(), height - 2.0))
        };
        edit(shown, actions, |film, actions| {
            for (index, track) in Track::ALL.into_iter().enumerate() {
                let words = TABS[index].1;
                if self.track_head(
                    ui,
                    row(index),
                    lanes,
                    Tab::Keys(track),
                    words,
                    Some(&format!("Add a {} keyframe", words.to_lowercase())),
                ) {
                    actions.push(Action::Film(FilmAction::AddKey(track)));
                }
                if track == Track::Time {
                    time_curve(ui, row(index), scale, shown, studio);
                }
                self.keys(ui, (row(index), scale), (index, track), film, studio, actions);
            }
            self.track_head(ui, row(3), lanes, Tab::Text, "Title", None);
            if self.track_head(ui, row(4), lanes, Tab::Text, "Captions", Some("Add a caption")) {
                self.item = Item::add_caption(film, studio.second, actions);
            }
            let titles = film.title.iter().map(|_| (Item::Title, 3));
            for (item, index) in Vec::from_iter(titles.chain((0..film.captions.len()).map(|it| (Item::Caption(it), 4))))
            {
                self.clip(ui, (row(index), scale), item, film, studio, actions);
            }
        });
        let (x, painter) = (scale.place(studio.second), ui.painter());
        painter.vline(x, rect.top() + 10.0..=rect.bottom(), Stroke::new(1.5, theme::ALARM));
        let head = [(0.0, RULER), (-6.0, RULER - 8.0), (6.0, RULER - 8.0)]
            .map(|(aside, down)| pos2(x + aside, rect.top() + down));
        painter.add(egui::Shape::convex_polygon(head.into(), theme::ALARM, Stroke::NONE));
        warnings(ui, studio);
    }

    /// A track's name and its ground. Returns whether its button, which has the name `adds`, was clicked.
    fn track_head(&mut self, ui: &mut Ui, row: Rect, lanes: Rect, tab: Tab, words: &str, adds: Option<&str>) -> bool {
        let (painter, is_open) = (ui.painter(), self.tab == tab);
        painter.rect_filled(row.with_min_x(lanes.left()), 3.0, if is_open { theme::RAISED } else { theme::SUNKEN });
        let color = if is_open { Color32::WHITE } else { theme::QUIET };
        painter.text(row.left_center() + vec2(2.0, 0.0), Align2::LEFT_CENTER, words, FontId::proportional(13.0), color);
        let head = row.with_max_x(lanes.left() - 4.0);
        let opens = ui.interact(head, Id::unique(("track", words)), Sense::CLICK).clicked();
        let is_added = adds.is_some_and(|adds| {
            let response = ui.interact(head.with_min_x(head.right() - 22.0), Id::unique(adds), Sense::click());
            name(&response, adds.into());
            painter.rect_filled(response.rect, 4.0, ui.style().interact(&response).bg_fill);
            painter.text(response.rect.center(), Align2::CENTER_CENTER, "+", FontId::proportional(14.0), theme::TEXT);
            response.on_hover_text(format!("{adds} at the playhead.")).clicked()
        });
        self.tab = if opens || is_added { tab } else { self.tab };
        is_added
    }

    fn keys(
        &mut self,
        ui: &Ui,
        (row, scale): (Rect, Scale),
        (index, track): (usize, Track),
        film: &mut FilmSettings,
        studio: &Studio,
        actions: &mut Actions,
    ) {
        for (number, key) in
            Vec::from_iter(film.keys(track).filter(|key| key.second <= scale.length)).into_iter().enumerate()
        {
            let area = Rect::from_center_size(pos2(scale.place(key.second), row.center().y), vec2(14.0, row.height()));
            let response = ui.interact(area, Id::unique(("key", track, number)), Sense::click_and_drag());
            let words = format!("{} keyframe at {} s", TABS[index].1, significant(key.second, 3));
            name(&response, words.clone());
            let moved = dragged(ui, &response).map(|by| scale.second(area.center().x + by));
            let middle = pos2(scale.place(moved.unwrap_or(key.second)), row.center().y);
            let is_chosen = moved.is_some() || (key.is_at(studio.second) && self.tab == Tab::Keys(track));
            let color = if is_chosen || response.hovered() { Color32::WHITE } else { theme::LINES[index] };
            let (reach, edge) = (0.34 * row.height(), Stroke::new(1.0, theme::SUNKEN));
            // A cut is square, as in other editors.
            let corners = match key.easing {
                Some(Easing::Cut) => [(-0.7, -0.7), (0.7, -0.7), (0.7, 0.7), (-0.7, 0.7)],
                _ => [(0.0, -1.0), (1.0, 0.0), (0.0, 1.0), (-1.0, 0.0)],
            };
            ui.painter().add(egui::Shape::convex_polygon(
                corners.map(|it| middle + reach * egui::Vec2::from(it)).into(),
                color,
                edge,
            ));
            if response.clicked() || response.drag_stopped() {
                self.tab = Tab::Keys(track);
                match moved.filter(|&second| !key.is_at(second)) {
                    Some(second) => retime(film, track, key, second, actions),
                    None => actions.push(go_to(key.second)),
                }
            }
            match moved {
                Some(second) => response.show_tooltip_text(format!("{} s", significant(second, 3))),
                None => drop(response.on_hover_text(format!("{words}. Click to go there, or drag to retime it."))),
            }
        }
    }

    fn clip(
        &mut self,
        ui: &Ui,
        (row, scale): (Rect, Scale),
        item: Item,
        film: &mut FilmSettings,
        studio: &Studio,
        actions: &mut Actions,
    ) {
        let Some((words, [from, to])) = item.clip(film) else { return };
        let area_of = |from, to| {
            Rect::from_x_y_ranges(scale.place(from)..=scale.place(to).max(scale.place(from) + 4.0), row.y_range())
        };
        let (area, mut times, is_title) = (area_of(from, to), [from, to], item == Item::Title);
        let grips = [area.with_max_x(area.left() + GRIP), area.with_min_x(area.right() - GRIP)];
        // Each part moves the start, the end or both. The title always starts with the film.
        for (part, moves) in [(area, [!is_title; 2]), (grips[0], [!is_title, false]), (grips[1], [false, true])] {
            let sense = if part == area { Sense::click_and_drag() } else { Sense::CLICK | Sense::DRAG };
            let response = ui.interact(part, Id::unique(("clip", item, moves, part == area)), sense);
            if part == area {
                name(&response, item.name());
            }
            if let Some(by) = dragged(ui, &response) {
                let ends = [area.left(), area.right()].map(|x| scale.second(x + by));
                let start = ends[0].min(scale.length - (to - from)).max(0.0);
                times = match moves {
                    [true, true] => [start, start + to - from],
                    [true, false] => [ends[0].min(to), to],
                    [false, true] => [from, ends[1].max(from)],
                    [false, false] => times,
                };
            }
            if response.clicked() || response.drag_stopped() {
                (self.tab, self.item) = (Tab::Text, item);
                item.set_times(film, times);
                let is_inside = (times[0] + 0.5..times[1] - 0.5).contains(&studio.second);
                actions.extend((!is_inside).then(|| go_to(scale.second(scale.place(0.5 * (times[0] + times[1]))))));
            }
            response.on_hover_cursor(if moves[0] != moves[1] {
                egui::CursorIcon::ResizeHorizontal
            } else {
                egui::CursorIcon::Default
            });
        }
        let (area, is_chosen) = (area_of(times[0], times[1]), (self.tab, self.item) == (Tab::Text, item));
        let edge = Stroke::new(1.0, if is_chosen { Color32::WHITE } else { theme::ACCENT.gamma_multiply(0.6) });
        ui.painter().rect(area, 4.0, theme::ACCENT_FILL, edge, egui::StrokeKind::Inside);
        let mut job = egui::text::LayoutJob::simple_singleline(
            words.replace('\n', " · "),
            FontId::proportional(12.0),
            theme::TEXT,
        );
        job.wrap = egui::text::TextWrapping::truncate_at_width(area.width() - 12.0);
        let galley = ui.painter().layout_job(job);
        if area.width() > 30.0 {
            ui.painter().galley(area.left_center() + vec2(6.0, -0.5 * galley.size().y), galley, theme::TEXT);
        }
    }
}

fn ruler(ui: &Ui, area: Rect, scale: Scale) {
    let ticks = linear_ticks([0.0, scale.length]);
    for (share, words) in ticks.iter().step_by((ticks.len() as f32 * 36.0 / area.width()) as usize + 1) {
        let x = egui::lerp(scale.across, *share as f32);
        ui.painter().vline(x, area.bottom() - 6.0..=area.bottom() - 1.0, Stroke::new(1.0, theme::QUIET));
        let anchor = if *share > 0.99 { Align2::RIGHT_TOP } else { Align2::CENTER_TOP };
        ui.painter().text(pos2(x, area.top()), anchor, format!("{words} s"), FontId::proportional(11.0), theme::QUIET);
    }
}

/// The simulated time, rising from the foot of its track.
fn time_curve(ui: &Ui, row: Rect, scale: Scale, shown: &Shown, studio: &Studio) {
    let (direction, start) = (&studio.directions[0], shown.status.start);
    let point = |step: u8| {
        let second = scale.length * f64::from(step) / 200.0;
        let share = (direction.time(second) - start) / (direction.latest_time() - start).max(f64::MIN_POSITIVE);
        pos2(scale.place(second), row.bottom() - 2.0 - share as f32 * (row.height() - 4.0))
    };
    ui.painter().line((0..=200).map(point).collect(), Stroke::new(1.0, theme::WARM.gamma_multiply(0.6)));
}
