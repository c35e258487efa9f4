//! The browser's dialog. The page reads what is chosen, and opens it as it does a dropped file.

use egui::Context;

use super::Purpose;
use crate::app::action::Actions;

#[derive(Default)]
pub struct FileDialog {}

impl FileDialog {
    pub fn ask(&mut self, _: &Context, purpose: Purpose) {
        crate::page::choose_files(match purpose {
            Purpose::Open | Purpose::Photograph | Purpose::Film(_) => "open",
            Purpose::Parameters => "parameters",
            Purpose::OpenSeries | Purpose::CaptureFolder => "folder",
        });
    }

    pub fn is_open(&self) -> bool {
        false
    }

    pub fn show(&mut self, _: &Context, _: &mut Actions) {}
}
