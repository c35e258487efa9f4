//! Saving a still, the bodies or the scene.

use egui::Ui;

use super::file_dialog::{FileDialog, Purpose};
use crate::app::IS_PAGE;
use crate::app::action::{Action, Actions, CaptureOptions, Export, FilmAction};
use crate::app::session::{Session, Shown};
use crate::app::widgets::{Number, Offer, button, checkbox, dropdown, main_button, note, segments, switch};
use crate::render::{Camera, LARGEST_SIDE, MOST_SUPERSAMPLING};

const SIZES: [(&str, [u32; 2]); 5] =
    [("360p", [640, 360]), ("720p", [1280, 720]), ("1080p", [1920, 1080]), ("4K", [3840, 2160]), ("8K", [7680, 4320])];
/// Across a dome or round a sphere.
const SPHERES: [(&str, u32); 4] = [("1K", 1024), ("2K", 2048), ("4K", 4096), ("8K", 8192)];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Still,
    Film,
    Data,
}

pub struct CaptureForm {
    kind: Kind,
    still: CaptureOptions,
    /// The first of the sizes that were on offer. Another lens has others.
    least_size: [u32; 2],
}

impl Default for CaptureForm {
    fn default() -> Self {
        Self { kind: Kind::Still, still: CaptureOptions::new([3840, 2160], "png"), least_size: SIZES[0].1 }
    }
}

impl CaptureForm {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        dialog: &mut FileDialog,
        session: &Session,
        shown: &Shown,
        actions: &mut Actions,
    ) {
        let sizes = sizes_for(shown);
        if std::mem::replace(&mut self.least_size, sizes[0].1) != sizes[0].1 {
            self.still.size = sizes[sizes.len() - 2].1;
        }
        let kinds = [(Kind::Still, "Still"), (Kind::Film, "Film"), (Kind::Data, "Data")];
        let kinds = kinds.map(|(kind, name)| Offer::new(kind, name, ""));
        self.kind = switch(ui, "Save", "What to save.", &self.kind, kinds).unwrap_or(self.kind);
        match self.kind {
            Kind::Still => still(ui, &mut self.still, shown, actions),
            Kind::Film => film(ui, actions),
            Kind::Data => data(ui, shown, actions),
        }
        ui.separator();
        if IS_PAGE {
            return note(ui, "Everything goes to your browser's downloads.");
        }
        note(ui, format!("Everything is saved in {}", session.capture_folder().display()));
        if button(ui, "Another folder…", "Chooses where captures go, from now on.") {
            dialog.ask(ui.ctx(), Purpose::CaptureFolder);
        }
    }
}

/// The sizes that suit the lens and the eyes.
fn sizes_for(shown: &Shown) -> Vec<(&'static str, [u32; 2])> {
    let Camera { projection, stereo, .. } = shown.camera.for_style(shown.scene.look.style);
    match projection.is_spherical() {
        true => SPHERES
            .iter()
            .filter_map(|&(name, across)| Some((name, projection.picture_size(across, stereo)?)))
            .collect(),
        false => SIZES.map(|(name, size)| (name, stereo.picture_size(size))).into(),
    }
}

fn size(ui: &mut Ui, options: &mut CaptureOptions, shown: &Shown) {
    let sizes = sizes_for(shown)
        .into_iter()
        .map(|(name, size)| Offer::new(size, name, format!("{} × {} pixels", size[0], size[1])));
    options.size = segments(ui, Some(&options.size), sizes).unwrap_or(options.size);
    for (name, side) in ["Width", "Height"].into_iter().zip(&mut options.size) {
        let number = Number::new(name, "In pixels.", (*side).into(), 16.0..=LARGEST_SIDE.into()).count().logarithmic();
        *side = number.show(ui).map_or(*side, |pixels| pixels as u32);
    }
}

fn still(ui: &mut Ui, options: &mut CaptureOptions, shown: &Shown, actions: &mut Actions) {
    size(ui, options, shown);
    let mut formats = vec![
        Offer::new(("png", false), "PNG", "It carries its scene and time, and opens in Holmberg at this moment."),
        Offer::new(("png", true), "PNG, 16 bits", "For further editing."),
        Offer::new(("exr", false), "EXR", "Linear light, before the stretch."),
    ];
    formats.extend(shown.is_map().then(|| Offer::new(("npy", false), "NumPy grid", "The map's own numbers.")));
    formats
        .extend(shown.is_map().then(|| Offer::new(("fits", false), "FITS", "The same, with units and coordinates.")));
    let format = (options.extension, options.is_deep);
    (options.extension, options.is_deep) =
        dropdown(ui, "Format", "The kind of file.", &format, formats).unwrap_or(format);
    let samples = (1..=MOST_SUPERSAMPLING.min(4)).map(|count| Offer::new(count, format!("{count}×"), ""));
    let tip = "Samples along each side of a pixel. More are smoother and slower.";
    options.supersample = switch(ui, "Supersample", tip, &options.supersample, samples).unwrap_or(options.supersample);
    let annotated = checkbox(ui, "Title, clock and scale bar", "As the film has them.", options.is_annotated);
    options.is_annotated = annotated.unwrap_or(options.is_annotated);
    ui.horizontal_wrapped(|ui| {
        actions.extend(
            main_button(ui, "Save still", "This moment, at the size above.")
                .then_some(Action::Save(Export::Still(*options))),
        );
        actions.extend(
            button(ui, "Screenshot", "The picture as it is on screen (S).").then_some(Action::Save(Export::Screenshot)),
        );
    });
}

fn film(ui: &mut Ui, actions: &mut Actions) {
    ui.label("Direct the camera, the time and the look on a timeline, add words, and render it. It has what you threw, changed and traced.");
    actions.extend(main_button(ui, "Open the film editor", "").then_some(Action::Film(FilmAction::Open(true))));
    if IS_PAGE {
        ui.label("Films are made by the desktop program. Download this scene, and there run:");
        ui.monospace("holmberg render SCENE.toml --out film.mp4");
        actions.extend(button(ui, "Download the scene", "").then_some(Action::SaveSceneCopy));
    }
}

fn data(ui: &mut Ui, shown: &Shown, actions: &mut Actions) {
    note(ui, "The bodies at this moment. HDF5 is a checkpoint too: opening it carries on the run.");
    let of_atoms = || ["hdf5"].into_iter().chain(crate::formats::ATOM_EXTENSIONS).collect();
    let formats = if shown.has_atoms() { of_atoms() } else { crate::formats::output_extensions() }
        .into_iter()
        .map(|it| Offer::new(it, it.to_uppercase(), format!("Saves a .{it} file.")));
    actions.extend(segments(ui, None, formats).map(|extension| Action::Save(Export::Snapshot(extension))));
    note(ui, "The scene, with the changes, throws, look, camera and keyframes that are on screen.");
    ui.horizontal_wrapped(|ui| {
        let file = shown.saved.file.as_ref().map(|(path, _)| path.display());
        let tip = file
            .as_ref()
            .map(|file| format!("Saves the changes into {file}, and keeps its comments and units (Ctrl S)."));
        actions.extend(
            button(ui, "Save scene", tip.as_deref().unwrap_or("Writes a scene file (Ctrl S)."))
                .then_some(Action::SaveScene),
        );
        actions.extend(
            (file.is_some() && button(ui, "Save a copy", "Writes a new scene file.")).then_some(Action::SaveSceneCopy),
        );
    });
}
