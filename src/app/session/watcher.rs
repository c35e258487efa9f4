//! Notices when the scene's file is saved.
//!
//! It looks at the file's date and length, which works on network drives and with editors that
//! replace the file, and it wakes the window only for a change.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use super::Waker;

const LOOK_EVERY: Duration = Duration::from_millis(200);

type Stamp = Option<(SystemTime, u64)>;

fn stamp(path: &Path) -> Stamp {
    path.metadata().and_then(|file| Ok((file.modified()?, file.len()))).ok()
}

struct Watch {
    path: PathBuf,
    /// As of the last look, and as of the last change that was reported.
    seen: Stamp,
    reported: Stamp,
    changed: bool,
}

impl Watch {
    /// A change counts once the file has been still for a look, so that half a save is not read.
    fn look(&mut self) -> bool {
        let now = stamp(&self.path);
        let is_settled_change = now.is_some() && now == self.seen && now != self.reported;
        if is_settled_change {
            (self.reported, self.changed) = (now, true);
        }
        self.seen = now;
        is_settled_change
    }
}

pub struct Watcher(Arc<Mutex<Option<Watch>>>);

impl Watcher {
    pub fn start(wake: Waker) -> Self {
        let watch: Arc<Mutex<Option<Watch>>> = Arc::default();
        let while_wanted = Arc::downgrade(&watch);
        // A page has only a copy of the file.
        if crate::app::IS_PAGE {
            return Self(watch);
        }
        std::thread::spawn(move || {
            let look = |watch: Arc<Mutex<Option<Watch>>>| {
                watch.lock().is_ok_and(|mut it| it.as_mut().is_some_and(Watch::look))
            };
            while let Some(changed) = while_wanted.upgrade().map(look) {
                if changed {
                    wake();
                }
                std::thread::sleep(LOOK_EVERY);
            }
        });
        Self(watch)
    }

    pub fn watch(&self, path: Option<&Path>) {
        if let Ok(mut watch) = self.0.lock()
            && watch.as_ref().map(|watch| watch.path.as_path()) != path
        {
            *watch = path.map(|path| Watch {
                path: path.to_owned(),
                seen: stamp(path),
                reported: stamp(path),
                changed: false,
            });
        }
    }

    /// Takes the file as it is now for read.
    pub fn acknowledge(&self) {
        if let Some(watch) = self.0.lock().ok().as_mut().and_then(|watch| watch.as_mut()) {
            (watch.seen, watch.reported, watch.changed) = (stamp(&watch.path), stamp(&watch.path), false);
        }
    }

    pub fn has_changed(&self) -> bool {
        self.0.lock().is_ok_and(|mut watch| watch.as_mut().is_some_and(|watch| std::mem::take(&mut watch.changed)))
    }
}
