//! A class: made on one machine, and opened on another.

use super::*;
use crate::app::action::{ClassAction, Instrument};
use crate::app::store::Section;
use crate::photograph::Photograph;

/// Two bookmarks of two small clusters, as `a_class_is_made_here_and_given_in_the_hall` first made them.
const FORMAT_1: &[u8] = include_bytes!("class_format_1.holmclass");

fn hall_with(class: &[u8]) -> Window {
    Window::open([1280.0, 720.0], |home| {
        let path = home.0.path().join("monday.holmclass");
        std::fs::write(&path, class).unwrap();
        start(&path.to_string_lossy(), &[])
    })
}

fn assert_has_the_whole_screen(hall: &mut Window) {
    let names = Vec::from_iter(hall.session().bookmarks.list.iter().map(|bookmark| bookmark.name.clone()));
    assert_eq!((&*hall.session().bookmarks.class, names), ("Week 3", vec!["The start".to_owned(), "Later".to_owned()]));
    assert!(hall.session().lab.backdrop.is_none() && hall.session().screen.section.is_none());
    hall.press(egui::Key::PageDown);
    let session = hall.session();
    assert_eq!(
        (session.seen().status.clock, session.speed, session.lab.backdrop.as_ref().unwrap().placement.turn),
        (0.1, 2.0, 30.0)
    );
    assert_eq!((session.screen.section, session.screen.instrument), (Some(Section::Measure), Some(Instrument::Ruler)));
    assert!(hall.shows("Pinned 1") && hall.shows("Position angle") && hall.session().errors().is_empty());
}

#[test]
fn a_class_is_made_here_and_given_in_the_hall() {
    let mut office = Window::on_clusters();
    office.press(egui::Key::M);
    office.enter("Time", "0.1");
    let photograph = office.home.0.path().join("sky.png");
    std::fs::write(&photograph, Photograph::of_pixels([2, 2], vec![90; 16]).to_png()).unwrap();
    office.session().act(Action::open_path(&photograph));
    office.settle();
    office.enter("Turn", "30");
    ["Plots", "Pin", "Measure"].into_iter().for_each(|label| office.click(label));
    office.drag(&[[300.0, 300.0], [350.0, 300.0], [500.0, 300.0]]);
    office.press(egui::Key::CloseBracket);
    office.session().act(Action::AddBookmark("Later".into()));
    office.click("Bookmarks");
    office.enter("Class name", "Week 3");
    office.click("Rename bookmarks");
    office.enter("Name of bookmark 1", "The start");
    office.click("Export");
    let class = std::fs::read(&office.home.captures()[0]).unwrap();

    let mut hall = hall_with(&class);
    assert_has_the_whole_screen(&mut hall);
    assert!(hall.session().bits(0) == office.session().bits(0));
    // Opening it again adds nothing, unless the one here has been changed, which is then kept too.
    let again = Action::open_path(&hall.home.0.path().join("monday.holmclass"));
    hall.session().act(again.clone());
    assert_eq!(hall.session().bookmarks.classes().len(), 1);
    hall.session().act(Action::Class(ClassAction::RemoveBookmark(0)));
    hall.session().act(again);
    assert_eq!(Vec::from_iter(hall.session().bookmarks.classes()), ["Week 3", "Week 3 (2)"]);
}

#[test]
fn a_class_of_format_1_opens_and_one_that_is_cut_short_adds_nothing() {
    assert_has_the_whole_screen(&mut hall_with(FORMAT_1));
    for broken in [&FORMAT_1[..FORMAT_1.len() / 2], &FORMAT_1[..1024], b"version = 1", b""] {
        let mut hall = hall_with(broken);
        assert!(hall.session().errors()[0].contains("monday.holmclass is damaged"), "{:?}", hall.session().told());
        assert!(!hall.home.folders().bookmarks.exists());
    }
}
