//! Reading a file of atoms line by line, and writing its rows.

use std::fmt::{Display, Write as _};
use std::io::Write;

use glam::DVec3;
use rayon::prelude::*;

use crate::formats::columns::{OutputColumns, Rows};
use crate::formats::input::BATCH;
use crate::formats::table::Lines;
use crate::formats::{InputFile, Problem};

/// One line at a time, which knows its number.
pub struct Cursor {
    lines: Lines,
    pub text: String,
    line: usize,
    is_ended: bool,
    is_held: bool,
}

impl Cursor {
    pub fn of(input: &InputFile) -> Self {
        Self { lines: Lines::of(input), text: String::new(), line: 0, is_ended: true, is_held: false }
    }

    /// Moves to the next line, if there is one.
    pub fn advance(&mut self) -> Result<bool, Problem> {
        if std::mem::take(&mut self.is_held) {
            return Ok(true);
        }
        let Some(line) = self.lines.next()? else { return Ok(false) };
        line.text.trim().clone_into(&mut self.text);
        (self.line, self.is_ended) = (line.number, line.is_ended);
        Ok(true)
    }

    /// Moves to the next line that is not blank.
    pub fn advance_to_text(&mut self) -> Result<bool, Problem> {
        while self.advance()? {
            if !self.text.is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Makes the present line the next one too.
    pub fn hold(&mut self) {
        self.is_held = true;
    }

    /// Whether any text is left.
    pub fn has_more(&mut self) -> bool {
        self.advance_to_text().unwrap_or(true)
    }

    pub fn require(&mut self, what: impl Display) -> Result<(), Problem> {
        if self.advance_to_text()? { Ok(()) } else { Err(self.fault(format!("the file ends before {what}"))) }
    }

    pub fn fault(&self, what: impl Display) -> Problem {
        Problem::at_line(self.line, what)
    }

    /// The words before any `#`.
    pub fn words(&self) -> Vec<&str> {
        self.text.split('#').next().unwrap_or_default().split_whitespace().collect()
    }

    fn parsed<T>(
        &self,
        words: &[&str],
        at: usize,
        kind: &str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<T, Problem> {
        let word =
            words.get(at).ok_or_else(|| self.fault(format!("it has only {} values, and needs more", words.len())))?;
        parse(word).ok_or_else(|| self.fault(format!("`{}` is not {kind}", String::from_iter(word.chars().take(30)))))
    }

    pub fn number(&self, words: &[&str], at: usize) -> Result<f64, Problem> {
        self.parsed(words, at, "a finite number", |word| word.parse().ok().filter(|it: &f64| it.is_finite()))
    }

    pub fn whole(&self, words: &[&str], at: usize) -> Result<u64, Problem> {
        self.parsed(words, at, "a whole number", |word| word.parse().ok())
    }

    pub fn vector(&self, words: &[&str], at: [usize; 3]) -> Result<DVec3, Problem> {
        Ok(DVec3::new(self.number(words, at[0])?, self.number(words, at[1])?, self.number(words, at[2])?))
    }

    /// For a file whose last line was read, and may have lost the end of its last number.
    pub fn doubt(&self) -> Option<String> {
        (!self.is_ended).then(|| format!("line {} has no line end, so its last number may be cut short", self.line))
    }
}

/// Writes a line for each of `count` rows, formatted on every core.
pub fn write_rows(out: &mut dyn Write, count: usize, row: impl Fn(&mut Row, usize) + Sync) -> Result<(), Problem> {
    let batch = |&start: &usize| {
        let mut text = Row(String::new());
        for index in start..count.min(start + BATCH) {
            row(&mut text, index);
            text.0.pop();
            text.0.push('\n');
        }
        text.0
    };
    for round in Vec::from_iter((0..count).step_by(BATCH)).chunks(rayon::current_num_threads()) {
        round.par_iter().map(batch).collect::<Vec<_>>().iter().try_for_each(|text| out.write_all(text.as_bytes()))?;
    }
    Ok(())
}

/// Values that are each followed by a space. Numbers have every digit that is needed to read them back.
pub struct Row(String);

impl Row {
    pub fn word(&mut self, word: impl Display) -> &mut Self {
        // Writing to a `String` cannot fail.
        let _ = write!(self.0, "{word} ");
        self
    }

    pub fn number(&mut self, value: f64) -> &mut Self {
        self.word(format_args!("{value:?}"))
    }

    pub fn vector(&mut self, vector: DVec3) -> &mut Self {
        self.number(vector.x).number(vector.y).number(vector.z)
    }

    pub fn image(&mut self, image: DVec3) -> &mut Self {
        self.word(image.x as i64).word(image.y as i64).word(image.z as i64)
    }

    pub fn columns(&mut self, columns: &OutputColumns, row: usize) {
        for (_, rows) in columns {
            match rows {
                Rows::Vectors(values) => self.vector(values[row]),
                Rows::Scalars(values) => self.number(values[row]),
                Rows::Integers(values) => self.word(values[row]),
            };
        }
    }
}
