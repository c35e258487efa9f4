//! A table's first lines, from which its layout is worked out.

use super::lines::{Lines, is_blank};
use crate::formats::{InputFile, Problem};

const SAMPLE_LINES: usize = 2000;
const SAMPLE_BYTES: usize = 1 << 20;

pub struct SampleLine {
    pub number: usize,
    pub text: String,
}

pub fn sample(input: &InputFile) -> Result<Vec<SampleLine>, Problem> {
    let (mut lines, mut sample, mut bytes) = (Lines::of(input), Vec::new(), 0);
    while sample.len() < SAMPLE_LINES
        && bytes < SAMPLE_BYTES
        && let Some(line) = lines.next()?
    {
        if !is_blank(line.text) {
            bytes += line.text.len();
            sample.push(SampleLine { number: line.number, text: line.text.to_owned() });
        }
    }
    Ok(sample)
}
