//! Nothing is clipped at 1280×720, or at double scale, where that leaves 640×360 points, or on an upright phone.

use egui::Shape;
use egui::epaint::ClippedShape;

use super::*;

pub const SIZES: [[f32; 2]; 2] = [[1280.0, 720.0], [640.0, 360.0]];

impl Window {
    /// Fails if text is cut short, or reaches past the side of its panel or of the window. Panels may scroll down.
    pub fn assert_nothing_is_clipped(&mut self, what: &str) {
        self.harness.check_accessibility();
        let (screen, adapter) = (self.ctx.content_rect(), self.session().gpu.name());
        let title = self.session().seen().scene.title.clone();
        let fields: Vec<_> = self.query_all_by_role(egui::Role::TextInput).filter_map(|field| field.value()).collect();
        for ClippedShape { clip_rect, shape, .. } in &self.output().shapes {
            let Shape::Text(text) = shape else { continue };
            let (words, ink) = (text.galley.text(), text.visual_bounding_rect());
            // The first two are shortened on purpose and whole in a tooltip, and a long text scrolls in its field.
            if words.contains(&adapter)
                || words == title
                || (words.len() > 20 && fields.iter().any(|field| field == words))
                || !ink.is_positive()
                || !clip_rect.y_range().contains(ink.center().y)
            {
                continue;
            }
            // A clip on the film's timeline shows as much of its words as it is long.
            if text.galley.elided && text.galley.job.sections[0].format.font_id.size == 12.0 && what.contains("editor")
            {
                continue;
            }
            let room = clip_rect.intersect(screen).expand(1.0);
            let fits = room.left() <= ink.left() && ink.right() <= room.right() && ink.center().y < screen.bottom();
            assert!(fits && !text.galley.elided, "“{words}” at {ink:?} is clipped by {room:?} in {what}");
        }
    }
}

#[test]
fn every_section_and_sheet_fits() {
    let views: [&[&str]; 29] = [
        &[],
        &["Physics"],
        &["tree"],
        &["Look"],
        &["Camera"],
        &["Capture"],
        &["Film"],
        &["Data"],
        &["Design"],
        &["Compare"],
        &["Sweep"],
        &["Measure"],
        &["Match"],
        &["Trace"],
        &["Throw", "Plots"],
        &["Bookmarks"],
        &["Bookmarks", "Gallery"],
        &["Lessons"],
        &["Close", "Preferences"],
        &["Close", "Notices"],
        &["Close", "Share"],
        &["Close", "Report"],
        &["Close", "Mouse and keys"],
        &["Close", "Plots", "Make a film", "Clear all"],
        &["Time"],
        &["Look"],
        &["Text"],
        &["Render"],
        &["Poster", "Render elsewhere"],
    ];
    let mut window = Window::open(SIZES[0], |_| start("antennae", &["bodies=600", "look.style=points"]));
    for clicks in views {
        window.set_size(SIZES[0].into());
        window.run_steps(4);
        clicks.iter().for_each(|label| window.click(label));
        // A tall window shows at once what a short one scrolls to.
        for size in SIZES.into_iter().chain([[640.0, 2000.0], [360.0, 740.0], [360.0, 4000.0]]) {
            window.set_size(size.into());
            window.run_steps(4);
            let place = if window.session().seen().studio.is_some() { " in the editor" } else { "" };
            window.assert_nothing_is_clipped(&format!("{clicks:?} at {size:?}{place}"));
        }
    }
}

#[test]
fn text_grows_only_as_far_as_the_panels_fit() {
    let mut window = Window::on_clusters();
    window.click("Preferences");
    window.enter("Text size", "200");
    assert_eq!(window.ctx.zoom_factor(), 2.0);
}
