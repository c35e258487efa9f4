//! Plots of the run. In a comparison the second run's lines are laid over the first's.

use egui::{Color32, RichText, Ui};
use egui_plot::{AxisHints, GridMark, Legend, Line, LineStyle, VLine};

use super::workspace::Workspace;
use crate::analysis::Chart;
use crate::app::action::{Action, Actions, Export};
use crate::app::session::Shown;
use crate::app::widgets::{button, checkbox, icon_button, note, theme};
use crate::render::{round_down, tick_text, ticks_within};
use crate::settings::Plot;
use crate::units::significant;

/// Errors below the precision of a double are all alike.
const SMALLEST_ERROR: f64 = 1e-16;
/// In points, beyond the plot's own margin.
const LEGEND_WIDTH: f64 = 100.0;
/// A label nearer than this to the right edge would be cut off.
const WIDEST_TICK: f64 = 28.0;

/// Marks at one, two or five times a power of ten, at least `spacing` of the finest grid lines apart.
fn round_marks(input: egui_plot::GridInput, spacing: f64) -> Vec<GridMark> {
    // Round numbers are at most 2.5 times apart.
    let step_size = round_down(2.5 * spacing * input.base_step_size);
    ticks_within(input.bounds.into(), step_size).map(|value| GridMark { value, step_size }).collect()
}

pub fn dock(ui: &mut Ui, workspace: &mut Workspace, plot: Plot, shown: &Shown, actions: &mut Actions) {
    workspace.watched.rotation_curve = plot == Plot::RotationCurve;
    let (charts, x_factor) = shown.readable_charts(plot);
    let is_empty = charts.iter().all(Chart::is_empty);
    let log_id = egui::Id::unique(("logarithmic error", shown.opening_number));
    // Two integrators may differ by many powers of ten.
    let mut is_logarithmic = ui.data(|data| data.get_temp(log_id)).unwrap_or(charts.len() > 1);
    ui.horizontal(|ui| {
        let title = |plot| Chart::history(plot, &[]).title;
        let list = egui::ComboBox::from_id_salt("plot").selected_text(title(plot)).width(150.0).show_ui(ui, |ui| {
            let has_gas = crate::gas::has_gas(&shown.first().bodies);
            for &plot in Plot::ALL.iter().filter(|plot| has_gas || !plot.is_of_gas()) {
                ui.selectable_value(&mut workspace.plot, Some(plot), title(plot)).on_hover_text(plot.description());
            }
        });
        list.response.accessible_name("Plot").on_hover_text(plot.description());
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            if icon_button(ui, "×", "Close the plot").clicked() {
                workspace.plot = None;
            }
            if ui
                .add_enabled_ui(!is_empty, |ui| {
                    button(ui, "CSV", "Saves this plot's numbers, in the units on its axes.")
                })
                .inner
            {
                actions.push(Action::Save(Export::Plot(plot)));
            }
            let tip = "Shows the size of the error on a logarithmic scale.";
            if let Some(on) = (plot == Plot::EnergyError).then(|| checkbox(ui, "log", tip, is_logarithmic)).flatten() {
                is_logarithmic = on;
                ui.data_mut(|data| data.insert_temp(log_id, on));
            }
            let key = match &shown.labels {
                Some([solid, dashed]) if charts.iter().any(|chart| chart.curves.len() > 1) => {
                    format!("Solid: {solid}. Dashed: {dashed}.")
                }
                _ => plot.description().to_owned(),
            };
            let key = ui.painter().layout_no_wrap(key, egui::FontId::proportional(12.0), theme::QUIET);
            if key.size().x < ui.available_width() {
                ui.label(key);
            }
        });
    });
    if is_empty {
        ui.centered_and_justified(|ui| note(ui, why_empty(plot, shown)));
    } else {
        draw(ui, plot, &charts, x_factor, shown, is_logarithmic && plot == Plot::EnergyError);
    }
}

fn why_empty(plot: Plot, shown: &Shown) -> &'static str {
    match plot {
        Plot::Separation if shown.first().bodies.galaxies().len() < 2 => {
            "A separation needs two named galaxies, and this scene has fewer."
        }
        _ if shown.stepping().is_none() => {
            "A playback sums no forces. It has the separation, the radii and the rotation curve."
        }
        _ => "Nothing has been measured yet.",
    }
}

