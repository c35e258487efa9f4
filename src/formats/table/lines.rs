//! Lines of text, whatever the encoding and the line ends.

use std::io::{BufRead, BufReader, Read};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::formats::source::Stream;
use crate::formats::{Problem, Source};

const LONGEST_LINE: usize = 1 << 20;

/// UTF-16 is known by its byte-order mark or, failing that, by the zeros in its plain letters.
fn utf16(head: &[u8]) -> Option<&'static Encoding> {
    let is_plain = |low: usize| {
        head.len() >= 8 && head.chunks_exact(2).take(32).all(|pair| pair[1 - low] == 0 && pair[low] >= b'\t')
    };
    match head {
        [0xff, 0xfe, ..] => Some(UTF_16LE),
        [0xfe, 0xff, ..] => Some(UTF_16BE),
        _ => [UTF_16LE, UTF_16BE].into_iter().enumerate().find(|(low, _)| is_plain(*low)).map(|(_, found)| found),
    }
}

pub fn is_text(source: &Source) -> bool {
    let head = source.head();
    let strays = head.iter().filter(|&&byte| byte < b'\t').count();
    !head.is_empty() && (utf16(head).is_some() || 50 * strays <= head.len())
}

/// The source itself, unless it is UTF-16.
pub fn as_utf8(source: &Source) -> Result<Source, Problem> {
    let Some(encoding) = utf16(source.head()) else { return Ok(source.clone()) };
    let (mut decoder, mut stream) = (encoding.new_decoder(), source.stream());
    let (mut wide, mut narrow) = (vec![0; 1 << 16], vec![0; 1 << 17]);
    source.rewritten(|out| {
        loop {
            let count = stream.read(&mut wide)?;
            let (_, _, written, _) = decoder.decode_to_utf8(&wide[..count], &mut narrow, count == 0);
            out.write_all(&narrow[..written])?;
            if count == 0 {
                return Ok(());
            }
        }
    })
}

pub struct Line<'a> {
    /// Counted from one.
    pub number: usize,
    pub text: &'a str,
    /// False if the file stops without ending the line.
    pub is_ended: bool,
}

pub struct Lines {
    reader: BufReader<Stream>,
    bytes: Vec<u8>,
    recoded: String,
    number: usize,
}

impl Lines {
    pub fn of(source: &Source) -> Self {
        let reader = BufReader::with_capacity(1 << 16, source.stream());
        Self { reader, bytes: Vec::new(), recoded: String::new(), number: 0 }
    }

    pub fn next(&mut self) -> Result<Option<Line<'_>>, Problem> {
        self.bytes.clear();
        self.number += 1;
        let is_ended = self.read_to_line_end()?;
        if !is_ended && self.bytes.is_empty() {
            return Ok(None);
        }
        // What is not UTF-8 is most likely from Excel on Windows.
        let text = std::str::from_utf8(&self.bytes).unwrap_or_else(|_| {
            self.recoded = WINDOWS_1252.decode_without_bom_handling(&self.bytes).0.into_owned();
            &self.recoded
        });
        let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
        Ok(Some(Line { number: self.number, text, is_ended }))
    }

    fn read_to_line_end(&mut self) -> Result<bool, Problem> {
        loop {
            let buffer = self.reader.fill_buf()?;
            let end = buffer.iter().position(|&byte| byte == b'\n' || byte == b'\r');
            let (taken, is_return) = (end.unwrap_or(buffer.len()), end.is_some_and(|end| buffer[end] == b'\r'));
            self.bytes.extend_from_slice(&buffer[..taken]);
            self.reader.consume(taken + usize::from(end.is_some()));
            if self.bytes.len() > LONGEST_LINE {
                return Err(Problem::at_line(
                    self.number,
                    "it is longer than the limit of 1 MiB, so this is not a table",
                ));
            }
            if is_return && self.reader.fill_buf()?.first() == Some(&b'\n') {
                self.reader.consume(1);
            }
            if end.is_some() || taken == 0 {
                return Ok(end.is_some());
            }
        }
    }
}

/// The text of a comment, if the line is one.
pub fn comment(line: &str) -> Option<&str> {
    // A spreadsheet quotes a comment that has a comma in it.
    let line = line.trim_start();
    let unquoted = line.strip_prefix('"').filter(|rest| rest.starts_with("# ")).unwrap_or(line);
    let is_failed_formula =
        ["#DIV/0!", "#N/A", "#NAME?", "#NUM!", "#REF!", "#VALUE!"].iter().any(|error| line.starts_with(error));
    let is_comment = (unquoted.starts_with(['#', '%', '!']) || unquoted.starts_with("//")) && !is_failed_formula;
    is_comment.then(|| unquoted.trim_start_matches(['#', '%', '!', '/']).trim())
}

/// Whether a line holds only spaces, delimiters or a rule such as `-----`.
pub fn is_blank(line: &str) -> bool {
    line.chars().all(|c| c.is_whitespace() || ",;|\"-=+*_:`".contains(c))
}
