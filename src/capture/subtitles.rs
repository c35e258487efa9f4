//! A film's captions as a subtitle file: SubRip or WebVTT.

use std::io::Write;
use std::path::Path;

use super::CaptureError;
use crate::files::write_atomically;
use crate::settings::{Caption, FilmSettings};

fn timestamp(second: f64, point: char) -> String {
    let all = (1000.0 * second).round() as u64;
    format!("{:02}:{:02}:{:02}{point}{:03}", all / 3_600_000, all / 60_000 % 60, all / 1000 % 60, all % 1000)
}

/// A line that no player takes for a tag or a time. SubRip has no escapes, so there a word joiner breaks them up.
fn as_text(line: &str, is_vtt: bool) -> String {
    match is_vtt {
        true => line.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;"),
        false => line
            .replace('<', "<\u{2060}")
            .replace('{', "{\u{2060}")
            .replace('\\', "\\\u{2060}")
            .replace("-->", "--\u{2060}>"),
    }
}

fn subtitles(film: &FilmSettings, is_vtt: bool) -> String {
    let is_seen = |caption: &&Caption| caption.from < caption.to.min(film.length()) && !caption.text.trim().is_empty();
    let mut captions = Vec::from_iter(film.captions.iter().filter(is_seen));
    captions.sort_by(|a, b| a.from.total_cmp(&b.from));
    let cue = |(number, caption): (u32, &Caption)| {
        let [from, to] =
            [caption.from, caption.to.min(film.length())].map(|it| timestamp(it, if is_vtt { '.' } else { ',' }));
        // An empty line would end it.
        let lines = caption.text.split(['\n', '\r']).filter(|line| !line.trim().is_empty());
        format!("{number}\n{from} --> {to}\n{}\n\n", Vec::from_iter(lines.map(|line| as_text(line, is_vtt))).join("\n"))
    };
    is_vtt.then(|| "WEBVTT\n\n".to_owned()).into_iter().chain((1..).zip(captions).map(cue)).collect()
}

/// The extension picks the format.
pub fn write_subtitles(film: &FilmSettings, path: &Path) -> Result<(), CaptureError> {
    let is = |wanted: &str| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted));
    if !is("srt") && !is("vtt") {
        return Err(CaptureError::Refused(format!(
            "{} is no name for subtitles; end it with .srt or .vtt",
            path.display()
        )));
    }
    if film.captions.is_empty() {
        return Err(CaptureError::Refused("the film has no captions to make subtitles of".into()));
    }
    write_atomically(path, |file| file.write_all(subtitles(film, is("vtt")).as_bytes()))
        .map_err(CaptureError::writing(path))
}

#[test]
fn cues_are_in_order_and_their_text_stays_text() {
    let caption = |from, to, text: &str| Caption { from, to, text: text.into(), ..Caption::default() };
    let captions =
        vec![caption(3661.5, 9999.0, "<b>a & b</b>\n\n1 --> 2"), caption(0.25, 2.0, "{x}"), caption(1.0, 2.0, " ")];
    let film = FilmSettings { seconds: Some(4000.0), captions, ..FilmSettings::default() };
    assert_eq!(
        subtitles(&film, true),
        "WEBVTT\n\n1\n00:00:00.250 --> 00:00:02.000\n{x}\n\n\
         2\n01:01:01.500 --> 01:06:40.000\n&lt;b&gt;a &amp; b&lt;/b&gt;\n1 --&gt; 2\n\n"
    );
    let subrip = subtitles(&film, false);
    assert!(
        subrip.starts_with("1\n00:00:00,250 --> 00:00:02,000\n") && !subrip.contains("<b") && !subrip.contains("{x")
    );
    assert_eq!(subrip.matches("-->").count(), 2);
}
