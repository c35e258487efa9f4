//! The report: one HTML page that holds its own pictures, runs no script and fetches nothing.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::Lab;
use crate::app::store::{Entry, Notebook, Reply, Score};
use crate::files::Files;
use crate::prose::{self, Span};
use crate::settings::{Ask, LessonPage};
use crate::units::counted;

const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

fn escaped(text: &str) -> String {
    let mut html = String::new();
    // Writing to memory cannot fail.
    let _ = pulldown_cmark_escape::escape_html(&mut html, text);
    html
}

/// A line of the lesson's own text.
fn formatted(text: &str) -> String {
    let span = |Span { text, style }: Span| {
        let tags = [
            (style.is_code, "code"),
            (style.is_italic, "i"),
            (style.is_bold, "b"),
            (style.height > 0, "sup"),
            (style.height < 0, "sub"),
        ];
        tags.into_iter()
            .filter(|(is_on, _)| *is_on)
            .fold(escaped(&text), |html, (_, tag)| format!("<{tag}>{html}</{tag}>"))
    };
    prose::line(text).into_iter().map(span).collect()
}

fn quiet(text: &str) -> String {
    format!("<p class=\"quiet\">{}</p>\n", escaped(text))
}

fn typed(html: &str) -> String {
    format!("<p class=\"typed\" dir=\"auto\">{html}</p>\n")
}

fn table<Row: AsRef<[String]>>(rows: &[Row], has_headings: bool) -> String {
    let row = |(index, row): (usize, &Row)| {
        let tag = if has_headings && index == 0 { "th" } else { "td" };
        format!(
            "<tr>{}</tr>\n",
            String::from_iter(row.as_ref().iter().map(|cell| format!("<{tag}>{}</{tag}>", escaped(cell))))
        )
    };
    if rows.is_empty() {
        String::new()
    } else {
        format!("<table>\n{}</table>\n", String::from_iter(rows.iter().enumerate().map(row)))
    }
}

fn answer(ask: &Ask, reply: Option<&Reply>) -> String {
    let question =
        format!("<p>{}{}</p>\n", if ask.prediction { "<b>Prediction.</b> " } else { "" }, formatted(&ask.question));
    let Some(Reply { text, handed_in, .. }) =
        reply.filter(|reply| !reply.text.trim().is_empty() || !reply.handed_in.is_empty())
    else {
        return question + &quiet("Not answered.");
    };
    // A few sentences count as they stand. Anything that is checked counts as it was handed in.
    let last = handed_in.last().filter(|last| ask.is_right(last).is_some()).unwrap_or(text);
    let unit = if last.trim().parse::<f64>().is_ok() { format!(" {}", ask.unit) } else { String::new() };
    let html = if ask.choices.contains(last) { formatted(last) } else { escaped((last.clone() + &unit).trim_end()) };
    let verdict = match (ask.is_right(last), ask.prediction) {
        (Some(_), _) if handed_in.is_empty() => "Not handed in.",
        (Some(true), true) => "The run bore this out.",
        (Some(false), true) => "The run showed otherwise.",
        (Some(true), false) => "Right.",
        (Some(false), false) => "Not right.",
        (None, _) => return question + &typed(&html),
    };
    let earlier =
        handed_in.get(1).map(|_| format!(" This was try {}; the first was “{}”.", handed_in.len(), handed_in[0]));
    question + &typed(&html) + &quiet(&format!("{verdict}{}", earlier.unwrap_or_default()))
}

fn mystery(score: Option<&Score>) -> String {
    let Some(Score { tries, best, settings, is_revealed, .. }) = score.filter(|score| score.tries > 0) else {
        return quiet("The mystery was not scored.");
    };
    let revealed = if *is_revealed { " Its settings were revealed afterwards." } else { "" };
    typed(&format!("{best} out of 100"))
        + &table(settings, false)
        + &quiet(&format!("The best of {}.{revealed}", counted((*tries).into(), "try", "tries")))
}

fn page(page: &LessonPage, notebook: &Notebook) -> Option<String> {
    let answers = page.asks.iter().map(|ask| answer(ask, notebook.reply(&ask.question)));
    let html = String::from_iter(page.mystery.iter().map(|it| mystery(notebook.score(it.seed))).chain(answers));
    (!html.is_empty()).then(|| format!("<section>\n<h3>{}</h3>\n{html}</section>\n", escaped(&page.title)))
}

fn entry(entry: &Entry, number: usize, notebook: &Notebook) -> String {
    let title = escaped(&entry.title);
    let picture = notebook.picture_path(entry).map(|path| match Files::default().read(&path) {
        Ok(bytes) => format!("<img alt=\"{title}\" src=\"data:image/png;base64,{}\">\n", STANDARD.encode(bytes)),
        Err(error) => quiet(&format!("Its picture cannot be read: {error}.")),
    });
    let note = Some(entry.note.trim()).filter(|note| !note.is_empty()).map(|note| typed(&escaped(note)));
    let link = entry.link.as_ref().filter(|link| link.starts_with("http"));
    let link = link.map(|link| {
        format!(
            "Follow <a href=\"{}\">this link</a>, or copy it and paste it into Holmberg's window. Or save",
            escaped(link)
        )
    });
    format!(
        "<section>\n<h3>{number}. {title}</h3>\n{}{}{}<details><summary>The settings that reproduce it</summary>\n\
         <p>{} the text below as <code>scene.toml</code>, and open that or run <code>holmberg render scene.toml --at {:?} --out scene.png</code>.</p>\n\
         <pre>{}</pre>\n</details>\n</section>\n",
        picture.unwrap_or_default(),
        table(&entry.rows, entry.has_headings),
        note.unwrap_or_default(),
        link.unwrap_or("Save".into()),
        entry.time,
        escaped(&entry.scene),
    )
}

impl Lab {
    /// `adapter` is named because a run repeats exactly only on the same one.
    pub(super) fn report(&self, adapter: &str) -> String {
        let (notebook, title) = (&self.notebook, escaped(&self.notebook.title));
        let mut body = format!("<h1>{title}</h1>\n<p dir=\"auto\">{}</p>\n", escaped(&notebook.name));
        if let Some(lesson) = &self.lesson {
            body += &format!("<p><b>{}</b></p>\n", formatted(&lesson.question));
            let answers = String::from_iter(lesson.pages.iter().filter_map(|it| page(it, notebook)));
            body.extend((!answers.is_empty()).then(|| format!("<h2>Answers</h2>\n{answers}")));
        }
        body.extend((!notebook.entries.is_empty()).then_some("<h2>Pictures, plots and measurements</h2>\n"));
        body.extend(notebook.entries.iter().zip(1..).map(|(it, number)| entry(it, number, notebook)));
        body += &quiet(&format!("Made with Holmberg {} on {adapter}.", env!("CARGO_PKG_VERSION")));
        format!(
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" content=\"width=device-width\">\n\
             <meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">\n<title>{title}</title>\n<style>\n{}</style>\n{body}</html>\n",
            include_str!("report.css")
        )
    }
}
