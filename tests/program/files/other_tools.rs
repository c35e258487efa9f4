//! Files pass between Holmberg and the usual Python tools with their values intact.

use crate::support::{Sandbox, python};

#[test]
#[ignore = "needs Python with h5py, pynbody, yt, swiftsimio and astropy; set PYTHON to choose the interpreter"]
fn other_tools_agree_with_us() {
    let sandbox = Sandbox::new();
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/program/files/other_tools.py");
    let output =
        python().args([script, env!("CARGO_BIN_EXE_holmberg")]).current_dir(sandbox.path("")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}
