//! Embedded-atom tables in DYNAMO's `funcfl` and `setfl` layouts, and LAMMPS's `fs`.
//!
//! Names of files vary too much to go by. A `funcfl` file has numbers where the others have comments, and an `fs`
//! file is a `setfl` one with more tables.

use super::{Eam, EamElement, Spline, elements};

/// In bytes. Sixteen elements at 10,000 points each take a third of this.
pub const LARGEST_FILE: u64 = 256 << 20;
const MOST_SAMPLES: usize = 1_000_000;
/// More than there are. The memory grows as the square of the count, however short the file is.
const MOST_NAMED: usize = 200;
/// A hartree times a bohr, as roughly as the programs that fitted `funcfl` tables had them.
const COULOMB: f64 = 27.2 * 0.529;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("line {line}: {problem}")]
pub struct TableError {
    pub line: usize,
    pub problem: String,
}

type Outcome<T> = Result<T, TableError>;

fn number(word: &str) -> Option<f64> {
    let parsed = word.parse().or_else(|_| word.replace(['D', 'd'], "e").parse());
    parsed.ok().filter(|value: &f64| value.abs() < 1e30)
}

/// The counts and spacings of the samples in density and in distance.
#[derive(Clone, Copy)]
struct Grid {
    in_density: (usize, f64),
    in_distance: (usize, f64),
    cutoff: f64,
}

#[derive(Clone)]
struct Reader<'a> {
    lines: &'a [&'a str],
    /// How many lines have been begun, and what is left of the last.
    line: usize,
    words: std::str::SplitWhitespace<'a>,
}

