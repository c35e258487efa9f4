//! Walking a GADGET file's records to find where each block lies.

use super::header::{self, Header};
use crate::formats::binary::Endian;
use crate::formats::{InputFile, Problem};
use crate::units::grouped;

/// The length of format 2's label record.
const LABEL: u32 = 8;

/// A block's place in its file.
#[derive(Clone, Copy)]
pub struct Block {
    offset: u64,
    /// Bytes for each body.
    pub stride: usize,
}

impl Block {
    pub fn row(self, row: u64) -> u64 {
        self.offset + row * self.stride as u64
    }
}

/// One file's header, and the blocks that we use.
pub struct Blocks {
    pub endian: Endian,
    pub labelled: bool,
    pub header: Header,
    pub positions: Option<Block>,
    pub velocities: Option<Block>,
    pub ids: Option<Block>,
    pub masses: Option<Block>,
    /// Of the gas.
    pub energies: Option<Block>,
    /// Of the stars, which only a label can tell.
    pub births: Option<Block>,
}

impl Blocks {
    pub fn find(input: &InputFile) -> Result<Self, Problem> {
        let mut records = Records::of(input).ok_or_else(|| Problem::at("record 1", "it is not a GADGET header"))?;
        let header = records.header()?;
        let (endian, labelled) = (records.endian, records.labelled);
        let mut blocks = Self {
            endian,
            labelled,
            header,
            positions: None,
            velocities: None,
            ids: None,
            masses: None,
            energies: None,
            births: None,
        };
        if labelled {
            while let Some(label) = records.label()? {
                blocks.take(&mut records, &label)?;
            }
            let lacks_masses = blocks.masses.is_none() && blocks.header.mass_count() > 0;
            let lacks =
                [(blocks.positions.is_none(), "POS"), (blocks.velocities.is_none(), "VEL"), (lacks_masses, "MASS")];
            if let Some((_, name)) = lacks.iter().find(|(lacking, _)| *lacking && blocks.header.count() > 0) {
                return Err(records.fault(name, "the file ends without this block, so it is truncated"));
            }
        } else if blocks.header.count() > 0 {
            // Some of GADGET's descendants write a second header. No block of vectors has that size.
            if records.length("POS")? as usize == header::SIZE {
                records.skip("second header")?;
            }
            ["POS", "VEL", "ID"].iter().try_for_each(|name| blocks.take(&mut records, name))?;
            // With no mass block, the next record is the gas's energy, which can be of the very same size.
            if blocks.header.mass_count() > 0 {
                records.pass_child_ids(&blocks.header);
                blocks.take(&mut records, "MASS")?;
            }
            if records.fits(blocks.header.counts[0]) {
                blocks.take(&mut records, "U")?;
            }
            records.check_remaining(&blocks.header)?;
        }
        Ok(blocks)
    }

    fn take(&mut self, records: &mut Records, name: &str) -> Result<(), Problem> {
        let count = self.header.count();
        match name {
            "POS" => self.positions = Some(records.block(name, count, 3)?),
            "VEL" => self.velocities = Some(records.block(name, count, 3)?),
            "ID" => self.ids = Some(records.block(name, count, 1)?),
            "MASS" if self.header.mass_count() > 0 => {
                self.masses = Some(records.block(name, self.header.mass_count(), 1)?);
            }
            "U" if !self.header.holds_entropy && records.fits(self.header.counts[0]) => {
                self.energies = Some(records.block(name, self.header.counts[0], 1)?);
            }
            "AGE" if records.fits(self.header.counts[4]) => {
                self.births = Some(records.block(name, self.header.counts[4], 1)?)
            }
            _ => records.skip(name)?,
        }
        Ok(())
    }
}

/// A position in a run of Fortran records: a length, that many bytes, and the length again.
#[derive(Clone)]
pub struct Records<'a> {
    input: &'a InputFile,
    endian: Endian,
    labelled: bool,
    offset: u64,
    /// Counted from one, without the labels.
    number: usize,
}

impl<'a> Records<'a> {
    /// The first length tells both the format and the byte order.
    pub fn of(input: &'a InputFile) -> Option<Self> {
        let head = input.head();
        Endian::BOTH.into_iter().find_map(|endian| {
            let first = endian.u32(head) as usize;
            let labelled = first == LABEL as usize && head.get(4..8) == Some(b"HEAD");
            let closes = head.get(first.saturating_add(4)..).is_some_and(|rest| endian.u32(rest) as usize == first);
            let is_header = first == header::SIZE || (first >= 32 && closes);
            (labelled || is_header).then_some(Self { input, endian, labelled, offset: 0, number: 1 })
        })
    }

    fn fault(&self, name: &str, what: impl std::fmt::Display) -> Problem {
        Problem::at(format!("record {} ({name}) at byte {}", self.number, self.offset), what)
    }

