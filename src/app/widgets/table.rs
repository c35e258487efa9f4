//! Rows of text in columns.

use egui::text::LayoutJob;
use egui::{Align, FontId, Layout, Ui, vec2};

use super::theme;

const GAP: f32 = 10.0;

/// It fills the width. Where that is too little, the widest columns wrap.
pub fn table(ui: &mut Ui, rows: Vec<Vec<LayoutJob>>) {
    theme::well().show(ui, |ui| {
        ui.spacing_mut().item_spacing = vec2(GAP, 3.0);
        let columns = rows.iter().map(Vec::len).max().unwrap_or(1);
        let need = |column: usize| {
            let cells = rows.iter().filter_map(|row| row.get(column));
            cells.map(|cell| ui.painter().layout_job(cell.clone()).size().x + 1.0).fold(1.0, f32::max)
        };
        let (mut widths, room) =
            (Vec::from_iter((0..columns).map(need)), ui.available_width() - GAP * columns.saturating_sub(1) as f32);
        let mut order = Vec::from_iter(0..columns);
        order.sort_by(|&a, &b| widths[a].total_cmp(&widths[b]));
        let mut left = room.max(0.0);
        for (done, column) in order.into_iter().enumerate() {
            widths[column] = widths[column].min(left / (columns - done) as f32);
            left -= widths[column];
        }
        for row in rows {
            ui.horizontal_top(|ui| {
                for (cell, width) in row.into_iter().zip(&widths) {
                    let size = vec2((width + left / columns as f32).floor(), 0.0);
                    ui.allocate_ui_with_layout(size, Layout::top_down(Align::Min), |ui| {
                        ui.set_width(size.x);
                        ui.add(egui::Label::new(cell).wrap());
                    });
                }
            });
        }
    });
}

/// The first row holds the headings, or else the first column does.
pub fn text_table<Row: AsRef<[String]>>(ui: &mut Ui, rows: &[Row], has_headings: bool) {
    let row = |(index, row): (usize, &Row)| {
        let cell = |(column, text): (usize, &String)| {
            let is_heading = if has_headings { index == 0 } else { column == 0 };
            LayoutJob::simple_singleline(
                text.clone(),
                FontId::proportional(13.5),
                if is_heading { theme::QUIET } else { theme::TEXT },
            )
        };
        row.as_ref().iter().enumerate().map(cell).collect()
    };
    table(ui, rows.iter().enumerate().map(row).collect());
}
