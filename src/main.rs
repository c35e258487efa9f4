//! The `holmberg` program.

fn main() -> std::process::ExitCode {
    // Without this variable, as on a server, Mesa's device-ordering layer prints a false error.
    if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: no other thread has started yet.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
    holmberg::main()
}