    fn length_at(&self, offset: u64) -> Result<Option<u32>, Problem> {
        let fits = offset + 4 <= self.input.len();
        Ok(fits.then(|| self.input.bytes(offset, 4)).transpose()?.map(|bytes| self.endian.u32(&bytes)))
    }

    fn length(&self, name: &str) -> Result<u32, Problem> {
        self.length_at(self.offset)?.ok_or_else(|| self.fault(name, "the file ends before it, so it is truncated"))
    }

    /// Steps over a record of `size` bytes, and returns where they start.
    fn pass(&mut self, name: &str, size: u64) -> Result<u64, Problem> {
        let start = self.offset + 4;
        match self.length_at(start + size)? {
            // Lengths wrap at 4 GiB.
            Some(closing) if closing == size as u32 => self.offset = start + size + 4,
            Some(closing) => {
                return Err(self.fault(name, format!("it opens as {size} bytes long and closes as {closing}")));
            }
            None => {
                let [size, left] = [size + 8, self.input.len() - self.offset].map(grouped);
                return Err(
                    self.fault(name, format!("it needs {size} bytes and {left} are left, so the file is truncated"))
                );
            }
        }
        self.number += 1;
        Ok(start)
    }

    fn skip(&mut self, name: &str) -> Result<(), Problem> {
        let size = self.length(name)?;
        self.pass(name, size.into()).map(drop)
    }

    /// The next label; `None` at the end, where stray bytes may follow.
    fn label(&mut self) -> Result<Option<String>, Problem> {
        if self.length_at(self.offset)? != Some(LABEL) {
            return Ok(None);
        }
        let start = self.pass("label", LABEL.into())?;
        self.number -= 1;
        Ok(Some(self.input.bytes(start, 4)?.trim_ascii().escape_ascii().to_string().replace("\\x00", "")))
    }

    fn header(&mut self) -> Result<Header, Problem> {
        if self.labelled {
            self.label()?;
        }
        let size = self.length("header")?;
        if size as usize != header::SIZE {
            let fix = "GADGET-4 writes its own kind unless it is built with GADGET2_HEADER; use that, or SnapFormat 3";
            return Err(self.fault("header", format!("it is {size} bytes long and not GADGET-2's 256. {fix}")));
        }
        let start = self.pass("header", size.into())?;
        Ok(Header::parse(&self.input.bytes(start, header::SIZE)?, self.endian))
    }

    /// A block of `count` bodies with `width` numbers each, of four or eight bytes.
    fn block(&mut self, name: &str, count: u64, width: usize) -> Result<Block, Problem> {
        let size = self.length(name)?;
        let stride = [4 * width, 8 * width].into_iter().find(|&stride| (count * stride as u64) as u32 == size);
        let Some(stride) = stride else {
            let [size, count] = [size.into(), count].map(grouped);
            return Err(self.fault(name, format!("its {size} bytes do not fit the header's count of {count} bodies")));
        };
        Ok(Block { offset: self.pass(name, count * stride as u64)?, stride })
    }

    /// Whether the next record has a number for each of `count` bodies.
    fn fits(&self, count: u64) -> bool {
        count > 0 && self.length("").is_ok_and(|size| [4 * count, 8 * count].contains(&size.into()))
    }

    /// GIZMO puts two blocks of small whole numbers between the ids and the masses: each body's child id and generation.
    fn pass_child_ids(&mut self, header: &Header) {
        let mut ahead = self.clone();
        let mut share_of_small_integers = || -> Result<f64, Problem> {
            let (block, rows) = (ahead.block("child ids", header.count(), 1)?, header.count().min(4096) as usize);
            let bytes = self.input.bytes(block.offset, rows * block.stride)?;
            // As floats, these would be zero or too small to be normal.
            let small = bytes.chunks_exact(block.stride).filter(|bytes| self.endian.integer(bytes) < 1 << 23);
            Ok(small.count() as f64 / rows as f64)
        };
        let are_ids = share_of_small_integers().is_ok_and(|share| share > 0.5)
            && share_of_small_integers().is_ok_and(|share| share == 1.0);
        if are_ids && header.units.is_none() {
            *self = ahead;
        }
    }

    /// Refuses a file that is cut in a later block. Bytes that do not start like a block are let be.
    fn check_remaining(&mut self, header: &Header) -> Result<(), Problem> {
        let counts = [header.counts[0], header.count()];
        let is_block =
            |size: u32| size > 0 && counts.iter().any(|count| [4, 8, 12, 24].map(|n| n * count).contains(&size.into()));
        while self.length_at(self.offset)?.is_some_and(is_block) {
            self.skip("after the bodies")?;
        }
        Ok(())
    }
}
