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

#[test]
#[cfg(target_os = "linux")]
fn from_the_menu_a_dialog_says_why_there_is_no_window() {
    use std::os::unix::fs::PermissionsExt;

    let sandbox = Sandbox::new();
    sandbox.write("zenity", "#!/bin/sh\necho \"$@\" >> dialogs\n");
    std::fs::set_permissions(sandbox.path("zenity"), PermissionsExt::from_mode(0o755)).unwrap();
    for arguments in ["figure-eight", "--keep-open figure-eight"] {
        let outcome = sandbox.command(arguments).env("PATH", sandbox.path("")).output().unwrap();
        assert_eq!(outcome.status.code(), Some(1));
    }
    let dialogs = String::from_utf8(sandbox.read("dialogs")).unwrap();
    assert_eq!(dialogs.matches("Cannot open a window").count(), 1, "{dialogs}");
}
