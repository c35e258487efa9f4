//! A lesson's questions, the notebook that keeps the replies, and the report.

use super::*;
use crate::app::action::Export;
use crate::app::store::Notebook;

const LESSON: &str = r#"
[lesson]
question = 'Why $M_\odot$?'
answer = "Gravity."
until = 0.05
hold_answer = true

[[lesson.pages]]
title = "First"
text = "Look at [this](https://example.org)."
controls = ["measure"]
ask = [
    { question = "Which way?", prediction = true, choices = ["Together", "Apart"], correct = 1, answer = "They attract." },
    { question = "How far?", number = 4, tolerance = 0.5, unit = "kpc", answer = "Two each way." },
    { question = "Say why." },
]
"#;
const TYPED: &str = "<script>alert(1)</script> **not bold** \"&\"";

fn lesson(home: &Home) -> Start {
    start(&home.write("lesson.toml", &format!("{CLUSTERS}{LESSON}")), &[])
}

#[test]
fn a_lesson_goes_from_a_prediction_to_a_report_that_survives_a_restart() {
    let mut window = Window::open([1280.0, 2000.0], lesson);
    window.press(egui::Key::Space);
    assert!(!window.session().playing && window.shows("prediction on page 1") && !window.shows("How far?"));
    window.click("Apart");
    window.click("Hand in");
    assert!(!window.shows("They attract."));
    window.click("▶ Run it");
    window.session().run_until(|session| !session.playing);
    window.click("Answer");
    assert!(window.shows("The run shows otherwise.") && window.shows("They attract."));
    assert!(!window.shows("Two each way.") && !window.shows("Gravity."));
    window.enter("How far?", "9");
    assert!(window.shows("Not yet."));
    window.enter("How far?", "4200 pc");
    window.enter("Say why.", TYPED);
    window.click("Hand in");
    assert!(window.shows("Right.") && window.shows("Two each way.") && window.shows("Gravity."));

    window.click("Ruler");
    window.drag(&[[300.0, 900.0], [350.0, 900.0], [500.0, 900.0]]);
    ["Add this to the report", "Plots", "Add to report", "Report ›"].into_iter().for_each(|label| window.click(label));
    window.finish_captures();
    window.enter("Your name", "<img src=x>");
    window.enter("Note on entry 1", "</p><h1>");

    let mut tomorrow = window.home.session_on(&crate::testing::gpu(), lesson(&window.home));
    tomorrow.act(Action::Save(Export::Report));
    let html = std::fs::read_to_string(&window.home.captures()[0]).unwrap();
    for part in [
        "&lt;script&gt;alert(1)&lt;/script&gt; **not bold** &quot;&amp;&quot;",
        "<sub>☉</sub>",
        "4200 pc",
        "This was try 2",
        "<td>Length</td>",
    ] {
        assert!(html.contains(part), "{part}");
    }
    let count = |part: &str| html.matches(part).count();
    assert_eq!([count("<script"), count("<h1>"), count("<img"), count("src=\"data:image/png")], [0, 1, 2, 2]);
    // Each entry's link and scene give its run again, and neither gives the lesson's answers away.
    let entry = tomorrow.lab.notebook.entries[0].clone();
    let seen = window.session().bits(0);
    tomorrow.act(Action::Open(entry.link.unwrap()));
    assert!(tomorrow.bits(0) == seen && crate::scene::from_toml(&entry.scene).unwrap().lesson.is_none());
}

#[test]
fn a_notebook_of_format_1_opens_and_a_damaged_one_is_left_alone() {
    let home = Home::new();
    let folder = home.session_on(&crate::testing::gpu(), lesson(&home)).lab.notebook.folder().to_owned();
    assert!(folder.ends_with("clusters-f0f3d697"), "{folder:?}");
    std::fs::create_dir_all(&folder).unwrap();
    let open = |text: &str| {
        std::fs::write(folder.join("notebook.toml"), text).unwrap();
        Notebook::open(folder.clone(), "Clusters")
    };
    let (notebook, problem) = open(include_str!("notebook_format_1.toml"));
    assert!(problem.is_none() && notebook.handed_in("How far?") == Some("4") && notebook.score(3).unwrap().best == 91);
    assert_eq!((&*notebook.entries[0].rows[0][1], &*notebook.entries[0].note), ("3.61", "Centre to centre."));
    for text in ["version = 2", "replies = 7"] {
        let (notebook, problem) = open(text);
        notebook.write().unwrap();
        assert!(problem.is_some() && std::fs::read_to_string(folder.join("notebook.toml")).unwrap() == text);
    }
}

#[test]
fn a_lecturer_can_present_the_question_and_the_controls() {
    let mut window = Window::open([1280.0, 720.0], lesson);
    window.press(egui::Key::F5);
    assert!(!window.shows("Why M") && !window.shows("Ruler"));
    window.press(egui::Key::Q);
    window.press(egui::Key::L);
    window.click("▶ Run it");
    assert!(window.shows("Why M") && window.shows("Ruler") && window.session().seen().status.reached > 0.0);
}
