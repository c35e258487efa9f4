//! The frames of a dump or an XYZ file, so that it can be played as a series is.

use std::io::{BufRead, BufReader};

use super::{dump, xyz};
use crate::formats::{Format, InputFile, Problem};

#[derive(Clone)]
pub(crate) struct Frames {
    input: InputFile,
    pub(in crate::formats) format: &'static Format,
    /// The byte at which each starts.
    starts: Vec<u64>,
    /// The time of each, if it states one.
    pub times: Vec<Option<f64>>,
}

impl std::fmt::Debug for Frames {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} frames", self.starts.len())
    }
}

impl Frames {
    /// `None` for any other file, and for one of a single frame. A last frame that is still being written is left out.
    pub(in crate::formats) fn find(input: InputFile) -> Result<Option<Self>, Problem> {
        let is_dump = (dump::FORMAT.recognizes)(&input);
        if !is_dump && !(xyz::FORMAT.recognizes)(&input) {
            return Ok(None);
        }
        let (mut reader, mut line, mut offset) = (BufReader::with_capacity(1 << 16, input.reader()), Vec::new(), 0);
        // Gives the start of the next whole line, and where that ends.
        let mut next = || -> Result<Option<(String, u64)>, Problem> {
            line.clear();
            offset += reader.read_until(b'\n', &mut line)? as u64;
            let start = String::from_utf8_lossy(&line[..line.len().min(24)]);
            Ok(line.ends_with(b"\n").then(|| (start.trim_start_matches('\u{feff}').trim().to_owned(), offset)))
        };
        let (mut starts, mut start, mut count, mut is_count) = (Vec::new(), 0, None::<u64>, !is_dump);
        while let Some((text, mut end)) = next()? {
            count = if is_count { text.parse().ok() } else { count };
            is_count = !is_dump || text.starts_with("ITEM: NUMBER OF ATOMS");
            let Some(count) = count.filter(|_| !is_dump || text.starts_with("ITEM: ATOMS")) else { continue };
            let mut left = count.saturating_add((!is_dump).into());
            while left > 0
                && let Some((_, later)) = next()?
            {
                (left, end) = (left - 1, later);
            }
            starts.extend((left == 0).then_some(start));
            start = end;
        }
        let format = if is_dump { &dump::FORMAT } else { &xyz::FORMAT };
        if starts.len() < 2 {
            return Ok(None);
        }
        let time = |&start: &u64| Ok((format.stamp)(&input.starting_at(start)?)?.time);
        Ok(Some(Self { times: starts.iter().map(time).collect::<Result<_, Problem>>()?, input, format, starts }))
    }

    /// The file from one frame on.
    pub(in crate::formats) fn from(&self, frame: usize) -> Result<InputFile, Problem> {
        Ok(self.input.starting_at(self.starts[frame])?)
    }
}
