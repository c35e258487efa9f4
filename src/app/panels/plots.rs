//! The plot under the picture, with its key beside it.

use egui::text::LayoutJob;
use egui::{Align2, Color32, FontId, RichText, TextFormat, Ui};
use egui_plot::{AxisHints, GridMark, Line, LineStyle, VLine};

use super::workspace::Workspace;
use crate::analysis::{Chart, Graph};
use crate::app::action::{Action, Actions, Export, LabAction, NoteAction};
use crate::app::session::{Session, Shown};
use crate::app::widgets::theme::line_color;
use crate::app::widgets::{button, checkbox, icon_button, note, theme};
use crate::render::{round_down, tick_text, ticks_within};
use crate::settings::Plot;
use crate::units::significant;

/// A label nearer than this to the right edge would be cut off.
const WIDEST_TICK: f64 = 16.0;
/// In a narrower dock the buttons go into a menu.
const ROOM_FOR_BUTTONS: f32 = 600.0;

/// Marks at one, two or five times a power of ten, at least `spacing` of the finest grid lines apart.
fn round_marks(input: egui_plot::GridInput, spacing: f64) -> Vec<GridMark> {
    // Round numbers are at most 2.5 times apart.
    let step_size = round_down(2.5 * spacing * input.base_step_size);
    ticks_within(input.bounds.into(), step_size).map(|value| GridMark { value, step_size }).collect()
}

pub fn dock(
    ui: &mut Ui,
    workspace: &mut Workspace,
    plot: Plot,
    session: &Session,
    shown: &Shown,
    actions: &mut Actions,
) {
    workspace.watched.profile = plot.is_of_one_moment();
    let (graph, width) = (shown.graph(plot, &session.lab.pinned, workspace.is_logarithmic), ui.available_width());
    ui.horizontal(|ui| {
        let title = |plot| Chart::history(plot, &[], &[]).title;
        let list = egui::ComboBox::from_id_salt("plot").selected_text(title(plot)).width(150.0).height(500.0).show_ui(
            ui,
            |ui| {
                let has_gas = crate::gas::has_gas(&shown.first().bodies);
                let applies = |plot: &&Plot| {
                    plot.suits(shown.has_atoms())
                        && (has_gas || !plot.is_of_gas())
                        && (shown.comparison.is_some() || !plot.is_of_sweep())
                };
                for &plot in Plot::ALL.iter().filter(applies) {
                    ui.selectable_value(&mut workspace.plot, Some(plot), title(plot)).on_hover_text(plot.description());
                }
            },
        );
        list.response.accessible_name("Plot").on_hover_text(plot.description());
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            if icon_button(ui, "×", "Close the plot").clicked() {
                workspace.plot = None;
            }
            let mut all = |ui: &mut Ui| buttons(ui, workspace, (plot, &graph), session, actions);
            if width < ROOM_FOR_BUTTONS {
                drop(ui.menu_button("Keep", all))
            } else {
                all(ui)
            }
            let words = if graph.title == title(plot) { plot.description() } else { &graph.title };
            let words = ui.painter().layout_no_wrap(words.into(), FontId::proportional(12.0), theme::QUIET);
            if words.size().x < ui.available_width() {
                ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| ui.label(words));
            }
        });
    });
    if graph.lines.is_empty() {
        return drop(ui.centered_and_justified(|ui| note(ui, why_empty(plot, shown))));
    }
    let side = egui::Panel::right("key")
        .resizable(false)
        .show_separator_line(false)
        .exact_size((0.3 * width).clamp(100.0, 250.0));
    side.frame(egui::Frame::new().inner_margin(egui::Margin { left: 10, ..Default::default() }))
        .show(ui, |ui| egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| key(ui, &graph)));
    draw(ui, &graph, egui::Id::unique((plot.name(), graph.is_logarithmic, shown.opening_number)));
}