/// `x_factor` takes a time to the horizontal axis.
fn draw(ui: &mut Ui, plot: Plot, charts: &[Chart], x_factor: f64, shown: &Shown, is_logarithmic: bool) {
    let points = || charts.iter().flat_map(|chart| &chart.curves).flat_map(|curve| &curve.points);
    let (status, is_history) = (&shown.status, plot != Plot::RotationCurve);
    let (first, end) =
        if is_history { (x_factor * status.start, Some(x_factor * status.horizon)) } else { (0.0, None) };
    let (x_label, y_label) = (charts[0].x.name.clone(), charts[0].y.name.clone());
    let value_at = move |height: f64| if is_logarithmic { 10f64.powf(height) } else { height };
    let width = f64::from(ui.available_width());
    let x_axis = AxisHints::new_x().label(RichText::new(x_label).small()).label_spacing(30.0..=40.0).formatter(
        move |mark, range| {
            let points_left = width * (range.end() - mark.value) / (range.end() - range.start());
            if points_left < WIDEST_TICK { String::new() } else { tick_text(mark.value, mark.step_size) }
        },
    );
    // A low plot has room for the unit alone, and its title names the quantity.
    let unit = y_label.split_once(" (").and_then(|(_, unit)| unit.strip_suffix(')')).map(str::to_owned);
    let y_label = unit.filter(|_| ui.available_height() < 6.5 * y_label.chars().count() as f32).unwrap_or(y_label);
    let y_label = RichText::new(if is_logarithmic { "size of the error".into() } else { y_label }).small();
    let y_axis =
        AxisHints::new_y().label(y_label).min_thickness(48.0).label_spacing(12.0..=16.0).formatter(move |mark, _| {
            match is_logarithmic {
                true if mark.value.fract() == 0.0 => significant(value_at(mark.value), 1),
                true => String::new(),
                false => tick_text(mark.value, mark.step_size),
            }
        });
    let mut figure = egui_plot::Plot::new((plot.name(), is_logarithmic, shown.opening_number))
        .custom_x_axes(vec![x_axis])
        .custom_y_axes(vec![y_axis])
        .label_formatter(move |hover| match hover {
            egui_plot::HoverPosition::NearDataPoint { plot_name, position, .. } => {
                Some(format!("{plot_name}\n{} at {}", significant(value_at(position.y), 4), significant(position.x, 4)))
            }
            egui_plot::HoverPosition::Elsewhere { .. } => None,
        })
        .x_grid_spacer(|input| round_marks(input, 7.0))
        .y_grid_spacer(|input| round_marks(input, 2.5))
        .grid_color(theme::RULE)
        .allow_scroll(false)
        .include_x(first)
        .include_x(end.unwrap_or(0.0));
    if matches!(
        plot,
        Plot::Separation
            | Plot::LagrangianRadii
            | Plot::RotationCurve
            | Plot::VirialRatio
            | Plot::StarFormationRate
            | Plot::GasMass
    ) {
        figure = figure.include_y(0.0);
    }
    if plot == Plot::EnergyError && points().all(|point| point[1] == 0.0) {
        // Until there is an error, the axis shows the range to expect.
        let [low, high] = if is_logarithmic { [-8.0, -2.0] } else { [-1e-4, 1e-4] };
        figure = figure.include_y(low).include_y(high);
    }
    if charts.iter().map(|chart| chart.curves.len()).sum::<usize>() > 1 {
        figure = figure.legend(Legend::default().text_style(egui::TextStyle::Small).follow_insertion_order(true));
        // The lines end short of the legend, since their last part is often the answer.
        let last = points().map(|point| point[0]).chain(end).fold(first, f64::max);
        let share = (LEGEND_WIDTH / width).min(0.3);
        figure = figure.include_x(first + (last - first) / (1.0 - share));
    }
    let response = figure.show(ui, |figure| {
        for (run, chart) in charts.iter().enumerate() {
            let label = shown.labels.as_ref().map(|labels| &labels[run]);
            for (index, curve) in chart.curves.iter().enumerate() {
                let placed = |&[x, y]: &[f64; 2]| match is_logarithmic {
                    true => (y != 0.0).then(|| [x, y.abs().max(SMALLEST_ERROR).log10()]),
                    false => Some([x, y]),
                };
                let (name, color, is_dashed) = match label {
                    Some(label) if chart.curves.len() == 1 => (label.clone(), theme::PAIR[run], false),
                    _ => (curve.name.clone(), line_color(charts, &curve.name, index), run > 0),
                };
                let line =
                    Line::new(name, curve.points.iter().filter_map(placed).collect::<Vec<_>>()).color(color).width(1.8);
                figure.line(line.style(if is_dashed { LineStyle::dashed_dense() } else { LineStyle::Solid }));
            }
        }
        if is_history {
            figure.vline(VLine::new("", status.clock * x_factor).color(theme::QUIET).width(1.0));
        }
    });
    response.response.accessible_name(format!("{} plot", charts[0].title));
}

/// A quantity has one colour in both runs, even if one run lacks some of the other's lines.
fn line_color(charts: &[Chart], name: &str, index: usize) -> Color32 {
    let in_first = charts[0].curves.iter().position(|curve| curve.name == name);
    // In a comparison, the first two colours mean the two runs.
    let colors = &theme::LINES[if charts.len() > 1 { theme::PAIR.len() } else { 0 }..];
    colors[in_first.unwrap_or(charts[0].curves.len() + index) % colors.len()]
}

/// The energy error at a glance: its latest value, over a small plot without axes.
pub fn energy_error_strip(ui: &mut Ui, shown: &Shown) {
    let latest = |run: &crate::timeline::RunStatus| run.energy_error_at(shown.status.clock);
    let errors: Vec<_> = shown.status.runs.iter().filter_map(latest).map(|error| significant(error, 2)).collect();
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
        for (chart, color) in shown.charts(Plot::EnergyError).into_iter().zip(theme::PAIR) {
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
