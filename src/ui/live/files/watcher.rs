//! Says when the files of an experiment have been saved.
//!
//! A watch on a file dies at the first save by rename, and one on its folder misses a symlink's
//! target and dies with the folder. So events from several folders only mean "look again", and
//! it is the files' contents that decide.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant, SystemTime};
use std::{fs, thread};

use notify::{EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::base::{Error, Result};
use crate::files::Source;

/// A save is over once the files have stayed the same for this long.
const QUIET: Duration = Duration::from_millis(30);
/// How often to look anyway: network drives send no events, and watches can run out.
const BACKSTOP: Duration = Duration::from_millis(500);
/// Files are dated by a coarse clock, so a save can seem this much older than it is.
const CLOCK_TICK: Duration = Duration::from_millis(50);
/// Larger files are compared by size and date.
const LARGEST_HASHED: u64 = 1 << 20;

enum Message {
    Watch(Vec<PathBuf>, Vec<Source>, SystemTime),
    /// Something happened to these paths, or to unknown ones if there are none.
    Touched(Vec<PathBuf>),
    Stop,
}

/// Watches files from a thread of its own, until it is dropped.
pub(in crate::ui::live) struct Watcher(Sender<Message>);

impl Watcher {
    /// `saved` gets an error if a file was emptied or removed, as happens halfway through a save.
    pub fn new(saved: impl Fn(Result<()>) + Send + 'static) -> Watcher {
        let (sender, messages) = mpsc::channel();
        let events = sender.clone();
        let forward = move |event: notify::Result<notify::Event>| {
            let _ =
                events.send(Message::Touched(event.map(|event| event.paths).unwrap_or_default()));
        };
        let config = notify::Config::default().with_event_kinds(EventKindMask::CORE);
        let notifier = RecommendedWatcher::new(forward, config).ok();
        thread::spawn(move || Watch { notifier, ..Watch::default() }.run(&messages, saved));
        Watcher(sender)
    }

    /// From now on watches just `files`, which need not exist. They were read after `read_at`, and
    /// `read` has what some of them held then, so that a save in the meantime is not missed.
    pub fn watch(&self, files: Vec<PathBuf>, read: Vec<Source>, read_at: SystemTime) {
        let _ = self.0.send(Message::Watch(files, read, read_at));
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let _ = self.0.send(Message::Stop);
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Contents {
    Missing,
    Empty,
    Hash(u64),
}

impl Contents {
    fn of(path: &Path) -> Contents {
        // Reading a pipe would block.
        let Some(metadata) = fs::metadata(path).ok().filter(fs::Metadata::is_file) else {
            return Contents::Missing;
        };
        match metadata.len() {
            0 => Contents::Empty,
            1..=LARGEST_HASHED => Contents::hashed(fs::read(path).unwrap_or_default().as_slice()),
            length => Contents::hashed(&(length, metadata.modified().ok())),
        }
    }

    fn hashed(value: &(impl Hash + ?Sized)) -> Contents {
        let mut hasher = DefaultHasher::new();
        value.hash(&mut hasher);
        Contents::Hash(hasher.finish())
    }
}

#[derive(Default)]
struct Watch {
    notifier: Option<RecommendedWatcher>,
    files: BTreeMap<PathBuf, Contents>,
    /// Every name under which an event may report one of the files.
    aliases: BTreeSet<PathBuf>,
    folders: BTreeSet<PathBuf>,
}

impl Watch {
    fn run(mut self, messages: &Receiver<Message>, saved: impl Fn(Result<()>)) {
        let mut next_look = Instant::now() + BACKSTOP;
        loop {
            let renew =
                match messages.recv_timeout(next_look.saturating_duration_since(Instant::now())) {
                    Ok(Message::Watch(files, read, read_at)) => {
                        self.replace(files, &read, read_at);
                        true
                    }
                    Ok(Message::Touched(paths)) if self.concerns(&paths) => true,
                    Ok(Message::Touched(_)) if Instant::now() < next_look => continue,
                    Ok(Message::Touched(_)) | Err(RecvTimeoutError::Timeout) => false,
                    Ok(Message::Stop) | Err(RecvTimeoutError::Disconnected) => return,
                };
            if renew {
                self.renew_watches();
            }
            if let Some(outcome) = self.look() {
                saved(outcome);
            }
            next_look = Instant::now() + BACKSTOP;
        }
    }

    fn replace(&mut self, files: Vec<PathBuf>, read: &[Source], read_at: SystemTime) {
        let known = std::mem::take(&mut self.files);
        for path in files {
            let modified = fs::metadata(&path).and_then(|metadata| metadata.modified());
            let is_hashed =
                |source: &&Source| (1..=LARGEST_HASHED).contains(&(source.bytes.len() as u64));
            let source = read.iter().filter(is_hashed).find(|source| source.path() == path);
            let as_read = source.map(|source| Contents::hashed(&source.bytes[..]));
            let contents = match known.get(&path).copied().or(as_read) {
                Some(contents) => contents,
                // Saved again since it was read: the next look must find it changed.
                None if modified
                    .is_ok_and(|at| at + CLOCK_TICK > read_at && at <= SystemTime::now()) =>
                {
                    Contents::Missing
                }
                None => Contents::of(&path),
            };
            self.files.insert(path, contents);
        }
    }

    fn concerns(&self, paths: &[PathBuf]) -> bool {
        let holds_a_file = |path| self.aliases.iter().any(|alias| alias.starts_with(path));
        paths.is_empty() || paths.iter().any(holds_a_file)
    }

    /// Watches the folder of each link and target, and the one above, which sees it replaced.
    fn renew_watches(&mut self) {
        let Some(notifier) = &mut self.notifier else { return };
        for folder in &self.folders {
            let _ = notifier.unwatch(folder);
        }
        self.aliases = self.files.keys().flat_map(|path| aliases(path)).collect();
        self.folders = (self.aliases.iter())
            .flat_map(|alias| alias.ancestors().skip(1).filter(|folder| folder.is_dir()).take(2))
            .filter_map(|folder| folder.canonicalize().ok())
            .collect();
        for folder in &self.folders {
            let _ = notifier.watch(folder, RecursiveMode::NonRecursive);
        }
    }

    /// Whether the files have changed, and if so, whether they look whole.
    fn look(&mut self) -> Option<Result<()>> {
        let read = || self.files.keys().map(|path| Contents::of(path)).collect::<Vec<_>>();
        let mut before: Vec<Contents> = self.files.values().copied().collect();
        let mut now = read();
        while now != before {
            thread::sleep(QUIET);
            before = std::mem::replace(&mut now, read());
        }
        let mut outcome = None;
        for ((path, known), now) in self.files.iter_mut().zip(now) {
            if std::mem::replace(known, now) != now && !matches!(outcome, Some(Err(_))) {
                outcome = Some(match now {
                    Contents::Hash(_) => Ok(()),
                    Contents::Empty => Err(Error::new("the file is empty").in_file(path)),
                    Contents::Missing => Err(Error::new("the file is gone").in_file(path)),
                });
            }
        }
        outcome
    }
}

/// `path` and each link that it leads through, with one folder after another resolved.
fn aliases(path: &Path) -> Vec<PathBuf> {
    let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    let chain = std::iter::successors(std::path::absolute(path).ok(), follow).take(8);
    let resolved = |link: &Path| -> Vec<PathBuf> {
        let through =
            |folder: &Path| Some(folder.canonicalize().ok()?.join(link.strip_prefix(folder).ok()?));
        link.ancestors().skip(1).filter_map(through).collect()
    };
    chain.flat_map(|link| resolved(&link)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const PATIENCE: Duration = Duration::from_secs(20);

    /// Watches `file`, and returns once the watcher has taken note of its contents.
    fn watching(file: &Path) -> (Watcher, Receiver<Result<()>>) {
        let (sender, saves) = mpsc::channel();
        let watcher = Watcher::new(move |outcome| drop(sender.send(outcome)));
        watcher.watch(vec![file.to_owned()], Vec::new(), SystemTime::UNIX_EPOCH);
        saves.recv_timeout(PATIENCE).expect("it is newer than when it was read").unwrap();
        (watcher, saves)
    }

    fn await_whole_file(saves: &Receiver<Result<()>>) {
        while saves.recv_timeout(PATIENCE).expect("the save went unnoticed").is_err() {}
    }

    #[test]
    fn every_way_of_saving_is_noticed() {
        let root = tempfile::tempdir().unwrap();
        let (folder, spare) = (root.path().join("configs"), root.path().join("spare"));
        let file = folder.join("a.toml");
        fs::create_dir(&folder).unwrap();
        fs::write(&file, "start").unwrap();
        let (_watcher, saves) = watching(&file);
        for _ in 0..2 {
            fs::write(&file, "in place").unwrap();
            await_whole_file(&saves);

            fs::write(&spare, "by rename").unwrap();
            fs::rename(&spare, &file).unwrap();
            await_whole_file(&saves);

            fs::remove_file(&file).unwrap();
            fs::write(&file, "by delete and create").unwrap();
            await_whole_file(&saves);

            fs::create_dir(&spare).unwrap();
            fs::write(spare.join("a.toml"), "in a new folder").unwrap();
            fs::remove_dir_all(&folder).unwrap();
            fs::rename(&spare, &folder).unwrap();
            await_whole_file(&saves);
        }
    }

    #[test]
    fn a_save_between_reading_and_watching_is_noticed() {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, "one").unwrap();
        let read = [Source::read(file.path()).unwrap()];
        for (text, news) in [("one", None), ("two", Some(Ok(())))] {
            fs::write(&file, text).unwrap();
            let mut watch = Watch::default();
            watch.replace(vec![file.path().to_owned()], &read, SystemTime::now());
            assert_eq!(watch.look(), news);
        }
    }

    #[test]
    fn a_new_file_that_is_dated_just_before_the_read_is_noticed() {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, "one").unwrap();
        let dated = fs::metadata(&file).unwrap().modified().unwrap();
        let mut watch = Watch::default();
        watch.replace(vec![file.path().to_owned()], &[], dated + Duration::from_millis(4));
        assert_eq!(watch.look(), Some(Ok(())));
    }

    #[cfg(unix)]
    #[test]
    fn the_target_of_a_link_is_watched() {
        let (here, there) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let (link, target) = (here.path().join("link"), there.path().join("target"));
        fs::write(&target, "one").unwrap();
        std::os::unix::fs::symlink(&target, &link).unwrap();
        assert!(aliases(&link).contains(&target.canonicalize().unwrap()));
        let (_watcher, saves) = watching(&link);
        fs::write(&target, "two").unwrap();
        await_whole_file(&saves);
    }

    #[test]
    fn an_emptied_file_is_an_error_and_an_unchanged_one_is_no_news() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("a.toml");
        fs::write(&file, "one").unwrap();
        let mut watch = Watch::default();
        watch.replace(vec![file.clone()], &[Source::read(&file).unwrap()], SystemTime::now());
        fs::write(&file, "one").unwrap();
        assert_eq!(watch.look(), None);
        fs::write(&file, "").unwrap();
        assert_eq!(watch.look().unwrap().unwrap_err().message(), "the file is empty");
        fs::write(&file, "one").unwrap();
        assert_eq!(watch.look(), Some(Ok(())));
    }
}
