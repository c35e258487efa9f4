//! FITS binary tables. Their columns are matched and checked as those of any table are.

use fitsio_pure::bintable::{
    BinaryColumnData, BinaryColumnType, apply_column_scaling, extract_column_scaling, parse_binary_table_columns,
    read_binary_column_range,
};
use fitsio_pure::hdu::{Hdu, HduInfo, parse_fits_headers};
use fitsio_pure::value::Value;

use super::input::BATCH;
use super::table::{self, BinaryTable, text_cell};
use super::{Contents, Format, InputFile, Problem, ReadOptions, Stamp};
use crate::columns::Column;

pub(super) const FORMAT: Format = Format {
    recognizes: |input| input.head().starts_with(b"SIMPLE  ="),
    read,
    stamp: |input| Table::first_in(input).map(|table| Stamp { time: table.time(), ..Stamp::default() }),
    writer: None,
};

/// The standard's limit.
const MOST_COLUMNS: usize = 999;

fn read(input: &InputFile, options: &ReadOptions, wanted: &[&'static Column]) -> Result<Contents, Problem> {
    let mut table = Table::first_in(input)?;
    table.bytes = input.bytes(0, table.hdu.data_start + table.hdu.data_len)?;
    let time = table.time();
    let mut contents = table::read_binary(input, "fits", Box::new(table), options, wanted)?;
    contents.file.bodies.time = time.unwrap_or(contents.file.bodies.time);
    Ok(contents)
}

fn damaged(error: impl std::fmt::Display) -> Problem {
    Problem::at("FITS header", format!("the file is truncated or damaged ({error})"))
}

/// A number or a word in each row: a column, or one axis of a column of vectors.
struct Field {
    label: String,
    column: usize,
    axis: usize,
    width: usize,
}

struct Table {
    hdu: Hdu,
    rows: usize,
    fields: Vec<Field>,
    bytes: Vec<u8>,
}

impl Table {
    fn first_in(input: &InputFile) -> Result<Self, Problem> {
        // Sizes in a damaged header could lead round in a circle.
        let mut blocks = 0..=input.len() / 2880;
        let read_at = |offset: usize, block: &mut [u8]| {
            let read = blocks.next().and_then(|_| input.fill(offset as u64, block).ok());
            read.ok_or(fitsio_pure::Error::UnexpectedEof)
        };
        for hdu in parse_fits_headers(input.len() as usize, read_at).map_err(damaged)?.hdus {
            if let HduInfo::BinaryTable { naxis1, naxis2, tfields, .. } = hdu.info {
                return Self::of(hdu, [naxis1, naxis2], tfields, input.len());
            }
        }
        Err(Problem::Unsupported(
            "this FITS file has no binary table, only images or a table of text; \
             astropy's `Table.read(…).write('bodies.ecsv')` converts the latter"
                .into(),
        ))
    }

    fn of(hdu: Hdu, [row_size, rows]: [usize; 2], count: usize, size: u64) -> Result<Self, Problem> {
        let columns = parse_binary_table_columns(&hdu.cards, count.min(MOST_COLUMNS + 1)).map_err(damaged)?;
        let widths = columns.iter().fold(0_usize, |sum, column| sum.saturating_add(column.byte_width));
        let fits =
            row_size.saturating_mul(rows) <= hdu.data_len && hdu.data_start.saturating_add(hdu.data_len) as u64 <= size;
        if count > MOST_COLUMNS || widths != row_size || !fits {
            return Err(damaged("its columns do not add up to its rows"));
        }
        let mut fields = Vec::new();
        for (column, found) in columns.iter().enumerate() {
            use BinaryColumnType::{Ascii, Byte, Double, Float, Int, Long, Short};
            let name = found.name.as_deref().unwrap_or_default().trim();
            let (width, endings): (_, &[&str]) = match (&found.col_type, found.repeat) {
                (Ascii, 1..) | (Byte | Short | Int | Long | Float | Double, 1) => (1, &[""]),
                (Short | Int | Long | Float | Double, width @ (2 | 3)) => (width, &["_x", "_y", "_z"][..width]),
                _ => (0, &[""]),
            };
            fields.extend(endings.iter().enumerate().map(|(axis, end)| Field {
                label: format!("{name}{end}"),
                column,
                axis,
                width,
            }));
        }
        Ok(Self { hdu, rows, fields, bytes: Vec::new() })
    }

    fn card(&self, keyword: &str) -> Option<&Value> {
        self.hdu.cards.iter().find(|card| card.keyword_str() == keyword)?.value.as_ref()
    }

    fn time(&self) -> Option<f64> {
        match *self.card("TIME")? {
            Value::Float(time) => Some(time),
            Value::Integer(time) => Some(time as f64),
            _ => None,
        }
    }

    /// A field's cells in some rows, with every digit.
    fn cells(&self, field: &Field, first: usize, count: usize) -> Result<Vec<String>, Problem> {
        if field.width == 0 {
            return Ok(vec![String::new(); count]);
        }
        let data = read_binary_column_range(&self.bytes, &self.hdu, field.column, first, count).map_err(damaged)?;
        let (scale, zero) = extract_column_scaling(&self.hdu.cards, field.column + 1);
        fn spelled<T: std::fmt::Debug>(values: impl IntoIterator<Item = T>, field: &Field) -> Vec<String> {
            values.into_iter().skip(field.axis).step_by(field.width).map(|value| format!("{value:?}")).collect()
        }
        Ok(match data {
            BinaryColumnData::Ascii(words) => words.iter().map(|word| text_cell(word.trim())).collect(),
            // Ids have more digits than a double holds.
            BinaryColumnData::Long(ids) if scale == 1.0 && zero.fract() == 0.0 => {
                spelled(ids.into_iter().map(|id| i128::from(id).saturating_add(zero as i128)), field)
            }
            BinaryColumnData::Double(_) | BinaryColumnData::Float(_) => {
                spelled(apply_column_scaling(&data, scale, zero), field)
            }
            _ => apply_column_scaling(&data, scale, zero)
                .iter()
                .skip(field.axis)
                .step_by(field.width)
                .map(f64::to_string)
                .collect(),
        })
    }
}

impl BinaryTable for Table {
    fn headings(&self) -> Vec<(String, Option<String>)> {
        let unit = |field: &Field| match self.card(&format!("TUNIT{}", field.column + 1))? {
            Value::String(unit) => Some(unit.trim().to_owned()),
            _ => None,
        };
        self.fields.iter().map(|field| (field.label.clone(), unit(field))).collect()
    }

    fn each_row(&self, visit: &mut dyn FnMut(&[&str]) -> Result<(), Problem>) -> Result<(), Problem> {
        for first in (0..self.rows).step_by(BATCH) {
            let count = BATCH.min(self.rows - first);
            let fields =
                self.fields.iter().map(|field| self.cells(field, first, count)).collect::<Result<Vec<_>, _>>()?;
            for row in 0..count {
                visit(&Vec::from_iter(fields.iter().map(|cells| cells.get(row).map_or("", String::as_str))))?;
            }
        }
        Ok(())
    }
}
