//! Running the program in a folder of its own.

use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

/// An empty folder that the program runs in, and that is removed afterwards.
pub struct Sandbox(tempfile::TempDir);

/// What a finished command left behind.
pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    /// The program with arguments split at spaces. `DATA/` stands for the folder of real files.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_holmberg"));
        for word in arguments.split_whitespace() {
            command.arg(word.strip_prefix("DATA/").map_or_else(|| PathBuf::from(word), real_data));
        }
        command.current_dir(self.0.path()).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command
    }

    pub fn run(&self, arguments: &str) -> Outcome {
        let output = self.command(arguments).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let outcome =
            Outcome { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) };
        assert!(!outcome.stderr.contains("panicked"), "holmberg {arguments}\n{}", outcome.stderr);
        outcome
    }

    pub fn succeeds(&self, arguments: &str) -> Outcome {
        let outcome = self.run(arguments);
        assert_eq!(outcome.status, Some(0), "holmberg {arguments}\n{}", outcome.stderr);
        outcome
    }

    /// Runs the program from a shell, after `preparation` such as a `ulimit`.
    #[cfg(unix)]
    pub fn command_after(&self, preparation: &str, arguments: &str) -> Command {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", &format!("{preparation}; exec \"$0\" {arguments}"), env!("CARGO_BIN_EXE_holmberg")]);
        shell.current_dir(self.0.path());
        shell
    }

    /// Expects the exit status, and returns the message.
    pub fn fails(&self, status: i32, arguments: &str) -> String {
        let outcome = self.run(arguments);
        assert_eq!(outcome.status, Some(status), "holmberg {arguments}\n{}", outcome.stderr);
        outcome.stderr
    }

    /// Runs another program, which must succeed, and gives what it printed.
    pub fn tool(&self, command: &str) -> String {
        let mut words = command.split(' ');
        let output = Command::new(words.next().unwrap()).args(words).current_dir(self.path("")).output().unwrap();
        assert!(output.status.success(), "{command}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).into_owned()
    }

    pub fn json(&self, arguments: &str) -> serde_json::Value {
        serde_json::from_str(&self.succeeds(arguments).stdout).unwrap()
    }
}

/// A public file from the folder that `HOLMBERG_TEST_DATA` names. A test that reads one is ignored by default,
/// and has `real_data` in its name or its module's.
pub fn real_data(name: &str) -> PathBuf {
    let folder = std::env::var_os("HOLMBERG_TEST_DATA").filter(|folder| !folder.is_empty());
    let folder = folder.expect("set HOLMBERG_TEST_DATA to the folder that docs/test-data.md describes");
    // The program runs in another folder.
    let path = std::path::absolute(Path::new(&folder).join(name)).unwrap();
    assert!(path.exists(), "{} is missing; docs/test-data.md says what HOLMBERG_TEST_DATA must hold", path.display());
    path
}

/// A program that is running, and is killed if its test fails first.
pub struct Running(Option<Child>);

impl Running {
    pub fn start(command: &mut Command) -> Self {
        Self(Some(command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap()))
    }

    pub fn until(&mut self, has_happened: impl Fn() -> bool) -> &mut Self {
        while !has_happened() {
            assert!(self.0.as_mut().unwrap().try_wait().unwrap().is_none(), "it ended early: {}", self.end().1);
            std::thread::sleep(std::time::Duration::from_millis(2));
        }
        self
    }

    pub fn signal(&mut self, name: &str) -> &mut Self {
        let kill = format!("kill -{name} {}", self.0.as_ref().unwrap().id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        self
    }

    /// Waits for its exit status and its messages.
    pub fn end(&mut self) -> (Option<i32>, String) {
        let output = self.0.take().unwrap().wait_with_output().unwrap();
        (output.status.code(), String::from_utf8(output.stderr).unwrap())
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.0.iter_mut().for_each(|child| drop(child.kill().and_then(|()| child.wait())));
    }
}

fn python() -> Command {
    Command::new(std::env::var_os("PYTHON").unwrap_or_else(|| "python3".into()))
}

/// Runs a script of `tests/program` in an empty folder, with the program as its argument.
pub fn passes_script(script: &str) {
    let (sandbox, script) = (Sandbox::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/program").join(script));
    let output =
        python().arg(script).arg(env!("CARGO_BIN_EXE_holmberg")).current_dir(sandbox.path("")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

/// Runs one of the `check_` scripts at its small size.
pub fn passes_checks(script: &str, arguments: &[&str]) {
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("scripts").join(script);
    let program = ["--small", "--holmberg", env!("CARGO_BIN_EXE_holmberg")];
    let output = python().arg(script).args(program).args(arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&[output.stdout, output.stderr].concat()));
}
