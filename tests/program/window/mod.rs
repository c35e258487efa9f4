//! The window's command, where there is no display. The window itself is tested in `src/app/tests`.

use crate::support::Sandbox;

#[test]
#[cfg(target_os = "linux")]
fn without_a_display_it_says_what_to_do_instead() {
    let message = Sandbox::new().fails(1, "figure-eight");
    assert!(message.contains("DISPLAY") && message.contains("holmberg render"), "{message}");
    assert!(!message.contains(".rs"), "{message}");
}

#[test]
fn a_bad_input_is_refused_before_a_window_opens() {
    assert!(Sandbox::new().fails(2, "antenae").contains("did you mean `antennae`"));
    assert!(Sandbox::new().fails(2, "--dt 0").contains("dt"));
}
