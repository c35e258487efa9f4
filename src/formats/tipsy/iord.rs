//! The ids that ChaNGa and Gasoline keep beside a snapshot, in `NAME.iord`: a count and then an id for each body.

use crate::formats::binary::Endian;
use crate::formats::contents::zeroed;
use crate::formats::table::Lines;
use crate::formats::{InputFile, ParticleFile, Problem};

/// Gives the bodies their ids, if there is such a file. One that does not fit them gets a notice.
pub fn read_beside(snapshot: &InputFile, file: &mut ParticleFile) {
    let path = snapshot.path().with_added_extension("iord");
    if !snapshot.files().is_file(&path) {
        return;
    }
    match InputFile::open(snapshot.files(), &path).and_then(|input| read(&input, file.bodies.len() as u64)) {
        Ok(ids) => file.bodies.ids = Some(ids),
        Err(problem) => file.notices.push(format!("{}, so its ids are not used", problem.in_file(&path))),
    }
    file.parts = vec![snapshot.path().to_owned(), path];
}

fn read(input: &InputFile, count: u64) -> Result<Vec<u64>, Problem> {
    let endian = Endian::BOTH.into_iter().find(|endian| u64::from(endian.u32(input.head())) == count);
    if let Some((endian, size)) = endian.zip([4, 8].into_iter().find(|size| input.len() == 4 + size * count)) {
        let mut ids = zeroed(count)?;
        input.decode_rows(4, size as usize, &mut ids, |bytes| endian.integer(bytes))?;
        return Ok(ids);
    }
    let (mut lines, mut numbers) = (Lines::of(input), Vec::new());
    while let Some(line) = lines.next()? {
        for word in line.text.split_whitespace() {
            numbers.push(word.parse().map_err(|_| Problem::at_line(line.number, "it is not a whole number"))?);
        }
    }
    match numbers.split_first() {
        Some((&stated, ids)) if stated == count && ids.len() as u64 == count => Ok(ids.to_vec()),
        _ => Err(Problem::Unsupported(format!("it does not list the snapshot's {count} bodies"))),
    }
}