fn buttons(
    ui: &mut Ui,
    workspace: &mut Workspace,
    (plot, graph): (Plot, &Graph),
    session: &Session,
    actions: &mut Actions,
) {
    let offers = [
        ("CSV", "Saves this plot's numbers, in the units on its axes.", Action::Save(Export::Plot(plot))),
        ("PNG", "Saves this plot as a picture.", Action::Save(Export::PlotPicture(plot))),
        ("Add to report", "Puts this plot in your report, with its settings.", Action::Note(NoteAction::PinPlot(plot))),
        (
            "Pin",
            "Keeps these curves on the plot, to compare with after a change.",
            Action::Lab(LabAction::PinCurves(plot)),
        ),
    ];
    for (name, tip, action) in offers {
        actions.extend(
            ui.add_enabled(!graph.lines.is_empty(), egui::Button::new(name))
                .on_hover_text(tip)
                .clicked()
                .then_some(action),
        );
    }
    if session.lab.pinned.iter().any(|curve| curve.plot == plot) && button(ui, "Unpin", "Takes the pinned curves off.")
    {
        actions.push(Action::Lab(LabAction::UnpinCurves(plot)));
    }
    if plot == Plot::EnergyError {
        let tip = "Shows the size of the error on a logarithmic scale.";
        workspace.is_logarithmic = checkbox(ui, "log", tip, graph.is_logarithmic).or(workspace.is_logarithmic);
    }
}

fn why_empty(plot: Plot, shown: &Shown) -> &'static str {
    match plot {
        _ if !plot.suits(shown.has_atoms()) => "This plot is for another kind of scene. Pick one from the list.",
        _ if shown.has_atoms() && shown.stepping().is_none() => "A playback of atoms has only the radial distribution.",
        _ if plot.is_of_sweep() && shown.comparison.is_none() => {
            "This plot has a point for each run of a sweep. Start one under Compare."
        }
        Plot::MergerTime => "No run has merged yet.",
        Plot::BoundFraction | Plot::MassLost => "A bound fraction needs a galaxy or a cluster with stars.",
        Plot::Separation if shown.first().bodies.galaxies().len() < 2 => {
            "A separation needs two named galaxies, and this scene has fewer."
        }
        _ if shown.stepping().is_none() => {
            "A playback sums no forces. It has the separation, the bound fraction, the radii and the rotation curve."
        }
        _ => "Nothing has been measured yet.",
    }
}

/// Each line's symbol, name and present value, and what each mark is. It is text, so a screen reader has it too.
fn key(ui: &mut Ui, graph: &Graph) {
    ui.spacing_mut().item_spacing.y = 3.0;
    let mut entry = |symbol: String, color: Color32, name: &str, value: Option<String>| {
        let mut job = LayoutJob::default();
        let parts = [
            (symbol, color),
            (format!(" {name}"), theme::QUIET),
            (value.map(|it| format!("  {}", it.replace(' ', "\u{a0}"))).unwrap_or_default(), Color32::WHITE),
        ];
        parts
            .into_iter()
            .for_each(|(text, color)| job.append(&text, 0.0, TextFormat::simple(FontId::proportional(13.0), color)));
        ui.add(egui::Label::new(job).wrap());
    };
    for line in &graph.lines {
        entry(line.symbol.into(), line_color(line.color), &line.name, graph.reading(line));
    }
    for mark in &graph.marks {
        entry(mark.sign(), line_color(mark.color), &mark.facts[0], Some(mark.facts[1].clone()));
    }
}

