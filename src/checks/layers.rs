//! The order of the modules, as docs/architecture.md gives it, holds in the code.

use std::collections::HashMap;
use std::path::Path;

/// The front ends, which may block, start threads and use the disk. Every other module is the core.
const FRONT_ENDS: [&str; 4] = ["cli", "app", "checks", "capture"];

/// Each module's row in the table of layers, counted from the top.
fn rows() -> HashMap<&'static str, usize> {
    let (_, page) = include_str!("../../docs/architecture.md").split_once("| `src/` | Job |").unwrap();
    let table = page.lines().skip(2).take_while(|line| line.starts_with('|'));
    let names = |(row, line): (usize, &'static str)| {
        line.split('|').nth(1).unwrap().split(',').map(move |name| (name.trim().trim_matches('`'), row))
    };
    table.enumerate().flat_map(names).collect()
}

/// Each source file's module, its path from `src`, and its text up to its tests.
fn sources() -> Vec<(String, String, String)> {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut files = Vec::new();
    for file in glob::glob(&format!("{}/**/*.rs", source.display())).unwrap().flatten() {
        let path = file.strip_prefix(&source).unwrap().with_extension("");
        let parts: Vec<&str> = path.iter().map(|part| part.to_str().unwrap()).collect();
        if !["lib", "main", "testing"].contains(&parts[0]) && !parts.contains(&"tests") && !file.ends_with(file!()) {
            let text = std::fs::read_to_string(&file).unwrap();
            let product = text.split("#[cfg(test)]\nmod tests {").next().unwrap().split("\n#[test]").next().unwrap();
            files.push((parts[0].to_owned(), parts.join("/"), product.to_owned()));
        }
    }
    assert!(files.len() > 100);
    files
}

/// The first name of every path from the crate's root, in a group such as `crate::{a::b, c}` too.
fn used_modules(text: &str) -> Vec<&str> {
    fn first_name(path: &str) -> &str {
        path.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap()
    }
    let mut used = Vec::new();
    for rest in text.split("crate::").skip(1) {
        used.push(first_name(rest));
        let mut depth = 0;
        for (place, letter) in rest.char_indices().take_while(|_| rest.starts_with('{')) {
            depth += i32::from(letter == '{') - i32::from(letter == '}');
            match (depth, letter) {
                (0, _) => break,
                (1, '{' | ',') => used.push(first_name(&rest[place + 1..])),
                _ => {}
            }
        }
    }
    used.retain(|name| !name.is_empty());
    used
}

#[test]
fn every_form_of_import_is_seen() {
    let text = "use crate::a::{b, c};\nuse crate::{\n    d::{e, f},\n    g,\n};\nfn h(_: crate::I, j: K) {}";
    assert_eq!(used_modules(text), ["a", "d", "g", "I"]);
}

#[test]
fn no_module_reaches_upward() {
    let rows = rows();
    for (module, path, text) in sources() {
        let own_row = *rows.get(&*module).unwrap_or_else(|| panic!("{module} is not in the table"));
        // A name that is not in the table is one of the root's own, which could come from anywhere.
        for used in used_modules(&text).into_iter().filter(|used| ![&*module, "testing"].contains(used)) {
            assert!(rows.get(used).is_some_and(|&row| row > own_row), "{path} uses {used}");
        }
        let to_root = "super::".repeat(path.trim_end_matches("/mod").split('/').count());
        assert!(!text.contains(&to_root), "{path} reaches the root through `super`");
        assert!(module == "app" || module == "checks" || !text.contains("egui::"), "{path} uses egui");
    }
}

/// These all compile for a browser, and fail only when they run there.
#[test]
fn the_core_needs_no_thread_clock_or_disk_of_the_systems() {
    let needs_system = ["thread::", "mpsc::", "std::time::Instant", "SystemTime", "Condvar"];
    let needs_disk = ["fs::", ".exists()", ".is_file()", ".is_dir()", ".read_dir()", ".canonicalize()"];
    for (module, path, text) in sources().into_iter().filter(|(module, ..)| !FRONT_ENDS.contains(&&**module)) {
        for call in needs_system.iter().chain(needs_disk.iter().filter(|_| module != "files")) {
            let is_word =
                |(place, _): (usize, _)| call.starts_with('.') || !text[..place].ends_with(char::is_alphanumeric);
            assert!(!text.match_indices(call).any(is_word) || path == "gpu/sabotage", "{path} uses {call}");
        }
        assert!(!text.contains("Instant") || text.contains("web_time::Instant"), "{path} uses the system's clock");
    }
}