impl<'a> Reader<'a> {
    fn after(lines: &'a [&'a str], comments: usize) -> Self {
        Self { lines, line: comments, words: "".split_whitespace() }
    }

    fn fault(&self, problem: impl Into<String>) -> TableError {
        TableError { line: self.line.clamp(1, self.lines.len().max(1)), problem: problem.into() }
    }

    fn word(&mut self) -> Option<&'a str> {
        loop {
            if let Some(word) = self.words.next() {
                return Some(word);
            }
            self.words = self.lines.get(self.line)?.split('#').next()?.split_whitespace();
            self.line += 1;
        }
    }

    /// The words of a line of its own.
    fn heading(&mut self, what: &str) -> Outcome<Vec<&'a str>> {
        if self.words.next().is_some() {
            return Err(self.fault(format!("a table has more or fewer values than the grid line says, before {what}")));
        }
        let first = self.word().ok_or_else(|| self.fault(format!("the file ends before {what}")))?;
        Ok([first].into_iter().chain(self.words.by_ref()).collect())
    }

    fn grid(&mut self) -> Outcome<Grid> {
        let words = self.heading("the grid line")?;
        let count = |at: usize| words.get(at)?.parse().ok().filter(|it| (Spline::FEWEST..=MOST_SAMPLES).contains(it));
        let size = |at: usize| number(words.get(at)?).filter(|size| (1e-12..=1e6).contains(size));
        let grid =
            || Some(Grid { in_density: (count(0)?, size(1)?), in_distance: (count(2)?, size(3)?), cutoff: size(4)? });
        grid().ok_or_else(|| {
            self.fault(
                "the grid line should be `Nrho drho Nr dr cutoff`, with 5 to 1,000,000 points and sizes above zero",
            )
        })
    }

    /// An element's atomic number and mass.
    fn element(&mut self, name: &str) -> Outcome<(usize, f64)> {
        let words = self.heading(&format!("the heading of {name}"))?;
        let found = || Some((words.first()?.parse().ok()?, number(words.get(1)?).filter(|&mass| mass > 0.0)?));
        found().ok_or_else(|| self.fault(format!("the heading of {name} should start with its atomic number and mass")))
    }

    fn values(&mut self, count: usize, what: &str) -> Outcome<Vec<f64>> {
        let value = |index: usize| {
            let Some(word) = self.word() else {
                return Err(self.fault(format!("the file ends after {index} of the {count} values of {what}")));
            };
            let shown: String = word.chars().take(30).collect();
            number(word).ok_or_else(|| self.fault(format!("`{shown}` in {what} is not a number under 1e30")))
        };
        (0..count).map(value).collect()
    }

    fn table(&mut self, (count, step): (usize, f64), what: &str) -> Outcome<Spline> {
        Ok(Spline::through(&self.values(count, what)?, step))
    }

    fn funcfl(mut self) -> Outcome<Eam> {
        let ((atomic_number, mass), grid) = (self.element("the element")?, self.grid()?);
        let symbol = elements::symbol(atomic_number).or(elements::weighing(mass)).unwrap_or("X").to_owned();
        let embedding = self.table(grid.in_density, "the embedding energy")?;
        let charges = self.values(grid.in_distance.0, "the effective charge")?;
        let pair = Vec::from_iter(charges.iter().map(|charge| COULOMB * charge * charge));
        let (pairs, densities) =
            (vec![Spline::through(&pair, grid.in_distance.1)], vec![self.table(grid.in_distance, "the density")?]);
        Ok(Eam { cutoff: grid.cutoff, elements: vec![EamElement { symbol, mass, embedding, densities, pairs }] })
    }

    fn setfl(mut self) -> Outcome<Eam> {
        let words = self.heading("the list of elements")?;
        let names = &words[1..];
        if words[0].parse() != Ok(names.len()) || names.is_empty() {
            return Err(self.fault(
                "it should give the count and the names of the elements; this is no funcfl, setfl or fs table",
            ));
        }
        if names.len() > MOST_NAMED {
            return Err(self.fault(format!("it names over {MOST_NAMED} elements")));
        }
        let (grid, count) = (self.grid()?, names.len());
        let mut ahead = self.clone();
        let words_left = std::iter::from_fn(|| ahead.word()).count();
        let [of_density, of_distance] = [grid.in_density.0, grid.in_distance.0].map(|points| points as f64);
        let in_setfl = count as f64 * (of_density + of_distance * (count as f64 + 3.0) / 2.0 + 4.0);
        let more_in_fs = (count as f64).powi(2) * of_distance - count as f64 * of_distance;
        let is_fs = words_left as f64 > in_setfl + 0.5 * more_in_fs.min(of_distance);

        let mut elements = Vec::new();
        for name in names {
            let (_, mass) = self.element(name)?;
            let embedding = self.table(grid.in_density, &format!("the embedding energy of {name}"))?;
            let mut density = || self.table(grid.in_distance, &format!("the density of {name}"));
            let densities =
                if is_fs { (0..count).map(|_| density()).collect::<Outcome<_>>()? } else { vec![density()?; count] };
            elements.push(EamElement { symbol: (*name).into(), mass, embedding, densities, pairs: Vec::new() });
        }
        // The order is 11, 21, 22, 31, so each element's list fills from its start.
        for (first, second) in (0..count).flat_map(|first| (0..=first).map(move |second| (first, second))) {
            let pair = self.table(grid.in_distance, &format!("the pair {}–{}", names[first], names[second]))?;
            elements[first].pairs.push(pair.clone());
            elements[second].pairs.extend((first != second).then_some(pair));
        }
        match self.word() {
            Some(_) => Err(self.fault("more values follow the last table, as in an ADP potential, which is not read")),
            None => Ok(Eam { cutoff: grid.cutoff, elements }),
        }
    }
}

impl Eam {
    pub fn parse(text: &str) -> Result<Self, TableError> {
        let text = text.replace("\r\n", "\n");
        let lines = Vec::from_iter(text.trim_end_matches('\u{1a}').split(['\n', '\r']));
        let are_numbers = |line: usize, count: usize| {
            lines.get(line).is_some_and(|line| line.split_whitespace().take(count).filter_map(number).count() == count)
        };
        match are_numbers(1, 2) && are_numbers(2, 3) {
            true => Reader::after(&lines, 1).funcfl(),
            false => Reader::after(&lines, 3).setfl(),
        }
    }
}
