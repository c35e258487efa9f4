//! Sharing the scene on screen as a link.

use egui::Ui;

use crate::app::IS_PAGE;
use crate::app::action::{Action, Actions};
use crate::app::session::{Session, Shown};
use crate::app::store::Preferences;
use crate::app::widgets::{button, main_button, note, refusal, row, sentence, text_field};
use crate::scene::{Link, PanelView};

/// The link of the moment at which the sheet was opened.
pub struct Shared {
    address: String,
    moment: String,
    link: Result<String, String>,
}

/// The HTML that puts a link's picture and timeline into another page.
fn iframe(link: &str) -> String {
    let source = link.replacen('#', "?embed#", 1).replace('&', "&amp;").replace('"', "&quot;");
    format!(r#"<iframe src="{source}" title="Holmberg" width="800" height="500" allowfullscreen></iframe>"#)
}

impl Shared {
    fn new(address: String, shown: &Shown, view: PanelView) -> Self {
        // A link to the start plays at once, and one to a later moment waits there.
        let time = Some(shown.status.clock).filter(|&time| time > shown.status.start);
        let link = Link::to(&address, &shown.as_seen(), time, view).map_err(|error| error.to_string());
        Self { address, moment: shown.scene.unit_labels().moment(shown.status.clock), link }
    }

    /// Makes and copies the link when the sheet opens, or its address changes.
    pub fn show(made: &mut Option<Self>, ui: &mut Ui, session: &Session, actions: &mut Actions) {
        let (Some(shown), address) = (&session.shown, session.preferences.address()) else { return };
        made.take_if(|made| made.address != address);
        let is_new = made.is_none();
        let shared = made.get_or_insert_with(|| Self::new(address, shown, session.panel_view));
        let link = match &shared.link {
            Ok(link) => link,
            Err(why) => return refusal(ui, sentence(why)),
        };
        ui.label(format!(
            "The link is copied. It holds this scene with your changes and camera, and opens at {}. Nothing is uploaded.",
            shared.moment
        ));
        let mut text = link.as_str();
        ui.add(egui::TextEdit::singleline(&mut text).desired_width(f32::INFINITY).margin(5)).accessible_name("Link");
        ui.horizontal_wrapped(|ui| {
            if main_button(ui, "Copy link", "") || is_new {
                ui.ctx().copy_text(link.clone());
            }
            if button(ui, "Copy for a course page", "An iframe that shows the picture and the timeline alone.") {
                ui.ctx().copy_text(iframe(link));
            }
        });
        if IS_PAGE {
            return note(ui, "It also opens in the desktop program: paste it into the window.");
        }
        let tip = "Where Holmberg is on the web. The link opens in a browser there, and in this program anywhere.";
        if let Some(typed) = row(ui, "Web page", tip, |ui| text_field(ui, "Page address", tip, &shared.address, "")) {
            let page_address = Some(typed).filter(|typed| !typed.trim().is_empty());
            actions.push(Action::Prefer(Preferences { page_address, ..session.preferences.clone() }));
        }
    }
}

#[test]
fn an_address_cannot_break_out_of_the_iframe() {
    let html = iframe("https://a.example/\"><b>&#v1.x");
    assert!(html.starts_with(r#"<iframe src="https://a.example/&quot;><b>&amp;?embed#v1.x" "#), "{html}");
}
