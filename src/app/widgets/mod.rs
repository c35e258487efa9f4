//! The parts that the panels are made of. None of them knows about the session.

mod markup;
mod number;
mod table;
pub mod theme;

use egui::{Align, Button, Color32, Layout, Response, RichText, Ui, vec2};

pub use markup::{TEXT_SIZE, markup, styled_line};
pub use number::Number;
use table::table;
pub use table::text_table;

/// The column that the names of controls share, so that the controls line up.
const NAME_WIDTH: f32 = 88.0;

/// A control with its name to the left, and a tooltip on the name.
pub fn row<R>(ui: &mut Ui, name: &str, tip: &str, control: impl FnOnce(&mut Ui) -> R) -> R {
    let named = |ui: &mut Ui| {
        let size = vec2(NAME_WIDTH, ui.spacing().interact_size.y);
        ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_size(size);
            ui.add(egui::Label::new(name).truncate()).on_hover_text(tip);
        });
        ui.push_id(name, control).inner
    };
    ui.horizontal(named).inner
}

/// One of a few values, as the user reads it.
pub struct Offer<T> {
    pub value: T,
    pub name: String,
    pub tip: String,
}

impl<T> Offer<T> {
    pub fn new(value: T, name: impl Into<String>, tip: impl Into<String>) -> Self {
        Self { value, name: name.into(), tip: tip.into() }
    }
}

/// Every choice of a `choice!` enum, or of a type that has the same three items.
macro_rules! offers {
    ($type:ty) => {
        <$type>::ALL.iter().map(|&value| $crate::app::widgets::Offer::new(value, value.name(), value.description()))
    };
}

pub(crate) use offers;

/// A drop-down list that fills its row. Returns a newly picked value.
pub fn dropdown<T: PartialEq>(
    ui: &mut Ui,
    name: &str,
    tip: &str,
    current: &T,
    offers: impl IntoIterator<Item = Offer<T>>,
) -> Option<T> {
    let offers: Vec<_> = offers.into_iter().collect();
    let shown = offers.iter().find(|offer| offer.value == *current).map_or("other", |offer| &offer.name).to_owned();
    row(ui, name, tip, |ui| {
        let mut picked = None;
        let list = egui::ComboBox::from_id_salt(name).width(ui.available_width()).truncate().selected_text(shown);
        let list = list.show_ui(ui, |ui| {
            for offer in offers {
                let item = ui.selectable_label(offer.value == *current, offer.name);
                if with_tip(item, &offer.tip).clicked() && offer.value != *current {
                    picked = Some(offer.value);
                }
            }
        });
        list.response.accessible_name(name).on_hover_text(tip);
        picked
    })
}

/// Buttons that share a row, equally where their names allow, of which one is lit. Returns the one that was clicked.
pub fn segments<T: PartialEq>(ui: &mut Ui, lit: Option<&T>, offers: impl IntoIterator<Item = Offer<T>>) -> Option<T> {
    const GAP: f32 = 3.0;
    let offers: Vec<_> = offers.into_iter().collect();
    let mut clicked = None;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = GAP;
        ui.spacing_mut().button_padding.x = 1.0;
        let room = ui.available_width() - GAP * (offers.len() - 1) as f32;
        let font = egui::TextStyle::Button.resolve(ui.style());
        let measure = |offer: &Offer<T>| {
            ui.painter().layout_no_wrap(offer.name.clone(), font.clone(), theme::TEXT).size().x + 6.0
        };
        let needs: Vec<f32> = offers.iter().map(measure).collect();
        let (share, spare) = (room / needs.len() as f32, (room - needs.iter().sum::<f32>()) / needs.len() as f32);
        let fit_equally = needs.iter().all(|&need| need <= share);
        for (offer, need) in offers.into_iter().zip(needs) {
            let width = if fit_equally { share } else { need + spare }.max(0.0);
            let button = Button::new(offer.name).selected(lit == Some(&offer.value)).truncate();
            if with_tip(ui.add_sized([width, ui.spacing().interact_size.y], button), &offer.tip).clicked() {
                clicked = Some(offer.value);
            }
        }
    });
    clicked
}

/// [`segments`] in a named row. Returns a newly picked value.
pub fn switch<T: PartialEq>(
    ui: &mut Ui,
    name: &str,
    tip: &str,
    current: &T,
    offers: impl IntoIterator<Item = Offer<T>>,
) -> Option<T> {
    row(ui, name, tip, |ui| segments(ui, Some(current), offers)).filter(|value| value != current)
}

/// A checkbox. Returns its new state.
pub fn checkbox(ui: &mut Ui, name: &str, tip: &str, mut on: bool) -> Option<bool> {
    let outlined = |ui: &mut Ui| {
        ui.visuals_mut().widgets.inactive.bg_stroke = egui::Stroke::new(1.0, theme::QUIET);
        ui.checkbox(&mut on, name)
    };
    with_tip(ui.scope(outlined).inner, tip).changed().then_some(on)
}

pub fn button(ui: &mut Ui, name: &str, tip: &str) -> bool {
    with_tip(ui.button(name), tip).clicked()
}

/// The button that a section is there for.
pub fn main_button(ui: &mut Ui, name: &str, tip: &str) -> bool {
    let button = Button::new(RichText::new(name).color(Color32::WHITE)).fill(theme::ACCENT_FILL);
    with_tip(ui.add(button), tip).clicked()
}

