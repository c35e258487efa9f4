//! Colours, fonts and spacing: a dark, quiet frame that leaves the attention to the picture.

use std::sync::Arc;

use egui::{Color32, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, Margin, Stroke, TextStyle, vec2};

pub const PANEL: Color32 = Color32::from_rgb(19, 22, 29);
/// Cards and menus, which float over a panel or the picture.
pub const RAISED: Color32 = Color32::from_rgb(28, 32, 42);
/// Text fields, plots and code.
pub const SUNKEN: Color32 = Color32::from_rgb(11, 13, 18);
pub const RULE: Color32 = Color32::from_rgb(46, 52, 66);
pub const TEXT: Color32 = Color32::from_rgb(218, 223, 233);
pub const QUIET: Color32 = Color32::from_rgb(150, 159, 177);
pub const ACCENT: Color32 = Color32::from_rgb(122, 178, 255);
pub const ACCENT_FILL: Color32 = Color32::from_rgb(44, 88, 154);
pub const WARM: Color32 = Color32::from_rgb(255, 190, 106);
pub const ALARM: Color32 = Color32::from_rgb(255, 134, 124);

/// The two galaxies of a design. Colour-blind eyes tell them apart.
pub const PAIR: [Color32; 2] = [ACCENT, WARM];

/// The lines of a plot and the runs of a comparison, after Okabe and Ito, lightened for a dark ground.
pub const LINES: [Color32; 8] = [
    ACCENT,
    WARM,
    Color32::from_rgb(84, 208, 164),
    Color32::from_rgb(226, 150, 200),
    Color32::from_rgb(240, 228, 110),
    Color32::from_rgb(232, 232, 240),
    Color32::from_rgb(244, 104, 104),
    Color32::from_rgb(172, 140, 255),
];

pub fn line_color(index: usize) -> Color32 {
    LINES[index % LINES.len()]
}

pub fn install(context: &egui::Context) {
    context.set_fonts(fonts());
    context.set_theme(egui::Theme::Dark);
    context.all_styles_mut(|style| {
        style.text_styles = [
            (TextStyle::Small, FontId::proportional(12.0)),
            (TextStyle::Body, FontId::proportional(14.0)),
            (TextStyle::Button, FontId::proportional(14.0)),
            (TextStyle::Heading, FontId::proportional(20.0)),
            (TextStyle::Monospace, FontId::monospace(11.5)),
        ]
        .into();
        style.spacing.item_spacing = vec2(6.0, 7.0);
        style.spacing.button_padding = vec2(9.0, 3.0);
        style.spacing.interact_size = vec2(26.0, 24.0);
        style.spacing.slider_rail_height = 4.0;
        style.spacing.menu_margin = Margin::same(8);
        style.spacing.tooltip_width = 320.0;
        style.spacing.combo_height = 320.0;
        style.spacing.scroll = egui::style::ScrollStyle {
            foreground_color: true,
            dormant_handle_opacity: 0.35,
            ..egui::style::ScrollStyle::thin()
        };
        style.interaction.selectable_labels = false;
        style.visuals = visuals();
    });
    // The text size is a remembered preference, so its keys go through the session.
    context.options_mut(|options| {
        options.zoom_with_keyboard = false;
        // egui would take a finger that rests, or one slow frame, for a right click, and drop the drag.
        options.input_options.max_click_duration = f64::INFINITY;
    });
}

/// The fonts are built in, so that the window looks the same on a machine that has none. Other scripts come from the system's.
fn fonts() -> FontDefinitions {
    let faces = [("text", epaint_default_fonts::UBUNTU_LIGHT), ("code", epaint_default_fonts::HACK_REGULAR)];
    let mut fonts = FontDefinitions::empty();
    fonts.font_data = faces.map(|(name, face)| (name.to_owned(), Arc::new(FontData::from_static(face)))).into();
    fonts.families.insert(FontFamily::Proportional, ["text", "code"].map(String::from).into());
    fonts.families.insert(FontFamily::Monospace, ["code", "text"].map(String::from).into());
    fonts
}

fn visuals() -> egui::Visuals {
    let mut visuals = egui::Visuals::dark();
    visuals.panel_fill = PANEL;
    visuals.window_fill = RAISED;
    visuals.window_stroke = Stroke::new(1.0, RULE);
    visuals.extreme_bg_color = SUNKEN;
    visuals.weak_text_color = Some(QUIET);
    visuals.hyperlink_color = ACCENT;
    visuals.selection.bg_fill = ACCENT_FILL;
    visuals.selection.stroke = Stroke::new(1.0, Color32::WHITE);
    visuals.slider_trailing_fill = true;
    visuals.handle_shape = egui::style::HandleShape::Circle;
    // A blinking cursor would keep a paused window drawing.
    visuals.text_cursor.blink = false;
    let widgets = &mut visuals.widgets;
    for (widget, fill, text) in [
        (&mut widgets.noninteractive, PANEL, TEXT),
        (&mut widgets.inactive, Color32::from_rgb(39, 45, 59), TEXT),
        (&mut widgets.hovered, Color32::from_rgb(55, 64, 84), Color32::WHITE),
        (&mut widgets.open, Color32::from_rgb(55, 64, 84), Color32::WHITE),
        (&mut widgets.active, ACCENT_FILL, Color32::WHITE),
    ] {
        (widget.bg_fill, widget.weak_bg_fill) = (fill, fill);
        widget.fg_stroke.color = text;
        widget.corner_radius = CornerRadius::same(5);
        widget.expansion = 0.0;
    }
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, RULE);
    visuals
}

/// A box that stands out from a panel or from the picture.
pub fn card() -> egui::Frame {
    egui::Frame::new().fill(RAISED).stroke(Stroke::new(1.0, RULE)).corner_radius(7).inner_margin(10)
}

/// A box that lies deeper than its panel, for code or a table.
pub fn well() -> egui::Frame {
    egui::Frame::new().fill(SUNKEN).corner_radius(5).inner_margin(7)
}

/// The margin round what the side panel holds.
pub fn padding() -> egui::Frame {
    egui::Frame::new().inner_margin(egui::Margin::symmetric(14, 10))
}
