//! The side panel: three controls, and the rest one click away.

use egui::{Panel, ScrollArea, Ui};

use super::capture::CaptureForm;
use super::compare::ComparisonForm;
use super::designer::Designer;
use super::lesson::LessonPanel;
use super::tools::{self, Tool, Tools};
use super::workspace::{Section, Workspace};
use super::{atoms, camera, controls, look, measure, overview, photograph, physics, timeline};
use crate::app::action::{Action, Actions, Instrument};
use crate::app::session::{Session, Shown};
use crate::app::widgets::{Offer, segments, theme};

const SECTIONS: [(Section, &str, &str); 10] = [
    (Section::Physics, "Physics", "The time step, the integrator and the solver."),
    (Section::Look, "Look", "The kind of picture, its colours and exposure, and which populations show."),
    (Section::Camera, "Camera", "What it follows, and where it looks from."),
    (Section::Capture, "Capture", "Save stills, films, snapshots and the scene."),
    (Section::Design, "Design", "Set up a collision of your own."),
    (Section::Compare, "Compare", "Run this scene twice or more, side by side, with one thing changed."),
    (Section::Trace, "Trace", "Select stars, and rewind to see where they came from."),
    (Section::Throw, "Throw", "Drag another galaxy or a point mass into the run."),
    (Section::Measure, "Measure", "A ruler, a protractor, and the numbers of a body or a region."),
    (Section::Match, "Match", "Set the run against a photograph of the sky."),
];

/// In a shorter window the rates scroll with the rest.
const ROOM_FOR_FOOTER: f32 = 420.0;

#[derive(Default)]
pub struct SidePanel {
    pub lesson: LessonPanel,
    pub designer: Designer,
    pub comparison: ComparisonForm,
    pub tools: Tools,
    capture: CaptureForm,
}

impl SidePanel {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        session: &Session,
        shown: &Shown,
        actions: &mut Actions,
    ) {
        if let Some(lesson) = shown.scene.lesson.as_ref().filter(|_| !self.lesson.is_set_aside) {
            return self.lesson.show(ui, workspace, lesson, session, shown, actions);
        }
        let has_footer = ui.available_height() > ROOM_FOR_FOOTER;
        if has_footer {
            Panel::bottom("rates").frame(theme::padding()).show(ui, |ui| overview::rates(ui, session, shown));
        }
        ScrollArea::vertical().id_salt(workspace.section.map(|section| section as u8)).auto_shrink(false).show(
            ui,
            |ui| {
                theme::padding().show(ui, |ui| {
                    if shown.scene.lesson.is_some() && ui.link("‹ Back to the lesson").clicked() {
                        (self.lesson.is_set_aside, workspace.section, workspace.instrument) = (false, None, None);
                    }
                    if shown.stepping().is_some() && shown.has_atoms() {
                        atoms::first_controls(ui, shown, actions);
                        controls::bodies(ui, session, shown, actions);
                        atoms::reading(ui, shown);
                        ui.separator();
                    } else if shown.stepping().is_some() {
                        controls::bodies(ui, session, shown, actions);
                        controls::softening(ui, shown, actions);
                        controls::tile_size(ui, session, shown, actions);
                        ui.separator();
                    }
                    timeline::undo(ui, session, shown, actions);
                    section_buttons(ui, workspace, shown, actions);
                    ui.separator();
                    self.open_section(ui, workspace, session, shown, actions);
                    if !has_footer {
                        ui.separator();
                        overview::rates(ui, session, shown);
                    }
                });
            },
        );
    }

    /// The tool that has the left button, if any does.
    pub fn tool(&self, workspace: &Workspace, shown: &Shown) -> Option<Tool> {
        match workspace.section {
            Some(Section::Trace) => Some(Tool::Trace),
            Some(Section::Throw) if shown.stepping().is_some() => Some(Tool::Throw),
            _ => workspace.instrument.map(Tool::Measure).or(self.lesson.is_tracing.then_some(Tool::Trace)),
        }
    }

    fn open_section(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        session: &Session,
        shown: &Shown,
        actions: &mut Actions,
    ) {
        match workspace.section {
            None => overview::show(ui, &mut workspace.dialog, shown, actions),
            Some(Section::Physics | Section::Compare | Section::Throw) if shown.stepping().is_none() => {
                ui.label("This is a playback of saved snapshots. Open one of them as a file to simulate on from it.");
            }
            Some(Section::Physics) if shown.has_atoms() => atoms::physics(ui, shown, actions),
            Some(Section::Physics) => physics::show(ui, workspace, shown, actions),
            Some(Section::Look) => look::show(ui, shown, actions),
            Some(Section::Camera) => camera::show(ui, shown, actions),
            Some(Section::Capture) => self.capture.show(ui, &mut workspace.dialog, session, shown, actions),
            Some(Section::Design) => self.designer.show(ui, workspace, session, shown, actions),
            Some(Section::Compare) => self.comparison.show(ui, workspace, shown, actions),
            Some(Section::Measure) => measure::show(ui, workspace, session, shown, actions),
            Some(Section::Match) => photograph::show(ui, workspace, session, shown, actions),
            Some(Section::Trace) => tools::trace(ui, shown, actions),
            Some(Section::Throw) => self.tools.throw(ui, shown),
        }
    }
}

fn section_buttons(ui: &mut Ui, workspace: &mut Workspace, shown: &Shown, actions: &mut Actions) {
    let is_of_gravity = |section| matches!(section, Section::Design | Section::Throw | Section::Match);
    workspace.section.take_if(|section| shown.has_atoms() && is_of_gravity(*section));
    let lit = workspace.section;
    let offered =
        Vec::from_iter(SECTIONS.into_iter().filter(|(section, ..)| !(shown.has_atoms() && is_of_gravity(*section))));
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        for row in offered.chunks(offered.len().div_ceil(2)) {
            let offers = row.iter().map(|&(section, name, tip)| Offer::new(section, name, tip));
            let Some(clicked) = segments(ui, lit.as_ref(), offers) else { continue };
            workspace.section = Some(clicked).filter(|_| lit != Some(clicked));
            workspace.instrument = (workspace.section == Some(Section::Measure)).then_some(Instrument::Ruler);
            // The sketch hides the run, and stars are hard to catch on the move.
            if matches!(workspace.section, Some(Section::Design | Section::Trace | Section::Measure)) {
                actions.push(Action::Play(false));
            }
        }
    });
}
