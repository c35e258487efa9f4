//! Saving a still, a film with its keyframes, the bodies or the scene.

use egui::Ui;

use super::file_dialog::{FileDialog, Purpose};
use crate::app::IS_PAGE;
use crate::app::action::{Action, Actions, CaptureOptions, Export};
use crate::app::session::{Session, Shown};
use crate::app::widgets::{
    Number, Offer, button, checkbox, dropdown, heading, icon_button, main_button, note, row, segments, switch,
    text_field,
};
use crate::capture::Output;
use crate::render::{Camera, LARGEST_SIDE, MOST_SUPERSAMPLING};
use crate::settings::FilmSettings;
use crate::units::significant;

const SIZES: [(&str, [u32; 2]); 5] =
    [("360p", [640, 360]), ("720p", [1280, 720]), ("1080p", [1920, 1080]), ("4K", [3840, 2160]), ("8K", [7680, 4320])];
/// Across a dome or round a sphere.
const SPHERES: [(&str, u32); 4] = [("1K", 1024), ("2K", 2048), ("4K", 4096), ("8K", 8192)];
/// The film time between one keyframe and the next, unless the user gives another.
const KEYFRAME_SPACING: f64 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Still,
    Film,
    Data,
}

pub struct CaptureForm {
    kind: Kind,
    still: CaptureOptions,
    film: CaptureOptions,
    /// The second of the next keyframe, if the user has given one.
    second: Option<f64>,
    /// The first of the sizes that were on offer. Another lens has others.
    least_size: [u32; 2],
}

