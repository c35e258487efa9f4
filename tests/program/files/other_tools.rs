//! Files pass between Holmberg and the usual Python tools with their values intact.

use crate::support::passes_script;

#[test]
#[ignore = "needs Python with h5py, pynbody, yt, swiftsimio and astropy; set PYTHON to choose the interpreter"]
fn other_tools_agree_with_us() {
    passes_script("files/other_tools.py");
}
