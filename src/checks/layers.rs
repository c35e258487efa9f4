//! The order of the modules, as docs/architecture.md gives it, holds in the code.

use std::collections::HashMap;

/// Each module's row in the table of layers, counted from the top.
fn rows() -> HashMap<&'static str, usize> {
    let (_, page) = include_str!("../../docs/architecture.md").split_once("| `src/` | Job |").unwrap();
    let table = page.lines().skip(2).take_while(|line| line.starts_with('|'));
    let names = |(row, line): (usize, &'static str)| {
        line.split('|').nth(1).unwrap().split(',').map(move |name| (name.trim().trim_matches('`'), row))
    };
    table.enumerate().flat_map(names).collect()
}

#[test]
fn no_module_reaches_upward() {
    let (rows, source) = (rows(), std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
    let mut uses = 0;
    for file in glob::glob(&format!("{}/**/*.rs", source.display())).unwrap().flatten() {
        let path = file.strip_prefix(&source).unwrap().with_extension("");
        let module = path.iter().next().unwrap().to_str().unwrap();
        if ["lib", "main", "testing"].contains(&module) || path.iter().any(|part| part == "tests") {
            continue;
        }
        let own_row = *rows.get(module).unwrap_or_else(|| panic!("{module} is not in the table"));
        let text = std::fs::read_to_string(&file).unwrap();
        let product = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        for rest in product.split("crate::").skip(1) {
            let used = rest.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap();
            uses += 1;
            assert!(
                used == module || rows.get(used).is_none_or(|&row| row > own_row),
                "{} uses {used}",
                file.display()
            );
        }
        assert!(module == "app" || module == "checks" || !product.contains("egui::"), "{} uses egui", file.display());
    }
    assert!(uses > 100);
}
