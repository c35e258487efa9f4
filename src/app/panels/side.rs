//! The side panel: three controls, and the rest one click away.

use egui::{Frame, Margin, Panel, ScrollArea, Ui};

use super::{Panels, camera, controls, look, overview};
use crate::app::action::{Action, Actions};
use crate::app::session::{Session, Shown};
use crate::app::widgets::{Offer, segments};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Section {
    Physics,
    Look,
    Camera,
    Capture,
    Design,
    Compare,
    Trace,
    Throw,
}

const SECTIONS: [(Section, &str, &str); 8] = [
    (Section::Physics, "Physics", "The time step, the integrator and the solver."),
    (Section::Look, "Look", "The kind of picture, its colours and exposure, and which populations show."),
    (Section::Camera, "Camera", "What it follows, and where it looks from."),
    (Section::Capture, "Capture", "Save stills, films, snapshots and the scene."),
    (Section::Design, "Design", "Set up a collision of your own."),
    (Section::Compare, "Compare", "Run this scene twice, side by side, with one thing changed."),
    (Section::Trace, "Trace", "Select stars, and rewind to see where they came from."),
    (Section::Throw, "Throw", "Drag another galaxy or a point mass into the run."),
];

/// In a shorter window the rates scroll with the rest.
const ROOM_FOR_FOOTER: f32 = 420.0;

pub fn padding() -> Frame {
    Frame::new().inner_margin(Margin::symmetric(14, 10))
}

impl Panels {
    pub(super) fn side_panel(&mut self, ui: &mut Ui, session: &Session, shown: &Shown, actions: &mut Actions) {
        if let Some(lesson) = shown.scene.lesson.as_ref().filter(|_| !self.lesson.is_set_aside) {
            return self.lesson_panel(ui, lesson, session, shown, actions);
        }
        let has_footer = ui.available_height() > ROOM_FOR_FOOTER;
        if has_footer {
            Panel::bottom("rates").frame(padding()).show(ui, |ui| overview::rates(ui, session, shown));
        }
        ScrollArea::vertical().id_salt(self.section.map(|section| section as u8)).auto_shrink(false).show(ui, |ui| {
            padding().show(ui, |ui| {
                if shown.scene.lesson.is_some() && ui.link("‹ Back to the lesson").clicked() {
                    (self.lesson.is_set_aside, self.section) = (false, None);
                }
                if shown.physics().is_some() {
                    controls::bodies(ui, session, shown, actions);
                    controls::softening(ui, shown, actions);
                    controls::tile_size(ui, session, shown, actions);
                    ui.separator();
                }
                self.section_buttons(ui, actions);
                ui.separator();
                self.open_section(ui, session, shown, actions);
                if !has_footer {
                    ui.separator();
                    overview::rates(ui, session, shown);
                }
            });
        });
    }

    fn section_buttons(&mut self, ui: &mut Ui, actions: &mut Actions) {
        let lit = self.section;
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 3.0;
            for row in SECTIONS.chunks(4) {
                let offers = row.iter().map(|&(section, name, tip)| Offer::new(section, name, tip));
                let Some(clicked) = segments(ui, lit.as_ref(), offers) else { continue };
                self.section = Some(clicked).filter(|_| lit != Some(clicked));
                // The sketch hides the run, and stars are hard to catch on the move.
                if matches!(self.section, Some(Section::Design | Section::Trace)) {
                    actions.push(Action::Play(false));
                }
            }
        });
    }

    fn open_section(&mut self, ui: &mut Ui, session: &Session, shown: &Shown, actions: &mut Actions) {
        match self.section {
            None => self.overview(ui, shown, actions),
            Some(Section::Physics | Section::Compare | Section::Throw) if shown.physics().is_none() => {
                ui.label("This is a playback of saved snapshots. Open one of them as a file to simulate on from it.");
            }
            Some(Section::Physics) => self.physics(ui, shown, actions),
            Some(Section::Look) => look::show(ui, shown, actions),
            Some(Section::Camera) => camera::show(ui, shown, actions),
            Some(Section::Capture) => self.capture(ui, session, shown, actions),
            Some(Section::Design) => self.designer.show(ui, shown, actions),
            Some(Section::Compare) => self.comparison.show(ui, shown, actions),
            Some(Section::Trace) => super::tools::trace(ui, shown, actions),
            Some(Section::Throw) => self.tools.throw(ui, shown),
        }
    }
}
