//! The released commands, flags, scene keys and output keys. Each list beside this file was taken from the
//! released program, a line for each item; the program may have more, and never fewer.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::support::Sandbox;

type Items = BTreeSet<String>;

/// Fails unless every frozen line that starts with `prefix` is among `found`.
fn assert_kept(frozen: &str, prefix: &str, found: &Items) {
    let released: Vec<_> = frozen.lines().filter(|line| line.starts_with(prefix)).collect();
    assert!(!released.is_empty(), "no frozen line starts with `{prefix}`");
    let missing: Vec<_> = released.into_iter().filter(|line| !found.contains(*line)).collect();
    assert!(missing.is_empty(), "these were released, and are gone: {missing:#?}");
}

/// What a command's help lists: `COMMAND --flag`, with ` VALUE` if it takes one, and `COMMAND --flag=choice`.
fn list_flags(sandbox: &Sandbox, command: &str, items: &mut Items) {
    let help = sandbox.succeeds(&format!("{} -h", command.trim_start_matches("holmberg"))).stdout;
    let (mut heading, mut flag) = ("", "");
    for line in help.lines() {
        let Some(entry) = line.strip_prefix("  ").map(str::trim) else {
            heading = line;
            continue;
        };
        let names = entry.split("  ").next().unwrap();
        if heading == "Commands:" && names != "help" {
            items.insert(format!("holmberg {names}"));
            list_flags(sandbox, &format!("holmberg {names}"), items);
        } else if names.starts_with('-') {
            let value = [(" [<", " [VALUE]"), (" <", " VALUE")].into_iter().find(|(mark, _)| names.contains(mark));
            for name in names.split([' ', ',']).filter(|word| word.starts_with('-')) {
                items.insert(format!("{command} {name}{}", value.map_or("", |(_, value)| value)));
                flag = name;
            }
        } else if heading == "Arguments:" {
            flag = "ARGUMENT";
        }
        if let Some((_, choices)) = entry.split_once("[possible values: ") {
            let choices = choices.split(']').next().unwrap().split(", ");
            items.extend(choices.map(|choice| format!("{command} {flag}={choice}")));
        }
    }
}

/// The dotted keys that a part of the schema allows, and `key=choice` for each named value.
fn list_scene_keys(root: &Value, schema: &Value, key: &str, items: &mut Items) {
    if let Some(reference) = schema["$ref"].as_str() {
        list_scene_keys(root, root.pointer(&reference[1..]).unwrap(), key, items);
    }
    let listed = |keyword: &str| schema[keyword].as_array().into_iter().flatten();
    for part in ["allOf", "anyOf", "oneOf", "prefixItems"].into_iter().flat_map(listed).chain(schema.get("items")) {
        list_scene_keys(root, part, key, items);
    }
    let choices = listed("enum").chain(schema.get("const")).filter_map(Value::as_str);
    items.extend(choices.map(|choice| format!("{key}={choice}")));
    for (name, property) in schema["properties"].as_object().into_iter().flatten() {
        let key = if key.is_empty() { name.clone() } else { format!("{key}.{name}") };
        list_scene_keys(root, property, &key, items);
        items.insert(key);
    }
}

/// The path to every value, with `[]` for a list; and again with its kind, which is frozen unless it may be null.
fn list_json_keys(value: &Value, path: &str, items: &mut Items) {
    items.insert(path.to_owned());
    let kind = match value {
        Value::Object(map) => {
            return map.iter().for_each(|(key, it)| list_json_keys(it, &format!("{path}.{key}"), items));
        }
        Value::Array(list) => return list.iter().for_each(|it| list_json_keys(it, &format!("{path}[]"), items)),
        Value::Null => return,
        Value::Number(_) => "number",
        Value::String(_) => "text",
        Value::Bool(_) => "boolean",
    };
    items.insert(format!("{path}: {kind}"));
}

fn assert_json_keys_kept(sandbox: &Sandbox, arguments: &str) {
    let (command, mut found) = (arguments.split(' ').next().unwrap(), Items::new());
    list_json_keys(&sandbox.json(arguments), command, &mut found);
    assert_kept(include_str!("json_keys.txt"), command, &found);
}

#[test]
fn commands_flags_and_their_choices_are_kept() {
    let mut found = Items::new();
    list_flags(&Sandbox::new(), "holmberg", &mut found);
    assert_kept(include_str!("flags.txt"), "", &found);
}

#[test]
fn scene_keys_and_their_choices_are_kept() {
    let (schema, mut found) = (Sandbox::new().json("schema"), Items::new());
    list_scene_keys(&schema, &schema, "", &mut found);
    assert_kept(include_str!("scene_keys.txt"), "", &found);
}

#[test]
fn built_in_scenes_are_kept() {
    let list = Sandbox::new().succeeds("scenes").stdout;
    let names = list.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    assert_kept(include_str!("scene_names.txt"), "", &names.map(str::to_owned).collect());
}

#[test]
fn the_json_keys_of_run_and_info_are_kept() {
    let sandbox = Sandbox::new();
    assert_json_keys_kept(
        &sandbox,
        "run figure-eight --precision double --dt 0.01 --until 0.02 --every 0.01 --out x.hdf5 --json",
    );
    assert_json_keys_kept(&sandbox, "info x_*.hdf5 --json");
}

#[test]
fn the_json_keys_of_verify_are_kept() {
    assert_json_keys_kept(&Sandbox::new(), "verify --json");
}

#[test]
fn the_json_keys_of_bench_are_kept() {
    let sandbox = Sandbox::new();
    sandbox.write("cuda.jsonl", r#"{"bodies":512,"ms":3}"#);
    assert_json_keys_kept(&sandbox, "bench --only tree,pictures --bodies 512 --yardsticks cuda.jsonl --json");
}

/// Scripts may count columns, so new ones go at the end.
#[test]
fn the_columns_of_the_log_the_plots_and_a_snapshot_are_kept_in_order() {
    let files: Vec<_> = include_str!("columns.txt").lines().map(|line| line.split_once(": ").unwrap()).collect();
    let plots: String = (files.iter().filter_map(|(file, _)| file.strip_prefix("plot-")))
        .map(|name| format!(" --plot {name}=plot-{name}.csv"))
        .collect();
    let sandbox = Sandbox::new();
    sandbox.succeeds(&format!("run two-discs --bodies 2000 --steps 1 --log log.csv --out end.csv --forces{plots}"));
    for (file, released) in files {
        let text = String::from_utf8(sandbox.read(&format!("{file}.csv"))).unwrap();
        let header = text.lines().next().unwrap();
        assert!(format!("{header},").starts_with(&format!("{released},")), "{file} had {released}, and has {header}");
    }
}