/// A button that shows a symbol, and gives its name to screen readers and in a tooltip.
pub fn icon_button(ui: &mut Ui, symbol: &str, name: &str) -> Response {
    ui.add_sized([32.0, ui.spacing().interact_size.y], Button::new(symbol)).accessible_name(name).on_hover_text(name)
}

/// A titled box over the dimmed window, which scrolls if it must. Returns whether it stays open.
pub fn modal(context: &egui::Context, title: &str, width: f32, contents: impl FnOnce(&mut Ui)) -> bool {
    let room = (context.content_rect().size() - egui::vec2(64.0, 100.0)).max(egui::Vec2::splat(60.0));
    let frame = theme::card().fill(theme::PANEL).inner_margin(16);
    let modal =
        egui::Modal::new(egui::Id::unique(title)).frame(frame).backdrop_color(egui::Color32::from_black_alpha(170));
    let response = modal.show(context, |ui| {
        ui.set_width(width.min(room.x));
        let heading = |ui: &mut Ui| drop(ui.heading(title));
        if egui::Sides::new().shrink_left().truncate().show(ui, heading, |ui| icon_button(ui, "×", "Close").clicked()).1
        {
            ui.close();
        }
        egui::ScrollArea::vertical().max_height(room.y).min_scrolled_height(room.y).show(ui, contents);
    });
    !response.should_close()
}

pub fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(5.0);
    ui.label(RichText::new(text.to_uppercase()).size(11.0).extra_letter_spacing(1.2).color(theme::ACCENT));
}

/// One row of a bar chart: a name, a bar of this share of the room, and a figure.
pub fn bar(ui: &mut Ui, name: &str, figure: &str, share: f32, color: Color32) {
    const FIGURE_WIDTH: f32 = 66.0;
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 16.0), egui::Sense::hover());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, format!("{name}: {figure}")));
    let length = (rect.width() - NAME_WIDTH - FIGURE_WIDTH) * share;
    let bar = egui::Rect::from_min_size(rect.min + vec2(NAME_WIDTH, 3.0), vec2(length.max(1.0), 10.0));
    let (painter, font) = (ui.painter(), egui::FontId::proportional(12.5));
    painter.rect_filled(bar, 2.0, color);
    painter.text(rect.left_center(), egui::Align2::LEFT_CENTER, name, font.clone(), theme::TEXT);
    painter.text(rect.right_center(), egui::Align2::RIGHT_CENTER, figure, font, theme::TEXT);
}

/// Small print under a control.
pub fn note(ui: &mut Ui, text: impl Into<String>) {
    ui.add(egui::Label::new(RichText::new(text).small().color(theme::QUIET)).wrap());
}

/// Why something was refused, under the control that refused it.
pub fn refusal(ui: &mut Ui, text: impl Into<String>) {
    ui.add(egui::Label::new(RichText::new(text).small().color(theme::ALARM)).wrap());
}

/// A text field that fills its row and reports only a finished edit: Enter, or a click elsewhere.
pub fn text_field(ui: &mut Ui, name: &str, tip: &str, current: &str, hint: &str) -> Option<String> {
    let id = ui.make_persistent_id(("text", name));
    // The value may move on while it is being edited, as the time does.
    let (mut text, before) =
        ui.data(|data| data.get_temp(id)).unwrap_or_else(|| (current.to_owned(), current.to_owned()));
    let edit = egui::TextEdit::singleline(&mut text).id(id).hint_text(hint.to_owned()).margin(vec2(5.0, 4.0));
    let response = ui.add(edit.desired_width(ui.available_width()).char_limit(4096));
    let response = with_tip(response.accessible_name(name), tip);
    if response.gained_focus() {
        select_all(ui, id, &text);
    }
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, (text, before)));
        return None;
    }
    ui.data_mut(|data| data.remove::<(String, String)>(id));
    let abandoned = ui.input(|input| input.key_pressed(egui::Key::Escape));
    (response.lost_focus() && !abandoned && text != before).then_some(text)
}

/// A field for the student's own words, of so many lines. It reports every change, so that none is lost.
pub fn writing_field(ui: &mut Ui, name: &str, current: &str, hint: &str, lines: usize) -> (Response, Option<String>) {
    let mut text = current.to_owned();
    let edit = if lines > 1 {
        egui::TextEdit::multiline(&mut text).desired_rows(lines)
    } else {
        egui::TextEdit::singleline(&mut text)
    };
    let edit = edit.hint_text(hint.to_owned()).margin(vec2(5.0, 4.0)).desired_width(ui.available_width());
    let response = ui.add(edit.char_limit(5000)).accessible_name(name);
    (response, Some(text).filter(|text| text != current))
}

fn select_all(ui: &Ui, id: egui::Id, text: &str) {
    use egui::text::{CCursor, CCursorRange};
    let mut state = egui::TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(CCursor::default(), CCursor::new(text.chars().count()))));
    state.store(ui.ctx(), id);
}

fn with_tip(response: Response, tip: &str) -> Response {
    if tip.is_empty() { response } else { response.on_hover_text(tip) }
}

/// `text` with a capital, for a message that was worded to follow "error:".
pub fn sentence(text: &str) -> String {
    // A message that starts with a file's name keeps the name as it is.
    let first_word = text.split(' ').next().unwrap_or_default();
    let mut letters = text.chars();
    match letters.next() {
        Some(first) if first_word.chars().all(char::is_alphabetic) => first.to_uppercase().chain(letters).collect(),
        _ => text.to_owned(),
    }
}
