//! Adding to the description of a finished video's track. Neither ffmpeg's flags nor the `mp4` crate can write these boxes.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::Path;

use crate::files::write_atomically;

/// A box's length and name.
const HEADER: usize = 8;
/// The fields of a video's sample entry, which come before its own boxes.
const ENTRY_FIELDS: usize = 78;

pub fn packed(name: &[u8; 4], contents: &[u8]) -> Vec<u8> {
    [&((HEADER + contents.len()) as u32).to_be_bytes(), name, contents].concat()
}

fn number(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0, |number, &byte| number << 8 | u64::from(byte))
}

/// Adds to a big-endian number, unless it would not fit.
fn grow(bytes: &mut [u8], by: usize) -> Option<()> {
    let sum = (number(bytes) + by as u64).to_be_bytes();
    let (lost, kept) = sum.split_at(8 - bytes.len());
    (number(lost) == 0).then(|| bytes.copy_from_slice(kept))
}

/// The boxes in `parent`, after its header and so many bytes of `fields`.
fn children(bytes: &[u8], parent: Range<usize>, fields: usize) -> impl Iterator<Item = Range<usize>> {
    let at = move |start: usize| {
        let end = start + number(bytes.get(start..start + 4)?) as usize;
        (start + HEADER..=parent.end).contains(&end).then_some(start..end)
    };
    std::iter::successors(at(parent.start + HEADER + fields), move |last| at(last.end))
}

/// The `moov` box, which is at `place` in its file, with `boxes` after the first track's codec settings.
fn with_boxes(mut movie: Vec<u8>, place: u64, boxes: &[u8]) -> Option<Vec<u8>> {
    let find = |parent: &Range<usize>, name: &[u8; 4]| {
        children(&movie, parent.clone(), 0).find(|child| &movie[child.start + 4..][..4] == name)
    };
    // The fragments of an unfinished file hold offsets of their own.
    find(&(0..movie.len()), b"mvex").is_none().then_some(())?;
    let (mut starts, mut tables, mut offsets) = (vec![0], None, Vec::new());
    for track in children(&movie, 0..movie.len(), 0).filter(|child| &movie[child.start + 4..][..4] == b"trak") {
        let media = find(&track, b"mdia")?;
        let information = find(&media, b"minf")?;
        let own = find(&information, b"stbl")?;
        offsets.push(find(&own, b"stco").map(|it| (it, 4)).or(find(&own, b"co64").map(|it| (it, 8)))?);
        tables.get_or_insert_with(|| {
            starts.extend([track.start, media.start, information.start, own.start]);
            own
        });
    }
    let parent = tables?;
    let entries = find(&parent, b"stsd")?;
    let entry = children(&movie, entries.clone(), 8).next()?;
    let settings = children(&movie, entry.clone(), ENTRY_FIELDS).next()?;
    if movie[settings.end..].starts_with(boxes) {
        return Some(movie);
    }
    for (table, width) in offsets {
        let offsets = movie.get_mut(table.start + HEADER + 8..table.end)?.chunks_exact_mut(width);
        offsets.filter(|offset| number(offset) > place).try_for_each(|offset| grow(offset, boxes.len()))?;
    }
    starts.extend([entries.start, entry.start]);
    starts.into_iter().try_for_each(|start| grow(&mut movie[start..start + 4], boxes.len()))?;
    movie.splice(settings.end..settings.end, boxes.iter().copied());
    Some(movie)
}

fn unexpected() -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, "its index is not laid out as expected")
}

/// Where the `moov` box is.
fn find_movie(mut file: &File) -> io::Result<Range<u64>> {
    let (mut start, mut header) = (0u64, [0; 16]);
    loop {
        file.seek(SeekFrom::Start(start))?;
        file.read_exact(&mut header)?;
        let length = if number(&header[..4]) == 1 { number(&header[HEADER..]) } else { number(&header[..4]) };
        let end = start.checked_add(length).filter(|_| length >= HEADER as u64).ok_or_else(unexpected)?;
        if &header[4..HEADER] == b"moov" {
            return Ok(start..end);
        }
        start = end;
    }
}

/// Puts `boxes` in the sample entry of a file whose first track is its video, unless they are there already.
pub fn add_to_video(path: &Path, boxes: &[u8]) -> io::Result<()> {
    let mut file = File::open(path)?;
    let place = find_movie(&file)?;
    file.rewind()?;
    // Windows cannot replace a file that is open, so the closure takes it.
    write_atomically(path, move |out| {
        io::copy(&mut (&file).take(place.start), out)?;
        let mut movie = Vec::new();
        (&file).take(place.end - place.start).read_to_end(&mut movie)?;
        out.write_all(&with_boxes(movie, place.start, boxes).ok_or_else(unexpected)?)?;
        io::copy(&mut file, out).map(drop)
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn movie(extra: &[u8], offsets: [u32; 2]) -> Vec<u8> {
        let inside = [&[0; ENTRY_FIELDS][..], &packed(b"avcC", &[1, 2]), extra, &packed(b"pasp", &[3])].concat();
        let entries = packed(b"stsd", &[&[0; 8][..], &packed(b"avc1", &inside)].concat());
        let offsets = packed(b"stco", &[0, 2, offsets[0], offsets[1]].map(u32::to_be_bytes).concat());
        let names = [b"stbl", b"minf", b"mdia", b"trak", b"moov"];
        names.into_iter().fold([entries, offsets].concat(), |inner, name| packed(name, &inner))
    }

    #[test]
    fn boxes_are_added_once_and_only_the_frames_after_them_move() {
        let extra = packed(b"st3d", &[0, 0, 0, 0, 1]);
        let marked = movie(&extra, [40, 913]);
        assert_eq!(with_boxes(movie(&[], [40, 900]), 100, &extra), Some(marked.clone()));
        assert_eq!(with_boxes(marked.clone(), 100, &extra), Some(marked));
        assert_eq!(with_boxes(movie(&[], [40, u32::MAX]), 100, &extra), None);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn a_damaged_index_is_refused_or_grows_by_the_boxes(at: prop::sample::Index, byte: u8) {
            let mut bytes = movie(&[], [40, 900]);
            *at.get_mut(&mut bytes) = byte;
            let length = bytes.len();
            prop_assert!(with_boxes(bytes, 100, &packed(b"st3d", &[])).is_none_or(|it| it.len() == length + HEADER));
        }
    }
}
