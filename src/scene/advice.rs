//! What to tell someone whose scene cannot be read: the cause, the likely fix, and the line.

use std::ops::Range;

use toml::de::DeTable;

use super::Scene;
use super::deserialize::Problem;
use crate::choice::closest;

/// How deeply tables and lists may be nested.
pub(super) const DEEPEST: usize = 16;

pub(super) fn too_deep() -> String {
    format!("tables and lists may be nested {DEEPEST} deep at most")
}

/// The parser's complaint, with a fix that is chosen by what the text holds at that place.
pub(super) fn for_syntax(text: &str, error: &toml::de::Error) -> String {
    // Only a key of very many parts is refused without a place.
    let Some(span) = error.span() else { return too_deep() };
    let (before, written, after) = split(text, &span);
    let line = text[before.rfind('\n').map_or(0, |end| end + 1)..].lines().next().unwrap_or_default();
    let key = line.split_once('=').map_or(line, |(key, _)| key);
    let brackets = before.matches(['[', '{']).count().saturating_sub(before.matches([']', '}']).count());
    if brackets.max(key.matches('.').count()) > DEEPEST {
        return too_deep();
    }
    let fix = if is_repeated_key(before, written, after) {
        "each key is given once, and each galaxy, sphere or body starts with double brackets, as in [[galaxy]]"
    } else if before.rsplit('\n').next().is_some_and(|line| line.contains('"') && line.contains('\\')) {
        "write a Windows path in single quotes, or with forward slashes"
    } else {
        "a line reads `key = value`, with text and units in straight quotes, as in \"25 kpc\""
    };
    format!("{}; {fix}", error.message())
}

/// Whether `written` is a sound key, and the parser gets past it once it has a name of its own.
fn is_repeated_key(before: &str, written: &str, after: &str) -> bool {
    let unused = "a-key-that-no-scene-has";
    let fault = DeTable::parse(&format!("{before}{unused}{after}")).err().and_then(|error| error.span());
    let is_past = fault.is_none_or(|span| span.start > before.len() + unused.len());
    let is_before_value_or_bracket = after.trim_start().starts_with(['=', '.', ']']);
    is_past && is_before_value_or_bracket && DeTable::parse(&format!("{written} = 0")).is_ok()
}

/// A problem in a scene's terms. `key` is that of the value at fault.
pub(super) fn for_value(problem: &Problem, key: &str) -> String {
    let choose = |given: &str, known: &[&str]| match closest(given, known.iter().copied()) {
        Some(near) => format!("did you mean `{near}`?"),
        None => format!("use one of {}", known.join(", ")),
    };
    let message = match problem {
        Problem::UnknownKey { given, known } => {
            let fix = home_of(given).map_or_else(|| choose(given, known), |home| format!("it belongs {home}"));
            return format!("unknown key `{given}`; {fix}");
        }
        Problem::UnknownValue { given, known } => return format!("unknown value `{given}`; {}", choose(given, known)),
        Problem::TooMany { most } => return format!("this list takes {most} values, and has more"),
        Problem::MissingKey(name) => format!("missing key `{name}`"),
        Problem::WrongType { found, expected } => format!("found {found}, expected {expected}"),
        Problem::TableForList => {
            let heading: Vec<&str> = key.split('.').filter(|part| part.parse::<usize>().is_err()).collect();
            format!("this is a list, so its heading takes double brackets, as in [[{}]]", heading.join("."))
        }
        Problem::Refused(reason) => reason.clone(),
    };
    if key.is_empty() { message } else { format!("`{key}`: {message}") }
}

/// Where a key belongs that was written under the wrong heading.
fn home_of(key: &str) -> Option<String> {
    let schema = Scene::schema();
    if schema["properties"].get(key).is_some() {
        return Some("at the top of the scene, before any [heading]".into());
    }
    let tables = [
        ("simulation", "SimulationSettings"),
        ("encounter", "Encounter"),
        ("camera", "CameraSettings"),
        ("look", "LookSettings"),
        ("film", "FilmSettings"),
    ];
    let (heading, _) = tables.into_iter().find(|(_, name)| schema["$defs"][name]["properties"].get(key).is_some())?;
    Some(format!("under [{heading}], as `{heading}.{key}`"))
}

/// The number of the line that `span` starts on, and that line with the span underlined.
pub(super) fn excerpt(text: &str, span: &Range<usize>) -> (usize, String) {
    let (before, written, _) = split(text, span);
    let line = 1 + before.matches('\n').count();
    // A very long line is shown only near the mistake.
    let lead = before.rsplit('\n').next().unwrap_or_default();
    let lead = lead[lead.floor_char_boundary(lead.len().saturating_sub(60))..].replace('\t', " ");
    let rest: String = text[before.len()..].chars().take_while(|c| !c.is_control()).take(80).collect();
    let carets = "^".repeat(written.chars().count().min(rest.chars().count()).max(1));
    (line, format!("{line:>5} | {lead}{rest}\n      | {}{carets}", " ".repeat(lead.chars().count())))
}

/// The text before, in and after a span.
fn split<'a>(text: &'a str, span: &Range<usize>) -> (&'a str, &'a str, &'a str) {
    let (before, rest) = text.split_at(text.floor_char_boundary(span.start));
    let (written, after) = rest.split_at(rest.floor_char_boundary(span.len()));
    (before, written, after)
}
