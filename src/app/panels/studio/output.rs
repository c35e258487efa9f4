//! The film's shape, length and sound, and rendering it.

use egui::Ui;

use super::text::file_row;
use super::{edit, go_to};
use crate::app::IS_PAGE;
use crate::app::action::{Action, Actions, Export, FilmAction, FilmFormat, FilmOrder, Prop};
use crate::app::notices::Notice;
use crate::app::panels::controls;
use crate::app::panels::file_dialog::FileDialog;
use crate::app::session::{FilmJob, Session, Shown};
use crate::app::widgets::{Number, Offer, button, dropdown, heading, main_button, note, segments};
use crate::capture::Output;
use crate::settings::{FilmSettings, LARGEST_SIDE, LONGEST_FILM, Projection};
use crate::simulation::{most_bodies, sensible_bodies};
use crate::units::{grouped, significant};

/// The size, the dots an inch of a print, and the lens if it is a sphere.
type Shape = ([u32; 2], Option<f64>, Option<Projection>);

const PRESETS: [(&str, Shape, &str); 8] = [
    ("16:9", ([1920, 1080], None, None), "1920 × 1080, for a screen."),
    ("4K", ([3840, 2160], None, None), "3840 × 2160, for a large screen."),
    ("Vertical", ([1080, 1920], None, None), "1080 × 1920, for a phone."),
    ("Square", ([1080, 1080], None, None), "1080 × 1080."),
    ("Poster", ([4961, 7016], Some(300.0), None), "The frame at the playhead, on A2 paper at 300 dots an inch."),
    ("Dome", ([4096, 4096], None, Some(Projection::Fisheye)), "A dome master of 4096 pixels, as numbered frames."),
    ("8K dome", ([8192, 8192], None, Some(Projection::Fisheye)), "A dome master of 8192 pixels, as numbered frames."),
    ("360°", ([4096, 2048], None, Some(Projection::Equirectangular)), "The whole sky, for a headset or a 360° player."),
];

const FORMATS: [(FilmFormat, &str, &str); 5] = [
    (FilmFormat::Mp4, "MP4", "H.264, which plays everywhere."),
    (FilmFormat::Gif, "GIF", "A loop of at most 640 pixels."),
    (FilmFormat::ProRes, "ProRes", "For another editor. It needs ffmpeg."),
    (FilmFormat::Frames, "numbered PNGs", "Lossless frames in a folder, as a planetarium wants them."),
    (FilmFormat::Still, "this frame, as a PNG", "The frame at the playhead alone."),
];

pub struct OutputForm {
    order: FilmOrder,
}

impl Default for OutputForm {
    fn default() -> Self {
        Self { order: FilmOrder::new(FilmFormat::Mp4) }
    }
}

