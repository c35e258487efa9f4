//! Lines of text, whatever the encoding and the line ends.

use std::borrow::Cow;
use std::io::{BufRead, BufReader, Read};

use crate::formats::{InputFile, Problem};
use crate::text::{self, LineDecoder};

const LONGEST_LINE: usize = 1 << 20;

pub fn is_text(input: &InputFile) -> bool {
    let head = input.head();
    let strays = text::decode(head).chars().filter(|&c| c < '\t').count();
    !head.is_empty() && 50 * strays <= head.len()
}

pub struct Line<'a> {
    /// Counted from one.
    pub number: usize,
    pub text: &'a str,
    /// False if the file stops without ending the line.
    pub is_ended: bool,
}

pub struct Lines {
    reader: BufReader<Box<dyn Read>>,
    decoder: LineDecoder,
    bytes: Vec<u8>,
    recoded: String,
    number: usize,
}

impl Lines {
    pub fn of(input: &InputFile) -> Self {
        let stream: Box<dyn Read> = Box::new(text::stream(input.head(), input.reader()));
        let reader = BufReader::with_capacity(1 << 16, stream);
        Self { reader, decoder: LineDecoder::default(), bytes: Vec::new(), recoded: String::new(), number: 0 }
    }

    pub fn next(&mut self) -> Result<Option<Line<'_>>, Problem> {
        self.bytes.clear();
        self.number += 1;
        let is_ended = self.read_to_line_end()?;
        if !is_ended && self.bytes.is_empty() {
            return Ok(None);
        }
        let text = match self.decoder.decode(&self.bytes, self.reader.buffer()) {
            Cow::Borrowed(text) => text,
            Cow::Owned(text) => {
                self.recoded = text;
                &self.recoded
            }
        };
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
