//! Starting from an icon, where nobody sees what is printed.

/// Whether the desktop started the program, and not a shell. Linux's menu entry says so with a flag.
pub fn is_from_icon() -> bool {
    cfg_select! {
        windows => close_own_console(),
        // The Finder has launchd start every application.
        target_os = "macos" => std::os::unix::process::parent_id() == 1,
        _ => false,
    }
}

/// Explorer gives the program a console of its own, which would vanish with any message in it.
#[cfg(windows)]
fn close_own_console() -> bool {
    use std::io::IsTerminal;
    use windows_sys::Win32::System::Console::{self, STD_ERROR_HANDLE, STD_INPUT_HANDLE, STD_OUTPUT_HANDLE};

    let mut processes = [0; 2];
    // SAFETY: the list has the length that is stated, and the other calls take no memory.
    unsafe {
        let is_own = std::io::stderr().is_terminal() && Console::GetConsoleProcessList(processes.as_mut_ptr(), 2) == 1;
        if is_own {
            Console::FreeConsole();
            // A file that is opened later could get the number of a closed handle.
            for stream in [STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE] {
                Console::SetStdHandle(stream, std::ptr::null_mut());
            }
        }
        is_own
    }
}

/// Says in the desktop's own dialog why there is no window. On Linux that needs zenity.
pub fn alert(error: &super::WindowError) {
    let text = super::widgets::sentence(&error.to_string());
    rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error).set_title("Holmberg").set_description(text).show();
}