impl OutputForm {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        dialog: &mut FileDialog,
        session: &Session,
        shown: &Shown,
        actions: &mut Actions,
    ) {
        self.presets(ui, shown, actions);
        edit(shown, actions, |film, actions| {
            self.size(ui, shown, film);
            let length =
                Number::new("Length", "Keyframes and captions move in proportion.", film.length(), 1.0..=120.0);
            let share = shown.studio.as_ref().map_or(0.0, |studio| studio.second / film.length());
            actions.extend(length.allowing(0.1..=LONGEST_FILM).suffix(" s").show(ui).map(|seconds| {
                film.stretch_to(seconds)
                    .map_or_else(|error| Action::Notify(Notice::error(error)), |()| go_to(share * seconds))
            }));
            let fps = Number::new("Frames/s", "Frames in each second of film.", film.fps, 10.0..=60.0);
            fps.allowing(1.0..=240.0).edit(ui, &mut film.fps);
            let names =
                ["Sound", "Laid under an MP4 or ProRes film by ffmpeg, and faded at its end. It is not heard here."];
            if !IS_PAGE && file_row(ui, dialog, Prop::Sound, names, film.sound.as_deref()) {
                film.sound = None;
            }
        });
        heading(ui, "Render");
        let order = self.order(ui, session, shown);
        ui.horizontal_wrapped(|ui| {
            let tip = "Runs the scene again from its start, off screen, with all that you did to it.";
            actions.extend(
                (!IS_PAGE && main_button(ui, "Render the film", tip)).then_some(Action::Save(Export::Film(order))),
            );
            let tip = "Writes the film's scene, and gives the command that renders it on another machine.";
            let elsewhere = FilmOrder { is_elsewhere: true, ..order };
            actions.extend(button(ui, "Render elsewhere", tip).then_some(Action::Save(Export::Film(elsewhere))));
        });
        session
            .films
            .iter()
            .rev()
            .enumerate()
            .for_each(|(age, job)| ui.push_id(age, |ui| ordered(ui, job, session, actions)).inner);
        if shown.stepping().is_some() {
            heading(ui, "Preview");
            controls::bodies(ui, session, shown, actions);
        }
    }

    fn presets(&mut self, ui: &mut Ui, shown: &Shown, actions: &mut Actions) {
        let (camera, film) = (&shown.scene.camera, &shown.scene.film);
        let size = [0, 1].map(|axis| shown.film_size()[axis] / camera.stereo.grid()[axis]);
        let now = (size, film.dpi, Some(camera.projection).filter(|it| it.is_spherical()));
        for row in PRESETS.chunks(4) {
            let offers = row.iter().map(|&(name, shape, tip)| Offer::new(shape, name, tip));
            let Some((size, dpi, sphere)) = segments(ui, Some(&now), offers) else { continue };
            actions.push(Action::Film(FilmAction::Shape(size, dpi, sphere)));
            self.order.format = match sphere {
                _ if dpi.is_some() => FilmFormat::Still,
                Some(Projection::Fisheye) => FilmFormat::Frames,
                _ => FilmFormat::Mp4,
            };
        }
    }

    fn size(&self, ui: &mut Ui, shown: &Shown, film: &mut FilmSettings) {
        let (before, mut size) = (shown.film_size(), shown.film_size());
        for (name, side) in ["Pixels across", "Pixels down"].into_iter().zip(&mut size) {
            let number = Number::new(name, "A video needs even numbers.", (*side).into(), 16.0..=LARGEST_SIDE.into());
            *side = number.count().logarithmic().show(ui).map_or(*side, |pixels| (pixels as u32).next_multiple_of(2));
        }
        film.size = Some(size).filter(|size| *size != before).or(film.size);
        if let Some(dpi) = &mut film.dpi {
            Number::new("Dots an inch", "How finely it is printed.", *dpi, 72.0..=600.0)
                .allowing(1.0..=10_000.0)
                .count()
                .edit(ui, dpi);
            let [across, down] = size.map(|side| significant(2.54 * f64::from(side) / *dpi, 3));
            note(ui, format!("It prints at {across} × {down} cm."));
        }
    }

    fn order(&mut self, ui: &mut Ui, session: &Session, shown: &Shown) -> FilmOrder {
        let order = &mut self.order;
        // A page has no folders to put frames in.
        let formats = FORMATS.into_iter().filter(|(format, ..)| !(IS_PAGE && *format == FilmFormat::Frames));
        let formats = formats.map(|(format, name, tip)| Offer::new(format, name, tip));
        order.format = dropdown(ui, "Format", "The kind of file.", &order.format, formats).unwrap_or(order.format);
        if IS_PAGE && order.format == FilmFormat::Frames {
            order.format = FilmFormat::Mp4;
        }
        if order.format == FilmFormat::Mp4 {
            let quality = order.quality.unwrap_or(Output::new("").quality).into();
            let quality = Number::new("Quality", "Higher makes a larger file.", quality, 1.0..=100.0).count();
            order.quality = quality.show(ui).map(|quality| quality as u32).or(order.quality);
        }
        let Some(range) = &shown.body_range else { return *order };
        let (fewest, previewed) = (*range.start(), shown.body_count);
        let most = if IS_PAGE { *range.end() } else { most_bodies(&session.gpu).min(*range.end()) }.max(fewest);
        // The scene's own count, where the window has fitted a smaller one to this machine.
        let count = order.bodies.unwrap_or(shown.original.unfitted().body_count().max(previewed)).clamp(fewest, most);
        let slider = fewest.max(previewed / 10).min(count) as f64
            ..=most.min((4 * sensible_bodies(&session.gpu)).max(count)) as f64;
        let number = Number::new("Final bodies", "How many the film is rendered with.", count as f64, slider);
        order.bodies = number
            .allowing(fewest as f64..=most as f64)
            .count()
            .logarithmic()
            .show(ui)
            .map(|it| it as usize)
            .or(order.bodies);
        if count != previewed {
            note(
                ui,
                format!(
                    "The preview has {}. The film is simulated afresh, so its details will differ.",
                    grouped(previewed as u64)
                ),
            );
        }
        FilmOrder { bodies: Some(count).filter(|&count| count != previewed), ..*order }
    }
}

/// A film that was ordered: its command line, and the way on if it was stopped.
fn ordered(ui: &mut Ui, job: &FilmJob, session: &Session, actions: &mut Actions) {
    let folder = job.output.path.parent().filter(|_| !IS_PAGE).map(|folder| format!(" in {}", folder.display()));
    note(ui, format!("Its scene is{}. On any machine, this renders it:", folder.unwrap_or(" downloaded".into())));
    ui.add(egui::Label::new(egui::RichText::new(&job.command).monospace()).wrap().selectable(true));
    ui.horizontal_wrapped(|ui| {
        if button(ui, "Copy the command", "Add --frames 0..300 and so on to share it among the jobs of a cluster.") {
            ui.ctx().copy_text(job.command.clone());
        }
        if job.is_unfinished()
            && !session.is_making(job)
            && main_button(ui, "Resume", "Keeps its frames, and makes the rest.")
        {
            actions.push(Action::Film(FilmAction::Resume(job.output.path.clone())));
        }
    });
}
