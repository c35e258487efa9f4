//! Reading a particle file in a page's helper: the request, and the file or the refusal as it travels back.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{FileError, Inspection, Loader, ParticleFile, Problem, ReadOptions};
use crate::columns::{IN_FILES, Values};
use crate::helper::{Task, ask};
use crate::units::Cosmology;

#[derive(Serialize, Deserialize)]
pub enum Answer {
    Read { file: Box<ParticleFile>, columns: Vec<(String, Values)>, cosmology: Option<(Vec<[f64; 2]>, bool, String)> },
    Ambiguous { cause: String, option: String, choices: Vec<String> },
    Refused(String),
}

/// What the helper does for [`Task::Read`].
pub fn answer(request: &str) -> Option<Answer> {
    let (path, options): (PathBuf, ReadOptions) = serde_json::from_str(request).ok()?;
    Some(match Loader::default().load(&path, &options).map_err(FileError::into_problem) {
        Ok(Inspection { file, columns, cosmology, .. }) => Answer::Read {
            file: Box::new(file),
            columns: columns.iter().map(|(column, values)| (column.name.to_owned(), values.clone())).collect(),
            cosmology: cosmology.map(|it| (it.epochs, it.is_per_h, it.speed_prefix.to_owned())),
        },
        Err((faulty, _)) if faulty != path => return None,
        Err((_, Problem::Ambiguous { cause, remedy })) => {
            Answer::Ambiguous { cause, option: remedy.option.to_owned(), choices: remedy.choices }
        }
        Err((_, problem)) => Answer::Refused(problem.to_string()),
    })
}

/// `None` if the file must be read here.
pub(super) fn load(path: &Path, options: &ReadOptions) -> Option<Result<Inspection, FileError>> {
    let outcome = match ask(Task::Read, || serde_json::to_string(&(path, options)).ok())? {
        Ok(Answer::Read { file, columns, cosmology }) => {
            let named = |(name, values): (String, _)| {
                Some((*IN_FILES.iter().chain(&crate::domain::COLUMNS).find(|it| it.name == name)?, values))
            };
            let cosmology =
                cosmology.map(|(epochs, is_per_h, prefix)| Cosmology { epochs, is_per_h, speed_prefix: prefix.leak() });
            Ok(Inspection {
                file: *file,
                columns: columns.into_iter().filter_map(named).collect(),
                cosmology,
                doubt: None,
            })
        }
        Ok(Answer::Ambiguous { cause, option, choices }) => Err(Problem::ambiguous(cause, option.leak(), choices)),
        Ok(Answer::Refused(why)) => Err(Problem::Unsupported(why)),
        Err(waiting) => Err(Problem::Unsupported(waiting.to_string())),
    };
    Some(outcome.map_err(|problem| problem.in_file(path)))
}