fn draw(ui: &mut Ui, graph: &Graph, id: egui::Id) {
    let (width, [x_label, y_label], is_logarithmic) =
        (f64::from(ui.available_width()), &graph.axes, graph.is_logarithmic);
    let x_axis = AxisHints::new_x().label(RichText::new(x_label).size(13.0)).label_spacing(30.0..=40.0).formatter(
        move |mark, range| {
            let points_left = width * (range.end() - mark.value) / (range.end() - range.start());
            if points_left < WIDEST_TICK { String::new() } else { tick_text(mark.value, mark.step_size) }
        },
    );
    // A low plot has room for the unit alone, and its title names the quantity.
    let unit = y_label.split_once(" (").and_then(|(_, unit)| unit.strip_suffix(')'));
    let y_label = unit.filter(|_| ui.available_height() < 7.0 * y_label.chars().count() as f32).unwrap_or(y_label);
    let y_axis =
        AxisHints::new_y().label(RichText::new(y_label).size(13.0)).min_thickness(48.0).label_spacing(12.0..=16.0);
    let y_axis = y_axis.formatter(move |mark, _| match is_logarithmic {
        true if mark.value.fract() == 0.0 => significant(graph.value_at(mark.value), 1),
        true => String::new(),
        false => tick_text(mark.value, mark.step_size),
    });
    let ([left, right], [low, high]) = (graph.extent(0), graph.extent(1));
    let figure = egui_plot::Plot::new(id)
        .custom_x_axes(vec![x_axis])
        .custom_y_axes(vec![y_axis])
        .label_formatter(move |hover| match hover {
            egui_plot::HoverPosition::NearDataPoint { plot_name, position, .. } => Some(format!(
                "{plot_name}\n{} at {}",
                significant(graph.value_at(position.y), 4),
                significant(position.x, 4)
            )),
            egui_plot::HoverPosition::Elsewhere { .. } => None,
        })
        .x_grid_spacer(|input| round_marks(input, 7.0))
        .y_grid_spacer(|input| round_marks(input, 2.5))
        .grid_color(theme::RULE)
        .allow_scroll(false)
        .set_margin_fraction(egui::vec2(0.04, 0.08))
        .include_x(left)
        .include_x(right)
        .include_y(low)
        .include_y(high);
    let response = figure.show(ui, |figure| {
        for mark in &graph.marks {
            let color = line_color(mark.color);
            figure.vline(
                VLine::new("", mark.x)
                    .color(color.gamma_multiply(0.7))
                    .style(LineStyle::dotted_dense())
                    .allow_hover(false),
            );
        }
        for line in &graph.lines {
            let (color, style) =
                (line_color(line.color), if line.is_dashed { LineStyle::dashed_dense() } else { LineStyle::Solid });
            figure.line(Line::new(&line.name, line.points.clone()).color(color).width(1.8).style(style));
        }
        graph
            .now
            .into_iter()
            .for_each(|now| figure.vline(VLine::new("", now).color(theme::QUIET).width(1.0).allow_hover(false)));
    });
    let painter = ui.painter_at(*response.transform.frame());
    let write = |place: [f64; 2], offset: [f32; 2], anchor, text: String, color: usize| {
        let at = response.transform.position_from_point(&place.into()) + offset.into();
        painter.text(at, anchor, text, FontId::proportional(13.0), line_color(color));
    };
    for (index, line) in graph.lines.iter().enumerate() {
        // A symbol sits a little low in its line of text.
        let symbol = |place| write(place, [0.0, -1.5], Align2::CENTER_CENTER, line.symbol.into(), line.color);
        graph.symbol_places(index).into_iter().for_each(symbol);
    }
    for (index, mark) in graph.marks.iter().enumerate() {
        write(graph.sign_place(index), [4.0, 0.0], Align2::LEFT_CENTER, mark.sign(), mark.color);
    }
    response.response.accessible_name(format!("{} plot", graph.title));
}

/// The energy error at a glance: its latest value, over a small plot without axes.
pub fn energy_error_strip(ui: &mut Ui, shown: &Shown) {
    let latest = |run: &crate::timeline::RunStatus| run.energy_error_at(shown.status.clock);
    let mut errors = Vec::from_iter(shown.status.runs.iter().filter_map(latest));
    // Of a sweep's runs there is room for the worst alone.
    if errors.len() > 2 {
        errors = Vec::from_iter(errors.into_iter().max_by(|a, b| a.abs().total_cmp(&b.abs())));
    }
    let errors = Vec::from_iter(errors.into_iter().map(|error| significant(error, 2)));
    let tip = "The change in total energy as a fraction of it. Exact steps would keep it at zero; past 0.01 the run is suspect.";
    ui.add_space(2.0);
    let name = |ui: &mut Ui| drop(ui.label("Energy error").on_hover_text(tip));
    egui::Sides::new().show(ui, name, |ui| ui.label(RichText::new(errors.join(" and ")).color(theme::ACCENT)));
    let figure =
        egui_plot::Plot::new("energy error strip").height(64.0).show_axes(false).show_grid(false).include_y(0.0);
    let figure = figure
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .show_x(false)
        .show_y(false);
    let response = figure.set_margin_fraction(egui::vec2(0.01, 0.15)).show(ui, |figure| {
        figure.hline(egui_plot::HLine::new("", 0.0).color(theme::RULE));
        for (chart, color) in shown.charts(Plot::EnergyError).into_iter().zip(theme::LINES) {
            chart.curves.into_iter().for_each(|curve| figure.line(Line::new("", curve.points).color(color).width(1.5)));
        }
    });
    response.response.accessible_name("Live energy error").on_hover_text(tip);
}

#[test]
fn every_tick_is_labelled_with_its_own_value() {
    for step_size in [1e-7, 0.2, 0.5, 5.0, 200.0] {
        for value in (-12..=120).map(|count| f64::from(count) * step_size) {
            let label: f64 = tick_text(value, step_size).parse().unwrap();
            assert!((label - value).abs() < 1e-6 * step_size, "{value} is labelled {label}");
        }
    }
}