impl Default for CaptureForm {
    fn default() -> Self {
        Self {
            kind: Kind::Still,
            still: CaptureOptions::new([3840, 2160], "png"),
            film: CaptureOptions::new([1920, 1080], "mp4"),
            second: None,
            least_size: SIZES[0].1,
        }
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
            (self.still.size, self.film.size) = (sizes[sizes.len() - 2].1, sizes[2].1);
        }
        let kinds = [(Kind::Still, "Still"), (Kind::Film, "Film"), (Kind::Data, "Data")];
        let kinds = kinds.map(|(kind, name)| Offer::new(kind, name, ""));
        self.kind = switch(ui, "Save", "What to save.", &self.kind, kinds).unwrap_or(self.kind);
        match self.kind {
            Kind::Still => still(ui, &mut self.still, shown, actions),
            Kind::Film if IS_PAGE => self.film_elsewhere(ui, shown, actions),
            Kind::Film => self.film(ui, shown, actions),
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

impl CaptureForm {
    fn film_elsewhere(&mut self, ui: &mut Ui, shown: &Shown, actions: &mut Actions) {
        ui.label("Films are made by the desktop program. Download this scene, with what you did to it, and there run:");
        ui.monospace("holmberg render SCENE.toml --out film.mp4");
        actions.extend(main_button(ui, "Download the scene", "").then_some(Action::SaveSceneCopy));
        self.end_film_form(ui, shown.scene.film.clone(), shown, actions);
    }

    fn film(&mut self, ui: &mut Ui, shown: &Shown, actions: &mut Actions) {
        let (options, mut film) = (&mut self.film, shown.scene.film.clone());
        let tip =
            "Runs the scene again from its start, off screen, with your changes, this look and the keyframes below.";
        actions.extend(main_button(ui, "Make film", tip).then_some(Action::Save(Export::Film(*options))));
        size(ui, options, shown);
        let formats = [
            Offer::new("mp4", "MP4", "H.264, which plays everywhere."),
            Offer::new("gif", "GIF", "For a short loop at a small size."),
            Offer::new("mov", "ProRes", "For an editor. It needs ffmpeg."),
        ];
        options.extension =
            switch(ui, "Format", "The kind of file.", &options.extension, formats).unwrap_or(options.extension);
        if options.extension == "mp4" {
            let quality = options.quality.unwrap_or(Output::new("").quality).into();
            let quality = Number::new("Quality", "Higher makes a larger file.", quality, 1.0..=100.0).count();
            options.quality = quality.show(ui).map(|quality| quality as u32).or(options.quality);
        }
        let length = Number::new("Length", "Keyframes and captions move in proportion.", film.length(), 1.0..=120.0);
        if let Some(Err(error)) =
            length.allowing(0.1..=86_400.0).suffix(" s").show(ui).map(|seconds| film.stretch_to(seconds))
        {
            actions.push(Action::Notify(crate::app::Notice::error(error)));
        }
        Number::new("Frames/s", "Frames in each second of film.", film.fps, 10.0..=60.0)
            .allowing(1.0..=240.0)
            .edit(ui, &mut film.fps);
        let turntable =
            Number::new("Turntable", "How far the camera circles over the whole film.", film.turntable, -360.0..=360.0);
        turntable.allowing(-1e6..=1e6).suffix("°").edit(ui, &mut film.turntable);
        let (title, tip) = (
            film.title.clone().unwrap_or_default().replace('\n', " | "),
            "Shown over the first seconds. A | starts a smaller line.",
        );
        if let Some(title) = row(ui, "Title", tip, |ui| text_field(ui, "Film title", tip, &title, "none")) {
            film.title = Some(title.split('|').map(str::trim).collect::<Vec<_>>().join("\n"))
                .filter(|title| !title.trim().is_empty());
        }
        ui.horizontal(|ui| {
            film.clock = checkbox(ui, "Clock", "Shows the simulated time.", film.clock).unwrap_or(film.clock);
            film.scale_bar =
                checkbox(ui, "Scale bar", "Shows a round length.", film.scale_bar).unwrap_or(film.scale_bar);
        });
        self.end_film_form(ui, film, shown, actions);
    }

    /// Shows the keyframes, and passes on `film` if they or the rows above have changed it.
    fn end_film_form(&mut self, ui: &mut Ui, mut film: FilmSettings, shown: &Shown, actions: &mut Actions) {
        heading(ui, "Keyframes");
        self.keyframes(ui, &mut film, shown, actions);
        actions.extend((film != shown.scene.film).then(|| Action::SetFilm(Box::new(film))));
    }

    fn keyframes(&mut self, ui: &mut Ui, film: &mut FilmSettings, shown: &Shown, actions: &mut Actions) {
        let next = film.keyframes.last().map_or(0.0, |last| last.second + KEYFRAME_SPACING);
        let second = Number::new(
            "At second",
            "Where in the film the new keyframe goes.",
            self.second.unwrap_or(next),
            0.0..=next.max(60.0),
        );
        self.second = second.allowing(0.0..=86_400.0).suffix(" s").show(ui).or(self.second);
        ui.horizontal_wrapped(|ui| {
            if button(ui, "Add keyframe", "The film passes through this moment, camera and exposure at that second.") {
                actions.push(Action::AddKeyframe(self.second.take().unwrap_or(next)));
            }
            if !film.keyframes.is_empty()
                && button(ui, "Clear all", "Removes the keyframes and captions, to direct the film afresh.")
            {
                (film.keyframes, film.captions, film.seconds) = (Vec::new(), Vec::new(), None);
            }
        });
        film.keyframes.retain(|keyframe| {
            let time = keyframe.time.map_or("camera only".into(), |time| shown.scene.unit_labels().moment(time));
            let second = significant(keyframe.second, 3);
            let row = ui.horizontal(|ui| {
                let removed = icon_button(ui, "×", &format!("Remove the keyframe at {second} s")).clicked();
                ui.label(format!("{second} s:  {time}"));
                removed
            });
            !row.inner
        });
    }
}

fn data(ui: &mut Ui, shown: &Shown, actions: &mut Actions) {
    note(ui, "The bodies at this moment. HDF5 is a checkpoint too: opening it carries on the run.");
    let formats = crate::formats::output_extensions()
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
