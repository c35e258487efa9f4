//! A student's answers and what they have pinned, kept for each lesson or scene until they make their report.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{StoreError, read_toml, stem_for, unused_path, write_toml};
use crate::files::{self, Files};
use crate::scene::Scene;

const VERSION: i64 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Notebook {
    version: i64,
    pub title: String,
    /// The student's.
    pub name: String,
    pub replies: Vec<Reply>,
    pub scores: Vec<Score>,
    pub entries: Vec<Entry>,
    /// Where it and its pictures are.
    #[serde(skip)]
    folder: PathBuf,
    /// Whether there is a file that could not be read, and so must not be written over.
    #[serde(skip)]
    is_blocked: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Reply {
    pub question: String,
    /// As it stands in the panel.
    pub text: String,
    /// Each text that was handed in, the first first.
    pub handed_in: Vec<String>,
}

/// How a mystery has been matched.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Score {
    /// The mystery's.
    pub seed: u32,
    pub tries: u32,
    pub last: u32,
    pub best: u32,
    /// The settings of the best try, by name.
    pub settings: Vec<[String; 2]>,
    /// Tries after this do not count.
    pub is_revealed: bool,
}

/// A picture, a plot or a measurement, with what reproduces it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Entry {
    pub title: String,
    /// The student's words.
    pub note: String,
    /// The name of a PNG in the notebook's folder.
    pub picture: Option<String>,
    pub rows: Vec<Vec<String>>,
    /// Whether the first row is one of headings.
    pub has_headings: bool,
    /// As TOML, and the time in its units.
    pub scene: String,
    pub time: f64,
    pub link: Option<String>,
}

impl Notebook {
    /// The folder of a scene's notebook. Two lessons may have one title, but hardly one question too.
    pub fn folder_for(notebooks: &Path, scene: &Scene) -> PathBuf {
        let mut crc = flate2::Crc::new();
        crc.update(scene.title.as_bytes());
        crc.update(scene.lesson.as_ref().map_or("", |lesson| &lesson.question).as_bytes());
        notebooks.join(format!("{}-{:08x}", stem_for(&scene.title), crc.sum()))
    }

    /// The one in `folder`, or else an empty one, with the reason if that is not because there was none.
    pub fn open(folder: PathBuf, title: &str) -> (Self, Option<StoreError>) {
        let empty = Self { version: VERSION, title: title.to_owned(), folder, ..Self::default() };
        match Files::default().exists(&empty.path()).then(|| read_toml::<Self>(&empty.path(), VERSION)) {
            None => (empty, None),
            Some(Ok(stored)) => (Self { version: VERSION, title: empty.title, folder: empty.folder, ..stored }, None),
            Some(Err(error)) => (Self { is_blocked: true, ..empty }, Some(error)),
        }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    fn path(&self) -> PathBuf {
        self.folder.join("notebook.toml")
    }

    pub fn write(&self) -> Result<(), StoreError> {
        if self.is_blocked { Ok(()) } else { write_toml(&self.path(), self) }
    }

    pub fn reply(&self, question: &str) -> Option<&Reply> {
        self.replies.iter().find(|reply| reply.question == question)
    }

    pub fn reply_mut(&mut self, question: &str) -> &mut Reply {
        match self.replies.iter().position(|reply| reply.question == question) {
            Some(index) => &mut self.replies[index],
            None => self.replies.push_mut(Reply { question: question.to_owned(), ..Reply::default() }),
        }
    }

    /// The last reply to this question that was handed in.
    pub fn handed_in(&self, question: &str) -> Option<&str> {
        self.reply(question)?.handed_in.last().map(String::as_str)
    }

    pub fn score(&self, seed: u32) -> Option<&Score> {
        self.scores.iter().find(|score| score.seed == seed)
    }

    pub fn score_mut(&mut self, seed: u32) -> &mut Score {
        match self.scores.iter().position(|score| score.seed == seed) {
            Some(index) => &mut self.scores[index],
            None => self.scores.push_mut(Score { seed, ..Score::default() }),
        }
    }

    pub fn picture_path(&self, entry: &Entry) -> Option<PathBuf> {
        Some(self.folder.join(Path::new(entry.picture.as_ref()?).file_name()?))
    }

    pub fn new_picture_path(&self) -> Result<PathBuf, StoreError> {
        let taken = Vec::from_iter(self.entries.iter().filter_map(|entry| self.picture_path(entry)));
        unused_path(&self.folder, "picture", "png", &Vec::from_iter(taken.iter().map(PathBuf::as_path)))
    }

    pub fn remove(&mut self, index: usize) -> Result<(), StoreError> {
        let entry = (index < self.entries.len()).then(|| self.entries.remove(index));
        let path = entry.and_then(|entry| self.picture_path(&entry)).filter(|path| Files::default().exists(path));
        path.map_or(Ok(()), |path| files::remove(&path).map_err(StoreError::at(&path)))
    }

    pub fn clear(&mut self) -> Result<(), StoreError> {
        (self.name, self.replies, self.scores) = Default::default();
        (0..self.entries.len()).try_for_each(|_| self.remove(0))
    }
}
