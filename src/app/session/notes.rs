//! Putting answers, pictures, plots and measurements into the student's notebook.

use super::refusal::Refusal;
use super::{Session, Shown};
use crate::app::action::{CaptureOptions, Instrument, NoteAction};
use crate::app::notices::Notice;
use crate::app::store::{Entry, Measurement, write_bytes};
use crate::capture::{Output, graph_as_png};
use crate::photograph::Backdrop;
use crate::scene::{Link, PanelView, Scene};
use crate::settings::{FilmSettings, Plot};
use crate::units::Dimension;

/// The longer side of a pinned picture, in pixels.
const PICTURE_SIDE: u32 = 1280;
const MOST_ENTRIES: usize = 100;

impl Session {
    pub(super) fn apply_to_notebook(&mut self, action: NoteAction) -> Result<(), Refusal> {
        self.shown()?;
        let (notebook, lesson) = (&mut self.lab.notebook, self.lab.lesson.as_ref());
        let ask = |question: &str| {
            lesson.and_then(|lesson| lesson.asks().find(|ask| ask.question == question)).ok_or(Refusal::NoScene)
        };
        match action {
            NoteAction::SetName(name) => notebook.name = name,
            NoteAction::Reply(question, _) | NoteAction::HandIn(question)
                if ask(&question)?.prediction && notebook.handed_in(&question).is_some() =>
            {
                return Err(Refusal::Because("A prediction stays as it was handed in."));
            }
            NoteAction::Reply(question, text) => notebook.reply_mut(&question).text = text,
            NoteAction::HandIn(question) => {
                let reply = notebook.reply_mut(&question);
                if ask(&question)?.accepts(&reply.text) && reply.handed_in.last() != Some(&reply.text) {
                    reply.handed_in.push(reply.text.clone());
                }
            }
            NoteAction::Annotate(index, note) => {
                notebook.entries.get_mut(index).into_iter().for_each(|entry| entry.note.clone_from(&note))
            }
            NoteAction::Remove(index) => notebook.remove(index)?,
            NoteAction::Clear => notebook.clear()?,
            NoteAction::PinPicture => return self.order_picture(false),
            NoteAction::PinPlot(plot) => return self.pin_plot(plot),
            NoteAction::PinMeasurement => {
                let (shown, measurement) = (
                    self.shown()?,
                    self.lab.measurement.as_ref().ok_or(Refusal::Because("Nothing has been measured yet."))?,
                );
                return match measurement.time == shown.status.clock && !self.playing {
                    true => self.order_picture(true),
                    false => self.pin(self.measured_entry(shown, measurement)?),
                };
            }
            NoteAction::PinOutcomes => {
                let shown = self.shown()?;
                let rows =
                    shown.outcome_table().ok_or(Refusal::Because("Only a comparison or a sweep has outcomes."))?;
                return self.pin(Entry {
                    rows,
                    has_headings: true,
                    ..self.entry(shown, "Outcomes", shown.status.reached, None)?
                });
            }
        }
        Ok(notebook.write()?)
    }

    /// An entry for something at `time`, with what gives that again.
    fn entry(&self, shown: &Shown, what: &str, time: f64, plot: Option<Plot>) -> Result<Entry, Refusal> {
        if self.lab.notebook.entries.len() >= MOST_ENTRIES {
            return Err(Refusal::Because("A report holds a hundred entries at most. Remove some to add others."));
        }
        let film = FilmSettings { trace: shown.scene.film.trace.clone(), ..FilmSettings::default() };
        let scene = Scene { lesson: None, film, ..shown.as_seen() };
        Ok(Entry {
            title: format!("{what}, at {}", scene.unit_labels().moment(time)),
            link: Link::to(&self.preferences.address(), &scene, Some(time), PanelView { plot, page: None }).ok(),
            scene: scene.to_toml()?,
            time,
            ..Entry::default()
        })
    }

    fn pin(&mut self, entry: Entry) -> Result<(), Refusal> {
        self.post(Notice::done(format!("Added to the report: {}", entry.title)));
        self.lab.notebook.entries.push(entry);
        Ok(self.lab.notebook.write()?)
    }

    fn order_picture(&mut self, is_measured: bool) -> Result<(), Refusal> {
        let size = self.shown()?.whole_size(self.pictures.size());
        let size = size.map(|side| (side * PICTURE_SIDE / size[0].max(size[1])).max(16));
        self.waiting_stills.push(CaptureOptions {
            is_annotated: true,
            is_pinned: true,
            is_measured,
            ..CaptureOptions::new(size, "png")
        });
        Ok(())
    }

    /// For a picture that is about to be drawn.
    pub(super) fn pin_picture(&mut self, shown: &Shown, output: &mut Output, is_measured: bool) -> Result<(), Refusal> {
        let measurement = self.lab.measurement.as_ref().filter(|_| is_measured);
        let mut entry = measurement.map_or_else(
            || self.entry(shown, "Picture", shown.status.clock, None),
            |it| self.measured_entry(shown, it),
        )?;
        output
            .drawn
            .extend(measurement.into_iter().flat_map(|it| [(it.run, it.points.clone()), (it.run, it.path.clone())]));
        if let Some(Backdrop { name, placement, .. }) = output.backdrop.as_ref().filter(|_| self.lab.mystery.is_none())
        {
            let (width, mirrored) = (
                shown.scene.unit_labels().format(placement.width, Dimension::Length),
                if placement.is_mirrored { ", mirrored" } else { "" },
            );
            entry.rows.push(vec![
                "Photograph".into(),
                format!("{name}, {width} across, turned {:.1}°{mirrored}", placement.turn),
            ]);
        }
        self.pin(Entry { picture: output.path.file_name().map(|name| name.to_string_lossy().into_owned()), ..entry })
    }

    fn pin_plot(&mut self, plot: Plot) -> Result<(), Refusal> {
        let (shown, path) = (self.shown()?, self.lab.notebook.new_picture_path()?);
        let graph = shown.graph(plot, &self.lab.pinned, self.screen.is_logarithmic);
        let time = if plot.is_of_one_moment() { shown.status.clock } else { shown.status.reached };
        let entry = self.entry(shown, &graph.title, time, Some(plot))?;
        write_bytes(&path, &graph_as_png(&graph))?;
        self.pin(Entry { picture: path.file_name().map(|name| name.to_string_lossy().into_owned()), ..entry })
    }

    fn measured_entry(&self, shown: &Shown, measurement: &Measurement) -> Result<Entry, Refusal> {
        let what = match measurement.instrument {
            Instrument::Ruler => "Ruler",
            Instrument::Protractor => "Protractor",
            Instrument::Body => "One body",
            Instrument::Region => "A region",
        };
        let what = shown.label(measurement.run).map_or(what.to_owned(), |label| format!("{what} in “{label}”"));
        let rows = measurement.rows.iter().map(|row| row.to_vec()).collect();
        Ok(Entry { rows, ..self.entry(shown, &what, measurement.time, None)? })
    }
}
